/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Work that the device does later, between two of the guest's accesses. */
#ifndef EMU_TIMER_H
#define EMU_TIMER_H

#include "gpu.h"

/* The owner fills in @expire and @data, and stops the timer before freeing it. */
struct timer {
	void (*expire)(struct gpu *gpu, void *data);
	void *data;
	u64 deadline;
};

/* Starts or moves @timer, to expire once, at @deadline on monotonic_ns()'s scale. */
void timer_start(struct gpu *gpu, struct timer *timer, u64 deadline);
void timer_stop(struct gpu *gpu, struct timer *timer);
/* Runs the timers that are due. Returns the nanoseconds until the next, or -1 for none. */
int64_t timers_run(struct gpu *gpu);

#endif /* EMU_TIMER_H */
