/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What each command makes of a name that is not in the catalog. */
#ifndef AMDGPU_PERF_OTHER_NAMES_H
#define AMDGPU_PERF_OTHER_NAMES_H

#include <counting/measure.h>
#include <eval/derived.h>

/* As measure_options has it. Without a struct inputs as their data, no panel can be shown. */
bool count_other_name(const struct measure_options *options, const struct run_gpu *gpu,
		      const char *name, struct catalog_entry *metric, GError **error);
/* For report and diff. Returns whether the name is known, and is in @panels or has an error. */
bool show_other_name(GPtrArray *panels, const struct run_gpu *gpu, const char *name,
		     GError **error);
/* Whether to report on groups of dispatches. If so, @panels lose the rows that each group has. */
bool wants_groups(GPtrArray *panels, const struct run_gpu *gpu, enum label by);
/* For list: the struct catalog_entry of each derived row. Their strings belong to @run. */
GArray *list_other_names(struct run *run, const struct gpu *gpu, const struct catalog *catalog);

#endif /* AMDGPU_PERF_OTHER_NAMES_H */
