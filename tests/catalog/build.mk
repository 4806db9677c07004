# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of the catalog and of what is generated from it.

$(call objects,tests/host/catalog.c tests/host/formula.c): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/host/catalog,tests/host/catalog.c,$(CATALOG_LIBS)))
$(eval $(call program,$(BUILD)/tests/host/formula,tests/host/formula.c,$(CATALOG_LIBS)))

test-programs: $(BUILD)/tests/host/catalog $(BUILD)/tests/host/formula

CATALOG_GUEST := $(BUILD)/tests/guest
PAPI := $(BUILD)/papi

$(PAPI)/lib/libpapi.so.7.0: tests/catalog/fetch-papi
	$(call quiet,FETCH) entry=$$($<) && rm -rf $(PAPI) && cp -R "$$entry" $(PAPI)

$(call objects,tests/catalog/papi.c): PART_CFLAGS += -isystem $(PAPI)/include
$(call objects,tests/catalog/papi.c): $(PAPI)/lib/libpapi.so.7.0
PAPI_LIBS := $(PAPI)/lib/libpapi.so.7.0 -Wl,-rpath-link,$(LIBPFM4)/lib
$(eval $(call program,$(CATALOG_GUEST)/bin/test-papi,tests/catalog/papi.c,$$(PAPI_LIBS)))
$(CATALOG_GUEST)/bin/test-papi: | $(LIBPFM4)/lib/libpfm.so.4

$(call objects,tests/catalog/fake-counts.c): PART_CFLAGS += -fPIC
$(eval $(call program,$(BUILD)/tests/catalog/fake-counts.so,tests/catalog/fake-counts.c,-shared))
$(eval $(call program,$(BUILD)/tests/catalog/fake-machine,tests/catalog/fake-machine.c \
	tools/lib/counting/gpu.c,$(CATALOG_LIBS)))
test-programs: $(addprefix $(BUILD)/tests/catalog/,fake-counts.so fake-machine)

$(call objects,tests/catalog/metrics.c tests/catalog/fake-machine.c): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(CATALOG_GUEST)/bin/test-metrics,tests/catalog/metrics.c \
	tools/lib/counting/gpu.c,$(CATALOG_LIBS) -ljansson))

$(CATALOG_GUEST)/bin/perf-amdgpu: $(BUILD)/perf/perf-amdgpu $(PAPI)/lib/libpapi.so.7.0
	@mkdir -p $(@D) $(CATALOG_GUEST)/lib
	@cp $(LIBPFM4)/lib/*.so.* $(PAPI)/lib/* $(CATALOG_GUEST)/lib
	$(call quiet,COPY) cp $(addprefix $(LIBPFM4)/bin/,showevtinfo check_events) \
		$(PAPI)/bin/* $< $(@D)

# The demo uses none of these, and need not wait for the kernel's source and a build of perf.
demo: export NO_PERF_AMDGPU := 1
ifndef NO_PERF_AMDGPU
test-programs: $(addprefix $(CATALOG_GUEST)/bin/,perf-amdgpu test-metrics test-papi)
endif
