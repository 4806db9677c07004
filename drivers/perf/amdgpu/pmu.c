// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * perf's callbacks. None touches the hardware, and add() never runs out of counters:
 * the worker multiplexes, so each add() is an enabling and each del() a disabling.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "driver.h"

#define DEFAULT_ROTATION_MS 100
/* Time for a client that does not wait to switch all its events, for one batch to serve. */
#define NOWAIT_DELAY_NS	    (50 * NSEC_PER_MSEC)

static void event_destroy(struct perf_event *perf)
{
	struct amdgpu_perf_event *event = perf->pmu_private;
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	bool was_linked = !list_empty(&event->node);

	amdgpu_perf_merged_forget(event);
	if (was_linked)
		amdgpu_perf_event_unlink(event);
	amdgpu_perf_core_detach(event);
	if (was_linked) {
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
	int err = amdgpu_perf_event_link(event) ?: amdgpu_perf_core_attach(event);

	if (err)
		return err;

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
	if (amdgpu_perf_is_population(perf))
		err = amdgpu_perf_core_attach(event);
	else
		err = amdgpu_perf_merged_refusal(perf) ?: prepare_to_count(event);

	if (err)
		event_destroy(perf);
	else if (!amdgpu_perf_is_population(perf))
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
	/*
	 * The core makes this check only after event_init(), by when the GPU would have
	 * been woken and its clocks pinned. And perf, refused at first, tries again with
	 * exclude_kernel: that must not be told EINVAL in place of EACCES.
	 */
	err = amdgpu_perf_core_allow(perf);
	if (err)
		return err;
	/* The core would refuse these too, but only after the GPU had been woken for nothing. */
	if (event_has_any_exclude_flag(perf) || leader->group_leader != leader)
		return -EINVAL;
	/* A group is read with its leader's times, which must therefore be those of all. */
	if (leader != perf && (leader->pmu != perf->pmu || amdgpu_perf_is_population(leader) !=
								   amdgpu_perf_is_population(perf)))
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

static void commit(struct amdgpu_perf_event *event, u64 now)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	u64 ticket = ++gpu->drawn;

	gpu->switched = true;
	if (event->waits)
		gpu->switch_ticket = ticket;
	amdgpu_perf_wake_by(gpu, event->waits ? now : now + NOWAIT_DELAY_NS);
	if (event->added) {
		event->epoch++;
		amdgpu_perf_account_enable(&event->account, now,
					   amdgpu_perf_core_enabling(event, ticket, now));
	} else {
		amdgpu_perf_account_disable(&event->account, now);
		amdgpu_perf_core_disabled(event, ticket, now);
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
		if (amdgpu_perf_is_population(event->perf))
			commit_population(event);
		else
			commit(event, now);
	}
	amdgpu_perf_unlock(pmu->gpu);
}

static void pmu_disable(struct pmu *perf_pmu)
{
}

static void event_read(struct perf_event *perf)
{
	struct amdgpu_perf_event *event = perf->pmu_private;

	if (amdgpu_perf_is_population(perf)) {
		local64_add(event->nr_sources, &perf->count);
		event->pending = 0;
	} else {
		amdgpu_perf_core_read(event);
	}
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
	amdgpu_perf_core_extend(&pmu->pmu);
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
	amdgpu_perf_core_unregister(&pmu->pmu);
	amdgpu_perf_sysfs_destroy(pmu);
}
