/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The checks of amdgpu-perf selftest, and its report. */
#ifndef AMDGPU_PERF_SELFTEST_H
#define AMDGPU_PERF_SELFTEST_H

#include <counting/gpu.h>

/* Also the exit status of the process that tests one GPU. */
enum outcome {
	OUTCOME_PASSED,
	OUTCOME_FAILED,
	OUTCOME_SKIPPED,
	NR_OUTCOMES
};

/* Adds a line to the report, where no name of a host, a user or a process may go. */
void selftest_say(const char *mark, const char *text);

/* It makes KFD queues, which last as long as the process. */
enum outcome selftest_gpu(const struct gpu *gpu);

#endif /* AMDGPU_PERF_SELFTEST_H */
