# SPDX-License-Identifier: GPL-2.0-only OR MIT

TOOL_PACKAGES := glib-2.0 jansson ncursesw
TOOL_SOURCES := $(wildcard tools/amdgpu-perf/*.c)
# The libraries of tools/lib, each before those that it uses.
TOOL_LIBS := $(call objects,$(KFD_SOURCES) $(STATUS_SOURCES)) $(INPUTS_LIBS)

$(call objects,$(TOOL_SOURCES)): PART_CFLAGS += $(shell pkg-config --cflags $(TOOL_PACKAGES))
$(eval $(call program,$(BUILD)/bin/amdgpu-perf,$(TOOL_SOURCES),$(TOOL_LIBS) \
	$(shell pkg-config --libs $(TOOL_PACKAGES)) -lm))
$(BUILD)/bin/amdgpu-perf: $(filter %.o,$(TOOL_LIBS))
all: $(BUILD)/bin/amdgpu-perf
