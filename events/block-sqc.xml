# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The instruction cache and the scalar data cache, which neighbouring compute units share, and on
# RDNA the LDS. Block SQ counts their events.

<glossary>
<metric name=SQC_ICACHE_REQ descr="Lookups in the instruction cache, hit or miss."></metric>
<metric name=SQC_ICACHE_HITS
	descr="Instruction fetches that found their line in the cache."></metric>
<metric name=SQC_ICACHE_MISSES
	descr="Instruction fetches that had to ask the next cache level for their line, or were not
	       cacheable."></metric>
<metric name=SQC_ICACHE_MISSES_DUPLICATE
	descr="Instruction fetches that waited for a line which an earlier miss had already asked
	       for."></metric>
<metric name=SQC_ICACHE_BUSY_CYCLES gated=no
	descr="Cycles in which the instruction cache had a fetch to work on."></metric>
<metric name=SQC_ICACHE_INPUT_VALID_READYB gated=no
	descr="Cycles in which a fetch was offered to the instruction cache and it could not take
	       it."></metric>
<metric name=SQC_ICACHE_INFLIGHT_LEVEL kind=level rate=wave
	descr="Fetches that the instruction cache has taken and not yet answered, added up every
	       cycle. Divide by SQC_ICACHE_REQ for their mean latency."></metric>
<metric name=SQC_DCACHE_REQ
	descr="Lookups in the scalar data cache. An access that spans several banks counts in
	       each."></metric>
<metric name=SQC_DCACHE_HITS
	descr="Scalar accesses that found their line in the scalar data cache."></metric>
<metric name=SQC_DCACHE_MISSES
	descr="Scalar accesses that had to ask L2 for their line, or were not cacheable."></metric>
<metric name=SQC_DCACHE_MISSES_DUPLICATE
	descr="Scalar accesses that waited for a line which an earlier miss had already asked
	       for."></metric>
<metric name=SQC_DCACHE_ATOMIC
	descr="Read-modify-write operations that reached the scalar data cache."></metric>
<metric name=SQC_DCACHE_REQ_READ_1 descr="Scalar loads of 4 bytes (s_load_dword)."></metric>
<metric name=SQC_DCACHE_REQ_READ_2
	descr="Scalar loads of 8 bytes (s_load_dwordx2), such as a pointer."></metric>
<metric name=SQC_DCACHE_REQ_READ_4
	descr="Scalar loads of 16 bytes (s_load_dwordx4), such as a buffer descriptor."></metric>
<metric name=SQC_DCACHE_REQ_READ_8 descr="Scalar loads of 32 bytes (s_load_dwordx8)."></metric>
<metric name=SQC_DCACHE_REQ_READ_16 descr="Scalar loads of 64 bytes (s_load_dwordx16)."></metric>
<metric name=SQC_DCACHE_BUSY_CYCLES gated=no
	descr="Cycles in which the scalar data cache had an access to work on."></metric>
<metric name=SQC_DCACHE_INPUT_VALID_READYB gated=no
	descr="Cycles in which an access was offered to the scalar data cache and it could not take
	       it."></metric>
<metric name=SQC_DCACHE_INFLIGHT_LEVEL kind=level rate=wave
	descr="Accesses that the scalar data cache has taken and not yet answered, added up every
	       cycle. Divide by SQC_DCACHE_REQ for their mean latency."></metric>
<metric name=SQC_TC_REQ
	descr="Everything that the instruction and scalar data caches asked of L2, in
	       requests."></metric>
<metric name=SQC_TC_INST_REQ
	descr="Lines of code that the instruction cache asked L2 for."></metric>
<metric name=SQC_TC_DATA_READ_REQ descr="Lines that the scalar data cache asked L2 for."></metric>
<metric name=SQC_TC_DATA_WRITE_REQ
	descr="Writes that the scalar data cache passed on to L2."></metric>
<metric name=SQC_TC_DATA_ATOMIC_REQ
	descr="Atomics that the scalar data cache passed on for L2 to carry out."></metric>
<metric name=SQC_TC_STALL gated=no
	descr="Cycles in which the instruction or scalar data cache had a request that L2 had no
	       room for."></metric>
<metric name=SQC_LDS_IDX_ACTIVE
	descr="Cycles that LDS spent serving loads, stores and atomics, replays for bank conflicts
	       included; added over workgroup processors."></metric>
<metric name=SQC_LDS_BANK_CONFLICT
	descr="Extra LDS cycles needed because lanes wanted different words of one bank; added over
	       workgroup processors."></metric>
</glossary>
