/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The rings that feed the GPU's engines, each known by its doorbell. */
#ifndef EMU_QUEUE_H
#define EMU_QUEUE_H

#include "timer.h"

/* Dwords from CP_MQD_BASE_ADDR on. A queue descriptor (MQD) has them from MQD_HQD on. */
enum {
	HQD_BASE = 8,
	HQD_RPTR_ADDRESS = 11,
	HQD_WPTR_ADDRESS = 13,
	HQD_DOORBELL = 15,
	HQD_CONTROL = 17,
	HQD_AQL_CONTROL = 53,
	HQD_DWORDS,
	MQD_HQD = 128,
};

enum queue_format {
	QUEUE_PM4,
	QUEUE_AQL,
	QUEUE_SDMA,
	QUEUE_MES
};

/* Queue types, as MES numbers them. */
enum engine {
	ENGINE_GFX,
	ENGINE_COMPUTE,
	ENGINE_SDMA,
	ENGINE_MES
};

#define FIRST_KFD_VMID 8
#define DOORBELL_MASK  0xffffffc
/* How often a queue looks again when it cannot tell how long it must wait. */
#define POLL_NS	       (5 * NSEC_PER_MSEC)

/* Whose a queue is, and where it runs. The kernel's have no PASID and no root. */
struct queue_place {
	enum engine engine;
	unsigned int xcc;
	unsigned int pipe;
	unsigned int slot;
	unsigned int me;
	unsigned int vmid;
	u32 pasid;
	u64 root;
	u64 mqd;
	u64 wptr_address;
};

/**
 * struct queue - a ring that is mapped
 * @format: what its packets are
 * @doorbell: byte offset in the doorbell BAR
 * @xcc: the XCC that runs it; for a process's queue, the first of its partition
 * @nr_xccs: XCCs in that partition
 * @pasid: the process, or 0 for the kernel
 * @root: the address space of its ring and pointers
 * @mqd: its descriptor in the kernel's address space, if a scheduler mapped it
 * @base: the ring
 * @dwords: its size
 * @rptr: how far it has been run, in dwords, or for AQL in packets
 * @rptr_address: where that is reported
 * @wptr_address: where the owner keeps its write pointer
 * @irq: how its interrupts are marked
 * @first_vmid: for KFD's scheduler queue, the first VMID that processes get
 * @rung: for a kernel's queue, the last value of its doorbell
 * @timer: runs it again while a packet waits
 * @due: when that packet may run, if it is being slowed down
 * @user: for user-queue.c
 * @copier: for sdma-queue.c
 */
struct queue {
	enum queue_format format;
	u32 doorbell;
	unsigned int xcc;
	unsigned int nr_xccs;
	u32 pasid;
	u64 root;
	u64 mqd;
	u64 base;
	u32 dwords;
	u64 rptr;
	u64 rptr_address;
	u64 wptr_address;
	struct irq_source irq;
	unsigned int first_vmid;
	u64 rung;
	struct timer timer;
	u64 due;
	struct user_queue *user;
	struct sdma_queue *copier;
};

/* Dwords from @position to @end of a ring, or of an indirect buffer, whose @mask is all ones. */
struct stream {
	u64 root;
	u64 base;
	u64 mask;
	u64 position;
	u64 end;
	unsigned int depth;
};

/* queue.c. A new queue replaces any other with its doorbell. */
void queue_add(struct gpu *gpu, const struct queue *queue);
void queue_add_compute(struct gpu *gpu, const u32 *hqd, const struct queue_place *place);
/* Maps the queue whose descriptor is at @place->mqd. */
void queue_map(struct gpu *gpu, u32 doorbell, const struct queue_place *place);
struct queue *queue_find(struct gpu *gpu, u32 doorbell);
void queue_remove(struct gpu *gpu, struct queue *queue);
void queue_doorbell(struct gpu *gpu, u32 doorbell, u64 value);
/* The interrupt at the end of a piece of work. KFD takes @data for an event's id. */
void queue_interrupt(struct gpu *gpu, const struct queue *queue, u32 data);
u32 stream_next(struct gpu *gpu, struct stream *stream);
struct stream stream_indirect(const struct stream *from, u64 root, u64 address, u32 dwords);

/* pm4.c and mes.c: the kernel's queues. The first returns what sdma_run() does. */
u64 pm4_run(struct gpu *gpu, struct queue *queue, struct stream stream);
void mes_run(struct gpu *gpu, struct queue *queue, struct stream stream);

/* sdma.c. Returns the end of @stream, or the position of a packet that must wait. */
u64 sdma_run(struct gpu *gpu, struct queue *queue, struct stream stream);
struct irq_source sdma_trap_source(const struct gpu *gpu, unsigned int engine);
void sdma_reg_written(struct gpu *gpu, u32 reg);

/*
 * user-queue.c and sdma-queue.c: the queues of processes. KFD unmaps and maps them all
 * whenever one comes or goes, so what must last belongs in the descriptor or the ring.
 */
void user_queue_map(struct gpu *gpu, struct queue *queue);
void user_queue_unmap(struct gpu *gpu, struct queue *queue);
void user_queue_doorbell(struct gpu *gpu, struct queue *queue, u64 value);
void sdma_queue_add(struct gpu *gpu, u32 doorbell, const struct queue_place *place);
void sdma_queue_map(struct gpu *gpu, struct queue *queue);
void sdma_queue_unmap(struct gpu *gpu, struct queue *queue);
void sdma_queue_doorbell(struct gpu *gpu, struct queue *queue, u64 value);

#endif /* EMU_QUEUE_H */
