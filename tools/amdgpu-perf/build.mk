# SPDX-License-Identifier: GPL-2.0-only OR MIT

TOOL_PACKAGES := jansson ncursesw
TOOL_SOURCES := $(wildcard tools/amdgpu-perf/*.c)
# The libraries of tools/lib, each before those that it uses.
TOOL_LIBS := $(LIBPERF) $(RESULTS_LIBS) -ldl \
	$(shell pkg-config --libs $(TOOL_PACKAGES))

$(call objects,$(COUNTING_SOURCES)): | $(LIBPERF_HEADERS)
$(call objects,$(TOOL_SOURCES)): PART_CFLAGS += -Itools $(GLIB_CFLAGS) \
	$(shell pkg-config --cflags $(TOOL_PACKAGES))
$(eval $(call program,$(BUILD)/bin/amdgpu-perf,$(TOOL_SOURCES) $(COUNTING_SOURCES) \
	$(RECORDER_SOURCES) $(KFD_SOURCES) $(STATUS_SOURCES) $(USERS_SOURCES),$(TOOL_LIBS)))
all: $(BUILD)/bin/amdgpu-perf
