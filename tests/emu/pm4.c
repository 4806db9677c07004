// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* PM4 as amdgpu and KFD send it on their own rings. Only a profiler's buffer ever waits. */
#include "counters/pm4.h"
#include "memory.h"
#include "queue.h"
#include "regs.h"

enum opcode {
	NOP = 0x10,
	SET_BASE = 0x11,
	CLEAR_STATE = 0x12,
	COND_EXEC = 0x22,
	PRED_EXEC = 0x23,
	CONTEXT_CONTROL = 0x28,
	WRITE_DATA = 0x37,
	WAIT_REG_MEM = 0x3c,
	INDIRECT_BUFFER = 0x3f,
	COPY_DATA = 0x40,
	PFP_SYNC_ME = 0x42,
	SURFACE_SYNC = 0x43,
	EVENT_WRITE = 0x46,
	EVENT_WRITE_EOP = 0x47,
	RELEASE_MEM = 0x49,
	PREAMBLE_CNTL = 0x4a,
	ACQUIRE_MEM = 0x58,
	SET_CONTEXT_REG = 0x69,
	SET_SH_REG = 0x76,
	SET_UCONFIG_REG = 0x79,
	SWITCH_BUFFER = 0x8b,
	FRAME_CONTROL = 0x90,
	INVALIDATE_TLBS = 0x98,
	SET_RESOURCES = 0xa0,
	MAP_PROCESS = 0xa1,
	MAP_QUEUES = 0xa2,
	UNMAP_QUEUES = 0xa3,
	QUERY_STATUS = 0xa4,
	RUN_LIST = 0xa5,
	SET_Q_PREEMPTION_MODE = 0xf0,
};

#define MAX_BODY 0x4000

/* A command processor at work on a stream. In a run list, @pasid and @root are the process. */
struct cp {
	struct gpu *gpu;
	struct queue *queue;
	struct stream stream;
	u32 pasid;
	u64 root;
	bool must_wait;
	unsigned int length;
	u32 body[MAX_BODY];
};

static u32 cp_read(struct cp *cp, u32 reg)
{
	return reg_read(cp->gpu, cp->queue, xcc_reg(cp->queue->xcc, reg));
}

static void cp_write(struct cp *cp, u32 reg, u32 value)
{
	reg_write(cp->gpu, cp->queue, xcc_reg(cp->queue->xcc, reg), value);
}

static void ignore(struct cp *cp __maybe_unused)
{
}

static void pred_exec(struct cp *cp)
{
	if (!FIELD(cp->body[0], 24 + cp->queue->xcc % cp->gpu->partition_xccs, 1))
		cp->stream.position += FIELD(cp->body[0], 0, 14);
}

static void write_data(struct cp *cp)
{
	bool to_memory = FIELD(cp->body[0], 8, 4), one_register = FIELD(cp->body[0], 16, 1);
	const u32 *data = cp->body + 3;

	for (unsigned int i = 0; i + 3 < cp->length; i++) {
		if (to_memory)
			memory_store(cp->gpu, cp->stream.root, pair(cp->body + 1) + 4 * i, data[i],
				     4);
		else
			cp_write(cp, cp->body[1] + (one_register ? 0 : i), data[i]);
	}
}

static void wait_reg_mem(struct cp *cp)
{
	bool write_first = FIELD(cp->body[0], 6, 2) == 1;

	if (write_first)
		cp_write(cp, cp->body[1], cp->body[3]);
}

static void call(struct cp *cp, u64 root)
{
	pm4_run(cp->gpu, cp->queue,
		stream_indirect(&cp->stream, root, pair(cp->body), FIELD(cp->body[2], 0, 20)));
}

static void store_result(void *gpu, u64 address, void *data, size_t size)
{
	memory_write(gpu, 0, address, data, size);
}

/* A profiler's buffer goes to the counter model, as it does from a process's queue. */
static bool run_for_profiler(struct cp *cp)
{
	struct counters *counters = cp->gpu->counters;
	struct pm4_queue pm4 = { counters, BIT(cp->queue->xcc), 0, store_result, cp->gpu };
	u32 dwords = FIELD(cp->body[2], 0, 20);
	g_autofree u32 *buffer = g_new(u32, dwords);
	u64 *due = &cp->queue->due;

	memory_read(cp->gpu, 0, pair(cp->body), buffer, 4 * dwords);
	if (!pm4_uses_counters(buffer, dwords))
		return false;

	*due = *due ?: monotonic_ns() + counters_delay_ns(counters);
	cp->must_wait = counters_hung(counters) ||
			(counters_delay_ns(counters) && monotonic_ns() < *due);
	if (!cp->must_wait) {
		*due = 0;
		pm4_submit(&pm4, buffer, dwords);
	}
	return true;
}

static void indirect_buffer(struct cp *cp)
{
	u32 vmid = FIELD(cp->body[2], 24, 4);

	if (!cp->stream.depth && !vmid && run_for_profiler(cp))
		return;
	call(cp, cp->stream.root ?: memory_root(cp->gpu, cp->queue->xcc, vmid));
}

static void copy_data(struct cp *cp)
{
	enum {
		REGISTER = 0,
		COUNTER = 4,
		IMMEDIATE = 5,
		CLOCK = 9
	};
	u32 from = FIELD(cp->body[0], 0, 4), to = FIELD(cp->body[0], 8, 4);
	unsigned int dwords = 1 + FIELD(cp->body[0], 16, 1);
	u64 value = 0;

	if (from == REGISTER || from == COUNTER)
		for (unsigned int i = 0; i < dwords; i++)
			value |= (u64)cp_read(cp, cp->body[1] + i) << 32 * i;
	else if (from == IMMEDIATE)
		value = pair(cp->body + 1);
	else if (from == CLOCK)
		value = gpu_clock();
	else
		value = memory_load(cp->gpu, cp->stream.root, pair(cp->body + 1), 4 * dwords);

	if (to == REGISTER || to == COUNTER)
		for (unsigned int i = 0; i < dwords; i++)
			cp_write(cp, cp->body[3] + i, value >> 32 * i);
	else
		memory_store(cp->gpu, cp->stream.root, pair(cp->body + 3), value, 4 * dwords);
}

static void end_of_pipe(struct cp *cp, u32 control, u64 address, u64 value)
{
	enum {
		NOTHING,
		DATA_32,
		DATA_64,
		CLOCK
	};
	u32 data = FIELD(control, 29, 3);

	if (data != NOTHING)
		memory_store(cp->gpu, cp->stream.root, address, data == CLOCK ? gpu_clock() : value,
			     data == DATA_32 ? 4 : 8);
	if (FIELD(control, 24, 3))
		queue_interrupt(cp->gpu, cp->queue, 0);
}

static void event_write_eop(struct cp *cp)
{
	end_of_pipe(cp, cp->body[2], pair(cp->body + 1) % BIT(48), pair(cp->body + 3));
}

static void release_mem(struct cp *cp)
{
	end_of_pipe(cp, cp->body[1], pair(cp->body + 2), pair(cp->body + 4));
}

static void set_regs(struct cp *cp, u32 base)
{
	for (unsigned int i = 1; i < cp->length; i++)
		cp_write(cp, base + FIELD(cp->body[0], 0, 16) + i - 1, cp->body[i]);
}

static void set_sh_reg(struct cp *cp)
{
	set_regs(cp, SH_REGS);
}

static void set_uconfig_reg(struct cp *cp)
{
	set_regs(cp, UCONFIG_REGS);
}

static void set_resources(struct cp *cp)
{
	u32 vmids = FIELD(cp->body[0], 0, 16);

	cp->queue->first_vmid = vmids ? __builtin_ctz(vmids) : 0;
}

static void map_process(struct cp *cp)
{
	cp->pasid = FIELD(cp->body[0], 0, 16);
	cp->root = pair(cp->body + 1);
}

static enum engine engine_of(u32 control)
{
	enum {
		COMPUTE,
		HIQ,
		GFX = 4,
		MES
	};
	bool extended = FIELD(control, 2, 2);

	switch (FIELD(control, 26, 3)) {
	case COMPUTE:
	case HIQ:
		return extended ? ENGINE_SDMA : ENGINE_COMPUTE;
	case GFX:
		return extended ? ENGINE_SDMA : ENGINE_GFX;
	case MES:
		return extended ? ENGINE_SDMA : ENGINE_MES;
	default:
		return ENGINE_SDMA;
	}
}

static void map_queues(struct cp *cp)
{
	/* gfx8 has the queue's position beside its doorbell. */
	bool old = cp->gpu->chip->generation->number == 8;
	u32 position = old ? cp->body[1] >> 26 : cp->body[0] >> 13;
	struct queue_place place = {
		.engine = engine_of(cp->body[0]),
		.xcc = cp->queue->xcc,
		.slot = FIELD(position, 0, 3),
		.pipe = FIELD(position, 3, 2),
		.me = FIELD(position, 5, 1) + 1,
		.vmid = cp->pasid ? cp->queue->first_vmid : 0,
		.pasid = cp->pasid,
		.root = cp->root,
		.mqd = pair(cp->body + 2),
		.wptr_address = pair(cp->body + 4),
	};

	queue_map(cp->gpu, old ? FIELD(cp->body[1], 0, 23) : cp->body[1], &place);
}

static bool is_selected(const struct cp *cp, const struct queue *queue)
{
	enum {
		BY_DOORBELL,
		BY_PASID
	};
	u32 selection = FIELD(cp->body[0], 4, 2);

	if (selection == BY_DOORBELL)
		return queue != cp->queue && queue->doorbell == (cp->body[1] & DOORBELL_MASK);
	/* Each partition has a scheduler of its own. */
	if (!queue->pasid || cp->queue->xcc - queue->xcc >= queue->nr_xccs)
		return false;
	return selection != BY_PASID || queue->pasid == FIELD(cp->body[1], 0, 16);
}

static void unmap_queues(struct cp *cp)
{
	g_autoptr(GList) queues = g_list_copy(cp->gpu->queues);

	for (GList *link = queues; link; link = link->next)
		if (is_selected(cp, link->data))
			queue_remove(cp->gpu, link->data);
}

static void query_status(struct cp *cp)
{
	memory_store(cp->gpu, 0, pair(cp->body + 2), pair(cp->body + 4), 8);
}

/* A run list that is chained only points back at itself. */
static void run_list(struct cp *cp)
{
	if (!cp->stream.depth)
		call(cp, 0);
}

static void (*const handlers[256])(struct cp *cp) = {
	[NOP] = ignore,
	[SET_BASE] = ignore,
	[CLEAR_STATE] = ignore,
	[COND_EXEC] = ignore,
	[PRED_EXEC] = pred_exec,
	[CONTEXT_CONTROL] = ignore,
	[WRITE_DATA] = write_data,
	[WAIT_REG_MEM] = wait_reg_mem,
	[INDIRECT_BUFFER] = indirect_buffer,
	[COPY_DATA] = copy_data,
	[PFP_SYNC_ME] = ignore,
	[SURFACE_SYNC] = ignore,
	[EVENT_WRITE] = ignore,
	[EVENT_WRITE_EOP] = event_write_eop,
	[RELEASE_MEM] = release_mem,
	[PREAMBLE_CNTL] = ignore,
	[ACQUIRE_MEM] = ignore,
	[SET_CONTEXT_REG] = ignore,
	[SET_SH_REG] = set_sh_reg,
	[SET_UCONFIG_REG] = set_uconfig_reg,
	[SWITCH_BUFFER] = ignore,
	[FRAME_CONTROL] = ignore,
	[INVALIDATE_TLBS] = ignore,
	[SET_RESOURCES] = set_resources,
	[MAP_PROCESS] = map_process,
	[MAP_QUEUES] = map_queues,
	[UNMAP_QUEUES] = unmap_queues,
	[QUERY_STATUS] = query_status,
	[RUN_LIST] = run_list,
	[SET_Q_PREEMPTION_MODE] = ignore,
};

u64 pm4_run(struct gpu *gpu, struct queue *queue, struct stream stream)
{
	g_autofree struct cp *cp = g_new0(struct cp, 1);

	cp->gpu = gpu;
	cp->queue = queue;
	cp->stream = stream;
	while (cp->stream.position < cp->stream.end) {
		u64 position = cp->stream.position;
		u32 header = stream_next(gpu, &cp->stream);
		u32 opcode = FIELD(header, 8, 8);

		if (FIELD(header, 30, 2) != 3 || !handlers[opcode]) {
			gpu_fault(gpu, "PM4 header %08x is not modelled", header);
			break;
		}
		cp->length = (FIELD(header, 16, 14) + 1) % MAX_BODY;
		for (unsigned int i = 0; i < cp->length; i++)
			cp->body[i] = stream_next(gpu, &cp->stream);
		if (opcode != NOP)
			gpu_trace(gpu, "PM4 %02x: %08x %08x %08x (%u dwords)", opcode, cp->body[0],
				  cp->body[1], cp->body[2], cp->length);
		handlers[opcode](cp);
		if (cp->must_wait)
			return position;
	}
	return stream.end;
}
