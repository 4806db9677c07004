// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Packs sets of events into groups, of which a block has at most one in each pass. Sets
 * go in largest first, each into the pass where it takes the fewest new hardware counters.
 */
#include "plan.h"

/* What a set, or a piece of it, needs: at most one entry for each hardware counter. */
struct need {
	const struct pmu *pmu;
	unsigned int id;
};

/* @counters has each of @specs, and once the plan is solved the counter that serves it. */
struct event_set {
	GPtrArray *specs;
	GHashTable *counters;
	GArray *needs;
};

static struct need need_of(const struct spec *spec)
{
	return (struct need){ spec->pmu, spec_id(spec) };
}

static bool is_among(struct need need, const struct need *needs, unsigned int nr_needs)
{
	for (unsigned int i = 0; i < nr_needs; i++)
		if (needs[i].pmu == need.pmu && needs[i].id == need.id)
			return true;
	return false;
}

static void free_set(void *data)
{
	struct event_set *set = data;

	g_ptr_array_unref(set->specs);
	g_hash_table_unref(set->counters);
	g_array_unref(set->needs);
	g_free(set);
}

static void group_free(void *data)
{
	struct group *group = data;

	g_array_unref(group->ids);
	g_hash_table_unref(group->by_spec);
	g_ptr_array_unref(group->counters);
	g_free(group->values);
	g_free(group);
}

struct plan *plan_new(const struct gpu *gpu)
{
	struct plan *plan = g_new0(struct plan, 1);

	plan->gpu = gpu;
	plan->sets = g_ptr_array_new_with_free_func(free_set);
	plan->groups = g_ptr_array_new_with_free_func(group_free);
	return plan;
}

void plan_free(struct plan *plan)
{
	plan_close(plan);
	g_ptr_array_unref(plan->sets);
	g_ptr_array_unref(plan->groups);
	g_free(plan);
}

struct event_set *plan_add_set(struct plan *plan)
{
	struct event_set *set = g_new(struct event_set, 1);

	set->specs = g_ptr_array_new_with_free_func(g_free);
	set->counters = g_hash_table_new(spec_hash, spec_equal);
	set->needs = g_array_new(false, false, sizeof(struct need));
	g_ptr_array_add(plan->sets, set);
	return set;
}

void event_set_add(struct event_set *set, const struct spec *spec)
{
	struct need need = need_of(spec);
	unsigned int at = set->needs->len;

	if (g_hash_table_contains(set->counters, spec))
		return;
	g_ptr_array_add(set->specs, g_memdup2(spec, sizeof(*spec)));
	g_hash_table_insert(set->counters, set->specs->pdata[set->specs->len - 1], NULL);
	if (is_among(need, (struct need *)set->needs->data, set->needs->len))
		return;
	/* The needs of one block stay together. */
	while (at && g_array_index(set->needs, struct need, at - 1).pmu > need.pmu)
		at--;
	g_array_insert_val(set->needs, at, need);
}

const struct counter *event_set_counter(const struct event_set *set, const struct spec *spec)
{
	return g_hash_table_lookup(set->counters, spec);
}

/* The group of a block in a pass, or NULL. */
static struct group *group_at(const struct plan *plan, const struct pmu *pmu, unsigned int pass)
{
	for_each_item(struct group, group, plan->groups)
		if (group->pmu == pmu && group->pass == pass)
			return group;
	return NULL;
}

static struct group *add_group(struct plan *plan, const struct pmu *pmu, unsigned int pass)
{
	struct group *group = g_new0(struct group, 1);

	group->plan = plan;
	group->pmu = pmu;
	group->pass = pass;
	group->ids = g_array_new(false, false, sizeof(unsigned int));
	group->counters = g_ptr_array_new_with_free_func(g_free);
	group->by_spec = g_hash_table_new(spec_hash, spec_equal);
	g_ptr_array_add(plan->groups, group);
	return group;
}

static unsigned int slots_to_add(const struct group *group, unsigned int id)
{
	for (unsigned int i = 0; group && i < group->ids->len; i++)
		if (g_array_index(group->ids, unsigned int, i) == id)
			return 0;
	return id & AMDGPU_PERF_CONFIG_ACCUM ? 2 : 1;
}

/* The new hardware counters that @needs would take in @pass, or -1 if they do not fit. */
static int cost_in(const struct plan *plan, unsigned int pass, const struct need *needs,
		   unsigned int nr_needs)
{
	unsigned int in_block = 0;
	int cost = 0;

	for (unsigned int i = 0; i < nr_needs; i++) {
		const struct group *group = group_at(plan, needs[i].pmu, pass);
		unsigned int slots = slots_to_add(group, needs[i].id);

		if (!i || needs[i].pmu != needs[i - 1].pmu)
			in_block = group ? group->slots : 0;
		in_block += slots;
		cost += slots;
		if (in_block > needs[i].pmu->block->nr_slots)
			return -1;
	}
	return cost;
}

static struct counter *counter_for(struct plan *plan, const struct spec *spec, unsigned int pass)
{
	struct group *group = group_at(plan, spec->pmu, pass) ?: add_group(plan, spec->pmu, pass);
	struct counter *counter = g_hash_table_lookup(group->by_spec, spec);
	unsigned int id = spec_id(spec), slots = slots_to_add(group, id);

	if (counter)
		return counter;
	if (slots)
		g_array_append_val(group->ids, id);
	group->slots += slots;
	group->gated |= spec->gated;
	counter = g_new0(struct counter, 1);
	counter->spec = *spec;
	counter->group = group;
	g_ptr_array_add(group->counters, counter);
	g_hash_table_insert(group->by_spec, &counter->spec, counter);
	return counter;
}

/* Those of a set's needs that go into one pass together. */
struct piece {
	struct event_set *set;
	const struct need *needs;
	unsigned int nr_needs;
	unsigned int slots;
};

/* Adds @piece if an empty pass holds it, and it is of one block or may stay @whole; else its parts. */
static void cut(const struct plan *plan, GArray *pieces, struct piece piece, bool whole)
{
	const struct need *needs = piece.needs, *end = needs + piece.nr_needs;
	bool one_block = needs->pmu == end[-1].pmu;
	int slots = cost_in(plan, 0, needs, piece.nr_needs);

	if (piece.nr_needs == 1 || (slots >= 0 && (whole || one_block))) {
		piece.slots = slots;
		g_array_append_val(pieces, piece);
		return;
	}
	for (; needs < end; needs += piece.nr_needs) {
		piece.needs = needs;
		piece.nr_needs = 1;
		while (!one_block && needs + piece.nr_needs < end &&
		       needs[piece.nr_needs].pmu == needs->pmu)
			piece.nr_needs++;
		cut(plan, pieces, piece, false);
	}
}

static int largest_first(const void *a, const void *b)
{
	return (int)((const struct piece *)b)->slots - (int)((const struct piece *)a)->slots;
}

static void add_pass(struct plan *plan)
{
	unsigned int pass = plan->nr_passes++;

	if (plan->common.pmu)
		counter_for(plan, &plan->common, pass);
}

const struct counter *plan_common_counter(const struct plan *plan, unsigned int pass)
{
	return g_hash_table_lookup(group_at(plan, plan->common.pmu, pass)->by_spec, &plan->common);
}

/* It always fits a new pass: every block has room for the widest event, and for a common one. */
static void place(struct plan *plan, const struct piece *piece)
{
	int best = plan->nr_passes, best_cost = G_MAXINT;

	for (unsigned int pass = 0; pass < plan->nr_passes && best_cost; pass++) {
		int cost = cost_in(plan, pass, piece->needs, piece->nr_needs);

		if (cost >= 0 && cost < best_cost) {
			best = pass;
			best_cost = cost;
		}
	}
	if (best_cost == G_MAXINT)
		add_pass(plan);
	for_each_item(struct spec, spec, piece->set->specs)
		if (is_among(need_of(spec), piece->needs, piece->nr_needs))
			g_hash_table_insert(piece->set->counters, spec,
					    counter_for(plan, spec, best));
}

static int by_block_then_pass(const void *first, const void *second)
{
	const struct group *a = *(struct group *const *)first, *b = *(struct group *const *)second;

	return a->pmu - b->pmu ?: (int)a->pass - (int)b->pass;
}

void plan_solve(struct plan *plan, bool replay)
{
	g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct piece));

	g_ptr_array_set_size(plan->groups, 0);
	plan->nr_passes = 0;
	/* Pieces are cut to fit the first pass, while it has nothing else. */
	if (plan->common.pmu)
		add_pass(plan);
	for_each_item(struct event_set, set, plan->sets) {
		struct piece all = { set, (struct need *)set->needs->data, set->needs->len, 0 };

		if (all.nr_needs)
			cut(plan, pieces, all, replay);
	}
	g_array_sort(pieces, largest_first);
	for_each_element(const struct piece, piece, pieces)
		place(plan, piece);
	g_ptr_array_sort(plan->groups, by_block_then_pass);
	for_each_item(struct group, group, plan->groups)
		for_each_item(const struct group, other, plan->groups)
			group->turns += other->pmu == group->pmu;
}
