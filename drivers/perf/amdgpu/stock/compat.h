/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* All that differs between the kernels that the module builds on. features.c finds it out. */
#ifndef AMDGPU_PERF_COMPAT_H
#define AMDGPU_PERF_COMPAT_H

#include <linux/mutex.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>
#include <linux/task_work.h>

#include "../features.h"

/* Debian's kernels export task_work_add(); mainline's, RHEL's and SUSE's do not. */
#ifdef AMDGPU_PERF_HAVE_TASK_WORK
#define AMDGPU_PERF_TASK_WORK true

static inline int amdgpu_perf_task_work_add(struct task_struct *task, struct callback_head *work)
{
	return task_work_add(task, work, TWA_RESUME);
}
#else
#define AMDGPU_PERF_TASK_WORK false

static inline int amdgpu_perf_task_work_add(struct task_struct *task, struct callback_head *work)
{
	return -EOPNOTSUPP;
}
#endif

/*
 * mutex_get_owner(), which older kernels lack and newer ones do not export.
 * The low bits of the word are flags. The task is good while interrupts are off.
 */
static inline struct task_struct *amdgpu_perf_mutex_owner(struct mutex *mutex)
{
#if defined(AMDGPU_PERF_HAVE_OLD_RT_MUTEX)
	unsigned long owner = (unsigned long)READ_ONCE(mutex->lock.owner);
#elif defined(CONFIG_PREEMPT_RT)
	unsigned long owner = (unsigned long)READ_ONCE(mutex->rtmutex.owner);
#else
	unsigned long owner = atomic_long_read(&mutex->owner);
#endif

	return (struct task_struct *)(owner & ~7UL);
}

/*
 * perf_allow_cpu(). Older kernels export neither that nor perf_event_paranoid,
 * so the core is asked for a dummy event on @cpu. That cannot be done while its
 * context is @locked, and the core's own check then has to do.
 */
static inline int amdgpu_perf_allow_cpu(int cpu, bool locked)
{
#ifdef AMDGPU_PERF_HAVE_ALLOW_CPU
	return perf_allow_cpu();
#else
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	struct perf_event *dummy;

	if (locked || perfmon_capable())
		return 0;
	dummy = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
	return IS_ERR(dummy) ? PTR_ERR(dummy) : perf_event_release_kernel(dummy);
#endif
}

/* perf_event_time_now() for a context that is running, which the core does not export. */
static inline u64 amdgpu_perf_context_time(struct perf_event_context *ctx)
{
#ifdef AMDGPU_PERF_HAVE_TIME_CTX
	return local_clock() + READ_ONCE(ctx->time.offset);
#elif defined(AMDGPU_PERF_HAVE_TIME_OFFSET)
	return local_clock() + READ_ONCE(ctx->timeoffset);
#else
	return local_clock() + READ_ONCE(ctx->time) - READ_ONCE(ctx->timestamp);
#endif
}

/* The arguments of the tracepoint sched_process_exit. */
#ifdef AMDGPU_PERF_HAVE_GROUP_DEAD
#define AMDGPU_PERF_PROCESS_EXIT_ARGS struct task_struct *task, bool group_dead
#else
#define AMDGPU_PERF_PROCESS_EXIT_ARGS struct task_struct *task
#endif

#endif /* AMDGPU_PERF_COMPAT_H */
