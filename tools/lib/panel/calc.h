/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The formulas of Omniperf's panels and of LIKWID's groups. */
#ifndef PANEL_CALC_H
#define PANEL_CALC_H

#include <util/text.h>

#define CALC_MAX_BYTES	   65536
#define CALC_MAX_DEPTH	   200
#define CALC_MAX_ARGUMENTS 64

enum calc_dialect {
	CALC_OMNIPERF = 1,
	CALC_LIKWID = 2,
	/* The whole text is one name, whatever it holds. */
	CALC_NAME = 4,
};

/* Takes @count values, at least one and none of them NaN, and may reorder them. */
typedef double calc_reducer(double *values, size_t count);

enum calc_op {
	CALC_NUMBER,
	CALC_TEXT,
	CALC_OPERAND,
	CALC_UNARY,
	CALC_BINARY,
	/* Reduces its arguments, row by row. */
	CALC_ACROSS,
	/* Reduces the rows of its argument. */
	CALC_DOWN,
	CALC_QUANTILE,
	CALC_SELECT,
	CALC_CONCAT,
};

/* One instruction of a stack machine, which replaces @nr_arguments values with one. */
struct calc_step {
	enum calc_op op;
	unsigned int nr_arguments;
	union {
		double number;
		char *text;
		unsigned int operand;
		double (*unary)(double a);
		double (*binary)(double a, double b);
		calc_reducer *reduce;
	};
};

/**
 * struct calc - a formula
 * @steps: each struct calc_step
 * @names: its distinct operands; a variable's name starts with '$'
 */
struct calc {
	GArray *steps;
	GPtrArray *names;
};

struct calc *calc_parse(const char *text, enum calc_dialect dialect, GError **error);
void calc_free(struct calc *calc);

typedef struct calc Calc;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calc, calc_free)

/* Fills in the @step of a function or an operator. False if none takes so many arguments. */
bool calc_find_function(const char *name, enum calc_dialect dialect, unsigned int nr_arguments,
			struct calc_step *step);

calc_reducer calc_mean, calc_min, calc_q1, calc_median, calc_q3, calc_max, calc_sum, calc_deviation;
double calc_quantile(double *values, size_t count, double share);

#endif /* PANEL_CALC_H */
