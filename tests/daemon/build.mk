# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Tests of the daemon and the gate library, and what their guest tests run.

DAEMON_HOST_TESTS := tests/host/perfd.c tests/host/gate.c tests/host/presence.c tests/host/users.c
DAEMON_GUEST_LIBS := count-malloc other-tool profiler-mock

$(call objects,$(DAEMON_HOST_TESTS) $(wildcard tests/daemon/*.c)): PART_CFLAGS += -fPIC \
	$(GLIB_CFLAGS) -Itools/amdgpu-perfd -Itools/amdgpu-perf

$(eval $(call program,$(BUILD)/tests/host/perfd,tests/host/perfd.c tools/amdgpu-perfd/batch.c \
	$(addprefix drivers/perf/amdgpu/,chips.c pm4.c timebase.c) $(STATUS_SOURCES),$(GLIB_LIBS)))
PRESENCE_LIBS = $(GLIB_LIBS) -Wl,--wrap=gpu_processes_write,--wrap=read_text
$(eval $(call program,$(BUILD)/tests/host/presence,tests/host/presence.c $(STATUS_SOURCES) \
	$(addprefix tools/,amdgpu-perfd/presence.c amdgpu-perfd/lineage.c lib/kfd/process.c \
	lib/kfd/slurm.c lib/kfd/sysfs.c),$$(PRESENCE_LIBS)))
$(eval $(call program,$(BUILD)/tests/host/gate,tests/host/gate.c $(GATE_SOURCES),$(GLIB_LIBS)))
$(eval $(call program,$(BUILD)/tests/guest/bin/kfd-client,tests/daemon/kfd-client.c \
	$(addprefix tools/amdgpu-perf/selftest-,load.c kernel.c) $(KFD_SOURCES)))
$(eval $(call program,$(BUILD)/tests/guest/bin/kfd-profiler,tests/daemon/kfd-profiler.c \
	$(KFD_SOURCES)))
$(eval $(call program,$(BUILD)/tests/host/users,tests/host/users.c tests/daemon/fake-events.c \
	$(addprefix tools/amdgpu-perfd/users-,session.c owners.c) $(USERS_SOURCES),$(GLIB_LIBS)))
$(eval $(call program,$(BUILD)/tests/guest/bin/users-client,tests/daemon/users-client.c \
	$(USERS_SOURCES)))
$(foreach name,$(DAEMON_GUEST_LIBS), \
	$(eval $(call program,$(BUILD)/tests/guest/lib/$(name).so,tests/daemon/$(name).c,-shared)))

test-programs: $(BUILD)/tests/host/perfd $(BUILD)/tests/host/gate $(BUILD)/tests/host/presence \
	$(BUILD)/tests/host/users $(BUILD)/tests/guest/bin/users-client \
	$(BUILD)/tests/guest/bin/kfd-profiler \
	$(BUILD)/tests/guest/bin/kfd-client $(DAEMON_GUEST_LIBS:%=$(BUILD)/tests/guest/lib/%.so)
