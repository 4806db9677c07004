/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Who had compute queues on a GPU while it was counted. Times are the host's CLOCK_MONOTONIC. */
#ifndef RUN_CENSUS_H
#define RUN_CENSUS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The end of something that had not ended when the run did. */
#define RUN_NOT_ENDED UINT64_MAX

/* A GPU's list stops growing here, and is then no longer complete. */
#define RUN_MAX_PROCESSES 16384

struct run_span {
	uint64_t from_ns;
	uint64_t to_ns;
};

/* Whether the command's processes had queues on a GPU. Unknown without a command, too. */
enum job_use {
	JOB_USE_UNKNOWN,
	JOB_USE_NO,
	JOB_USE_YES,
};

/**
 * struct run_process - a time in which a process had compute queues on a GPU
 * @pid: its id on the host; a process that came back has several entries
 * @name: its command name
 * @is_own: it is the command or descends from it; without a command, none is
 * @slurm_job: the id of its Slurm job, or 0
 * @partitions: bit N is set if it had a queue on partition N; 1 on a GPU that is whole
 * @span: from its first queue to the end of its last. It may be too long but never too short:
 *	it starts at 0 if the start is not known, and may end at RUN_NOT_ENDED.
 */
struct run_process {
	int pid;
	const char *name;
	bool is_own;
	uint32_t slurm_job;
	uint32_t partitions;
	struct run_span span;
};

/**
 * struct run_census - what is known of the processes on one GPU
 * @job_use: whether the command used it
 * @is_complete: @processes lacks none that had a queue while the GPU was counted
 * @processes: each struct run_process; NULL if there was no census, as in a dump or an old file
 */
struct run_census {
	enum job_use job_use;
	bool is_complete;
	GArray *processes;
};

static inline bool spans_overlap(struct run_span a, struct run_span b)
{
	return a.from_ns <= b.to_ns && b.from_ns <= a.to_ns;
}

#endif /* RUN_CENSUS_H */
