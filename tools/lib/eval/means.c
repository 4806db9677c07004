// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "means.h"

#include <run/estimate.h>

#include "bind.h"

/* The counts that one column has for one kernel and launch size. */
struct tally {
	double first;
	long double sum;
	size_t count;
};

/* Whether each column has counts, yet no dispatch has them all. */
static bool took_turns(const struct frame *frame, const GPtrArray *columns)
{
	for_each_item(const struct column, column, columns)
		if (!column->nr_values)
			return false;
	for (size_t row = 0; row < frame->nr_rows; row++) {
		bool is_whole = true;

		for_each_item(const struct column, column, columns)
			is_whole &= !isnan(column_get(column, row));
		if (is_whole)
			return false;
	}
	return true;
}

/* Gives @means a row for each kernel and launch size. Returns that of each row of @frame. */
static size_t *add_sizes(struct frame *means, const struct frame *frame)
{
	const struct column *grids = frame_find(frame, "Grid_Size", NULL, NULL);
	const struct column *workgroups = frame_find(frame, "Workgroup_Size", NULL, NULL);
	g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
	g_autoptr(Estimate) sizes = estimate_new(0);
	size_t *places = g_new(size_t, frame->nr_rows);

	for (size_t row = 0; row < frame->nr_rows; row++) {
		struct launch_size *size =
			estimate_size(sizes, size_at(frame->label_ids[LABEL_KERNEL], row),
				      size_at(grids, row), size_at(workgroups, row));

		if (!g_hash_table_contains(known, size)) {
			g_hash_table_insert(known, size, GSIZE_TO_POINTER(means->nr_rows));
			frame_add_dispatch(means, frame_label(frame, LABEL_KERNEL, row), row);
		}
		places[row] = GPOINTER_TO_SIZE(g_hash_table_lookup(known, size));
	}
	return places;
}

/* Returns whether the counts behind each mean are all the same. */
static bool add_means(struct frame *means, const struct column *from, const size_t *places)
{
	g_autofree struct tally *tallies = g_new0(struct tally, means->nr_rows);
	struct column *column = frame_column_like(means, from);
	bool are_same = true;

	for (size_t row = 0; row < from->frame->nr_rows; row++) {
		struct tally *tally = &tallies[places[row]];
		double number = column_get(from, row);

		if (isnan(number))
			continue;
		if (!tally->count++)
			tally->first = number;
		tally->sum += number;
		are_same &= number == tally->first;
	}
	for (size_t row = 0; row < means->nr_rows; row++)
		if (tallies[row].count)
			column_set(column, row, tallies[row].sum / tallies[row].count);
	return are_same;
}

/* Fills @series->rows from the means of @columns, unless those give no value either. */
static void eval_means(const struct scope *scope, const struct calc *calc, const GPtrArray *columns,
		       struct series *series, bool *has_spread)
{
	const struct frame *frame = scope->frame;
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	struct frame *means = frame_new_from(frame);
	g_autofree size_t *places = add_sizes(means, frame);
	struct value *value = &series->value;
	struct scope inner = *scope;
	struct series of_means;
	size_t nr_known = 0;
	bool are_same = true;

	if (start)
		add_means(means, start, places);
	for_each_item(const struct column, column, columns) {
		are_same &= add_means(means, column, places);
		value->coverage = MIN(value->coverage, (double)column->nr_values / frame->nr_rows);
	}
	inner.frame = means;
	of_means = eval_formula(&inner, calc);
	if (of_means.rows) {
		series->rows = g_new(double, frame->nr_rows);
		for (size_t row = 0; row < frame->nr_rows; row++) {
			series->rows[row] = of_means.rows[places[row]];
			nr_known += !isnan(series->rows[row]);
		}
		value->coverage = MIN(value->coverage, (double)nr_known / frame->nr_rows);
		*has_spread = are_same;
	}
	g_free(of_means.rows);
	frame_free(means);
}

struct series eval_with_means(const struct scope *scope, const struct calc *calc, bool *has_spread)
{
	g_autoptr(GPtrArray) used = g_ptr_array_new();
	struct scope inner = *scope;
	struct series series;

	inner.used = used;
	series = eval_formula(&inner, calc);
	if (!series.rows && !scope->gpu->run->imported && frame_has_dispatches(scope->frame) &&
	    took_turns(scope->frame, used))
		eval_means(scope, calc, used, &series, has_spread);
	return series;
}
