/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds the counts that a name stands for. */
#ifndef EVAL_BIND_H
#define EVAL_BIND_H

#include "scope.h"

/* For each group of columns, how many of @names it holds. */
GHashTable *lookup_tally(const struct scope *scope, const GPtrArray *names);

/* The copy of a column that was measured with the most of a formula's others, or NULL. */
const struct column *lookup_column(const struct scope *scope, const char *name, GHashTable *tally);
char *lookup_why_empty(const struct column *column);

/* Computes a name that is no column from the catalog. False if no row has a value. */
bool lookup_metric(const struct scope *scope, const char *name, struct outcome *outcome);

/* How many counters the GPU needs for a name, or -1 if it cannot count it. */
int lookup_count_counters(const struct scope *scope, const char *name);

/* X for X_ACCUM, if X is a level event; otherwise NULL. */
char *lookup_level_of(const struct scope *scope, const char *name);

#endif /* EVAL_BIND_H */
