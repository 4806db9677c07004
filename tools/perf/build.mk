# SPDX-License-Identifier: GPL-2.0-only OR MIT

PERF_SERIES := $(BUILD)/patches/perf
PERF_JSON := $(BUILD)/gen/perf-json
PERF_JSON_PATCH := $(PERF_SERIES)/0007-perf-vendor-events-Add-AMD-GPUs.patch

$(PERF_JSON_PATCH): tools/perf/events-message.txt $(wildcard tools/perf/patches/*.patch) \
		$(GENERATOR) $(wildcard events/*.xml) scripts/new-files
	@rm -rf $(PERF_JSON) $(@D) && mkdir -p $(@D) && cp tools/perf/patches/*.patch $(@D)
	$(call quiet,GEN) $(GENERATOR) perf-json events/catalog.xml $(PERF_JSON) && \
		{ cat $< && scripts/new-files tools/perf/pmu-events/arch/x86/amdgpu $(PERF_JSON); } >$@

# It is not part of "all", nor installed: it has no CPU's event tables and few of perf's features.
$(BUILD)/perf/perf-amdgpu: $(PERF_JSON_PATCH) $(LIBPFM4)/lib/libpfm.so.4 tools/perf/build
	@mkdir -p $(@D)
	$(call quiet,BUILD) entry=$$(tools/perf/build $(PERF_SERIES) $(LIBPFM4)) && \
		install "$$entry/perf" $@

.PHONY: perf-amdgpu
perf-amdgpu: $(BUILD)/perf/perf-amdgpu
patches: $(PERF_JSON_PATCH)
