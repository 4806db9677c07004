/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_QUEUES_H
#define AMDGPU_PERF_QUEUES_H

#include "bridge.h"

/* In place of a queue's id. */
#define AMDGPU_PERF_ALL_QUEUES U32_MAX

/* A @context is KFD's record of a process. It is only ever compared. NULL stands for all. */
void amdgpu_perf_queues_add(const void *context, const struct amdgpu_perf_queue *queue);
void amdgpu_perf_queues_end(const void *context, u32 id);
void amdgpu_perf_queues_shut(void);
void amdgpu_perf_queues_miss(void);

bool amdgpu_perf_queues_follow(bool follow);
void amdgpu_perf_queues_take(struct amdgpu_perf_queue_list *list, struct amdgpu_perf_queue *queues);

#endif /* AMDGPU_PERF_QUEUES_H */
