# SPDX-License-Identifier: GPL-2.0-only OR MIT

GATE_SOURCES := $(wildcard tools/gate/*.c)
GATE := $(BUILD)/lib/libamdgpu-perf-gate.so

$(call objects,$(GATE_SOURCES)): PART_CFLAGS += -fPIC -fvisibility=hidden
# Other tools keep pointers to our hooks after the runtime has closed the library.
GATE_LDFLAGS := -shared -Wl,-z,nodelete,-z,defs,-soname,$(notdir $(GATE))
$(eval $(call program,$(GATE),$(GATE_SOURCES) tools/lib/kfd/declare.c,$$(GATE_LDFLAGS)))
all: $(GATE)
