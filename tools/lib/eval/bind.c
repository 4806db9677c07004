// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Binds the catalog's formulas to the columns of a frame, and computes them. */
#include "bind.h"

/* A counter of a formula is the sum or extreme of columns @first to @end, over @divisor. */
struct source {
	struct formula_counter counter;
	unsigned int first;
	unsigned int end;
	double divisor;
};

/**
 * struct binding - one formula on one GPU
 * @scope: where
 * @formula: what, if it is from binding_new()
 * @reason: likewise, why it can have no value; or NULL
 * @sources: each struct source
 * @columns: all that they read
 * @start: when each row began, or NULL
 * @end: when it ended for the group that has most of @columns, or NULL
 * @row: the one being computed
 * @smaller: see run_layout()
 */
struct binding {
	struct scope scope;
	const struct formula *formula;
	const char *reason;
	GArray *sources;
	GPtrArray *columns;
	const struct column *start;
	const struct column *end;
	size_t row;
	bool smaller;
};

static void unbind(struct binding *binding)
{
	g_clear_pointer(&binding->sources, g_array_unref);
	g_clear_pointer(&binding->columns, g_ptr_array_unref);
}

static bool add_column(struct binding *binding, const struct formula_counter *counter,
		       GHashTable *votes)
{
	g_autofree char *name = counter_name(counter);
	const struct column *column = find_column(&binding->scope, name, votes);

	if (column)
		g_ptr_array_add(binding->columns, (void *)column);
	return column;
}

/* Takes the counter's own column, or else those of all its instances. */
static bool find_source(struct binding *binding, GHashTable *votes, struct source *source)
{
	struct formula_counter part = { source->counter.event, source->counter.accum, 0,
					FORMULA_SUM };
	const struct run_gpu *gpu = binding->scope.gpu;
	const struct formula_layout *layout = run_layout(gpu, part.event->block, false);
	unsigned int live = 0;
	bool whole = true;

	if (add_column(binding, &source->counter, votes))
		return true;
	if (source->counter.instance >= 0)
		return false;
	for (; part.instance < (int)amdgpu_perf_shape_size(&layout->shape); part.instance++) {
		live += layout->live[part.instance];
		if (layout->live[part.instance])
			whole = whole && add_column(binding, &part, votes);
	}
	if (whole && live)
		return true;

	/* Dumps have only the sum of the XCCs' clocks. Omniperf too takes their mean instead. */
	g_ptr_array_set_size(binding->columns, source->first);
	part.instance = -1;
	source->divisor = live;
	return (live == 1 || (gpu->run->imported && run_has_layouts(gpu) &&
			      !strcmp(part.event->block->name, "GRBM"))) &&
	       add_column(binding, &part, votes);
}

/* Gives @value the coverage of the counts, or the reason why one is missing. */
static bool bind(struct binding *binding, const struct formula *formula, struct value *value)
{
	const struct scope *scope = &binding->scope;
	g_autoptr(GPtrArray) names = string_list_new();
	g_autoptr(GHashTable) votes = NULL;
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) counters = run_counters(scope->gpu, formula, &error);

	binding->sources = g_array_new(false, false, sizeof(struct source));
	binding->columns = g_ptr_array_new();
	if (!counters) {
		value->reason = frame_string(scope->frame, error->message);
		return false;
	}
	for_each_element(const struct formula_counter, counter, counters)
		g_ptr_array_add(names, counter_name(counter));
	votes = count_votes(scope, names);
	for_each_element(const struct formula_counter, counter, counters) {
		struct source source = { *counter, .first = binding->columns->len, .divisor = 1 };

		if (!find_source(binding, votes, &source)) {
			value->reason = why_missing(scope, names->pdata[binding->sources->len]);
			return false;
		}
		source.end = binding->columns->len;
		g_array_append_val(binding->sources, source);
	}
	/* A rate is over the time of the counts that were really taken. */
	for_each_item(const struct column, column, binding->columns) {
		scope_use(scope, column, value);
		add_vote(votes, column);
	}
	binding->start = find_column(scope, FRAME_START, votes);
	binding->end = find_column(scope, FRAME_END, votes);
	if (binding->end && formula_uses_duration(formula))
		scope_use(scope, binding->end, value);
	return true;
}

static void give_layout(void *data, const struct amdgpu_perf_block *block,
			struct formula_layout *layout)
{
	const struct binding *binding = data;

	*layout = *run_layout(binding->scope.gpu, block, binding->smaller);
}

static bool give_count(void *data, const struct formula_counter *counter, double *count,
		       GError **error)
{
	const struct binding *binding = data;

	for_each_element(const struct source, source, binding->sources) {
		if (!formula_same_counter(&source->counter, counter))
			continue;
		for (unsigned int i = source->first; i < source->end; i++) {
			const struct column *column = binding->columns->pdata[i];
			double number = column_get(column, binding->row);

			if (isnan(number))
				return set_error(error, "%s", why_empty(&binding->scope, column));
			*count = i == source->first ?
					 number :
					 formula_merge(counter->reduction, *count, number);
		}
		*count /= source->divisor;
		return true;
	}
	return set_error(error, "%s was not counted", counter->event->name);
}

static struct formula_gpu at_row(struct binding *binding, size_t row)
{
	double ns = 0;

	binding->row = row;
	if (binding->start && binding->end)
		ns = column_get(binding->end, row) - column_get(binding->start, row);
	return (struct formula_gpu){ give_layout, give_count, binding, ns > 0 ? ns / 1e9 : 0 };
}

struct binding *binding_new(const struct run_gpu *gpu, const struct frame *frame,
			    const struct formula *formula)
{
	struct binding *binding = g_new0(struct binding, 1);
	struct value value = {};

	binding->scope = (struct scope){ .gpu = gpu, .frame = frame };
	binding->formula = formula;
	bind(binding, formula, &value);
	binding->reason = value.reason;
	return binding;
}

void binding_free(struct binding *binding)
{
	unbind(binding);
	g_free(binding);
}

const char *binding_reason(const struct binding *binding)
{
	return binding->reason;
}

struct value binding_value(struct binding *binding, size_t row)
{
	struct value value = { .coverage = 1, .reason = binding->reason };
	struct formula_gpu gpu = at_row(binding, row);
	g_autoptr(GError) error = NULL;

	for_each_item(const struct column, column, binding->columns) {
		struct value cell = column_cell(column, row);

		value.reason = value.reason ?: cell.reason;
		value_depend_on(&value, &cell);
	}
	if (!value.reason && !formula_eval(binding->formula, &gpu, 1, &value.number, &error))
		value.reason = frame_string(binding->scope.frame, error->message);
	return value.reason ? (struct value){ .reason = value.reason } : value;
}

/* Where the GPU's size is not known, a value stands only if a smaller GPU would have it too. */
static bool holds_for_any_size(struct binding *binding, const struct formula *formula,
			       const struct formula_gpu *gpu, double number)
{
	double other;
	bool same;

	binding->smaller = true;
	same = formula_eval(formula, gpu, 1, &other, NULL) &&
	       fabs(other - number) <= 1e-12 * fabs(other);
	binding->smaller = false;
	return same;
}

/* The column that has no number in @row, or NULL. One that has none at all comes first. */
static const struct column *find_gap(const struct binding *binding, size_t row)
{
	const struct column *gap = NULL;

	for_each_item(const struct column, column, binding->columns) {
		if (!column->nr_values)
			return column;
		if (!gap && isnan(column_get(column, row)))
			gap = column;
	}
	return gap;
}

static bool eval_rows(struct binding *binding, const struct formula *formula, struct series *series)
{
	const struct frame *frame = binding->scope.frame;
	bool sized = run_has_layouts(binding->scope.gpu), any = false;
	const char **reason = &series->value.reason;
	const struct column *first_gap = NULL;

	series->rows = g_new(double, frame->nr_rows);
	for (size_t row = 0; row < frame->nr_rows; row++) {
		const struct column *gap = find_gap(binding, row);
		struct formula_gpu gpu = at_row(binding, row);
		g_autoptr(GError) error = NULL;

		if (gap) {
			series->rows[row] = NAN;
			first_gap = first_gap ?: gap;
		} else if (!formula_eval(formula, &gpu, 1, &series->rows[row],
					 *reason ? NULL : &error)) {
			series->rows[row] = NAN;
			*reason = *reason ?: frame_string(frame, error->message);
		} else if (sized || holds_for_any_size(binding, formula, &gpu, series->rows[row])) {
			any = true;
		} else {
			*reason =
				"depends on the GPU's size; give cu_per_gpu, se_per_gpu and num_xcd with --set";
			return false;
		}
	}
	if (first_gap && !*reason)
		*reason = why_empty(&binding->scope, first_gap);
	return any;
}

static const char *why_unknown(const struct scope *scope, const char *name)
{
	const char *missing = why_missing(scope, name);
	g_autofree char *key = frame_key(name);

	if (is_perf_spelling(name))
		return frame_printf(scope->frame, "%s in that spelling", missing);
	if (frame_is_attribute(name) || g_str_has_suffix(key, FRAME_INTEGRAL) ||
	    g_str_has_prefix(key, "SQ_ACCUM_PREV"))
		return missing;
	if (!scope->gpu->catalog)
		return frame_printf(scope->frame,
				    "%s; to compute a metric, name the chip with --chip", missing);
	return frame_printf(scope->frame, "%s has no event or metric %s",
			    catalog_chip(scope->gpu->catalog)->name, name);
}

bool eval_metric(const struct scope *scope, const char *name, struct series *series)
{
	const struct catalog *catalog = scope->gpu->catalog;
	const char *text = run_formula(scope->gpu, name) ?: name;
	g_autoptr(Formula) formula = catalog ? formula_new(catalog, text, NULL) : NULL;
	struct binding binding = { .scope = *scope };
	bool ok = formula && bind(&binding, formula, &series->value) &&
		  eval_rows(&binding, formula, series);

	if (!formula)
		series->value.reason = why_unknown(scope, name);
	unbind(&binding);
	return ok;
}

/*
 * One formula over the GPUs of @bindings, which have only their scopes and formulas. Without all
 * its counts, the value has no coverage. @group, unless it is NULL, receives the group of those.
 */
static struct value pooled_value(struct binding *bindings, unsigned int nr_gpus, int *group)
{
	g_autofree struct formula_gpu *gpus = g_new(struct formula_gpu, nr_gpus);
	struct value value = { .coverage = 1 };
	g_autoptr(GError) error = NULL;
	bool seen = false;

	for (unsigned int i = 0; i < nr_gpus && !value.reason; i++) {
		bind(&bindings[i], bindings[i].formula, &value);
		gpus[i] = at_row(&bindings[i], 0);
		for_each_item(const struct column, column, bindings[i].columns) {
			value.reason = value.reason ?: column->summary.reason;
			seen |= column_get(column, 0) != 0;
		}
	}
	if (group && bindings->end)
		*group = MAX(bindings->end->group, 0);
	if (value.reason)
		value = (struct value){ .reason = value.reason };
	else if (!formula_eval(bindings->formula, gpus, nr_gpus, &value.number, &error))
		value.reason = seen || !bindings->columns->len ?
				       frame_string(bindings->scope.frame, error->message) :
				       "none of its events was seen";
	for (unsigned int i = 0; i < nr_gpus; i++)
		unbind(&bindings[i]);
	return value;
}

static struct value items_value(const struct item *const *items, unsigned int nr_items,
				enum period period, int *group)
{
	g_autofree struct binding *bindings = g_new0(struct binding, nr_items);

	for (unsigned int i = 0; i < nr_items; i++) {
		bindings[i].scope.gpu = items[i]->gpu;
		bindings[i].scope.frame = run_frame(items[i]->gpu, period);
		bindings[i].formula = items[i]->formula;
	}
	return pooled_value(bindings, nr_items, group);
}

struct value eval_on_gpus(const struct scope *scopes, unsigned int nr_gpus,
			  const struct formula *formula)
{
	g_autofree struct binding *bindings = g_new0(struct binding, nr_gpus);

	for (unsigned int i = 0; i < nr_gpus; i++)
		bindings[i] = (struct binding){ scopes[i], .formula = formula };
	return pooled_value(bindings, nr_gpus, NULL);
}

void eval_items(struct run *run, enum period period)
{
	g_autofree int *groups = g_new0(int, run->items->len);
	struct item **items = (struct item **)run->items->pdata;

	for (unsigned int i = 0; i < run->items->len; i++)
		if (items[i]->formula)
			items[i]->values[period] = items_value((const struct item **)&items[i], 1,
							       period, &groups[i]);
	/* Only now, so that no formula takes another's result for a count. */
	for (unsigned int i = 0; i < run->items->len; i++)
		if (items[i]->formula && !items[i]->of)
			frame_add_value(run_frame(items[i]->gpu, period), items[i]->name, groups[i],
					items[i]->values[period]);
}

bool eval_total(const struct item *const *items, unsigned int nr_items, enum period period,
		struct value *value)
{
	bool is_metric = items[0]->formula;

	*value = (struct value){ .is_count = true, .coverage = 1 };
	for (unsigned int i = 0; i < nr_items; i++) {
		const struct value *part = &items[i]->values[period];

		if (!part->coverage || !!items[i]->formula != is_metric || items[i]->is_extreme ||
		    (is_metric && items[i]->gpu->catalog != items[0]->gpu->catalog) ||
		    !g_uint64_checked_add(&value->count, value->count, part->count))
			return false;
		value->reading.count += part->reading.count;
		value_depend_on(value, part);
	}
	value->number = value->count;
	if (is_metric)
		*value = items_value(items, nr_items, period, NULL);
	return true;
}
