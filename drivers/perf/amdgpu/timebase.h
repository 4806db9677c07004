/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A GPU's clock in terms of CLOCK_MONOTONIC.
 *
 * All that is known is that a batch ran between two readings of the host's
 * clock. So the offset between the clocks is kept from batch to batch, and
 * moved only as far as those bounds demand: that follows drift and resets,
 * while the differences between stamps stay the GPU's own, free of the host's
 * scheduling delays. timebase.c also builds in user space.
 */
#ifndef AMDGPU_PERF_TIMEBASE_H
#define AMDGPU_PERF_TIMEBASE_H

#include "ops.h"

struct timebase {
	__u32 khz;
	/* One moment on both clocks. */
	__u64 ticks;
	__u64 ns;
};

/* A reading of the GPU's clock, between two of the host's. */
struct clock_reading {
	__u64 before_ns;
	__u64 ticks;
	__u64 after_ns;
};

/* Whether a clock of @khz has kept pace with the host's from one reading to a later one. */
bool amdgpu_perf_timebase_keeps_pace(__u32 khz, const struct clock_reading *first,
				     const struct clock_reading *second);

/* Takes in the first and last stamps of a batch that ran between @before_ns and @after_ns. */
void amdgpu_perf_timebase_anchor(struct timebase *base, __u64 first, __u64 last, __u64 before_ns,
				 __u64 after_ns);

/* Converts a stamp of that batch. */
__u64 amdgpu_perf_timebase_ns(const struct timebase *base, __u64 ticks, __u64 after_ns);

/*
 * Turns the results of a batch, one for each operation, into its words. @bases has a timebase for
 * each XCC. Without it, the operations are taken to share the time evenly.
 */
void amdgpu_perf_results_to_words(const struct amdgpu_perf_work *work, const __u64 *results,
				  struct timebase *bases, __u64 before_ns, __u64 after_ns,
				  __u32 *words);

#endif /* AMDGPU_PERF_TIMEBASE_H */
