// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kunit/test.h>

#include "../queues.c"

/* Two of KFD's processes. Both are given the pid of init, which lives. */
static const char first, second;

static struct amdgpu_perf_queue queues[AMDGPU_PERF_MAX_QUEUES];

static void add(const void *context, u32 id, u32 flags)
{
	struct amdgpu_perf_queue queue = { .pid = 1, .id = id, .flags = flags };

	amdgpu_perf_queues_add(context, &queue);
}

static struct amdgpu_perf_queue_list take(void)
{
	struct amdgpu_perf_queue_list list = {};

	amdgpu_perf_queues_take(&list, queues);
	return list;
}

static void a_brief_queue_is_listed_once(struct kunit *test)
{
	add(&first, 3, 0);
	amdgpu_perf_queues_end(&first, 3);
	KUNIT_ASSERT_EQ(test, take().nr_queues, 1);
	KUNIT_EXPECT_NE(test, queues[0].ended_ns, 0);
	KUNIT_EXPECT_EQ(test, take().nr_queues, 0);
}

static void an_exit_ends_the_queues_of_one_process(struct kunit *test)
{
	add(&first, 0, 0);
	add(&second, 0, AMDGPU_PERF_QUEUE_OPEN);
	add(&first, 1, 0);
	amdgpu_perf_queues_end(&first, AMDGPU_PERF_ALL_QUEUES);
	take();
	KUNIT_ASSERT_EQ(test, take().nr_queues, 1);
	KUNIT_EXPECT_EQ(test, queues[0].flags, AMDGPU_PERF_QUEUE_OPEN);
}

static void a_reused_id_outlives_the_old_queue(struct kunit *test)
{
	add(&first, 5, AMDGPU_PERF_QUEUE_OPEN);
	add(&first, 5, 0);
	amdgpu_perf_queues_end(&first, 5);
	take();
	KUNIT_ASSERT_EQ(test, take().nr_queues, 1);
	KUNIT_EXPECT_EQ(test, queues[0].flags, 0);
}

static void a_profiler_closes_open_queues(struct kunit *test)
{
	add(&first, 0, AMDGPU_PERF_QUEUE_OPEN);
	amdgpu_perf_queues_shut();
	KUNIT_ASSERT_EQ(test, take().nr_queues, 1);
	KUNIT_EXPECT_EQ(test, queues[0].flags, AMDGPU_PERF_QUEUE_SHUT);
}

static void a_full_table_says_what_it_missed(struct kunit *test)
{
	u32 missed = take().missed;

	for (unsigned int id = 0; id <= AMDGPU_PERF_MAX_QUEUES; id++)
		add(&first, id, 0);
	KUNIT_EXPECT_EQ(test, take().missed, missed + 1);
}

static void many_openings_by_one_process_are_one_entry(struct kunit *test)
{
	struct amdgpu_perf_queue opening = {
		.pid = 1,
		.flags = AMDGPU_PERF_QUEUE_NONE,
		.ended_ns = 1,
	};

	for (unsigned int i = 0; i <= AMDGPU_PERF_MAX_QUEUES; i++)
		amdgpu_perf_queues_add(NULL, &opening);
	KUNIT_EXPECT_EQ(test, take().nr_queues, 1);
}

static void nothing_piles_up_without_a_follower(struct kunit *test)
{
	struct amdgpu_perf_queue orphan = { .pid = S32_MAX };

	KUNIT_EXPECT_FALSE(test, amdgpu_perf_queues_follow(true));
	amdgpu_perf_queues_follow(false);
	add(&first, 0, 0);
	amdgpu_perf_queues_end(&first, 0);
	amdgpu_perf_queues_add(&second, &orphan);
	amdgpu_perf_queues_follow(true);
	KUNIT_EXPECT_EQ(test, take().nr_queues, 0);
}

static int follow(struct kunit *test)
{
	amdgpu_perf_queues_follow(false);
	amdgpu_perf_queues_end(NULL, AMDGPU_PERF_ALL_QUEUES);
	amdgpu_perf_queues_follow(true);
	return 0;
}

static struct kunit_case queues_cases[] = {
	KUNIT_CASE(a_brief_queue_is_listed_once),
	KUNIT_CASE(an_exit_ends_the_queues_of_one_process),
	KUNIT_CASE(a_reused_id_outlives_the_old_queue),
	KUNIT_CASE(a_profiler_closes_open_queues),
	KUNIT_CASE(a_full_table_says_what_it_missed),
	KUNIT_CASE(many_openings_by_one_process_are_one_entry),
	KUNIT_CASE(nothing_piles_up_without_a_follower),
	{},
};

static struct kunit_suite queues_suite = {
	.name = "amdgpu_perf_queues",
	.init = follow,
	.test_cases = queues_cases,
};

kunit_test_suite(queues_suite);
