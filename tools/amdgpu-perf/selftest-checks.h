/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The test of one GPU, for the files that it is made of. */
#ifndef AMDGPU_PERF_SELFTEST_CHECKS_H
#define AMDGPU_PERF_SELFTEST_CHECKS_H

#include <status/status.h>

#include "selftest-gauges.h"
#include "selftest-load.h"
#include "selftest.h"

/* A prime, and more than any GPU has room for at once. */
#define MANY_WAVES 100003

struct test {
	const struct gpu *gpu;
	struct catalog *catalog;
	struct gpu_status status;
	struct load load;
	struct gauges gauges;
	/* Other processes have compute queues on the GPU. */
	bool has_company;
	bool has_sampled;
};

/*
 * selftest-checks.c. If these return false, they have reported why, and the test is over.
 * test_measure() sets the queues' gate, and runs that many waves on each between two samples.
 */
bool test_open(struct test *test, struct plan *plan, int pass);
bool test_sample(struct test *test, struct plan *plan);
bool test_measure(struct test *test, struct plan *plan, bool open, uint32_t waves);
bool load_failed(enum assumption assumption, int err);
bool counting_failed(struct test *test, const char *what, int error);

/* selftest-blocks.c judges what the gauges have counted. */
void judge_blocks(const struct test *test);

/* selftest-gate.c: the same for the queue gate; and trying it on every event that has a name. */
void judge_gate(const struct test *test);
bool try_gate_on_events(struct test *test);

/* selftest-hold.c tries what record assumes. */
bool try_held_dispatch(struct test *test);

#endif /* AMDGPU_PERF_SELFTEST_CHECKS_H */
