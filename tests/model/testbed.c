// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <emu/counters/program.h>

#include "testbed.h"

uint64_t testbed_now = NSEC_PER_SEC;

static uint64_t now(void)
{
	return testbed_now;
}

static void note_fault(void *faults, const char *message)
{
	g_ptr_array_add(faults, g_strdup(message));
}

static void store(void *memory, uint64_t address, void *data, size_t size)
{
	g_assert_cmphex(address - TESTBED_MEMORY, <=, sizeof(((struct testbed *)0)->memory) - size);
	memcpy((char *)memory + (address - TESTBED_MEMORY), data, size);
}

struct testbed *testbed_new(const char *chip, const struct topology *topology)
{
	struct testbed *testbed = g_new0(struct testbed, 1);

	testbed->faults = g_ptr_array_new_with_free_func(g_free);
	testbed->counters =
		counters_new(chip, topology,
			     &(struct counter_host){ note_fault, testbed->faults, now });
	g_assert_nonnull(testbed->counters);
	counters_set_power(testbed->counters, true, false);
	testbed->queue = (struct pm4_queue){
		.counters = testbed->counters,
		.xccs = (1U << testbed->counters->topology.xccs) - 1,
		.store = store,
		.context = testbed->memory,
	};
	return testbed;
}

void testbed_free(struct testbed *testbed)
{
	testbed_take_fault(testbed, NULL);
	counters_free(testbed->counters);
	g_ptr_array_unref(testbed->faults);
	g_free(testbed);
}

struct topology testbed_full_topology(const char *name)
{
	const struct counter_chip *chip = &counter_chips[chip_by_name(name)];
	struct topology topology = {
		.xccs = chip->xccs,
		.ses = chip->ses,
		.sas = chip->sas,
		.cus = chip->cus,
		.l2_channels = chip->l2_channels,
	};

	for (unsigned int xcc = 0; xcc < chip->xccs; xcc++)
		for (unsigned int se = 0; se < chip->ses; se++)
			for (unsigned int sa = 0; sa < chip->sas; sa++)
				topology.cu_mask[xcc][se][sa] = (1U << chip->cus) - 1;
	return topology;
}

void testbed_write(struct testbed *testbed, uint32_t reg, uint32_t value)
{
	for (unsigned int xcc = 0; xcc < testbed->counters->topology.xccs; xcc++)
		counters_write(testbed->counters, xcc, reg, value);
}

void testbed_command(struct testbed *testbed, const char *command)
{
	g_assert_true(counters_command(testbed->counters, command, stderr));
}

void testbed_take_fault(struct testbed *testbed, const char *text)
{
	const char *fault = testbed->faults->len ? testbed->faults->pdata[0] : NULL;

	if (!text || !fault || !strstr(fault, text))
		g_assert_cmpstr(fault, ==, text);
	g_assert_cmpuint(testbed->faults->len, <=, 1);
	g_ptr_array_set_size(testbed->faults, 0);
}

static void run(struct testbed *testbed, struct load_program *program, uint32_t open_xccs)
{
	struct load *load = load_start(testbed->counters, program, UINT32_MAX, open_xccs);

	g_assert_cmpstr(program->error, ==, "");
	load_stop(testbed->counters, load);
}

void testbed_load(struct testbed *testbed, const char *text)
{
	g_autofree struct load_program *program = g_malloc0(load_program_size(1));

	g_assert_true(load_item_parse(text, &program->items[program->nr_items++]));
	run(testbed, program, UINT32_MAX);
}

uint64_t testbed_pattern(const struct testbed *testbed, enum block_id block, unsigned int event,
			 const struct unit *place)
{
	uint64_t array = (place->xcc * MAX_SES + place->se) * MAX_SAS + place->sa;
	uint64_t low = 1 + ((block * MAX_EVENTS + event) << 12 | array << 5 | place->instance);

	return testbed->counters->blocks[block].layout->high ? (1 + low % 251) << 32 | low : low;
}

void testbed_load_pattern(struct testbed *testbed, enum block_id id, unsigned int event,
			  uint32_t open_xccs)
{
	const struct block *block = &testbed->counters->blocks[id];
	g_autofree struct load_program *program = g_malloc0(load_program_size(block->nr_units));

	for_each_unit(unit, block) {
		if (unit->live)
			program->items[program->nr_items++] = (struct load_item){
				.count = testbed_pattern(testbed, id, event, unit),
				.block = id,
				.event = event,
				.instance = unit - block->units,
			};
	}
	run(testbed, program, open_xccs);
}
