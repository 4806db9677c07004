// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <amdgpu-perfd/batch.h>
#include <kfd/packets.h>

#include "driver.h"

#define ALL AMDGPU_PERF_BROADCAST

struct driver *driver_new(const char *name, const struct topology *topology)
{
	const struct amdgpu_perf_chip *chip = amdgpu_perf_chips;
	struct driver *driver = g_new0(struct driver, 1);

	while (strcmp(chip->name, name))
		chip++;
	amdgpu_perf_full_topology(chip, &driver->topology);
	if (topology) {
		driver->topology.l2_disabled = topology->l2_disabled;
		memcpy(driver->topology.cu_mask, topology->cu_mask, sizeof(topology->cu_mask));
	}
	driver->testbed = testbed_new(name, topology);
	driver->topology.xccs = driver->testbed->counters->chip->xccs;
	if (driver->testbed->counters->chip->generation > 8)
		driver->partition_xccs = driver->topology.xccs;
	driver->verify = true;
	driver->has_clock = true;
	driver->sent = g_array_new(false, false, sizeof(uint32_t));
	driver->batch.chip = chip;
	driver->batch.topology = &driver->topology;
	for_each_counters(counters, driver) {
		counters->block = &chip->blocks[counters - driver->batch.counters];
		counters->shape = amdgpu_perf_shape_of(counters->block, &driver->topology);
		counters->instances = g_new0(struct amdgpu_perf_instance,
					     amdgpu_perf_shape_size(&counters->shape));
		counters->lap_ns = UINT64_MAX;
	}
	return driver;
}

void driver_free(struct driver *driver)
{
	for_each_counters(counters, driver)
		g_free(counters->instances);
	testbed_free(driver->testbed);
	g_array_unref(driver->sent);
	g_free(driver);
}

struct amdgpu_perf_counters *driver_block(struct driver *driver, const char *name)
{
	for_each_counters(counters, driver)
		if (!strcmp(counters->block->name, name))
			return counters;
	g_error("the driver has no block %s on %s", name, driver->batch.chip->name);
}

bool driver_is_live(const struct driver *driver, const struct amdgpu_perf_counters *counters,
		    unsigned int flat)
{
	struct amdgpu_perf_place place = amdgpu_perf_place_of(&counters->shape, flat);

	return amdgpu_perf_is_live(counters->block, &driver->topology, &place);
}

unsigned int driver_add(struct driver *driver, const char *block, unsigned int id, bool accum)
{
	struct amdgpu_perf_counters *counters = driver_block(driver, block);
	struct amdgpu_perf_key key = { id, accum ? counters->block->accumulator : 0 };
	unsigned int slot;

	g_assert_true(amdgpu_perf_layout_add(&counters->next, counters->block->nr_slots, key));
	slot = amdgpu_perf_layout_find(&counters->next, key);
	driver->slots[counters - driver->batch.counters] |= 1U << slot;
	return slot;
}

/* The highest ids, as they show a select whose field is too narrow. */
void driver_fill(struct driver *driver, const char *name)
{
	const struct block *model = &driver->testbed->counters->blocks[block_by_name(name)];
	struct amdgpu_perf_counters *counters = driver_block(driver, name);

	for (int id = counters->block->max_event; counters->next.used < counters->block->nr_slots;
	     id--)
		if (!model->level[id])
			driver_add(driver, name, id, false);
}

static void run_directly(struct testbed *testbed, const struct amdgpu_perf_op *op, uint64_t *result)
{
	struct counters *model = testbed->counters;

	for (unsigned int xcc = 0; xcc < model->topology.xccs; xcc++) {
		if (!amdgpu_perf_op_has_register(op) || (op->xcc != ALL && op->xcc != xcc))
			continue;
		counters_write(model, xcc, GRBM_GFX_INDEX, amdgpu_perf_op_bank(op));
		if (op->type == AMDGPU_PERF_OP_WRITE)
			counters_write(model, xcc, op->reg, op->value);
		else
			*result = counters_read(model, xcc, op->reg);
		counters_write(model, xcc, GRBM_GFX_INDEX, AMDGPU_PERF_BANK_ALL);
	}
}

static void run_on_partition(struct driver *driver, const struct amdgpu_perf_work *batch,
			     unsigned int first_xcc, uint64_t *results)
{
	static uint32_t commands[PM4_MAX_DWORDS];
	struct testbed *testbed = driver->testbed;
	const uint64_t *result = testbed->memory;
	struct pm4_queue queue = testbed->queue;
	struct pm4_target target = {
		.generation = testbed->counters->chip->generation,
		.first_xcc = first_xcc,
		.xccs = driver->partition_xccs,
		.results = TESTBED_MEMORY,
		.has_clock = driver->has_clock,
	};
	unsigned int dwords = amdgpu_perf_pm4_encode(&target, batch, commands);

	queue.xccs = ((1U << target.xccs) - 1) << first_xcc;
	memset(testbed->memory, 0xff, sizeof(testbed->memory));
	pm4_submit(&queue, commands, dwords);
	g_array_append_vals(driver->sent, commands, dwords);
	testbed->queue.open_xccs = queue.open_xccs;
	for (unsigned int i = 0; i < batch->nr_ops; i++)
		if (amdgpu_perf_op_words(&batch->ops[i]) &&
		    pm4_target_runs(&target, &batch->ops[i]))
			results[i] = *result++;
}

static struct amdgpu_perf_outcome run(struct driver *driver)
{
	struct amdgpu_perf_work batch = { driver->batch.ops, driver->batch.nr_ops };
	g_autofree uint64_t *results = g_new0(uint64_t, batch.nr_ops);
	uint32_t *word = driver->batch.words;

	g_assert_false(driver->batch.overflow);
	g_assert_true(batch_is_allowed(&batch, &driver->topology));
	g_assert_cmpuint(amdgpu_perf_work_words(&batch), ==, driver->batch.nr_words);
	if (driver->partition_xccs)
		for (unsigned int xcc = 0; xcc < driver->topology.xccs;
		     xcc += driver->partition_xccs)
			run_on_partition(driver, &batch, xcc, results);
	else
		for (unsigned int i = 0; i < batch.nr_ops; i++)
			run_directly(driver->testbed, &batch.ops[i], &results[i]);
	testbed_take_fault(driver->testbed, NULL);

	for (unsigned int i = 0; i < batch.nr_ops; i++)
		for (unsigned int j = 0; j < amdgpu_perf_op_words(&batch.ops[i]); j++)
			*word++ = results[i] >> 32 * j;
	return amdgpu_perf_batch_decode(&driver->batch, testbed_now);
}

struct amdgpu_perf_outcome driver_probe(struct driver *driver)
{
	amdgpu_perf_batch_clear(&driver->batch);
	amdgpu_perf_batch_forget_trials(&driver->batch, true);
	amdgpu_perf_batch_probe(&driver->batch);
	return run(driver);
}

void driver_start(struct driver *driver)
{
	amdgpu_perf_batch_clear(&driver->batch);
	amdgpu_perf_batch_start(&driver->batch, driver->verify);
	run(driver);
	amdgpu_perf_batch_started(&driver->batch);
}

struct amdgpu_perf_outcome driver_sample_wanted(struct driver *driver)
{
	amdgpu_perf_batch_clear(&driver->batch);
	amdgpu_perf_batch_sample(&driver->batch, driver->verify, false);
	return run(driver);
}

struct amdgpu_perf_outcome driver_sample(struct driver *driver)
{
	for_each_counters(counters, driver)
		for (unsigned int flat = 0; flat < amdgpu_perf_shape_size(&counters->shape); flat++)
			if (driver_is_live(driver, counters, flat))
				counters->instances[flat].wanted =
					driver->slots[counters - driver->batch.counters];
	return driver_sample_wanted(driver);
}

void driver_stop(struct driver *driver)
{
	amdgpu_perf_batch_clear(&driver->batch);
	amdgpu_perf_batch_stop(&driver->batch, ALL);
	run(driver);
}

/* The event whose count ends up in @slot, or -1. An accumulator has the level before it. */
static int event_in(const struct driver *driver, const struct amdgpu_perf_counters *counters,
		    unsigned int slot)
{
	unsigned int slots = driver->slots[counters - driver->batch.counters];

	if (!(slots >> slot & 1))
		return -1;
	return counters->next.ids[slot && !(slots >> (slot - 1) & 1) ? slot - 1 : slot];
}

void driver_load(struct driver *driver)
{
	for_each_counters(counters, driver)
		for (unsigned int slot = 0; slot < counters->next.used; slot++)
			if (event_in(driver, counters, slot) >= 0)
				testbed_load_pattern(driver->testbed,
						     block_by_name(counters->block->name),
						     event_in(driver, counters, slot), UINT32_MAX);
}

void driver_assert_counts(struct driver *driver, unsigned int times)
{
	for_each_counters(counters, driver) {
		enum block_id id = block_by_name(counters->block->name);
		const struct block *block = &driver->testbed->counters->blocks[id];

		g_assert_cmpuint(amdgpu_perf_shape_size(&counters->shape), ==, block->nr_units);
		for_each_unit(unit, block) {
			const __u64 *values = counters->instances[unit - block->units].values;

			for (unsigned int slot = 0; slot < block->nr_slots; slot++) {
				int event = event_in(driver, counters, slot);
				uint64_t count = 0;

				if (unit->live && event >= 0)
					count = testbed_pattern(driver->testbed, id, event, unit);
				g_assert_cmphex(values[slot], ==, times * count);
			}
		}
	}
}

bool outcome_is_good(struct amdgpu_perf_outcome outcome)
{
	return !outcome.stopped && !outcome.foreign && outcome.worst < AMDGPU_PERF_READING_FULL;
}
