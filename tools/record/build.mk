# SPDX-License-Identifier: GPL-2.0-only OR MIT

RECORD_LIBRARY_SOURCES := $(wildcard tools/record/*.c)
RECORD_LIBRARY := $(BUILD)/lib/libamdgpu-perf-record.so

$(call objects,$(RECORD_LIBRARY_SOURCES)): PART_CFLAGS += -fPIC -fvisibility=hidden
# It stays loaded for its threads. Before glibc 2.34, the last two were not part of libc.
RECORD_LIBRARY_LDFLAGS := -shared -Wl,-z,nodelete,-z,defs,-soname,$(notdir $(RECORD_LIBRARY)) \
	-pthread -ldl
$(eval $(call program,$(RECORD_LIBRARY),$(RECORD_LIBRARY_SOURCES),$$(RECORD_LIBRARY_LDFLAGS)))
all: $(RECORD_LIBRARY)
