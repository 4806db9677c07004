/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The totals of several GPUs, which may be of different runs, taken together. */
#ifndef EVAL_POOL_H
#define EVAL_POOL_H

#include "eval.h"

/**
 * struct pool - counts that belong together
 * @scopes: a struct scope for each GPU, whose frame has one row
 * @nr_dispatches: how many those are the totals of
 * @sums: all of them added up, times too; made on first use
 */
struct pool {
	GArray *scopes;
	size_t nr_dispatches;
	struct frame *sums;
};

struct pool *pool_new(void);
void pool_free(struct pool *pool);
/* Both must outlive @pool. */
void pool_add(struct pool *pool, const struct run_gpu *gpu, const struct frame *frame);
#define pool_first(pool) (&g_array_index((pool)->scopes, struct scope, 0))

/*
 * A lone name is computed as "stat --sum" does, so that bytes a second add up. Any other formula
 * sees the sums of counts and of times, which suits only a ratio or a share of a peak.
 */
struct value pool_value(struct pool *pool, const struct calc *calc);
/* In nanoseconds: that of all dispatches, or else the longest time that a GPU was counted. */
struct value pool_duration(const struct pool *pool);
/* A new frame with the sums of counts and times. A count that one part lacks has a reason. */
struct frame *pool_add_up(const struct pool *pool);

#endif /* EVAL_POOL_H */
