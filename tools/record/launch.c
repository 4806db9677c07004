// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* When a ring is full, its handler runs later and in another thread. So launches are noted here. */
#include <rocr/tables.h>

#include "agent.h"
#include "runtime.h"

/* What was in the tables before us: the runtime's own, or another tool's. */
static struct {
	void (*store_index[2])(const struct hsa_queue *queue, uint64_t value);
	uint64_t (*cas_index[4])(const struct hsa_queue *queue, uint64_t expected, uint64_t value);
	uint64_t (*add_index[4])(const struct hsa_queue *queue, uint64_t value);
} below;

static void note_launch(struct queue *queue, uint64_t first, uint64_t end,
			const struct origin *origin, size_t size)
{
	size_t length = size - offsetof(struct origin, region);
	struct launch *launch = end > first ?
					fifo_push(&queue->launches, sizeof(*launch) + length) :
					NULL;

	if (!launch)
		return;
	launch->first = first;
	launch->end = end;
	launch->tid = origin->tid;
	memcpy(launch->region, origin->region, length);
}

const struct launch *launch_find(struct queue *queue, uint64_t index)
{
	const struct launch *launch;

	while ((launch = fifo_first(&queue->launches)) && launch->end <= index)
		fifo_pop(&queue->launches);
	return launch && launch->first <= index ? launch : NULL;
}

enum index_change {
	INDEX_STORE,
	INDEX_CAS,
	INDEX_ADD,
};

/* The thread that takes a slot of the ring is the one that launches its packet. */
static uint64_t take_slots(enum index_change change, int order, const struct hsa_queue *hsa,
			   uint64_t expected, uint64_t value)
{
	struct queue *queue = queue_find(hsa);
	struct origin origin;
	uint64_t first, end;
	size_t size = 0;

	if (queue) {
		size = ranges_describe(&origin);
		pthread_mutex_lock(&queue->agent->lock);
	}
	if (change == INDEX_STORE) {
		first = queue ? rocr.load_write_index(hsa) : 0;
		end = value;
		below.store_index[order](hsa, value);
	} else if (change == INDEX_CAS) {
		first = below.cas_index[order](hsa, expected, value);
		end = first == expected ? value : first;
	} else {
		first = below.add_index[order](hsa, value);
		end = first + value;
	}
	if (queue) {
		note_launch(queue, first, end, &origin, size);
		pthread_mutex_unlock(&queue->agent->lock);
	}
	return first;
}

#define DEFINE_STORE_HOOK(order)                                                      \
	static void hook_store_##order(const struct hsa_queue *queue, uint64_t value) \
	{                                                                             \
		take_slots(INDEX_STORE, order, queue, 0, value);                      \
	}

#define DEFINE_CAS_HOOK(order)                                                             \
	static uint64_t hook_cas_##order(const struct hsa_queue *queue, uint64_t expected, \
					 uint64_t value)                                   \
	{                                                                                  \
		return take_slots(INDEX_CAS, order, queue, expected, value);               \
	}

#define DEFINE_ADD_HOOK(order)                                                          \
	static uint64_t hook_add_##order(const struct hsa_queue *queue, uint64_t value) \
	{                                                                               \
		return take_slots(INDEX_ADD, order, queue, 0, value);                   \
	}

DEFINE_STORE_HOOK(0)
DEFINE_STORE_HOOK(1)
DEFINE_CAS_HOOK(0)
DEFINE_CAS_HOOK(1)
DEFINE_CAS_HOOK(2)
DEFINE_CAS_HOOK(3)
DEFINE_ADD_HOOK(0)
DEFINE_ADD_HOOK(1)
DEFINE_ADD_HOOK(2)
DEFINE_ADD_HOOK(3)

void hook_write_indices(void **core)
{
	static void *const stores[] = { hook_store_0, hook_store_1 };
	static void *const swaps[] = { hook_cas_0, hook_cas_1, hook_cas_2, hook_cas_3 };
	static void *const adds[] = { hook_add_0, hook_add_1, hook_add_2, hook_add_3 };

	for (int i = 0; i < 2; i++)
		below.store_index[i] = hsa_hook(&core[HSA_QUEUE_STORE_WRITE_INDEX + i], stores[i]);
	for (int i = 0; i < 4; i++) {
		below.cas_index[i] = hsa_hook(&core[HSA_QUEUE_CAS_WRITE_INDEX + i], swaps[i]);
		below.add_index[i] = hsa_hook(&core[HSA_QUEUE_ADD_WRITE_INDEX + i], adds[i]);
	}
}
