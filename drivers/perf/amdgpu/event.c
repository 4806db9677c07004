// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Moving counts from the samples to an event, and from there to perf. */
#include "compat.h"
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

static u64 scheduled_ns(const struct amdgpu_perf_event *event)
{
	return event->perf->total_time_running + event->withheld_ns;
}

/*
 * Brings perf's times for a running event up to now. Before a BPF program's read, the core
 * does not do that. It adds the time since its last update afterwards, all as running.
 */
void amdgpu_perf_event_catch_up(struct amdgpu_perf_event *event)
{
	struct perf_event *perf = event->perf;
	s64 step = amdgpu_perf_context_time(perf->ctx) - perf->tstamp;

	if (step <= 0)
		return;
	perf->tstamp += step;
	perf->total_time_enabled += step;
	perf->total_time_running += step;
}

/* Shows perf the running time that goes with the count that it has. */
void amdgpu_perf_event_withhold(struct amdgpu_perf_event *event)
{
	u64 scheduled = scheduled_ns(event);
	u64 running = min(scheduled, READ_ONCE(event->account.running_ns));

	event->withheld_ns = scheduled - running;
	event->perf->total_time_running = running;
}

/* Hands perf what has been counted, and for how long. gpu->lock is held. */
void amdgpu_perf_event_report(struct amdgpu_perf_event *event, u64 now)
{
	const struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	bool overdue = gpu->submitted_ns &&
		       now > gpu->submitted_ns + 2 * gpu->latency_ns + OVERDUE_NS;
	u64 count = take_pending(event);

	event->account.blind |= READ_ONCE(event->spoiled);
	amdgpu_perf_account_report(&event->account, now, scheduled_ns(event), count, overdue);
	local64_add(count, &event->perf->count);
	amdgpu_perf_event_withhold(event);
}

/* The context of an event on a CPU is never freed, but CPU hotplug moves the event to another. */
static void under_context_lock(struct amdgpu_perf_event *event,
			       void (*action)(struct amdgpu_perf_event *event))
{
	struct perf_event_context *ctx;
	bool done = false;

	while (!done) {
		ctx = READ_ONCE(event->perf->ctx);
		if (!ctx)
			return;
		raw_spin_lock_irq(&ctx->lock);
		done = ctx == READ_ONCE(event->perf->ctx);
		if (done)
			action(event);
		raw_spin_unlock_irq(&ctx->lock);
	}
}

static void report_if_ended(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	amdgpu_perf_lock(gpu);
	if (!event->account.on && !event->account.live)
		amdgpu_perf_event_report(event, ktime_get_mono_fast_ns());
	amdgpu_perf_unlock(gpu);
}

/* perf makes no callback to read a disabled event, so its last counts are taken to it. */
void amdgpu_perf_event_settle(struct amdgpu_perf_event *event)
{
	under_context_lock(event, report_if_ended);
}

static void enter_park(struct amdgpu_perf_event *event)
{
	if (event->perf->state != PERF_EVENT_STATE_OFF)
		return;
	event->perf->state = PERF_EVENT_STATE_ERROR;
	event->parked = true;
}

static void leave_park(struct amdgpu_perf_event *event)
{
	if (event->parked && event->perf->state == PERF_EVENT_STATE_ERROR)
		event->perf->state = PERF_EVENT_STATE_OFF;
	event->parked = false;
}

/*
 * perf_pmu_migrate_context() enables every disabled event that it moves. One
 * in the error state it leaves alone, and enabling clears that state as well.
 */
void amdgpu_perf_event_park(struct amdgpu_perf_event *event, bool park)
{
	under_context_lock(event, park ? enter_park : leave_park);
}
