/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_COUNTER_H
#define AMDGPU_PERF_COUNTER_H

#include "chips.h"

/* What a new reading of a counter says, from the most harmless on. */
enum amdgpu_perf_reading {
	AMDGPU_PERF_READING_GOOD,
	/* Good, but a 32-bit counter is past its middle and should be cleared. */
	AMDGPU_PERF_READING_HALF_FULL,
	/* A 32-bit counter has filled, or may have: counts since the last reading are lost. */
	AMDGPU_PERF_READING_FULL,
	/* Someone else has cleared the counter. */
	AMDGPU_PERF_READING_CLEARED,
	/* The GPU is not answering. */
	AMDGPU_PERF_READING_NONSENSE,
};

enum amdgpu_perf_reading amdgpu_perf_counter_update64(__u64 *value, __u64 reading);
enum amdgpu_perf_reading amdgpu_perf_counter_update32(__u64 *value, __u32 reading, bool late);
__u64 amdgpu_perf_counter_fill_ns(bool per_wave);

#endif /* AMDGPU_PERF_COUNTER_H */
