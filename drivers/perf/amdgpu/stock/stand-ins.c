// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * perf-core.h on a stock kernel, whose perf core has no callbacks for it. This reaches into
 * the core: it finds the caller by the owner of a mutex, and writes an event's times and state.
 */
#include <linux/slab.h>

#include <asm/local.h>

#include "compat.h"
#include "pace.h"
#include "stock.h"

struct amdgpu_perf_link {
	struct amdgpu_perf_barrier *barrier;
	struct amdgpu_perf_reader *reader;
	/* Its CPU is changing its times, and a BPF program that interrupts must not. */
	local_t updating;
	/* What has been taken off perf's running time. */
	u64 withheld_ns;
	/* Under gpu->lock. */
	struct amdgpu_perf_pace pace;
	/* Was disabled when its CPU began to go offline. */
	bool parked;
};

atomic_t amdgpu_perf_gated_events;

void amdgpu_perf_core_init(void)
{
	amdgpu_perf_last_read_init();
}

void amdgpu_perf_core_exit(void)
{
	amdgpu_perf_last_read_exit();
	amdgpu_perf_barrier_exit();
}

void amdgpu_perf_core_extend(struct pmu *pmu)
{
	pmu->attr_update = amdgpu_perf_sync_groups;
}

void amdgpu_perf_core_unregister(struct pmu *pmu)
{
	perf_pmu_unregister(pmu);
}

int amdgpu_perf_core_allow(struct perf_event *perf)
{
	return amdgpu_perf_allow_cpu(READ_ONCE(amdgpu_perf_cpu), perf->group_leader != perf);
}

int amdgpu_perf_core_attach(struct amdgpu_perf_event *event)
{
	bool leads = event->perf->group_leader == event->perf;
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	struct amdgpu_perf_link *link;

	if (amdgpu_perf_is_population(event->perf))
		return amdgpu_perf_has(event, AMDGPU_PERF_CONFIG_SYNC) ? -EINVAL : 0;

	link = kzalloc(sizeof(*link), GFP_KERNEL_ACCOUNT);
	if (!link)
		return -ENOMEM;
	event->link = link;
	if (event->flags & AMDGPU_PERF_GATED)
		atomic_inc(&amdgpu_perf_gated_events);
	if (!event->waits)
		return 0;

	link->barrier = amdgpu_perf_barrier_create(gpu, leads);
	if (link->barrier && leads)
		link->reader = amdgpu_perf_reader_get(gpu);
	return !link->barrier || (leads && !link->reader) ? -ENOMEM : 0;
}

void amdgpu_perf_core_detach(struct amdgpu_perf_event *event)
{
	if (!event->link)
		return;
	if (event->flags & AMDGPU_PERF_GATED)
		atomic_dec(&amdgpu_perf_gated_events);
	amdgpu_perf_reader_put(event->link->reader);
	amdgpu_perf_barrier_destroy(event->link->barrier);
	kfree(event->link);
}

static u64 scheduled_ns(const struct amdgpu_perf_event *event)
{
	return event->perf->total_time_running + event->link->withheld_ns;
}

/*
 * Brings perf's times for a running event up to now. Before a BPF program's read, the core
 * does not do that. It adds the time since its last update afterwards, all as running.
 */
static void catch_up(struct perf_event *perf)
{
	s64 step = amdgpu_perf_context_time(perf->ctx) - perf->tstamp;

	if (step <= 0)
		return;
	perf->tstamp += step;
	perf->total_time_enabled += step;
	perf->total_time_running += step;
}

/* Shows perf the running time that goes with the count that it has. */
static void withhold(struct amdgpu_perf_event *event)
{
	u64 scheduled = scheduled_ns(event);
	u64 running = min(scheduled, READ_ONCE(event->account.running_ns));

	event->link->withheld_ns = scheduled - running;
	event->perf->total_time_running = running;
}

static void report(struct amdgpu_perf_event *event, u64 now)
{
	amdgpu_perf_event_report(event, now, scheduled_ns(event));
	withhold(event);
}

/*
 * Whoever enables or disables an event holds its context's mutex, whether it
 * runs this itself or waits on another CPU for the IPI that does.
 */
static bool hold_caller(struct amdgpu_perf_event *event, u64 ticket)
{
	struct task_struct *task = amdgpu_perf_mutex_owner(&event->perf->ctx->mutex);

	return !event->waits || (task && !(task->flags & PF_EXITING) &&
				 amdgpu_perf_barrier_arm(event->link->barrier, task, ticket));
}

bool amdgpu_perf_core_enabling(struct amdgpu_perf_event *event, u64 ticket, u64 now)
{
	amdgpu_perf_pace_enable(&event->link->pace, now);
	return !event->pmu->gpu->error && hold_caller(event, ticket);
}

void amdgpu_perf_core_disabled(struct amdgpu_perf_event *event, u64 ticket, u64 now)
{
	local_inc(&event->link->updating);
	if (event->account.live) {
		/* Anyone who reads before the last sample is in sees that it is missing. */
		withhold(event);
		hold_caller(event, ticket);
	} else {
		report(event, now);
	}
	local_dec(&event->link->updating);
}

u64 amdgpu_perf_core_sample_due(const struct amdgpu_perf_event *event)
{
	const struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	if (!event->waits)
		return AMDGPU_PERF_NEVER;
	return amdgpu_perf_pace_due(&event->link->pace, gpu->sampled_ns, gpu->latency_ns);
}

static void report_to_reader(struct amdgpu_perf_event *event, u64 scheduled)
{
	u64 now = ktime_get_mono_fast_ns();

	amdgpu_perf_event_report(event, now, scheduled);
	if (event->waits && amdgpu_perf_pace_read(&event->link->pace, now))
		amdgpu_perf_wake_by(event->pmu->gpu, amdgpu_perf_core_sample_due(event));
}

/*
 * read() gets here with the context's lock held. A BPF program gets here from anywhere,
 * and may hold what the holder of gpu->lock is waiting for. If it finds that lock taken,
 * it gets the old count with the old running time, and its next read catches up.
 *
 * perf does not say who is reading. The sign of a read() is that the context's lock is held.
 */
void amdgpu_perf_core_read(struct amdgpu_perf_event *event)
{
	bool may_wait = !in_nmi() && raw_spin_is_locked(&event->perf->ctx->lock);

	if (local_inc_return(&event->link->updating) == 1) {
		catch_up(event->perf);
		amdgpu_perf_try_locked(event, may_wait, scheduled_ns(event), report_to_reader);
		withhold(event);
	}
	local_dec(&event->link->updating);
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
		report(event, ktime_get_mono_fast_ns());
	amdgpu_perf_unlock(gpu);
}

/* perf makes no callback to read a disabled event, so its last counts are taken to it. */
void amdgpu_perf_core_settle(struct amdgpu_perf_event *event)
{
	under_context_lock(event, report_if_ended);
}

static void enter_park(struct amdgpu_perf_event *event)
{
	if (event->perf->state != PERF_EVENT_STATE_OFF)
		return;
	event->perf->state = PERF_EVENT_STATE_ERROR;
	event->link->parked = true;
}

static void leave_park(struct amdgpu_perf_event *event)
{
	if (event->link->parked && event->perf->state == PERF_EVENT_STATE_ERROR)
		event->perf->state = PERF_EVENT_STATE_OFF;
	event->link->parked = false;
}

static void park_events(struct amdgpu_perf_pmu *pmu,
			void (*action)(struct amdgpu_perf_event *event))
{
	struct amdgpu_perf_event *event;

	mutex_lock(&pmu->gpu->mutex);
	list_for_each_entry(event, &pmu->events, node)
		under_context_lock(event, action);
	mutex_unlock(&pmu->gpu->mutex);
}

/*
 * perf_pmu_migrate_context() enables every disabled event that it moves. One
 * in the error state it leaves alone, and enabling clears that state as well.
 */
void amdgpu_perf_core_migrate(struct pmu *pmu, unsigned int from, unsigned int to)
{
	park_events(to_amdgpu_perf_pmu(pmu), enter_park);
	perf_pmu_migrate_context(pmu, from, to);
	park_events(to_amdgpu_perf_pmu(pmu), leave_park);
}
