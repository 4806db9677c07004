# SPDX-License-Identifier: GPL-2.0-only OR MIT

PANEL_SOURCES := $(wildcard tools/lib/panel/*.c)

$(call objects,$(PANEL_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
