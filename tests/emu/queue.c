// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The rings that feed the GPU's engines, each known by its doorbell. */
#include <inttypes.h>
#include "memory.h"
#include "queue.h"

#define CLIENT_CP	   0x14
#define SOURCE_END_OF_PIPE 181
#define MAX_INDIRECTION	   4

struct queue *queue_find(struct gpu *gpu, u32 doorbell)
{
	for (GList *link = gpu->queues; link; link = link->next) {
		struct queue *queue = link->data;

		if (queue->doorbell == doorbell)
			return queue;
	}
	return NULL;
}

void queue_remove(struct gpu *gpu, struct queue *queue)
{
	if (queue->copier)
		sdma_queue_unmap(gpu, queue);
	else if (queue->user)
		user_queue_unmap(gpu, queue);
	timer_stop(gpu, &queue->timer);
	gpu->queues = g_list_remove(gpu->queues, queue);
	g_free(queue);
}

void queue_add(struct gpu *gpu, const struct queue *template)
{
	struct queue *queue = queue_find(gpu, template->doorbell);

	if (queue)
		queue_remove(gpu, queue);
	queue = g_memdup2(template, sizeof(*template));
	gpu->queues = g_list_prepend(gpu->queues, queue);
	gpu_trace(gpu, "queue: format %d, doorbell %#x, ring %#" PRIx64, queue->format,
		  queue->doorbell, queue->base);
	if (queue->pasid && queue->format == QUEUE_SDMA)
		sdma_queue_map(gpu, queue);
	else if (queue->pasid)
		user_queue_map(gpu, queue);
}

static enum queue_format format_of(const u32 *hqd, const struct queue_place *place)
{
	if (place->engine == ENGINE_MES)
		return QUEUE_MES;
	return place->pasid && hqd[HQD_AQL_CONTROL] & 1 ? QUEUE_AQL : QUEUE_PM4;
}

void queue_add_compute(struct gpu *gpu, const u32 *hqd, const struct queue_place *place)
{
	unsigned int nr_xccs = place->pasid ? gpu->partition_xccs : 1;
	unsigned int xcc = place->xcc - place->xcc % nr_xccs;
	unsigned int me = place->engine == ENGINE_GFX ? 0 : place->me;
	struct queue queue = {
		.format = format_of(hqd, place),
		.doorbell = hqd[HQD_DOORBELL] & DOORBELL_MASK,
		.xcc = xcc,
		.nr_xccs = nr_xccs,
		.pasid = place->pasid,
		.root = place->root,
		.mqd = place->mqd,
		.base = pair(hqd + HQD_BASE) << 8,
		.dwords = 2U << FIELD(hqd[HQD_CONTROL], 0, 5),
		.rptr_address = pair(hqd + HQD_RPTR_ADDRESS),
		.wptr_address = pair(hqd + HQD_WPTR_ADDRESS),
		.irq = {
			.client = CLIENT_CP,
			.id = SOURCE_END_OF_PIPE,
			.ring = place->slot << 4 | me << 2 | place->pipe,
			.vmid = place->vmid,
			/* Each I/O die has four node ids: its own, then those of its two XCCs. */
			.node = xcc / 2 * 4 + xcc % 2 + 1,
		},
	};

	queue_add(gpu, &queue);
}

void queue_map(struct gpu *gpu, u32 doorbell, const struct queue_place *place)
{
	u32 hqd[HQD_DWORDS];

	if (place->engine == ENGINE_SDMA) {
		/* The kernel's own SDMA rings are started through registers. */
		if (place->pasid)
			sdma_queue_add(gpu, doorbell, place);
		return;
	}
	memory_read(gpu, 0, place->mqd + 4 * MQD_HQD, hqd, sizeof(hqd));
	hqd[HQD_DOORBELL] = doorbell;
	queue_add_compute(gpu, hqd, place);
}

/* A doorbell counts dwords, but bytes for SDMA. On gfx8 it wraps with the ring. */
static void run_kernel_queue(struct gpu *gpu, void *data)
{
	struct queue *queue = data;
	u64 value = queue->rung, wptr = queue->format == QUEUE_SDMA ? value / 4 : value;
	struct stream ring = {
		.base = queue->base,
		.mask = queue->dwords - 1,
		.position = queue->rptr,
		.end = queue->rptr + (wptr - queue->rptr) % queue->dwords,
	};

	queue->rptr = ring.end;
	if (queue->format == QUEUE_SDMA) {
		sdma_run(gpu, queue, ring);
		memory_store(gpu, 0, queue->rptr_address, value, 8);
		return;
	}
	if (queue->format == QUEUE_MES)
		mes_run(gpu, queue, ring);
	else
		queue->rptr = pm4_run(gpu, queue, ring);
	memory_store(gpu, 0, queue->rptr_address, queue->rptr & ring.mask, 4);
	if (queue->rptr != ring.end) {
		queue->timer.expire = run_kernel_queue;
		queue->timer.data = queue;
		timer_start(gpu, &queue->timer, monotonic_ns() + POLL_NS);
	}
}

void queue_doorbell(struct gpu *gpu, u32 doorbell, u64 value)
{
	struct queue *queue = queue_find(gpu, doorbell);

	gpu_trace(gpu, "doorbell %#x = %#" PRIx64, doorbell, value);
	if (!queue)
		return;
	queue->rung = value;
	if (queue->copier)
		sdma_queue_doorbell(gpu, queue, value);
	else if (queue->user)
		user_queue_doorbell(gpu, queue, value);
	else
		run_kernel_queue(gpu, queue);
}

void queue_interrupt(struct gpu *gpu, const struct queue *queue, u32 data)
{
	irq_raise(gpu, &queue->irq, queue->pasid, data);
}

u32 stream_next(struct gpu *gpu, struct stream *stream)
{
	u64 address = stream->base + 4 * (stream->position++ & stream->mask);

	return memory_load(gpu, stream->root, address, 4);
}

struct stream stream_indirect(const struct stream *from, u64 root, u64 address, u32 dwords)
{
	return (struct stream){
		.root = root,
		.base = address & ~3ULL,
		.mask = ~0ULL,
		.end = from->depth < MAX_INDIRECTION ? dwords : 0,
		.depth = from->depth + 1,
	};
}
