# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What the guest tests of faults, permissions and hostile input run.

FAULTS_PROGRAMS := stress fuzz-events fuzz-bridge histories limits neighbours sync
FAULTS_LOAD_SOURCES = tests/faults/load.c tests/emu/counters/program.c tests/emu/guest/target.c \
	tests/emu/chips.c tests/emu/generations.c \
	$(addprefix tests/emu/counters/,events.c layouts.c names.c)

FAULTS_stress = $(FAULTS_LOAD_SOURCES)
FAULTS_neighbours = $(FAULTS_LOAD_SOURCES)
FAULTS_histories = $(addprefix tools/amdgpu-perf/selftest-,load.c kernel.c) $(KFD_SOURCES)
FAULTS_fuzz-events := tests/faults/random-events.c
FAULTS_fuzz-bridge := tests/faults/random-events.c $(addprefix drivers/perf/amdgpu/,chips.c shape.c)

$(call objects,$(wildcard tests/faults/*.c)): PART_CFLAGS += $(GLIB_CFLAGS) -Itools/amdgpu-perf

$(eval $(call program,$(BUILD)/tests/guest/bin/test-load,tests/faults/load-main.c \
	$(FAULTS_LOAD_SOURCES)))
$(foreach name,$(FAULTS_PROGRAMS),$(eval $(call program,$(BUILD)/tests/guest/bin/test-$(name), \
	tests/faults/$(name).c tests/faults/events.c $(FAULTS_$(name)),$(GLIB_LIBS))))

test-programs: $(addprefix $(BUILD)/tests/guest/bin/test-,load $(FAULTS_PROGRAMS))
