/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Known work for selftest: waves that touch memory, from a queue on each partition of a GPU. */
#ifndef AMDGPU_PERF_SELFTEST_LOAD_H
#define AMDGPU_PERF_SELFTEST_LOAD_H

#include <kfd/queue.h>

/* The workgroups of load_hold() do not fill their last wave. */
#define HELD_GROUP_SIZE	 160
#define HELD_GROUP_WAVES 3

struct load {
	unsigned int nr_queues;
	struct kfd_queue queues[AMDGPU_PERF_MAX_XCCS];
	struct load_memory *memory[AMDGPU_PERF_MAX_XCCS];
	uint64_t buffers[AMDGPU_PERF_MAX_XCCS];
};

/*
 * These return 0 or a negative errno: -EOPNOTSUPP for a GPU that has no such
 * queues. With @declare, the census takes the queues for open from the start.
 */
int load_create(struct load *load, const char *pci_address, bool declare);

/* Opens or closes the queues for counting, by a packet. */
int load_set_gate(struct load *load, bool open);

/* Runs this many waves on each queue, and waits for them. */
int load_run(struct load *load, uint32_t waves);

/* Queues this many workgroups on each queue, behind a barrier. Releasing waits for them. */
void load_hold(struct load *load, uint32_t workgroups);
int load_release(struct load *load);

/* Gives the held workgroups time to run. Returns false if those of some queue have. */
bool load_is_held(struct load *load);

#endif /* AMDGPU_PERF_SELFTEST_LOAD_H */
