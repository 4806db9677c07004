# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(call objects,tests/host/events.c): PART_CFLAGS += $(GLIB_CFLAGS) -Itests
$(eval $(call program,$(BUILD)/tests/host/events,tests/host/events.c tests/reference/table.c, \
	$(CATALOG_LIBS) -lcsv -lz))

test-programs: $(BUILD)/tests/host/events
