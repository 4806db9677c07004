/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The ancestors and the Slurm job of a process. Only what procfs shows to everyone is used. */
#ifndef PERFD_LINEAGE_H
#define PERFD_LINEAGE_H

#include <amdgpu/stock/bridge.h>

#include <status/processes.h>

/* From procfs, as far as the processes are still there. */
void lineage_read(struct lineage *lineage, pid_t pid);

/* From what the probes noted, which holds even if they are all gone. */
void lineage_take(struct lineage *lineage, const struct amdgpu_perf_queue *queue);

#endif /* PERFD_LINEAGE_H */
