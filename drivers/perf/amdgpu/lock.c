// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * gpu->lock. A BPF program can read an event from almost anywhere, even from code
 * that holds this lock, so each CPU notes that it is inside one.
 */
#include <linux/percpu.h>

#include "driver.h"

static DEFINE_PER_CPU(unsigned int, depth);

/* Takes the lock, with interrupts off. */
void amdgpu_perf_lock(struct amdgpu_perf_gpu *gpu) __acquires(&gpu->lock)
{
	unsigned long flags;

	local_irq_save(flags);
	this_cpu_inc(depth);
	raw_spin_lock(&gpu->lock);
	gpu->irq_flags = flags;
}

void amdgpu_perf_unlock(struct amdgpu_perf_gpu *gpu) __releases(&gpu->lock)
{
	unsigned long flags = gpu->irq_flags;

	raw_spin_unlock(&gpu->lock);
	this_cpu_dec(depth);
	local_irq_restore(flags);
}

static bool call_locked(struct amdgpu_perf_event *event, bool may_wait, u64 scheduled_ns,
			void (*action)(struct amdgpu_perf_event *event, u64 scheduled_ns))
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	if (!raw_spin_trylock(&gpu->lock)) {
		if (!may_wait)
			return false;
		raw_spin_lock(&gpu->lock);
	}
	action(event, scheduled_ns);
	raw_spin_unlock(&gpu->lock);
	return true;
}

/*
 * Calls @action under the lock, and returns whether it did. It gives up if this CPU is
 * already inside the lock of any GPU and, unless it @may_wait, if another CPU is.
 * Interrupts are off.
 */
bool amdgpu_perf_try_locked(struct amdgpu_perf_event *event, bool may_wait, u64 scheduled_ns,
			    void (*action)(struct amdgpu_perf_event *event, u64 scheduled_ns))
{
	bool done = false;

	if (this_cpu_inc_return(depth) == 1)
		done = call_locked(event, may_wait, scheduled_ns, action);
	this_cpu_dec(depth);
	return done;
}
