/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the driver and a transport tell each other: a GPU's units, register operations,
 * and the census of its queues. Programs include this too.
 */
#ifndef AMDGPU_PERF_OPS_H
#define AMDGPU_PERF_OPS_H

#include <linux/amdgpu_perf.h>
#include <linux/types.h>
#ifndef __KERNEL__
#include <stdbool.h>
#include <stddef.h>
#endif

#define AMDGPU_PERF_MAX_VMIDS 16

/**
 * struct amdgpu_perf_topology - the units of one PCI device, in any partition mode
 * @xccs: copies of the graphics core
 * @ses: shader engines of an XCC, fused-off ones included
 * @sas: shader arrays of a shader engine
 * @cus: compute units of a shader array, fused-off ones included
 * @l2_channels: as amdgpu reports it; used only where parts of one chip differ
 * @l2_disabled: mask of the fused-off L2 channels
 * @xcc_unknown: mask of the XCCs whose @cu_mask could not be found out
 * @first_vmid: KFD's processes run under no VMID below this; only used from gfx11 on
 * @cu_mask: the live compute units, by physical position
 */
struct amdgpu_perf_topology {
	__u32 xccs;
	__u32 ses;
	__u32 sas;
	__u32 cus;
	__u32 l2_channels;
	__u32 l2_disabled;
	__u32 xcc_unknown;
	__u32 first_vmid;
	__u32 cu_mask[AMDGPU_PERF_MAX_XCCS][AMDGPU_PERF_MAX_SES][AMDGPU_PERF_MAX_SAS];
};

enum amdgpu_perf_op_type {
	AMDGPU_PERF_OP_WRITE,
	/* Yields one word. */
	AMDGPU_PERF_OP_READ,
	/* Yields two words, low first: when it ran, in ns of CLOCK_MONOTONIC. */
	AMDGPU_PERF_OP_TIME,
	/* CS_PARTIAL_FLUSH on a route that has a queue; otherwise nothing. */
	AMDGPU_PERF_OP_DRAIN,
	/* Sets COMPUTE_PERFCOUNT_ENABLE of the route's own queue, if it has one. */
	AMDGPU_PERF_OP_OPEN_QUEUE,
};

#define AMDGPU_PERF_BROADCAST 0xff

/**
 * struct amdgpu_perf_op - one register operation
 * @type: an enum amdgpu_perf_op_type
 * @xcc: the XCC; AMDGPU_PERF_BROADCAST, for all, only where nothing is yielded
 * @se: shader engine for GRBM_GFX_INDEX, or AMDGPU_PERF_BROADCAST
 * @sa: shader array, likewise
 * @instance: instance, likewise
 * @reserved: zero
 * @reg: dword offset as PM4 has it: absolute, but local to the XCC
 * @value: what to write
 *
 * The operations of one XCC run in order. The route sets GRBM_GFX_INDEX when
 * the bank changes, and leaves it at broadcast.
 */
struct amdgpu_perf_op {
	__u8 type;
	__u8 xcc;
	__u8 se;
	__u8 sa;
	__u8 instance;
	__u8 reserved;
	__u16 reg;
	__u32 value;
};

#define AMDGPU_PERF_MAX_OPS 16384

/* The value of GRBM_GFX_INDEX that selects every bank. */
#define AMDGPU_PERF_BANK_ALL 0xe0000000U

static inline unsigned int amdgpu_perf_op_words(const struct amdgpu_perf_op *op)
{
	return op->type == AMDGPU_PERF_OP_TIME ? 2 : op->type == AMDGPU_PERF_OP_READ;
}

static inline bool amdgpu_perf_op_has_register(const struct amdgpu_perf_op *op)
{
	return op->type == AMDGPU_PERF_OP_WRITE || op->type == AMDGPU_PERF_OP_READ;
}

/* The value of GRBM_GFX_INDEX that selects the operation's bank. */
static inline __u32 amdgpu_perf_op_bank(const struct amdgpu_perf_op *op)
{
	return (op->se == AMDGPU_PERF_BROADCAST ? 1U << 31 : (__u32)op->se << 16) |
	       (op->sa == AMDGPU_PERF_BROADCAST ? 1U << 29 : (__u32)op->sa << 8) |
	       (op->instance == AMDGPU_PERF_BROADCAST ? 1U << 30 : op->instance);
}

/**
 * struct amdgpu_perf_work - the operations of one batch
 * @ops: the operations
 * @nr_ops: how many there are; perhaps none
 */
struct amdgpu_perf_work {
	const struct amdgpu_perf_op *ops;
	unsigned int nr_ops;
};

static inline unsigned int amdgpu_perf_work_words(const struct amdgpu_perf_work *work)
{
	unsigned int words = 0;

	for (unsigned int i = 0; i < work->nr_ops; i++)
		words += amdgpu_perf_op_words(&work->ops[i]);
	return words;
}

/**
 * struct amdgpu_perf_census - running totals of time, by the queues that were on the GPU
 * @clear_ns: none was closed for counting
 * @closed_ns: one was closed, or may have been
 * @elsewhere_ns: one was closed on another GPU that has gated events
 *
 * They never decrease while the same transport serves the GPU.
 */
struct amdgpu_perf_census {
	__u64 clear_ns;
	__u64 closed_ns;
	__u64 elsewhere_ns;
};

#endif /* AMDGPU_PERF_OPS_H */
