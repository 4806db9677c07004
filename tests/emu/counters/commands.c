// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The commands of gpu-ctl, most of which inject a fault. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

#define MAX_DELAY_MS 3600000

static bool parse_number(const char *text, uint64_t max, uint64_t *value)
{
	errno = 0;
	*value = strtoull(text, NULL, 10);
	return *text && !text[strspn(text, "0123456789")] && !errno && *value <= max;
}

static void set_foreign_perfmon(struct counters *counters, uint32_t state, bool clock)
{
	for (unsigned int n = 0; n < counters->topology.xccs; n++) {
		set_perfmon(counters, n, state);
		counters->xccs[n].controls[CONTROL_CLOCK] = clock;
		counters->xccs[n].foreign_state = true;
	}
}

/* Another profiler starts, with another event in the first slot of every block. */
static void start_foreign(struct counters *counters)
{
	set_foreign_perfmon(counters, PERFMON_RESET, true);
	for (enum block_id id = 0; id < NR_BLOCKS; id++) {
		const struct block *block = &counters->blocks[id];

		for_each_unit(unit, block) {
			uint32_t event = unit->slots[0].select & event_mask(block->layout, 0);

			unit->slots[0].select = (event == 2 ? 3 : 2) | block->layout->unit_bits;
		}
	}
	set_foreign_perfmon(counters, PERFMON_COUNTING, true);
	counters->foreign = true;
	counters->stats.foreign_writes = 0;
	counters->stats.foreign_samples = 0;
}

static void stop_foreign(struct counters *counters)
{
	if (counters->foreign)
		set_foreign_perfmon(counters, PERFMON_STOPPED, false);
	counters->foreign = false;
}

/* Puts every counter @gap events short of its wrap, or of sticking. */
static void preset(struct counters *counters, uint64_t gap)
{
	for (enum block_id id = 0; id < NR_BLOCKS; id++) {
		const struct block *block = &counters->blocks[id];

		for_each_unit(unit, block)
			for (unsigned int slot = 0; slot < block->nr_slots; slot++)
				unit->slots[slot].count = block->layout->high ? -gap :
										(uint32_t)-gap;
	}
}

static void fill_narrow_counters(struct counters *counters)
{
	for (enum block_id id = 0; id < NR_BLOCKS; id++) {
		const struct block *block = &counters->blocks[id];

		for_each_unit(unit, block)
			for (unsigned int slot = 0; !block->layout->high && slot < MAX_SLOTS;
			     slot++)
				unit->slots[slot].count = UINT32_MAX;
	}
}

static void set_flaw(struct block *block, enum flaw flaw, bool on)
{
	block->flaws[flaw] = on;
	if (block->last_live)
		block->last_live->live = !block->flaws[FLAW_MIRROR];
}

static void set_flaw_everywhere(struct counters *counters, enum flaw flaw, bool on)
{
	for (enum block_id id = 0; id < NR_BLOCKS; id++)
		set_flaw(&counters->blocks[id], flaw, on);
}

static void clear_faults(struct counters *counters)
{
	counters->hung = false;
	counters->all_ones = false;
	counters->mute_control = false;
	counters->mute_selects = false;
	counters->no_clock = false;
	counters->desktop = false;
	counters->low_vmid = false;
	counters->free_clocks = false;
	counters->delay_ns = 0;
	counters->ignores_descriptor = false;
	counters->ignores_packet = false;
	counters->ignores_barrier = false;
	counters->ignores_lanes = false;
	for (enum flaw flaw = 0; flaw < NR_FLAWS; flaw++)
		set_flaw_everywhere(counters, flaw, false);
	stop_foreign(counters);
}

static const char *argument_of(const char *command, const char *verb)
{
	return strncmp(command, verb, strlen(verb)) ? "" : command + strlen(verb);
}

/* Returns false if the command is not a flaw and a block that can have it. */
static bool give_flaw(struct counters *counters, const char *command)
{
	static const char *const verbs[NR_FLAWS] = {
		[FLAW_MISCOUNT] = "miscount ", [FLAW_SILENT] = "silent ",
		[FLAW_DEAD] = "dead ",	       [FLAW_MIRROR] = "mirror ",
		[FLAW_GATED] = "gated ",       [FLAW_UNGATED] = "ungated ",
		[FLAW_FULL] = "full ",	       [FLAW_MUTE] = "mute ",
		[FLAW_SHORT] = "short ",       [FLAW_INFLATE] = "inflate ",
	};

	for (enum flaw flaw = 0; flaw < NR_FLAWS; flaw++) {
		int id = block_by_name(argument_of(command, verbs[flaw]));
		struct block *block = id < 0 ? NULL : &counters->blocks[id];

		if (!block)
			continue;
		/* A live unit of the same XCC must be left to answer. */
		if (flaw == FLAW_MIRROR && block->nr_live <= counters->topology.xccs)
			return false;
		set_flaw(block, flaw, true);
		return true;
	}
	return false;
}

bool counters_command(struct counters *counters, const char *command, FILE *reply)
{
	uint64_t number;

	loads_settle(counters);
	if (!strcmp(command, "stats")) {
		report_stats(counters, false, reply);
	} else if (!strcmp(command, "stats --all")) {
		report_stats(counters, true, reply);
	} else if (!strcmp(command, "trace")) {
		report_trace(counters, reply);
	} else if (!strcmp(command, "state")) {
		report_state(counters, reply);
	} else if (!strcmp(command, "units")) {
		report_units(counters, reply);
	} else if (!strcmp(command, "hang")) {
		counters->hung = true;
	} else if (!strcmp(command, "all-ones")) {
		counters->all_ones = true;
	} else if (parse_number(argument_of(command, "slow "), MAX_DELAY_MS, &number)) {
		counters->delay_ns = number * NSEC_PER_MSEC;
	} else if (!strcmp(command, "write-only control")) {
		counters->mute_control = true;
	} else if (!strcmp(command, "write-only selects")) {
		counters->mute_selects = true;
	} else if (!strcmp(command, "write-only all")) {
		counters->mute_control = true;
		counters->mute_selects = true;
	} else if (!strcmp(command, "no-clock")) {
		counters->no_clock = true;
	} else if (!strcmp(command, "stuck")) {
		fill_narrow_counters(counters);
	} else if (!strcmp(command, "desktop")) {
		counters->desktop = true;
	} else if (!strcmp(command, "low-vmid")) {
		counters->low_vmid = true;
	} else if (!strcmp(command, "free-clocks")) {
		counters->free_clocks = true;
	} else if (!strcmp(command, "miscount")) {
		set_flaw_everywhere(counters, FLAW_MISCOUNT, true);
	} else if (!strcmp(command, "ignore descriptor")) {
		counters->ignores_descriptor = true;
	} else if (!strcmp(command, "ignore packet")) {
		counters->ignores_packet = true;
	} else if (!strcmp(command, "ignore barrier")) {
		counters->ignores_barrier = true;
	} else if (!strcmp(command, "ignore lanes")) {
		counters->ignores_lanes = true;
	} else if (!strcmp(command, "foreign start")) {
		start_foreign(counters);
	} else if (!strcmp(command, "foreign stop")) {
		stop_foreign(counters);
	} else if (!strcmp(command, "lose-state")) {
		counters_lose_state(counters);
	} else if (parse_number(argument_of(command, "preset "), UINT32_MAX, &number)) {
		preset(counters, number);
	} else if (!strcmp(command, "clear")) {
		clear_faults(counters);
	} else if (!give_flaw(counters, command)) {
		fprintf(reply, "unknown command or bad argument: %s\n", command);
		return false;
	}
	return true;
}

bool counters_hung(const struct counters *counters)
{
	return counters->hung;
}

bool counters_ignore_descriptor(const struct counters *counters)
{
	return counters->ignores_descriptor;
}

bool counters_ignore_barrier(const struct counters *counters)
{
	return counters->ignores_barrier;
}

bool counters_ignore_lanes(const struct counters *counters)
{
	return counters->ignores_lanes;
}

uint64_t counters_delay_ns(const struct counters *counters)
{
	return counters->delay_ns;
}
