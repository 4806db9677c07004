// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Binds the names of an expression to a chip's events, and says what kind of value it has. */
#include <stdlib.h>
#include <string.h>
#include <util/util.h>

#include "definitions.h"
#include "expr.h"

/* SQ_ACCUM_PREV and LOW_RES add the level once in this many cycles. */
#define LOW_RESOLUTION 4

/*
 * Each is a factor, times the live instances of a block if it names one. The
 * lower-case ones are KFD's device properties.
 */
static const struct constant {
	const char *name;
	const char *block;
	unsigned int before_rdna;
	unsigned int rdna;
} constants[] = {
	{ "CU_NUM", "TA", 1, 1 },
	{ "SE_NUM", "SPI", 1, 1 },
	{ "XCC_NUM", "GRBM", 1, 1 },
	{ "SIMD_NUM", "TA", 4, 2 },
	{ "MAX_WAVE_SIZE", NULL, 64, 32 },
	{ "array_count", "SPI", 1, 2 },
	{ "num_xcc", "GRBM", 1, 1 },
	{ "simd_arrays_per_engine", NULL, 1, 2 },
	{ "simd_count", "TA", 4, 2 },
	{ "simd_per_cu", NULL, 4, 2 },
	{ "wave_front_size", NULL, 64, 32 },
};

static const char duration[] = "duration_time";

struct binder {
	const struct catalog *catalog;
	/* The metrics that are being written out, outermost first. */
	const struct catalog_entry *metrics[EXPR_MAX_DEPTH];
	unsigned int depth;
	unsigned int nodes;
	/* The last level event named. */
	const struct catalog_entry *level;
	/* The error already names a definition. */
	bool located;
	GError **error;
};

static const struct constant *find_constant(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(constants); i++)
		if (!g_ascii_strcasecmp(constants[i].name, name))
			return &constants[i];
	return NULL;
}

bool formula_is_constant(const char *name)
{
	return find_constant(name) || !g_ascii_strcasecmp(name, duration);
}

static struct expr *bind_constant(const struct amdgpu_perf_chip *chip, const char *name)
{
	const struct constant *constant = find_constant(name);
	unsigned int factor = 1;
	struct expr *expr;

	if (constant) {
		factor = catalog_generation(chip) < 10 ? constant->before_rdna : constant->rdna;
		if (!constant->block)
			return expr_number(factor);
		/* Go by the first name of that block. */
		for (name = constant->block, constant = constants; strcmp(constant->block, name);)
			constant++;
	}
	expr = expr_new(EXPR_CONSTANT, NULL, NULL);
	expr->name = g_strdup(constant ? constant->name : duration);
	expr->block = constant ? catalog_find_block(chip, constant->block) : NULL;
	return factor == 1 ? expr : expr_new(EXPR_MULTIPLY, expr, expr_number(factor));
}

/* The block over whose instances @expr ranges, or NULL if it is a single number. */
static const struct amdgpu_perf_block *range_of(const struct expr *expr)
{
	if (!expr || (expr->type == EXPR_REDUCE && !expr->dimensions))
		return NULL;
	if (expr->type == EXPR_EVENT)
		return expr->counter.instance < 0 ? expr->counter.event->block : NULL;
	return range_of(expr->right) ?: range_of(expr->left);
}

/* Moves the reduction inward where that is the same, since the kernel can reduce an event. */
static struct expr *reduce(struct expr *expr, enum formula_reduction reduction)
{
	bool linear = reduction == FORMULA_SUM || reduction == FORMULA_AVR;
	bool left, right, inward = false;

	if (!range_of(expr))
		return expr;
	left = range_of(expr->left);
	right = range_of(expr->right);
	if (expr->type == EXPR_ADD || expr->type == EXPR_SUBTRACT)
		inward = linear && left && right;
	else if (expr->type == EXPR_MULTIPLY || (expr->type == EXPR_DIVIDE && !right))
		inward = linear ? left != right :
				  (left ? expr->right : expr->left)->type == EXPR_NUMBER;
	if (inward) {
		expr->left = reduce(expr->left, reduction);
		expr->right = reduce(expr->right, reduction);
		return expr;
	}
	expr = expr_new(EXPR_REDUCE, expr, NULL);
	expr->reduction = reduction;
	return expr;
}

/* Adds up each range that no reduction covers, so that A / B is a ratio of sums. */
static struct expr *sum_ranges(struct expr *expr)
{
	if (!expr || expr->type == EXPR_EVENT || expr->type == EXPR_SELECT ||
	    expr->type == EXPR_REDUCE)
		return reduce(expr, FORMULA_SUM);
	expr->left = sum_ranges(expr->left);
	expr->right = sum_ranges(expr->right);
	return expr;
}

static struct expr *event_node(const struct catalog_entry *event, int instance, bool accum,
			       bool low_resolution)
{
	struct expr *expr = expr_new(EXPR_EVENT, NULL, NULL);

	expr->counter.event = event;
	expr->counter.instance = instance;
	expr->counter.accum = accum;
	return low_resolution ? expr_new(EXPR_DIVIDE, expr, expr_number(LOW_RESOLUTION)) : expr;
}

static struct expr *bind_node(struct binder *binder, const struct expr *parsed);

static struct expr *bind_text(struct binder *binder, const char *text)
{
	g_autoptr(Expr) parsed = expr_parse(text, binder->error);

	return parsed ? bind_node(binder, parsed) : NULL;
}

static struct expr *bind_metric(struct binder *binder, const struct catalog_entry *metric)
{
	struct expr *expr;

	for (unsigned int i = 0; i < binder->depth; i++)
		if (binder->metrics[i] == metric) {
			set_error(binder->error, "%s is defined in terms of itself", metric->name);
			return NULL;
		}
	if (binder->depth == EXPR_MAX_DEPTH) {
		set_error(binder->error, "metrics are nested more than %d deep", EXPR_MAX_DEPTH);
		return NULL;
	}
	binder->metrics[binder->depth++] = metric;
	expr = bind_text(binder, metric->formula);
	binder->depth--;
	if (!expr && !binder->located)
		g_prefix_error(binder->error, "%s:%u: %s: ", metric->file, metric->line,
			       metric->name);
	binder->located |= !expr;
	return expr;
}

static struct expr *bind_name(struct binder *binder, const char *name)
{
	const struct catalog_entry *entry;
	struct catalog_match match;
	struct expr *expr;

	if (formula_is_constant(name))
		return bind_constant(catalog_chip(binder->catalog), name);
	if (!catalog_lookup(binder->catalog, name, &match, binder->error))
		return NULL;
	entry = match.entry;
	if (entry->kind == CATALOG_METRIC)
		return bind_metric(binder, entry);
	if (entry->kind == CATALOG_LEVEL)
		binder->level = entry;
	if (entry->kind != CATALOG_ACCUMULATOR) {
		expr = event_node(entry, match.instance, entry->kind == CATALOG_LEVEL, false);
	} else if (binder->level) {
		expr = event_node(binder->level, match.instance, true,
				  entry->id != entry->block->accumulator);
	} else {
		set_error(binder->error,
			  "%s means nothing alone; name the level event that it is to integrate",
			  entry->name);
		return NULL;
	}
	return match.summed ? reduce(expr, FORMULA_SUM) : expr;
}

static struct expr *bind_accumulate(struct binder *binder, const struct expr *parsed,
				    const struct expr *operand)
{
	const struct formula_counter *counter = &operand->counter;

	if (operand->type == EXPR_EVENT && counter->event->block->accumulator)
		return event_node(counter->event, counter->instance, true, parsed->low_resolution);
	set_error(binder->error, "accumulate() takes an event of the SQ block");
	return NULL;
}

/* Gives @expr, a SELECT or a partial REDUCE, the dimensions of @parsed. */
static bool bind_dimensions(struct binder *binder, struct expr *expr, const struct expr *parsed)
{
	const struct amdgpu_perf_block *block = range_of(expr->left);

	if (!block)
		return set_error(binder->error, "a single number has no dimensions");
	expr->reduction = parsed->reduction;
	for (unsigned int from = 0; from < EXPR_DIMENSIONS; from++) {
		bool wgp = from == EXPR_WGP && block->unit == AMDGPU_PERF_UNIT_WGP;
		unsigned int to = wgp ? EXPR_INSTANCE : from;
		unsigned int collapsed = parsed->dimensions >> from & 1;

		if (to > EXPR_INSTANCE && (collapsed || parsed->selected[from]))
			return set_error(binder->error,
					 "the counters of %s are not told apart by %s", block->name,
					 expr_dimension_names[from]);
		expr->dimensions |= collapsed << to;
		expr->selected[to] |= parsed->selected[from];
	}
	return true;
}

static struct expr *bind_node(struct binder *binder, const struct expr *parsed)
{
	g_autoptr(Expr) expr = NULL;

	if (++binder->nodes > EXPR_MAX_NODES) {
		set_error(binder->error, "with its metrics, the formula has more than %d terms",
			  EXPR_MAX_NODES / 2);
		return NULL;
	}
	if (parsed->type == EXPR_NUMBER)
		return expr_number(parsed->number);
	if (parsed->type == EXPR_NAME)
		return bind_name(binder, parsed->name);

	expr = expr_new(parsed->type, bind_node(binder, parsed->left), NULL);
	if (!expr->left)
		return NULL;
	if (parsed->type == EXPR_ACCUMULATE)
		return bind_accumulate(binder, parsed, expr->left);
	if (parsed->type == EXPR_REDUCE && !parsed->dimensions)
		return reduce(g_steal_pointer(&expr->left), parsed->reduction);
	if (parsed->right) {
		expr->right = bind_node(binder, parsed->right);
		if (!expr->right)
			return NULL;
	} else if (parsed->type != EXPR_NEGATE && !bind_dimensions(binder, expr, parsed)) {
		return NULL;
	}
	return g_steal_pointer(&expr);
}

/* A bit for each enum formula_reduction that @expr holds. */
static unsigned int reductions_of(const struct expr *expr)
{
	if (!expr)
		return 0;
	return (expr->type == EXPR_REDUCE ? 1U << expr->reduction : 0) | reductions_of(expr->left) |
	       reductions_of(expr->right);
}

static struct formula *wrap(const struct amdgpu_perf_chip *chip, struct expr *root, bool mixed)
{
	struct formula formula = { chip, root, mixed };

	return g_memdup2(&formula, sizeof(formula));
}

struct formula *formula_new(const struct catalog *catalog, const char *text, GError **error)
{
	struct binder binder = { .catalog = catalog, .error = error };
	struct expr *root = bind_text(&binder, text);
	bool mixed = __builtin_popcount(reductions_of(root)) + !!range_of(root) > 1;

	return root ? wrap(catalog_chip(catalog), sum_ranges(root), mixed) : NULL;
}

void formula_free(struct formula *formula)
{
	if (formula)
		expr_free(formula->root);
	g_free(formula);
}

char *formula_print(const struct formula *formula)
{
	return expr_print(formula->root);
}

static bool within_block(const struct expr *expr, const struct amdgpu_perf_block **block)
{
	if (!expr)
		return true;
	if (expr->type == EXPR_EVENT) {
		*block = *block ?: expr->counter.event->block;
		return expr->counter.instance < 0 && *block == expr->counter.event->block;
	}
	return !expr->block && expr->type != EXPR_SELECT && within_block(expr->left, block) &&
	       within_block(expr->right, block);
}

const struct amdgpu_perf_block *formula_block(const struct formula *formula)
{
	const struct amdgpu_perf_block *block = NULL;

	return within_block(formula->root, &block) ? block : NULL;
}

bool formula_mixes_reductions(const struct formula *formula)
{
	return formula->mixes_reductions;
}

static struct expr *narrow(struct expr *expr, unsigned int instance)
{
	if (!expr)
		return NULL;
	if (expr->type == EXPR_REDUCE) {
		g_autoptr(Expr) reduction = expr;

		return narrow(g_steal_pointer(&reduction->left), instance);
	}
	expr->counter.instance = instance;
	expr->left = narrow(expr->left, instance);
	expr->right = narrow(expr->right, instance);
	return expr;
}

struct formula *formula_for_instance(const struct formula *formula, unsigned int instance)
{
	return wrap(formula->chip, narrow(expr_copy(formula->root), instance), false);
}

/* How a value grows: as the counts to one power, and as the size of the GPU to another. */
struct degree {
	int counts;
	int size;
};

/* ROCm's XML adds "LEVEL*0" to a formula just to have that event counted. */
static bool is_times_zero(const struct expr *expr)
{
	return expr->type == EXPR_MULTIPLY &&
	       ((expr->left->type == EXPR_NUMBER && expr->left->number == 0) ||
		(expr->right->type == EXPR_NUMBER && expr->right->number == 0));
}

static struct degree degree_of(const struct expr *expr)
{
	struct degree left = { 0, !!expr->block }, right = {};

	if (expr->left)
		left = degree_of(expr->left);
	if (expr->right)
		right = degree_of(expr->right);
	switch (expr->type) {
	case EXPR_EVENT:
		return (struct degree){ 1, 1 };
	case EXPR_REDUCE:
		return (struct degree){ left.counts,
					expr->reduction == FORMULA_SUM ? left.size : 0 };
	case EXPR_ADD:
	case EXPR_SUBTRACT:
		if (is_times_zero(expr->left) || is_times_zero(expr->right))
			return is_times_zero(expr->left) ? right : left;
		return (struct degree){ MAX(left.counts, right.counts),
					MAX(left.size, right.size) };
	case EXPR_DIVIDE:
		return (struct degree){ left.counts - right.counts, left.size - right.size };
	default:
		return (struct degree){ left.counts + right.counts, left.size + right.size };
	}
}

bool formula_is_total(const struct formula *formula)
{
	struct degree degree = degree_of(formula->root);

	return degree.counts == 1 && degree.size >= 1;
}

static bool is_fixed(const struct expr *expr)
{
	return !expr || (expr->type != EXPR_EVENT && (expr->type != EXPR_CONSTANT || expr->block) &&
			 is_fixed(expr->left) && is_fixed(expr->right));
}

static bool is_additive(const struct expr *expr)
{
	switch (expr->type) {
	case EXPR_EVENT:
		return true;
	case EXPR_ADD:
	case EXPR_SUBTRACT:
		return is_additive(expr->left) && is_additive(expr->right);
	case EXPR_MULTIPLY:
		return is_fixed(expr->left) ? is_additive(expr->right) :
					      is_additive(expr->left) && is_fixed(expr->right);
	default:
		return expr->left && is_additive(expr->left) && is_fixed(expr->right);
	}
}

bool formula_is_additive(const struct formula *formula)
{
	return is_additive(formula->root);
}

static bool uses_duration(const struct expr *expr)
{
	return expr && ((expr->type == EXPR_CONSTANT && !expr->block) ||
			uses_duration(expr->left) || uses_duration(expr->right));
}

bool formula_uses_duration(const struct formula *formula)
{
	return uses_duration(formula->root);
}

bool formula_is_extreme(const struct formula *formula)
{
	const struct expr *root = formula->root;

	return root->type == EXPR_REDUCE &&
	       (root->reduction == FORMULA_MAX || root->reduction == FORMULA_MIN);
}

int formula_power(const struct expr *expr)
{
	int left, right;

	if (!expr || expr->type == EXPR_EVENT)
		return !!expr;
	if (expr->type == EXPR_REDUCE)
		return expr->reduction != FORMULA_AVR;
	left = formula_power(expr->left);
	right = formula_power(expr->right);
	if (expr->type == EXPR_ADD || expr->type == EXPR_SUBTRACT)
		return MAX(left, right);
	return expr->type == EXPR_DIVIDE ? left - right : left + right;
}
