/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A way to a GPU's registers. A worker process uses one route, for one GPU, until it exits. */
#ifndef PERFD_ROUTE_H
#define PERFD_ROUTE_H

#include "batch.h"
#include "device.h"

/**
 * struct route - how batches are carried out
 * @name: as in --route
 * @needs: what @open tries to get, for messages
 * @open: returns 0 or a negative errno
 * @run: likewise; after a failure, the worker is replaced
 * @has_clock: whether @open found that the GPU's clock works; NULL if the route never reads it
 */
struct route {
	const char *name;
	const char *needs;
	int (*open)(const struct device *device);
	int (*run)(const struct amdgpu_perf_work *batch, uint32_t *words);
	bool (*has_clock)(void);
};

extern const struct route queue_route;
extern const struct route debugfs_route;

#endif /* PERFD_ROUTE_H */
