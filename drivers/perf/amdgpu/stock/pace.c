// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A read() cannot wait for the GPU, so it returns the latest sample. For that
 * to be fresh, the reader's rhythm is learnt and a sample taken just ahead.
 */
#include <linux/kernel.h>
#include <linux/time64.h>

#include "pace.h"

/* Reads that come closer together than this are one. */
#define BURST_NS NSEC_PER_MSEC

/* Until its first read, a reader is taken to use one of the usual intervals. */
static const unsigned int first_guesses_ms[] = { 100, 200, 500, 1000 };

void amdgpu_perf_pace_enable(struct amdgpu_perf_pace *pace, u64 now)
{
	*pace = (struct amdgpu_perf_pace){ .read_ns = now };
}

/* Returns whether the read changed what is expected. */
bool amdgpu_perf_pace_read(struct amdgpu_perf_pace *pace, u64 now)
{
	u64 gap = now - pace->read_ns;

	if (now < pace->read_ns + BURST_NS)
		return false;

	/* The shorter of two gaps: an early sample is a little old, a late one is missed. */
	pace->interval_ns = min_not_zero(gap, pace->gap_ns);
	pace->gap_ns = gap;
	pace->read_ns = now;
	return true;
}

/* A sample up to a quarter of an interval early will do, so that readers share samples. */
static u64 due_for(u64 read_ns, u64 interval_ns, u64 sampled_ns, u64 latency_ns)
{
	u64 lead = min(interval_ns, 2 * latency_ns + interval_ns / 16);
	u64 due = read_ns + interval_ns - lead;

	return sampled_ns > read_ns && sampled_ns + interval_ns / 4 >= due ? AMDGPU_PERF_NEVER :
									     due;
}

/* When to sample for this reader, given when the last sample began and how long one takes. */
u64 amdgpu_perf_pace_due(const struct amdgpu_perf_pace *pace, u64 sampled_ns, u64 latency_ns)
{
	u64 due = AMDGPU_PERF_NEVER;

	if (pace->interval_ns)
		return due_for(pace->read_ns, pace->interval_ns, sampled_ns, latency_ns);

	for (unsigned int i = 0; i < ARRAY_SIZE(first_guesses_ms) && due == AMDGPU_PERF_NEVER; i++)
		due = due_for(pace->read_ns, first_guesses_ms[i] * NSEC_PER_MSEC, sampled_ns,
			      latency_ns);
	return due;
}
