# SPDX-License-Identifier: GPL-2.0-only OR MIT

GENERATOR := $(BUILD)/gen/generator
GENERATOR_SOURCES := $(wildcard tools/generator/*.c)

$(call objects,$(GENERATOR_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(GENERATOR),$(GENERATOR_SOURCES) $(CATALOG_CODE) \
	$(wildcard tools/lib/panel/calc-*.c), \
	$(UTIL_LIBS) -ljansson -lm))

# $(call generated,FILE,OUTPUT). FILE keeps its date unless its text changes.
define generated
$(1): $(1).stamp
	@cmp -s $$< $$@ || cp $$< $$@
$(1).stamp: $(GENERATOR) $(wildcard events/*.xml)
	@mkdir -p $$(@D)
	$$(call quiet,GEN) $(GENERATOR) $(2) events/catalog.xml >$$@
endef

$(eval $(call generated,$(BUILD)/gen/catalog.c,driver))
$(eval $(call generated,$(CATALOG_BUILTIN),builtin))
$(eval $(call generated,$(CATALOG_RULES),rules))

all: $(BUILD)/gen/catalog.c

$(eval $(call generated,$(BUILD)/Documentation/reference.rst,reference))

.PHONY: docs
docs: $(BUILD)/Documentation/reference.rst
