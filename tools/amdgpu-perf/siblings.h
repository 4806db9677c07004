/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The other copies of this program that the same launcher has started, one for each rank. */
#ifndef AMDGPU_PERF_SIBLINGS_H
#define AMDGPU_PERF_SIBLINGS_H

#include <counting/measure.h>

#include "workload.h"

/* Whether the command of one of them is running. */
bool siblings_are_running(void);
/*
 * Goes on counting, for a limited time, while one of those commands may still work on a
 * GPU that ours has used. The rest is as in measure_extend().
 */
void count_for_siblings(struct measure *measure, struct workload *workload);

#endif /* AMDGPU_PERF_SIBLINGS_H */
