# SPDX-License-Identifier: GPL-2.0-only OR MIT

GLIB_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))
# RHEL 9 has GLib 2.68, so the compiler warns of anything newer. The tests run on Debian.
ifeq ($(shell pkg-config --atleast-version=2.68 glib-2.0 || echo older),)
$(BUILD)/obj/tools/%.o: BASE_CFLAGS += -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 \
	-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68
else
GLIB_CFLAGS += -include util/old-glib.h
endif
GLIB_LIBS := $(shell pkg-config --libs glib-2.0)

# $(call archive,FILE,SOURCES)
define archive
$(1): $(call objects,$(2))
	@mkdir -p $$(@D) && rm -f $$@
	$$(call quiet,AR) $$(AR) rcs $$@ $$^
-include $(patsubst %.o,%.d,$(call objects,$(2)))
endef

UTIL_SOURCES := $(wildcard tools/lib/util/*.c)
UTIL_LIBS := $(BUILD)/obj/libutil.a -lyaml -liberty $(GLIB_LIBS)

$(call objects,$(UTIL_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
# Debian has <demangle.h> in a folder of its own.
%/tools/lib/util/demangle.o: BASE_CFLAGS += -idirafter /usr/include/libiberty
$(eval $(call archive,$(BUILD)/obj/libutil.a,$(UTIL_SOURCES)))
