# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Event ids of Fiji and Polaris.

<gfx803 base="gcn">
<metric name=SQ_WAIT_INST_LDS block=SQ event=61></metric>
<metric name=SQ_ACTIVE_INST_VALU block=SQ event=69></metric>
<metric name=SQ_INST_CYCLES_SALU block=SQ event=86></metric>
<metric name=SQ_THREAD_CYCLES_VALU block=SQ event=89></metric>
<metric name=SQ_LDS_BANK_CONFLICT block=SQ event=97></metric>
<metric name=TCC_HIT block=TCC event=18></metric>
<metric name=TCC_MISS block=TCC event=19></metric>
<metric name=TCC_MC_WRREQ block=TCC event=26></metric>
<metric name=TCC_MC_WRREQ_STALL block=TCC event=28></metric>
<metric name=TCC_MC_RDREQ block=TCC event=35></metric>
<metric name=TCP_TCP_TA_DATA_STALL_CYCLES block=TCP event=3></metric>
</gfx803>
