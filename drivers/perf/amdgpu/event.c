// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Moving counts from the samples to an event, and from there to perf. */
#include "driver.h"

/* A sample is overdue when it has taken this much longer than usual. */
#define OVERDUE_NS (200 * NSEC_PER_MSEC)

#define EXTREMES (AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN)

static u64 source_value(const struct amdgpu_perf_event *event, unsigned int i, int slot)
{
	return event->pmu->counters->instances[event->sources[i].flat].values[slot];
}

/* Makes the last values of @slot the event's baseline. */
void amdgpu_perf_event_rebase(struct amdgpu_perf_event *event, int slot)
{
	for (unsigned int i = 0; i < event->nr_sources; i++)
		event->sources[i].last = source_value(event, i, slot);
}

/* Adds what @slot has counted since the baseline. */
void amdgpu_perf_event_collect(struct amdgpu_perf_event *event, int slot)
{
	for (unsigned int i = 0; i < event->nr_sources; i++) {
		struct amdgpu_perf_source *source = &event->sources[i];
		u64 step = source_value(event, i, slot) - source->last;

		source->last += step;
		source->pending += step;
		event->pending += step;
	}
}

static u64 take_pending(struct amdgpu_perf_event *event)
{
	u64 sum = event->pending, most = 0, least = U64_MAX;

	event->pending = 0;
	if (!amdgpu_perf_has(event, EXTREMES))
		return sum;

	for (unsigned int i = 0; i < event->nr_sources; i++) {
		most = max(most, event->sources[i].pending);
		least = min(least, event->sources[i].pending);
		event->sources[i].pending = 0;
	}
	return amdgpu_perf_has(event, AMDGPU_PERF_CONFIG_MAX) ? most : least;
}

/*
 * Hands perf what has been counted. The account's running_ns then says how much of
 * @scheduled_ns, which is perf's own running time, the count covers. gpu->lock is held.
 */
void amdgpu_perf_event_report(struct amdgpu_perf_event *event, u64 now, u64 scheduled_ns)
{
	const struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	bool overdue = gpu->submitted_ns &&
		       now > gpu->submitted_ns + 2 * gpu->latency_ns + OVERDUE_NS;
	u64 count = take_pending(event);

	event->account.blind |= READ_ONCE(event->spoiled);
	amdgpu_perf_account_report(&event->account, now, scheduled_ns, count, overdue);
	local64_add(count, &event->perf->count);
}
