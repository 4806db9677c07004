# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(call objects,tests/host/events.c): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/host/events,tests/host/events.c,$(CATALOG_LIBS) -lcsv))

test-programs: $(BUILD)/tests/host/events
