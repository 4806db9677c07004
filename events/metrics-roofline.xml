# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What the roofline and the rules of rules.xml compare: each level's traffic, rates that leave
# idle time out, and the peaks of each chip.

<portable>
<metric name=LDS_Bytes unit="bytes" group="LDS"
	expr="128*(SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT)"
	descr="Data that the LDS could have moved in the cycles that it worked, less the replays for
	       bank conflicts. It takes 32 banks of 4 bytes on every chip."></metric>
<metric name=L1_Bytes unit="bytes" group="L1"
	expr="64*TCP_TOTAL_CACHE_ACCESSES"
	descr="Data that waves asked of the vector L1, taking 64 bytes for each lookup: an upper
	       bound where they use less."></metric>
<metric name=L1_Lookups_Per_Access unit="lookups/inst" group="L1"
	expr="TCP_TOTAL_CACHE_ACCESSES/TA_TOTAL_WAVEFRONTS"
	descr="Vector L1 lookups for each memory instruction of a wave: 4 to 16 if its lanes use
	       neighbouring addresses, and 64 if each has a line of its own."></metric>
<metric name=L1_L2_Bytes unit="bytes" group="L1"
	expr="64*(TCP_TCC_READ_REQ + TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ +
	      TCP_TCC_ATOMIC_WITHOUT_RET_REQ)"
	descr="Data that moved between the vector L1 caches and L2, in either direction."></metric>
<metric name=L2_Imbalance unit="ratio" group="Channels"
	expr="reduce(TCC_REQ,max)/reduce(TCC_REQ,avr)"
	descr="Requests to the busiest L2 channel, against those to the average one: 1 if they are
	       spread evenly."></metric>
<metric name=ValuCycles unit="cycles/SIMD" group="Pipelines"
	expr="SQ_ACTIVE_INST_VALU/CU_NUM"
	descr="Time for which the average SIMD ran vector instructions of any kind."></metric>
<metric name=MfmaCycles unit="cycles/SIMD" group="Pipelines"
	expr="SQ_VALU_MFMA_BUSY_CYCLES/SIMD_NUM"
	descr="Time for which the average matrix core was computing."></metric>
<metric name=HBM_Busy_Bandwidth unit="GB/s" group="Busy"
	expr="100*HBM_Bandwidth/GPUBusy"
	descr="HBM_Bytes as a rate over the time in which the GPU had work, so that idle time does
	       not lower it."></metric>
<metric name=L2_Busy_Bandwidth unit="GB/s" group="Busy"
	expr="100*L2_Bandwidth/GPUBusy"
	descr="L2_Bytes as a rate over the time in which the GPU had work."></metric>
<metric name=FLOPS_Busy_Total unit="GFLOP/s" group="Busy"
	expr="100*FLOPS_Total/GPUBusy"
	descr="FLOP_Total as a rate over the time in which the GPU had work."></metric>
</portable>

<glossary>
<metric name=Peak_Vector_FP16 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most vector operations in half precision that can be counted. Packed instructions
	       do twice as many."></metric>
<metric name=Peak_Vector_FP32 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most vector operations in single precision that can be counted. Packed
	       instructions do twice as many."></metric>
<metric name=Peak_Vector_FP64 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most vector operations in double precision that can be counted."></metric>
<metric name=Peak_Matrix_FP6_FP4 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most operations of the matrix cores on dense 6-bit and 4-bit floating-point
	       values."></metric>
<metric name=Peak_Matrix_FP8 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most operations of the matrix cores on dense 8-bit floating-point
	       values."></metric>
<metric name=Peak_Matrix_FP16 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most operations of the matrix cores on dense half-precision values."></metric>
<metric name=Peak_Matrix_BF16 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most operations of the matrix cores on dense bfloat16 values."></metric>
<metric name=Peak_Matrix_FP32 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most operations of the matrix cores on dense single-precision values."></metric>
<metric name=Peak_Matrix_FP64 unit="FLOP/cycle/CU" group="Peaks"
	descr="The most operations of the matrix cores on dense double-precision values."></metric>
<metric name=Peak_LDS unit="bytes/cycle/CU" group="Peaks"
	descr="The most LDS_Bytes that can be counted."></metric>
<metric name=Peak_L1 unit="bytes/cycle/CU" group="Peaks"
	descr="The most L1_Bytes that can be counted."></metric>
<metric name=Peak_L2 unit="bytes/cycle/channel" group="Peaks"
	descr="The most data that L2 can exchange with the compute units."></metric>
<metric name=Usual_Clock unit="MHz" group="Peaks"
	descr="The highest clock of the chip's usual product. The roofline takes it where the GPU's
	       own is not known."></metric>
<metric name=Usual_Memory_Clock unit="MHz" group="Peaks"
	descr="The memory clock of the chip's usual product. The roofline takes it where the GPU's
	       own is not known."></metric>
<metric name=VGPRs_Per_Lane unit="registers" group="Peaks"
	descr="Vector registers of each lane of a SIMD, which its resident waves share. MI100 has as
	       many accumulation registers again."></metric>
<metric name=LDS_Per_CU unit="bytes/CU" group="Peaks"
	descr="The size of the LDS, which the resident workgroups share."></metric>
</glossary>

<gcn>
<metric name=VGPRs_Per_Lane expr="256"></metric>
</gcn>

<every>
<metric name=LDS_Per_CU expr="65536"></metric>
</every>

<cdna>
<metric name=Peak_LDS expr="128"></metric>
<metric name=Peak_L1 expr="64"></metric>
</cdna>

<cdna1_2>
<metric name=Peak_L2 expr="64"></metric>
</cdna1_2>

<gfx908>
<metric name=Usual_Clock expr="1502"></metric>
<metric name=Usual_Memory_Clock expr="1200"></metric>
<metric name=VGPRs_Per_Lane expr="256"></metric>
</gfx908>

<gfx90a>
<metric name=Peak_Vector_FP16 expr="128"></metric>
<metric name=Peak_Vector_FP32 expr="128"></metric>
<metric name=Peak_Vector_FP64 expr="128"></metric>
<metric name=Peak_Matrix_FP16 expr="1024"></metric>
<metric name=Peak_Matrix_BF16 expr="1024"></metric>
<metric name=Peak_Matrix_FP32 expr="256"></metric>
<metric name=Peak_Matrix_FP64 expr="256"></metric>
<metric name=Usual_Clock expr="1700"></metric>
<metric name=Usual_Memory_Clock expr="1600"></metric>
<metric name=VGPRs_Per_Lane expr="512"></metric>
</gfx90a>

<cdna3_4>
<metric name=Peak_Vector_FP16 expr="128"></metric>
<metric name=Peak_Vector_FP32 expr="128"></metric>
<metric name=Peak_Vector_FP64 expr="128"></metric>
<metric name=Peak_Matrix_FP32 expr="256"></metric>
<metric name=Peak_L2 expr="128"></metric>
<metric name=VGPRs_Per_Lane expr="512"></metric>
# A read fetches a whole line of 128 bytes.
<metric name=L1_L2_Bytes
	expr="128*TCP_TCC_READ_REQ + 64*(TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ +
	      TCP_TCC_ATOMIC_WITHOUT_RET_REQ)"></metric>
</cdna3_4>

<gfx942>
<metric name=Peak_Matrix_FP8 expr="4096"></metric>
<metric name=Peak_Matrix_FP16 expr="2048"></metric>
<metric name=Peak_Matrix_BF16 expr="2048"></metric>
<metric name=Peak_Matrix_FP64 expr="256"></metric>
<metric name=Usual_Clock expr="2100"></metric>
<metric name=Usual_Memory_Clock expr="1300"></metric>
</gfx942>

<gfx950>
<metric name=Peak_Matrix_FP6_FP4 expr="16384"></metric>
<metric name=Peak_Matrix_FP8 expr="8192"></metric>
<metric name=Peak_Matrix_FP16 expr="4096"></metric>
<metric name=Peak_Matrix_BF16 expr="4096"></metric>
<metric name=Peak_Matrix_FP64 expr="128"></metric>
<metric name=Usual_Clock expr="2400"></metric>
<metric name=Usual_Memory_Clock expr="2000"></metric>
<metric name=LDS_Per_CU expr="163840"></metric>
</gfx950>
