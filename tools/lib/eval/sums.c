// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Adds up the rows of a frame: counts are summed, and metrics are computed from the sums. */
#include <run/estimate.h>

#include "bind.h"

/* An estimate keeps a sum of each column for each launch size, and there may be many of both. */
#define COLUMNS_AT_ONCE 32

/**
 * struct adder - what is known of the names in a GPU's frames
 * @gpu: that GPU
 * @adds_up: for each name met so far, whether it does
 * @catalogs: those of all chips in turn, as far as one was needed
 */
struct adder {
	const struct run_gpu *gpu;
	GHashTable *adds_up;
	GPtrArray *catalogs;
};

struct adder *adder_new(const struct run_gpu *gpu)
{
	struct adder adder = { gpu, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
			       g_ptr_array_new_with_free_func((GDestroyNotify)catalog_free) };

	return g_memdup2(&adder, sizeof(adder));
}

void adder_free(struct adder *adder)
{
	g_hash_table_unref(adder->adds_up);
	g_ptr_array_unref(adder->catalogs);
	g_free(adder);
}

/* Without any [instance], and then without the suffix of an extreme or an integral. */
static struct formula *find_formula(const struct catalog *catalog, const char *name)
{
	static const char *const suffixes[] = { "_max", "_min", FRAME_INTEGRAL };
	g_autofree char *stem = g_strndup(name, strcspn(name, "["));
	struct formula *formula = formula_new(catalog, stem, NULL);
	char *last = strrchr(stem, '_');
	struct catalog_match match;

	for (size_t i = 0; !formula && last && i < ARRAY_SIZE(suffixes); i++) {
		if (g_ascii_strcasecmp(last, suffixes[i]))
			continue;
		*last = '\0';
		if (catalog_lookup(catalog, stem, &match, NULL) &&
		    match.entry->kind != CATALOG_METRIC)
			return formula_new(catalog, stem, NULL);
	}
	return formula;
}

/* A dump need not name its chip, and a name means the same kind of thing on all of them. */
static bool is_additive(struct adder *adder, const struct column *column)
{
	const struct run_gpu *gpu = adder->gpu;
	g_autofree char *key = frame_key(column->name);
	g_autoptr(Formula) formula = NULL;

	if (frame_is_attribute(key))
		return !strcmp(key, "Grid_Size");
	if (is_perf_spelling(key) || g_str_has_prefix(key, "SQ_ACCUM_PREV"))
		return true;
	formula = gpu->catalog ? find_formula(gpu->catalog, column->name) : NULL;
	for (unsigned int i = 0;
	     !formula && gpu->run->imported && column->is_count && amdgpu_perf_chips[i].name; i++) {
		if (i == adder->catalogs->len)
			g_ptr_array_add(adder->catalogs, catalog_new(&amdgpu_perf_chips[i]));
		formula = find_formula(adder->catalogs->pdata[i], column->name);
	}
	return formula && formula_is_additive(formula);
}

static bool adds_up(struct adder *adder, const struct column *column)
{
	if (!g_hash_table_contains(adder->adds_up, column->name))
		g_hash_table_insert(adder->adds_up, g_strdup(column->name),
				    GINT_TO_POINTER(is_additive(adder, column)));
	return g_hash_table_lookup(adder->adds_up, column->name);
}

/* Of an end timestamp, what is summed is the time since @start. */
struct term {
	const struct column *column;
	const struct column *start;
};

static const struct column *start_of(const struct column *end)
{
	const struct column *first = frame_find(end->frame, FRAME_START, end->level, NULL);

	for (const struct column *start = first; start;
	     start = frame_find(end->frame, FRAME_START, end->level, start))
		if (start->group == end->group)
			return start;
	return first;
}

uint64_t size_at(const struct column *column, size_t row)
{
	double size = column ? column_get(column, row) : 0;

	return size >= 0 && size < 0x1p63 ? size : 0;
}

static bool have_gaps(const struct term *terms, unsigned int nr_terms, size_t nr_rows)
{
	for (const struct term *term = terms; term < terms + nr_terms; term++)
		if (term->column->nr_values < nr_rows ||
		    (term->start && term->start->nr_values < nr_rows))
			return true;
	return false;
}

/* A dispatch that lacks a count is judged by its kernel and size, and an interval by its length. */
static void add_terms(const struct scope *scope, const struct term *terms, unsigned int nr_terms,
		      double origin, struct frame *sums)
{
	const struct frame *frame = scope->frame;
	const struct column *grids = frame_find(frame, "Grid_Size", NULL, NULL);
	const struct column *workgroups = frame_find(frame, "Workgroup_Size", NULL, NULL);
	const struct column *starts = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *ends = frame_find(frame, FRAME_END, NULL, NULL);
	g_autoptr(Estimate) estimate = estimate_new(nr_terms);
	bool has_gaps = have_gaps(terms, nr_terms, frame->nr_rows);
	bool are_periods = !frame_has_dispatches(frame);
	double covered[COLUMNS_AT_ONCE] = {}, length = 0;

	for (size_t row = 0; row < frame->nr_rows; row++) {
		uint64_t ns = size_at(ends, row) - size_at(starts, row);
		struct launch_size *size;

		/* Each size takes memory, and sizes matter only where there is a gap to fill. */
		if (!has_gaps)
			size = estimate_size(estimate, 0, 0, 0);
		else if (are_periods)
			size = estimate_size(estimate, 0, ns, 0);
		else
			size = estimate_size(estimate, size_at(frame->label_ids[LABEL_KERNEL], row),
					     size_at(grids, row), size_at(workgroups, row));

		estimate_add_dispatch(size);
		length += MAX(ns, 1);
		for (unsigned int i = 0; i < nr_terms; i++) {
			struct value cell = column_cell(terms[i].column, row);

			if (terms[i].start)
				cell.number -= column_get(terms[i].start, row);
			if (isnan(cell.number) && !value_has_ended(&cell))
				continue;
			covered[i] += cell.coverage * MAX(ns, 1);
			estimate_add_value(size, i, &cell);
		}
	}
	for (unsigned int i = 0; i < nr_terms; i++) {
		struct value total = estimate_total(estimate, i);

		if (total.reason)
			total.reason = value_has_ended(&total) ? total.reason :
								 why_empty(scope, terms[i].column);
		else if (!isfinite(total.number))
			total.reason = "the sum is too large";
		if (are_periods)
			total.coverage = covered[i] / length;
		total.number += terms[i].start ? origin : 0;
		column_set_cell(frame_column_like(sums, terms[i].column), 0, &total);
	}
}

/* A value that is no sum: @scope has the sums, and @column is the one that was not added up. */
static struct value compute(const struct scope *scope, const struct column *column)
{
	const char *rows = frame_has_dispatches(column->frame) ? "dispatches" : "intervals";
	const struct catalog *catalog = scope->gpu->catalog;
	g_autoptr(Formula) formula = catalog ? formula_new(catalog, column->name, NULL) : NULL;
	struct series series = SERIES_INIT;
	struct value value = { .number = NAN };

	if (formula && eval_metric(scope, column->name, &series))
		return series_value(series);
	g_free(series.rows);
	if (column->frame->nr_rows == 1)
		value = column_cell(column, 0);
	if (!isnan(value.number))
		return value;
	if (!column->nr_values)
		value.reason = why_empty(scope, column);
	else if (formula)
		value.reason = frame_printf(scope->frame,
					    "a total of %s is computed from its events: %s",
					    column->name, series.value.reason);
	else
		value.reason = frame_printf(scope->frame, "%s is not known to add up over %s%s",
					    column->name, rows,
					    catalog || !column->is_count ?
						    "" :
						    "; name the chip with --chip");
	return value;
}

static void add_metrics(const struct run_gpu *gpu, const GPtrArray *columns, struct frame *sums)
{
	g_autofree struct value *values = g_new(struct value, columns->len);

	for (unsigned int i = 0; i < columns->len; i++) {
		const struct column *column = columns->pdata[i];

		values[i] = compute(&(struct scope){ gpu, sums, .level = column->level }, column);
	}
	/* Only now, so that no formula takes another's result for a count. */
	for (unsigned int i = 0; i < columns->len; i++)
		column_set_cell(frame_column_like(sums, columns->pdata[i]), 0, &values[i]);
}

struct frame *adder_sum(struct adder *adder, const struct frame *frame)
{
	double origin = frame_has_dispatches(frame) ? 0 : frame_time(frame, FRAME_START, 0);
	g_autoptr(GArray) terms = g_array_new(false, false, sizeof(struct term));
	g_autoptr(GPtrArray) metrics = g_ptr_array_new();
	struct scope scope = { .gpu = adder->gpu, .frame = frame };
	struct frame *sums = frame_new_from(frame);

	sums->nr_rows = 1;
	for_each_item(const struct column, column, frame->columns) {
		g_autofree char *key = frame_key(column->name);
		struct term term = { column, strcmp(key, FRAME_END) ? NULL : start_of(column) };

		if (!strcmp(key, FRAME_START))
			column_set(frame_column_like(sums, column), 0, origin);
		else if (term.start || adds_up(adder, column))
			g_array_append_val(terms, term);
		else
			g_ptr_array_add(metrics, (void *)column);
	}
	for (unsigned int i = 0; i < terms->len; i += COLUMNS_AT_ONCE)
		add_terms(&scope, &g_array_index(terms, struct term, i),
			  MIN(terms->len - i, COLUMNS_AT_ONCE), origin, sums);
	add_metrics(adder->gpu, metrics, sums);
	return sums;
}
