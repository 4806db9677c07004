# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The memories in and next to a compute unit: LDS and the vector, scalar and instruction caches.

<portable>
<metric name=LDSBankConflict unit="%" group="SpeedOfLight,LDS"
	expr="100*SQ_LDS_BANK_CONFLICT/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Share of the GPU's busy time that the average compute unit's LDS lost to bank
	       conflicts. Padding shared arrays often lowers it."></metric>
<metric name=LDSBankConflict
	expr="100*SQC_LDS_BANK_CONFLICT/SQC_LDS_IDX_ACTIVE"
	descr="Share of the LDS's working cycles that were replays for bank conflicts. Padding
	       shared arrays often lowers it."></metric>
<metric name=LdsConflictsPerAccess unit="conflicts/access" group="LDS"
	expr="SQ_LDS_BANK_CONFLICT/(SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT)"
	descr="Replay cycles for each cycle that LDS accesses would take with no bank conflict: 0 at
	       best, 31 when all lanes meet in one of 32 banks."></metric>
<metric name=LdsConflictsPerAccess
	expr="SQC_LDS_BANK_CONFLICT/(SQC_LDS_IDX_ACTIVE - SQC_LDS_BANK_CONFLICT)"></metric>
<metric name=LdsBankConflict unit="conflicts/access" group="Synonyms"
	expr="LdsConflictsPerAccess"
	descr="The same as LdsConflictsPerAccess."></metric>
<metric name=LdsUtil unit="%" group="LDS"
	expr="100*SQ_LDS_IDX_ACTIVE/(reduce(GRBM_GUI_ACTIVE,max)*CU_NUM)"
	descr="Share of the GPU's busy time in which the average LDS was serving an
	       access."></metric>
<metric name=LdsUtil
	expr="100*SQC_LDS_IDX_ACTIVE/(reduce(GRBM_GUI_ACTIVE,max)*SIMD_NUM/4)"></metric>
<metric name=ALUStalledByLDS unit="%" group="LDS"
	expr="100*4*SQ_WAIT_INST_LDS/(SQ_WAVES*reduce(GRBM_GUI_ACTIVE,max))"
	descr="Time that the average wave waited to issue LDS instructions, against the GPU's busy
	       time. It shrinks as more waves run one after another."></metric>
<metric name=LdsLatency unit="cycles" group="LDS,Latency"
	expr="accumulate(SQ_INST_LEVEL_LDS,HIGH_RES)/SQ_INSTS_LDS"
	descr="Mean time from the issue of an LDS instruction to its completion."></metric>
<metric name=VmemLatency unit="cycles" group="Latency"
	expr="accumulate(SQ_INST_LEVEL_VMEM,HIGH_RES)/SQ_INSTS_VMEM"
	descr="Mean time from the issue of a vector memory instruction to its completion, as a wave
	       sees it."></metric>
<metric name=SmemLatency unit="cycles" group="Latency"
	expr="accumulate(SQ_INST_LEVEL_SMEM,HIGH_RES)/SQ_INSTS_SMEM_NORM"
	descr="Mean time from the issue of a scalar memory instruction to its completion."></metric>
<metric name=InstrFetchLatency unit="cycles" group="Latency"
	expr="accumulate(SQ_IFETCH_LEVEL,HIGH_RES)/SQ_IFETCH"
	descr="Mean time that the instruction cache took to deliver code."></metric>
<metric name=L1CacheHit unit="%" group="SpeedOfLight,L1"
	expr="100 - 100*(TCP_TCC_READ_REQ + TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ +
	      TCP_TCC_ATOMIC_WITHOUT_RET_REQ)/TCP_TOTAL_CACHE_ACCESSES"
	descr="Share of vector L1 lookups that caused no request to L2. Neighbouring lanes reusing a
	       line count, so even streaming code can score 50."></metric>
<metric name=L0CacheHit unit="%" group="SpeedOfLight,L1"
	expr="100 - 100*TCP_REQ_MISS/TCP_REQ"
	descr="Share of lookups that the vector L0 cache, RDNA's first level, served by
	       itself."></metric>
<metric name=L1iCacheHitRate unit="%" group="L1"
	expr="100*SQC_ICACHE_HITS/SQC_ICACHE_REQ"
	descr="Share of instruction fetches that found their line in the cache."></metric>
<metric name=sL1dCacheHitRate unit="%" group="L1"
	expr="100*SQC_DCACHE_HITS/SQC_DCACHE_REQ"
	descr="Share of scalar accesses that found their line in the scalar data cache."></metric>
<metric name=vL1dCacheTcbHitRate unit="%" group="L1"
	expr="100*TCP_UTCL1_TRANSLATION_HIT/TCP_UTCL1_REQUEST"
	descr="Share of vector address translations that the compute unit's own TLB
	       answered."></metric>
<metric name=vL1dCacheUtil unit="%" group="L1"
	expr="100*TCP_GATE_EN2/TCP_GATE_EN1"
	descr="Share of the vector L1's waking time in which it had requests to work on."></metric>
<metric name=vL1dBufCoalesceRate unit="%" group="L1"
	expr="100*64*TA_TOTAL_WAVEFRONTS/(4*TCP_TOTAL_ACCESSES)"
	descr="How well the lanes of vector memory instructions were merged: 25 if never, 100 if
	       always four into one. Inactive lanes inflate it."></metric>
<metric name=MemUnitBusy unit="%" group="L1"
	expr="100*TA_BUSY_max/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time in which the busiest compute unit's address unit held an
	       instruction, stalls included."></metric>
<metric name=TA_BUSY_avr unit="cycles" group="L1"
	expr="reduce(TA_TA_BUSY,avr)"
	descr="Time for which the average compute unit's address unit held an
	       instruction."></metric>
<metric name=TA_BUSY_max unit="cycles" group="L1"
	expr="reduce(TA_TA_BUSY,max)"
	descr="Time for which the busiest compute unit's address unit held an
	       instruction."></metric>
<metric name=TA_BUSY_min unit="cycles" group="L1"
	expr="reduce(TA_TA_BUSY,min)"
	descr="Time for which the idlest compute unit's address unit held an instruction. Far below
	       TA_BUSY_max, the work is uneven."></metric>
<metric name=vL1dCacheWaveLatency unit="cycles" group="Latency"
	expr="TCP_TCP_LATENCY/TCP_TA_TCP_STATE_READ"
	descr="Mean time that a vector memory instruction spent in L1, misses included."></metric>
<metric name=vL1dReadFromL2Latency unit="cycles" group="Latency"
	expr="TCP_TCC_READ_REQ_LATENCY/(TCP_TCC_READ_REQ + TCP_TCC_ATOMIC_WITH_RET_REQ)"
	descr="Mean time that L1 waited for data from L2, with the trip to memory where L2
	       missed."></metric>
<metric name=vL1dWriteToL2Latency unit="cycles" group="Latency"
	expr="TCP_TCC_WRITE_REQ_LATENCY/(TCP_TCC_WRITE_REQ + TCP_TCC_ATOMIC_WITHOUT_RET_REQ)"
	descr="Mean time that L1 waited for L2 to acknowledge a write."></metric>
<metric name=MemUnitStalled unit="%" group="L1Stalls"
	expr="100*TCP_TCP_TA_DATA_STALL_CYCLES_max/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time in which L1 refused store data, on the compute unit
	       where that was worst."></metric>
<metric name=TCP_TCP_TA_DATA_STALL_CYCLES_max unit="cycles" group="L1Stalls"
	expr="reduce(TCP_TCP_TA_DATA_STALL_CYCLES,max)"
	descr="Time for which L1 refused store data, on the compute unit where that was
	       worst."></metric>
<metric name=vL1dDataPendRate unit="%" group="L1Stalls"
	expr="100*TCP_PENDING_STALL_CYCLES/TCP_GATE_EN2"
	descr="Share of the vector L1's working time in which it stood waiting for a line from
	       L2."></metric>
<metric name=vL1dMissReqStallRate unit="%" group="L1Stalls"
	expr="100*TCP_TCR_TCP_STALL_CYCLES/TCP_GATE_EN2"
	descr="Share of the vector L1's working time in which the network to L2 would not take its
	       request."></metric>
<metric name=vL1dDataRetStallRate unit="%" group="L1Stalls"
	expr="100*TD_TC_STALL/TD_TD_BUSY"
	descr="Share of the data return unit's busy time in which L1 had not yet
	       delivered."></metric>
<metric name=vL1dRdTagConfStallRate unit="%" group="L1Stalls"
	expr="100*TCP_READ_TAGCONFLICT_STALL_CYCLES/TCP_GATE_EN2"
	descr="Share of the vector L1's working time lost to loads that competed for a tag
	       bank."></metric>
<metric name=vL1dWrTagConfStallRate unit="%" group="L1Stalls"
	expr="100*TCP_WRITE_TAGCONFLICT_STALL_CYCLES/TCP_GATE_EN2"
	descr="Share of the vector L1's working time lost to stores that competed for a tag
	       bank."></metric>
<metric name=vL1dAtomicTagConfStallRate unit="%" group="L1Stalls"
	expr="100*TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES/TCP_GATE_EN2"
	descr="Share of the vector L1's working time lost to atomics that competed for a tag
	       bank."></metric>
<metric name=SerializedAtomicRatio unit="ratio" group="L1Stalls"
	expr="TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES/TCP_GATE_EN1"
	descr="The part of the vector L1's waking time, from 0 to 1, in which atomics had to take
	       turns. It rises when many lanes update one location."></metric>
</portable>
