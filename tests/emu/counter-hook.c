// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Where the device hands over to the counter model. */
#include "counter-hook.h"
#include "counters/counters.h"
#include "regs.h"

static void report_fault(void *gpu, const char *message)
{
	gpu_fault(gpu, "%s", message);
}

void counter_hook_power_on(struct gpu *gpu)
{
	struct counter_host host = { .fault = report_fault, .context = gpu, .now = monotonic_ns };

	if (!gpu->counters)
		gpu->counters = counters_new(counters_name(gpu->chip), &gpu->topology, &host);
}

void counter_hook_reset(struct gpu *gpu)
{
	counters_lose_state(gpu->counters);
}

void counter_hook_power_changed(struct gpu *gpu, const struct power_state *state)
{
	counters_set_power(gpu->counters, state->stable_pstate, state->gfxoff_allowed);
}

static bool is_modelled(const struct gpu *gpu, u32 reg)
{
	u32 spare = gpu->chip->generation->spare_selects;

	return counters_owns(gpu->counters, reg) && !(spare && reg - spare < NR_SPARE_SELECTS);
}

bool counter_hook_read(struct gpu *gpu, const struct reg_access *access, u32 *value)
{
	if (!is_modelled(gpu, access->reg))
		return false;
	*value = counters_read(gpu->counters, access->xcc, access->reg);
	return true;
}

bool counter_hook_write(struct gpu *gpu, const struct reg_access *access, u32 value)
{
	if (!is_modelled(gpu, access->reg))
		return false;
	counters_write(gpu->counters, access->xcc, access->reg, value);
	counters_idle(gpu->counters);
	/* The device needs the index too, for the fuses. */
	return access->reg != GRBM_GFX_INDEX;
}
