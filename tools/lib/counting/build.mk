# SPDX-License-Identifier: GPL-2.0-only OR MIT

# Whoever builds these also links $(LIBPERF), and makes their objects wait for its headers.
COUNTING_SOURCES := $(wildcard tools/lib/counting/*.c)

$(call objects,$(COUNTING_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS) $(LIBPERF_CFLAGS)
