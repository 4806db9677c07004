/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An AQL queue through KFD's raw ioctls, from gfx9 on.
 *
 * KFD ties its state to the address space, and a GPU reset ends that state for
 * good. So nothing here is ever freed: use it in a process that can exit.
 * Functions return 0 or a negative errno, or NULL with errno set.
 */
#ifndef KFD_QUEUE_H
#define KFD_QUEUE_H

#include <stddef.h>

#include "packets.h"
#include "topology.h"

#define KFD_QUEUE_GENERATION 9
#define KFD_QUEUE_SLOTS	     64

#define SIGNAL_KIND_USER 1

/* The fields that we set of ROCr's amd_signal_t. It takes 64 bytes, and is aligned to that. */
struct kfd_signal {
	uint64_t kind;
	int64_t value;
	uint64_t mailbox;
	uint32_t event_id;
	uint32_t unused[9];
};

struct kfd_queue {
	struct kfd_node node;
	int render;
	struct aql_packet *ring;
	struct queue_control *control;
	uint64_t *doorbell;
	uint64_t written;
	uint32_t event_id;
};

/* The process's one descriptor of /dev/kfd, or a negative errno. */
int kfd_fd(void);

int kfd_queue_create(struct kfd_queue *queue, const struct kfd_node *node);

/* Zeroed, uncached, executable memory that has one address for the CPU and the queue's GPU. */
void *kfd_queue_alloc(const struct kfd_queue *queue, size_t size);

/* The address of memory that only the GPU reaches, through its caches; or 0. */
uint64_t kfd_queue_alloc_vram(const struct kfd_queue *queue, size_t size);

/* Rings the doorbell once. Wait for one submission before making the next. */
void kfd_queue_submit(struct kfd_queue *queue, const struct aql_packet *packets,
		      unsigned int count);

/* Sleeps until the submission is done. -ETIMEDOUT; -ECANCELED after a reset or a fault. */
int kfd_queue_wait(struct kfd_queue *queue, uint64_t deadline_ns);

#endif /* KFD_QUEUE_H */
