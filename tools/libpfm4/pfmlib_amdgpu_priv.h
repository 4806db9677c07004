/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The shape of the event tables of AMD GPUs. */
#ifndef __PFMLIB_AMDGPU_PRIV_H__
#define __PFMLIB_AMDGPU_PRIV_H__

#include <stdint.h>

struct amdgpu_event {
	const char *name;
	const char *desc;
	/* perf_event_attr.config */
	uint64_t code;
};

/* The dimensions along which a block's instances differ. */
#define AMDGPU_INST (1U << 0)
#define AMDGPU_SE   (1U << 1)
#define AMDGPU_SA   (1U << 2)
#define AMDGPU_XCC  (1U << 3)

/* One block of one chip. */
struct amdgpu_table {
	/* The PMU's identifier in sysfs. */
	const char *chip;
	const char *block;
	const char *desc;
	int counters;
	unsigned int dimensions;
	const struct amdgpu_event *events;
	int nevents;
};

#endif /* __PFMLIB_AMDGPU_PRIV_H__ */
