// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The SDMA queues of processes, on which ROCr copies between the host and the GPU. */
#include "counters/counters.h"
#include "memory.h"
#include "queue.h"
#include "timer.h"

/* Dwords of a descriptor that are the same on every generation. */
enum {
	MQD_CONTROL,
	MQD_BASE,
	MQD_DWORDS = 32
};

/**
 * struct sdma_queue - what is lost when a queue is unmapped
 * @wptr: the end of the packets that its owner has announced, in dwords
 * @timer: runs it again while its first packet waits
 */
struct sdma_queue {
	u64 wptr;
	struct timer timer;
};

/* The pointers in memory and the doorbell count bytes, and never wrap. */
static void run_queue(struct gpu *gpu, void *data)
{
	struct queue *queue = data;
	struct stream ring = {
		.root = queue->root,
		.base = queue->base,
		.mask = queue->dwords - 1,
		.position = queue->rptr,
		.end = queue->copier->wptr,
	};

	/* A reset takes the page tables away before it takes the queues. */
	if (ring.position >= ring.end || !memory_is_mapped(gpu, ring.root, ring.base))
		return;
	if (!counters_hung(gpu->counters))
		queue->rptr = sdma_run(gpu, queue, ring);
	memory_store(gpu, queue->root, queue->rptr_address, 4 * queue->rptr, 8);
	if (queue->rptr < ring.end)
		timer_start(gpu, &queue->copier->timer, monotonic_ns() + POLL_NS);
}

void sdma_queue_doorbell(struct gpu *gpu, struct queue *queue, u64 value)
{
	queue->copier->wptr = MAX(queue->copier->wptr, value / 4);
	run_queue(gpu, queue);
}

void sdma_queue_add(struct gpu *gpu, u32 doorbell, const struct queue_place *place)
{
	const struct sdma_mqd_layout *at = &gpu->chip->generation->sdma_mqd;
	struct queue queue = {
		.format = QUEUE_SDMA,
		.doorbell = doorbell & DOORBELL_MASK,
		.xcc = place->xcc - place->xcc % gpu->partition_xccs,
		.nr_xccs = gpu->partition_xccs,
		.pasid = place->pasid,
		.root = place->root,
		.mqd = place->mqd,
		.wptr_address = place->wptr_address,
	};
	u32 mqd[MQD_DWORDS];

	memory_read(gpu, 0, place->mqd, mqd, sizeof(mqd));
	queue.base = pair(mqd + MQD_BASE) << 8;
	queue.dwords = BIT(FIELD(mqd[MQD_CONTROL], 1, 5));
	queue.rptr_address = (u64)mqd[at->rptr_high] << 32 | mqd[at->rptr_low];
	if (at->wptr_low)
		queue.wptr_address = (u64)mqd[at->wptr_high] << 32 | mqd[at->wptr_low];
	/* KFD asks only which die interrupts, so the first of that die's four engines will do. */
	queue.irq = sdma_trap_source(gpu, queue.xcc / 2 * 4);
	queue.irq.vmid = place->vmid;
	queue_add(gpu, &queue);
}

/* Work may have been queued while it was unmapped. */
void sdma_queue_map(struct gpu *gpu, struct queue *queue)
{
	queue->copier = g_new0(struct sdma_queue, 1);
	queue->copier->timer = (struct timer){ .expire = run_queue, .data = queue };
	queue->rptr = memory_load(gpu, queue->root, queue->rptr_address, 8) / 4;
	sdma_queue_doorbell(gpu, queue, memory_load(gpu, queue->root, queue->wptr_address, 8));
}

void sdma_queue_unmap(struct gpu *gpu, struct queue *queue)
{
	timer_stop(gpu, &queue->copier->timer);
	g_clear_pointer(&queue->copier, g_free);
}
