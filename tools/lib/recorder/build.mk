# SPDX-License-Identifier: GPL-2.0-only OR MIT

RECORDER_SOURCES := $(wildcard tools/lib/recorder/*.c)

$(call objects,$(RECORDER_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS) -Itools
