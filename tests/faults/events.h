/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The bare system calls, as these tests also send what libperf never would. */
#ifndef TESTS_FAULTS_EVENTS_H
#define TESTS_FAULTS_EVENTS_H

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#include <amdgpu/stock/bridge.h>

#define PMUS "/sys/bus/event_source/devices/"

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

static inline bool one_in(GRand *rand, int n)
{
	return !g_rand_int_range(rand, 0, n);
}

unsigned int pmu_number(const char *block, unsigned int gpu, const char *file);
/* Reads the GPU's sync file. Returns 0 or a positive errno. */
int pmu_sync(unsigned int gpu);

/* An event that reads as a struct reading, and is disabled. */
struct perf_event_attr event_attr(unsigned int type, uint64_t config);
/* Returns a descriptor or a negative errno. A sibling is enabled with its @leader. */
int event_open(struct perf_event_attr attr, int leader);
/* False if the kernel has nothing to give, as for a moment while a CPU goes offline. */
bool event_read(int fd, struct reading *reading);

#endif /* TESTS_FAULTS_EVENTS_H */
