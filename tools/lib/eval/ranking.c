// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "ranking.h"

#include <util/short-names.h>

#include "bind.h"
#include "figures.h"

/* Uneven kernels with more of the time than this put the figures for all kernels in doubt. */
#define MAX_UNEVEN_SHARE 0.1

static void describe(const struct ranking *ranking, struct dispatch_group *group,
		     struct ranked_kernel *kernel)
{
	struct scope scope = { ranking->gpu, group_totals(group), .norm = NORM_KERNEL };

	kernel->valu_busy = eval_single(&scope, "VALUBusy");
	kernel->mfma_busy = eval_single(&scope, "MfmaUtil");
	kernel->occupancy = eval_single(&scope, "OccupancyPercent");
	roofline_eval(&scope, &ranking->roofs, &kernel->roofline);
}

static void doubt_estimate(struct value *value)
{
	if (!value->reason && !value->doubt && value->coverage < 1)
		value->doubt = "the " CALLS_DIFFER;
}

static void doubt_estimates(struct ranked_kernel *kernel)
{
	struct roofline *roofline = &kernel->roofline;
	struct value *values[] = { &kernel->valu_busy,	  &kernel->mfma_busy,
				   &kernel->occupancy,	  &roofline->flops,
				   &roofline->roof,	  &roofline->pct_of_roof,
				   &roofline->read_bytes, &roofline->write_bytes };

	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		doubt_estimate(values[i]);
	for (enum memory_level i = 0; i < NR_LEVELS; i++) {
		doubt_estimate(&roofline->levels[i].bytes);
		doubt_estimate(&roofline->levels[i].bandwidth);
		doubt_estimate(&roofline->levels[i].intensity);
		doubt_estimate(&roofline->levels[i].pct_of_roof);
		doubt_estimate(&roofline->levels[i].hit_rate);
	}
	for (enum pipe i = 0; i < NR_PIPES; i++) {
		doubt_estimate(&roofline->pipes[i].flops);
		doubt_estimate(&roofline->pipes[i].pct_of_roof);
	}
}

static void free_kernel(void *data)
{
	struct ranked_kernel *kernel = data;

	if (kernel->is_judged)
		verdict_clear(&kernel->verdict);
	g_free(kernel);
}

static struct value share_of(struct value time, struct value total)
{
	if (time.reason || total.reason)
		return time.reason ? time : total;
	value_depend_on(&time, &total);
	time.number *= 100 / total.number;
	time.is_count = false;
	return time;
}

static void shorten(struct ranking *ranking)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(GPtrArray) short_names = NULL;

	for_each_item(const struct ranked_kernel, kernel, ranking->kernels)
		g_ptr_array_add(names, (char *)kernel->name);
	short_names = shorten_names(names);
	for (unsigned int i = 0; i < names->len; i++)
		((struct ranked_kernel *)ranking->kernels->pdata[i])->short_name =
			*(char *)names->pdata[i] ?
				frame_string(ranking->gpu->counts, short_names->pdata[i]) :
				"(no name)";
}

struct ranking *ranking_new(const struct run_gpu *gpu, unsigned int nr_judged)
{
	g_autoptr(Grouping) by_kernel = grouping_new_top(gpu, LABEL_KERNEL, RANKING_MAX);
	g_autoptr(Grouping) whole = grouping_new(gpu, BY_NOTHING);
	struct ranking *ranking = g_new0(struct ranking, 1);
	struct ranked_kernel *all = &ranking->all;
	double uneven_ns = 0;

	ranking->gpu = gpu;
	ranking->kernels = g_ptr_array_new_with_free_func(free_kernel);
	roofs_find(gpu, &ranking->roofs);
	for_each_item(struct dispatch_group, group, whole->groups) {
		all->calls = group->rows->len;
		all->time = kernel_time(group);
		all->share = share_of(all->time, all->time);
		describe(ranking, group, all);
	}
	ranking->nr_kernels = by_kernel->nr_groups;
	for_each_item(struct dispatch_group, group, by_kernel->groups) {
		struct ranked_kernel *kernel = g_new0(struct ranked_kernel, 1);

		kernel->name = group->name;
		kernel->calls = group->rows->len;
		kernel->time = kernel_time(group);
		kernel->share = share_of(kernel->time, all->time);
		kernel->is_judged = ranking->kernels->len < nr_judged;
		if (kernel->is_judged) {
			describe(ranking, group, kernel);
			verdict_find(group, &ranking->roofs, &kernel->roofline, &kernel->verdict);
		}
		if (kernel->is_judged && kernel_is_uneven(group)) {
			doubt_estimates(kernel);
			uneven_ns += group->ns;
		}
		group_release(group);
		g_ptr_array_add(ranking->kernels, kernel);
	}
	if (uneven_ns > MAX_UNEVEN_SHARE * all->time.number)
		doubt_estimates(all);
	shorten(ranking);
	return ranking;
}

void ranking_free(struct ranking *ranking)
{
	g_ptr_array_unref(ranking->kernels);
	g_free(ranking);
}
