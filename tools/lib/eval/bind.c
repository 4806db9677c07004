// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <catalog/formula.h>
#include <math.h>
#include <string.h>
#include <util/text.h>

#include "bind.h"

/**
 * struct source - where one counter of a metric is read from
 * @counter: the counter
 * @columns: its column, or those of its instances
 * @divisor: what their sum, or their extreme, is divided by
 */
struct source {
	struct formula_counter counter;
	GPtrArray *columns;
	double divisor;
};

/**
 * struct metric - one of the catalog's formulas, being evaluated
 * @scope: where
 * @smaller: see run_layout()
 * @layouts: the answers of run_layout() so far, for each value of @smaller
 * @sources: each struct source
 * @row: the current one
 */
struct metric {
	const struct scope *scope;
	bool smaller;
	struct formula_layout *layouts[2][AMDGPU_PERF_MAX_BLOCKS];
	GArray *sources;
	size_t row;
};

static bool is_level(const struct scope *scope, const char *name)
{
	struct catalog_match match;

	return scope->catalog && catalog_lookup(scope->catalog, name, &match, NULL) &&
	       match.entry->kind == CATALOG_LEVEL && !match.accumulated;
}

char *lookup_level_of(const struct scope *scope, const char *name)
{
	g_autofree char *level = NULL;

	if (!g_str_has_suffix(name, FRAME_INTEGRAL))
		return NULL;
	level = g_strndup(name, strlen(name) - strlen(FRAME_INTEGRAL));
	return is_level(scope, level) ? g_steal_pointer(&level) : NULL;
}

/* A run has a level's integral under the level's name; in a dump that column means nothing. */
static char *column_name(const struct scope *scope, const char *name)
{
	if (!scope->is_dump)
		return lookup_level_of(scope, name) ?: g_strdup(name);
	return g_strconcat(name, is_level(scope, name) ? FRAME_INTEGRAL : "", NULL);
}

/* The file that a row's columns are read from: its level's, if the dump has such a file. */
static char *file_of(const struct scope *scope)
{
	g_autofree char *integral = g_strconcat(scope->level, FRAME_INTEGRAL, NULL);
	const struct column *column = integral ? frame_find(scope->frame, integral, NULL, NULL) :
						 NULL;

	return column ? column->level : NULL;
}

static unsigned int votes(GHashTable *tally, const struct column *column)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(tally, GUINT_TO_POINTER(column->group)));
}

GHashTable *lookup_tally(const struct scope *scope, const GPtrArray *names)
{
	GHashTable *tally = g_hash_table_new(NULL, NULL);
	const char *file = file_of(scope);

	for (unsigned int i = 0; i < names->len; i++) {
		g_autofree char *name = column_name(scope, names->pdata[i]);
		const struct column *column = NULL;

		/* A run's times are those of all its groups. */
		if (!scope->is_dump && frame_is_attribute(name))
			continue;
		while ((column = frame_find(scope->frame, name, file, column)))
			g_hash_table_insert(tally, GUINT_TO_POINTER(column->group),
					    GUINT_TO_POINTER(votes(tally, column) + 1));
	}
	return tally;
}

/* Ties go the same way for every name, so that a formula stays within one group. */
static bool is_better(GHashTable *tally, const char *name, const struct column *column,
		      const struct column *best)
{
	if (!column->nr_values != !best->nr_values)
		return column->nr_values;
	if (votes(tally, column) != votes(tally, best))
		return votes(tally, column) > votes(tally, best);
	if (column->coverage != best->coverage && (column->coverage == 1 || best->coverage == 1))
		return column->coverage == 1;
	if (column->group != best->group)
		return column->group < best->group;
	/* A dump may have X and X_sum from different runs of the application. */
	return !g_ascii_strcasecmp(column->name, name) && g_ascii_strcasecmp(best->name, name);
}

const struct column *lookup_column(const struct scope *scope, const char *name, GHashTable *tally)
{
	g_autofree char *wanted = column_name(scope, name);
	const struct column *column = NULL, *best = NULL;
	const char *file = file_of(scope);

	while ((column = frame_find(scope->frame, wanted, file, column)))
		if (!best || is_better(tally, wanted, column, best))
			best = column;
	return best;
}

char *lookup_why_empty(const struct column *column)
{
	return g_strdup(column->reason) ?: g_strdup_printf("%s has no value", column->name);
}

static char *why_missing(const struct scope *scope, const char *name)
{
	g_autofree char *wanted = column_name(scope, name);
	g_autofree char *key = frame_key(name);

	if (!scope->is_dump && frame_is_attribute(name))
		return g_strdup_printf(
			"%s belongs to a dispatch, which a GPU's counters do not see", name);
	if (!strcmp(key, "SQ_ACCUM_PREV_HIRES"))
		return g_strdup_printf("%s means nothing in a row without a coll_level", name);
	if (!scope->is_dump)
		return g_strdup_printf("the run did not count %s", wanted);
	if (g_str_has_suffix(wanted, FRAME_INTEGRAL))
		return g_strdup_printf("the dump has no SQ_ACCUM_PREV_HIRES of %.*s",
				       (int)(strlen(wanted) - strlen(FRAME_INTEGRAL)), wanted);
	if (file_of(scope))
		return g_strdup_printf("%s.csv has no column %s", file_of(scope), name);
	return g_strdup_printf("the dump has no column %s", name);
}

static const struct formula_layout *layout_of(struct metric *metric,
					      const struct amdgpu_perf_block *block)
{
	const struct amdgpu_perf_chip *chip = catalog_chip(metric->scope->catalog);
	struct formula_layout **layout = &metric->layouts[metric->smaller][block - chip->blocks];

	if (!*layout) {
		*layout = g_new(struct formula_layout, 1);
		run_layout(metric->scope->gpu, block, metric->smaller, *layout);
	}
	return *layout;
}

static void give_layout(void *data, const struct amdgpu_perf_block *block,
			struct formula_layout *layout)
{
	*layout = *layout_of(data, block);
}

static void clear_source(void *data)
{
	g_ptr_array_unref(((struct source *)data)->columns);
}

static void metric_clear(struct metric *metric)
{
	for (size_t i = 0; i < AMDGPU_PERF_MAX_BLOCKS; i++) {
		g_free(metric->layouts[0][i]);
		g_free(metric->layouts[1][i]);
	}
	g_clear_pointer(&metric->sources, g_array_unref);
}

static char *counter_name(const struct formula_counter *counter)
{
	static const char *const
		suffixes[] = { [FORMULA_SUM] = "", [FORMULA_MAX] = "_max", [FORMULA_MIN] = "_min" };

	if (counter->instance >= 0)
		return g_strdup_printf("%s[%d]", counter->event->name, counter->instance);
	return g_strconcat(counter->event->name, suffixes[counter->reduction], NULL);
}

static bool add_column(const struct scope *scope, const struct formula_counter *counter,
		       GHashTable *tally, struct source *source)
{
	g_autofree char *name = counter_name(counter);
	const struct column *column = lookup_column(scope, name, tally);

	if (column)
		g_ptr_array_add(source->columns, (void *)column);
	return column;
}

static bool find_source(struct metric *metric, GHashTable *tally, struct source *source)
{
	const struct amdgpu_perf_block *block = source->counter.event->block;
	const struct formula_layout *layout = layout_of(metric, block);
	struct formula_counter part = { .event = source->counter.event };
	const struct scope *scope = metric->scope;
	unsigned int live = 0;
	bool whole = true;

	if (add_column(scope, &source->counter, tally, source))
		return true;
	if (source->counter.instance >= 0)
		return false;
	for (; part.instance < (int)amdgpu_perf_shape_size(&layout->shape); part.instance++) {
		live += layout->live[part.instance];
		if (layout->live[part.instance])
			whole = whole && add_column(scope, &part, tally, source);
	}
	if (whole && live)
		return true;

	/* Dumps have only the sum of the XCCs' clocks. Omniperf too takes their mean instead. */
	g_ptr_array_set_size(source->columns, 0);
	part.instance = -1;
	source->divisor = live;
	return (live == 1 ||
		(scope->is_dump && run_has_layouts(scope->gpu) && !strcmp(block->name, "GRBM"))) &&
	       add_column(scope, &part, tally, source);
}

static bool give_count(void *data, const struct formula_counter *counter, double *count,
		       GError **error)
{
	struct metric *metric = data;

	for (unsigned int i = 0; i < metric->sources->len; i++) {
		const struct source *source = &g_array_index(metric->sources, struct source, i);

		if (source->counter.event != counter->event ||
		    source->counter.instance != counter->instance ||
		    source->counter.reduction != counter->reduction)
			continue;
		for (unsigned int j = 0; j < source->columns->len; j++) {
			double value = column_get(source->columns->pdata[j], metric->row);

			if (isnan(value)) {
				g_autofree char *why = lookup_why_empty(source->columns->pdata[j]);

				g_set_error_literal(error, TEXT_ERROR, 0, why);
				return false;
			}
			*count = !j				   ? value :
				 counter->reduction == FORMULA_MAX ? MAX(*count, value) :
				 counter->reduction == FORMULA_MIN ? MIN(*count, value) :
								     *count + value;
		}
		*count /= source->divisor;
		return true;
	}
	g_set_error(error, TEXT_ERROR, 0, "%s was not counted", counter->event->name);
	return false;
}

/* Returns the tally of the groups, or NULL if a counter is missing. */
static GHashTable *find_sources(struct metric *metric, const GArray *counters,
				struct outcome *outcome)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) tally = NULL;

	for (unsigned int i = 0; i < counters->len; i++)
		g_ptr_array_add(names,
				counter_name(&g_array_index(counters, struct formula_counter, i)));
	tally = lookup_tally(metric->scope, names);
	metric->sources = g_array_new(false, false, sizeof(struct source));
	g_array_set_clear_func(metric->sources, clear_source);

	for (unsigned int i = 0; i < counters->len; i++) {
		struct source source = { g_array_index(counters, struct formula_counter, i),
					 g_ptr_array_new(), 1 };
		bool found = find_source(metric, tally, &source);

		g_array_append_val(metric->sources, source);
		if (!found) {
			outcome->reason = why_missing(metric->scope, names->pdata[i]);
			return NULL;
		}
		for (unsigned int j = 0; j < source.columns->len; j++) {
			const struct column *column = source.columns->pdata[j];

			outcome->coverage = MIN(outcome->coverage, column->coverage);
			outcome->missed = outcome->missed ?: column->missed;
		}
	}
	return g_steal_pointer(&tally);
}

/* Where the GPU's size is not known, a value stands only if it is the same for two sizes. */
static bool eval_row(struct metric *metric, const struct formula *formula, double seconds,
		     bool sized, double *value, GError **error)
{
	struct formula_gpu gpu = { give_layout, give_count, metric, seconds };
	double other;
	bool same;

	if (!formula_eval(formula, &gpu, 1, value, error))
		return false;
	metric->smaller = true;
	same = sized || (formula_eval(formula, &gpu, 1, &other, NULL) &&
			 fabs(other - *value) <= 1e-12 * fabs(other));
	metric->smaller = false;
	if (!same)
		g_set_error_literal(
			error, TEXT_ERROR, 1,
			"depends on the GPU's size; give cu_per_gpu, se_per_gpu and num_xcd with --set");
	return same;
}

static bool eval_rows(struct metric *metric, const struct formula *formula, GHashTable *tally,
		      struct outcome *outcome)
{
	const struct column *start = lookup_column(metric->scope, FRAME_START, tally);
	const struct column *end = lookup_column(metric->scope, FRAME_END, tally);
	size_t nr_rows = metric->scope->frame->nr_rows;
	bool sized = run_has_layouts(metric->scope->gpu), any = false;

	outcome->value.rows = g_new(double, nr_rows);
	for (metric->row = 0; metric->row < nr_rows; metric->row++) {
		double *value = &outcome->value.rows[metric->row];
		g_autoptr(GError) error = NULL;
		double ns = 0;

		if (start && end)
			ns = column_get(end, metric->row) - column_get(start, metric->row);
		if (eval_row(metric, formula, ns > 0 ? ns / 1e9 : 0, sized, value, &error)) {
			any = true;
			continue;
		}
		*value = NAN;
		if (g_error_matches(error, TEXT_ERROR, 1)) {
			g_free(outcome->reason);
			outcome->reason = g_strdup(error->message);
			return false;
		}
		outcome->reason = outcome->reason ?: g_strdup(error->message);
	}
	return any;
}

static GArray *counters_of(struct metric *metric, const struct formula *formula, GError **error)
{
	struct formula_gpu gpu = { .layout = give_layout, .data = metric };

	return formula ? formula_counters(formula, &gpu, error) : NULL;
}

static char *why_unknown(const struct scope *scope, const char *name)
{
	g_autofree char *missing = why_missing(scope, name);
	g_autofree char *key = frame_key(name);

	if (g_str_has_prefix(key, "AMDGPU_"))
		return g_strconcat(missing, " in that spelling", NULL);
	if (frame_is_attribute(name) || g_str_has_suffix(key, FRAME_INTEGRAL) ||
	    g_str_has_prefix(key, "SQ_ACCUM_PREV"))
		return g_steal_pointer(&missing);
	if (!scope->catalog)
		return g_strconcat(missing, "; to compute a metric, name the chip with --chip",
				   NULL);
	return g_strdup_printf("%s has no event or metric %s", catalog_chip(scope->catalog)->name,
			       name);
}

bool lookup_metric(const struct scope *scope, const char *name, struct outcome *outcome)
{
	g_autoptr(Formula) formula = scope->catalog ? formula_new(scope->catalog, name, NULL) :
						      NULL;
	struct metric metric = { .scope = scope };
	g_autoptr(GHashTable) tally = NULL;
	g_autoptr(GArray) counters = NULL;
	g_autoptr(GError) error = NULL;
	bool ok;

	counters = counters_of(&metric, formula, &error);
	if (counters)
		tally = find_sources(&metric, counters, outcome);
	else
		outcome->reason = formula ? g_strdup(error->message) : why_unknown(scope, name);
	ok = tally && eval_rows(&metric, formula, tally, outcome);
	metric_clear(&metric);
	return ok;
}

int lookup_count_counters(const struct scope *scope, const char *name)
{
	g_autoptr(Formula) formula = formula_new(scope->catalog, name, NULL);
	struct metric metric = { .scope = scope };
	g_autoptr(GArray) counters = counters_of(&metric, formula, NULL);

	metric_clear(&metric);
	return counters ? (int)counters->len : -1;
}
