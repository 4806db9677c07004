/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A batch as the PM4 packets of one queue, from gfx9 on. pm4.c also builds in user space. */
#ifndef AMDGPU_PERF_PM4_H
#define AMDGPU_PERF_PM4_H

#include "ops.h"

#define PM4_PRED_EXEC	    0x23
#define PM4_COPY_DATA	    0x40
#define PM4_EVENT_WRITE	    0x46
#define PM4_ACQUIRE_MEM	    0x58
#define PM4_SET_SH_REG	    0x76
#define PM4_SET_UCONFIG_REG 0x79

/* @dwords counts the header too. */
#define PM4_HEADER(opcode, dwords) (3U << 30 | (-2 + (dwords)) << 16 | (opcode) << 8)

#define PM4_SH_BASE	 0x2c00
#define PM4_UCONFIG_BASE 0xc000

#define COMPUTE_PERFCOUNT_ENABLE 0x2e0b

/* Opens the queue that runs it for counting. */
#define PM4_OPEN_QUEUE_DWORDS 3
static inline void pm4_open_queue(__u32 *commands)
{
	commands[0] = PM4_HEADER(PM4_SET_SH_REG, PM4_OPEN_QUEUE_DWORDS);
	commands[1] = COMPUTE_PERFCOUNT_ENABLE - PM4_SH_BASE;
	commands[2] = 1;
}

/* An operation takes at most a PRED_EXEC, a bank selection and a COPY_DATA. */
#define PM4_MAX_DWORDS (AMDGPU_PERF_MAX_OPS * 11 + 32)

/**
 * struct pm4_target - where commands will run
 * @generation: 9 for gfx9, and so on
 * @first_xcc: the first XCC that runs the queue
 * @xccs: how many do
 * @results: GPU address of the results: 64 bits for each of the queue's
 *	operations that yields anything, in their order
 * @has_clock: whether to read the GPU's clock; if not, those results are left alone
 */
struct pm4_target {
	unsigned int generation;
	unsigned int first_xcc;
	unsigned int xccs;
	__u64 results;
	bool has_clock;
};

static inline bool pm4_target_runs(const struct pm4_target *target, const struct amdgpu_perf_op *op)
{
	return op->xcc == AMDGPU_PERF_BROADCAST ||
	       (op->xcc >= target->first_xcc && op->xcc < target->first_xcc + target->xccs);
}

/* Returns the number of dwords, which is 0 if the batch has nothing for this queue. */
unsigned int amdgpu_perf_pm4_encode(const struct pm4_target *target,
				    const struct amdgpu_perf_work *work,
				    __u32 commands[PM4_MAX_DWORDS]);

/* Before the commands run: a copy that does not happen must not pass for the last sample. */
void amdgpu_perf_pm4_spoil(const struct pm4_target *target, const struct amdgpu_perf_work *work,
			   __u64 *results);

/* After they have run: copies each of the queue's results to the index of its operation. */
void amdgpu_perf_pm4_gather(const struct pm4_target *target, const struct amdgpu_perf_work *work,
			    const __u64 *results, __u64 *by_op);

#endif /* AMDGPU_PERF_PM4_H */
