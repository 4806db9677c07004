// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kunit/test.h>
#include <linux/prandom.h>

#include "../slots.h"

static struct amdgpu_perf_key key(u16 id, u16 accumulator)
{
	return (struct amdgpu_perf_key){ id, accumulator };
}

static void equal_ids_share_a_slot(struct kunit *test)
{
	struct amdgpu_perf_layout layout = {};

	for (int i = 0; i < 32; i++)
		KUNIT_EXPECT_TRUE(test, amdgpu_perf_layout_add(&layout, 2, key(17, 0)));
	KUNIT_EXPECT_EQ(test, layout.used, 1);
}

static void id_zero_is_an_event(struct kunit *test)
{
	struct amdgpu_perf_layout layout = {};

	KUNIT_EXPECT_EQ(test, amdgpu_perf_layout_find(&layout, key(0, 0)), -1);
	amdgpu_perf_layout_add(&layout, 2, key(2, 0));
	KUNIT_EXPECT_EQ(test, amdgpu_perf_layout_find(&layout, key(0, 0)), -1);
	amdgpu_perf_layout_add(&layout, 2, key(0, 0));
	KUNIT_EXPECT_EQ(test, amdgpu_perf_layout_find(&layout, key(0, 0)), 1);
}

static void a_level_takes_two_adjacent_slots(struct kunit *test)
{
	struct amdgpu_perf_layout layout = {};

	amdgpu_perf_layout_add(&layout, 4, key(4, 0));
	KUNIT_EXPECT_TRUE(test, amdgpu_perf_layout_add(&layout, 4, key(5, 185)));
	KUNIT_EXPECT_EQ(test, layout.ids[1], 5);
	KUNIT_EXPECT_EQ(test, layout.ids[2], 185);
	KUNIT_EXPECT_EQ(test, amdgpu_perf_layout_find(&layout, key(5, 185)), 2);
	KUNIT_EXPECT_EQ(test, amdgpu_perf_layout_find(&layout, key(5, 1)), -1);

	KUNIT_EXPECT_FALSE(test, amdgpu_perf_layout_add(&layout, 4, key(67, 185)));
	KUNIT_EXPECT_EQ(test, layout.used, 3);
	KUNIT_EXPECT_TRUE(test, amdgpu_perf_layout_add(&layout, 4, key(3, 0)));
}

static void what_was_placed_stays_found(struct kunit *test)
{
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (int round = 0; round < 500; round++) {
		unsigned int nr_slots = 2 + prandom_u32_state(&random) % 7;
		struct amdgpu_perf_layout layout = {};
		struct amdgpu_perf_key keys[12];
		bool placed[12];

		for (int i = 0; i < 12; i++) {
			u16 id = prandom_u32_state(&random) % 10;

			keys[i] = key(id, id < 3 ? 185 : 0);
			placed[i] = amdgpu_perf_layout_add(&layout, nr_slots, keys[i]);
		}
		KUNIT_ASSERT_LE(test, layout.used, nr_slots);
		for (int i = 0; i < 12; i++) {
			int slot = amdgpu_perf_layout_find(&layout, keys[i]);

			KUNIT_ASSERT_EQ(test, slot >= 0, placed[i]);
			if (placed[i])
				KUNIT_ASSERT_EQ(test, layout.ids[slot],
						keys[i].accumulator ?: keys[i].id);
		}
	}
}

static struct kunit_case slots_cases[] = {
	KUNIT_CASE(equal_ids_share_a_slot),
	KUNIT_CASE(id_zero_is_an_event),
	KUNIT_CASE(a_level_takes_two_adjacent_slots),
	KUNIT_CASE(what_was_placed_stays_found),
	{},
};

static struct kunit_suite slots_suite = {
	.name = "amdgpu_perf_slots",
	.test_cases = slots_cases,
};

kunit_test_suite(slots_suite);
