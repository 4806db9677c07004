# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(eval $(call program,$(BUILD)/bin/amdgpu-perfd, \
	$(wildcard tools/amdgpu-perfd/*.c) $(KFD_SOURCES) $(STATUS_SOURCES) $(USERS_SOURCES) \
	$(addprefix drivers/perf/amdgpu/,chips.c pm4.c timebase.c)))
all: $(BUILD)/bin/amdgpu-perfd
