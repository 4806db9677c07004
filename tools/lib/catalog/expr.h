/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The tree of an expression, both as parsed and as bound to a chip's events. */
#ifndef CATALOG_EXPR_H
#define CATALOG_EXPR_H

#include <util/text.h>

#include "formula.h"

/* Both also hold for a formula with its metrics written out. */
#define EXPR_MAX_NODES 4096
#define EXPR_MAX_DEPTH 64

enum expr_type {
	EXPR_NUMBER,
	EXPR_NEGATE,
	EXPR_ADD,
	EXPR_SUBTRACT,
	EXPR_MULTIPLY,
	EXPR_DIVIDE,
	EXPR_REDUCE,
	EXPR_SELECT,
	/* Only as parsed. */
	EXPR_NAME,
	EXPR_ACCUMULATE,
	/* Only as bound. */
	EXPR_EVENT,
	EXPR_CONSTANT,
};

enum expr_dimension {
	EXPR_XCC,
	EXPR_SE,
	EXPR_SA,
	EXPR_INSTANCE,
	/* ROCm's others. A bound tree has none of them. */
	EXPR_WGP,
	EXPR_AID,
	EXPR_AGENT,
	EXPR_DIMENSIONS,
};

extern const char *const expr_dimension_names[EXPR_DIMENSIONS];

/**
 * struct expr - a node
 * @type: what it is
 * @left: the operand, or the first of two
 * @right: the second
 * @number: of a NUMBER
 * @name: of a NAME, with any [i]; of a CONSTANT
 * @reduction: of a REDUCE
 * @dimensions: mask of those that a REDUCE collapses, or 0 for all
 * @selected: for each dimension of a SELECT, the mask of positions, or 0 for all
 * @low_resolution: of an ACCUMULATE
 * @counter: of an EVENT
 * @block: whose live instances a CONSTANT counts; NULL for duration_time
 */
struct expr {
	enum expr_type type;
	struct expr *left;
	struct expr *right;
	double number;
	char *name;
	enum formula_reduction reduction;
	unsigned int dimensions;
	guint32 selected[EXPR_DIMENSIONS];
	bool low_resolution;
	struct formula_counter counter;
	const struct amdgpu_perf_block *block;
};

/*
 * In a bound tree, each event that stands for all its instances lies under a
 * REDUCE of all dimensions.
 */
struct formula {
	const struct amdgpu_perf_chip *chip;
	struct expr *root;
	/* See formula_mixes_reductions(). */
	bool mixes_reductions;
};

struct expr *expr_new(enum expr_type type, struct expr *left, struct expr *right);
struct expr *expr_number(double number);
struct expr *expr_copy(const struct expr *expr);
void expr_free(struct expr *expr);

typedef struct expr Expr;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expr, expr_free)

bool expr_is_name(const char *text);
struct expr *expr_parse(const char *text, GError **error);

/* Parsing the result gives the same tree. */
char *expr_print(const struct expr *expr);
void expr_append_number(GString *out, double number);

/* The event, if @expr is a REDUCE of all the instances of one; else NULL. */
const struct formula_counter *expr_reduced_counter(const struct expr *expr);

/* Whether formulas take @name as a property of the GPU, whatever the catalog holds. */
bool formula_is_constant(const char *name);

/*
 * On n GPUs, whose counts are added up, @expr comes out as n to this power times
 * its value on the average GPU.
 */
int formula_power(const struct expr *expr);
/* Whether the formula is a lone maximum or minimum. */
bool formula_is_extreme(const struct formula *formula);

#endif /* CATALOG_EXPR_H */
