# SPDX-License-Identifier: GPL-2.0-only OR MIT

LIBPFM4_PATCH := $(BUILD)/patches/libpfm4/amdgpu.patch
LIBPFM4 := $(BUILD)/libpfm4

$(eval $(call generated,$(BUILD)/gen/amdgpu_events.h,libpfm4))

$(LIBPFM4_PATCH): tools/libpfm4/glue.patch $(wildcard tools/libpfm4/pfmlib_*) \
		$(BUILD)/gen/amdgpu_events.h scripts/new-files
	@mkdir -p $(@D)
	$(call quiet,GEN) { cat $< && scripts/new-files lib $(wildcard tools/libpfm4/pfmlib_*) && \
		scripts/new-files lib/events $(BUILD)/gen/amdgpu_events.h; } >$@

$(LIBPFM4)/lib/libpfm.so.4: $(LIBPFM4_PATCH) tools/libpfm4/build
	$(call quiet,BUILD) entry=$$(tools/libpfm4/build $<) && rm -rf $(LIBPFM4) && \
		cp -R "$$entry" $(LIBPFM4)

.PHONY: libpfm4 patches
libpfm4: $(LIBPFM4)/lib/libpfm.so.4
patches: $(LIBPFM4_PATCH)
