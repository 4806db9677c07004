/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The runs of a job's ranks, and their counts by rank, by GPU and in all.
 *
 *	ranks = ranks_new(by);
 *	ranks_add(ranks, name, run, &error);	for each
 *	ranks_finish(ranks, &error);
 */
#ifndef EVAL_RANKS_H
#define EVAL_RANKS_H

#include "groups.h"
#include "pool.h"

/* @gpus has the struct job_gpu of each GPU that it used. */
struct rank {
	char *name;
	struct run *run;
	GPtrArray *gpus;
};

/* What one rank has of one GPU. */
struct gpu_use {
	struct rank *rank;
	const struct run_gpu *gpu;
};

/**
 * struct job_gpu - a GPU that the job used
 * @gpu: as the first of its ranks has it
 * @uses: each struct gpu_use
 * @is_shared: ranks were counting it at the same time, so their own values overlap
 */
struct job_gpu {
	const struct run_gpu *gpu;
	GArray *uses;
	bool is_shared;
};

/* The counts of a @rank, or else of a @gpu. */
struct job_part {
	const struct rank *rank;
	const struct job_gpu *gpu;
	struct pool *pool;
};

/**
 * struct job_group - a kernel or a region in all ranks, or all of their work
 * @name: NULL with BY_NOTHING
 * @ranks: a struct job_part for each rank that has it, with the marks of its own run
 * @gpus: one for each GPU, where no rank is among the others
 * @whole: those GPUs together
 * @ns: the time of its dispatches
 * @by_gpu: while ranks are added, the place in @gpus of each struct job_gpu, plus 1
 */
struct job_group {
	char *name;
	GArray *ranks;
	GArray *gpus;
	struct pool *whole;
	double ns;
	GHashTable *by_gpu;
};

/**
 * struct ranks - a job
 * @by: what groups are told apart by, or BY_NOTHING
 * @list: each struct rank, in the order of adding
 * @gpus: each struct job_gpu
 * @groups: each struct job_group, the one with the most time first
 * @notes: strings that say what is left out
 * @nr_hosts: of the GPUs
 * @is_recorded: the runs are of dispatches
 * @shares_gpus: one of @gpus is shared
 * @first: the first rank that has counts
 * @frames: those that were made for the pools
 * @gpus_by_key: @gpus by host and address
 * @groups_by_name: @groups likewise
 * @fingerprints: the name of the rank that has each
 */
struct ranks {
	enum label by;
	GPtrArray *list;
	GPtrArray *gpus;
	GPtrArray *groups;
	GPtrArray *notes;
	unsigned int nr_hosts;
	bool is_recorded;
	bool shares_gpus;
	const struct rank *first;
	GPtrArray *frames;
	GHashTable *gpus_by_key;
	GHashTable *groups_by_name;
	GHashTable *fingerprints;
};

struct ranks *ranks_new(enum label by);
void ranks_free(struct ranks *ranks);

typedef struct ranks Ranks;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranks, ranks_free)

/*
 * Takes @run, whose catalogs are loaded. One that was added before is left out with a note.
 * Only the totals of dispatches are kept, and the first of each GPU.
 */
bool ranks_add(struct ranks *ranks, const char *name, struct run *run, GError **error);
bool ranks_finish(struct ranks *ranks, GError **error);

/* shared-gpu.c: each adds frames to @pool that hold the job's work on @gpu once. */

/* For ranks that stat counted. The frames go to @frames too. */
void gpu_pick_periods(struct job_gpu *gpu, struct pool *pool, GPtrArray *frames);
/* For recorded ranks, whose totals are in @pool and get replaced. @pids is from gpu_pids(). */
void gpu_mark_overlaps(struct pool *pool, GHashTable *pids, GPtrArray *frames);
/* The set of the processes whose dispatches were recorded on @gpu. */
GHashTable *gpu_pids(const struct job_gpu *gpu);

#endif /* EVAL_RANKS_H */
