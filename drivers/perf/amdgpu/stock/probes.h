/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_PROBES_H
#define AMDGPU_PERF_PROBES_H

#include "bridge.h"

#ifdef AMDGPU_PERF_PROBES
void amdgpu_perf_probes_init(void);
void amdgpu_perf_probes_exit(void);
u32 amdgpu_perf_probes_use_as_gate(bool use);
void amdgpu_perf_probes_report(struct amdgpu_perf_queue_list *list,
			       struct amdgpu_perf_queue *queues);
#else
static inline void amdgpu_perf_probes_init(void)
{
}

static inline void amdgpu_perf_probes_exit(void)
{
}

static inline u32 amdgpu_perf_probes_use_as_gate(bool use)
{
	return 0;
}

static inline void amdgpu_perf_probes_report(struct amdgpu_perf_queue_list *list,
					     struct amdgpu_perf_queue *queues)
{
}
#endif

#endif /* AMDGPU_PERF_PROBES_H */
