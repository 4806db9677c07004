# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUN_SOURCES := $(wildcard tools/lib/run/*.c)

$(call objects,$(RUN_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
