# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Event ids of Vega 20: MI50, MI60 and Radeon VII.

<gfx906 base="gfx900">
<metric name=TCC_EA1_WRREQ block=TCC event=256></metric>
<metric name=TCC_EA1_WRREQ_64B block=TCC event=257></metric>
<metric name=TCC_EA1_WRREQ_STALL block=TCC event=260></metric>
<metric name=TCC_EA1_RDREQ block=TCC event=267></metric>
<metric name=TCC_EA1_RDREQ_32B block=TCC event=268></metric>
</gfx906>
