// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Prints a formula as a MetricExpr. perf adds up each event over the GPUs, so
 * this follows eval_pooled(), with source_count() as the number of GPUs.
 */
#include <stdlib.h>

#include "expr.h"

/* A lone maximum names each GPU. On a machine with more, it has no value. */
#define NAMED_GPUS 16

struct printer {
	const struct amdgpu_perf_chip *chip;
	/* A mask of the chip's blocks in which the formula counts. */
	unsigned int counted;
	/* Any one of its events. */
	char *event;
	GError **error;
};

static struct expr *leaf(char *text)
{
	struct expr *expr = expr_new(EXPR_NAME, NULL, NULL);

	expr->name = text;
	return expr;
}

static char *perf_event(const struct amdgpu_perf_block *block, const char *gpu, const char *terms)
{
	g_autofree char *pmu = catalog_pmu_name(block);

	return g_strdup_printf("%s%s@%s@", pmu, gpu, terms);
}

static char *reduced_event(const struct expr *expr, const char *gpu)
{
	static const char *const flags[] = {
		[FORMULA_SUM] = "",
		[FORMULA_MAX] = "\\,max",
		[FORMULA_MIN] = "\\,min",
		[FORMULA_AVR] = "",
	};
	const struct catalog_entry *event = expr->left->counter.event;
	g_autofree char *terms = g_strconcat(event->name, flags[expr->reduction], NULL);

	return perf_event(event->block, gpu, terms);
}

static bool survey(struct printer *printer, const struct expr *expr)
{
	const struct formula_counter *counter = expr ? expr_reduced_counter(expr) : NULL;
	g_autofree char *text = NULL;

	if (counter && counter->accum == (counter->event->kind == CATALOG_LEVEL)) {
		printer->counted |= 1U << (counter->event->block - printer->chip->blocks);
		printer->event = printer->event ?: reduced_event(expr, "");
		return true;
	}
	if (expr && (expr->type == EXPR_REDUCE || expr->type == EXPR_EVENT)) {
		text = expr_print(expr);
		return set_error(printer->error, "perf cannot compute %s", text);
	}
	return !expr || (survey(printer, expr->left) && survey(printer, expr->right));
}

/*
 * A population cannot be grouped with counts, and would make perf give up the
 * group. So ask a block with the same instances that the formula leaves alone.
 */
static struct expr *population(const struct printer *printer, const struct amdgpu_perf_block *like,
			       const char *terms)
{
	for (unsigned int i = 0; i < printer->chip->nr_blocks; i++) {
		const struct amdgpu_perf_block *block = &printer->chip->blocks[i];

		if (block->scope == like->scope && block->unit == like->unit &&
		    block->instances == like->instances && !(printer->counted >> i & 1))
			return leaf(perf_event(block, "", terms));
	}
	return leaf(perf_event(like, "", terms));
}

/* Per GPU. Populations grow with each read, so only their ratio is of use. */
static struct expr *instances(const struct printer *printer, const struct amdgpu_perf_block *block)
{
	return expr_new(EXPR_DIVIDE, population(printer, block, "population"),
			population(printer, catalog_find_block(printer->chip, "GRBM"),
				   "population\\,xcc0"));
}

static struct expr *times_gpus(const struct printer *printer, struct expr *expr, int power)
{
	for (int i = 0; i < abs(power); i++)
		expr = expr_new(power > 0 ? EXPR_MULTIPLY : EXPR_DIVIDE, expr,
				leaf(g_strdup_printf("source_count(%s)", printer->event)));
	return expr;
}

static struct expr *translate(const struct printer *printer, const struct expr *expr, int power)
{
	bool additive = expr->type == EXPR_ADD || expr->type == EXPR_SUBTRACT;
	int own = formula_power(expr);
	struct expr *out;

	if (expr->type == EXPR_REDUCE) {
		out = leaf(reduced_event(expr, ""));
		if (expr->reduction == FORMULA_AVR)
			out = expr_new(EXPR_DIVIDE, out,
				       instances(printer, expr->left->counter.event->block));
		own = 1;
	} else if (expr->type == EXPR_NEGATE) {
		out = expr_new(EXPR_SUBTRACT, expr_number(0), translate(printer, expr->left, own));
	} else if (expr->right) {
		out = expr_new(expr->type,
			       translate(printer, expr->left,
					 additive ? own : formula_power(expr->left)),
			       translate(printer, expr->right,
					 additive ? own : formula_power(expr->right)));
	} else {
		out = expr->block ? instances(printer, expr->block) : expr_copy(expr);
	}
	return times_gpus(printer, out, power - own);
}

/*
 * perf's max() and min() give their second argument if either is NaN. So absent
 * GPUs go first, as NaN, and the innermost argument is the first GPU present.
 */
static char *print_extreme(const struct expr *expr)
{
	g_autoptr(GString) first = g_string_new(NULL);
	GString *out = g_string_new(NULL);

	for (unsigned int i = 0; i <= NAMED_GPUS; i++) {
		g_autofree char *gpu = g_strdup_printf("_%u", NAMED_GPUS - i);
		g_autofree char *event = reduced_event(expr, gpu);

		if (!i) {
			g_string_printf(out, "NaN if has_event(%s) else ", event);
			continue;
		}
		g_string_append_printf(out, "%s((%s if has_event(%s) else NaN), ",
				       expr->reduction == FORMULA_MAX ? "max" : "min", event,
				       event);
		g_string_append_printf(first, "%s if has_event(%s) else ", event, event);
	}
	g_string_append_printf(out, "(%sNaN)", first->str);
	for (unsigned int i = 0; i < NAMED_GPUS; i++)
		g_string_append_c(out, ')');
	return g_string_free(out, FALSE);
}

static bool has_name(const struct expr *expr)
{
	return expr && (expr->name || has_name(expr->left) || has_name(expr->right));
}

char *formula_print_perf(const struct formula *formula, GError **error)
{
	struct printer printer = { .chip = formula->chip, .error = error };
	bool possible = survey(&printer, formula->root);
	g_autofree char *event __attribute__((unused)) = printer.event;
	g_autoptr(Expr) expr = NULL;

	if (!possible)
		return NULL;
	if (formula_is_extreme(formula))
		return print_extreme(formula->root);
	expr = translate(&printer, formula->root, formula_is_total(formula));
	/* perf prints a metric beside one of its events, so a plain number needs one too. */
	if (!has_name(expr))
		expr = expr_new(EXPR_MULTIPLY, expr,
				expr_new(EXPR_DIVIDE, leaf(g_strdup("duration_time")),
					 leaf(g_strdup("duration_time"))));
	return expr_print(expr);
}
