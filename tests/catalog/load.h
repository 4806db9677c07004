/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The random load that metrics are tested under. */
#ifndef TESTS_CATALOG_LOAD_H
#define TESTS_CATALOG_LOAD_H

#include <catalog/formula.h>
#include <counting/gpu.h>

#define LOAD_MAX_COUNT (1 << 23)

/* Each instance counts @each, and the first live one @extra more. */
struct load {
	int each;
	int extra;
};

static inline struct load load_of(unsigned int seed, const struct gpu *gpu,
				  const struct catalog_entry *event)
{
	const guint32 key[] = { seed, gpu->number, g_str_hash(event->block->name), event->id };
	g_autoptr(GRand) dice = g_rand_new_with_seed_array(key, G_N_ELEMENTS(key));
	int each = g_rand_int_range(dice, 1, LOAD_MAX_COUNT);

	return (struct load){ each, g_rand_int_range(dice, 1, LOAD_MAX_COUNT) };
}

static inline double load_count(struct load load, unsigned int instances,
				enum formula_reduction reduction)
{
	return (double)load.each * (reduction == FORMULA_SUM ? instances : 1) +
	       (reduction != FORMULA_MIN || instances == 1 ? load.extra : 0);
}

#endif /* TESTS_CATALOG_LOAD_H */
