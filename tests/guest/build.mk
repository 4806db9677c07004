# SPDX-License-Identifier: GPL-2.0-only OR MIT

GUEST := $(BUILD)/tests/guest

# $(call client,NAME): tests/guest/NAME.c, on client.h, as the guest's test-NAME.
define client
$(call objects,tests/guest/$(1).c): PART_CFLAGS += $(GLIB_CFLAGS) $(LIBPERF_CFLAGS)
$(call objects,tests/guest/$(1).c): | $(LIBPERF_HEADERS)
$(call program,$(GUEST)/bin/test-$(1),tests/guest/$(1).c tests/guest/client.c \
	tests/faults/events.c,$(LIBPERF) $(GLIB_LIBS))
test-programs: $(GUEST)/bin/test-$(1)
endef

$(call objects,tests/guest/client.c): PART_CFLAGS += $(GLIB_CFLAGS) $(LIBPERF_CFLAGS)
$(call objects,tests/guest/client.c): | $(LIBPERF_HEADERS)
$(eval $(call client,abi))
$(eval $(call client,cost))

$(call objects,tests/guest/slow-bridge.c): PART_CFLAGS += -fPIC -U_FORTIFY_SOURCE
$(eval $(call program,$(GUEST)/lib/slow-bridge.so,tests/guest/slow-bridge.c,-shared))
test-programs: $(GUEST)/lib/slow-bridge.so

$(call objects,tests/guest/at-nap.c): PART_CFLAGS += -fPIC
$(eval $(call program,$(GUEST)/lib/at-nap.so,tests/guest/at-nap.c,-shared))
test-programs: $(GUEST)/lib/at-nap.so
