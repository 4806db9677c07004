# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The L2 cache, and the traffic between it and memory.

<glossary>
<metric name=L2_Bytes unit="bytes" group="L2"
	descr="Data that clients asked of L2, taking a whole line for each lookup: an upper bound
	       where they use only part of it."></metric>
<metric name=FETCH_SIZE unit="KiB" group="Fabric"
	descr="Data that L2 read from memory: what the kernels' loads really cost, after cache hits
	       and with the unused parts of lines."></metric>
<metric name=WRITE_SIZE unit="KiB" group="Fabric"
	descr="Data that L2 wrote to memory. Stores that are still in L2 when counting ends are not
	       in it."></metric>
<metric name=WRITE_REQ_32B unit="sectors" group="Fabric"
	descr="Data that L2 wrote to memory, in units of 32 bytes."></metric>
<metric name=BANDWIDTH_EA unit="bytes/cycle" group="Fabric"
	descr="Data that moved between L2 and memory in each of the GPU's busy cycles, so that idle
	       time does not dilute it."></metric>
</glossary>

<portable>
<metric name=L2CacheHit unit="%" group="SpeedOfLight,L2"
	expr="100*TCC_HIT/L2_Requests"
	descr="Share of L2 lookups that found their line, over all channels and for reads, writes
	       and atomics alike."></metric>
<metric name=L2CacheHit expr="100*GL2C_HIT/L2_Requests"></metric>
<metric name=L2_Requests unit="requests" group="L2"
	expr="TCC_HIT + TCC_MISS"
	descr="Lookups in L2, hit or miss, over all channels."></metric>
<metric name=L2_Requests expr="GL2C_HIT + GL2C_MISS"></metric>
<metric name=L2_Bytes expr="128*L2_Requests"></metric>
<metric name=L2_Bandwidth unit="GB/s" group="SpeedOfLight,L2"
	expr="L2_Bytes/duration_time/1000000000"
	descr="L2_Bytes as a rate over the whole measurement, idle time included."></metric>
<metric name=L2_Util unit="%" group="L2"
	expr="100*TCC_BUSY/TCC_CYCLE"
	descr="Share of all cycles in which the average L2 channel had a request to work
	       on."></metric>
<metric name=L2CacheTagRamStallRate unit="%" group="L2"
	expr="100*TCC_TAG_STALL/TCC_BUSY"
	descr="Share of L2's busy time in which lookups were held up."></metric>
<metric name=TCC_BUSY_avr unit="cycles" group="L2"
	expr="reduce(TCC_BUSY,avr)"
	descr="Time for which the average L2 channel had a request to work on."></metric>
<metric name=HBM_Read_Bytes unit="bytes" group="HBM"
	expr="1024*FETCH_SIZE"
	descr="Data that L2 read from memory, be it HBM or GDDR. Reads of host and peer memory, and
	       those that an Infinity Cache serves, count too."></metric>
<metric name=HBM_Write_Bytes unit="bytes" group="HBM"
	expr="1024*WRITE_SIZE"
	descr="Data that L2 wrote to memory, be it HBM or GDDR. Writes to host and peer memory count
	       too."></metric>
<metric name=HBM_Bytes unit="bytes" group="HBM"
	expr="HBM_Read_Bytes + HBM_Write_Bytes"
	descr="Data that moved between L2 and memory, in either direction. Copies made by the DMA
	       engines bypass L2 and are not seen."></metric>
<metric name=HBM_Read_Bandwidth unit="GB/s" group="HBM"
	expr="HBM_Read_Bytes/duration_time/1000000000"
	descr="Rate at which L2 read from memory, over the whole measurement, idle time
	       included."></metric>
<metric name=HBM_Write_Bandwidth unit="GB/s" group="HBM"
	expr="HBM_Write_Bytes/duration_time/1000000000"
	descr="Rate at which L2 wrote to memory, over the whole measurement, idle time
	       included."></metric>
<metric name=HBM_Bandwidth unit="GB/s" group="SpeedOfLight,HBM"
	expr="HBM_Bytes/duration_time/1000000000"
	descr="Rate of reads and writes between L2 and memory together. Near the data sheet's
	       figure, the job is bandwidth-bound."></metric>
<metric name=WRITE_SIZE expr="32*WRITE_REQ_32B/1024"></metric>
<metric name=WRITE_REQ_32B expr="TCC_EA_WRREQ + TCC_EA_WRREQ_64B"></metric>
<metric name=WRITE_REQ_32B expr="TCC_MC_WRREQ"></metric>
<metric name=WRITE_REQ_32B expr="GL2C_MC_WRREQ + GL2C_EA_WRREQ_64B"></metric>
<metric name=WRITE_REQ_32B expr="GL2C_EA_WRREQ + GL2C_EA_WRREQ_64B"></metric>
<metric name=RDATA1_SIZE unit="bytes" group="Fabric"
	expr="64*TCC_EA1_RDREQ - 32*TCC_EA1_RDREQ_32B"
	descr="Data that L2 read through its second fabric port. FETCH_SIZE includes it."></metric>
<metric name=WDATA1_SIZE unit="bytes" group="Fabric"
	expr="32*(TCC_EA1_WRREQ + TCC_EA1_WRREQ_64B)"
	descr="Data that L2 wrote through its second fabric port. WRITE_SIZE includes it."></metric>
<metric name=BANDWIDTH_EA expr="HBM_Bytes/reduce(GRBM_GUI_ACTIVE,max)"></metric>
<metric name=EaRdLocalShare unit="%" group="Fabric"
	expr="100*TCC_EA_RDREQ_DRAM/TCC_EA_RDREQ"
	descr="Share of L2's reads that went to this GPU's own memory. The rest crossed a link to
	       the host or a peer."></metric>
<metric name=EaWrLocalShare unit="%" group="Fabric"
	expr="100*TCC_EA_WRREQ_DRAM/TCC_EA_WRREQ"
	descr="Share of L2's writes that went to this GPU's own memory. The rest crossed a link to
	       the host or a peer."></metric>
<metric name=EaRdLatency unit="cycles" group="L2,Latency"
	expr="TCC_EA_RDREQ_LEVEL/TCC_EA_RDREQ"
	descr="Mean time that L2 waited for a read from memory: the cost of a miss."></metric>
<metric name=EaWrLatency unit="cycles" group="L2,Latency"
	expr="TCC_EA_WRREQ_LEVEL/TCC_EA_WRREQ"
	descr="Mean time that L2 waited for memory to acknowledge a write."></metric>
<metric name=EaAtomicLatency unit="cycles" group="Latency"
	expr="TCC_EA_ATOMIC_LEVEL/TCC_EA_ATOMIC"
	descr="Mean time taken by an atomic that L2 had to send to the fabric."></metric>
<metric name=EaRdDramStallRate unit="%" group="FabricStalls"
	expr="100*TCC_EA_RDREQ_DRAM_CREDIT_STALL/TCC_BUSY"
	descr="Time for which the path to this GPU's own memory had no room for a read, against L2's
	       busy time."></metric>
<metric name=EaRdGmiStallRate unit="%" group="FabricStalls"
	expr="100*TCC_EA_RDREQ_GMI_CREDIT_STALL/TCC_BUSY"
	descr="Time for which the path to peers on Infinity Fabric links had no room for a read,
	       against L2's busy time."></metric>
<metric name=EaRdIoStallRate unit="%" group="FabricStalls"
	expr="100*TCC_EA_RDREQ_IO_CREDIT_STALL/TCC_BUSY"
	descr="Time for which the path to PCIe had no room for a read, against L2's busy
	       time."></metric>
<metric name=EaWrDramStallRate unit="%" group="FabricStalls"
	expr="100*TCC_EA_WRREQ_DRAM_CREDIT_STALL/TCC_BUSY"
	descr="Share of L2's busy time in which a write waited for room on the path to this GPU's
	       own memory."></metric>
<metric name=EaWrGmiStallRate unit="%" group="FabricStalls"
	expr="100*TCC_EA_WRREQ_GMI_CREDIT_STALL/TCC_BUSY"
	descr="Share of L2's busy time in which a write waited for room on the path to peers on
	       Infinity Fabric links."></metric>
<metric name=EaWrIoStallRate unit="%" group="FabricStalls"
	expr="100*TCC_EA_WRREQ_IO_CREDIT_STALL/TCC_BUSY"
	descr="Share of L2's busy time in which a write waited for room on the path to
	       PCIe."></metric>
<metric name=EaWrStarveRate unit="%" group="FabricStalls"
	expr="100*TCC_TOO_MANY_EA_WRREQS_STALL/TCC_BUSY"
	descr="Share of L2's busy time in which a write waited for earlier ones to be
	       acknowledged."></metric>
<metric name=WriteUnitStalled unit="%" group="FabricStalls"
	expr="100*TCC_WRREQ_STALL_max/reduce(GRBM_GUI_ACTIVE,max)"
	descr="Share of the GPU's busy time in which memory refused a write, on the L2 channel where
	       that was worst."></metric>
<metric name=WriteUnitStalled
	expr="100*GL2C_WRREQ_STALL_max/reduce(GRBM_GUI_ACTIVE,max)"></metric>
<metric name=TCC_WRREQ_STALL_max unit="cycles" group="FabricStalls"
	expr="reduce(TCC_EA_WRREQ_STALL,max)"
	descr="Time for which memory refused a write, on the L2 channel where that was
	       worst."></metric>
<metric name=TCC_WRREQ_STALL_max expr="reduce(TCC_EA0_WRREQ_STALL,max)"></metric>
<metric name=TCC_WRREQ_STALL_max expr="reduce(TCC_MC_WRREQ_STALL,max)"></metric>
<metric name=TCC_WRREQ1_STALL_max unit="cycles" group="FabricStalls"
	expr="reduce(TCC_EA1_WRREQ_STALL,max)"
	descr="Time for which the second fabric port refused a write, on the L2 channel where that
	       was worst."></metric>
<metric name=GL2C_WRREQ_STALL_max unit="cycles" group="FabricStalls"
	expr="reduce(GL2C_MC_WRREQ_STALL,max)"
	descr="The longest that any one L2 channel had its writes refused."></metric>
<metric name=GL2C_EA_WRREQ_STALL_max unit="cycles" group="Synonyms"
	expr="reduce(GL2C_EA_WRREQ_STALL,max)"
	descr="The same as GL2C_WRREQ_STALL_max."></metric>
<metric name=FetchSize unit="KiB" group="Synonyms"
	expr="FETCH_SIZE"
	descr="The same as FETCH_SIZE."></metric>
<metric name=WriteSize unit="KiB" group="Synonyms"
	expr="WRITE_SIZE"
	descr="The same as WRITE_SIZE."></metric>
<metric name=MemWrites32B unit="sectors" group="Synonyms"
	expr="WRITE_REQ_32B"
	descr="The same as WRITE_REQ_32B."></metric>
</portable>

<gcn>
<metric name=L2_Bytes expr="64*L2_Requests"></metric>
</gcn>

<gfx908>
<metric name=L2_Bytes expr="64*L2_Requests"></metric>
</gfx908>

<gfx1201>
<metric name=L2_Bytes expr="256*L2_Requests"></metric>
<metric name=FETCH_SIZE
	expr="(32*GL2C_EA_RDREQ_32B + 64*GL2C_EA_RDREQ_64B + 128*GL2C_EA_RDREQ_128B +
	      256*GL2C_EA_RDREQ_256B)/1024"></metric>
<metric name=WRITE_SIZE
	expr="32*WRITE_REQ_32B/1024"
	descr="Data that L2 wrote to memory, at least: AMD names no event for writes above 64 bytes
	       on this chip, and any such write counts as 32."></metric>
</gfx1201>

<gfx803>
<metric name=FETCH_SIZE expr="32*TCC_MC_RDREQ/1024"></metric>
</gfx803>

<gfx906>
<metric name=FETCH_SIZE
	expr="(64*TCC_EA_RDREQ - 32*TCC_EA_RDREQ_32B + RDATA1_SIZE)/1024"></metric>
<metric name=WRITE_REQ_32B expr="TCC_EA_WRREQ + TCC_EA_WRREQ_64B + WDATA1_SIZE/32"></metric>
</gfx906>

<gfx942>
<metric name=FETCH_SIZE
	expr="(64*TCC_EA0_RDREQ + 64*TCC_BUBBLE - 32*TCC_EA0_RDREQ_32B)/1024"></metric>
<metric name=BANDWIDTH_EA
	expr="(HBM_Write_Bytes + 64*TCC_EA0_RDREQ +
	      64*TCC_BUBBLE)/reduce(GRBM_GUI_ACTIVE,max)"></metric>
</gfx942>

<gfx950>
<metric name=FETCH_SIZE
	expr="(32*TCC_EA0_RDREQ_32B + 64*TCC_EA0_RDREQ_64B + 128*TCC_EA0_RDREQ_128B)/1024"></metric>
<metric name=BANDWIDTH_EA
	expr="(HBM_Write_Bytes + 64*TCC_EA0_RDREQ_64B +
	      128*TCC_EA0_RDREQ_128B)/reduce(GRBM_GUI_ACTIVE,max)"></metric>
</gfx950>

<rdna2_3>
<metric name=FETCH_SIZE
	expr="(32*GL2C_EA_RDREQ_32B + 64*GL2C_EA_RDREQ_64B + 96*GL2C_EA_RDREQ_96B +
	      128*GL2C_EA_RDREQ_128B)/1024"></metric>
</rdna2_3>

# Chips whose L2 has one port and reads at most 64 bytes at a time.
<reads_64>
<metric name=FETCH_SIZE expr="(64*TCC_EA_RDREQ - 32*TCC_EA_RDREQ_32B)/1024"></metric>
</reads_64>
<gfx900 base="reads_64"></gfx900>
<cdna1_2 base="reads_64"></cdna1_2>
