# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# TCC is one channel of the L2 cache, and TCA the crossbar in front of the channels. EA is a
# channel's port to the fabric, which leads to device memory, other GPUs and the host.

<glossary>
<metric name=TCA_CYCLE gated=no
	descr="Every tick of the L2 crossbar's clock: the divisor for TCA_BUSY."></metric>
<metric name=TCA_BUSY gated=no
	descr="Cycles in which the crossbar in front of L2 was carrying a request."></metric>
<metric name=TCC_CYCLE gated=no
	descr="Every tick of an L2 channel's clock: the divisor for its other cycle
	       counts."></metric>
<metric name=TCC_BUSY gated=no
	descr="Cycles in which an L2 channel had at least one unfinished request."></metric>
<metric name=TCC_HIT
	descr="L2 lookups that found their line, whether reads, writes or atomics."></metric>
<metric name=TCC_MISS
	descr="L2 lookups that did not find their line. Reading uncached memory always adds to
	       it."></metric>
<metric name=TCC_REQ
	descr="L2 lookups, hit or miss, each for one line or part of it. A request that is split or
	       retried counts more than once."></metric>
<metric name=TCC_READ
	descr="L2 lookups that read data or code. Those for compression metadata are left
	       out."></metric>
<metric name=TCC_WRITE descr="L2 lookups that store data."></metric>
<metric name=TCC_ATOMIC
	descr="L2 lookups that are read-modify-write operations, returning or not."></metric>
<metric name=TCC_READ_SECTORS
	descr="Data that clients read from L2, in units of 32 bytes."></metric>
<metric name=TCC_WRITE_SECTORS
	descr="Data that clients wrote to L2, in units of 32 bytes."></metric>
<metric name=TCC_ATOMIC_SECTORS
	descr="Data that clients updated atomically in L2, in units of 32 bytes."></metric>
<metric name=TCC_CC_REQ
	descr="L2 lookups for pages mapped as cached and kept coherent by hardware (CC)."></metric>
<metric name=TCC_NC_REQ
	descr="L2 lookups for pages mapped as cached with no coherence (NC)."></metric>
<metric name=TCC_RW_REQ
	descr="L2 lookups for pages mapped as cached read-write (RW), as ordinary device memory
	       is."></metric>
<metric name=TCC_UC_REQ descr="L2 lookups for pages mapped as uncached (UC)."></metric>
<metric name=TCC_STREAMING_REQ
	descr="L2 lookups with the non-temporal hint, whose lines are the first to be
	       replaced."></metric>
<metric name=TCC_BYPASS_REQ
	descr="Requests that asked to pass through L2 without being cached."></metric>
<metric name=TCC_CLIENT184_REQ
	descr="Requests that reached an L2 channel from crossbar port 184, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT185_REQ
	descr="Requests that reached an L2 channel from crossbar port 185, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT186_REQ
	descr="Requests that reached an L2 channel from crossbar port 186, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT187_REQ
	descr="Requests that reached an L2 channel from crossbar port 187, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT188_REQ
	descr="Requests that reached an L2 channel from crossbar port 188, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT189_REQ
	descr="Requests that reached an L2 channel from crossbar port 189, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT190_REQ
	descr="Requests that reached an L2 channel from crossbar port 190, at most one a
	       cycle."></metric>
<metric name=TCC_CLIENT191_REQ
	descr="Requests that reached an L2 channel from crossbar port 191, at most one a
	       cycle."></metric>
<metric name=TCC_IB_REQ
	descr="Requests as they arrive in an L2 channel's input buffer, before any is split or
	       retried."></metric>
<metric name=TCC_IB_STALL
	descr="Cycles in which a request could not leave an L2 channel's input buffer."></metric>
<metric name=TCC_TAG_STALL
	descr="Cycles in which L2 lookups were held up, whatever the cause. It is taken at several
	       points of the pipeline, so it is approximate."></metric>
<metric name=TCC_LATENCY_FIFO_FULL
	descr="Cycles in which an L2 channel could track no more requests that were waiting for
	       memory."></metric>
<metric name=TCC_SRC_FIFO_FULL
	descr="Cycles in which an L2 channel had no room for more store and atomic data."></metric>
<metric name=TCC_WRITEBACK
	descr="Lines that L2 sent out to memory: modified ones, and stores and atomics that it may
	       not cache."></metric>
<metric name=TCC_NORMAL_WRITEBACK
	descr="Modified lines that L2 sent to memory in the course of ordinary traffic, mostly to
	       make room."></metric>
<metric name=TCC_NORMAL_EVICT
	descr="Lines that L2 dropped to make room for others. It grows when the working set does not
	       fit."></metric>
<metric name=TCC_ALL_TC_OP_WB_WRITEBACK
	descr="Modified lines that L2 sent to memory because it was told to flush, as at the end of
	       a kernel."></metric>
<metric name=TCC_ALL_TC_OP_INV_EVICT
	descr="Lines that L2 dropped because it was told to invalidate."></metric>
<metric name=TCC_PROBE gated=no
	descr="Coherence probes, which ask L2 to give up or report on a line."></metric>
<metric name=TCC_PROBE_ALL gated=no
	descr="Coherence probes from the fabric that apply to the whole cache rather than one
	       line."></metric>
<metric name=TCC_PROBE_EVICT gated=no descr="Lines that L2 lost to coherence probes."></metric>
<metric name=TCC_INTERNAL_PROBE gated=no
	descr="Probes that L2 sent to itself to keep its copy right when coherent (CC) memory was
	       modified."></metric>
<metric name=TCC_TOO_MANY_EA_WRREQS_STALL
	descr="Cycles in which a write stayed in L2 because the channel was at its limit of
	       unacknowledged writes."></metric>
<metric name=TCC_BUBBLE
	descr="From MI300 on, reads of a whole 128-byte line from the fabric. AMD's metrics do not
	       use it on earlier chips."></metric>
<metric name=TCC_MC_RDREQ descr="Data that L2 read from memory, in units of 32 bytes."></metric>
<metric name=TCC_MC_WRREQ
	descr="Data that L2 wrote to memory, atomics included, in units of 32 bytes."></metric>
<metric name=TCC_MC_WRREQ_STALL
	descr="Cycles in which L2 had a write ready and the memory controller would not take
	       it."></metric>
<metric name=TCC_EA_RDREQ
	descr="Reads that L2 sent to the fabric, of any size: 32 or 64 bytes, and from MI300 on also
	       128."></metric>
<metric name=TCC_EA_RDREQ_32B
	descr="The reads from L2 to the fabric that asked for only 32 bytes."></metric>
<metric name=TCC_EA0_RDREQ_64B
	descr="The reads from L2 to the fabric that asked for 64 bytes, half a line."></metric>
<metric name=TCC_EA0_RDREQ_128B
	descr="The reads from L2 to the fabric that asked for 128 bytes, a whole line."></metric>
<metric name=TCC_EA_RDREQ_DRAM
	descr="The reads from L2, of any size, that went to this GPU's own memory rather than to a
	       peer or the host."></metric>
<metric name=TCC_EA0_RDREQ_DRAM_32B
	descr="Data that L2 read from this GPU's own memory, in units of 32 bytes."></metric>
<metric name=TCC_EA0_RDREQ_GMI_32B
	descr="Data that L2 read from peers on Infinity Fabric links, in units of 32
	       bytes."></metric>
<metric name=TCC_EA0_RDREQ_IO_32B
	descr="Data that L2 read from PCIe, in units of 32 bytes."></metric>
<metric name=TCC_EA_RDREQ_DRAM_CREDIT_STALL
	descr="Cycles in which the path to this GPU's own memory had no room for another read, even
	       if L2 had none to send."></metric>
<metric name=TCC_EA_RDREQ_GMI_CREDIT_STALL
	descr="Cycles in which the path to peers on Infinity Fabric links had no room for another
	       read, even if L2 had none to send."></metric>
<metric name=TCC_EA_RDREQ_IO_CREDIT_STALL
	descr="Cycles in which the path to PCIe had no room for another read, even if L2 had none to
	       send."></metric>
<metric name=TCC_EA_RDREQ_LEVEL
	descr="Unanswered reads from L2 to the fabric, added up every cycle. Divide by the reads for
	       their mean latency."></metric>
<metric name=TCC_EA_RD_UNCACHED_32B
	descr="Data that L2 read from the fabric without being allowed to keep it, in units of 32
	       bytes."></metric>
<metric name=TCC_EA_WRREQ
	descr="Writes and atomics that L2 sent to the fabric, of 32 or 64 bytes each."></metric>
<metric name=TCC_EA_WRREQ_64B
	descr="The writes and atomics from L2 to the fabric that carried 64 bytes; the rest carried
	       32."></metric>
<metric name=TCC_EA_WRREQ_DRAM
	descr="The writes and atomics from L2, of any size, that went to this GPU's own memory
	       rather than to a peer or the host."></metric>
<metric name=TCC_EA0_WRREQ_WRITE_DRAM
	descr="Plain writes, of any size, that L2 sent to this GPU's own memory."></metric>
<metric name=TCC_EA0_WRREQ_ATOMIC_DRAM
	descr="Atomics, of any size, that L2 sent on to this GPU's own memory."></metric>
<metric name=TCC_EA0_WRREQ_WRITE_DRAM_32B
	descr="Data that L2 wrote to this GPU's own memory, in units of 32 bytes."></metric>
<metric name=TCC_EA0_WRREQ_WRITE_GMI_32B
	descr="Data that L2 wrote to peers on Infinity Fabric links, in units of 32
	       bytes."></metric>
<metric name=TCC_EA0_WRREQ_WRITE_IO_32B
	descr="Data that L2 wrote to PCIe, in units of 32 bytes."></metric>
<metric name=TCC_EA0_WRREQ_ATOMIC_DRAM_32B
	descr="Operands of the atomics that L2 sent on to this GPU's own memory, in units of 32
	       bytes."></metric>
<metric name=TCC_EA0_WRREQ_ATOMIC_GMI_32B
	descr="Operands of the atomics that L2 sent on to peers on Infinity Fabric links, in units
	       of 32 bytes."></metric>
<metric name=TCC_EA0_WRREQ_ATOMIC_IO_32B
	descr="Operands of the atomics that L2 sent on to PCIe, in units of 32 bytes."></metric>
<metric name=TCC_EA0_WRREQ_WRITE_ATOMIC_32B like=TCC_EA0_WRREQ_ATOMIC_DRAM_32B></metric>
<metric name=TCC_EA_WRREQ_STALL
	descr="Cycles in which L2 had a write ready and the fabric would not take it."></metric>
<metric name=TCC_EA_WRREQ_DRAM_CREDIT_STALL
	descr="Cycles in which L2 had a write ready and the path to this GPU's own memory had no
	       room for it."></metric>
<metric name=TCC_EA_WRREQ_GMI_CREDIT_STALL
	descr="Cycles in which L2 had a write ready and the path to peers on Infinity Fabric links
	       had no room for it."></metric>
<metric name=TCC_EA_WRREQ_IO_CREDIT_STALL
	descr="Cycles in which L2 had a write ready and the path to PCIe had no room for
	       it."></metric>
<metric name=TCC_EA_WRREQ_LEVEL
	descr="Unacknowledged writes from L2 to the fabric, added up every cycle. Divide by the
	       writes for their mean latency."></metric>
<metric name=TCC_EA0_WRREQ_PROBE_COMMAND
	descr="Coherence messages that shared L2's write path to the fabric. They are not counted as
	       writes."></metric>
<metric name=TCC_EA_WR_UNCACHED_32B
	descr="Stores and atomics that L2 passed to the fabric without keeping them, in units of 32
	       bytes. Coherent (CC) pages can add to it."></metric>
<metric name=TCC_EA_ATOMIC
	descr="Atomics that L2 could not carry out itself and sent to the fabric, as for
	       fine-grained memory. They also count as writes."></metric>
<metric name=TCC_EA_ATOMIC_LEVEL
	descr="Unfinished atomics from L2 to the fabric, added up every cycle. Divide by those
	       atomics for their mean latency."></metric>
<metric name=TCC_EA1_RDREQ
	descr="Reads of 32 or 64 bytes through L2's second fabric port. TCC_EA_RDREQ has only the
	       first port's."></metric>
<metric name=TCC_EA1_RDREQ_32B
	descr="The reads through L2's second fabric port that asked for only 32 bytes."></metric>
<metric name=TCC_EA1_WRREQ
	descr="Writes and atomics of 32 or 64 bytes through L2's second fabric port. TCC_EA_WRREQ
	       has only the first port's."></metric>
<metric name=TCC_EA1_WRREQ_64B
	descr="The writes and atomics through L2's second fabric port that carried 64
	       bytes."></metric>
<metric name=TCC_EA1_WRREQ_STALL
	descr="Cycles in which L2 had a write ready and its second fabric port would not take
	       it."></metric>

# From MI300 on, and in places on MI100, the port is called EA0.
<metric name=TCC_EA0_ATOMIC like=TCC_EA_ATOMIC></metric>
<metric name=TCC_EA0_ATOMIC_LEVEL like=TCC_EA_ATOMIC_LEVEL></metric>
<metric name=TCC_EA0_RDREQ like=TCC_EA_RDREQ></metric>
<metric name=TCC_EA0_RDREQ_32B like=TCC_EA_RDREQ_32B></metric>
<metric name=TCC_EA0_RDREQ_DRAM like=TCC_EA_RDREQ_DRAM></metric>
<metric name=TCC_EA0_RDREQ_DRAM_CREDIT_STALL like=TCC_EA_RDREQ_DRAM_CREDIT_STALL></metric>
<metric name=TCC_EA0_RDREQ_GMI_CREDIT_STALL like=TCC_EA_RDREQ_GMI_CREDIT_STALL></metric>
<metric name=TCC_EA0_RDREQ_IO_CREDIT_STALL like=TCC_EA_RDREQ_IO_CREDIT_STALL></metric>
<metric name=TCC_EA0_RDREQ_LEVEL like=TCC_EA_RDREQ_LEVEL></metric>
<metric name=TCC_EA0_RD_UNCACHED_32B like=TCC_EA_RD_UNCACHED_32B></metric>
<metric name=TCC_EA0_WRREQ like=TCC_EA_WRREQ></metric>
<metric name=TCC_EA0_WRREQ_64B like=TCC_EA_WRREQ_64B></metric>
<metric name=TCC_EA0_WRREQ_DRAM like=TCC_EA_WRREQ_DRAM></metric>
<metric name=TCC_EA0_WRREQ_DRAM_CREDIT_STALL like=TCC_EA_WRREQ_DRAM_CREDIT_STALL></metric>
<metric name=TCC_EA0_WRREQ_GMI_CREDIT_STALL like=TCC_EA_WRREQ_GMI_CREDIT_STALL></metric>
<metric name=TCC_EA0_WRREQ_IO_CREDIT_STALL like=TCC_EA_WRREQ_IO_CREDIT_STALL></metric>
<metric name=TCC_EA0_WRREQ_LEVEL like=TCC_EA_WRREQ_LEVEL></metric>
<metric name=TCC_EA0_WRREQ_STALL like=TCC_EA_WRREQ_STALL></metric>
<metric name=TCC_EA0_WR_UNCACHED_32B like=TCC_EA_WR_UNCACHED_32B></metric>
</glossary>
