// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a kernel may or may not have. Its version does not tell: RHEL 9 calls itself 5.14,
 * and has much of Linux 6.
 *
 * This is no part of the module. Kbuild compiles each section alone, and for each that
 * compiles it defines AMDGPU_PERF_HAVE_<name>, which only compat.h looks at.
 */
#include <linux/perf_event.h>

#ifdef TRY_TASK_WORK
#include <linux/task_work.h>

static inline int try(struct callback_head *work)
{
	return task_work_add(current, work, TWA_RESUME);
}
#endif

#ifdef TRY_ALLOW_CPU
static inline int try(void)
{
	return perf_allow_cpu();
}
#endif

#ifdef TRY_TIME_CTX
static inline u64 try(struct perf_event_context *ctx)
{
	return ctx->time.offset;
}
#endif

#ifdef TRY_TIME_OFFSET
static inline u64 try(struct perf_event_context *ctx)
{
	return ctx->timeoffset;
}
#endif

#ifdef TRY_GROUP_DEAD
#include <trace/events/sched.h>

static inline void try(void)
{
	trace_sched_process_exit(current, true);
}
#endif

/* The real-time patches before Linux 5.15. */
#ifdef TRY_OLD_RT_MUTEX
static inline struct task_struct *try(struct mutex *mutex)
{
	return mutex->lock.owner;
}
#endif
