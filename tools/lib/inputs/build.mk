# SPDX-License-Identifier: GPL-2.0-only OR MIT

INPUTS_SOURCES := $(wildcard tools/lib/inputs/*.c)
INPUTS_LIBS := $(BUILD)/obj/libinputs.a $(CATALOG_LIBS) -lcsv -ljansson

$(call objects,$(INPUTS_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call archive,$(BUILD)/obj/libinputs.a,$(INPUTS_SOURCES)))
