// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The queues of processes. Only vendor packets do anything; the rest just complete. */
#include "memory.h"
#include "queue.h"

#define AQL_DWORDS	16
#define AQL_INVALID	1
#define AQL_VENDOR_PM4	0x10000

/* Byte offsets in ROCr's amd_signal_t. */
enum { SIGNAL_VALUE = 8, SIGNAL_MAILBOX = 16, SIGNAL_EVENT = 24 };

static void complete(struct gpu *gpu, struct queue *queue, u64 signal)
{
	u64 root = queue->root;
	u64 mailbox = memory_load(gpu, root, signal + SIGNAL_MAILBOX, 8);
	u32 event = memory_load(gpu, root, signal + SIGNAL_EVENT, 4);

	memory_store(gpu, root, signal + SIGNAL_VALUE,
		     memory_load(gpu, root, signal + SIGNAL_VALUE, 8) - 1, 8);
	if (mailbox) {
		memory_store(gpu, root, mailbox, event, 8);
		queue_interrupt(gpu, queue, event);
	}
}

/* An INDIRECT_BUFFER packet follows the header, and every XCC runs it. */
static void run_vendor_packet(struct gpu *gpu, const struct queue *queue, u64 address)
{
	struct stream packet = { queue->root, address, ~0ULL, 1, 5, 0 };
	struct queue on = *queue;

	for (; on.xcc < queue->xcc + queue->nr_xccs; on.xcc++)
		pm4_run(gpu, &on, packet);
}

static void run_aql(struct gpu *gpu, struct queue *queue, u64 wptr)
{
	while (queue->rptr < wptr) {
		u64 address = queue->base + 4 * (AQL_DWORDS * queue->rptr % queue->dwords);
		u32 packet[AQL_DWORDS];

		memory_read(gpu, queue->root, address, packet, sizeof(packet));
		gpu_trace(gpu, "AQL %08x", packet[0]);
		if (FIELD(packet[0], 0, 8) == AQL_INVALID)
			return;
		if ((packet[0] & 0xffff00ff) == AQL_VENDOR_PM4)
			run_vendor_packet(gpu, queue, address);
		memory_store(gpu, queue->root, address, AQL_INVALID, 2);
		memory_store(gpu, queue->root, queue->rptr_address, ++queue->rptr, 8);
		if (pair(packet + 14))
			complete(gpu, queue, pair(packet + 14));
	}
}

/* An AQL doorbell is the index of the last packet. */
void user_queue_doorbell(struct gpu *gpu, struct queue *queue, u64 value)
{
	if (queue->format == QUEUE_AQL)
		run_aql(gpu, queue, value + 1);
	else
		gpu_fault(gpu, "user queues in PM4 format are not modelled");
}

/* Work may have been queued while it was unmapped. */
void user_queue_map(struct gpu *gpu, struct queue *queue)
{
	queue->rptr = memory_load(gpu, queue->root, queue->rptr_address, 8);
	if (queue->format == QUEUE_AQL)
		run_aql(gpu, queue, memory_load(gpu, queue->root, queue->wptr_address, 8));
}

void user_queue_unmap(struct gpu *gpu __maybe_unused, struct queue *queue __maybe_unused)
{
}
