// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The interrupt handler's ring. */
#include "memory.h"

enum {
	IH_RB_CNTL = 0x1120,
	IH_RB_BASE,
	IH_RB_WPTR = 0x1124,
	IH_RB_WPTR_ADDR_HI,
	IH_RB_WPTR_ADDR_LO,
};

void irq_raise(struct gpu *gpu, u32 source, u32 origin, u32 data)
{
	u32 vector[8] = { source, 0, 0, origin, data };
	u32 *regs = gpu->regs;
	u32 wptr = regs[IH_RB_WPTR] & -sizeof(vector);
	u64 wptr_address = (u64)regs[IH_RB_WPTR_ADDR_HI] << 32 | (regs[IH_RB_WPTR_ADDR_LO] & ~3);

	if (!(regs[IH_RB_CNTL] & 1))
		return;
	memcpy(memory_physical(gpu, true, (pair(regs + IH_RB_BASE) << 8) + wptr), vector,
	       sizeof(vector));
	regs[IH_RB_WPTR] = (wptr + sizeof(vector)) % (4ULL << FIELD(regs[IH_RB_CNTL], 1, 5));
	*(u32 *)memory_physical(gpu, true, wptr_address) = regs[IH_RB_WPTR];
	pci_send_msi(gpu);
}
