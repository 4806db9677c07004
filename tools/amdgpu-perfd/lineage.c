// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <string.h>

#include <kfd/process.h>
#include <kfd/slurm.h>

#include "lineage.h"

/* A walk up the tree breaks off if an ancestor exits just then. */
#define MAX_WALKS 3

void lineage_read(struct lineage *lineage, pid_t pid)
{
	for (unsigned int walk = 0; walk < MAX_WALKS && !lineage_is_whole(lineage); walk++) {
		pid_t ancestor = pid;

		*lineage = (struct lineage){ .seen_ns = monotonic_ns() };
		for (unsigned int i = 0; i < PROCESS_MAX_ANCESTORS && ancestor > 1; i++) {
			ancestor = process_parent(ancestor);
			lineage->ancestors[i] = ancestor;
		}
	}
	lineage->slurm_job = slurm_job_of(pid, lineage->ancestors, PROCESS_MAX_ANCESTORS);
}

void lineage_take(struct lineage *lineage, const struct amdgpu_perf_queue *queue)
{
	_Static_assert(sizeof(lineage->ancestors) == sizeof(queue->ancestors), "the lists differ");

	lineage->seen_ns = queue->begun_ns;
	if (!memcmp(lineage->ancestors, queue->ancestors, sizeof(lineage->ancestors)))
		return;
	memcpy(lineage->ancestors, queue->ancestors, sizeof(lineage->ancestors));
	lineage->slurm_job = lineage->slurm_job ?:
						  slurm_job_of(queue->pid, lineage->ancestors,
							       PROCESS_MAX_ANCESTORS);
}
