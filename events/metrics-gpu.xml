# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The GPU as a whole: its size, and how much of the time its main parts have work.

<portable>
<metric name=CU_NUM unit="CUs" group="Topology"
	expr="simd_count/simd_per_cu"
	descr="Compute units that the GPU has, less those that are fused off."></metric>
<metric name=SIMD_NUM unit="SIMDs" group="Topology"
	expr="simd_count"
	descr="Vector units that the GPU has: four in each compute unit, or two on RDNA."></metric>
<metric name=SE_NUM unit="SEs" group="Topology"
	expr="array_count/simd_arrays_per_engine"
	descr="Shader engines that the GPU has, in all its XCCs."></metric>
<metric name=MAX_WAVE_SIZE unit="lanes" group="Topology"
	expr="wave_front_size"
	descr="Work-items in a full wave of the chip's native size."></metric>
<metric name=GPUBusy unit="%" group="SpeedOfLight,Utilization"
	expr="100*reduce(GRBM_GUI_ACTIVE,max)/reduce(GRBM_COUNT,max)"
	descr="Share of all clock cycles in which the GPU had work, however little. With several
	       XCCs, the busiest one's."></metric>
<metric name=CpUtil unit="%" group="Utilization"
	expr="100*reduce(GRBM_CP_BUSY,max)/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time in which the command processor was handling
	       packets."></metric>
<metric name=SpiUtil unit="%" group="Utilization"
	expr="100*reduce(GRBM_SPI_BUSY,max)/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time with waves launching or running. The rest is overhead
	       around kernels."></metric>
<metric name=TaUtil unit="%" group="Utilization"
	expr="100*reduce(GRBM_TA_BUSY,max)/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time in which any compute unit was issuing vector memory
	       accesses."></metric>
<metric name=TcUtil unit="%" group="Utilization"
	expr="100*reduce(GRBM_TC_BUSY,max)/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time with work anywhere in the L1 and L2 caches."></metric>
<metric name=EaUtil unit="%" group="Utilization"
	expr="100*reduce(GRBM_EA_BUSY,max)/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time with traffic between L2 and the fabric."></metric>
<metric name=GDS_UTIL unit="%" group="Utilization"
	expr="100*reduce(GRBM_GDS_BUSY,max)/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time with an operation under way in the global data
	       share."></metric>
<metric name=AggSysCycles unit="cycles" group="Utilization"
	expr="reduce(GRBM_GUI_ACTIVE,max)*CU_NUM"
	descr="The GPU's busy cycles times its compute units: the CU-cycles that were there to be
	       used."></metric>
<metric name=GPU_UTIL unit="%" group="Synonyms"
	expr="GPUBusy"
	descr="The same as GPUBusy."></metric>
<metric name=GpuUtil unit="%" group="Synonyms"
	expr="GPUBusy"
	descr="The same as GPUBusy."></metric>
<metric name=CP_UTIL unit="%" group="Synonyms"
	expr="CpUtil"
	descr="The same as CpUtil."></metric>
<metric name=SPI_UTIL unit="%" group="Synonyms"
	expr="SpiUtil"
	descr="The same as SpiUtil."></metric>
<metric name=TA_UTIL unit="%" group="Synonyms"
	expr="TaUtil"
	descr="The same as TaUtil."></metric>
<metric name=EA_UTIL unit="%" group="Synonyms"
	expr="EaUtil"
	descr="The same as EaUtil."></metric>
</portable>
