/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The CPU events of a run's command, which belong to none of its GPUs. */
#ifndef RUN_CPU_COUNT_H
#define RUN_CPU_COUNT_H

#include "run.h"

/* @item has no GPU. @intervals has a struct value for each row of the GPUs' intervals. */
struct cpu_count {
	struct item item;
	GArray *intervals;
};

struct cpu_count *run_add_cpu_count(struct run *run, const char *name, const char *unit);
void cpu_count_free(void *data);

#endif /* RUN_CPU_COUNT_H */
