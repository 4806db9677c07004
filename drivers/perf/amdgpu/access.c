// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* How many events a user may open, and how long an opening waits for a GPU in trouble. */
#include <linux/capability.h>
#include <linux/cred.h>

#include "driver.h"

/* Bounds the time that the worker spends on a pass, and with interrupts off. */
#define MAX_EVENTS_PER_GPU  8192
#define MAX_EVENTS_PER_USER (MAX_EVENTS_PER_GPU / 2)

/* perf goes on to its next event when one fails, and would wait as long for each. */
#define REFUSAL_NS NSEC_PER_SEC

/* When an opening last timed out, on any GPU. */
static atomic64_t timed_out_ns;

/* How many of the GPU's events the caller's user opened, up to @limit. gpu->mutex is held. */
static unsigned int callers_events(struct amdgpu_perf_gpu *gpu, unsigned int limit)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;
	unsigned int count = 0;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++)
		list_for_each_entry(event, &pmu->events, node)
			if (uid_eq(event->user, current_euid()) && ++count == limit)
				return count;
	return count;
}

/* Whether the caller may have one more event. gpu->mutex is held. */
bool amdgpu_perf_has_room(struct amdgpu_perf_gpu *gpu)
{
	if (gpu->nr_events < MAX_EVENTS_PER_USER)
		return true;
	return gpu->nr_events < MAX_EVENTS_PER_GPU &&
	       (perfmon_capable() ||
		callers_events(gpu, MAX_EVENTS_PER_USER) < MAX_EVENTS_PER_USER);
}

/* The first @room processes with an event that yields to none, by their ids for the caller. */
unsigned int amdgpu_perf_list_clients(struct amdgpu_perf_gpu *gpu, pid_t *clients,
				      unsigned int room)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;
	unsigned int count = 0;

	mutex_lock(&gpu->mutex);
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			pid_t pid = pid_vnr(event->opener);
			unsigned int i = 0;

			while (i < count && clients[i] != pid)
				i++;
			if (i == count && count < room && event->rank <= AMDGPU_PERF_PLAIN_RANK)
				clients[count++] = pid;
		}
	}
	mutex_unlock(&gpu->mutex);
	return count;
}

/* Makes the GPU ready for the event. Returns why it cannot count now, or 0. */
int amdgpu_perf_reach_gpu(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	u32 needed = AMDGPU_PERF_SESSION_HOLD;
	int err;

	if (event->flags & AMDGPU_PERF_GATED)
		needed |= AMDGPU_PERF_SESSION_GATE;
	if ((READ_ONCE(gpu->session) & needed) == needed && READ_ONCE(gpu->transport))
		return 0;

	/*
	 * perf holds the CPU's context mutex for a sibling, so a wait would stall all its
	 * other users. If the GPU cannot count, the group's running time will show it.
	 */
	if (event->perf->group_leader != event->perf) {
		amdgpu_perf_request(gpu, false);
		return 0;
	}

	if (READ_ONCE(gpu->timed_out_tgid) == task_tgid_nr(current) &&
	    ktime_get_ns() < atomic64_read(&timed_out_ns) + REFUSAL_NS)
		return -ETIMEDOUT;

	err = amdgpu_perf_wait(gpu, amdgpu_perf_request(gpu, true), true);
	WRITE_ONCE(gpu->timed_out_tgid, err == -ETIMEDOUT ? task_tgid_nr(current) : 0);
	if (err == -ETIMEDOUT)
		atomic64_set(&timed_out_ns, ktime_get_ns());
	return err;
}
