// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Rewriting the application's packets. Nothing here waits for the GPU. */
#include <stdlib.h>

#include "agent.h"
#include "kernels.h"
#include "runtime.h"
#include "tool.h"

/* The most that one packet becomes. */
#define MAX_REWRITTEN 4

/* hsa_kernel_dispatch_packet_t */
struct dispatch {
	uint32_t header;
	uint16_t workgroup[3];
	uint16_t unused0;
	uint32_t grid[3];
	uint32_t scratch;
	uint32_t lds;
	uint64_t kernel;
	uint64_t unused1[2];
	hsa_handle signal;
};

static struct aql_packet *slot(const struct hsa_queue *hsa, uint64_t index)
{
	return (struct aql_packet *)hsa->ring + index % hsa->slots;
}

/* Returns false if the dispatch is to pass. */
static bool hold(struct queue *queue, const struct aql_packet *packet, uint64_t index)
{
	const struct launch *launch = NULL;
	struct record_arrived arrived;
	struct dispatch dispatch;
	bool is_held;
	char *end;

	memcpy(&dispatch, packet, sizeof(dispatch));
	memset(&arrived, 0, offsetof(struct record_arrived, region));
	if (!kernels_choose(dispatch.kernel, queue->agent->chip, &arrived))
		return false;
	arrived.type = RECORD_ARRIVED;
	arrived.queue = queue->number;
	for (int axis = 0; axis < 3; axis++) {
		arrived.grid[axis] = dispatch.grid[axis];
		arrived.workgroup[axis] = dispatch.workgroup[axis];
	}
	arrived.lds = dispatch.lds;
	arrived.scratch = dispatch.scratch;

	pthread_mutex_lock(&queue->agent->lock);
	/* If another tool has added packets, the index may be that of a later launch. */
	if (queue->hsa &&
	    !memcmp(slot(queue->hsa, index)->body, packet->body, sizeof(packet->body)))
		launch = launch_find(queue, index);
	arrived.tid = launch ? launch->tid : 0;
	end = stpcpy(arrived.region, launch ? launch->region : "");
	is_held = queue_hold(queue, &arrived, end + 1 - (char *)&arrived, dispatch.signal);
	pthread_mutex_unlock(&queue->agent->lock);
	if (!is_held)
		tool_note("dispatches were left out for lack of memory");
	return is_held;
}

static struct aql_packet *write_held(const struct queue *queue, const struct aql_packet *packet,
				     struct aql_packet *out)
{
	*out++ = aql_barrier(AQL_BARRIER_BIT, 0, queue->progress);
	*out++ = aql_barrier(AQL_BARRIER_BIT, queue->go, 0);
	/* It keeps its own fences. */
	*out = *packet;
	out->header |= AQL_BARRIER_BIT;
	out++->signal = queue->progress;
	*out++ = aql_barrier(AQL_BARRIER_BIT, queue->leave, 0);
	return out;
}

static struct aql_packet *write_passing(const struct queue *queue, const struct aql_packet *packet,
					struct aql_packet *out)
{
	*out++ = aql_barrier(packet->header & AQL_BARRIER_BIT, queue->agent->gate, queue->started);
	*out++ = *packet;
	if ((packet->header & AQL_TYPE_MASK) == AQL_DISPATCH && !packet->signal)
		out[-1].signal = queue->finished;
	else
		*out++ = aql_barrier(AQL_BARRIER_BIT, 0, queue->finished);
	return out;
}

static bool may_be_dispatch(uint32_t header)
{
	uint32_t format = header & AQL_VENDOR_MASK;

	return (header & AQL_TYPE_MASK) == AQL_VENDOR && format != AQL_VENDOR_PM4 &&
	       format != AQL_VENDOR_BARRIER && format != AQL_VENDOR_MARKER;
}

static struct aql_packet *rewrite(struct queue *queue, const struct aql_packet *packet,
				  uint64_t index, struct aql_packet *out)
{
	if ((packet->header & AQL_TYPE_MASK) == AQL_DISPATCH)
		return (hold(queue, packet, index) ? write_held : write_passing)(queue, packet,
										 out);
	if (may_be_dispatch(packet->header)) {
		tool_note("kernels that are launched by a vendor packet get no rows");
		return write_passing(queue, packet, out);
	}
	*out = *packet;
	return out + 1;
}

static bool reserve_output(struct queue *queue, size_t count)
{
	if (count > queue->output_size) {
		free(queue->output);
		queue->output = malloc(2 * count * sizeof(*queue->output));
		queue->output_size = queue->output ? 2 * count : 0;
	}
	if (!queue->output)
		tool_note("dispatches were left out for lack of memory");
	return queue->output;
}

/*
 * Before ROCm 6.0, ROCr goes on calling the handler when the real ring is full. It then changes
 * the order of the packets, or hangs once it has kept back more than the ring holds. It does
 * stop at an invalid packet, and handles one packet at a time correctly. So the next packet
 * is made invalid, until the watcher gives it to ROCr in a call of its own.
 */
static void hide(struct queue *queue, uint64_t index)
{
	struct aql_packet *packet = slot(queue->hsa, index);
	uint32_t header = __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE);

	if ((header & AQL_TYPE_MASK) == AQL_INVALID)
		return;
	__atomic_store_n(&packet->header, AQL_INVALID, __ATOMIC_RELAXED);
	queue->hidden = packet;
	queue->hidden_header = header;
	queue->hidden_index = index;
	rocr.signal_store(queue->agent->wake, 1);
}

void packets_reveal(struct queue *queue)
{
	struct agent *agent = queue->agent;
	struct aql_packet *packet;
	uint32_t header;
	uint64_t index;

	pthread_mutex_lock(&agent->ringing);
	pthread_mutex_lock(&agent->lock);
	packet = queue->hsa ? queue->hidden : NULL;
	header = queue->hidden_header;
	index = queue->hidden_index;
	queue->hidden = NULL;
	pthread_mutex_unlock(&agent->lock);
	if (packet) {
		/* This waits for ROCr's lock, so the call that was to stop at the packet is over. */
		rocr.signal_store(queue->hsa->doorbell, index - 1);
		__atomic_store_n(&packet->header, header, __ATOMIC_RELEASE);
		rocr.signal_store(queue->hsa->doorbell, index);
	}
	pthread_mutex_unlock(&agent->ringing);
}

/* The writer is called once: no version of ROCr keeps two calls in order when the ring is full. */
void packets_rewrite(const void *packets, uint64_t count, uint64_t index, void *data,
		     hsa_writer *writer)
{
	struct queue *queue = data;
	struct agent *agent = queue->agent;
	struct aql_packet *out;

	if (__atomic_load_n(&agent->is_connected, __ATOMIC_RELAXED) &&
	    reserve_output(queue, MAX_REWRITTEN * count)) {
		out = queue->output;
		for (uint64_t i = 0; i < count; i++)
			out = rewrite(queue, (const struct aql_packet *)packets + i, index + i,
				      out);
		writer(queue->output, out - queue->output);
	} else {
		writer(packets, count);
	}

	/* After fork(), the lock may be held for ever. */
	if (__atomic_load_n(&agent->is_stopping, __ATOMIC_RELAXED))
		return;
	pthread_mutex_lock(&agent->lock);
	launch_find(queue, index + count);
	if (rocr.mishandles_full_ring && queue->hsa && !agent->is_stopping)
		hide(queue, index + 1);
	pthread_mutex_unlock(&agent->lock);
}
