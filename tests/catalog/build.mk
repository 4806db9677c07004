# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of the catalog and of what is generated from it.

$(call objects,tests/host/catalog.c tests/host/formula.c): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/host/catalog,tests/host/catalog.c,$(CATALOG_LIBS)))
$(eval $(call program,$(BUILD)/tests/host/formula,tests/host/formula.c,$(CATALOG_LIBS)))

test-programs: $(BUILD)/tests/host/catalog $(BUILD)/tests/host/formula
