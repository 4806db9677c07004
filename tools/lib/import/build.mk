# SPDX-License-Identifier: GPL-2.0-only OR MIT

IMPORT_SOURCES := $(wildcard tools/lib/import/*.c)

$(call objects,$(IMPORT_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)

IMPORT_LIBS := -lcsv -lsqlite3 -lz
