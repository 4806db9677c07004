# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The command processor, with a metric for each row of Omniperf's panel. Cycle counts are added
# over the XCCs.

<portable>
<metric name=CPF_Busy unit="cycles" group="CommandProcessor"
	expr="CPF_CPF_STAT_BUSY"
	descr="Time for which the packet fetcher had work."></metric>
<metric name=CPF_Util unit="%" group="CommandProcessor"
	expr="100*CPF_CPF_STAT_BUSY/(CPF_CPF_STAT_BUSY + CPF_CPF_STAT_IDLE)"
	descr="Share of all cycles in which the packet fetcher had work."></metric>
<metric name=CPF_Stall unit="%" group="CommandProcessor"
	expr="100*CPF_CPF_STAT_STALL/CPF_CPF_STAT_BUSY"
	descr="Share of the packet fetcher's busy time in which it could not go on."></metric>
<metric name=CPF_L2Cache_Intf_Busy unit="cycles" group="CommandProcessor"
	expr="CPF_CPF_TCIU_BUSY"
	descr="Time for which the packet fetcher had an access to L2 under way."></metric>
<metric name=CPF_L2Cache_Intf_Util unit="%" group="CommandProcessor"
	expr="100*CPF_CPF_TCIU_BUSY/(CPF_CPF_TCIU_BUSY + CPF_CPF_TCIU_IDLE)"
	descr="Share of all cycles in which the packet fetcher had an access to L2 under
	       way."></metric>
<metric name=CPF_L2Cache_Intf_Stall unit="%" group="CommandProcessor"
	expr="100*CPF_CPF_TCIU_STALL/CPF_CPF_TCIU_BUSY"
	descr="Share of CPF_L2Cache_Intf_Busy in which the path to L2 was blocked."></metric>
<metric name=CPF_UTCL1_Stall unit="cycles" group="CommandProcessor"
	expr="CPF_CMP_UTCL1_STALL_ON_TRANSLATION"
	descr="Time that the packet fetcher lost to TLB misses."></metric>
<metric name=CPF_UTCL1_Stall_Rate unit="%" group="CommandProcessor"
	expr="100*CPF_CMP_UTCL1_STALL_ON_TRANSLATION/CPF_CPF_STAT_BUSY"
	descr="Share of the packet fetcher's busy time that it lost to TLB misses."></metric>
<metric name=CPC_Busy_Cycles unit="cycles" group="CommandProcessor"
	expr="CPC_CPC_STAT_BUSY"
	descr="Time for which the compute packet processor had work."></metric>
<metric name=CPC_Util unit="%" group="CommandProcessor"
	expr="100*CPC_CPC_STAT_BUSY/(CPC_CPC_STAT_BUSY + CPC_CPC_STAT_IDLE)"
	descr="Share of all cycles in which the compute packet processor had work."></metric>
<metric name=CPC_Stall_Cycles unit="cycles" group="CommandProcessor"
	expr="CPC_CPC_STAT_STALL"
	descr="Time for which the compute packet processor had work but could not go on."></metric>
<metric name=CPC_Stall_Rate unit="%" group="CommandProcessor"
	expr="100*CPC_CPC_STAT_STALL/CPC_CPC_STAT_BUSY"
	descr="Share of the compute packet processor's busy time in which it could not go
	       on."></metric>
<metric name=CPC_Packet_Decoding unit="cycles" group="CommandProcessor"
	expr="CPC_ME1_BUSY_FOR_PACKET_DECODE"
	descr="Time spent interpreting the packets of compute queues."></metric>
<metric name=CPC_Packet_Decoding_Util unit="%" group="CommandProcessor"
	expr="100*CPC_ME1_BUSY_FOR_PACKET_DECODE/CPC_CPC_STAT_BUSY"
	descr="Share of the compute packet processor's busy time spent interpreting packets. It is
	       high when kernels are tiny."></metric>
<metric name=CPC_SPI_Intf_Busy_Cycles unit="cycles" group="CommandProcessor"
	expr="CPC_ME1_DC0_SPI_BUSY"
	descr="Time spent handing workgroups to the shader engines."></metric>
<metric name=CPC_SPI_Intf_Util unit="%" group="CommandProcessor"
	expr="100*CPC_ME1_DC0_SPI_BUSY/CPC_CPC_STAT_BUSY"
	descr="Share of the compute packet processor's busy time spent handing workgroups to the
	       shader engines."></metric>
<metric name=CPC_L2Cache_Intf_Util unit="%" group="CommandProcessor"
	expr="100*CPC_CPC_TCIU_BUSY/(CPC_CPC_TCIU_BUSY + CPC_CPC_TCIU_IDLE)"
	descr="Share of all cycles in which the compute packet processor had an access to L2 under
	       way."></metric>
<metric name=CPC_UTCL1_Stall_Cycles unit="cycles" group="CommandProcessor"
	expr="CPC_UTCL1_STALL_ON_TRANSLATION"
	descr="Time that the compute packet processor lost to TLB misses."></metric>
<metric name=CPC_UTCL1_Stall_Rate unit="%" group="CommandProcessor"
	expr="100*CPC_UTCL1_STALL_ON_TRANSLATION/CPC_CPC_STAT_BUSY"
	descr="Share of the compute packet processor's busy time that it lost to TLB
	       misses."></metric>
<metric name=CPC_UTCL2_Intf_Busy_Cycles unit="cycles" group="CommandProcessor"
	expr="CPC_CPC_UTCL2IU_BUSY"
	descr="Time for which the compute packet processor had a lookup open at the second-level
	       TLB."></metric>
<metric name=CPC_UTCL2_Intf_Util unit="%" group="CommandProcessor"
	expr="100*CPC_CPC_UTCL2IU_BUSY/(CPC_CPC_UTCL2IU_BUSY + CPC_CPC_UTCL2IU_IDLE)"
	descr="Share of all cycles in which the compute packet processor had a lookup open at the
	       second-level TLB."></metric>
</portable>

<cdna>
<metric name=GPU_Busy_Cycles unit="cycles" group="CommandProcessor"
	expr="GRBM_GUI_ACTIVE"
	descr="Time for which the GPU had work, added over its XCCs: the yardstick for the other
	       cycle counts of this group."></metric>
</cdna>
