/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The functions of ROCr that the library calls, as they were before its own hooks. */
#ifndef RECORD_RUNTIME_H
#define RECORD_RUNTIME_H

#include <time.h>

#include <rocr/hsa.h>

#define EXPORT __attribute__((visibility("default")))

#define NS_PER_MS 1000000LL
#define NS_PER_S  1000000000LL

struct runtime {
	int (*system_info)(int attribute, void *value);
	hsa_get_info *agent_info;
	uint64_t (*load_read_index)(const struct hsa_queue *queue);
	uint64_t (*load_write_index)(const struct hsa_queue *queue);
	int (*signal_create)(int64_t value, uint32_t nr_consumers, const hsa_handle *consumers,
			     hsa_handle *signal);
	int (*signal_destroy)(hsa_handle signal);
	int64_t (*signal_load)(hsa_handle signal);
	void (*signal_store)(hsa_handle signal, int64_t value);
	void (*signal_subtract)(hsa_handle signal, int64_t value);
	uint32_t (*wait_any)(uint32_t count, hsa_handle *signals, int *conditions, int64_t *values,
			     uint64_t timeout, int state, int64_t *value);
	int (*dispatch_time)(hsa_handle agent, hsa_handle signal, uint64_t *times);
	hsa_iterate_members *iterate_symbols;
	hsa_get_info *symbol_info;
	struct hsa_loader loader;
	/* Of HSA_SYSTEM_TIME, in hertz. */
	uint64_t frequency;
	/* From OnLoad() until OnUnload(), and not in a child of fork(). */
	bool is_active;
	/* Before ROCm 6.0. */
	bool mishandles_full_ring;
};

extern struct runtime rocr;

static inline int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

#endif /* RECORD_RUNTIME_H */
