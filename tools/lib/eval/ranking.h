/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The kernels of one GPU, ranked by time, with what limits each. */
#ifndef EVAL_RANKING_H
#define EVAL_RANKING_H

#include "verdict.h"

/**
 * struct ranked_kernel - all the dispatches of one kernel; any value may have a reason instead
 * @name: whole and demangled
 * @short_name: see shorten_names(); it differs from all the others, and may still be long
 * @calls: its dispatches
 * @time: their sum, in nanoseconds
 * @share: that in percent of all the GPU's kernels
 * @is_judged: the rest is filled in
 * @valu_busy: VALUBusy, in percent
 * @mfma_busy: MfmaUtil, likewise
 * @occupancy: OccupancyPercent
 * @roofline: its rates, its traffic and hit rates, and its points
 * @verdict: what limits it
 */
struct ranked_kernel {
	const char *name;
	const char *short_name;
	size_t calls;
	struct value time;
	struct value share;
	bool is_judged;
	struct value valu_busy;
	struct value mfma_busy;
	struct value occupancy;
	struct roofline roofline;
	struct verdict verdict;
};

/**
 * struct ranking - the answers for one GPU; its strings live as long as the run
 * @gpu: which must outlive it
 * @roofs: its peaks
 * @kernels: each struct ranked_kernel, the most time first; at most RANKING_MAX
 * @nr_kernels: how many the GPU has
 * @all: all dispatches together, with no name, and no verdict
 */
struct ranking {
	const struct run_gpu *gpu;
	struct roofs roofs;
	GPtrArray *kernels;
	unsigned int nr_kernels;
	struct ranked_kernel all;
};

/* Each takes milliseconds and kilobytes, and a dump may have a million. */
#define RANKING_MAX 2000
#define RANKING_ALL G_MAXUINT

/*
 * @gpu has dispatches, and its catalog if the chip is known. Only the first @nr_judged
 * kernels get more than their calls and time.
 */
struct ranking *ranking_new(const struct run_gpu *gpu, unsigned int nr_judged);
void ranking_free(struct ranking *ranking);

#endif /* EVAL_RANKING_H */
