// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Work that the device does later, between two of the guest's accesses. */
#include "timer.h"

static int by_deadline(const void *a, const void *b)
{
	const struct timer *first = a, *second = b;

	return first->deadline < second->deadline ? -1 : 1;
}

void timer_start(struct gpu *gpu, struct timer *timer, u64 deadline)
{
	timer_stop(gpu, timer);
	/* Never in the past, so that a timer which restarts itself cannot starve the guest. */
	timer->deadline = MAX(deadline, monotonic_ns());
	gpu->timers = g_list_insert_sorted(gpu->timers, timer, by_deadline);
}

void timer_stop(struct gpu *gpu, struct timer *timer)
{
	gpu->timers = g_list_remove(gpu->timers, timer);
}

int64_t timers_run(struct gpu *gpu)
{
	u64 now = monotonic_ns();

	while (gpu->timers) {
		struct timer *timer = gpu->timers->data;

		if (timer->deadline >= now)
			return timer->deadline - now;
		timer_stop(gpu, timer);
		timer->expire(gpu, timer->data);
	}
	return -1;
}
