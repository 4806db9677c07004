# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Every event and metric. Documentation/dev/events.rst explains the files.

# What the events mean
#include "block-grbm.xml"
#include "block-cp.xml"
#include "block-spi.xml"
#include "block-sq.xml"
#include "block-sqc.xml"
#include "block-sqg.xml"
#include "block-ta.xml"
#include "block-tcp.xml"
#include "block-tcc.xml"
#include "block-gl1.xml"
#include "block-gl2c.xml"

# Metrics. They add to the families' sections, so they come before any chip inherits those.
#include "metrics-gpu.xml"
#include "metrics-cp.xml"
#include "metrics-waves.xml"
#include "metrics-instructions.xml"
#include "metrics-flop.xml"
#include "metrics-l1.xml"
#include "metrics-l2.xml"
#include "metrics-roofline.xml"
#include "metrics-sums.xml"

# Which chip has which event, under which id. A chip comes after the one that it is based on.
#include "families.xml"
#include "gfx803.xml"
#include "gfx900.xml"
#include "gfx906.xml"
#include "gfx908.xml"
#include "gfx90a.xml"
#include "gfx942.xml"
#include "gfx950.xml"
#include "gfx1030.xml"
#include "gfx1010.xml"
#include "gfx1100.xml"
#include "gfx1150.xml"
#include "gfx1201.xml"
