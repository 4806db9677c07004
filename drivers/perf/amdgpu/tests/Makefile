# SPDX-License-Identifier: GPL-2.0-only OR MIT

obj-$(CONFIG_AMDGPU_PERF_KUNIT_TEST) += amdgpu_perf_kunit.o
amdgpu_perf_kunit-y := subjects.o account_test.o counter_test.o processes_test.o \
		       sequence_test.o slots_test.o
amdgpu_perf_kunit-$(CONFIG_PERF_EVENTS) += pass_test.o
