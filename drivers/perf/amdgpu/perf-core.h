/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the driver needs of the perf core beyond the usual callbacks: that callers wait for
 * the GPU, and that time which was not counted shows in an event's running time.
 */
#ifndef AMDGPU_PERF_PERF_CORE_H
#define AMDGPU_PERF_PERF_CORE_H

#include <linux/types.h>

struct amdgpu_perf_event;
struct perf_event;
struct pmu;

void amdgpu_perf_core_init(void);
void amdgpu_perf_core_exit(void);

/* Adds callbacks and files to a PMU that is about to be registered. */
void amdgpu_perf_core_extend(struct pmu *pmu);

/* perf_pmu_unregister(), for a PMU whose events have all been closed. */
void amdgpu_perf_core_unregister(struct pmu *pmu);

/* perf_allow_cpu(), for an event that is being opened. */
int amdgpu_perf_core_allow(struct perf_event *perf);

/* The start and the end of an event's life. The second also follows a failure of the first. */
int amdgpu_perf_core_attach(struct amdgpu_perf_event *event);
void amdgpu_perf_core_detach(struct amdgpu_perf_event *event);

/*
 * The event is being switched, and the worker will have caught up when it has served @ticket.
 * gpu->lock is held. The first returns whether the work to be measured waits until then.
 */
bool amdgpu_perf_core_enabling(struct amdgpu_perf_event *event, u64 ticket, u64 now);
void amdgpu_perf_core_disabled(struct amdgpu_perf_event *event, u64 ticket, u64 now);

/* perf's read() callback, for a running event. */
void amdgpu_perf_core_read(struct amdgpu_perf_event *event);

/* The last counts of a disabled event are in. gpu->mutex is held. */
void amdgpu_perf_core_settle(struct amdgpu_perf_event *event);

/* When a live event's reader should have a new sample ready. gpu->lock is held. */
u64 amdgpu_perf_core_sample_due(const struct amdgpu_perf_event *event);

/* perf_pmu_migrate_context(), which leaves disabled events disabled. */
void amdgpu_perf_core_migrate(struct pmu *pmu, unsigned int from, unsigned int to);

#endif /* AMDGPU_PERF_PERF_CORE_H */
