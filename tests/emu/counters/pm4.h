/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The command processor, as far as a user queue's PM4 buffers need it. */
#ifndef EMU_COUNTERS_PM4_H
#define EMU_COUNTERS_PM4_H

#include <stddef.h>

#include "counters.h"

/**
 * struct pm4_queue - the queue that a buffer came from
 * @counters: its GPU
 * @xccs: mask of the XCCs of its partition
 * @open_xccs: mask of those where its COMPUTE_PERFCOUNT_ENABLE is set
 * @store: writes to its address space
 * @context: for @store
 */
struct pm4_queue {
	struct counters *counters;
	uint32_t xccs;
	uint32_t open_xccs;
	void (*store)(void *context, uint64_t address, void *data, size_t size);
	void *context;
};

/* Whether a buffer is a profiler's, rather than one that an application would send. */
bool pm4_uses_counters(const uint32_t *buffer, size_t dwords);
/* Runs a buffer on each XCC of the queue. */
void pm4_submit(struct pm4_queue *queue, const uint32_t *buffer, size_t dwords);

#endif /* EMU_COUNTERS_PM4_H */
