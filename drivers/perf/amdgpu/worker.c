// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A GPU's worker thread: waking it from any context, and waiting for it. */
#include <linux/hrtimer.h>
#include <linux/kthread.h>

#include "driver.h"

#define MIN_REST_NS (2 * NSEC_PER_MSEC)

/* Callers get passes back to back for this long, and from then on half the time. */
#define BURST_NS    NSEC_PER_SEC
/* A pass that takes longer has been waiting for a fault, and not keeping the GPU busy. */
#define MAX_COST_NS (250 * NSEC_PER_MSEC)

/* Longer than a pass that is under way and the next, each with every batch timing out. */
#define WAIT_TIMEOUT (2 * (AMDGPU_PERF_SETUP_TIMEOUT + 2 * AMDGPU_PERF_TIMEOUT))

static void kick(struct irq_work *work)
{
	wake_up_process(container_of(work, struct amdgpu_perf_gpu, kick)->worker);
}

/* gpu->lock is held, and perhaps a runqueue's lock too: hence the irq_work. */
void amdgpu_perf_wake_by(struct amdgpu_perf_gpu *gpu, u64 when)
{
	when = max(when, gpu->free_ns);
	if (when >= gpu->wake_ns)
		return;
	gpu->wake_ns = when;
	irq_work_queue(&gpu->kick);
}

/* No reader gets a sample before this, so readers keep a route busy half the time at most. */
u64 amdgpu_perf_rested_ns(const struct amdgpu_perf_gpu *gpu)
{
	return gpu->ended_ns + max_t(u64, MIN_REST_NS, gpu->latency_ns);
}

/* Asks for a pass, with @probe one that tries a faulty GPU at once. Returns its ticket. */
u64 amdgpu_perf_request(struct amdgpu_perf_gpu *gpu, bool probe)
{
	u64 ticket;

	amdgpu_perf_lock(gpu);
	ticket = ++gpu->drawn;
	gpu->probe_wanted |= probe;
	amdgpu_perf_wake_by(gpu, 0);
	amdgpu_perf_unlock(gpu);
	return ticket;
}

static bool is_over(struct amdgpu_perf_gpu *gpu, u64 ticket, bool through_faults, int *error)
{
	bool served;

	amdgpu_perf_lock(gpu);
	served = gpu->served >= ticket;
	*error = gpu->error;
	amdgpu_perf_unlock(gpu);
	return served || (*error && !through_faults);
}

/* Waits until @ticket is served or, unless @through_faults, the GPU is known to be out. */
int amdgpu_perf_wait(struct amdgpu_perf_gpu *gpu, u64 ticket, bool through_faults)
{
	int error;
	long left;

	left = wait_event_killable_timeout(gpu->waiters,
					   is_over(gpu, ticket, through_faults, &error),
					   WAIT_TIMEOUT);
	if (left < 0)
		return -EINTR;
	return left ? error : -ETIMEDOUT;
}

/*
 * Waits until all that was asked for has happened, and every running event has a new sample.
 * After an enabling or disabling that comes at once, as it does for an event that waits.
 */
int amdgpu_perf_sync(struct amdgpu_perf_gpu *gpu)
{
	u64 ticket;

	amdgpu_perf_lock(gpu);
	ticket = ++gpu->drawn;
	gpu->sample_wanted = true;
	amdgpu_perf_wake_by(gpu, gpu->switched ? 0 : amdgpu_perf_rested_ns(gpu));
	amdgpu_perf_unlock(gpu);
	return amdgpu_perf_wait(gpu, ticket, false);
}

/* A token bucket: a pass costs twice its time, and never puts the next off by more than its own. */
static void charge(struct amdgpu_perf_gpu *gpu, u64 begun_ns)
{
	u64 now = ktime_get_ns(), cost = min_t(u64, now - begun_ns, MAX_COST_NS);
	u64 full_ns = begun_ns - min_t(u64, begun_ns, BURST_NS);

	gpu->free_ns = min(max(gpu->free_ns, full_ns) + 2 * cost, now + cost);
}

static void serve(struct amdgpu_perf_gpu *gpu)
{
	u64 begun_ns = ktime_get_ns();
	bool sample, probe;
	u64 ticket, due;

	amdgpu_perf_lock(gpu);
	ticket = gpu->drawn;
	sample = gpu->sample_wanted;
	probe = gpu->probe_wanted;
	gpu->sample_wanted = false;
	gpu->probe_wanted = false;
	gpu->switched = false;
	gpu->wake_ns = AMDGPU_PERF_NEVER;
	amdgpu_perf_unlock(gpu);

	due = amdgpu_perf_pass(gpu, sample, probe);

	amdgpu_perf_lock(gpu);
	gpu->served = ticket;
	charge(gpu, begun_ns);
	gpu->wake_ns = min(max(gpu->wake_ns, gpu->free_ns), due);
	amdgpu_perf_unlock(gpu);
	wake_up_all(&gpu->waiters);
}

static int worker(void *data)
{
	struct amdgpu_perf_gpu *gpu = data;

	for (;;) {
		ktime_t expires;
		u64 wake_ns;

		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;

		amdgpu_perf_lock(gpu);
		wake_ns = gpu->wake_ns;
		amdgpu_perf_unlock(gpu);

		if (wake_ns <= ktime_get_ns()) {
			__set_current_state(TASK_RUNNING);
			serve(gpu);
			cond_resched();
		} else {
			expires = ns_to_ktime(wake_ns);
			schedule_hrtimeout(wake_ns == AMDGPU_PERF_NEVER ? NULL : &expires,
					   HRTIMER_MODE_ABS);
		}
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

int amdgpu_perf_worker_start(struct amdgpu_perf_gpu *gpu)
{
	struct task_struct *task;

	gpu->wake_ns = AMDGPU_PERF_NEVER;
	gpu->rotate_ns = AMDGPU_PERF_NEVER;
	init_irq_work(&gpu->kick, kick);
	init_waitqueue_head(&gpu->waiters);

	task = kthread_run(worker, gpu, "amdgpu_perf/%u", gpu->number);
	if (IS_ERR(task))
		return PTR_ERR(task);
	gpu->worker = task;
	return 0;
}

void amdgpu_perf_worker_stop(struct amdgpu_perf_gpu *gpu)
{
	if (!gpu->worker)
		return;
	irq_work_sync(&gpu->kick);
	kthread_stop(gpu->worker);
}
