// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Where the device hands over to the counter model. No register is claimed. */
#include "counter-hook.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

void counter_hook_power_on(struct gpu *gpu)
{
}

void counter_hook_reset(struct gpu *gpu)
{
}

void counter_hook_power_changed(struct gpu *gpu, const struct power_state *state)
{
}

bool counter_hook_read(struct gpu *gpu, const struct reg_access *access, u32 *value)
{
	return false;
}

bool counter_hook_write(struct gpu *gpu, const struct reg_access *access, u32 value)
{
	return false;
}
