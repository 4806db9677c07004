/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The parts of ROCr's ABI for tools that the gate uses, so that it builds
 * without ROCm and one build serves every version.
 */
#ifndef GATE_HSA_H
#define GATE_HSA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Handles are structures of one uint64_t, which are passed as that is. */
typedef uint64_t hsa_handle;

#define HSA_SUCCESS 0
#define HSA_BREAK   1
#define HSA_ERROR   0x1000

#define HSA_AGENT_NAME	    0
#define HSA_AGENT_NAME_SIZE 64
#define HSA_AGENT_DEVICE    17
#define HSA_DEVICE_CPU	    0
#define HSA_DEVICE_GPU	    1

#define HSA_POOL_SEGMENT	0
#define HSA_POOL_FLAGS		1
#define HSA_SEGMENT_GLOBAL	0
#define HSA_POOL_KERNARG	1
#define HSA_ALLOCATE_EXECUTABLE 4

#define HSA_QUEUE_COOPERATIVE  2
#define HSA_ENGINE_COMPUTE     0
#define HSA_DESCRIPTOR_VERSION 1

struct hsa_queue {
	uint32_t type;
	uint32_t features;
	void *ring;
	hsa_handle doorbell;
	uint32_t slots;
};

/* hsa_amd_queue_create_desc_t */
struct hsa_queue_descriptor {
	uint16_t version;
	uint16_t flags;
	uint8_t engine;
	uint8_t unused0[27];
	struct hsa_queue *queue;
	uint8_t unused1[56];
};

struct hsa_table_version {
	uint32_t major;
	/* The size of the whole table, in bytes. */
	uint32_t size;
	uint32_t step;
	uint32_t reserved;
};

struct hsa_table {
	struct hsa_table_version version;
	void *entries[];
};

struct hsa_api {
	struct hsa_table_version version;
	struct hsa_table *core;
	struct hsa_table *amd;
};

enum hsa_core_entry {
	HSA_ITERATE_AGENTS = 5,
	HSA_AGENT_GET_INFO = 6,
	HSA_QUEUE_CREATE = 7,
	HSA_QUEUE_LOAD_WRITE_INDEX = 13,
	HSA_QUEUE_CAS_WRITE_INDEX = 17,
	HSA_SIGNAL_STORE = 42,
};

/* As of ROCm 5.6, which put two entries in at HSA_AMD_INSERTED. Since then the table only grows. */
enum hsa_amd_entry {
	HSA_AMD_POOL_GET_INFO = 11,
	HSA_AMD_ITERATE_POOLS = 12,
	HSA_AMD_POOL_ALLOCATE = 13,
	HSA_AMD_INSERTED = 16,
	HSA_AMD_ALLOW_ACCESS = 19,
	HSA_AMD_QUEUE_INTERCEPT_CREATE = 37,
	HSA_AMD_RUNTIME_QUEUE_REGISTER = 41,
	HSA_AMD_COUNTED_QUEUE_ACQUIRE = 76,
	HSA_AMD_QUEUE_CREATE = 86,
};

/* Tables of these sizes are from before that insertion, and from after it. */
#define HSA_AMD_MOST_ENTRIES_BEFORE  51
#define HSA_AMD_FEWEST_ENTRIES_AFTER 55

#define HSA_NEWEST_MAJOR 2

typedef int hsa_visitor(hsa_handle handle, void *data);
typedef int hsa_get_info(hsa_handle handle, int attribute, void *value);
typedef int hsa_create(hsa_handle agent, uint32_t slots, uint32_t type, void *callback, void *data,
		       uint32_t private_size, uint32_t group_size, struct hsa_queue **queue);
typedef int hsa_acquire(hsa_handle agent, uint32_t type, uint32_t priority, void *callback,
			void *data, uint64_t flags, struct hsa_queue **queue);
typedef int hsa_create_many(hsa_handle agent, struct hsa_queue_descriptor *descriptors,
			    uint32_t count);
typedef void hsa_notifier(const struct hsa_queue *queue, hsa_handle agent, void *data);
typedef int hsa_register(hsa_notifier *notifier, void *data);

/* What ROCr calls in each library of HSA_TOOLS_LIB. */
bool OnLoad(struct hsa_api *api, uint64_t version, uint64_t nr_failed, const char *const *failed);

#endif /* GATE_HSA_H */
