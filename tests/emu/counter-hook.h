/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Where the device hands over to the counter model. */
#ifndef EMU_COUNTER_HOOK_H
#define EMU_COUNTER_HOOK_H

#include "gpu.h"

struct queue;

/**
 * struct reg_access - one 32-bit register access
 * @by: the queue whose packet makes it, or NULL for the host
 * @xcc: the XCC that the register belongs to
 * @reg: its dword offset, local to that XCC
 * @index: that XCC's GRBM_GFX_INDEX
 */
struct reg_access {
	const struct queue *by;
	unsigned int xcc;
	u32 reg;
	u32 index;
};

/* The power levels that matter to counting. */
struct power_state {
	/* amdgpu has entered a profiling power level. */
	bool stable_pstate;
	/* The SMU may switch the idle graphics core off. */
	bool gfxoff_allowed;
};

void counter_hook_power_on(struct gpu *gpu);
/* A reset or a loss of power: the counters lose their selects and counts. */
void counter_hook_reset(struct gpu *gpu);
void counter_hook_power_changed(struct gpu *gpu, const struct power_state *state);

/* These see every access. They return false to leave the register to the device. */
bool counter_hook_read(struct gpu *gpu, const struct reg_access *access, u32 *value);
bool counter_hook_write(struct gpu *gpu, const struct reg_access *access, u32 value);

#endif /* EMU_COUNTER_HOOK_H */
