# SPDX-License-Identifier: GPL-2.0-only OR MIT

COUNTERS_SOURCES := $(wildcard tests/emu/counters/*.c)
EMU_SOURCES := $(wildcard tests/emu/*.c) $(COUNTERS_SOURCES)

$(call objects,$(EMU_SOURCES)): PART_CFLAGS += -fno-strict-aliasing $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/emu-gpu,$(EMU_SOURCES),$(GLIB_LIBS)))
test-programs: $(BUILD)/tests/emu-gpu

include tests/emu/guest/build.mk
