// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "pm4.h"

#define GRBM_GFX_INDEX 0xc200

#define CS_PARTIAL_FLUSH 0x407

#define PRED_EXEC_MAX_DWORDS 0x3fff
#define MAX_OP_DWORDS	     9

#define COPY_FROM_REGISTER 0
#define COPY_FROM_CLOCK	   9
#define COPY_64_BITS	   0x00010000
#define COPY_CONFIRM	   0x00100000

#define ACQUIRE_MEM_UNIT 256
#define ACQUIRE_MEM_POLL 0x10
#define GFX9_WRITE_BACK	 0x28c40000
#define GFX10_WRITE_BACK 0x00018000

struct encoder {
	const struct pm4_target *target;
	__u32 *next;
	/* The body of the open PRED_EXEC, if there is one, and its XCC. */
	__u32 *predicated;
	__u8 xcc;
	__u32 bank[AMDGPU_PERF_MAX_XCCS];
	__u64 result;
};

static void put(struct encoder *encoder, __u32 opcode, const __u32 *body, unsigned int dwords)
{
	*encoder->next++ = PM4_HEADER(opcode, dwords + 1);
	for (unsigned int i = 0; i < dwords; i++)
		*encoder->next++ = body[i];
}

#define PUT(encoder, opcode, ...)                      \
	put(encoder, opcode, (__u32[]){ __VA_ARGS__ }, \
	    sizeof((__u32[]){ __VA_ARGS__ }) / sizeof(__u32))

/* What follows is run by one XCC, or by all. */
static void predicate(struct encoder *encoder, __u8 xcc)
{
	if (encoder->predicated) {
		__u32 dwords = encoder->next - encoder->predicated;

		if (xcc == encoder->xcc && dwords + MAX_OP_DWORDS <= PRED_EXEC_MAX_DWORDS)
			return;
		encoder->predicated[-1] = 1U << (24 + encoder->xcc - encoder->target->first_xcc) |
					  dwords;
		encoder->predicated = NULL;
	}
	encoder->xcc = xcc;
	if (xcc != AMDGPU_PERF_BROADCAST && encoder->target->xccs > 1) {
		PUT(encoder, PM4_PRED_EXEC, 0);
		encoder->predicated = encoder->next;
	}
}

static void select_bank(struct encoder *encoder, __u32 bank)
{
	bool changed = false;

	for (unsigned int i = 0; i < encoder->target->xccs; i++) {
		if (encoder->xcc == AMDGPU_PERF_BROADCAST ||
		    encoder->xcc == encoder->target->first_xcc + i) {
			changed |= encoder->bank[i] != bank;
			encoder->bank[i] = bank;
		}
	}
	if (changed)
		PUT(encoder, PM4_SET_UCONFIG_REG, GRBM_GFX_INDEX - PM4_UCONFIG_BASE, bank);
}

/* The destination and cache policies that aqlprofile uses. */
static __u32 copy_to_memory(unsigned int generation)
{
	if (generation == 9)
		return 0x02002500;
	return generation < 12 ? 0x00000200 : 0x06006200;
}

static void copy(struct encoder *encoder, __u32 source, __u32 reg)
{
	PUT(encoder, PM4_COPY_DATA, source | copy_to_memory(encoder->target->generation), reg, 0,
	    encoder->result, encoder->result >> 32);
	encoder->result += sizeof(__u64);
}

static void encode_op(struct encoder *encoder, const struct amdgpu_perf_op *op)
{
	predicate(encoder, op->xcc);
	select_bank(encoder, amdgpu_perf_op_has_register(op) ? amdgpu_perf_op_bank(op) :
							       AMDGPU_PERF_BANK_ALL);

	switch (op->type) {
	case AMDGPU_PERF_OP_WRITE:
		PUT(encoder, PM4_SET_UCONFIG_REG, op->reg - PM4_UCONFIG_BASE, op->value);
		break;
	case AMDGPU_PERF_OP_READ:
		copy(encoder, COPY_FROM_REGISTER, op->reg);
		break;
	case AMDGPU_PERF_OP_TIME:
		if (encoder->target->has_clock)
			copy(encoder, COPY_FROM_CLOCK | COPY_64_BITS | COPY_CONFIRM, 0);
		else
			encoder->result += sizeof(__u64);
		break;
	case AMDGPU_PERF_OP_DRAIN:
		PUT(encoder, PM4_EVENT_WRITE, CS_PARTIAL_FLUSH);
		break;
	case AMDGPU_PERF_OP_OPEN_QUEUE:
		pm4_open_queue(encoder->next);
		encoder->next += PM4_OPEN_QUEUE_DWORDS;
		break;
	}
}

static void write_back_results(struct encoder *encoder)
{
	__u64 base = encoder->target->results / ACQUIRE_MEM_UNIT;
	__u32 size = (encoder->result + ACQUIRE_MEM_UNIT - 1) / ACQUIRE_MEM_UNIT - base;

	if (encoder->target->generation == 9)
		PUT(encoder, PM4_ACQUIRE_MEM, GFX9_WRITE_BACK, size, 0, base, base >> 32,
		    ACQUIRE_MEM_POLL);
	else
		PUT(encoder, PM4_ACQUIRE_MEM, 0, size, 0, base, base >> 32, ACQUIRE_MEM_POLL,
		    GFX10_WRITE_BACK);
}

unsigned int amdgpu_perf_pm4_encode(const struct pm4_target *target,
				    const struct amdgpu_perf_work *work,
				    __u32 commands[PM4_MAX_DWORDS])
{
	struct encoder encoder = { .target = target, .next = commands, .result = target->results };

	/* No bank has this index: whoever came before may have left any selected. */
	for (unsigned int i = 0; i < AMDGPU_PERF_MAX_XCCS; i++)
		encoder.bank[i] = ~0U;
	for (unsigned int i = 0; i < work->nr_ops; i++)
		if (pm4_target_runs(target, &work->ops[i]))
			encode_op(&encoder, &work->ops[i]);
	if (encoder.next == commands)
		return 0;

	predicate(&encoder, AMDGPU_PERF_BROADCAST);
	select_bank(&encoder, AMDGPU_PERF_BANK_ALL);
	if (encoder.result != target->results)
		write_back_results(&encoder);
	return encoder.next - commands;
}

void amdgpu_perf_pm4_spoil(const struct pm4_target *target, const struct amdgpu_perf_work *work,
			   __u64 *results)
{
	for (unsigned int i = 0; i < work->nr_ops; i++)
		if (amdgpu_perf_op_words(&work->ops[i]) && pm4_target_runs(target, &work->ops[i]))
			*results++ = ~0ULL;
}

void amdgpu_perf_pm4_gather(const struct pm4_target *target, const struct amdgpu_perf_work *work,
			    const __u64 *results, __u64 *by_op)
{
	for (unsigned int i = 0; i < work->nr_ops; i++)
		if (amdgpu_perf_op_words(&work->ops[i]) && pm4_target_runs(target, &work->ops[i]))
			by_op[i] = *results++;
}
