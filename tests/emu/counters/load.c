// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Makes events happen. A load that takes time is not ticked: whenever the state
 * of the counters is about to change or be seen, what has fallen due is added.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model.h"
#include "program.h"

#define DESKTOP_WAVES 1163
#define DESKTOP_VMID  1

struct load {
	LIST_ENTRY(load) link;
	uint64_t id;
	uint64_t start;
	uint64_t duration;
	/* How much of @duration has been added; more than all of it once finished. */
	uint64_t done;
	uint32_t xccs;
	uint32_t open_xccs;
	uint64_t pause;
	bool local;
	bool is_desktop;
	unsigned int nr_items;
	struct load_item items[];
};

static bool is_set(const struct counters *counters, const struct xcc *xcc, enum control_id id)
{
	uint32_t needed = counters->chip->controls[id].needed;

	return (xcc->controls[id] & needed) == needed;
}

static bool is_counting(const struct counters *counters, const struct xcc *xcc)
{
	unsigned int generation = counters->chip->generation;

	if ((xcc->controls[CONTROL_PERFMON] & PERFMON_STATE) != PERFMON_COUNTING)
		return false;
	/* A profile power level lifts clock gating, which AMD's tools rely on from gfx10. */
	if (generation >= 10 && counters->stable_power)
		return true;
	return generation <= 10 && is_set(counters, xcc, CONTROL_CLOCK);
}

static bool has_vmids(const struct counters *counters, const struct xcc *xcc, enum control_id id,
		      uint32_t vmids)
{
	uint32_t needed = counters->chip->controls[id].needed & vmids << 1;

	return (xcc->controls[id] & needed) == needed;
}

/* Whether the stage, VMID and compute unit masks let a block see a load's waves. */
static bool sees_waves(const struct counters *counters, const struct xcc *xcc, enum block_id block,
		       const struct load *load)
{
	uint32_t vmids = load->is_desktop || counters->low_vmid ? 1 << DESKTOP_VMID :
								  counters->process_vmids;

	/* Nothing is known to keep a desktop's traffic out of the caches' counts. */
	if (load->is_desktop && block != BLOCK_SQ && block != BLOCK_SQG)
		return true;
	if (block == BLOCK_SPI)
		return true;
	/* Mesa, the only source for gfx8, counts L2 without a stage mask. */
	if (block == BLOCK_TCC && counters->chip->generation == 8)
		return true;
	if (block == BLOCK_SQG)
		return is_set(counters, xcc, CONTROL_SQG_STAGES) &&
		       has_vmids(counters, xcc, CONTROL_SQG_VMIDS, vmids);
	if (block == BLOCK_SQ && (xcc->sq_dead || !is_set(counters, xcc, CONTROL_SQ_CUS)))
		return false;
	return is_set(counters, xcc, CONTROL_SQ_STAGES) &&
	       has_vmids(counters, xcc, CONTROL_SQ_VMIDS, vmids);
}

/* The mask of the XCCs on which an item's events reach a counter that selects them. */
static uint32_t reached_xccs(const struct counters *counters, const struct load *load,
			     const struct load_item *item)
{
	const struct block *block = &counters->blocks[item->block];
	bool gated = (block->gated[item->event] || block->flaws[FLAW_GATED]) &&
		     !block->flaws[FLAW_UNGATED];
	uint32_t reached = 0;

	for (unsigned int n = 0; n < counters->topology.xccs; n++) {
		const struct xcc *xcc = &counters->xccs[n];

		if (is_counting(counters, xcc) &&
		    (!gated || sees_waves(counters, xcc, item->block, load)))
			reached |= 1U << n;
	}
	return reached & load->xccs & (gated ? load->open_xccs : UINT32_MAX);
}

static int selected_event(const struct block *block, const struct unit *unit, unsigned int slot)
{
	uint32_t select;

	if (slot >= block->nr_slots)
		return NO_EVENT;
	select = unit->slots[slot].select;
	if (~select & block->layout->unit_bits)
		return NO_EVENT;
	return select & event_mask(block->layout, slot);
}

static void add(const struct block *block, struct slot *slot, uint64_t events)
{
	if (block->flaws[FLAW_MISCOUNT] && events)
		events += events / 4 + 1;
	if (block->flaws[FLAW_INFLATE])
		events *= 8;
	if (!block->layout->high && events > UINT32_MAX - slot->count)
		slot->count = UINT32_MAX;
	else
		slot->count += events;
}

/* Moves a unit on from @from events to @to, of the @total that it is to see. */
static void advance_unit(const struct counters *counters, const struct load_item *item,
			 struct unit *unit, uint64_t from, uint64_t to, uint64_t total)
{
	const struct block *block = &counters->blocks[item->block];

	if (block->flaws[FLAW_SILENT] || (block->flaws[FLAW_DEAD] && unit == block->last_live))
		return;
	for (unsigned int slot = 0; slot < block->nr_slots; slot++) {
		int next;

		if (selected_event(block, unit, slot) != item->event)
			continue;
		if (!block->level[item->event]) {
			add(block, &unit->slots[slot], to - from);
			continue;
		}
		/* The count is the level's integral. The level itself comes and goes. */
		unit->slots[slot].count = to == total ? 0 : 1 + to % 31;
		next = selected_event(block, unit, slot + 1);
		if (next == counters->accumulator)
			add(block, &unit->slots[slot + 1], to - from);
		else if (next != NO_EVENT && next == counters->slow_accumulator)
			add(block, &unit->slots[slot + 1], to / 4 - from / 4);
	}
}

static uint64_t due(const struct load *load, uint64_t total, uint64_t elapsed)
{
	if (elapsed > load->duration)
		return total;
	return elapsed ? (__uint128_t)total * elapsed / load->duration : 0;
}

/* What the first @rank of @sharers units get, if the last gets about twice as much as the first. */
static uint64_t uneven_sum(uint64_t total, uint64_t rank, uint64_t sharers)
{
	return (__uint128_t)total * rank * (2 * sharers + rank - 1) / (sharers * (3 * sharers - 1));
}

/* Compute units take waves in turn. The addresses of a real kernel favour some L2 channels. */
static uint64_t share(const struct block *block, const struct load *load, uint64_t total,
		      unsigned int rank, unsigned int sharers)
{
	if (load->local && block->layout->banking == BANK_L2)
		return uneven_sum(total, rank + 1, sharers) - uneven_sum(total, rank, sharers);
	return total / sharers + (rank < total % sharers);
}

static void advance_item(struct counters *counters, const struct load *load,
			 const struct load_item *item, uint64_t elapsed)
{
	const struct block *block = &counters->blocks[item->block];
	uint32_t xccs = reached_xccs(counters, load, item);
	uint32_t sharing_xccs = load->local ? load->xccs : UINT32_MAX;
	unsigned int rank = 0, sharers = 0;

	for_each_unit(unit, block)
		sharers += unit->live && sharing_xccs >> unit->xcc & 1;
	for_each_unit(unit, block) {
		uint64_t total = item->count;

		if (!unit->live || (item->instance >= 0 && item->instance != unit - block->units))
			continue;
		if (item->instance == LOAD_SHARED && sharing_xccs >> unit->xcc & 1)
			total = share(block, load, total, rank++, sharers);
		if (xccs >> unit->xcc & 1)
			advance_unit(counters, item, unit, due(load, total, load->done),
				     due(load, total, elapsed), total);
	}
}

static void tick(struct counters *counters, const char *event, uint32_t xccs, uint64_t cycles)
{
	struct load clock = { .xccs = xccs };
	int id = event_by_name(counters->chip_id, event);
	struct load_item item = { cycles, block_of_event(event), id, LOAD_EACH };

	if (id != NO_EVENT)
		advance_item(counters, &clock, &item, 1);
}

/* The clock has 1 GHz. */
static void run_clocks(struct counters *counters, uint64_t ns)
{
	uint32_t busy = 0;

	for (unsigned int n = 0; n < counters->topology.xccs; n++)
		busy |= !!counters->xccs[n].busy_queues << n;
	tick(counters, "GRBM_COUNT", UINT32_MAX, ns);
	tick(counters, "TCC_CYCLE", UINT32_MAX, ns);
	tick(counters, "GRBM_GUI_ACTIVE", busy, ns);
}

void counters_set_busy(struct counters *counters, uint32_t xccs, bool busy)
{
	loads_settle(counters);
	for (unsigned int n = 0; n < counters->topology.xccs; n++)
		if (xccs >> n & 1)
			counters->xccs[n].busy_queues += busy ? 1 : -1;
}

void loads_settle(struct counters *counters)
{
	uint64_t now = counters->host.now();
	struct load *load;

	if (counters->free_clocks)
		run_clocks(counters, now - counters->settled);
	counters->settled = now;
	LIST_FOREACH(load, &counters->loads, link) {
		uint64_t until = MIN(now, load->pause);
		uint64_t elapsed = until < load_end(load) ? until - load->start :
							    load->duration + 1;

		if (elapsed <= load->done)
			continue;
		for (unsigned int i = 0; i < load->nr_items; i++)
			advance_item(counters, load, &load->items[i], elapsed);
		load->done = elapsed;
	}
}

static const char *check_item(const struct counters *counters, const struct load_item *item)
{
	const struct block *block = &counters->blocks[item->block];

	if (!block->layout)
		return "block";
	if (item->event > event_mask(block->layout, 0))
		return "event";
	if (item->instance == LOAD_EACH || item->instance == LOAD_SHARED)
		return NULL;
	if ((uint32_t)item->instance >= block->nr_units || !block->units[item->instance].live)
		return "live instance";
	return NULL;
}

static bool check_program(const struct counters *counters, struct load_program *program)
{
	for (unsigned int i = 0; i < program->nr_items; i++) {
		const struct load_item *item = &program->items[i];
		bool named = item->block < NR_BLOCKS;
		const char *missing = named ? check_item(counters, item) : "block";

		if (missing) {
			snprintf(program->error, sizeof(program->error),
				 "load %u, of %s:%u: this %s has no such %s", i + 1,
				 named ? block_names[item->block] : "?", item->event,
				 counters->chip->name, missing);
			return false;
		}
	}
	return true;
}

/* A display draws a frame, all at once and whatever the queue gate says. */
static void draw_frame(struct counters *counters, uint32_t xccs)
{
	struct load_program *program = counters_alloc(load_program_size(LOAD_COPY_ITEMS));
	struct load frame = { .xccs = xccs, .open_xccs = xccs, .local = true, .is_desktop = true };

	load_add_copy(program, counters->chip_id, DESKTOP_WAVES);
	for (unsigned int i = 0; i < program->nr_items; i++)
		advance_item(counters, &frame, &program->items[i], 1);
	free(program);
}

struct load *load_start(struct counters *counters, struct load_program *program, uint32_t xccs,
			uint32_t open_xccs)
{
	size_t size = program->nr_items * sizeof(*program->items);
	struct load *load;

	LIST_FOREACH(load, &counters->loads, link) {
		if (load->id == program->id && load->xccs == xccs) {
			load->open_xccs = open_xccs;
			load->pause = UINT64_MAX;
			return load;
		}
	}
	if (!check_program(counters, program))
		return NULL;
	if (counters->desktop)
		draw_frame(counters, xccs);
	load = counters_alloc(sizeof(*load) + size);
	load->id = program->id;
	load->pause = UINT64_MAX;
	load->local = program->local;
	load->start = counters->host.now();
	load->duration = program->duration_ns;
	load->xccs = xccs;
	load->open_xccs = open_xccs;
	load->nr_items = program->nr_items;
	memcpy(load->items, program->items, size);
	LIST_INSERT_HEAD(&counters->loads, load, link);
	return load;
}

uint64_t load_begin(const struct load *load)
{
	return load->start;
}

uint64_t load_end(const struct load *load)
{
	return load->start + load->duration;
}

void load_pause_at(struct load *load, uint64_t time)
{
	load->pause = time;
}

void load_stop(struct counters *counters, struct load *load)
{
	loads_settle(counters);
	LIST_REMOVE(load, link);
	free(load);
}
