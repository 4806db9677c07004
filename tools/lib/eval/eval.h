/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Formulas on runs. Nothing else decides which counts a metric is computed from. */
#ifndef EVAL_EVAL_H
#define EVAL_EVAL_H

#include <panel/panel.h>
#include <run/run.h>

/**
 * struct scope - where a formula is evaluated
 * @gpu: the GPU
 * @frame: one of its frames
 * @norm: what $denom is
 * @each_row: AVG() and its like take each row alone, which gives a formula's course over time
 * @level: of the panel's row, or NULL
 * @labels: of the panel's table, or NULL
 * @used: receives each struct column that is read, unless it is NULL
 */
struct scope {
	const struct run_gpu *gpu;
	const struct frame *frame;
	enum norm norm;
	bool each_row;
	const char *level;
	GHashTable *labels;
	GPtrArray *used;
};

/**
 * struct series - one value, or a number for each row of a frame; NaN is none
 * @value: its reason may be about some rows only, and its coverage counts the rows left out
 * @rows: the numbers, to be freed; or NULL
 * @column: holds the numbers instead, if the series is an operand that needed no computing
 */
struct series {
	struct value value;
	double *rows;
	const struct column *column;
};

#define EVAL_UNDEFINED "undefined: a divisor is 0, or a condition leaves no value"

#define SERIES_INIT ((struct series){ .value = { .number = NAN, .coverage = 1 } })

/* A row in which any operand has no value is left out of the whole formula. */
struct series eval_formula(const struct scope *scope, const struct calc *calc);
/* The same for a frame of one row: a finite number, a text or a reason. */
struct value eval_value(const struct scope *scope, const struct calc *calc);
/*
 * Gives each row of @to the formula's value for that row alone, with that row's marks. A row
 * in which an operand was not counted stays empty. Returns what holds for all rows.
 */
struct value eval_cells(const struct scope *scope, const struct calc *calc, struct column *to);
/* Applies @reduce to those of the numbers that are not NaN. */
double eval_reduce(const double *numbers, size_t count, calc_reducer *reduce);

/* Gives each item with a formula its value, and adds that to the frame of the period. */
void eval_items(struct run *run, enum period period);
/*
 * The value of one name on several GPUs together, as perf gives it. Fails if one of them
 * was not counted, or for a metric if they are of different chips.
 */
bool eval_total(const struct item *const *items, unsigned int nr_items, enum period period,
		struct value *value);

/*
 * A formula that is tied once to the columns that @frame has now, and can then be computed
 * whenever their cells have changed. If one is missing, each value has that as its reason.
 * The arguments must outlive it.
 */
struct binding *binding_new(const struct run_gpu *gpu, const struct frame *frame,
			    const struct formula *formula);
void binding_free(struct binding *binding);
/* Says which column is missing, or is NULL. */
const char *binding_reason(const struct binding *binding);
/* It has the marks that column_set_cell() gave to this row of its columns. */
struct value binding_value(struct binding *binding, size_t row);

/*
 * Keeps the dispatches that lie wholly between these times since the run began, or else the
 * intervals, whose sums become the counts. A GPU with none is removed, and a note says what is
 * left. Load the catalogs first. After a failure, @run can only be freed.
 */
bool eval_cut(struct run *run, double start_ns, double end_ns, GError **error);

/* The rows that a table has on this GPU. If there are none, there may be a @reason. */
GPtrArray *eval_table_rows(const struct scope *scope, const struct panel_table *table,
			   const char **reason);
/* The formula of a row's cell @i, or NULL if it has none. */
struct calc *eval_cell_formula(const struct panel_table *table, const struct panel_row *row,
			       unsigned int i, GError **error);
/*
 * What to count on @gpu for @panels: for each distinct formula, a GArray of its struct
 * formula_counter. Names that the chip lacks are left out, with a note in the run.
 */
GPtrArray *eval_needs(const GPtrArray *panels, enum norm norm, const struct run_gpu *gpu);

#endif /* EVAL_EVAL_H */
