# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Arithmetic. Vector instructions count as if all 64 lanes were active; a multiply-add is two
# operations. A packed instruction does twice the work that it is counted as.

<portable>
<metric name=FLOP_FP16 unit="FLOP" group="FLOP"
	expr="ValuFlopsF16 + MfmaFlopsF16"
	descr="Operations in half precision, vector and matrix together. Inactive lanes count
	       too."></metric>
<metric name=FLOP_FP32 unit="FLOP" group="FLOP"
	expr="ValuFlopsF32 + MfmaFlopsF32"
	descr="Operations in single precision, vector and matrix together. Inactive lanes count
	       too."></metric>
<metric name=FLOP_FP64 unit="FLOP" group="FLOP"
	expr="ValuFlopsF64 + MfmaFlopsF64"
	descr="Operations in double precision, vector and matrix together. Inactive lanes count
	       too."></metric>
<metric name=FLOP_BF16 unit="FLOP" group="FLOP"
	expr="MfmaFlopsBF16"
	descr="Operations on bfloat16 values. Only those of the matrix cores can be
	       counted."></metric>
<metric name=FLOP_FP8 unit="FLOP" group="FLOP"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_F8"
	descr="Operations of the matrix cores on 8-bit floating-point values."></metric>
<metric name=FLOP_FP6_FP4 unit="FLOP" group="FLOP"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_F6F4"
	descr="Operations of the matrix cores on 6-bit and 4-bit floating-point values."></metric>
<metric name=FLOP_XF32 unit="FLOP" group="FLOP"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_XF32"
	descr="Operations of the matrix cores on 32-bit values with a shortened mantissa."></metric>
<metric name=FLOP_Total unit="FLOP" group="FLOP"
	expr="FLOP_FP64 + FLOP_FP32 + FLOP_FP16 + FLOP_BF16 + FLOP_FP8 + FLOP_FP6_FP4 + FLOP_XF32"
	descr="Floating-point operations of every precision that the chip counts, vector and matrix
	       together."></metric>
<metric name=FLOP_Total expr="FLOP_FP64 + FLOP_FP32 + FLOP_FP16 + FLOP_BF16 + FLOP_FP8"></metric>
<metric name=FLOP_Total expr="FLOP_FP64 + FLOP_FP32 + FLOP_FP16 + FLOP_BF16"></metric>
<metric name=FLOPS_FP16 unit="GFLOP/s" group="FLOP"
	expr="FLOP_FP16/duration_time/1000000000"
	descr="FLOP_FP16 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_FP32 unit="GFLOP/s" group="FLOP"
	expr="FLOP_FP32/duration_time/1000000000"
	descr="FLOP_FP32 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_FP64 unit="GFLOP/s" group="FLOP"
	expr="FLOP_FP64/duration_time/1000000000"
	descr="FLOP_FP64 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_BF16 unit="GFLOP/s" group="FLOP"
	expr="FLOP_BF16/duration_time/1000000000"
	descr="FLOP_BF16 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_FP8 unit="GFLOP/s" group="FLOP"
	expr="FLOP_FP8/duration_time/1000000000"
	descr="FLOP_FP8 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_FP6_FP4 unit="GFLOP/s" group="FLOP"
	expr="FLOP_FP6_FP4/duration_time/1000000000"
	descr="FLOP_FP6_FP4 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_XF32 unit="GFLOP/s" group="FLOP"
	expr="FLOP_XF32/duration_time/1000000000"
	descr="FLOP_XF32 as a rate over the whole measurement, idle time included."></metric>
<metric name=FLOPS_Total unit="GFLOP/s" group="FLOP"
	expr="FLOP_Total/duration_time/1000000000"
	descr="FLOP_Total as a rate over the whole measurement, idle time included."></metric>
<metric name=ArithmeticIntensity unit="FLOP/byte" group="FLOP"
	expr="FLOP_Total/HBM_Bytes"
	descr="Floating-point operations for each byte moved between L2 and memory: the horizontal
	       axis of a roofline plot."></metric>
<metric name=ValuFlopsF16 unit="FLOP" group="Operations"
	expr="64*(SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16 +
	      2*SQ_INSTS_VALU_FMA_F16)"
	descr="Vector operations in half precision. Inactive lanes count too, and packed
	       instructions count as half."></metric>
<metric name=ValuFlopsF32 unit="FLOP" group="Operations"
	expr="64*(SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32 +
	      2*SQ_INSTS_VALU_FMA_F32)"
	descr="Vector operations in single precision. Inactive lanes count too, and packed
	       instructions count as half."></metric>
<metric name=ValuFlopsF64 unit="FLOP" group="Operations"
	expr="64*(SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 +
	      2*SQ_INSTS_VALU_FMA_F64)"
	descr="Vector operations in double precision. Inactive lanes count too."></metric>
<metric name=MfmaFlops unit="FLOP" group="Operations"
	expr="MfmaFlopsF16 + MfmaFlopsBF16 + MfmaFlopsF32 + MfmaFlopsF64"
	descr="Operations of the matrix cores in half, single and double precision and bfloat16.
	       Narrower types are left out."></metric>
<metric name=MfmaFlopsF16 unit="FLOP" group="Operations"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_F16"
	descr="Operations of the matrix cores on half-precision values."></metric>
<metric name=MfmaFlopsBF16 unit="FLOP" group="Operations"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_BF16"
	descr="Operations of the matrix cores on bfloat16 values."></metric>
<metric name=MfmaFlopsF32 unit="FLOP" group="Operations"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_F32"
	descr="Operations of the matrix cores on single-precision values."></metric>
<metric name=MfmaFlopsF64 unit="FLOP" group="Operations"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_F64"
	descr="Operations of the matrix cores on double-precision values."></metric>
<metric name=MfmaIops unit="IOP" group="Operations"
	expr="512*SQ_INSTS_VALU_MFMA_MOPS_I8"
	descr="Operations of the matrix cores on 8-bit integers."></metric>
<metric name=ValuIops unit="IOP" group="Operations"
	expr="64*(SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64)"
	descr="Vector operations on 32-bit and 64-bit integers. Inactive lanes count too."></metric>
<metric name=TOTAL_16_OPS unit="ops" group="Operations"
	expr="FLOP_FP16 + FLOP_BF16"
	descr="Vector and matrix operations on half-precision and bfloat16 values."></metric>
<metric name=TOTAL_32_OPS unit="ops" group="Operations"
	expr="FLOP_FP32 + 64*SQ_INSTS_VALU_INT32"
	descr="Vector and matrix operations on 32-bit values, integers included."></metric>
<metric name=TOTAL_64_OPS unit="ops" group="Operations"
	expr="64*(SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_INT64 +
	      2*SQ_INSTS_VALU_FMA_F64) + MfmaFlopsF64"
	descr="Vector and matrix operations on 64-bit values, with integers but without special
	       functions."></metric>
<metric name=RDC_OPS_16_PER_SIMDCYCLE unit="ops/cycle" group="Operations"
	expr="TOTAL_16_OPS/(SIMD_NUM*reduce(GRBM_COUNT,max))"
	descr="TOTAL_16_OPS for one SIMD and one clock cycle, idle time included."></metric>
<metric name=RDC_OPS_32_PER_SIMDCYCLE unit="ops/cycle" group="Operations"
	expr="TOTAL_32_OPS/(SIMD_NUM*reduce(GRBM_COUNT,max))"
	descr="TOTAL_32_OPS for one SIMD and one clock cycle, idle time included."></metric>
<metric name=RDC_OPS_64_PER_SIMDCYCLE unit="ops/cycle" group="Operations"
	expr="TOTAL_64_OPS/(SIMD_NUM*reduce(GRBM_COUNT,max))"
	descr="TOTAL_64_OPS for one SIMD and one clock cycle, idle time included."></metric>
</portable>
