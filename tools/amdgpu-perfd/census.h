/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The census: which GPUs have queues that are closed for counting, and whose they are.
 * It runs only while some GPU has open events, or while it has an observer.
 */
#ifndef PERFD_CENSUS_H
#define PERFD_CENSUS_H

#include "gpu.h"

/* Call it when a GPU's session has changed. */
void census_follow_sessions(void);

/* Brings each GPU's totals and its lists of processes up to now. */
void census_update(void);

/*
 * Keeps the census running, and calls @observer after each look at the clients; NULL ends that.
 * It is told whether the look has found every queue that there has been since the one before.
 */
void census_observe(void (*observer)(bool is_complete));

/* An update is due when this descriptor is readable, or at this time. */
int census_fd(void);
uint64_t census_deadline(void);

/* Whether no process but the daemon's workers has a compute queue on the GPU. */
bool census_is_alone(const struct gpu *gpu);

void census_set_lock(struct gpu *gpu, enum gate_lock lock);

#endif /* PERFD_CENSUS_H */
