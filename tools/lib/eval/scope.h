/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Gives the names in a formula their meaning: columns, properties and the catalog's metrics. */
#ifndef EVAL_SCOPE_H
#define EVAL_SCOPE_H

#include <panel/panel.h>
#include <run/run.h>

/**
 * struct scope - where a formula is evaluated
 * @gpu: the GPU
 * @frame: its counts, or its intervals
 * @is_dump: the rows are dispatches
 * @catalog: of its chip, or NULL
 * @norm: what $denom is
 * @each_row: see calc_eval()
 * @level: of the panel's row, or NULL
 * @labels: of the panel's table, or NULL
 */
struct scope {
	const struct run_gpu *gpu;
	const struct frame *frame;
	bool is_dump;
	const struct catalog *catalog;
	enum norm norm;
	bool each_row;
	const char *level;
	GHashTable *labels;
};

/**
 * struct outcome - what a formula gave
 * @value: its value; NaN if it has none
 * @coverage: the least of the counts that it used, times the share of rows that had them all
 * @reason: why rows, or all of them, have no input; NULL if all have
 * @missed: the processes whose work a count lacks, or NULL; it belongs to the frame
 */
struct outcome {
	struct calc_value value;
	double coverage;
	char *reason;
	const char *missed;
};

void outcome_clear(struct outcome *outcome);

void scope_eval(const struct scope *scope, const struct calc *calc, struct outcome *outcome);

/* The value of a well-formed @formula that gives one number; else NaN, perhaps with a @reason. */
double scope_number(const struct scope *scope, const char *formula, char **reason);

/* The catalog's names for all that @calc needs counted; NULL with the first @unknown one. */
char **scope_needs(const struct scope *scope, const struct calc *calc, char **unknown);

/* The name of the chip's L2 block. */
const char *scope_l2_block(const struct scope *scope);

#endif /* EVAL_SCOPE_H */
