// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The registers that tell which units are fused off, and how the XCCs are partitioned. */
#include "counter-hook.h"
#include "regs.h"

enum {
	CC_GC_SA_UNIT_DISABLE = 0x2249,
	CC_GC_SHADER_ARRAY_CONFIG = 0x226f
};

/* A bit for each CU of the selected array, or from gfx10 for each WGP. */
static u32 dead_cus(const struct gpu *gpu, const struct reg_access *access)
{
	const struct topology *topology = &gpu->topology;
	unsigned int se = FIELD(access->index, 16, 8) % topology->ses;
	unsigned int sa = FIELD(access->index, 8, 8) % topology->sas;
	unsigned int together = cus_fused_together(gpu->chip);
	u32 dead = 0;

	for (unsigned int i = 0; i < 16; i++)
		if (!(topology->cu_mask[access->xcc][se][sa] & BIT(i * together)))
			dead |= BIT(i);
	return dead;
}

static u32 dead_arrays(const struct topology *topology)
{
	u32 dead = 0;

	for (unsigned int i = 0; i < topology->ses * topology->sas; i++)
		if (!topology->cu_mask[0][i / topology->sas][i % topology->sas])
			dead |= BIT(i);
	return dead;
}

bool fuses_read(const struct gpu *gpu, const struct reg_access *access, u32 *value)
{
	const struct generation *generation = gpu->chip->generation;
	u32 l2_disabled = gpu->topology.l2_disabled;

	if (access->reg == CC_GC_SHADER_ARRAY_CONFIG)
		*value = dead_cus(gpu, access) << 16;
	else if (access->reg == CC_GC_SA_UNIT_DISABLE && generation->number >= 10)
		*value = dead_arrays(&gpu->topology) << 8;
	else if (generation->l2_fuses && access->reg == generation->l2_fuses)
		*value = l2_disabled << 16 | FIELD(l2_disabled, 16, 8) << 8;
	else
		return false;
	return true;
}

unsigned int partition_mode(const struct gpu *gpu)
{
	enum {
		CPX = 4
	};

	return MIN(gpu->topology.xccs / gpu->partition_xccs - 1, CPX);
}
