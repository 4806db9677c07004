// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The DMA engines, which clear and move buffers and write page tables, and their kernel rings. */
#include "memory.h"
#include "queue.h"
#include "regs.h"

/* Relative to an engine's base. */
enum {
	RB_CNTL = 0x80,
	RB_BASE,
	RB_RPTR_ADDRESS_HI = 0x88,
};

enum opcode {
	NOP = 0,
	COPY = 1,
	WRITE = 2,
	INDIRECT = 4,
	FENCE = 5,
	TRAP = 6,
	POLL_REGMEM = 8,
	COND_EXE = 9,
	CONST_FILL = 11,
	PTEPDE = 12,
	TIMESTAMP = 13,
	SRBM_WRITE = 14,
	GCR_REQUEST = 17,
};

/* Values of a header's second byte. */
enum {
	COPY_LINEAR = 0,
	POLL_INVALIDATE_TLB = 4,
	TIMESTAMP_GLOBAL = 2,
};

#define MAX_BODY 9

enum outcome {
	DONE,
	MUST_WAIT,
	NOT_MODELLED
};

static unsigned int body_dwords(u32 header)
{
	static const u8 dwords[256] = {
		[COPY] = 6,   [WRITE] = 3,	 [INDIRECT] = 5,    [FENCE] = 3,
		[TRAP] = 1,   [POLL_REGMEM] = 5, [COND_EXE] = 4,    [CONST_FILL] = 4,
		[PTEPDE] = 9, [SRBM_WRITE] = 2,	 [GCR_REQUEST] = 4, [TIMESTAMP] = 2,
	};
	u32 opcode = FIELD(header, 0, 8);
	bool has_cache_policy = opcode == COPY && FIELD(header, 19, 1);

	if (opcode == POLL_REGMEM && FIELD(header, 8, 8) == POLL_INVALIDATE_TLB)
		return 3;
	return dwords[opcode] + has_cache_policy;
}

struct irq_source sdma_trap_source(const struct gpu *gpu, unsigned int engine)
{
	static const u8 clients[] = { 0x08, 0x09, 0x01, 0x04, 0x05, 0x11, 0x13, 0x18 };
	unsigned int per_die = gpu->topology.xccs > 1 ? 4 : ARRAY_SIZE(clients);
	unsigned int generation = gpu->chip->generation->number;

	if (generation >= 11)
		return (struct irq_source){ .client = 0x0a, .id = 49, .ring = engine << 4 };
	return (struct irq_source){
		.client = clients[engine % per_die],
		.id = 224,
		.ring = generation == 8 ? engine : 0,
		.node = engine / per_die * 4,
	};
}

static void start_engine(struct gpu *gpu, unsigned int engine)
{
	const struct generation *generation = gpu->chip->generation;
	const u32 *regs = gpu->regs + gpu->chip->sdma[engine];
	u32 doorbell = regs[generation->sdma.doorbell];
	struct queue queue = {
		.format = QUEUE_SDMA,
		.doorbell = generation->number == 8 ? 4 * FIELD(doorbell, 0, 21) :
						      doorbell & DOORBELL_MASK,
		.base = pair(regs + RB_BASE) << 8,
		.dwords = BIT(FIELD(regs[RB_CNTL], 1, 5)),
		.rptr_address = (u64)regs[RB_RPTR_ADDRESS_HI] << 32 |
				(regs[generation->sdma.rptr_address_low] & ~3),
		.irq = sdma_trap_source(gpu, engine),
	};

	queue_add(gpu, &queue);
}

void sdma_reg_written(struct gpu *gpu, u32 reg)
{
	for (unsigned int i = 0; i < MAX_SDMAS && gpu->chip->sdma[i]; i++)
		if (reg == gpu->chip->sdma[i] + RB_CNTL && gpu->regs[reg] & 1)
			start_engine(gpu, i);
}

static void copy(struct gpu *gpu, u64 root, u64 to, u64 from, u32 size)
{
	g_autofree void *buffer = g_malloc(size);

	memory_read(gpu, root, from, buffer, size);
	memory_write(gpu, root, to, buffer, size);
}

static void fill(struct gpu *gpu, u64 root, u64 to, u8 byte, u32 size)
{
	g_autofree void *buffer = g_malloc(size);

	memory_write(gpu, root, to, memset(buffer, byte, size), size);
}

/* The kernel's rings and polls of registers never wait: what they wait for happens at once. */
static enum outcome poll_memory(struct gpu *gpu, u64 root, u32 header, const u32 *body)
{
	enum {
		EQUAL = 3
	};
	bool of_memory = FIELD(header, 31, 1);

	if (!root || !of_memory)
		return DONE;
	if (FIELD(header, 28, 3) != EQUAL)
		return NOT_MODELLED;
	return (memory_load(gpu, root, pair(body), 4) & body[3]) == body[2] ? DONE : MUST_WAIT;
}

static enum outcome run_packet(struct gpu *gpu, struct queue *queue, struct stream *stream,
			       u32 header, const u32 *body)
{
	unsigned int generation = gpu->chip->generation->number;
	/* From gfx9, a count is one less than what it stands for. */
	u32 bias = generation > 8, variant = FIELD(header, 8, 8);
	u64 root = stream->root;

	switch (FIELD(header, 0, 8)) {
	case NOP:
		stream->position += FIELD(header, 16, 14);
		break;
	case COPY:
		if (variant != COPY_LINEAR)
			return NOT_MODELLED;
		copy(gpu, root, pair(body + 4), pair(body + 2), FIELD(body[0], 0, 30) + bias);
		break;
	case WRITE:
		for (u32 i = 0; i < FIELD(body[2], 0, 20) + bias; i++)
			memory_store(gpu, root, pair(body) + 4 * i, stream_next(gpu, stream), 4);
		break;
	case INDIRECT:
		/* A wait within the buffer could not be taken up again. */
		if (root)
			return NOT_MODELLED;
		sdma_run(gpu, queue, stream_indirect(stream, 0, pair(body), FIELD(body[2], 0, 20)));
		break;
	case FENCE:
		memory_store(gpu, root, pair(body), body[2], 4);
		break;
	case TRAP:
		queue_interrupt(gpu, queue, FIELD(body[0], 0, 28));
		break;
	case POLL_REGMEM:
		return poll_memory(gpu, root, header, body);
	case COND_EXE:
	case GCR_REQUEST:
		break;
	case CONST_FILL:
		/* These bits ask for a pattern of more than one byte. */
		if (FIELD(header, 30, 2))
			return NOT_MODELLED;
		fill(gpu, root, pair(body), body[2], FIELD(body[3], 0, 30) + bias);
		break;
	case PTEPDE:
		for (u64 i = 0; i < FIELD(body[8], 0, 19) + bias; i++)
			memory_store(gpu, root, pair(body) + 8 * i,
				     pair(body + 2) | (pair(body + 4) + i * body[6]), 8);
		break;
	case TIMESTAMP:
		if (variant != TIMESTAMP_GLOBAL)
			return NOT_MODELLED;
		memory_store(gpu, root, pair(body), gpu_clock(), 8);
		break;
	case SRBM_WRITE:
		reg_write(gpu, queue, generation >= 12 ? body[0] / 4 : body[0], body[1]);
		break;
	default:
		return NOT_MODELLED;
	}
	return DONE;
}

u64 sdma_run(struct gpu *gpu, struct queue *queue, struct stream stream)
{
	while (stream.position < stream.end) {
		u64 start = stream.position;
		u32 header = stream_next(gpu, &stream);
		u32 opcode = FIELD(header, 0, 8);
		u32 body[MAX_BODY] = {};
		enum outcome outcome;

		for (unsigned int i = 0; i < body_dwords(header); i++)
			body[i] = stream_next(gpu, &stream);
		if (opcode != NOP)
			gpu_trace(gpu, "SDMA %02x: %08x %08x %08x %08x", opcode, body[0], body[1],
				  body[2], body[3]);
		outcome = run_packet(gpu, queue, &stream, header, body);
		if (outcome == MUST_WAIT)
			return start;
		if (outcome == NOT_MODELLED) {
			gpu_fault(gpu, "SDMA header %08x is not modelled", header);
			break;
		}
	}
	return stream.end;
}
