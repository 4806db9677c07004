// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kunit/test.h>
#include <linux/time64.h>

#include "../pace.c"

#define MS(n) ((u64)(n)*NSEC_PER_MSEC)

static void a_silent_reader_costs_four_samples(struct kunit *test)
{
	struct amdgpu_perf_pace pace;
	u64 sampled = MS(1), due;
	int samples = 0;

	amdgpu_perf_pace_enable(&pace, 0);
	while ((due = amdgpu_perf_pace_due(&pace, sampled, MS(1))) != AMDGPU_PERF_NEVER) {
		KUNIT_ASSERT_LT(test, samples++, 10);
		sampled = due;
	}
	KUNIT_EXPECT_EQ(test, samples, 4);
}

static void samples_come_just_ahead_of_reads(struct kunit *test)
{
	struct amdgpu_perf_pace pace;

	amdgpu_perf_pace_enable(&pace, 0);
	KUNIT_EXPECT_TRUE(test, amdgpu_perf_pace_read(&pace, MS(160)));
	KUNIT_EXPECT_EQ(test, amdgpu_perf_pace_due(&pace, MS(90), MS(3)), MS(304));
	KUNIT_EXPECT_EQ(test, amdgpu_perf_pace_due(&pace, MS(304), MS(3)), AMDGPU_PERF_NEVER);

	/* One late read does not stretch the rhythm, and a second look is not a read. */
	KUNIT_EXPECT_TRUE(test, amdgpu_perf_pace_read(&pace, MS(400)));
	KUNIT_EXPECT_FALSE(test, amdgpu_perf_pace_read(&pace, MS(400) + 5000));
	KUNIT_EXPECT_EQ(test, amdgpu_perf_pace_due(&pace, MS(304), MS(3)), MS(544));
}

static void readers_share_samples(struct kunit *test)
{
	struct amdgpu_perf_pace pace;

	amdgpu_perf_pace_enable(&pace, 0);
	amdgpu_perf_pace_read(&pace, MS(160));
	KUNIT_EXPECT_EQ(test, amdgpu_perf_pace_due(&pace, MS(270), MS(3)), AMDGPU_PERF_NEVER);
	KUNIT_EXPECT_EQ(test, amdgpu_perf_pace_due(&pace, MS(260), MS(3)), MS(304));
}

static struct kunit_case pace_cases[] = {
	KUNIT_CASE(a_silent_reader_costs_four_samples),
	KUNIT_CASE(samples_come_just_ahead_of_reads),
	KUNIT_CASE(readers_share_samples),
	{},
};

static struct kunit_suite pace_suite = {
	.name = "amdgpu_perf_pace",
	.test_cases = pace_cases,
};

kunit_test_suite(pace_suite);
