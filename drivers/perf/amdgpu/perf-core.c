// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* perf-core.h through pmu::sync() and pmu::counted_time(). */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/device.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "driver.h"

/* perf reads its events one after the other. Reads this close together share a sample. */
#define BURST_NS NSEC_PER_MSEC

struct amdgpu_perf_link {
	/* The GPU's count of bursts when this event was last read. Under gpu->lock. */
	u64 burst;
};

static void report(struct amdgpu_perf_event *event, u64 scheduled_ns)
{
	amdgpu_perf_event_report(event, ktime_get_mono_fast_ns(), scheduled_ns);
}

#if defined(PERF_EV_CAP_SYNC) && defined(PERF_EV_CAP_COUNTED_TIME)
#define HAS_CALLBACKS true

/* Whether the read can join the burst of its process's last. If so, it does. */
static bool join_burst(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	u64 now = ktime_get_ns();
	bool joins;

	amdgpu_perf_lock(gpu);
	joins = gpu->reader == task_tgid_nr(current) && gpu->bursts != event->link->burst &&
		now < gpu->read_ns + BURST_NS;
	if (joins) {
		event->link->burst = gpu->bursts;
		gpu->read_ns = now;
	}
	amdgpu_perf_unlock(gpu);
	return joins;
}

static void begin_burst(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	amdgpu_perf_lock(gpu);
	gpu->reader = task_tgid_nr(current);
	gpu->read_ns = ktime_get_ns();
	event->link->burst = ++gpu->bursts;
	amdgpu_perf_unlock(gpu);
}

static int event_sync(struct perf_event *perf, enum perf_sync_reason reason)
{
	struct amdgpu_perf_event *event = perf->pmu_private;
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	if (amdgpu_perf_is_population(perf))
		return reason == PERF_SYNC_READ ? amdgpu_perf_sync(gpu) : 0;
	if (reason == PERF_SYNC_SWITCH)
		return amdgpu_perf_wait(gpu, READ_ONCE(gpu->switch_ticket), false);

	if (!READ_ONCE(event->account.on) || (reason == PERF_SYNC_READ && join_burst(event)))
		return 0;
	/* If the GPU gives no sample, the read goes ahead, and its running time shows the gap. */
	if (!amdgpu_perf_sync(gpu))
		begin_burst(event);
	return 0;
}

/* If the lock cannot be had, the old count goes with the old running time. */
static u64 event_counted_time(struct perf_event *perf, u64 running, bool may_spin)
{
	struct amdgpu_perf_event *event = perf->pmu_private;

	guard(irqsave)();
	amdgpu_perf_try_locked(event, may_spin, running, report);
	return min(running, READ_ONCE(event->account.running_ns));
}

static ssize_t sync_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "config:%d\n", ilog2(AMDGPU_PERF_CONFIG_SYNC));
}
static DEVICE_ATTR_RO(sync);

static struct attribute *format_attrs[] = { &dev_attr_sync.attr, NULL };

static const struct attribute_group format_group = {
	.name = "format",
	.attrs = format_attrs,
};

static const struct attribute_group *format_groups[] = { &format_group, NULL };

void amdgpu_perf_core_extend(struct pmu *pmu)
{
	pmu->sync = event_sync;
	pmu->counted_time = event_counted_time;
	pmu->attr_update = format_groups;
}

int amdgpu_perf_core_attach(struct amdgpu_perf_event *event)
{
	struct perf_event *perf = event->perf;

	if (amdgpu_perf_is_population(perf)) {
		if (amdgpu_perf_has(event, AMDGPU_PERF_CONFIG_SYNC))
			perf->event_caps |= PERF_EV_CAP_SYNC;
		return 0;
	}

	event->link = kzalloc_obj(*event->link, GFP_KERNEL_ACCOUNT);
	if (!event->link)
		return -ENOMEM;
	perf->event_caps |= PERF_EV_CAP_COUNTED_TIME | (event->waits ? PERF_EV_CAP_SYNC : 0);
	return 0;
}
#else
#define HAS_CALLBACKS false

/* Without the callbacks, both ends of a run are uncertain, and nothing can show a gap. */
static bool inexact;
module_param(inexact, bool, 0644);
MODULE_PARM_DESC(inexact, "Count although this kernel cannot mark a count that is too low");

void amdgpu_perf_core_extend(struct pmu *pmu)
{
}

int amdgpu_perf_core_attach(struct amdgpu_perf_event *event)
{
	if (amdgpu_perf_has(event, AMDGPU_PERF_CONFIG_SYNC))
		return -EINVAL;
	return READ_ONCE(inexact) || amdgpu_perf_is_population(event->perf) ? 0 : -EOPNOTSUPP;
}
#endif

void amdgpu_perf_core_init(void)
{
	if (!HAS_CALLBACKS)
		pr_notice("the perf core lacks callbacks: nothing is counted without inexact=1\n");
}

void amdgpu_perf_core_exit(void)
{
}

/* The last event lets go of the module just before the core forgets it. */
void amdgpu_perf_core_unregister(struct pmu *pmu)
{
	while (perf_pmu_unregister(pmu) == -EBUSY)
		fsleep(USEC_PER_MSEC);
}

int amdgpu_perf_core_allow(struct perf_event *perf)
{
	return perf_allow_cpu();
}

void amdgpu_perf_core_detach(struct amdgpu_perf_event *event)
{
	kfree(event->link);
}

/*
 * The core calls sync() for the event that the user named, which may be another PMU's. It also
 * adds events by itself, when their leader is closed or an exclusive event has had its turn. No
 * work is meant to begin at that moment, so the wait for the GPU is no loss there either.
 */
bool amdgpu_perf_core_enabling(struct amdgpu_perf_event *event, u64 ticket, u64 now)
{
	struct perf_event *sibling;

	for_each_sibling_event(sibling, event->perf->group_leader)
		if (event->waits && sibling->pmu != event->perf->pmu)
			return false;
	return !event->pmu->gpu->error;
}

/* Without the callbacks, perf reads a disabled event before its last sample has been taken. */
void amdgpu_perf_core_disabled(struct amdgpu_perf_event *event, u64 ticket, u64 now)
{
	if (!HAS_CALLBACKS)
		report(event, 0);
}

void amdgpu_perf_core_read(struct amdgpu_perf_event *event)
{
	if (!HAS_CALLBACKS)
		amdgpu_perf_try_locked(event, false, 0, report);
}

void amdgpu_perf_core_settle(struct amdgpu_perf_event *event)
{
	if (HAS_CALLBACKS)
		return;
	amdgpu_perf_lock(event->pmu->gpu);
	report(event, 0);
	amdgpu_perf_unlock(event->pmu->gpu);
}

/* A read() asks for its own sample. */
u64 amdgpu_perf_core_sample_due(const struct amdgpu_perf_event *event)
{
	return AMDGPU_PERF_NEVER;
}

void amdgpu_perf_core_migrate(struct pmu *pmu, unsigned int from, unsigned int to)
{
	perf_pmu_migrate_context(pmu, from, to);
}
