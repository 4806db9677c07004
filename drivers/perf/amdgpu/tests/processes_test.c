// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kunit/test.h>

#include "../processes.h"

/* The list is too large for kunit_kzalloc(). */
static struct amdgpu_perf_processes processes;

static int forget_all(struct kunit *test)
{
	mutex_init(&processes.lock);
	amdgpu_perf_processes_forget(&processes);
	return 0;
}

static void a_process_is_present_until_its_last_queue_goes(struct kunit *test)
{
	amdgpu_perf_processes_begin(&processes, 8);
	amdgpu_perf_processes_add_queue(&processes, current, 0);
	amdgpu_perf_processes_add_queue(&processes, current, 5);
	amdgpu_perf_processes_remove_queue(&processes, current);
	KUNIT_EXPECT_EQ(test, processes.count, 1);
	KUNIT_EXPECT_EQ(test, processes.list[0].partitions, 0x21);
	KUNIT_EXPECT_EQ(test, processes.list[0].to_ns, U64_MAX);
	KUNIT_EXPECT_GE(test, processes.list[0].from_ns, processes.known_ns);

	amdgpu_perf_processes_remove_queue(&processes, current);
	KUNIT_EXPECT_LE(test, processes.list[0].to_ns, ktime_get_ns());
	KUNIT_EXPECT_EQ(test, processes.queues, 0);
}

static void an_older_queue_is_as_old_as_its_process(struct kunit *test)
{
	amdgpu_perf_processes_add_queue(&processes, current, 0);
	amdgpu_perf_processes_begin(&processes, 1);
	KUNIT_EXPECT_EQ(test, processes.list[0].from_ns, current->start_time);
}

static void a_full_list_says_what_it_has_forgotten(struct kunit *test)
{
	u64 first_end;

	amdgpu_perf_processes_begin(&processes, 1);
	while (processes.count < AMDGPU_PERF_MAX_PROCESSES) {
		amdgpu_perf_processes_add_queue(&processes, current, 0);
		amdgpu_perf_processes_remove_queue(&processes, current);
	}
	first_end = processes.list[0].to_ns;
	KUNIT_EXPECT_LE(test, processes.known_ns, first_end);

	amdgpu_perf_processes_add_queue(&processes, current, 0);
	KUNIT_EXPECT_EQ(test, processes.count, AMDGPU_PERF_MAX_PROCESSES);
	KUNIT_EXPECT_EQ(test, processes.known_ns, first_end + 1);
	KUNIT_EXPECT_EQ(test, processes.list[AMDGPU_PERF_MAX_PROCESSES - 1].queues, 1);
}

static struct kunit_case processes_cases[] = {
	KUNIT_CASE(a_process_is_present_until_its_last_queue_goes),
	KUNIT_CASE(an_older_queue_is_as_old_as_its_process),
	KUNIT_CASE(a_full_list_says_what_it_has_forgotten),
	{},
};

static struct kunit_suite processes_suite = {
	.name = "amdgpu_perf_processes",
	.init = forget_all,
	.test_cases = processes_cases,
};

kunit_test_suite(processes_suite);
