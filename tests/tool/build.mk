# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(call objects,tests/tool/fake-perf.c): PART_CFLAGS += -fPIC
$(eval $(call program,$(BUILD)/tests/tool/fake-perf.so,tests/tool/fake-perf.c,-shared))

$(call objects,$(addprefix tests/host/,planner.c fields.c filter.c missed.c)): \
	PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/host/missed,tests/host/missed.c $(COUNTING_SOURCES) \
	$(STATUS_SOURCES) $(KFD_SOURCES) $(USERS_SOURCES),$(LIBPERF) $(RESULTS_LIBS)))
$(eval $(call program,$(BUILD)/tests/host/planner,tests/host/planner.c $(COUNTING_SOURCES) \
	$(STATUS_SOURCES) $(KFD_SOURCES) $(USERS_SOURCES), \
	$(LIBPERF) $(RESULTS_LIBS)))
$(eval $(call program,$(BUILD)/tests/host/fields,tests/host/fields.c,$(RESULTS_LIBS)))
$(eval $(call program,$(BUILD)/tests/host/filter,tests/host/filter.c,$(RESULTS_LIBS)))
test-programs: $(BUILD)/tests/host/filter

$(eval $(call program,$(BUILD)/tests/tool/monotonic,tests/tool/monotonic.c))
test-programs: $(BUILD)/tests/tool/monotonic

$(call objects,tests/tool/dump-kernel.c): PART_CFLAGS += -Itools/amdgpu-perf
$(eval $(call program,$(BUILD)/tests/tool/dump-kernel,tests/tool/dump-kernel.c \
	tools/amdgpu-perf/selftest-kernel.c))
test-programs: $(BUILD)/tests/tool/dump-kernel

# The manual's example, built as it says to.
$(call objects,Documentation/examples/count-region.c): PART_CFLAGS += $(LIBPERF_CFLAGS)
$(call objects,Documentation/examples/count-region.c): | $(LIBPERF_HEADERS)
$(eval $(call program,$(BUILD)/tests/guest/bin/count-region,Documentation/examples/count-region.c, \
	$(LIBPERF)))

$(BUILD)/tests/guest/bin/%: Documentation/examples/%
	$(call quiet,INSTALL) install -D $< $@

$(BUILD)/tests/guest/bin/tutorial.rst: Documentation/admin-guide/tutorial.rst
	$(call quiet,INSTALL) install -D $< $@
test-programs: $(BUILD)/tests/guest/bin/tutorial.rst

test-programs: $(addprefix $(BUILD)/tests/,tool/fake-perf.so host/planner host/fields host/missed \
	guest/bin/count-region guest/bin/slurm-job-counters guest/bin/perf-control-region)

PAPI_EXAMPLE := Documentation/examples/count-region-papi.c
$(call objects,$(PAPI_EXAMPLE)): PART_CFLAGS += -isystem $(PAPI)/include
$(call objects,$(PAPI_EXAMPLE)): $(PAPI)/lib/libpapi.so.7.0
$(eval $(call program,$(BUILD)/tests/guest/bin/count-region-papi,$(PAPI_EXAMPLE),$$(PAPI_LIBS)))
$(BUILD)/tests/guest/bin/count-region-papi: | $(LIBPFM4)/lib/libpfm.so.4
ifndef NO_PERF_AMDGPU
test-programs: $(BUILD)/tests/guest/bin/count-region-papi
endif

$(call objects,tests/host/recording.c tests/tool/fake-record.c): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(BUILD)/tests/host/recording,tests/host/recording.c,$(RESULTS_LIBS)))
$(eval $(call program,$(BUILD)/tests/tool/fake-record,tests/tool/fake-record.c,$(RESULTS_LIBS)))
test-programs: $(BUILD)/tests/host/recording $(BUILD)/tests/tool/fake-record

$(call objects,tests/tool/fake-app.c): PART_CFLAGS += -Itools
$(eval $(call program,$(BUILD)/tests/tool/fake-app,tests/tool/fake-app.c))
test-programs: $(BUILD)/tests/tool/fake-app
