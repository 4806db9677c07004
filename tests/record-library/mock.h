/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Stand-ins for what is on either side of the record library: ROCr with a GPU, and the tool. */
#ifndef RECORD_LIBRARY_MOCK_H
#define RECORD_LIBRARY_MOCK_H

#include <glib.h>

#include <rocr/hsa.h>

#include "protocol.h"

#define CPU	     1
#define GPU	     2
#define UNWANTED_GPU 3
#define NS_PER_TICK  10

/* One lock covers both stand-ins, and @mock_changed is signalled at every change. */
extern GMutex mock_lock;
extern GCond mock_changed;

#define WAIT_UNTIL(condition)                                   \
	do {                                                    \
		g_mutex_lock(&mock_lock);                       \
		while (!(condition))                            \
			g_cond_wait(&mock_changed, &mock_lock); \
		g_mutex_unlock(&mock_lock);                     \
	} while (0)

#define CHANGE(statement)                        \
	do {                                     \
		g_mutex_lock(&mock_lock);        \
		statement;                       \
		g_cond_broadcast(&mock_changed); \
		g_mutex_unlock(&mock_lock);      \
	} while (0)

/**
 * struct version - how a version of ROCr differs
 * @major: of its AMD table
 * @entries: of that table
 * @batches: it gives a handler all the packets that are ready, and not one at a time
 */
struct version {
	unsigned int major;
	unsigned int entries;
	bool batches;
};

struct signal {
	int64_t kind;
	int64_t value;
	bool interrupts;
	struct mock_queue *doorbell_of;
	uint64_t start;
	uint64_t end;
};

/* A barrier has its dependency in @words[0]. The GPU takes @serial and @awaited for arguments. */
struct packet {
	uint32_t header;
	uint16_t workgroup[2];
	union {
		uint64_t words[6];
		struct {
			uint32_t workgroup_z;
			uint32_t grid[3];
			uint32_t scratch;
			uint32_t lds;
			uint64_t kernel;
			uint64_t serial;
			struct signal *awaited;
		};
	};
	struct signal *signal;
};

/*
 * A plain queue runs from its ring. An intercept queue runs from the first packets of @rewritten,
 * as many as the ring has slots; the rest is what ROCr keeps back.
 */
struct mock_queue {
	struct hsa_queue public;
	struct signal doorbell;
	uint64_t read, written;
	GMutex lock;
	hsa_interceptor *handler;
	void *data;
	GQueue rewritten;
	bool is_intercepted, is_profiling, is_running, wants_retry, is_retrying;
	uint32_t priority, cu_mask;
	uint64_t nr_launched, nr_kernels, nr_packets;
	uint32_t last_header;
};

/* Its kernels are KERNEL_STRIDE apart from @base, and are called @prefix and a number. */
#define KERNEL_STRIDE 256
struct executable {
	const char *prefix;
	unsigned int nr_kernels;
	uint64_t base;
	const char *image;
	const char *uri;
};

extern struct mock_rocr {
	struct version version;
	void **core;
	struct hsa_table *amd;
	GPtrArray *queues, *executables;
	hsa_notifier *notifier;
	/* A kernel adds its grid when it starts, and again when it ends. */
	uint64_t work;
	unsigned int signals_created, signals_destroyed, symbols_listed;
	bool loses_interrupts, refuses_intercept;
} mock_rocr;

/* Makes the tables, and loads the library. */
void mock_rocr_start(const struct version *version);
void *mock_amd_entry(unsigned int index);
struct mock_queue *mock_plain_queue(uint32_t slots);
uint64_t mock_ticks(void);

struct row {
	struct record_arrived arrived;
	struct record_done done;
	uint64_t work;
	bool was_late, is_disturbed;
};

/* It wants every kernel whose name does not start with "skip". */
extern struct mock_tool {
	struct record_welcome welcome;
	uint32_t limit_ms;
	bool is_other_version;
	/* It stops at a message of this type, until that is changed. */
	uint32_t stalls_at;
	bool is_stalled;
	GPtrArray *rows, *kernels, *images, *notes;
	unsigned int nr_hellos, nr_connections, nr_messages;
	struct record_attach attach;
} mock_tool;

void mock_tool_start(void);
void mock_tool_kill(void);

#endif /* RECORD_LIBRARY_MOCK_H */
