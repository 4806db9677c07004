/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_PACE_H
#define AMDGPU_PERF_PACE_H

#include "../account.h"

/**
 * struct amdgpu_perf_pace - when an event's reader will next want a sample
 * @read_ns: its last read, or the enabling before its first
 * @gap_ns: the time between its last two reads, or 0 before its first
 * @interval_ns: how long after @read_ns the next read is expected
 */
struct amdgpu_perf_pace {
	u64 read_ns;
	u64 gap_ns;
	u64 interval_ns;
};

void amdgpu_perf_pace_enable(struct amdgpu_perf_pace *pace, u64 now);
bool amdgpu_perf_pace_read(struct amdgpu_perf_pace *pace, u64 now);
u64 amdgpu_perf_pace_due(const struct amdgpu_perf_pace *pace, u64 sampled_ns, u64 latency_ns);

#endif /* AMDGPU_PERF_PACE_H */
