# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Event ids of Vega 10: MI25, Vega 56 and 64.

<gfx900 base="gcn">
<metric name=SQ_WAIT_INST_LDS block=SQ event=63></metric>
<metric name=SQ_ACTIVE_INST_VALU block=SQ event=71></metric>
<metric name=SQ_INST_CYCLES_SALU block=SQ event=84></metric>
<metric name=SQ_THREAD_CYCLES_VALU block=SQ event=85></metric>
<metric name=SQ_LDS_BANK_CONFLICT block=SQ event=93></metric>
<metric name=TCC_HIT block=TCC event=20></metric>
<metric name=TCC_MISS block=TCC event=22></metric>
<metric name=TCC_EA_WRREQ block=TCC event=29></metric>
<metric name=TCC_EA_WRREQ_64B block=TCC event=30></metric>
<metric name=TCC_EA_WRREQ_STALL block=TCC event=33></metric>
<metric name=TCC_EA_RDREQ block=TCC event=41></metric>
<metric name=TCC_EA_RDREQ_32B block=TCC event=42></metric>
<metric name=TCP_TCP_TA_DATA_STALL_CYCLES block=TCP event=6></metric>
</gfx900>
