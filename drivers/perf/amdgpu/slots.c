// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Placing events in a block's slots. Changing any select resets every counter
 * of the GPU, so nothing is gained by keeping an event where it was: a new
 * layout is packed from the first slot, and cannot fragment.
 */
#include "slots.h"

/* Returns the slot to read for @key, or -1 if @layout does not count it. */
int amdgpu_perf_layout_find(const struct amdgpu_perf_layout *layout, struct amdgpu_perf_key key)
{
	for (unsigned int slot = 0; slot < layout->used; slot++) {
		if (layout->ids[slot] != key.id)
			continue;
		if (!key.accumulator)
			return slot;
		if (slot + 1 < layout->used && layout->ids[slot + 1] == key.accumulator)
			return slot + 1;
	}
	return -1;
}

/* Returns false, with @layout unchanged, if there is no room. */
bool amdgpu_perf_layout_add(struct amdgpu_perf_layout *layout, unsigned int nr_slots,
			    struct amdgpu_perf_key key)
{
	if (amdgpu_perf_layout_find(layout, key) >= 0)
		return true;
	if (layout->used + (key.accumulator ? 2 : 1) > nr_slots)
		return false;

	layout->ids[layout->used++] = key.id;
	if (key.accumulator)
		layout->ids[layout->used++] = key.accumulator;
	return true;
}
