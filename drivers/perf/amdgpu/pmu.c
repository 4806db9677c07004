// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * perf's callbacks. None touches the hardware, and add() never runs out of counters:
 * the worker multiplexes, so each add() is an enabling and each del() a disabling.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "compat.h"
#include "driver.h"

#define DEFAULT_ROTATION_MS 100
/* Time for a client that does not wait to switch all its events, for one batch to serve. */
#define NOWAIT_DELAY_NS	    (50 * NSEC_PER_MSEC)

static bool is_population(const struct perf_event *perf)
{
	return perf->attr.config & AMDGPU_PERF_CONFIG_POPULATION;
}

static void event_destroy(struct perf_event *perf)
{
	struct amdgpu_perf_event *event = perf->pmu_private;
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	amdgpu_perf_merged_forget(event);
	amdgpu_perf_reader_put(event->reader);
	amdgpu_perf_barrier_destroy(event->barrier);
	if (!list_empty(&event->node)) {
		amdgpu_perf_event_unlink(event);
		/*
		 * The last close returns with the GPU as it was found, except in
		 * a task that was killed: no second signal could end its wait.
		 */
		if (!READ_ONCE(gpu->nr_events) && !(current->flags & PF_SIGNALED))
			amdgpu_perf_wait(gpu, amdgpu_perf_request(gpu, false), false);
		else if (!READ_ONCE(gpu->nr_events) ||
			 (event->flags & AMDGPU_PERF_GATED && !READ_ONCE(gpu->nr_gated)))
			amdgpu_perf_request(gpu, false);
	}
	kfree(event);
}

static int prepare_to_count(struct amdgpu_perf_event *event)
{
	struct perf_event *leader = event->perf->group_leader;
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	int err;

	err = amdgpu_perf_event_link(event);
	if (err)
		return err;

	if (!(leader->attr.config & AMDGPU_PERF_CONFIG_NOWAIT)) {
		event->barrier = amdgpu_perf_barrier_create(gpu, leader == event->perf);
		if (!event->barrier)
			return -ENOMEM;
		if (leader == event->perf) {
			event->reader = amdgpu_perf_reader_get(gpu);
			if (!event->reader)
				return -ENOMEM;
		}
	}

	err = amdgpu_perf_reach_gpu(event);
	/* As part of a sum it opens anyway: it does not run, and perf marks the sum. */
	return err != -EINTR && amdgpu_perf_merged_is_part(event->perf) ? 0 : err;
}

static int open_event(struct perf_event *perf)
{
	struct amdgpu_perf_event *event = amdgpu_perf_event_create(perf);
	int err;

	if (IS_ERR(event))
		return PTR_ERR(event);
	perf->pmu_private = event;
	if (is_population(perf))
		return 0;

	err = amdgpu_perf_merged_refusal(perf) ?: prepare_to_count(event);
	if (err)
		event_destroy(perf);
	else
		amdgpu_perf_merged_remember(event);
	return err;
}

static int event_init(struct perf_event *perf)
{
	const struct perf_event_attr *attr = &perf->attr;
	struct perf_event *leader = perf->group_leader;
	int err;

	if (attr->type != perf->pmu->type)
		return -ENOENT;
	if (!smp_load_acquire(&to_amdgpu_perf_pmu(perf->pmu)->gpu->registered)) /* see gpu.c */
		return -ENODEV;
	if (is_sampling_event(perf) || perf->attach_state & PERF_ATTACH_TASK || perf->cpu < 0)
		return -EINVAL;
#ifdef CONFIG_CGROUP_PERF
	if (perf->cgrp)
		return -EINVAL;
#endif
	err = amdgpu_perf_check_permission(perf);
	if (err)
		return err;
	/* The core would refuse these too, but only after the GPU had been woken for nothing. */
	if (event_has_any_exclude_flag(perf) || leader->group_leader != leader)
		return -EINVAL;
	/* A group is read with its leader's times, which must therefore be those of all. */
	if (leader != perf &&
	    (leader->pmu != perf->pmu || is_population(leader) != is_population(perf)))
		return -EINVAL;

	err = open_event(perf);
	if (err) {
		amdgpu_perf_merged_refused(perf, err);
		return err;
	}
	perf->cpu = leader == perf ? READ_ONCE(amdgpu_perf_cpu) : leader->cpu;
	perf->destroy = event_destroy;
	return 0;
}

static void mark(struct perf_event *perf, bool added)
{
	struct amdgpu_perf_event *event = perf->pmu_private;
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	amdgpu_perf_lock(gpu);
	event->added = added;
	list_move_tail(&event->touched, &event->pmu->touched);
	amdgpu_perf_unlock(gpu);
}

/*
 * A sample of a group's counts comes with the times of the event that took it. It could
 * not show that ours were not counted all the time, so such a group does not run.
 */
static bool is_read_by_sampler(struct perf_event *leader)
{
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader)
		if (is_sampling_event(sibling) && sibling->attr.sample_type & PERF_SAMPLE_READ &&
		    sibling->attr.read_format & PERF_FORMAT_GROUP)
			return true;
	return false;
}

static int event_add(struct perf_event *perf, int flags)
{
	if (perf == perf->group_leader && is_read_by_sampler(perf))
		return -EINVAL;
	mark(perf, true);
	return 0;
}

static void event_del(struct perf_event *perf, int flags)
{
	/* The GPU goes on counting while its events move to another CPU. */
	if (current != READ_ONCE(amdgpu_perf_migrator) || !in_task())
		mark(perf, false);
}

/*
 * perf stops a whole group when a sampling sibling fires too often, and never starts it
 * again on a PMU without interrupts. Counting causes none, so it simply goes on.
 */
static void ignore_throttling(struct perf_event *perf, int flags)
{
}

/* A population that is never read while it runs still has its one value. */
static void commit_population(struct amdgpu_perf_event *event)
{
	event->account.on = event->added;
	if (event->added) {
		event->pending = event->nr_sources;
	} else {
		local64_add(event->pending, &event->perf->count);
		event->pending = 0;
	}
}

/*
 * Whoever enables or disables an event holds its context's mutex, whether it
 * runs this itself or waits on another CPU for the IPI that does.
 */
static bool hold_caller(struct amdgpu_perf_event *event, u64 ticket)
{
	struct task_struct *task = amdgpu_perf_mutex_owner(&event->perf->ctx->mutex);

	return !event->barrier || (task && !(task->flags & PF_EXITING) &&
				   amdgpu_perf_barrier_arm(event->barrier, task, ticket));
}

static void commit(struct amdgpu_perf_event *event, u64 now)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	u64 ticket = ++gpu->drawn;

	gpu->switched = true;
	amdgpu_perf_wake_by(gpu, event->barrier ? now : now + NOWAIT_DELAY_NS);
	if (event->added) {
		event->epoch++;
		amdgpu_perf_account_enable(&event->account, now,
					   !gpu->error && hold_caller(event, ticket));
		amdgpu_perf_pace_enable(&event->pace, now);
		return;
	}

	amdgpu_perf_account_disable(&event->account, now);
	if (event->account.live) {
		/* Anyone who reads before the last sample is in sees that it is missing. */
		amdgpu_perf_event_withhold(event);
		hold_caller(event, ticket);
	} else {
		amdgpu_perf_event_report(event, now);
	}
}

/*
 * perf deletes and adds running events whenever it reschedules their context.
 * What is left changed when it enables the PMU again is real. By then it has
 * also brought the events' times up to date, and still holds the context lock.
 */
static void pmu_enable(struct pmu *perf_pmu)
{
	struct amdgpu_perf_pmu *pmu = to_amdgpu_perf_pmu(perf_pmu);
	struct amdgpu_perf_event *event, *next;
	u64 now;

	if (list_empty(&pmu->touched))
		return;

	amdgpu_perf_lock(pmu->gpu);
	now = ktime_get_mono_fast_ns();
	list_for_each_entry_safe(event, next, &pmu->touched, touched) {
		if (event->perf->cpu != smp_processor_id())
			continue;
		list_del_init(&event->touched);
		if (event->added == event->account.on)
			continue;
		local_inc(&event->updating);
		if (is_population(event->perf))
			commit_population(event);
		else
			commit(event, now);
		local_dec(&event->updating);
	}
	amdgpu_perf_unlock(pmu->gpu);
}

static void pmu_disable(struct pmu *perf_pmu)
{
}

static void report_to_reader(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	u64 now = ktime_get_mono_fast_ns();

	amdgpu_perf_event_report(event, now);
	if (event->barrier && amdgpu_perf_pace_read(&event->pace, now))
		amdgpu_perf_wake_by(gpu, amdgpu_perf_pace_due(&event->pace, gpu->sampled_ns,
							      gpu->latency_ns));
}

/*
 * read() gets here with the context's lock held. A BPF program gets here from anywhere,
 * and may hold what the holder of gpu->lock is waiting for. If it finds that lock taken,
 * it gets the old count with the old running time, and its next read catches up.
 *
 * perf does not say who is reading. The sign of a read() is that the context's lock is held.
 */
static void event_read(struct perf_event *perf)
{
	struct amdgpu_perf_event *event = perf->pmu_private;
	bool may_wait = !in_nmi() && raw_spin_is_locked(&perf->ctx->lock);

	if (is_population(perf)) {
		local64_add(event->nr_sources, &perf->count);
		event->pending = 0;
		return;
	}
	if (local_inc_return(&event->updating) == 1) {
		amdgpu_perf_event_catch_up(event);
		if (!amdgpu_perf_try_locked(event, may_wait, report_to_reader))
			amdgpu_perf_event_withhold(event);
	}
	local_dec(&event->updating);
}

int amdgpu_perf_pmu_register(struct amdgpu_perf_pmu *pmu)
{
	int err;

	pmu->pmu = (struct pmu){
		.module = THIS_MODULE,
		.task_ctx_nr = perf_invalid_context,
		.capabilities = PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT,
		.hrtimer_interval_ms = DEFAULT_ROTATION_MS,
		.event_init = event_init,
		.pmu_enable = pmu_enable,
		.pmu_disable = pmu_disable,
		.add = event_add,
		.del = event_del,
		.start = ignore_throttling,
		.stop = ignore_throttling,
		.read = event_read,
	};
	err = amdgpu_perf_sysfs_create(pmu);
	if (!err)
		err = perf_pmu_register(&pmu->pmu, pmu->name, -1);
	if (err)
		amdgpu_perf_sysfs_destroy(pmu);
	return err;
}

void amdgpu_perf_pmu_unregister(struct amdgpu_perf_pmu *pmu)
{
	if (!pmu->sysfs)
		return;
	perf_pmu_unregister(&pmu->pmu);
	amdgpu_perf_sysfs_destroy(pmu);
}
