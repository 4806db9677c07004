/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Whose work a measurement counts: the command's processes, and the others on each GPU. */
#ifndef COUNTING_JOB_H
#define COUNTING_JOB_H

#include <status/processes.h>

#include "measure.h"

/**
 * struct presence - who has been on one GPU of a measurement
 * @reader: the GPU's list of processes, as of the latest sample
 * @was_read: there has been one
 * @since_ns: when the interval that it ended began
 * @is_lacking: for each period, processes may be missing, or the command's cannot be told apart
 * @recent: the struct run_process of each other process in the latest interval
 * @text: room for their names
 * @slurm_jobs: those looked up for the entries of the kernel's list, and when each entry was made
 */
struct presence {
	struct process_reader reader;
	bool was_read;
	uint64_t since_ns;
	bool is_lacking[NR_PERIODS];
	GArray *recent;
	GString *text;
	struct {
		uint64_t seen_ns;
		uint32_t id;
	} slurm_jobs[GPU_MAX_PROCESSES];
};

struct presence *presence_new(void);
void presence_free(struct presence *presence);

/*
 * Reads who was on the GPU after a sample. Its interval is within @outer, and had begun
 * by @begun_ns.
 */
void presence_read(struct device *device, uint64_t begun_ns, struct run_span outer);

/* Names the others on the partitions that @spec counts, or is NULL. Lasts until the next call. */
const char *presence_others(const struct device *device, const struct spec *spec,
			    enum period period);

/* Each struct gpu_process that has had a queue on the GPU in the latest interval, once. */
GPtrArray *presence_list(const struct device *device);

#endif /* COUNTING_JOB_H */
