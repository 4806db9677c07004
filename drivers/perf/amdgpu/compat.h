/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* All that differs between the kernels that the module builds on. */
#ifndef AMDGPU_PERF_COMPAT_H
#define AMDGPU_PERF_COMPAT_H

#include <linux/mutex.h>
#include <linux/task_work.h>

/*
 * Debian's kernels export task_work_add(); mainline's, RHEL's and SUSE's do
 * not. Kbuild looks it up in Module.symvers.
 */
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
#ifdef CONFIG_PREEMPT_RT
	unsigned long owner = (unsigned long)READ_ONCE(mutex->rtmutex.owner);
#else
	unsigned long owner = atomic_long_read(&mutex->owner);
#endif

	return (struct task_struct *)(owner & ~7UL);
}

#endif /* AMDGPU_PERF_COMPAT_H */
