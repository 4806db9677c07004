// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <catalog/formula.h>
#include <math.h>
#include <string.h>
#include <util/util.h>

#include "bind.h"

#define ACTIVE_WAVES "ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD), 0)"

/* The variables that are no properties, or that have a formula when the property is missing. */
static const struct {
	const char *name;
	const char *formula;
} variables[] = {
	{ "$time", "(" FRAME_END " - " FRAME_START ") / 1e9" },
	{ "$one", "1" },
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
	[NORM_KERNEL] = "$one",
};

void outcome_clear(struct outcome *outcome)
{
	calc_value_clear(&outcome->value);
	g_clear_pointer(&outcome->reason, g_free);
}

const char *scope_l2_block(const struct scope *scope)
{
	return scope->catalog && catalog_find_block(catalog_chip(scope->catalog), "GL2C") ? "GL2C" :
											    "TCC";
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

/* Adds the names of @calc and of its variables' formulas. */
static void collect(const struct scope *scope, const struct calc *calc, GPtrArray *names)
{
	struct scope inner = variable_scope(scope);

	for (unsigned int i = 0; i < calc->names->len; i++) {
		g_autofree char *name = rewrite(scope, calc->names->pdata[i]);
		g_autoptr(Calc) formula = *name == '$' ? find_formula(scope, name) : NULL;

		if (formula)
			collect(&inner, formula, names);
		else if (*name != '$')
			g_ptr_array_add(names, g_steal_pointer(&name));
	}
}

static void evaluate(const struct scope *scope, const struct calc *calc, GHashTable *tally,
		     struct outcome *outcome);

static bool resolve_variable(const struct scope *scope, const char *name, GHashTable *tally,
			     struct outcome *outcome)
{
	g_autoptr(Calc) formula = find_formula(scope, name);
	struct scope inner = variable_scope(scope);

	if (formula) {
		evaluate(&inner, formula, tally, outcome);
		return outcome->value.rows || !isnan(outcome->value.number);
	}
	outcome->value.number = find_property(scope, name);
	if (isnan(outcome->value.number))
		outcome->reason = g_strdup_printf("%s is not known; report takes it as --set %s=N",
						  name, name + 1);
	return !outcome->reason;
}

/* False if no row has a value. */
static bool resolve(const struct scope *scope, const char *name, GHashTable *tally,
		    const struct column **column, struct outcome *outcome)
{
	if (*name == '$')
		return resolve_variable(scope, name, tally, outcome);
	*column = lookup_column(scope, name, tally);
	if (!*column)
		return lookup_metric(scope, name, outcome);
	outcome->coverage = (*column)->coverage;
	outcome->missed = (*column)->missed;
	if ((*column)->nr_values < scope->frame->nr_rows)
		outcome->reason = lookup_why_empty(*column);
	return (*column)->nr_values;
}

static void evaluate(const struct scope *scope, const struct calc *calc, GHashTable *tally,
		     struct outcome *outcome)
{
	g_autofree struct calc_operand *operands = g_new0(struct calc_operand, calc->names->len);
	size_t nr_rows = scope->frame->nr_rows;
	bool ok = true;

	*outcome = (struct outcome){ .value.number = NAN, .coverage = 1 };
	for (unsigned int i = 0; ok && i < calc->names->len; i++) {
		g_autofree char *name = rewrite(scope, calc->names->pdata[i]);
		struct outcome part = { .value.number = NAN, .coverage = 1 };

		ok = resolve(scope, name, tally, &operands[i].column, &part);
		operands[i].value = part.value;
		outcome->coverage = MIN(outcome->coverage, part.coverage);
		outcome->missed = outcome->missed ?: part.missed;
		if (!ok || !outcome->reason) {
			g_free(outcome->reason);
			outcome->reason = g_steal_pointer(&part.reason);
		}
		g_free(part.reason);
	}
	if (ok) {
		size_t whole = calc_eval(calc, operands, nr_rows, scope->each_row, &outcome->value);

		if (whole < nr_rows)
			outcome->coverage = MIN(outcome->coverage, (double)whole / nr_rows);
	}
	for (unsigned int i = 0; i < calc->names->len; i++)
		calc_value_clear(&operands[i].value);
}

void scope_eval(const struct scope *scope, const struct calc *calc, struct outcome *outcome)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) tally = NULL;

	collect(scope, calc, names);
	tally = lookup_tally(scope, names);
	evaluate(scope, calc, tally, outcome);
}

double scope_number(const struct scope *scope, const char *formula, char **reason)
{
	g_autoptr(Calc) calc = calc_parse(formula, CALC_OMNIPERF, NULL);
	struct outcome outcome;

	scope_eval(scope, calc, &outcome);
	if (reason && isnan(outcome.value.number))
		*reason = g_steal_pointer(&outcome.reason);
	outcome_clear(&outcome);
	return outcome.value.number;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

char **scope_needs(const struct scope *scope, const struct calc *calc, char **unknown)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GStrvBuilder) needs = g_strv_builder_new();

	collect(scope, calc, names);
	g_ptr_array_sort(names, compare_names);
	for (unsigned int i = 0; i < names->len; i++) {
		g_autofree char *key = frame_key(names->pdata[i]);
		g_autofree char *name = lookup_level_of(scope, names->pdata[i]);
		int counters;

		if (!strcmp(key, FRAME_START) || !strcmp(key, FRAME_END) ||
		    (i && !strcmp(names->pdata[i], names->pdata[i - 1])))
			continue;
		counters = lookup_count_counters(scope, name ?: names->pdata[i]);
		if (counters < 0) {
			*unknown = g_strdup(names->pdata[i]);
			return NULL;
		}
		if (counters)
			g_strv_builder_add(needs, name ?: names->pdata[i]);
	}
	return g_strv_builder_end(needs);
}
