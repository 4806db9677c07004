// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <amdgpu/chips.h>
#include <util/util.h>

#include "batch.h"

/*
 * The window of counter values and selects, less the RLC's part of it, which
 * can make the GPU stream to memory. Of that part, the two clock gates remain.
 */
static const struct {
	uint16_t first;
	uint16_t last;
} counter_registers[] = {
	{ 0xd000, 0xdc7f },
	{ 0xdcbf, 0xdcbf },
	{ 0xdce4, 0xdce4 },
	{ 0xdd00, 0xdfff },
};

static bool selects(uint8_t index, unsigned int count)
{
	return index == AMDGPU_PERF_BROADCAST || index < count;
}

static bool op_is_allowed(const struct amdgpu_perf_op *op,
			  const struct amdgpu_perf_topology *topology)
{
	if (op->type > AMDGPU_PERF_OP_OPEN_QUEUE || op->reserved ||
	    !selects(op->xcc, topology->xccs))
		return false;
	if (amdgpu_perf_op_words(op) && op->xcc == AMDGPU_PERF_BROADCAST)
		return false;
	if (!amdgpu_perf_op_has_register(op))
		return true;
	if (!selects(op->se, topology->ses) || !selects(op->sa, topology->sas) ||
	    !selects(op->instance, AMDGPU_PERF_INDEX_LIMIT))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(counter_registers); i++)
		if (op->reg >= counter_registers[i].first && op->reg <= counter_registers[i].last)
			return true;
	return false;
}

bool batch_is_allowed(const struct amdgpu_perf_work *batch,
		      const struct amdgpu_perf_topology *topology)
{
	for (unsigned int i = 0; i < batch->nr_ops; i++)
		if (!op_is_allowed(&batch->ops[i], topology))
			return false;
	return true;
}
