// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The registers that do something. All others are storage, and start at 0. */
#include "counter-hook.h"
#include "memory.h"
#include "queue.h"
#include "regs.h"

enum {
	MM_INDEX = 0x0,
	MM_DATA = 0x1,
	PCIE_INDEX2 = 0xe,
	PCIE_DATA2 = 0xf,
	RCC_STRAP0 = 0xd36,
	RCC_CONFIG_MEMSIZE = 0xde3,
	PARTITION_COMPUTE_STATUS = 0xe83,
	GRBM_GFX_CNTL = 0x2022,
	CC_GC_SHADER_ARRAY_CONFIG = 0x226f,
	CP_MQD_BASE_ADDR = 0x3245,
	CP_HQD_ACTIVE = 0x3247,
	RLC_SAFE_MODE = 0xec05,
	RLC_GPU_CLOCK_COUNT = 0xec24,
	RLC_CAPTURE_GPU_CLOCK_COUNT = 0xec26,
	MP0_C2PMSG_33 = 0x16061,
};

#define XCC_SHIFT		16
#define INVALIDATION_ENGINES	18

static bool is_gc(u32 reg)
{
	return (reg >= 0x2000 && reg < 0x3400) || (reg >= 0xa000 && reg < 0x10000);
}

u32 xcc_reg(unsigned int xcc, u32 reg)
{
	return is_gc(reg) ? xcc << XCC_SHIFT | reg : reg;
}

static struct reg_access locate(struct gpu *gpu, const struct queue *by, u32 reg)
{
	struct reg_access access = { .by = by, .reg = reg };

	if (reg >> XCC_SHIFT < gpu->topology.xccs && is_gc(reg % BIT(XCC_SHIFT))) {
		access.xcc = reg >> XCC_SHIFT;
		access.reg = reg % BIT(XCC_SHIFT);
	}
	access.index = gpu->regs[xcc_reg(access.xcc, GRBM_GFX_INDEX)];
	return access;
}

static u32 inactive_cus(struct gpu *gpu, const struct reg_access *access)
{
	unsigned int se = FIELD(access->index, 16, 8) % gpu->topology.ses;
	unsigned int sa = FIELD(access->index, 8, 8) % gpu->topology.sas;

	return ~gpu->topology.cu_mask[access->xcc][se][sa] << 16;
}

static u32 *vram_window(struct gpu *gpu)
{
	return memory_physical(gpu, false, gpu->regs[MM_INDEX] & 0x7ffffffc);
}

u32 reg_read(struct gpu *gpu, const struct queue *by, u32 reg)
{
	struct reg_access access;
	u32 value;

	if (reg == PCIE_DATA2)
		reg = gpu->regs[PCIE_INDEX2] / 4;
	access = locate(gpu, by, reg);

	if (reg == MM_DATA)
		value = *vram_window(gpu);
	else if (access.reg == CC_GC_SHADER_ARRAY_CONFIG)
		value = inactive_cus(gpu, &access);
	else if (!counter_hook_read(gpu, &access, &value))
		value = reg < NR_REGS ? gpu->regs[reg] : 0;
	gpu_trace(gpu, "read  %05x = %08x", reg, value);
	return value;
}

/* One set of HQD registers stands for all, so it always looks free. */
static void activate_hqd(struct gpu *gpu, unsigned int xcc)
{
	u32 *gc = gpu->regs + (xcc << XCC_SHIFT);
	u32 select = gc[GRBM_GFX_CNTL];
	struct queue_place place = {
		.xcc = xcc,
		.me = FIELD(select, 2, 2),
		.pipe = FIELD(select, 0, 2),
		.slot = FIELD(select, 8, 3),
	};

	queue_add_compute(gpu, gc + CP_MQD_BASE_ADDR, &place);
	gc[CP_HQD_ACTIVE] = 0;
}

void reg_write(struct gpu *gpu, const struct queue *by, u32 reg, u32 value)
{
	struct reg_access access;

	if (reg == PCIE_DATA2)
		reg = gpu->regs[PCIE_INDEX2] / 4;
	access = locate(gpu, by, reg);

	gpu_trace(gpu, "write %05x = %08x", reg, value);
	if (reg >= NR_REGS || gpu->fixed[reg] || counter_hook_write(gpu, &access, value))
		return;
	gpu->regs[reg] = value;

	if (reg == MM_DATA) {
		*vram_window(gpu) = value;
	} else if (access.reg == RLC_CAPTURE_GPU_CLOCK_COUNT) {
		u64 clock = gpu_clock();

		memcpy(gpu->regs + xcc_reg(access.xcc, RLC_GPU_CLOCK_COUNT), &clock, sizeof(clock));
	} else if (access.reg == CP_HQD_ACTIVE && value & 1) {
		activate_hqd(gpu, access.xcc);
	} else {
		sdma_reg_written(gpu, reg);
	}
}

static void fix(struct gpu *gpu, u32 reg, unsigned int count, u32 value)
{
	for (; count; count--, reg++) {
		gpu->regs[reg] = value;
		gpu->fixed[reg] = true;
	}
}

void regs_power_on(struct gpu *gpu)
{
	const struct chip *chip = gpu->chip;

	if (chip->ip_blocks) {
		/* amdgpu refuses revision 0. */
		fix(gpu, RCC_STRAP0, 1, BIT(24));
		fix(gpu, PARTITION_COMPUTE_STATUS, 1, 0);
	}
	/* The boot firmware has finished, and the VBIOS has posted the card. */
	fix(gpu, MP0_C2PMSG_33, 1, BIT(31));
	gpu->regs[BIOS_SCRATCH_0 + 7] = BIT(9);

	fix(gpu, RCC_CONFIG_MEMSIZE, 1, VRAM_SIZE >> 20);
	fix(gpu, chip->mm_fb, 1, VRAM_BASE >> 24);
	fix(gpu, chip->mm_fb + FB_TOP, 1, (VRAM_BASE + VRAM_SIZE - 1) >> 24);

	/* Requests to the RLC and TLB flushes are done at once. */
	for (unsigned int xcc = 0; xcc < gpu->topology.xccs; xcc++) {
		gpu->regs[xcc_reg(xcc, GRBM_GFX_INDEX)] = 0xe0000000;
		fix(gpu, xcc_reg(xcc, RLC_SAFE_MODE), 1, 0);
		fix(gpu, xcc_reg(xcc, chip->gc_vm + VM_ACK), INVALIDATION_ENGINES, ~0U);
	}
	for (unsigned int i = 0; i < MAX_MMHUBS && chip->mm_vm[i]; i++) {
		fix(gpu, chip->mm_vm[i] + VM_SEMAPHORE, INVALIDATION_ENGINES, 1);
		fix(gpu, chip->mm_vm[i] + VM_ACK, INVALIDATION_ENGINES, ~0U);
	}
}
