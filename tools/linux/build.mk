# SPDX-License-Identifier: GPL-2.0-only OR MIT

# The patch series for the kernel. It is quick to make, so it is always made anew.
.PHONY: linux-series
linux-series: $(BUILD)/gen/catalog.c $(BUILD)/patches/perf/0007-perf-vendor-events-Add-AMD-GPUs.patch
	$(call quiet,GEN) tools/linux/series $(BUILD)/patches/linux $< $(BUILD)/patches/perf

patches: linux-series
