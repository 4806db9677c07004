// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The DMA engines' kernel rings, which clear and move buffers and write page tables. */
#include "memory.h"
#include "queue.h"
#include "regs.h"

/* Relative to an engine's base. */
enum {
	RB_CNTL = 0x80,
	RB_BASE,
	RB_RPTR_ADDRESS_HI = 0x88,
	RB_RPTR_ADDRESS_LO,
	DOORBELL_OFFSET = 0xab,
};

enum opcode {
	NOP = 0,
	COPY = 1,
	WRITE = 2,
	INDIRECT = 4,
	FENCE = 5,
	TRAP = 6,
	POLL_REGMEM = 8,
	CONST_FILL = 11,
	PTEPDE = 12,
	SRBM_WRITE = 14,
};

#define SOURCE_TRAP	224
#define MAX_BODY	9

static const u8 body_dwords[256] = {
	[COPY] = 6, [WRITE] = 3, [INDIRECT] = 5, [FENCE] = 3, [TRAP] = 1,
	[POLL_REGMEM] = 5, [CONST_FILL] = 4, [PTEPDE] = 9, [SRBM_WRITE] = 2,
};

static void start_engine(struct gpu *gpu, unsigned int engine)
{
	static const u8 clients[] = { 0x08, 0x09, 0x01, 0x04, 0x05, 0x11, 0x13, 0x18 };
	unsigned int per_die = gpu->topology.xccs > 1 ? 4 : ARRAY_SIZE(clients);
	const u32 *regs = gpu->regs + gpu->chip->sdma[engine];
	struct queue queue = {
		.format = QUEUE_SDMA,
		.doorbell = regs[DOORBELL_OFFSET] & 0xffffffc,
		.base = pair(regs + RB_BASE) << 8,
		.dwords = BIT(FIELD(regs[RB_CNTL], 1, 5)),
		.rptr_address = (u64)regs[RB_RPTR_ADDRESS_HI] << 32 |
				(regs[RB_RPTR_ADDRESS_LO] & ~3),
		.irq_source = clients[engine % per_die] | SOURCE_TRAP << 8,
		.irq_node = engine / per_die * 4,
	};

	queue_add(gpu, &queue);
}

void sdma_reg_written(struct gpu *gpu, u32 reg)
{
	for (unsigned int i = 0; i < MAX_SDMAS && gpu->chip->sdma[i]; i++)
		if (reg == gpu->chip->sdma[i] + RB_CNTL && gpu->regs[reg] & 1)
			start_engine(gpu, i);
}

static void copy(struct gpu *gpu, u64 to, u64 from, u32 size)
{
	g_autofree void *buffer = g_malloc(size);

	memory_read(gpu, 0, from, buffer, size);
	memory_write(gpu, 0, to, buffer, size);
}

static void fill(struct gpu *gpu, u64 to, u8 byte, u32 size)
{
	g_autofree void *buffer = g_malloc(size);

	memory_write(gpu, 0, to, memset(buffer, byte, size), size);
}

static bool run_packet(struct gpu *gpu, struct queue *queue, struct stream *stream, u32 header,
		       const u32 *body)
{
	switch (FIELD(header, 0, 8)) {
	case NOP:
		stream->position += FIELD(header, 16, 14);
		break;
	case COPY:
		copy(gpu, pair(body + 4), pair(body + 2), FIELD(body[0], 0, 30) + 1);
		break;
	case WRITE:
		for (u32 i = 0; i <= FIELD(body[2], 0, 20); i++)
			memory_store(gpu, 0, pair(body) + 4 * i, stream_next(gpu, stream), 4);
		break;
	case INDIRECT:
		sdma_run(gpu, queue, stream_indirect(stream, 0, pair(body), FIELD(body[2], 0, 20)));
		break;
	case FENCE:
		memory_store(gpu, 0, pair(body), body[2], 4);
		break;
	case TRAP:
		queue_interrupt(gpu, queue, 0);
		break;
	case POLL_REGMEM:
		break;
	case CONST_FILL:
		fill(gpu, pair(body), body[2], FIELD(body[3], 0, 30) + 1);
		break;
	case PTEPDE:
		for (u64 i = 0; i <= FIELD(body[8], 0, 19); i++)
			memory_store(gpu, 0, pair(body) + 8 * i,
				     pair(body + 2) | (pair(body + 4) + i * body[6]), 8);
		break;
	case SRBM_WRITE:
		reg_write(gpu, queue, body[0], body[1]);
		break;
	default:
		return false;
	}
	return true;
}

void sdma_run(struct gpu *gpu, struct queue *queue, struct stream stream)
{
	while (stream.position < stream.end) {
		u32 header = stream_next(gpu, &stream);
		u32 opcode = FIELD(header, 0, 8);
		u32 body[MAX_BODY] = {};

		for (unsigned int i = 0; i < body_dwords[opcode]; i++)
			body[i] = stream_next(gpu, &stream);
		if (opcode != NOP)
			gpu_trace(gpu, "SDMA %02x: %08x %08x %08x %08x", opcode, body[0], body[1],
				  body[2], body[3]);
		if (!run_packet(gpu, queue, &stream, header, body)) {
			gpu_fault(gpu, "SDMA header %08x is not modelled", header);
			return;
		}
	}
}
