// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Packs sets into groups. The groups form a grid of blocks and passes. Ties go
 * in largest first, each into the pass where it takes the fewest new counters.
 */
#include "plan.h"

struct wish {
	struct spec spec;
	struct counter *counter;
};

/* What a set, or a piece of it, needs: at most one entry for each hardware counter. */
struct need {
	const struct pmu *pmu;
	unsigned int id;
};

struct event_set {
	GPtrArray *wishes;
	GHashTable *by_spec;
	GArray *needs;
};

struct solver {
	struct plan *plan;
	/* Each block's groups, by pass. */
	GPtrArray *grid[AMDGPU_PERF_MAX_BLOCKS];
	/* For each pass, its counters by spec. */
	GPtrArray *counters;
};

static struct need need_of(const struct spec *spec)
{
	return (struct need){
		spec->pmu,
		spec->config & (AMDGPU_PERF_CONFIG_EVENT | AMDGPU_PERF_CONFIG_ACCUM),
	};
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

	g_ptr_array_unref(set->wishes);
	g_hash_table_unref(set->by_spec);
	g_array_unref(set->needs);
	g_free(set);
}

static void group_free(void *data)
{
	struct group *group = data;

	g_array_unref(group->ids);
	g_ptr_array_unref(group->counters);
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

	set->wishes = g_ptr_array_new_with_free_func(g_free);
	set->by_spec = g_hash_table_new(spec_hash, spec_equal);
	set->needs = g_array_new(false, false, sizeof(struct need));
	g_ptr_array_add(plan->sets, set);
	return set;
}

void event_set_add(struct event_set *set, const struct spec *spec)
{
	struct need need = need_of(spec);
	unsigned int at = set->needs->len;
	struct wish *wish;

	if (g_hash_table_contains(set->by_spec, spec))
		return;
	wish = g_new0(struct wish, 1);
	wish->spec = *spec;
	g_ptr_array_add(set->wishes, wish);
	g_hash_table_insert(set->by_spec, &wish->spec, wish);
	if (is_among(need, (struct need *)set->needs->data, set->needs->len))
		return;
	/* The needs of one block stay together. */
	while (at && g_array_index(set->needs, struct need, at - 1).pmu > need.pmu)
		at--;
	g_array_insert_val(set->needs, at, need);
}

const struct counter *event_set_counter(const struct event_set *set, const struct spec *spec)
{
	const struct wish *wish = g_hash_table_lookup(set->by_spec, spec);

	return wish ? wish->counter : NULL;
}

static struct group *group_at(struct solver *solver, const struct pmu *pmu, unsigned int pass)
{
	GPtrArray *groups = solver->grid[pmu - pmu->gpu->pmus];

	while (groups->len <= pass) {
		struct group *group = g_new0(struct group, 1);

		group->plan = solver->plan;
		group->pmu = pmu;
		group->pass = groups->len;
		group->ids = g_array_new(false, false, sizeof(unsigned int));
		group->counters = g_ptr_array_new_with_free_func(g_free);
		g_ptr_array_add(groups, group);
	}
	return groups->pdata[pass];
}

static unsigned int slots_to_add(const struct group *group, unsigned int id)
{
	for (unsigned int i = 0; i < group->ids->len; i++)
		if (g_array_index(group->ids, unsigned int, i) == id)
			return 0;
	return id & AMDGPU_PERF_CONFIG_ACCUM ? 2 : 1;
}

/* The new hardware counters that @needs would take in @pass, or -1 if they do not fit. */
static int cost_in(struct solver *solver, unsigned int pass, const struct need *needs,
		   unsigned int nr_needs)
{
	unsigned int in_block = 0;
	int cost = 0;

	for (unsigned int i = 0; i < nr_needs; i++) {
		const struct group *group = group_at(solver, needs[i].pmu, pass);
		unsigned int slots = slots_to_add(group, needs[i].id);

		if (!i || needs[i].pmu != needs[i - 1].pmu)
			in_block = group->slots;
		in_block += slots;
		cost += slots;
		if (in_block > group->pmu->block->nr_slots)
			return -1;
	}
	return cost;
}

static struct counter *counter_for(struct solver *solver, const struct spec *spec,
				   unsigned int pass)
{
	GHashTable *counters = solver->counters->pdata[pass];
	struct counter *counter = g_hash_table_lookup(counters, spec);
	struct group *group = group_at(solver, spec->pmu, pass);
	unsigned int id = need_of(spec).id, slots = slots_to_add(group, id);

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
	g_hash_table_insert(counters, &counter->spec, counter);
	return counter;
}

/* Puts @needs of @set into one pass. Fails if even an empty one is too small. */
static bool place(struct solver *solver, struct event_set *set, const struct need *needs,
		  unsigned int nr_needs)
{
	struct plan *plan = solver->plan;
	int best = -1, best_cost = G_MAXINT;

	for (unsigned int pass = 0; pass <= plan->nr_passes && best_cost; pass++) {
		int cost = cost_in(solver, pass, needs, nr_needs);

		if (cost >= 0 && cost < best_cost) {
			best = pass;
			best_cost = cost;
		}
	}
	if (best < 0)
		return false;
	if (best == (int)plan->nr_passes) {
		plan->nr_passes++;
		g_ptr_array_add(solver->counters, g_hash_table_new(spec_hash, spec_equal));
	}
	for_each_item(struct wish, wish, set->wishes)
		if (is_among(need_of(&wish->spec), needs, nr_needs))
			wish->counter = counter_for(solver, &wish->spec, best);
	return true;
}

/* A run of a set's needs that is placed as one. */
struct piece {
	struct event_set *set;
	const struct need *needs;
	unsigned int nr_needs;
	unsigned int slots;
};

/* Adds @needs as one piece if an empty pass holds them and @whole allows; else as smaller ones. */
static void cut(struct solver *solver, GArray *pieces, struct piece piece, bool whole)
{
	const struct need *needs = piece.needs, *end = needs + piece.nr_needs;
	bool one_block = needs->pmu == end[-1].pmu;
	int slots = cost_in(solver, 0, needs, piece.nr_needs);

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
		cut(solver, pieces, piece, false);
	}
}

static int largest_first(const void *a, const void *b)
{
	return (int)((const struct piece *)b)->slots - (int)((const struct piece *)a)->slots;
}

void plan_solve(struct plan *plan, bool replay)
{
	g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct piece));
	g_autoptr(GPtrArray) counters =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
	struct solver solver = { .plan = plan, .counters = counters };
	unsigned int nr_blocks = plan->gpu->chip->nr_blocks;

	for (unsigned int i = 0; i < nr_blocks; i++)
		solver.grid[i] = g_ptr_array_new();

	for_each_item(struct event_set, set, plan->sets) {
		struct piece all = { set, (struct need *)set->needs->data, set->needs->len, 0 };

		if (all.nr_needs)
			cut(&solver, pieces, all, replay);
	}
	g_array_sort(pieces, largest_first);
	for_each_element(const struct piece, piece, pieces) {
		/* Every block has the two counters that the widest single event takes. */
		if (!place(&solver, piece->set, piece->needs, piece->nr_needs))
			g_assert_not_reached();
	}

	for (unsigned int i = 0; i < nr_blocks; i++) {
		unsigned int first = plan->groups->len;

		for (unsigned int pass = 0; pass < solver.grid[i]->len; pass++) {
			struct group *group = solver.grid[i]->pdata[pass];

			if (group->counters->len)
				g_ptr_array_add(plan->groups, group);
			else
				group_free(group);
		}
		for (unsigned int j = first; j < plan->groups->len; j++)
			((struct group *)plan->groups->pdata[j])->turns = plan->groups->len - first;
		g_ptr_array_unref(solver.grid[i]);
	}
}
