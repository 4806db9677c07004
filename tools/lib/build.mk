# SPDX-License-Identifier: GPL-2.0-only OR MIT

# First, because the others use the variables that it sets.
include tools/lib/util/build.mk
include $(filter-out %/util/build.mk,$(wildcard tools/lib/*/build.mk))

# The libraries that read, evaluate and show results. They need no GPU.
RESULTS_SOURCES := $(IMPORT_SOURCES) $(REPORT_SOURCES) $(EVAL_SOURCES) $(PANEL_SOURCES) \
	$(RUN_SOURCES)
RESULTS_LIBS := $(BUILD)/obj/libresults.a $(CATALOG_LIBS) $(IMPORT_LIBS) -ljansson

$(eval $(call archive,$(BUILD)/obj/libresults.a,$(RESULTS_SOURCES)))
