/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Passing requests to workers, and replies back. Nothing here waits. */
#ifndef PERFD_SERVE_H
#define PERFD_SERVE_H

#include "gpu.h"

/* False if the bridge is of no more use, and the GPU must be dropped. */
bool serve_bridge(struct gpu *gpu);
void serve_worker(struct gpu *gpu);
void serve_deadline(struct gpu *gpu);
void serve_dead_workers(void);
void serve_dismiss(struct gpu *gpu);

#endif /* PERFD_SERVE_H */
