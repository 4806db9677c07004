# SPDX-License-Identifier: GPL-2.0-only OR MIT

KFD_SOURCES := $(wildcard tools/lib/kfd/*.c)

# The gate library, which is loaded into applications, links this one too.
$(call objects,tools/lib/kfd/declare.c): PART_CFLAGS += -fPIC -fvisibility=hidden
$(call objects,tools/lib/kfd/queue.c): PART_CFLAGS += -idirafter tools/lib/kfd/include
