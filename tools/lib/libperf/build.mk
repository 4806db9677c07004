# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Debian 12 has no package of libperf, so it is built from the distribution's
# kernel source, or from the tree that LINUX_SOURCE names.

LIBPERF := $(BUILD)/libperf/libperf.a
LIBPERF_HEADERS := $(LIBPERF)
LIBPERF_CFLAGS := -isystem $(BUILD)/libperf/include

$(LIBPERF): tools/lib/libperf/build $(wildcard tools/lib/libperf/*.[ch])
	$(call quiet,GEN) CC='$(CC)' CFLAGS='$(CPPFLAGS) $(CFLAGS)' $< $(@D) $(LINUX_SOURCE)
