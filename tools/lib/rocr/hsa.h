/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The parts of ROCr's ABI for tools that the gate and record libraries use, so
 * that they build without ROCm and one build serves every version.
 */
#ifndef ROCR_HSA_H
#define ROCR_HSA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Handles are structures of one uint64_t, which are passed as that is. */
typedef uint64_t hsa_handle;

#define HSA_SUCCESS	    0
#define HSA_BREAK	    1
#define HSA_CU_MASK_REDUCED 44
#define HSA_ERROR	    0x1000

#define HSA_AGENT_NAME	    0
#define HSA_AGENT_NAME_SIZE 64
#define HSA_AGENT_DEVICE    17
#define HSA_AGENT_BDF	    0xa006
#define HSA_AGENT_DOMAIN    0xa00f
#define HSA_DEVICE_CPU	    0
#define HSA_DEVICE_GPU	    1

#define HSA_SYSTEM_TIME	     2
#define HSA_SYSTEM_FREQUENCY 3

#define HSA_NOT_EQUAL	 1
#define HSA_WAIT_BLOCKED 0

#define HSA_SYMBOL_TYPE		 0
#define HSA_SYMBOL_NAME_LENGTH	 1
#define HSA_SYMBOL_NAME		 2
#define HSA_SYMBOL_KERNEL_OBJECT 22
#define HSA_SYMBOL_IS_KERNEL	 1

#define HSA_EXTENSION_LOADER 0x201
#define HSA_CODE_MEMORY	     5
#define HSA_CODE_MEMORY_SIZE 6
#define HSA_CODE_LOAD_DELTA  8
#define HSA_CODE_LOAD_BASE   9
#define HSA_CODE_LOAD_SIZE   10
#define HSA_CODE_URI_LENGTH  11
#define HSA_CODE_URI	     12

#define HSA_POOL_SEGMENT	0
#define HSA_POOL_FLAGS		1
#define HSA_SEGMENT_GLOBAL	0
#define HSA_POOL_KERNARG	1
#define HSA_ALLOCATE_EXECUTABLE 4

#define HSA_QUEUE_MULTI	       0
#define HSA_QUEUE_COOPERATIVE  2
#define HSA_PRIORITY_NORMAL    1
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
	uint8_t unused0[3];
	uint32_t ring_size;
	uint32_t priority;
	void *callback;
	void *data;
	struct hsa_queue *queue;
	/* These four are for HSA_ENGINE_COMPUTE. */
	const uint32_t *cu_mask;
	uint32_t type;
	uint32_t private_size;
	uint32_t cu_mask_bits;
	uint8_t unused1[36];
};

/* amd_signal_t, which is where the handle of a signal points. The GPU stores its clock here. */
struct hsa_signal {
	int64_t kind;
	int64_t value;
	uint64_t unused[2];
	uint64_t start;
	uint64_t end;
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
	HSA_SYSTEM_GET_INFO = 2,
	HSA_ITERATE_AGENTS = 5,
	HSA_AGENT_GET_INFO = 6,
	HSA_QUEUE_CREATE = 7,
	HSA_QUEUE_DESTROY = 9,
	HSA_QUEUE_LOAD_READ_INDEX = 11,
	HSA_QUEUE_LOAD_WRITE_INDEX = 13,
	/* Each of these three is followed by its forms with other memory orders. */
	HSA_QUEUE_STORE_WRITE_INDEX = 15,
	HSA_QUEUE_CAS_WRITE_INDEX = 17,
	HSA_QUEUE_ADD_WRITE_INDEX = 21,
	HSA_SIGNAL_CREATE = 37,
	HSA_SIGNAL_DESTROY = 38,
	HSA_SIGNAL_LOAD = 40,
	HSA_SIGNAL_STORE = 42,
	HSA_SIGNAL_SUBTRACT = 68,
	HSA_EXECUTABLE_DESTROY = 84,
	HSA_EXECUTABLE_LOAD = 85,
	HSA_EXECUTABLE_FREEZE = 86,
	HSA_SYMBOL_GET_INFO = 93,
	HSA_ITERATE_SYMBOLS = 94,
	HSA_GET_EXTENSION = 98,
	HSA_EXECUTABLE_LOAD_FOR_AGENT = 120,
};

/* As of ROCm 5.6, which put two entries in at HSA_AMD_INSERTED. Since then the table only grows. */
enum hsa_amd_entry {
	HSA_AMD_SET_PROFILING = 2,
	HSA_AMD_DISPATCH_TIME = 4,
	HSA_AMD_SIGNAL_WAIT_ANY = 9,
	HSA_AMD_QUEUE_SET_CU_MASK = 10,
	HSA_AMD_POOL_GET_INFO = 11,
	HSA_AMD_ITERATE_POOLS = 12,
	HSA_AMD_POOL_ALLOCATE = 13,
	HSA_AMD_INSERTED = 16,
	HSA_AMD_ALLOW_ACCESS = 19,
	HSA_AMD_QUEUE_INTERCEPT_CREATE = 37,
	HSA_AMD_QUEUE_INTERCEPT_REGISTER = 38,
	HSA_AMD_QUEUE_SET_PRIORITY = 39,
	HSA_AMD_RUNTIME_QUEUE_REGISTER = 41,
	HSA_AMD_COUNTED_QUEUE_ACQUIRE = 76,
	HSA_AMD_COUNTED_QUEUE_RELEASE = 77,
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
typedef int hsa_member_visitor(hsa_handle executable, hsa_handle member, void *data);
typedef int hsa_iterate_members(hsa_handle executable, hsa_member_visitor *visitor, void *data);
typedef void hsa_writer(const void *packets, uint64_t count);
typedef void hsa_interceptor(const void *packets, uint64_t count, uint64_t index, void *data,
			     hsa_writer *writer);

/* The start of hsa_ven_amd_loader_1_01_pfn_t. */
struct hsa_loader {
	int (*host_address)(uint64_t address, const void **host);
	void *unused;
	int (*find_executable)(uint64_t address, hsa_handle *executable);
	hsa_iterate_members *iterate_code;
	hsa_get_info *code_info;
};

/* What ROCr calls in each library of HSA_TOOLS_LIB. */
bool OnLoad(struct hsa_api *api, uint64_t version, uint64_t nr_failed, const char *const *failed);
void OnUnload(void);

#endif /* ROCR_HSA_H */
