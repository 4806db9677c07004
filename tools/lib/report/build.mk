# SPDX-License-Identifier: GPL-2.0-only OR MIT

REPORT_SOURCES := $(wildcard tools/lib/report/*.c)

$(call objects,$(REPORT_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
