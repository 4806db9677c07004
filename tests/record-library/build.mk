# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The host test of libamdgpu-perf-record.so, and the stand-ins that it runs on.

RECORD_LIBRARY_TEST := $(BUILD)/tests/host/record-library
RECORD_LIBRARY_TEST_SOURCES := tests/host/record-library.c $(wildcard tests/record-library/mock-*.c)
RECORD_LIBRARY_TEST_LIBS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc -pthread -ldl
OTHER_ROCTX := $(BUILD)/tests/host/libroctx64.so

$(call objects,$(RECORD_LIBRARY_TEST_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS) -Itools/record \
	-Itests/record-library
$(call objects,tests/record-library/roctx.c): PART_CFLAGS += -fPIC -Itools/record
$(eval $(call program,$(RECORD_LIBRARY_TEST),$(RECORD_LIBRARY_TEST_SOURCES) \
	$(RECORD_LIBRARY_SOURCES),$$(RECORD_LIBRARY_TEST_LIBS) $(GLIB_LIBS)))
$(eval $(call program,$(OTHER_ROCTX),tests/record-library/roctx.c,-shared))

$(RECORD_LIBRARY_TEST): | $(OTHER_ROCTX)
test-programs: $(RECORD_LIBRARY_TEST)
