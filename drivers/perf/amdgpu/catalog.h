/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The named events of each chip. The generator writes the tables from events/. */
#ifndef AMDGPU_PERF_CATALOG_H
#define AMDGPU_PERF_CATALOG_H

#include <linux/bits.h>
#include <linux/kernel.h>

/* Counts only the work of queues that are open for counting. */
#define AMDGPU_PERF_GATED	BIT(0)
/* An occupancy, which means something only to an accumulator. */
#define AMDGPU_PERF_LEVEL	BIT(1)
/* Integrates the level event in the slot before it. */
#define AMDGPU_PERF_ACCUMULATOR BIT(2)
/* May rise by one for each resident wave in each clock. */
#define AMDGPU_PERF_PER_WAVE	BIT(3)

/* A file of a PMU's events directory. Several may share an id. */
struct amdgpu_perf_alias {
	const char *block;
	const char *name;
	u16 id;
	u16 flags;
};

struct amdgpu_perf_catalog {
	const char *chip;
	const struct amdgpu_perf_alias *aliases;
	unsigned int nr_aliases;
};

/* Ends with an entry that has no chip. */
extern const struct amdgpu_perf_catalog amdgpu_perf_catalogs[];

#endif /* AMDGPU_PERF_CATALOG_H */
