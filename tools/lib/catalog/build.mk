# SPDX-License-Identifier: GPL-2.0-only OR MIT

CATALOG_CODE := $(wildcard tools/lib/catalog/*.c) drivers/perf/amdgpu/chips.c \
	drivers/perf/amdgpu/shape.c
CATALOG_BUILTIN := $(BUILD)/gen/builtin.c
CATALOG_RULES := $(BUILD)/gen/rules.c
CATALOG_SOURCES := $(CATALOG_CODE) $(CATALOG_BUILTIN) $(CATALOG_RULES)
CATALOG_LIBS := $(BUILD)/obj/libcatalog.a $(UTIL_LIBS) -lm

$(call objects,$(CATALOG_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
$(call objects,tools/lib/catalog/suggest.c): PART_CFLAGS += -Ievents
$(eval $(call archive,$(BUILD)/obj/libcatalog.a,$(CATALOG_SOURCES)))
