# SPDX-License-Identifier: GPL-2.0-only OR MIT

MATRIX := $(BUILD)/tests/matrix
MATRIX_SOURCES := $(wildcard tests/matrix/*.c)
MATRIX_PAGE := Documentation/admin-guide/support-matrix.rst
RESULTS ?= $(BUILD)/test/results.tsv

$(call objects,$(MATRIX_SOURCES)): PART_CFLAGS += $(GLIB_CFLAGS)
$(eval $(call program,$(MATRIX),$(MATRIX_SOURCES),$(CATALOG_LIBS)))
test-programs: $(MATRIX)

.PHONY: matrix
matrix: $(MATRIX)
	$(MATRIX) $(RESULTS) >$(BUILD)/support-matrix.rst
	cp $(BUILD)/support-matrix.rst $(MATRIX_PAGE)
