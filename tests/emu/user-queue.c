// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The AQL queues of processes. A packet stays in its ring until it is complete. */
#include "counters/pm4.h"
#include "counters/program.h"
#include "memory.h"
#include "orders.h"
#include "queue.h"
#include "timer.h"

#define AQL_DWORDS	       16
#define INDIRECT_BUFFER_HEADER 0xc0023f00
#define INDIRECT_BUFFER_VALID  BIT(23)
#define INDIRECT_BUFFER_FLAWS  (BIT(20) | BIT(31))
#define BARRIER_SIGNALS	       5
/* In LLVM's kernel descriptor: the offset of the properties, and one of those. */
#define DESCRIPTOR_PROPERTIES  56
#define PROPERTY_WAVE32	       BIT(10)
/* In ROCr's amd_queue_t: from the read index to the properties, and one of those. */
#define PROPERTIES_OFFSET      52
#define PROPERTY_PROFILING     BIT(3)

enum aql_type {
	AQL_VENDOR,
	AQL_INVALID,
	AQL_DISPATCH,
	AQL_BARRIER_AND,
	AQL_BARRIER_OR = 5
};

/* The kinds of vendor packet. */
enum {
	AQL_FORMAT_PM4 = 1,
	AQL_FORMAT_BARRIER_VALUE
};

/* Byte offsets in ROCr's amd_signal_t. */
enum {
	SIGNAL_VALUE = 8,
	SIGNAL_MAILBOX = 16,
	SIGNAL_EVENT = 24,
	SIGNAL_START = 32,
	SIGNAL_END = 40
};
/* Dwords of a queue descriptor. Only those of a chip with XCCs have a stride. */
enum {
	MQD_PERFCOUNT_ENABLE = 12,
	MQD_STRIDE = 226
};

/**
 * struct user_queue - what is lost when a queue is unmapped
 * @gpu: its GPU
 * @queue: its ring
 * @pm4: its XCCs and its gate
 * @wptr: the end of the packets that its owner has announced
 * @timer: runs it again while its first packet waits
 * @due: when the first packet may run, if it is being slowed down
 * @load: what the first packet has started
 * @waits_for: the address of a word that keeps @load from ending while it is 0, or 0
 * @started: when the first packet's turn came, or 0 before that
 * @busy: the first packet has had to wait
 */
struct user_queue {
	struct gpu *gpu;
	struct queue *queue;
	struct pm4_queue pm4;
	u64 wptr;
	struct timer timer;
	u64 due;
	struct load *load;
	u64 waits_for;
	u64 started;
	bool busy;
};

/* Where COMPUTE_PERFCOUNT_ENABLE is kept for the @nth XCC of the partition. */
static u64 gate_address(const struct user_queue *user, unsigned int nth)
{
	u64 mqd = user->queue->mqd;
	u64 stride = nth ? memory_load(user->gpu, 0, mqd + 4 * MQD_STRIDE, 4) : 0;

	return mqd + nth * stride + 4 * MQD_PERFCOUNT_ENABLE;
}

static void store_result(void *context, u64 address, void *data, size_t size)
{
	struct user_queue *user = context;

	memory_write(user->gpu, user->queue->root, address, data, size);
}

/* The functions that run a packet return 0 when it is complete, or else when to try again. */
static u64 run_vendor_packet(struct user_queue *user, const u32 *packet)
{
	u32 dwords = FIELD(packet[4], 0, 20), was_open = user->pm4.open_xccs;
	g_autofree u32 *buffer = g_new(u32, dwords);
	struct queue *queue = user->queue;
	struct gpu *gpu = user->gpu;

	if (packet[0] >> 16 != AQL_FORMAT_PM4 || packet[1] != INDIRECT_BUFFER_HEADER ||
	    packet[2] % 4 || !dwords || !(packet[4] & INDIRECT_BUFFER_VALID) ||
	    packet[4] & INDIRECT_BUFFER_FLAWS || packet[5] != AQL_DWORDS - 6) {
		gpu_fault(gpu, "bad vendor packet %08x %08x %08x %08x %08x %08x", packet[0],
			  packet[1], packet[2], packet[3], packet[4], packet[5]);
		return 0;
	}
	memory_read(gpu, queue->root, pair(packet + 2), buffer, 4 * dwords);

	/* An application that was slowed down too would hide a late start of counting. */
	if (!user->due && pm4_uses_counters(buffer, dwords))
		user->due = monotonic_ns() + counters_delay_ns(gpu->counters);
	if (monotonic_ns() < user->due && counters_delay_ns(gpu->counters))
		return MIN(user->due, monotonic_ns() + POLL_NS);
	user->due = 0;

	pm4_submit(&user->pm4, buffer, dwords);
	for (unsigned int i = 0; user->pm4.open_xccs != was_open && i < queue->nr_xccs; i++)
		memory_store(gpu, 0, gate_address(user, i),
			     FIELD(user->pm4.open_xccs, queue->xcc + i, 1), 4);
	return 0;
}

static struct load_program *read_load(struct user_queue *user, u64 address)
{
	u64 root = user->queue->root;
	u32 items = memory_load(user->gpu, root, address + offsetof(struct load_program, nr_items),
				4);
	struct load_program *program;

	if (items > LOAD_MAX_ITEMS) {
		gpu_fault(user->gpu, "a load of %u items", items);
		return g_new0(struct load_program, 1);
	}
	program = g_malloc(load_program_size(items));
	memory_read(user->gpu, root, address, program, load_program_size(items));
	program->nr_items = items;
	return program;
}

/* Nothing tells the device of a store to memory. A short wait is seen to end sooner. */
static u64 next_look(const struct user_queue *user)
{
	u64 now = monotonic_ns();

	return now + CLAMP((now - user->started) / 8, POLL_NS / 25, POLL_NS);
}

/* All zero for a kernel that has none. It may have no arguments, or few. */
static struct kernel_orders read_orders(struct user_queue *user, u64 arguments)
{
	struct kernel_orders orders = {};
	u64 root = user->queue->root;

	if (memory_is_mapped(user->gpu, root, arguments) &&
	    memory_load(user->gpu, root, arguments, 8) == ORDERS_MAGIC)
		memory_read(user->gpu, root, arguments, &orders, sizeof(orders));
	return orders;
}

/*
 * ROCr uploads code with a shader, so a descriptor is usually not there to be read. A program
 * that gives orders knows of this GPU, and has put it there.
 */
static unsigned int wave_size(struct user_queue *user, const u32 *packet,
			      const struct kernel_orders *orders)
{
	u64 properties = pair(packet + 8) + DESCRIPTOR_PROPERTIES;

	if (!orders->magic || user->gpu->chip->generation->number < 10)
		return 64;
	return memory_load(user->gpu, user->queue->root, properties, 2) & PROPERTY_WAVE32 ? 32 : 64;
}

/* No shader runs here: whatever the code, its waves behave like a copy kernel's. */
static struct load_program *imagine_load(struct user_queue *user, const u32 *packet)
{
	struct load_program *program = g_malloc0(load_program_size(LOAD_COPY_ITEMS));
	struct kernel_orders orders = read_orders(user, pair(packet + 10));
	u64 groups = 1, lanes = 1, wave = wave_size(user, packet, &orders);

	for (unsigned int axis = 0; axis < 3; axis++) {
		u64 size = FIELD(pair(packet + 1), 16 * axis, 16) ?: 1;

		groups *= (packet[3 + axis] + size - 1) / size;
		lanes *= size;
	}
	if (counters_ignore_lanes(user->gpu->counters))
		lanes = 1;
	program->id = orders.id + user->queue->rptr;
	program->duration_ns = orders.duration_ns;
	program->local = true;
	load_add_copy(program, chip_by_name(counters_name(user->gpu->chip)),
		      groups * ((lanes + wave - 1) / wave));
	if (orders.sets)
		memory_store(user->gpu, user->queue->root, orders.sets, 1, 8);
	user->waits_for = orders.waits_for;
	return program;
}

static u64 run_dispatch(struct user_queue *user, const u32 *packet)
{
	u64 root = user->queue->root, arguments = pair(packet + 10);
	struct gpu *gpu = user->gpu;

	if (!user->load) {
		bool is_load = memory_load(gpu, root, pair(packet + 8), 8) == LOAD_MAGIC;
		g_autofree struct load_program *program = is_load ? read_load(user, arguments) :
								    imagine_load(user, packet);

		user->load = load_start(gpu->counters, program, user->pm4.xccs,
					user->pm4.open_xccs);
		if (!user->load) {
			memory_write(gpu, root, arguments, program, sizeof(*program));
			return 0;
		}
		/* It may have started before the queue was last unmapped. */
		user->started = MIN(user->started, load_begin(user->load));
	}
	if (monotonic_ns() < load_end(user->load))
		return load_end(user->load);
	if (user->waits_for && !memory_load(gpu, root, user->waits_for, 8))
		return next_look(user);
	user->waits_for = 0;
	load_stop(gpu->counters, g_steal_pointer(&user->load));
	return 0;
}

static u64 run_barrier(struct user_queue *user, const u32 *packet, bool all)
{
	unsigned int signals = 0, satisfied = 0;

	if (counters_ignore_barrier(user->gpu->counters))
		return 0;
	for (unsigned int i = 0; i < BARRIER_SIGNALS; i++) {
		u64 signal = pair(packet + 2 + 2 * i);

		if (!signal)
			continue;
		signals++;
		satisfied += !memory_load(user->gpu, user->queue->root, signal + SIGNAL_VALUE, 8);
	}
	return (all ? satisfied == signals : satisfied) ? 0 : next_look(user);
}

/* Waits until some bits of a signal meet a condition. Without a signal it waits for nothing. */
static u64 run_barrier_value(struct user_queue *user, const u32 *packet)
{
	u64 signal = pair(packet + 2), mask = pair(packet + 6);
	int64_t value, wanted = pair(packet + 4);
	enum {
		EQUAL,
		NOT_EQUAL,
		LESS,
		NOT_LESS
	} condition = packet[8];
	bool met;

	if (!signal)
		return 0;
	if (condition > NOT_LESS) {
		gpu_fault(user->gpu, "a barrier with condition %u", packet[8]);
		return 0;
	}
	value = memory_load(user->gpu, user->queue->root, signal + SIGNAL_VALUE, 8) & mask;
	if (value == wanted)
		met = condition == EQUAL || condition == NOT_LESS;
	else
		met = condition == NOT_EQUAL || condition == (value < wanted ? LESS : NOT_LESS);
	return met ? 0 : next_look(user);
}

static u64 run_packet(struct user_queue *user, const u32 *packet)
{
	enum aql_type type = FIELD(packet[0], 0, 8);

	if (counters_hung(user->gpu->counters) || type == AQL_INVALID)
		return monotonic_ns() + POLL_NS;
	gpu_trace(user->gpu, "AQL %08x", packet[0]);
	user->started = user->started ?: monotonic_ns();
	if (type == AQL_VENDOR && packet[0] >> 16 == AQL_FORMAT_BARRIER_VALUE)
		return run_barrier_value(user, packet);
	if (type == AQL_VENDOR)
		return run_vendor_packet(user, packet);
	if (type == AQL_DISPATCH)
		return run_dispatch(user, packet);
	if (type == AQL_BARRIER_AND || type == AQL_BARRIER_OR)
		return run_barrier(user, packet, type == AQL_BARRIER_AND);
	gpu_fault(user->gpu, "AQL packet of type %u", type);
	return 0;
}

/* If the queue's owner has asked for it, a packet leaves its start and end in its signal. */
static void stamp(const struct user_queue *user, u64 signal)
{
	u64 root = user->queue->root, properties = user->queue->rptr_address + PROPERTIES_OFFSET;

	if (!(memory_load(user->gpu, root, properties, 4) & PROPERTY_PROFILING))
		return;
	memory_store(user->gpu, root, signal + SIGNAL_START, gpu_clock_at(user->started), 8);
	memory_store(user->gpu, root, signal + SIGNAL_END, gpu_clock(), 8);
}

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

static void set_busy(struct user_queue *user, bool busy)
{
	if (user->busy != busy)
		counters_set_busy(user->gpu->counters, user->pm4.xccs, busy);
	user->busy = busy;
}

static void run_queue(struct gpu *gpu, void *data)
{
	struct user_queue *user = data;
	struct queue *queue = user->queue;

	while (queue->rptr < user->wptr) {
		u64 address = queue->base + 4 * (AQL_DWORDS * queue->rptr % queue->dwords), again;
		u32 packet[AQL_DWORDS];

		/* A reset takes the page tables away before it takes the queues. */
		if (!memory_is_mapped(gpu, queue->root, address))
			return;
		memory_read(gpu, queue->root, address, packet, sizeof(packet));
		again = run_packet(user, packet);
		set_busy(user, again && user->started);
		if (again) {
			timer_start(gpu, &user->timer, again);
			return;
		}
		memory_store(gpu, queue->root, address, AQL_INVALID, 2);
		memory_store(gpu, queue->root, queue->rptr_address, ++queue->rptr, 8);
		if (pair(packet + 14)) {
			stamp(user, pair(packet + 14));
			complete(gpu, queue, pair(packet + 14));
		}
		user->started = 0;
	}
}

/* An AQL doorbell is the index of the last packet. */
void user_queue_doorbell(struct gpu *gpu, struct queue *queue, u64 value)
{
	if (queue->format != QUEUE_AQL) {
		gpu_fault(gpu, "user queues in PM4 format are not modelled");
		return;
	}
	queue->user->wptr = MAX(queue->user->wptr, value + 1);
	run_queue(gpu, queue->user);
}

/* Work may have been queued while it was unmapped. */
void user_queue_map(struct gpu *gpu, struct queue *queue)
{
	struct user_queue *user = g_new(struct user_queue, 1);

	*user = (struct user_queue){
		.gpu = gpu,
		.queue = queue,
		.pm4 = { .counters = gpu->counters, .store = store_result, .context = user },
		.timer = { .expire = run_queue, .data = user },
	};
	queue->user = user;
	if (queue->format != QUEUE_AQL)
		return;
	for (unsigned int i = 0; i < queue->nr_xccs; i++) {
		user->pm4.xccs |= BIT(queue->xcc + i);
		if (memory_load(gpu, 0, gate_address(user, i), 4) & 1 &&
		    !counters_ignore_descriptor(gpu->counters))
			user->pm4.open_xccs |= BIT(queue->xcc + i);
	}
	queue->rptr = memory_load(gpu, queue->root, queue->rptr_address, 8);
	user->wptr = memory_load(gpu, queue->root, queue->wptr_address, 8);
	run_queue(gpu, user);
}

/* If the queue never comes back, as when its owner was killed, neither does its load. */
void user_queue_unmap(struct gpu *gpu, struct queue *queue)
{
	if (queue->user->load)
		load_pause_at(queue->user->load, monotonic_ns());
	set_busy(queue->user, false);
	timer_stop(gpu, &queue->user->timer);
	g_clear_pointer(&queue->user, g_free);
}
