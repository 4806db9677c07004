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

/* @by_name has the groups so far. A dump may spell one kernel in two ways. */
static struct dispatch_group *group_of(struct grouping *grouping, GHashTable *by_name,
				       const char *label)
{
	const struct frame *frame = grouping->gpu->counts;
	g_autofree char *demangled = grouping->by == LABEL_KERNEL ? demangle_kernel(label) : NULL;
	const char *name = frame_string(frame, demangled ?: label);
	struct dispatch_group *group = g_hash_table_lookup(by_name, name);

	if (group)
		return group;
	group = g_new0(struct dispatch_group, 1);
	group->grouping = grouping;
	group->has_label = label;
	group->name = name ?:
			      grouping->by == BY_NOTHING ?
			      "(all dispatches)" :
			      frame_printf(frame, "(no %s)", label_names[grouping->by]);
	group->rows = g_array_new(false, false, sizeof(size_t));
	g_hash_table_insert(by_name, (char *)name, group);
	g_ptr_array_add(grouping->groups, group);
	return group;
}

static int most_time_first(const void *first, const void *second)
{
	const struct dispatch_group *a = *(void *const *)first, *b = *(void *const *)second;

	return (a->ns < b->ns) - (a->ns > b->ns);
}

struct grouping *grouping_new(const struct run_gpu *gpu, enum label by)
{
	const struct frame *frame = gpu->counts;
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	/* A frame keeps each of its strings once, so their addresses tell them apart. */
	g_autoptr(GHashTable) by_label = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
	struct grouping *grouping = g_new(struct grouping, 1);

	*grouping = (struct grouping){ gpu, by, g_ptr_array_new_with_free_func(free_group),
				       adder_new(gpu) };
	for (size_t row = 0; frame_has_dispatches(frame) && row < frame->nr_rows; row++) {
		const char *label = by == BY_NOTHING ? NULL : frame_label(frame, by, row);
		struct dispatch_group *group = g_hash_table_lookup(by_label, label);

		if (!group) {
			group = group_of(grouping, by_name, label);
			g_hash_table_insert(by_label, (char *)label, group);
		}
		g_array_append_val(group->rows, row);
		if (start && end)
			group->ns += fmax(column_get(end, row) - column_get(start, row), 0);
	}
	/* The sort is stable: of equals, the one that ran first stays ahead. */
	g_ptr_array_sort(grouping->groups, most_time_first);
	return grouping;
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
