// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Sums over several GPUs. For amdgpu_tcc/TCC_HIT/, perf opens the same event on each GPU
 * in turn, enables them all, and adds them up. A newer perf skips a GPU that refuses the
 * event, and prints the sum of the others with no mark. So a refusal must reach the
 * other parts of the sum: those that are open never run, and those to come are refused.
 *
 * The kernel is not told which events are summed. It takes those that one process opens
 * alike on different GPUs, before it enables them.
 */
#include "driver.h"

/* perf opens the next part at once. A program that tries again later is heard anew. */
#define REFUSAL_NS   NSEC_PER_SEC
#define MAX_REFUSALS 64

static DEFINE_MUTEX(merged_mutex);
static LIST_HEAD(parts);
static unsigned int next_refusal;
static struct refusal {
	struct amdgpu_perf_part part;
	u64 until_ns;
	int error;
} refusals[MAX_REFUSALS];

/* A client that passes nowait or reads no running time is not perf, and sees every error. */
bool amdgpu_perf_may_be_summed(const struct perf_event *perf)
{
	return perf->attr.read_format & PERF_FORMAT_TOTAL_TIME_RUNNING &&
	       !(perf->attr.config & AMDGPU_PERF_CONFIG_NOWAIT);
}

/* A group runs or not as a whole, so its leader stands for it. */
static bool describe(const struct perf_event *perf, struct amdgpu_perf_part *part)
{
	*part = (struct amdgpu_perf_part){
		.pmu = to_amdgpu_perf_pmu(perf->pmu),
		.tgid = task_tgid_nr(current),
		.config = { perf->attr.config, perf->attr.config1, perf->attr.config2 },
	};
	return perf == perf->group_leader && amdgpu_perf_may_be_summed(perf);
}

static bool of_one_sum(const struct amdgpu_perf_part *a, const struct amdgpu_perf_part *b)
{
	/* One event name can stand for different ids on different chips. */
	u64 may_differ = a->pmu->gpu->chip == b->pmu->gpu->chip ? 0 : AMDGPU_PERF_CONFIG_EVENT;

	return a->tgid == b->tgid && a->pmu->gpu != b->pmu->gpu &&
	       !strcmp(a->pmu->counters->block->name, b->pmu->counters->block->name) &&
	       !((a->config[0] ^ b->config[0]) & ~may_differ) && a->config[1] == b->config[1] &&
	       a->config[2] == b->config[2];
}

/* Returns whether other parts of the sum are open. With @spoil, they will never run. */
static bool find_parts(const struct amdgpu_perf_part *part, bool spoil)
{
	struct amdgpu_perf_event *event;
	bool found = false;

	mutex_lock(&merged_mutex);
	list_for_each_entry(event, &parts, part_node) {
		if (READ_ONCE(event->epoch) || !of_one_sum(&event->part, part))
			continue;
		found = true;
		if (spoil)
			WRITE_ONCE(event->spoiled, true);
	}
	mutex_unlock(&merged_mutex);
	return found;
}

/* Whether the caller has already opened the same event on another GPU. */
bool amdgpu_perf_merged_is_part(const struct perf_event *perf)
{
	struct amdgpu_perf_part part;

	return describe(perf, &part) && find_parts(&part, false);
}

/* The error with which another GPU has just refused the caller the same event, or 0. */
int amdgpu_perf_merged_refusal(const struct perf_event *perf)
{
	u64 now = ktime_get_ns();
	struct amdgpu_perf_part part;
	int error = 0;

	if (!describe(perf, &part))
		return 0;
	mutex_lock(&merged_mutex);
	for (unsigned int i = 0; i < MAX_REFUSALS; i++)
		if (now < refusals[i].until_ns && of_one_sum(&refusals[i].part, &part))
			error = refusals[i].error;
	mutex_unlock(&merged_mutex);
	return error;
}

void amdgpu_perf_merged_refused(const struct perf_event *perf, int error)
{
	struct refusal refusal = { .until_ns = ktime_get_ns() + REFUSAL_NS, .error = error };

	/* EINVAL says that this GPU has no such event or unit, so the sum lacks nothing. */
	if (error == -EINVAL || !describe(perf, &refusal.part) || amdgpu_perf_merged_refusal(perf))
		return;
	find_parts(&refusal.part, true);
	mutex_lock(&merged_mutex);
	refusals[next_refusal++ % MAX_REFUSALS] = refusal;
	mutex_unlock(&merged_mutex);
}

void amdgpu_perf_merged_remember(struct amdgpu_perf_event *event)
{
	if (!describe(event->perf, &event->part))
		return;
	mutex_lock(&merged_mutex);
	list_add(&event->part_node, &parts);
	mutex_unlock(&merged_mutex);
}

void amdgpu_perf_merged_forget(struct amdgpu_perf_event *event)
{
	mutex_lock(&merged_mutex);
	list_del(&event->part_node);
	mutex_unlock(&merged_mutex);
}
