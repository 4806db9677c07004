/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One launch of a kernel with its counts, as "record" hands it to the files that it writes. */
#ifndef RUN_DISPATCH_H
#define RUN_DISPATCH_H

#include "run.h"

/**
 * struct kernel - a GPU function; it outlives the files that its dispatches are written to
 * @id: from 1, without gaps; the same code has one id in all processes
 * @name: demangled, in valid UTF-8
 * @code_object: the absolute path of the saved ELF image that holds it, or NULL
 * @entry: the address of its first instruction, as that image has it
 * @static_lds: the bytes of LDS that it declares
 * @vgprs: its vector registers; this and the rest are 0 if they are not known
 * @accum_vgprs: its accumulation registers
 * @sgprs: its scalar registers
 * @wave_size: the lanes of a wave
 */
struct kernel {
	unsigned int id;
	const char *name;
	const char *code_object;
	uint64_t entry;
	unsigned int static_lds;
	unsigned int vgprs;
	unsigned int accum_vgprs;
	unsigned int sgprs;
	unsigned int wave_size;
};

/**
 * struct dispatch_count - one value of a dispatch; it is never scaled
 * @name: as in a saved run, such as TCC_HIT or TCC_HIT[3]
 * @group: its set; a name can be in several sets, but only once in each
 * @is_metric: it is computed from the others, and is in @number; else it is in @count
 * @count: an event's value
 * @number: a metric's value
 * @reason: why there is no value, or NULL
 * @doubt: why the value may hold more than this dispatch's work, or NULL
 */
struct dispatch_count {
	const char *name;
	int group;
	bool is_metric;
	uint64_t count;
	double number;
	const char *reason;
	const char *doubt;
};

/**
 * struct dispatch - a row of a recorded run
 * @gpu: where it ran
 * @kernel: what ran
 * @serial: its number among the rows of the run, from 1
 * @is_repeat: a later pass of a replay gives more @counts to the row with this @serial. All
 *	else is as in that row, but for @others.
 * @index: its number among all the dispatches of its process, from 0
 * @pid: its process
 * @tid: the thread that launched it
 * @command: the name of the process
 * @queue: numbered within the process, from 1
 * @region: the ROCTx ranges around it, joined by '/', or NULL
 * @grid: in work-items
 * @workgroup: likewise
 * @lds: bytes for each workgroup, static and dynamic
 * @scratch: bytes for each work-item
 * @start_ns: since the run began
 * @end_ns: likewise; both are 0 if they are not known
 * @others: the processes outside the command that had queues on the GPU meanwhile, or NULL.
 *	Each value may hold their work.
 * @nr_counts: the length of @counts
 * @counts: those of one set
 */
struct dispatch {
	const struct run_gpu *gpu;
	const struct kernel *kernel;
	uint64_t serial;
	bool is_repeat;
	uint64_t index;
	int pid;
	int tid;
	const char *command;
	unsigned int queue;
	const char *region;
	uint32_t grid[3];
	uint32_t workgroup[3];
	uint32_t lds;
	uint32_t scratch;
	uint64_t start_ns;
	uint64_t end_ns;
	const char *others;
	unsigned int nr_counts;
	const struct dispatch_count *counts;
};

/* Of a grid or a workgroup, over all axes. */
static inline uint64_t work_items(const uint32_t size[3])
{
	return (uint64_t)size[0] * size[1] * size[2];
}

static inline bool dispatch_has_times(const struct dispatch *dispatch)
{
	return dispatch->end_ns && dispatch->start_ns <= dispatch->end_ns &&
	       dispatch->end_ns <= INT64_MAX;
}

/* A format with no place for a mark takes only such values. */
static inline bool dispatch_count_is_sure(const struct dispatch *dispatch,
					  const struct dispatch_count *count)
{
	return !count->reason && !count->doubt && !dispatch->others;
}

#endif /* RUN_DISPATCH_H */
