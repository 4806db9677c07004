/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the parts for stock kernels offer each other. */
#ifndef AMDGPU_PERF_STOCK_H
#define AMDGPU_PERF_STOCK_H

#include "../driver.h"

/* In place of a ticket: wait for a new sample of all events. */
#define AMDGPU_PERF_NEW_SAMPLE 0

struct amdgpu_perf_barrier;
struct amdgpu_perf_reader;

/* barrier.c */
struct amdgpu_perf_barrier *amdgpu_perf_barrier_create(struct amdgpu_perf_gpu *gpu, bool leader);
void amdgpu_perf_barrier_destroy(struct amdgpu_perf_barrier *barrier);
bool amdgpu_perf_barrier_arm(struct amdgpu_perf_barrier *barrier, struct task_struct *task,
			     u64 ticket);
void amdgpu_perf_barrier_exit(void);

/* last-read.c */
struct amdgpu_perf_reader *amdgpu_perf_reader_get(struct amdgpu_perf_gpu *gpu);
void amdgpu_perf_reader_put(struct amdgpu_perf_reader *reader);
void amdgpu_perf_last_read_init(void);
void amdgpu_perf_last_read_exit(void);

/* stand-ins.c: how many gated events are open, on all GPUs together. */
extern atomic_t amdgpu_perf_gated_events;

/* sync-file.c */
extern const struct attribute_group *amdgpu_perf_sync_groups[];

/* unbind.c */
int amdgpu_perf_unbind_add_worker(void);
int amdgpu_perf_unbind_init(void);
void amdgpu_perf_unbind_exit(void);

#endif /* AMDGPU_PERF_STOCK_H */
