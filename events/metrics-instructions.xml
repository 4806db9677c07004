# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The instruction mix, and the load on each of a compute unit's pipelines.

<portable>
<metric name=IPC unit="insts/cycle" group="SpeedOfLight,Instructions"
	expr="SQ_INSTS/SQ_BUSY_CU_CYCLES"
	descr="Instructions that a compute unit issued in each cycle in which it held waves. Up to
	       5, one of each kind."></metric>
<metric name=IPC
	expr="(SQ_WAVE32_INSTS + SQ_WAVE64_INSTS)/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Instructions that the average compute unit issued in each of the GPU's busy
	       cycles."></metric>
<metric name=InstsPerWave unit="insts/wave" group="Instructions"
	expr="SQ_INSTS/SQ_WAVES"
	descr="Instructions of every kind that the average wave executed."></metric>
<metric name=InstsPerWave expr="(SQ_WAVE32_INSTS + SQ_WAVE64_INSTS)/SQ_WAVES"></metric>
<metric name=BranchShare unit="%" group="Instructions"
	expr="100*SQ_INSTS_BRANCH/SQ_INSTS"
	descr="Share of all instructions that were branches, taken or not."></metric>
<metric name=VALUUtilization unit="%" group="SpeedOfLight,Instructions"
	expr="100*AvgNumActiveThreads/MAX_WAVE_SIZE"
	descr="Lane efficiency: the share of a wave's lanes that were active in vector arithmetic.
	       Divergent code and partly filled waves lower it."></metric>
<metric name=AvgNumActiveThreads unit="lanes" group="Instructions"
	expr="SQ_THREAD_CYCLES_VALU/SQ_ACTIVE_INST_VALU"
	descr="Lanes that were active in the average cycle of vector arithmetic, out of
	       64."></metric>
<metric name=VALUInsts unit="insts/wave" group="Instructions"
	expr="SQ_INSTS_VALU/SQ_WAVES"
	descr="Vector arithmetic instructions that the average wave executed."></metric>
<metric name=SALUInsts unit="insts/wave" group="Instructions"
	expr="SQ_INSTS_SALU/SQ_WAVES"
	descr="Scalar arithmetic instructions that the average wave executed."></metric>
<metric name=SFetchInsts unit="insts/wave" group="Instructions"
	expr="SQ_INSTS_SMEM/SQ_WAVES"
	descr="Scalar memory instructions that the average wave executed."></metric>
<metric name=VFetchInsts unit="insts/wave" group="Instructions"
	expr="(SQ_INSTS_VMEM_RD - TA_FLAT_READ_WAVEFRONTS)/SQ_WAVES"
	descr="Buffer and image loads that the average wave executed. Loads through a plain pointer
	       are left out."></metric>
<metric name=VWriteInsts unit="insts/wave" group="Instructions"
	expr="(SQ_INSTS_VMEM_WR - TA_FLAT_WRITE_WAVEFRONTS)/SQ_WAVES"
	descr="Buffer and image stores that the average wave executed. Stores through a plain
	       pointer are left out."></metric>
<metric name=FlatVMemInsts unit="insts/wave" group="Instructions"
	expr="(SQ_INSTS_FLAT - SQ_INSTS_FLAT_LDS_ONLY)/SQ_WAVES"
	descr="Accesses to global or scratch memory through a plain pointer that the average wave
	       executed."></metric>
<metric name=FlatLDSInsts unit="insts/wave" group="Instructions"
	expr="SQ_INSTS_FLAT_LDS_ONLY/SQ_WAVES"
	descr="Accesses to LDS through a generic pointer that the average wave executed."></metric>
<metric name=LDSInsts unit="insts/wave" group="Instructions,LDS"
	expr="(SQ_INSTS_LDS - SQ_INSTS_FLAT_LDS_ONLY)/SQ_WAVES"
	descr="LDS instructions proper (ds_*) that the average wave executed."></metric>
<metric name=GDSInsts unit="insts/wave" group="Instructions"
	expr="SQ_INSTS_GDS/SQ_WAVES"
	descr="Global data share instructions that the average wave executed."></metric>
<metric name=VALUBusy unit="%" group="SpeedOfLight,Pipelines"
	expr="100*SQ_ACTIVE_INST_VALU/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Share of the GPU's busy time in which the average SIMD did vector arithmetic. Near
	       100, the kernel is compute-bound."></metric>
<metric name=VALUBusy
	expr="100*SQ_INST_CYCLES_VALU/(reduce(GRBM_GUI_ACTIVE,max)*SIMD_NUM/4)"
	descr="Cycles of vector arithmetic in the average workgroup processor, against the GPU's
	       busy cycles."></metric>
<metric name=SALUBusy unit="%" group="SpeedOfLight,Pipelines"
	expr="100*SQ_INST_CYCLES_SALU/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Share of the GPU's busy time in which the average compute unit did scalar
	       arithmetic."></metric>
<metric name=ScaPipeIssueUtil unit="%" group="Pipelines"
	expr="100*SQ_ACTIVE_INST_SCA/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Share of the GPU's busy time in which the average compute unit issued a scalar
	       instruction, arithmetic or memory."></metric>
<metric name=MfmaUtil unit="%" group="SpeedOfLight,Pipelines"
	expr="100*SQ_VALU_MFMA_BUSY_CYCLES/(reduce(GRBM_GUI_ACTIVE,max)*SIMD_NUM)"
	descr="Share of the GPU's busy time in which the average matrix core was
	       computing."></metric>
<metric name=VmemPipeIssueUtil unit="%" group="Pipelines"
	expr="100*4*(SQ_ACTIVE_INST_VMEM +
	      SQ_ACTIVE_INST_FLAT)/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Share of the GPU's busy time in which the average compute unit was issuing vector
	       memory instructions."></metric>
<metric name=LdsPipeIssueUtil unit="%" group="Pipelines,LDS"
	expr="100*4*SQ_ACTIVE_INST_LDS/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM*2)"
	descr="Load on the two paths over which a compute unit issues LDS instructions, during the
	       GPU's busy time."></metric>
<metric name=ValuPipeIssueUtil unit="%" group="Synonyms"
	expr="VALUBusy"
	descr="The same as VALUBusy."></metric>
</portable>
