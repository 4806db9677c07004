/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_SLOTS_H
#define AMDGPU_PERF_SLOTS_H

#include "chips.h"

/* What a counter counts. With an accumulator it takes two slots and is read from the second. */
struct amdgpu_perf_key {
	__u16 id;
	__u16 accumulator;
};

/* The event ids in a block's first slots. All its instances have the same. */
struct amdgpu_perf_layout {
	unsigned int used;
	__u16 ids[AMDGPU_PERF_MAX_SLOTS];
};

int amdgpu_perf_layout_find(const struct amdgpu_perf_layout *layout, struct amdgpu_perf_key key);
bool amdgpu_perf_layout_add(struct amdgpu_perf_layout *layout, unsigned int nr_slots,
			    struct amdgpu_perf_key key);

#endif /* AMDGPU_PERF_SLOTS_H */
