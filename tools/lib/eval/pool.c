// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "bind.h"
#include "groups.h"
#include "pool.h"

struct pool *pool_new(void)
{
	struct pool pool = { .scopes = g_array_new(false, false, sizeof(struct scope)) };

	return g_memdup2(&pool, sizeof(pool));
}

void pool_free(struct pool *pool)
{
	g_array_unref(pool->scopes);
	g_clear_pointer(&pool->sums, frame_free);
	g_free(pool);
}

void pool_add(struct pool *pool, const struct run_gpu *gpu, const struct frame *frame)
{
	struct scope scope = { gpu, frame, .norm = NORM_KERNEL };

	g_array_append_val(pool->scopes, scope);
}

/* Runs that were asked for other names number their groups differently. */
static const struct column *find_like(const struct frame *frame, const struct column *like)
{
	const struct column *column = NULL, *best = NULL;

	while ((column = frame_find(frame, like->name, like->level, column)))
		if (!strcmp(column->name, like->name) && (!best || column->group == like->group))
			best = column;
	return best;
}

/* adder_sum() would estimate a missing row from the others, but ranks need not be alike. */
static void stack_column(struct frame *stack, const struct pool *pool, const struct column *like)
{
	struct column *to = frame_column_like(stack, like);
	const char *reason = NULL;
	size_t row = 0;

	for_each_element(const struct scope, scope, pool->scopes) {
		const struct column *from = find_like(scope->frame, like);

		if (!reason && !(from && from->nr_values))
			reason = from ? why_empty(scope, from) : why_missing(scope, like->name);
	}
	for_each_element(const struct scope, scope, pool->scopes) {
		if (reason)
			column_set_cell(to, row++, &(struct value){ .reason = reason });
		else
			column_copy_cell(to, row++, find_like(scope->frame, like), 0);
	}
}

struct frame *pool_add_up(const struct pool *pool)
{
	const struct scope *first = pool_first(pool);
	struct frame *stack = frame_new_from(first->frame), *sums;
	struct adder *adder = adder_new(first->gpu);

	stack->nr_rows = pool->scopes->len;
	for_each_item(const struct column, column, first->frame->columns)
		stack_column(stack, pool, column);
	sums = adder_sum(adder, stack);
	sums->sums_dispatches = first->frame->sums_dispatches;
	adder_free(adder);
	frame_free(stack);
	return sums;
}

static struct value add_values(const struct pool *pool, const struct calc *calc,
			       enum formula_reduction reduction)
{
	struct value total = { .coverage = 1 };

	for_each_element(const struct scope, scope, pool->scopes) {
		struct value value = eval_value(scope, calc);

		if (value.reason)
			return value;
		total.number = formula_merge(reduction, total.number, value.number);
		value_depend_on(&total, &value);
	}
	return total;
}

static bool is_of_one_chip(const struct pool *pool)
{
	for_each_element(const struct scope, scope, pool->scopes)
		if (scope->gpu->catalog != pool_first(pool)->gpu->catalog)
			return false;
	return true;
}

static bool has_layouts(const struct pool *pool)
{
	for_each_element(const struct scope, scope, pool->scopes)
		if (!run_has_layouts(scope->gpu))
			return false;
	return true;
}

/* The event or metric that @calc consists of, or NULL. */
static char *lone_name(const struct scope *scope, const struct calc *calc)
{
	g_autoptr(GPtrArray) names = string_list_new();

	if (calc->steps->len != 1 || calc->names->len != 1 || *(char *)calc->names->pdata[0] == '$')
		return NULL;
	scope_collect(scope, calc, names);
	return g_strdup(names->pdata[0]);
}

static struct value no_value(const char *reason)
{
	return (struct value){ .reason = reason };
}

struct value pool_value(struct pool *pool, const struct calc *calc)
{
	struct scope scope = *pool_first(pool);
	g_autoptr(Formula) formula = NULL;
	g_autofree char *name = NULL;

	if (pool->scopes->len == 1)
		return eval_value(&scope, calc);
	name = lone_name(&scope, calc);
	if (name && is_perf_spelling(name))
		return g_regex_match_simple("[/,](max|min)[/,=]", name, 0, 0) ?
			       no_value("the extremes of several GPUs do not add up") :
			       add_values(pool, calc, FORMULA_SUM);
	if (name && scope.gpu->catalog)
		formula = formula_new(scope.gpu->catalog, run_formula(scope.gpu, name) ?: name,
				      NULL);
	if (formula && is_of_one_chip(pool) && has_layouts(pool)) {
		struct value value = eval_on_gpus(pool_first(pool), pool->scopes->len, formula);

		/* A dump may have a total without its events. */
		if (!value.reason || !formula_is_total(formula))
			return value;
	}
	if (formula && formula_is_total(formula))
		return add_values(pool, calc, FORMULA_SUM);
	if (name && !formula && !scope.gpu->run->imported &&
	    frame_find(scope.frame, name, NULL, NULL))
		return no_value("the runs lack its formula; give that again with -M NAME=FORMULA");
	if (!is_of_one_chip(pool))
		return no_value("the GPUs are of different chips");
	pool->sums = pool->sums ?: pool_add_up(pool);
	scope.frame = pool->sums;
	return eval_value(&scope, calc);
}

struct value pool_duration(const struct pool *pool)
{
	g_autoptr(Calc) calc = calc_parse(DURATION_FORMULA, CALC_OMNIPERF, NULL);

	return add_values(pool, calc, pool->nr_dispatches ? FORMULA_SUM : FORMULA_MAX);
}
