// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A PMU's sync file. A stock kernel's read() of an event cannot wait for the GPU, but this can. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/device.h>

#include "stock.h"

/* Anyone can read the file, but only those who count can bring a sample forward. */
static bool may_hurry(struct amdgpu_perf_gpu *gpu)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;
	bool counts = false;

	mutex_lock(&gpu->mutex);
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			counts |= uid_eq(event->user, current_euid());
			if (counts)
				break;
		}
	}
	mutex_unlock(&gpu->mutex);
	return counts || perfmon_capable();
}

/* Like amdgpu_perf_sync(), but the sample comes no sooner than it would have anyway. */
static int await_next_sample(struct amdgpu_perf_gpu *gpu)
{
	u64 ticket;

	amdgpu_perf_lock(gpu);
	ticket = ++gpu->drawn;
	gpu->sample_wanted = true;
	amdgpu_perf_wake_by(gpu, gpu->ended_ns + AMDGPU_PERF_SAMPLE_PERIOD_NS);
	amdgpu_perf_unlock(gpu);
	return amdgpu_perf_wait(gpu, ticket, false);
}

/* Read, not written, since whoever may count must be able to, even where /sys is read-only. */
static ssize_t sync_show(struct device *dev, struct device_attribute *attr, char *page)
{
	struct amdgpu_perf_gpu *gpu = to_amdgpu_perf_pmu(dev_get_drvdata(dev))->gpu;
	int err = may_hurry(gpu) ? amdgpu_perf_sync(gpu) : await_next_sample(gpu);

	return err ?: sysfs_emit(page, "1\n");
}
static DEVICE_ATTR_RO(sync);

static struct attribute *sync_attrs[] = { &dev_attr_sync.attr, NULL };

static const struct attribute_group sync_group = { .attrs = sync_attrs };

const struct attribute_group *amdgpu_perf_sync_groups[] = { &sync_group, NULL };
