/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The checks of amdgpu-perf doctor, and the lines that they print. */
#ifndef AMDGPU_PERF_DOCTOR_H
#define AMDGPU_PERF_DOCTOR_H

#include <counting/gpu.h>
#include <status/status.h>
#include <util/util.h>

enum finding {
	FINDING_OK,
	FINDING_WARN,
	FINDING_FAIL
};

/* Prints one line about @topic, and under it the @cure unless that is NULL. */
void doctor_say(enum finding finding, const char *topic, const char *cure, const char *format, ...)
	__printf(4, 5);

/* doctor-gpu.c. With @may_count it opens an event for a moment, and reads @status anew. */
void doctor_check_gpu(const struct gpu *gpu, struct gpu_status *status, bool may_count);

/* doctor-gate.c: whether an application that is started from here gets open queues. */
void doctor_check_gate(const struct gpu_status *statuses, unsigned int nr_gpus);

#endif /* AMDGPU_PERF_DOCTOR_H */
