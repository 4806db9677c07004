/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the files of this library share. */
#ifndef EVAL_BIND_H
#define EVAL_BIND_H

#include <math.h>
#include <string.h>

#include "eval.h"

/*
 * columns.c: a name may have been counted in several groups. A formula's names vote for
 * the groups that hold them, so that it takes counts from the same time where it can.
 */
GHashTable *count_votes(const struct scope *scope, const GPtrArray *names);
void add_vote(GHashTable *votes, const struct column *column);
/* NULL if the frame lacks the name. */
const struct column *find_column(const struct scope *scope, const char *name, GHashTable *votes);
const char *why_empty(const struct scope *scope, const struct column *column);
const char *why_missing(const struct scope *scope, const char *name);

/* bind.c: computes a name that is no column from the catalog. False if no row has a value. */
bool eval_metric(const struct scope *scope, const char *name, struct series *series);
/* One formula over GPUs of its chip, whose frames have one row. */
struct value eval_on_gpus(const struct scope *scopes, unsigned int nr_gpus,
			  const struct formula *formula);

/* calc-eval.c: @operands are those of @calc->names. */
void calc_eval(const struct scope *scope, const struct calc *calc, const struct series *operands,
	       struct series *result);

/* sums.c: adder_sum() gives the frame that group_totals() describes, also for intervals. */
struct adder *adder_new(const struct run_gpu *gpu);
void adder_free(struct adder *adder);
struct frame *adder_sum(struct adder *adder, const struct frame *frame);
/* A size or a time, or 0 if @column, which may be NULL, has none there. */
uint64_t size_at(const struct column *column, size_t row);

/* scope.c */

/* Makes @value as incomplete as @column, and notes that it was used. */
void scope_use(const struct scope *scope, const struct column *column, struct value *value);
/* The value of a series of one row, which it frees. */
struct value series_value(struct series series);
/* The value of a well-formed @formula that gives one number. */
struct value scope_number(const struct scope *scope, const char *formula);
/* Adds the names of events and metrics that @calc reads, also through its variables. */
void scope_collect(const struct scope *scope, const struct calc *calc, GPtrArray *names);
/* The name of the chip's L2 block. */
const char *scope_l2_block(const struct scope *scope);

#endif /* EVAL_BIND_H */
