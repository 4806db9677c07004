# SPDX-License-Identifier: GPL-2.0-only OR MIT

EVAL_SOURCES := $(wildcard tools/lib/eval/*.c)

$(call objects,$(EVAL_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
