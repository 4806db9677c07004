/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What "record" hands to the writers of its files, for tests that have no GPU. */
#ifndef TOOL_MADE_UP_RUN_H
#define TOOL_MADE_UP_RUN_H

#include <report/recording.h>
#include <string.h>

static inline struct run_gpu *add_mi210(struct run *run, unsigned int number)
{
	struct run_gpu *gpu = run_gpu_of(run, number);

	run_set_property(gpu, "gpu_arch", "gfx90a");
	run_set_property(gpu, "cu_per_gpu", "104");
	run_set_property(gpu, "se_per_gpu", "8");
	run_set_property(gpu, "total_l2_chan", "32");
	run_set_property(gpu, "max_mclk", "1600");
	g_assert_true(run_load_catalog(gpu, NULL, run->notes, NULL));
	return gpu;
}

/* @formula is NULL for a plain count. */
static inline void ask_for(struct run_gpu *gpu, const char *name, const char *formula)
{
	struct item *item = g_new0(struct item, 1);

	item->gpu = gpu;
	item->name = run_string(gpu->run, name);
	item->formula = formula ? formula_new(gpu->catalog, formula, NULL) : NULL;
	g_assert_true(item->formula || !formula);
	g_ptr_array_add(gpu->items, item);
}

#endif /* TOOL_MADE_UP_RUN_H */
