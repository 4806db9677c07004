/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Opening one of ROCr's queues for counting. */
#ifndef GATE_OPEN_H
#define GATE_OPEN_H

#include <rocr/hsa.h>

/* The functions of the runtime that it takes. */
struct runtime {
	int (*iterate_agents)(hsa_visitor *visitor, void *data);
	hsa_get_info *agent_info;
	int (*iterate_pools)(hsa_handle agent, hsa_visitor *visitor, void *data);
	hsa_get_info *pool_info;
	int (*allocate)(hsa_handle pool, size_t size, uint32_t flags, void **memory);
	int (*allow_access)(uint32_t count, const hsa_handle *agents, const uint32_t *flags,
			    const void *memory);
	uint64_t (*load_write_index)(const struct hsa_queue *queue);
	uint64_t (*cas_write_index)(const struct hsa_queue *queue, uint64_t expected,
				    uint64_t value);
	void (*signal_store)(hsa_handle signal, int64_t value);
};

/* Call it for each start of the runtime: memory does not outlive one. */
void open_init(const struct runtime *runtime);

/* Sends one packet, and does not wait for it. A queue that is @shared gets it from its first user. */
void open_queue(hsa_handle agent, const struct hsa_queue *queue, bool shared);

#endif /* GATE_OPEN_H */
