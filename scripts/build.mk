# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Missing packages are installed while this is read, because the other
# makefiles ask pkg-config about them.

goals := $(filter-out clean uninstall,$(or $(MAKECMDGOALS),all))
# The demo builds those test programs only that need no more than its own packages.
package_kinds := $(if $(goals),build) \
	$(if $(filter test%,$(goals)),$(if $(NO_PERF_AMDGPU),demo,test)) \
	$(if $(filter install man deb rpm,$(goals)),install) $(filter deb rpm,$(goals))

ifneq ($(shell scripts/install-packages $(package_kinds) >&2 || echo failed),)
$(error Packages are missing)
endif

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules
modules: $(BUILD)/gen/catalog.c
	scripts/stage-module $(BUILD)/module/host $<
	$(MAKE) -C $(KDIR) M=$(abspath $(BUILD)/module/host) modules
