/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The stable power state, without which RDNA gates its counters' clock and powers its core down. */
#ifndef PERFD_POWER_H
#define PERFD_POWER_H

#include "device.h"

/* Returns 0 or a negative errno: -ECANCELED if someone has changed the level meanwhile. */
int power_hold(const struct device *device);

/* Safe in a signal handler. */
void power_release(void);

#endif /* PERFD_POWER_H */
