// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kunit/test.h>

#include "../counter.h"

#define EXPECT_64(last, reading, verdict, after)                                               \
	do {                                                                                   \
		u64 value = (last);                                                            \
		KUNIT_EXPECT_EQ(test, amdgpu_perf_counter_update64(&value, reading), verdict); \
		KUNIT_EXPECT_EQ(test, value, after);                                           \
	} while (0)

static enum amdgpu_perf_reading step32(u64 last, u32 reading, bool late)
{
	return amdgpu_perf_counter_update32(&last, reading, late);
}

static void wide_counters_carry_and_wrap(struct kunit *test)
{
	EXPECT_64(0xfffffff0, 0x100000005, AMDGPU_PERF_READING_GOOD, 0x100000005);
	EXPECT_64(1, U64_MAX - 9, AMDGPU_PERF_READING_GOOD, U64_MAX - 9);
	EXPECT_64(U64_MAX - 9, 5, AMDGPU_PERF_READING_GOOD, 5);
}

static void going_back_is_not_a_wrap(struct kunit *test)
{
	EXPECT_64(1000, 999, AMDGPU_PERF_READING_CLEARED, 1000);
	EXPECT_64(5ULL << 32, 7, AMDGPU_PERF_READING_CLEARED, 5ULL << 32);
}

static void a_torn_pair_is_caught_up_with(struct kunit *test)
{
	/* The low half was read just before a carry, the high half just after. */
	EXPECT_64(0x1ffffff00, 0x100000800, AMDGPU_PERF_READING_GOOD, 0x1ffffff00);
	EXPECT_64(0x1ffffff00, 0x200000000, AMDGPU_PERF_READING_GOOD, 0x200000000);
}

static void all_ones_is_no_count(struct kunit *test)
{
	EXPECT_64(3, U64_MAX, AMDGPU_PERF_READING_NONSENSE, 3);
}

static void narrow_counters_never_fill_unnoticed(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, step32(5, 0x7fffffff, false), AMDGPU_PERF_READING_GOOD);
	KUNIT_EXPECT_EQ(test, step32(5, 0x80000000, false), AMDGPU_PERF_READING_HALF_FULL);
	KUNIT_EXPECT_EQ(test, step32(5, 0xffffffff, false), AMDGPU_PERF_READING_FULL);
	KUNIT_EXPECT_EQ(test, step32(5, 4, false), AMDGPU_PERF_READING_FULL);
	KUNIT_EXPECT_EQ(test, step32(5, 0x4000000, true), AMDGPU_PERF_READING_FULL);
	KUNIT_EXPECT_EQ(test, step32(5, 0x400000, true), AMDGPU_PERF_READING_GOOD);
	KUNIT_EXPECT_EQ(test, amdgpu_perf_counter_fill_ns(true) / 1000000, 22);
}

static struct kunit_case counter_cases[] = {
	KUNIT_CASE(wide_counters_carry_and_wrap),	  KUNIT_CASE(going_back_is_not_a_wrap),
	KUNIT_CASE(a_torn_pair_is_caught_up_with),	  KUNIT_CASE(all_ones_is_no_count),
	KUNIT_CASE(narrow_counters_never_fill_unnoticed), {},
};

static struct kunit_suite counter_suite = {
	.name = "amdgpu_perf_wrap",
	.test_cases = counter_cases,
};

kunit_test_suite(counter_suite);
