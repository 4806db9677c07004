// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <util/demangle.h>

#include "bind.h"
#include "groups.h"

const char *const label_names[] = {
	[LABEL_KERNEL] = "kernel",
	[LABEL_REGION] = "region",
	[LABEL_PROCESS] = "process",
	[BY_NOTHING] = NULL,
};

void group_release(struct dispatch_group *group)
{
	g_clear_pointer(&group->frame, frame_free);
	g_clear_pointer(&group->totals, frame_free);
}

static void free_group(void *data)
{
	struct dispatch_group *group = data;

	group_release(group);
	g_array_unref(group->rows);
	g_free(group);
}

/* Enough of a group to rank it. There is one for each label, and the first for none. */
struct tally {
	const char *name;
	double ns;
};

static struct tally *tally_of(const struct grouping *grouping, struct tally *tallies, size_t row)
{
	const struct frame *frame = grouping->gpu->counts;
	enum label by = grouping->by;
	const char *label = by == BY_NOTHING ? NULL : frame_label(frame, by, row);
	struct tally *tally = label ? &tallies[size_at(frame->label_ids[by], row) + 1] : tallies;

	if (label && !tally->name) {
		g_autofree char *demangled = by == LABEL_KERNEL ? demangle_kernel(label) : NULL;

		tally->name = frame_string(frame, demangled ?: label);
	}
	return tally;
}

static int most_time_first(const void *first, const void *second)
{
	const struct tally *a = *(void *const *)first, *b = *(void *const *)second;

	return (a->ns < b->ns) - (a->ns > b->ns);
}

/* Returns one tally for each name, since a dump may spell one kernel in two ways. */
static GPtrArray *rank_tallies(const struct grouping *grouping, struct tally *tallies)
{
	const struct frame *frame = grouping->gpu->counts;
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	/* A frame keeps each of its strings once, so their addresses tell them apart. */
	g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
	GPtrArray *ranked = g_ptr_array_new();

	for (size_t row = 0; frame_has_dispatches(frame) && row < frame->nr_rows; row++) {
		struct tally *own = tally_of(grouping, tallies, row);
		struct tally *tally = g_hash_table_lookup(by_name, own->name);

		if (!tally) {
			tally = own;
			g_hash_table_insert(by_name, (char *)tally->name, tally);
			g_ptr_array_add(ranked, tally);
		}
		if (start && end)
			tally->ns += fmax(column_get(end, row) - column_get(start, row), 0);
	}
	/* The sort is stable: of equals, the one that ran first stays ahead. */
	g_ptr_array_sort(ranked, most_time_first);
	return ranked;
}

static struct dispatch_group *add_group(struct grouping *grouping, const struct tally *tally)
{
	struct dispatch_group *group = g_new0(struct dispatch_group, 1);

	group->grouping = grouping;
	group->has_label = tally->name;
	group->name = tally->name;
	if (grouping->by == BY_NOTHING)
		group->name = "(all dispatches)";
	else if (!tally->name)
		group->name = frame_printf(grouping->gpu->counts, "(no %s)",
					   label_names[grouping->by]);
	group->rows = g_array_new(false, false, sizeof(size_t));
	group->ns = tally->ns;
	g_ptr_array_add(grouping->groups, group);
	return group;
}

struct grouping *grouping_new_top(const struct run_gpu *gpu, enum label by, unsigned int most)
{
	const struct frame *frame = gpu->counts;
	size_t nr_labels = by == BY_NOTHING ? 0 : frame_nr_labels(frame, by);
	g_autofree struct tally *tallies = g_new0(struct tally, nr_labels + 1);
	g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
	struct grouping *grouping = g_new(struct grouping, 1);
	g_autoptr(GPtrArray) ranked = NULL;

	*grouping = (struct grouping){ gpu, by, g_ptr_array_new_with_free_func(free_group),
				       .adder = adder_new(gpu) };
	ranked = rank_tallies(grouping, tallies);
	grouping->nr_groups = ranked->len;
	g_ptr_array_set_size(ranked, MIN(ranked->len, most));
	for_each_item(const struct tally, tally, ranked)
		g_hash_table_insert(by_name, (char *)tally->name, add_group(grouping, tally));

	for (size_t row = 0; ranked->len && row < frame->nr_rows; row++) {
		struct dispatch_group *group =
			g_hash_table_lookup(by_name, tally_of(grouping, tallies, row)->name);

		if (group)
			g_array_append_val(group->rows, row);
	}
	return grouping;
}

struct grouping *grouping_new(const struct run_gpu *gpu, enum label by)
{
	return grouping_new_top(gpu, by, UINT_MAX);
}

void grouping_free(struct grouping *grouping)
{
	g_ptr_array_unref(grouping->groups);
	adder_free(grouping->adder);
	g_free(grouping);
}

const struct frame *group_frame(struct dispatch_group *group)
{
	const struct frame *all = group->grouping->gpu->counts;

	if (group->rows->len == all->nr_rows)
		return all;
	group->frame = group->frame ?: frame_subset(all, group->rows);
	return group->frame;
}

const struct frame *group_totals(struct dispatch_group *group)
{
	group->totals = group->totals ?: adder_sum(group->grouping->adder, group_frame(group));
	return group->totals;
}

struct value group_total(struct dispatch_group *group, enum calc_dialect dialect,
			 const char *formula)
{
	struct scope scope = { group->grouping->gpu, group_totals(group), .norm = NORM_KERNEL };
	g_autoptr(GError) error = NULL;
	g_autoptr(Calc) calc = calc_parse(formula, dialect, &error);

	if (!calc)
		return (struct value){ .reason = frame_string(scope.frame, error->message) };
	return eval_value(&scope, calc);
}
