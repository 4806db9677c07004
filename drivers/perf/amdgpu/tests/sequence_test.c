// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kunit/test.h>
#include <linux/vmalloc.h>
#include <linux/slab.h>

#include "../sequence.h"

#define ALL AMDGPU_PERF_BROADCAST

/* Large enough for the biggest block. */
#define MAX_INSTANCES 320

struct fixture {
	struct amdgpu_perf_batch batch;
	struct amdgpu_perf_topology topology;
	struct amdgpu_perf_instance instances[AMDGPU_PERF_MAX_BLOCKS][MAX_INSTANCES];
};

static void fixture_exit(struct kunit *test)
{
	vfree(test->priv);
}

static struct amdgpu_perf_batch *batch_for(struct kunit *test, const char *name)
{
	const struct amdgpu_perf_chip *chip = amdgpu_perf_chips;
	struct fixture *fixture = vzalloc(sizeof(*fixture));
	struct amdgpu_perf_batch *batch;

	KUNIT_ASSERT_NOT_NULL(test, fixture);
	vfree(test->priv);
	test->priv = fixture;
	batch = &fixture->batch;
	while (strcmp(chip->name, name))
		chip++;
	amdgpu_perf_full_topology(chip, &fixture->topology);
	batch->chip = chip;
	batch->topology = &fixture->topology;
	KUNIT_ASSERT_LE(test, chip->nr_blocks, AMDGPU_PERF_MAX_BLOCKS);
	for (unsigned int i = 0; i < chip->nr_blocks; i++) {
		struct amdgpu_perf_counters *counters = &batch->counters[i];

		counters->block = &chip->blocks[i];
		counters->shape = amdgpu_perf_shape_of(counters->block, batch->topology);
		counters->instances = fixture->instances[i];
		KUNIT_ASSERT_LE(test, amdgpu_perf_shape_size(&counters->shape), MAX_INSTANCES);
	}
	return batch;
}

static struct amdgpu_perf_counters *block(struct amdgpu_perf_batch *batch, const char *name)
{
	struct amdgpu_perf_counters *counters = batch->counters;

	while (strcmp(counters->block->name, name))
		counters++;
	return counters;
}

static void expect_writes(struct kunit *test, const struct amdgpu_perf_batch *batch,
			  const struct amdgpu_perf_setting *writes, unsigned int count)
{
	unsigned int seen = 0;

	for (unsigned int i = 0; i < batch->nr_ops; i++) {
		if (batch->ops[i].type != AMDGPU_PERF_OP_WRITE)
			continue;
		KUNIT_ASSERT_LT(test, seen, count);
		KUNIT_EXPECT_EQ(test, batch->ops[i].reg, writes[seen].reg);
		KUNIT_EXPECT_EQ(test, batch->ops[i].value, writes[seen].value);
		seen++;
	}
	KUNIT_EXPECT_EQ(test, seen, count);
}

/* The last operation of a sample of one instance's first slot. */
static struct amdgpu_perf_op read_of(struct amdgpu_perf_batch *batch, const char *name,
				     unsigned int flat)
{
	block(batch, name)->instances[flat].wanted = 1;
	amdgpu_perf_batch_clear(batch);
	amdgpu_perf_batch_sample(batch, false, false);
	return batch->ops[batch->nr_ops - 1];
}

static u32 bank(struct amdgpu_perf_op op)
{
	return op.xcc << 24 | op.se << 16 | op.sa << 8 | op.instance;
}

static void selects_are_written_while_reset(struct kunit *test)
{
	static const struct amdgpu_perf_setting writes[] = {
		{ 0xdcbf, 1 },		{ 0xd808, 0 },		{ 0xd9c0, 0x0f0ff005 },
		{ 0xd9c1, 0x0f0ff0b9 }, { 0xd9e0, 0xffff007f }, { 0xd9e1, 0xffffffff },
		{ 0xdb90, 17 },		{ 0xdb90, 17 },		{ 0xd808, 0 },
		{ 0xd808, 1 },
	};
	struct amdgpu_perf_batch *batch = batch_for(test, "gfx90a");

	block(batch, "SQ")->next = (struct amdgpu_perf_layout){ 2, { 5, 185 } };
	block(batch, "TCA")->next = (struct amdgpu_perf_layout){ 1, { 17 } };
	amdgpu_perf_batch_start(batch, false);
	expect_writes(test, batch, writes, ARRAY_SIZE(writes));
}

static void gfx10_is_never_put_in_the_stop_state(struct kunit *test)
{
	static const struct amdgpu_perf_setting writes[] = { { 0xd808, 0 }, { 0xdce4, 0 } };
	struct amdgpu_perf_batch *batch = batch_for(test, "gfx1030");

	amdgpu_perf_batch_stop(batch, ALL);
	expect_writes(test, batch, writes, ARRAY_SIZE(writes));
}

static void each_block_is_read_in_its_own_bank(struct kunit *test)
{
	struct amdgpu_perf_batch *batch = batch_for(test, "gfx942");

	KUNIT_EXPECT_EQ(test, bank(read_of(batch, "GRBM", 7)), 0x07ffffff);
	KUNIT_EXPECT_EQ(test, bank(read_of(batch, "TCC", 23)), 0x01ffff07);
	KUNIT_EXPECT_EQ(test, bank(read_of(batch, "SQ", 6)), 0x0102ffff);
	KUNIT_EXPECT_EQ(test, bank(read_of(batch, "TA", 59)), 0x0101ff09);
	KUNIT_EXPECT_EQ(test, batch->nr_words, 2);

	batch = batch_for(test, "gfx1100");
	KUNIT_EXPECT_EQ(test, bank(read_of(batch, "TA", 29)), 0x00010109);
	KUNIT_EXPECT_EQ(test, bank(read_of(batch, "SQ", 7)), 0x0000010c);
	KUNIT_EXPECT_EQ(test, batch->nr_words, 1);
}

static void spi_has_its_halves_swapped(struct kunit *test)
{
	struct amdgpu_perf_batch *batch = batch_for(test, "gfx90a");

	KUNIT_EXPECT_EQ(test, read_of(batch, "SPI", 3).reg, 0xd180);
	KUNIT_EXPECT_EQ(test, batch->ops[batch->nr_ops - 2].reg, 0xd181);
	batch->words[0] = 5;
	batch->words[1] = 2;
	amdgpu_perf_batch_decode(batch, 0);
	KUNIT_EXPECT_EQ(test, block(batch, "SPI")->instances[3].values[0], 0x200000005);
}

static struct amdgpu_perf_outcome answer(struct amdgpu_perf_batch *batch, u32 state, u32 select)
{
	const u32 words[] = { state, 9, 0, select };

	memcpy(batch->words, words, sizeof(words));
	return amdgpu_perf_batch_decode(batch, 0);
}

static void tampering_is_noticed(struct kunit *test)
{
	struct amdgpu_perf_batch *batch = batch_for(test, "gfx90a");
	struct amdgpu_perf_outcome outcome;

	block(batch, "TCC")->layout = (struct amdgpu_perf_layout){ 1, { 17 } };
	block(batch, "TCC")->instances[23].wanted = 1;
	block(batch, "TCC")->tried = 1;
	batch->control_tried = true;
	batch->control_check = AMDGPU_PERF_CHECK_ON;
	amdgpu_perf_batch_sample(batch, true, false);
	KUNIT_ASSERT_EQ(test, batch->nr_words, 4);

	outcome = answer(batch, 0x401, 17);
	KUNIT_EXPECT_FALSE(test, outcome.foreign || outcome.stopped || outcome.worst);
	KUNIT_EXPECT_TRUE(test, answer(batch, 0x401, 19).foreign);
	KUNIT_EXPECT_EQ(test, answer(batch, 2, 17).stopped, 1);
	KUNIT_EXPECT_EQ(test, answer(batch, ~0U, ~0U).worst, AMDGPU_PERF_READING_NONSENSE);
}

/* Tries TCA's first @slots selects on its two instances, and returns what is found. */
static enum amdgpu_perf_check try_selects(struct amdgpu_perf_batch *batch, unsigned int slots,
					  u32 first, u32 second)
{
	block(batch, "TCA")->next.used = slots;
	batch->control_tried = true;
	amdgpu_perf_batch_clear(batch);
	amdgpu_perf_batch_start(batch, true);
	batch->words[0] = first;
	batch->words[1] = second;
	if (amdgpu_perf_batch_decode(batch, 0).worst)
		return AMDGPU_PERF_CHECK_UNTRIED;
	return block(batch, "TCA")->check;
}

static void mute_selects_are_told_from_missing_counters(struct kunit *test)
{
	struct amdgpu_perf_batch *batch = batch_for(test, "gfx90a");

	KUNIT_EXPECT_EQ(test, try_selects(batch, 1, ~0U, 0), AMDGPU_PERF_CHECK_OFF);
	amdgpu_perf_batch_forget_trials(batch, false);
	KUNIT_EXPECT_EQ(test, try_selects(batch, 1, 1, 0), AMDGPU_PERF_CHECK_PARTIAL);
	amdgpu_perf_batch_forget_trials(batch, false);
	KUNIT_EXPECT_EQ(test, try_selects(batch, 1, 1, 1), AMDGPU_PERF_CHECK_ON);
	KUNIT_EXPECT_EQ(test, try_selects(batch, 2, ~0U, ~0U), AMDGPU_PERF_CHECK_PARTIAL);
}

static void every_counter_of_every_chip_fits_one_batch(struct kunit *test)
{
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		struct amdgpu_perf_batch *batch = batch_for(test, chip->name);

		for (unsigned int i = 0; i < chip->nr_blocks; i++) {
			batch->counters[i].next.used = chip->blocks[i].nr_slots;
			for (unsigned int flat = 0; flat < MAX_INSTANCES; flat++)
				batch->counters[i].instances[flat].wanted =
					BIT(chip->blocks[i].nr_slots) - 1;
		}
		amdgpu_perf_batch_sample(batch, true, true);
		amdgpu_perf_batch_start(batch, true);
		KUNIT_EXPECT_FALSE_MSG(test, batch->overflow, "%s", chip->name);
	}
}

static struct kunit_case sequence_cases[] = {
	KUNIT_CASE(selects_are_written_while_reset),
	KUNIT_CASE(gfx10_is_never_put_in_the_stop_state),
	KUNIT_CASE(each_block_is_read_in_its_own_bank),
	KUNIT_CASE(spi_has_its_halves_swapped),
	KUNIT_CASE(tampering_is_noticed),
	KUNIT_CASE(mute_selects_are_told_from_missing_counters),
	KUNIT_CASE(every_counter_of_every_chip_fits_one_batch),
	{},
};

static struct kunit_suite sequence_suite = {
	.name = "amdgpu_perf_sequences",
	.exit = fixture_exit,
	.test_cases = sequence_cases,
};

kunit_test_suite(sequence_suite);
