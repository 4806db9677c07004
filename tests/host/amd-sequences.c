// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * AMD's own sequences must count on the model, and the driver's must be the same
 * as AMD's but for the differences in Documentation/dev/sequences.rst.
 */
#include <kfd/packets.h>
#include <model/driver.h>
#include <model/recording.h>

/**
 * struct difference - one register to which the driver writes other values than AMD
 * @chip: a pattern for the chips
 * @phase: when
 * @reg: the register's offset
 * @amd: AMD's values, in order and without repeats
 * @ours: the driver's
 * @seen: some case had it
 */
static struct difference {
	const char *chip;
	enum phase phase;
	uint32_t reg;
	const char *amd;
	const char *ours;
	bool seen;
} differences[] = {
	/* SQ_PERFCOUNTER_CTRL: the blocks' stage masks are ORed. */
	{ "gfx9*", PHASE_START, 0xd9e0, "ffff007f ffff0057", "ffff007f", false },
	{ "gfx1030", PHASE_START, 0xd9e0, "7f 57", "7f", false },
	/* gfx10: the counters' clock, no stop state, and no GRBM counter unasked. */
	{ "gfx1030", PHASE_START, 0xdce4, "", "1", false },
	{ "gfx1030", PHASE_STOP, 0xdce4, "", "0", false },
	{ "gfx1030", PHASE_STOP, CP_PERFMON_CNTL, "2", "0", false },
	{ "gfx1030", PHASE_START, 0xd840, "0", "", false },
	/* gfx8: the stage mask for L2 too, and sampling without stopping. */
	{ "gfx803", PHASE_START, 0xd9e0, "", "7f", false },
	{ "gfx803", PHASE_READ, CP_PERFMON_CNTL, "402", "401", false },
	{ "gfx803", PHASE_STOP, CP_PERFMON_CNTL, "", "402", false },
};

#define FIRST_REG 0xd000
#define END_REG	  0xe000

struct subject {
	void (*check)(const struct recording *recording);
	const char *chip;
	const char *name;
};

typedef void phase_runner(const struct recording *recording, enum phase phase,
			  struct testbed *testbed);

#define for_each_event(event, block, recording)                                       \
	for (enum block_id block = 0; block < NR_BLOCKS; block++)                     \
		for (const struct recorded_event *event = (recording)->events[block]; \
		     *event->name; event++)

static void load_events(const struct recording *recording, struct testbed *testbed,
			uint32_t open_xccs)
{
	for_each_event(event, block, recording)
		if (!event->accumulator)
			testbed_load_pattern(testbed, block, event->id, open_xccs);
}

/* The busy clocks that AMD's descriptions exempt from the gate. All else is taken to be gated. */
static bool passes_closed_gate(const char *event)
{
	return g_regex_match_simple("^(GRBM_|CP[CF]_|TCA_|TA_TA_BUSY|TD_TD_BUSY)", event, 0, 0);
}

/* Every result must be that of the unit which the trace's note names, after so many loads. */
static void assert_results(const struct recording *recording, const struct testbed *testbed,
			   unsigned int open_loads, unsigned int closed_loads)
{
	g_autofree const struct step **last = g_new0(const struct step *, sizeof(testbed->memory));
	unsigned int checked = 0;

	/* On gfx10 aqlprofile reads GRBM into the first result, and then overwrites that. */
	for_each_step(step, recording)
		if (!step->write)
			last[step->out] = step;

	for_each_step(step, recording) {
		const struct recorded_event *event;
		struct unit place = {
			.xcc = MAX(step->xcc, 0),
			.se = MAX(step->se, 0),
			.sa = MAX(step->sa, 0),
			.instance = MAX(step->instance, 0),
		};
		uint64_t count;
		uint32_t result;

		if (step->write || last[step->out] != step)
			continue;
		event = &recording->events[step->block][step->slot];
		count = testbed_pattern(testbed, step->block, event[-event->accumulator].id,
					&place);
		count *= open_loads +
			 (closed_loads && passes_closed_gate(event->name) ? closed_loads : 0);
		/* A level is back at 0 once the work is done. */
		if (step->beyond || step->wrong_hi || event[1].accumulator)
			count = 0;
		if (g_str_has_suffix(step->name, "_HI"))
			count >>= 32;
		memcpy(&result, (const char *)testbed->memory + step->out, sizeof(result));
		if (result != (uint32_t)count)
			g_error("%s at %u is %#x, not %#x", step->name, step->out, result,
				(uint32_t)count);
		checked++;
	}
	g_assert_cmpuint(checked, >, 0);
}

static void check_counts(const struct recording *recording, phase_runner *run)
{
	struct testbed *testbed = testbed_new(recording->chip, NULL);
	/* Mesa's sample is its stop. */
	unsigned int samples = testbed->counters->chip->generation > 8 ? 3 : 1;

	load_events(recording, testbed, UINT32_MAX);
	run(recording, PHASE_START, testbed);
	for (unsigned int loads = 1; loads <= samples; loads++) {
		load_events(recording, testbed, UINT32_MAX);
		memset(testbed->memory, 0xff, sizeof(testbed->memory));
		run(recording, PHASE_READ, testbed);
		assert_results(recording, testbed, loads, 0);
	}
	run(recording, PHASE_STOP, testbed);
	load_events(recording, testbed, UINT32_MAX);
	run(recording, PHASE_READ, testbed);
	assert_results(recording, testbed, samples, 0);
	testbed_free(testbed);
}

static void check_trace(const struct recording *recording)
{
	check_counts(recording, recording_run_trace);
}

static void check_packets(const struct recording *recording)
{
	check_counts(recording, recording_run_packets);
}

/* AMD's start opens the queue that it runs on, and no other. */
static void check_gate(const struct recording *recording)
{
	struct testbed *testbed = testbed_new(recording->chip, NULL);
	struct pm4_queue application = testbed->queue;
	uint32_t commands[PM4_OPEN_QUEUE_DWORDS];

	recording_run_packets(recording, PHASE_START, testbed);
	g_assert_cmphex(testbed->queue.open_xccs, ==, testbed->queue.xccs);
	load_events(recording, testbed, application.open_xccs);
	recording_run_packets(recording, PHASE_READ, testbed);
	assert_results(recording, testbed, 0, 1);

	pm4_open_queue(commands);
	pm4_submit(&application, commands, ARRAY_SIZE(commands));
	load_events(recording, testbed, application.open_xccs);
	recording_run_packets(recording, PHASE_READ, testbed);
	assert_results(recording, testbed, 1, 1);
	testbed_free(testbed);
}

/* No case asks for GRBM_COUNT: aqlprofile adds it on gfx10. */
static struct driver *driver_for(const struct recording *recording)
{
	struct driver *driver = driver_new(recording->chip, NULL);

	/* AMD has no read-back checks, and so no trial of them. */
	driver->verify = false;
	for_each_event(event, block, recording)
		if (!event->accumulator && strcmp(event->name, "GRBM_COUNT"))
			driver_add(driver, block_names[block], event->id, event[1].accumulator);
	return driver;
}

static void run_driver(struct driver *driver, enum phase phase)
{
	if (phase == PHASE_START) {
		driver_start(driver);
	} else if (phase == PHASE_READ) {
		driver_load(driver);
		g_assert_true(outcome_is_good(driver_sample(driver)));
		driver_assert_counts(driver, 1);
	} else {
		driver_stop(driver);
	}
}

/* Appends a value to a register's list, unless it is a repeat. */
static void note_write(char **writes, uint32_t reg, uint32_t value)
{
	g_autofree char *text = g_strdup_printf(" %x", value);
	g_autofree char *before = g_steal_pointer(&writes[reg - FIRST_REG]);

	writes[reg - FIRST_REG] = g_strconcat(before ?: "",
					      before && g_str_has_suffix(before, text) ? "" : text,
					      NULL);
}

static const char *values_of(char **writes, uint32_t reg)
{
	return writes[reg - FIRST_REG] ? writes[reg - FIRST_REG] + 1 : "";
}

static bool is_deliberate(const char *chip, enum phase phase, uint32_t reg, const char *amd,
			  const char *ours)
{
	for (struct difference *d = differences; d < differences + ARRAY_SIZE(differences); d++) {
		if (g_pattern_match_simple(d->chip, chip) && d->phase == phase && d->reg == reg &&
		    !strcmp(d->amd, amd) && !strcmp(d->ours, ours)) {
			d->seen = true;
			return true;
		}
	}
	return false;
}

/* gfx11's 32-bit counters are zeroed, as in PAL. */
static bool is_zeroing(const struct counters *model, const struct access *access)
{
	return model->chip->generation == 11 && !access->value &&
	       decode_reg(model, access->reg).kind == REG_LOW;
}

/* @model has traced the driver's accesses of this phase. */
static void compare_writes(const struct recording *recording, enum phase phase,
			   const struct counters *model, int xcc)
{
	char *amd[END_REG - FIRST_REG] = {}, *ours[END_REG - FIRST_REG] = {};

	for_each_step(step, recording) {
		if (!step->write || step->phase != phase || step->reg < FIRST_REG)
			continue;
		g_assert_cmpint(step->xcc, ==, BROADCAST);
		/* Mesa clears these. The driver leaves them alone. */
		if (g_str_has_suffix(step->name, "_SELECT1"))
			g_assert_cmphex(step->value, ==, 0);
		else
			note_write(amd, step->reg, step->value);
	}
	g_assert_cmpuint(model->nr_traced, <=, TRACE_LENGTH);
	for (const struct access *a = model->trace; a < model->trace + model->nr_traced; a++)
		if (a->write && a->xcc == xcc && !is_zeroing(model, a))
			note_write(ours, a->reg, a->value);

	for (uint32_t reg = FIRST_REG; reg < END_REG; reg++) {
		const char *theirs = values_of(amd, reg), *mine = values_of(ours, reg);

		if (strcmp(theirs, mine) &&
		    !is_deliberate(recording->chip, phase, reg, theirs, mine))
			g_error("phase %d, register %#x: AMD writes \"%s\", the driver \"%s\"",
				phase, reg, theirs, mine);
		g_free(amd[reg - FIRST_REG]);
		g_free(ours[reg - FIRST_REG]);
	}
}

static void check_same_writes(const struct recording *recording)
{
	struct driver *driver = driver_for(recording);
	struct counters *model = driver->testbed->counters;

	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		model->nr_traced = 0;
		run_driver(driver, phase);
		for (unsigned int xcc = 0; xcc < model->topology.xccs; xcc++)
			compare_writes(recording, phase, model, xcc);
	}
	driver_free(driver);
}

static uint32_t broadcast_bits(const struct step *step)
{
	return (step->se == BROADCAST ? INDEX_SE_BROADCAST : 0) |
	       (step->sa == BROADCAST ? INDEX_SA_BROADCAST : 0) |
	       (step->instance == BROADCAST ? INDEX_INSTANCE_BROADCAST : 0);
}

/* A select is broadcast over the same dimensions as AMD's, and over no more. */
static void check_same_broadcasts(const struct recording *recording)
{
	struct driver *driver = driver_for(recording);
	const struct counters *model = driver->testbed->counters;
	unsigned int checked = 0;

	driver_start(driver);
	g_assert_cmpuint(model->nr_traced, <=, TRACE_LENGTH);
	for_each_step(step, recording) {
		if (decode_reg(model, step->reg).kind != REG_SELECT)
			continue;
		for (const struct access *a = model->trace; a < model->trace + model->nr_traced;
		     a++) {
			if (a->reg != step->reg)
				continue;
			g_assert_cmphex(a->index & INDEX_BROADCAST, ==, broadcast_bits(step));
			checked++;
		}
	}
	g_assert_cmpuint(checked, >, 0);
	driver_free(driver);
}

static uint32_t last_value(const char *values)
{
	return g_ascii_strtoull(strrchr(values, ' ') ?: values, NULL, 16);
}

/* Whether a listed difference, in this phase or before, leaves a register with these values. */
static bool follows_from_difference(const char *chip, enum phase phase, uint32_t reg, uint32_t amd,
				    uint32_t ours)
{
	for (struct difference *d = differences; d < differences + ARRAY_SIZE(differences); d++)
		if (g_pattern_match_simple(d->chip, chip) && d->phase <= phase && d->reg == reg &&
		    last_value(d->amd) == amd && last_value(d->ours) == ours)
			return true;
	return false;
}

static void compare_controls(enum phase phase, const struct counters *amd,
			     const struct counters *ours)
{
	for (unsigned int xcc = 0; xcc < amd->topology.xccs; xcc++) {
		g_assert_cmphex(ours->xccs[xcc].index, ==, INDEX_BROADCAST);
		g_assert_false(ours->xccs[xcc].sq_dead);
		for (enum control_id id = 0; id < NR_CONTROLS; id++) {
			uint32_t theirs = amd->xccs[xcc].controls[id];
			uint32_t mine = ours->xccs[xcc].controls[id];

			if (!follows_from_difference(amd->chip->name, phase,
						     amd->chip->controls[id].reg, theirs, mine))
				g_assert_cmphex(mine, ==, theirs);
		}
	}
}

static void compare_units(const struct counters *amd, const struct counters *ours, enum block_id id,
			  bool counts)
{
	for (unsigned int flat = 0; flat < amd->blocks[id].nr_units; flat++) {
		const struct unit *theirs = &amd->blocks[id].units[flat];
		const struct unit *mine = &ours->blocks[id].units[flat];

		/* aqlprofile stops at instance 15, and so misses gfx1030's fifth WGP. */
		if (amd->chip_id == GFX1030 && id == BLOCK_TA && theirs->instance > 15)
			continue;
		for (unsigned int slot = 0; slot < MAX_SLOTS; slot++) {
			g_assert_cmphex(mine->slots[slot].select, ==, theirs->slots[slot].select);
			if (counts)
				g_assert_cmphex(mine->slots[slot].latched, ==,
						theirs->slots[slot].latched);
		}
	}
}

/* AMD's side is its packets, or its trace where there are none. */
static void check_same_state(const struct recording *recording)
{
	phase_runner *run = recording->packets[0] ? recording_run_packets : recording_run_trace;
	struct testbed *amd = testbed_new(recording->chip, NULL);
	struct driver *driver = driver_for(recording);

	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		for_each_event(event, block, recording)
			if (phase == PHASE_READ && !event->accumulator &&
			    strcmp(event->name, "GRBM_COUNT"))
				testbed_load_pattern(amd, block, event->id, UINT32_MAX);
		run(recording, phase, amd);
		run_driver(driver, phase);

		g_assert_cmphex(driver->testbed->queue.open_xccs, ==, amd->queue.open_xccs);
		compare_controls(phase, amd->counters, driver->testbed->counters);
		for (enum block_id id = 0; id < NR_BLOCKS; id++)
			compare_units(amd->counters, driver->testbed->counters, id,
				      phase == PHASE_READ);
	}
	driver_free(driver);
	testbed_free(amd);
}

/* AMD's launcher has no header yet. */
static void check_same_launcher(const struct recording *recording)
{
	struct pm4_target target = {
		.generation = counter_chips[chip_by_name(recording->chip)].generation,
	};

	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		const uint32_t *amd = (uint32_t *)recording->launchers[phase]->data;
		uintptr_t address = amd[2] | (uint64_t)amd[3] << 32;
		struct aql_packet ours = aql_run_batch(target.generation, (void *)address,
						       recording->packets[phase]->len);

		ours.header &= 0xffff0000;
		g_assert_cmpmem(&ours, sizeof(ours), amd, 4 * recording->launchers[phase]->len);
	}
}

static void test_subject(const void *data)
{
	const struct subject *subject = data;
	struct recording *recording = recording_read(subject->chip, subject->name);

	subject->check(recording);
	recording_free(recording);
}

static const char *const cases[] = { "tcc_one", "sq_one", "level", "mixed" };

static void test_no_difference_is_stale(void)
{
	for (enum chip_id chip = 0; chip < NR_CHIPS; chip++)
		for (size_t i = 0; i < ARRAY_SIZE(cases) && !g_test_failed(); i++)
			if (recording_has_traces(chip))
				test_subject(&(struct subject){
					check_same_writes, counter_chips[chip].name, cases[i] });
	for (size_t i = 0; i < ARRAY_SIZE(differences) && !g_test_failed(); i++)
		g_assert_true(differences[i].seen);
}

static void add_checks(enum chip_id chip, const char *name)
{
	static const struct {
		const char *name;
		void (*check)(const struct recording *recording);
		bool needs_packets;
	} checks[] = {
		{ "trace", check_trace, false },
		{ "packets", check_packets, true },
		{ "gate", check_gate, true },
		{ "same-writes", check_same_writes, false },
		{ "same-broadcasts", check_same_broadcasts, false },
		{ "same-state", check_same_state, false },
		{ "same-launcher", check_same_launcher, true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(checks); i++) {
		struct subject subject = { checks[i].check, counter_chips[chip].name, name };
		g_autofree char *path = g_strdup_printf("/%s/%s/%s", checks[i].name, subject.chip,
							name);

		if (recording_has_packets(chip) || !checks[i].needs_packets)
			g_test_add_data_func_full(path, g_memdup2(&subject, sizeof(subject)),
						  test_subject, g_free);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (enum chip_id chip = 0; chip < NR_CHIPS; chip++)
		for (size_t i = 0; i < ARRAY_SIZE(cases) && recording_has_traces(chip); i++)
			add_checks(chip, cases[i]);
	g_test_add_func("/differences/none-is-stale", test_no_difference_is_stale);
	return g_test_run();
}
