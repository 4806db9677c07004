// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Gives the names in a panel's formula their meaning: columns, properties and metrics. */
#include "bind.h"

#define ACTIVE_WAVES "ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD), 0)"

/* Not the number 1, because panels take a mean as SUM(X) / SUM($denom). */
#define ONE_FOR_EACH_ROW "$one"

/* The variables that are no properties, or that have a formula when the property is missing. */
static const struct {
	const char *name;
	const char *formula;
} variables[] = {
	{ "$time", "(" FRAME_END " - " FRAME_START ") / 1e9" },
	{ "$GRBM_GUI_ACTIVE_PER_XCD", "GRBM_GUI_ACTIVE / $num_xcd" },
	{ "$GRBM_COUNT_PER_XCD", "GRBM_COUNT / $num_xcd" },
	{ "$GRBM_SPI_BUSY_PER_XCD", "GRBM_SPI_BUSY / $num_xcd" },
	{ "$numActiveCUs", "TO_INT(MIN(" ACTIVE_WAVES " / $max_waves_per_cu * 8 + "
			   "MIN(MOD(" ACTIVE_WAVES ", $max_waves_per_cu), 8), $cu_per_gpu))" },
	{ "$kernelBusyCycles",
	  "ROUND(AVG((" FRAME_END " - " FRAME_START ") / 1000 * $max_sclk), 0)" },
	{ "$hbmBandwidth", "$max_mclk / 1000 * 32 * $num_hbm_channels" },
	{ "$hbmBW", "$hbmBandwidth" },
	{ "$hbm_bw", "$hbmBandwidth" },
};

static const char *const denominators[] = {
	[NORM_WAVE] = "SQ_WAVES",
	[NORM_CYCLE] = "$GRBM_GUI_ACTIVE_PER_XCD",
	[NORM_SECOND] = "$time",
	[NORM_KERNEL] = ONE_FOR_EACH_ROW,
};

const char *scope_l2_block(const struct scope *scope)
{
	const struct amdgpu_perf_chip *chip = run_chip(scope->gpu);

	return chip && catalog_find_block(chip, "GL2C") ? "GL2C" : "TCC";
}

/* What an operand stands for in this table and row. */
static char *rewrite(const struct scope *scope, const char *name)
{
	if (scope->labels) {
		g_autofree char *label = g_ascii_strup(name, -1);

		name = g_hash_table_lookup(scope->labels, label) ?: name;
	}
	if (!g_ascii_strcasecmp(name, "$denom"))
		name = denominators[scope->norm];
	else if (!g_ascii_strcasecmp(name, "$mclk"))
		name = "$cur_mclk";
	else if (!g_ascii_strcasecmp(name, "$freq"))
		name = "$cur_sclk";
	else if (scope->level && !g_ascii_strcasecmp(name, "SQ_ACCUM_PREV_HIRES"))
		return g_strconcat(scope->level, FRAME_INTEGRAL, NULL);
	else if (g_str_has_prefix(name, "#L2"))
		return g_strconcat(scope_l2_block(scope), name + strlen("#L2"), NULL);
	return g_strdup(name);
}

static double find_property(const struct scope *scope, const char *variable)
{
	const struct amdgpu_perf_chip *chip = run_chip(scope->gpu);
	double number = run_number(scope->gpu, variable + 1);

	if (!isnan(number))
		return number;
	/* Omniperf 1 knew no chip with several, and wrote down the bandwidth itself. */
	if (!g_ascii_strcasecmp(variable, "$num_xcd") && (!chip || chip->xccs == 1))
		return chip || run_property(scope->gpu, "cu_per_gpu") ? 1 : NAN;
	if (!g_ascii_strcasecmp(variable, "$hbmBandwidth") &&
	    !run_property(scope->gpu, "num_hbm_channels"))
		return run_number(scope->gpu, "hbm_bw");
	return NAN;
}

static struct calc *find_formula(const struct scope *scope, const char *variable)
{
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		if (!g_ascii_strcasecmp(variable, variables[i].name) &&
		    isnan(find_property(scope, variable)))
			return calc_parse(variables[i].formula, CALC_OMNIPERF, NULL);
	return NULL;
}

/* As in Omniperf, variables come from the main file even in a row that has a level. */
static struct scope variable_scope(const struct scope *scope)
{
	struct scope inner = *scope;

	inner.level = NULL;
	inner.labels = NULL;
	return inner;
}

void scope_collect(const struct scope *scope, const struct calc *calc, GPtrArray *names)
{
	struct scope inner = variable_scope(scope);

	for_each_item(const char, operand, calc->names) {
		g_autofree char *name = rewrite(scope, operand);
		g_autoptr(Calc) formula = *name == '$' ? find_formula(scope, name) : NULL;

		if (formula)
			scope_collect(&inner, formula, names);
		else if (*name != '$')
			g_ptr_array_add(names, g_steal_pointer(&name));
	}
}

static struct series evaluate(const struct scope *scope, const struct calc *calc,
			      GHashTable *votes);

static bool resolve_variable(const struct scope *scope, const char *name, GHashTable *votes,
			     struct series *series)
{
	g_autoptr(Calc) formula = find_formula(scope, name);
	struct scope inner = variable_scope(scope);
	struct value *value = &series->value;

	if (formula) {
		*series = evaluate(&inner, formula, votes);
	} else if (!strcmp(name, ONE_FOR_EACH_ROW)) {
		series->rows = g_new(double, scope->frame->nr_rows);
		for (size_t row = 0; row < scope->frame->nr_rows; row++)
			series->rows[row] = 1;
	} else {
		value->number = find_property(scope, name);
		if (isnan(value->number))
			value->reason =
				frame_printf(scope->frame,
					     "%s is not known; report takes it as --set %s=N", name,
					     name + 1);
	}
	return series->rows || !isnan(value->number);
}

void scope_use(const struct scope *scope, const struct column *column, struct value *value)
{
	value_depend_on(value, &column->summary);
	if (scope->used)
		g_ptr_array_add(scope->used, (void *)column);
}

/* False if no row has a value. */
static bool resolve(const struct scope *scope, const char *name, GHashTable *votes,
		    struct series *series)
{
	*series = SERIES_INIT;
	if (*name == '$')
		return resolve_variable(scope, name, votes, series);
	series->column = find_column(scope, name, votes);
	if (!series->column)
		return eval_metric(scope, name, series);
	scope_use(scope, series->column, &series->value);
	if (series->column->nr_values < scope->frame->nr_rows)
		series->value.reason = why_empty(scope, series->column);
	return series->column->nr_values;
}

static struct series evaluate(const struct scope *scope, const struct calc *calc, GHashTable *votes)
{
	g_autofree struct series *operands = g_new0(struct series, calc->names->len);
	struct series result = SERIES_INIT;
	bool ok = true;

	for (unsigned int i = 0; ok && i < calc->names->len; i++) {
		g_autofree char *name = rewrite(scope, calc->names->pdata[i]);

		ok = resolve(scope, name, votes, &operands[i]);
		value_depend_on(&result.value, &operands[i].value);
		if (!ok || !result.value.reason)
			result.value.reason = operands[i].value.reason;
	}
	if (ok)
		calc_eval(scope, calc, operands, &result);
	for (unsigned int i = 0; i < calc->names->len; i++)
		g_free(operands[i].rows);
	return result;
}

struct series eval_formula(const struct scope *scope, const struct calc *calc)
{
	g_autoptr(GPtrArray) names = string_list_new();
	g_autoptr(GHashTable) votes = NULL;

	scope_collect(scope, calc, names);
	votes = count_votes(scope, names);
	return evaluate(scope, calc, votes);
}

struct value series_value(struct series series)
{
	struct value value = series.value;

	/* Adding zero turns -0 into 0. */
	value.number = (series.rows ? series.rows[0] : value.number) + 0.0;
	g_free(series.rows);
	if (!value.text && !isfinite(value.number))
		return (struct value){ .reason = value.reason ?: EVAL_UNDEFINED };
	value.reason = NULL;
	return value;
}

struct value eval_value(const struct scope *scope, const struct calc *calc)
{
	return series_value(eval_formula(scope, calc));
}

static void set_cell(struct column *to, size_t row, double number, const GPtrArray *used)
{
	struct value value = { .number = number, .coverage = 1 };
	const char *reason = NULL;
	bool was_counted = true;

	for_each_item(const struct column, column, used) {
		struct value cell = column_cell(column, row);

		reason = reason ?: cell.reason;
		was_counted &= !isnan(cell.number);
		value_depend_on(&value, &cell);
	}
	if (isfinite(number))
		column_set_cell(to, row, &value);
	else if (reason || was_counted)
		column_set_cell(to, row, &(struct value){ .reason = reason ?: EVAL_UNDEFINED });
}

struct value eval_cells(const struct scope *scope, const struct calc *calc, struct column *to)
{
	g_autoptr(GPtrArray) used = g_ptr_array_new();
	struct scope inner = *scope;
	bool has_empty_column = false;
	struct series series;

	inner.each_row = true;
	inner.used = used;
	series = eval_formula(&inner, calc);
	for_each_item(const struct column, column, used)
		has_empty_column |= !column->nr_values;
	if (!series.rows && !has_empty_column)
		return series_value(series);
	for (size_t row = 0; row < scope->frame->nr_rows; row++)
		set_cell(to, row, series.rows ? series.rows[row] : NAN, used);
	g_free(series.rows);
	series.value.number = 0;
	series.value.reason = to->nr_values ? NULL : series.value.reason ?: EVAL_UNDEFINED;
	return series.value;
}

struct value scope_number(const struct scope *scope, const char *formula)
{
	g_autoptr(Calc) calc = calc_parse(formula, CALC_OMNIPERF, NULL);
	struct series series = eval_formula(scope, calc);

	g_free(series.rows);
	return series.value;
}
