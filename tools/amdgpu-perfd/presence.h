/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Keeps and publishes, for each GPU, who has had compute queues on it since the census began. */
#ifndef PERFD_PRESENCE_H
#define PERFD_PRESENCE_H

#include <status/processes.h>

#include "gpu.h"

/* Publishes an empty list, of which nothing is known until the next update. */
void presence_reset(const struct gpu *gpu);

/* Adds what the latest look at the clients has found. The one before began at @before_ns, or 0. */
void presence_update(uint64_t before_ns, uint64_t now);

#endif /* PERFD_PRESENCE_H */
