/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Opening queues for counting with KFD's profiler ioctl. */
#ifndef PERFD_IOCTL_GATE_H
#define PERFD_IOCTL_GATE_H

#include "device.h"

/* What taking the lock did to the queues that were already there. New ones start open. */
enum gate_lock {
	GATE_UNLOCKED,
	GATE_OPENED_OLD,
	GATE_LEFT_OLD,
	GATE_CLOSED_OLD,
};

/* Whether the running amdgpu has the fix without which the ioctl deadlocks. */
bool ioctl_gate_is_safe(void);

/* Returns an enum gate_lock or a negative errno: -EBUSY if another profiler has the lock. */
int ioctl_gate_lock(const struct device *device);

/* Never exit without it: KFD's own cleanup can deadlock. Safe in a signal handler. */
void ioctl_gate_unlock(void);

#endif /* PERFD_IOCTL_GATE_H */
