# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each part of the tree describes itself in a build.mk. Everything that is
# generated goes to build/.

VERSION := 0.1.0

PREFIX ?= /usr/local
BUILD := build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes $(if $(WERROR),-Werror)
BASE_CFLAGS := -std=gnu11 -D_GNU_SOURCE -DAMDGPU_PERF_VERSION='"$(VERSION)"' \
	-Iinclude/uapi -Idrivers/perf -Itools/lib -I$(BUILD)/gen

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean test-programs

quiet = $(if $(V),,@printf '  %-7s %s\n' $(1) $@;)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# $(call program,FILE,SOURCES,LIBRARIES); LIBRARIES may name archives to build.
define program
$(1): $(call objects,$(2)) $(filter %.a,$(3))
	@mkdir -p $$(@D)
	$$(call quiet,LINK) $$(CC) $$(CFLAGS) $$(LDFLAGS) -o $$@ $(call objects,$(2)) $(3)
-include $(patsubst %.o,%.d,$(call objects,$(2)))
endef

# A part adds its own flags with: $(call objects,SOURCES): PART_CFLAGS += ...
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call quiet,CC) $(CC) $(BASE_CFLAGS) $(PART_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) \
		-MMD -MP -c -o $@ $<

include scripts/build.mk

# Libraries first: the others use the variables that they set.
include tools/lib/build.mk
include $(filter-out tools/lib/%,$(wildcard events/build.mk tools/*/build.mk))
include $(wildcard drivers/perf/amdgpu/build.mk tests/*/build.mk tests/build.mk)

clean:
	rm -rf $(BUILD)
