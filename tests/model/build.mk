# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests that run register sequences and PM4 on the counter model, with no guest.

MODEL_TESTS := model model-tables amd-sequences packet-forms sequences sequence-cost
MODEL_TEST_SOURCES := $(wildcard tests/model/*.c) tests/reference/table.c
MODEL_SUBJECTS := $(wildcard tests/emu/counters/*.c) tools/amdgpu-perfd/batch.c \
	$(addprefix drivers/perf/amdgpu/,chips.c counter.c decode.c pm4.c sequence.c shape.c slots.c)

$(call objects,$(MODEL_TESTS:%=tests/host/%.c) $(MODEL_TEST_SOURCES)): PART_CFLAGS += \
	$(GLIB_CFLAGS) -Itests -Itools
$(foreach name,$(MODEL_TESTS),$(eval $(call program,$(BUILD)/tests/host/$(name), \
	tests/host/$(name).c $(MODEL_TEST_SOURCES) $(MODEL_SUBJECTS),$(GLIB_LIBS) -lz)))

test-programs: $(MODEL_TESTS:%=$(BUILD)/tests/host/%)
