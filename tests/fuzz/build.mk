# SPDX-License-Identifier: GPL-2.0-only OR MIT

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all

FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SOURCES := $(UTIL_SOURCES) $(CATALOG_SOURCES) $(RESULTS_SOURCES)
fuzz_objects = $(patsubst %.c,$(BUILD)/fuzz/obj/%.o,$(1))

$(BUILD)/fuzz/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call quiet,FUZZ_CC) $(FUZZ_CC) $(BASE_CFLAGS) -Ievents $(GLIB_CFLAGS) $(FUZZ_FLAGS) \
		-fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<
-include $(patsubst %.o,%.d,$(call fuzz_objects,$(FUZZ_SOURCES) $(wildcard tests/fuzz/*.c)))

$(FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(call fuzz_objects,tests/fuzz/%.c $(FUZZ_SOURCES))
	$(call quiet,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ \
		$(filter-out %.a,$(RESULTS_LIBS))

FUZZ_USERS := $(call fuzz_objects,tools/amdgpu-perfd/users-session.c tests/daemon/fake-events.c \
	$(USERS_SOURCES))
$(BUILD)/fuzz/users: $(FUZZ_USERS)
$(FUZZ_USERS) $(call fuzz_objects,tests/fuzz/users.c): FUZZ_FLAGS += -Itools/amdgpu-perfd
-include $(FUZZ_USERS:.o=.d)

.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)
test-programs: $(FUZZ_TARGETS:%=$(BUILD)/fuzz/%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%
	@tests/fuzz/run $* $(BUILD)/fuzz/corpus/$* -max_total_time=$(FUZZ_SECONDS)
