# SPDX-License-Identifier: GPL-2.0-only OR MIT

obj-$(CONFIG_AMDGPU_PERF) += amdgpu_perf.o
amdgpu_perf-y := access.o account.o catalog.o chips.o config.o counter.o decode.o event.o gpu.o \
		 lock.o main.o merged.o pass.o perf-core.o pmu.o schedule.o sequence.o session.o \
		 shape.o slots.o sysfs.o worker.o

# The transport
amdgpu_perf-y += pm4.o processes.o procfs.o ring.o timebase.o
