/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_RING_H
#define AMDGPU_PERF_RING_H

#include <drm/amd/counters.h>

#include "processes.h"
#include "timebase.h"
#include "transport.h"

/* The transport to one GPU. */
struct amdgpu_perf_ring {
	struct amdgpu_perf_transport transport;
	struct amdgpu_counters_device *device;
	struct amdgpu_counters_client client;
	/* NULL if the GPU has got no PMUs. */
	struct amdgpu_perf_gpu *gpu;
	char chip[16];

	/* For the status file: why the last attempt failed, or NULL; and the clock's trial. */
	const char *problem;
	bool clock_is_wrong;
	struct proc_dir_entry *files[2];

	/* The worker's own. */
	bool held;
	bool clock_is_proven;
	struct timebase clocks[AMDGPU_PERF_MAX_XCCS];
	u64 results[AMDGPU_PERF_MAX_OPS];

	struct amdgpu_perf_processes processes;
};

/* procfs.c */
int amdgpu_perf_procfs_init(void);
void amdgpu_perf_procfs_exit(void);
int amdgpu_perf_procfs_add(struct amdgpu_perf_ring *ring);
void amdgpu_perf_procfs_remove(struct amdgpu_perf_ring *ring);

#endif /* AMDGPU_PERF_RING_H */
