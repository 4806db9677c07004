# SPDX-License-Identifier: GPL-2.0-only OR MIT

# Tests start these hundreds of times under emulation, so they do without GLib.
COUNTERS_TABLES := $(addprefix tests/emu/counters/,events.c layouts.c names.c)
GPU_CTL_SOURCES := tests/emu/guest/target.c tests/emu/chips.c tests/emu/generations.c $(COUNTERS_TABLES)
REPLAY_SOURCES := tests/emu/guest/replay.c
GPU_LOAD_SOURCES := $(addprefix tests/emu/guest/,gpu-load.c rocr.c runtime.c) $(REPLAY_SOURCES) \
	$(addprefix tests/emu/counters/,copy-kernel.c program.c) $(GPU_CTL_SOURCES)

$(eval $(call program,$(BUILD)/tests/guest/bin/gpu-ctl,tests/emu/guest/gpu-ctl.c $(GPU_CTL_SOURCES)))
$(eval $(call program,$(BUILD)/tests/guest/bin/gpu-load,$(GPU_LOAD_SOURCES),-lhsa-runtime64 -lcsv))
test-programs: $(BUILD)/tests/guest/bin/gpu-ctl $(BUILD)/tests/guest/bin/gpu-load

$(call objects,tests/emu/guest/test-packets.c): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/guest/bin/test-packets,tests/emu/guest/test-packets.c, \
	-lhsa-runtime64 $(GLIB_LIBS)))
test-programs: $(BUILD)/tests/guest/bin/test-packets

$(eval $(call program,$(BUILD)/tests/guest/bin/test-dispatches, \
	$(addprefix tests/emu/guest/,test-dispatches.c runtime.c),-lhsa-runtime64))
test-programs: $(BUILD)/tests/guest/bin/test-dispatches
