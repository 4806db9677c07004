// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The interrupt handler's ring. */
#include "memory.h"

#define SPACE_GPU_VIRTUAL 4

static void write_ring_memory(struct gpu *gpu, u32 control, u64 address, const void *data,
			      size_t size)
{
	if (FIELD(control, 28, 3) == SPACE_GPU_VIRTUAL)
		memory_write(gpu, 0, address, data, size);
	else
		memcpy(memory_physical(gpu, true, address), data, size);
}

void irq_raise(struct gpu *gpu, const struct irq_source *source, u32 pasid, u32 data)
{
	const struct ih_regs *ih = &gpu->chip->generation->ih;
	const u32 short_vector[4] = { source->id, data, source->ring };
	const u32 long_vector[8] = {
		[0] = source->client | source->id << 8 | source->ring << 16 | source->vmid << 24,
		[3] = pasid | source->node << 16,
		[4] = data,
	};
	bool is_short = gpu->chip->generation->number == 8;
	size_t size = is_short ? sizeof(short_vector) : sizeof(long_vector);
	u32 *regs = gpu->regs;
	u32 control = regs[ih->control];
	u32 wptr = regs[ih->wptr] & -size;
	/* On gfx8 the base has no upper half. */
	u64 base = (is_short ? regs[ih->base] : pair(regs + ih->base)) << 8;
	u64 wptr_address = (u64)regs[ih->wptr_address_high] << 32 |
			   (regs[ih->wptr_address_high + 1] & ~3);

	if (!(control & 1))
		return;
	write_ring_memory(gpu, control, base + wptr, is_short ? short_vector : long_vector, size);
	regs[ih->wptr] = (wptr + size) % (4ULL << FIELD(control, 1, 5));
	write_ring_memory(gpu, control, wptr_address, &regs[ih->wptr], sizeof(u32));
	pci_send_msi(gpu);
}
