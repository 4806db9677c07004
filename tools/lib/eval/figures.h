/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The values that rules read for one kernel, and whether they can be trusted. */
#ifndef EVAL_FIGURES_H
#define EVAL_FIGURES_H

#include <catalog/rules.h>

#include "groups.h"
#include "roofline.h"

/**
 * struct figure - a metric, or a figure of the rules
 * @number: its value, unless there is a @reason
 * @unit: perhaps empty
 * @coverage: as in struct value
 * @reason: why it has no value that a verdict may rest on, or NULL
 * @remedy: what would give it one, as a sentence; or NULL
 * @to_count: the metric that it lacks, if that is the reason; else NULL
 * @is_absent: this chip never has it
 */
struct figure {
	double number;
	const char *unit;
	double coverage;
	const char *reason;
	const char *remedy;
	const char *to_count;
	bool is_absent;
};

/**
 * struct figures - those of one kernel
 * @scope: its totals
 * @known: each struct figure that was asked for so far, by name
 * @is_uneven: its counted calls do not stand for all of them
 */
struct figures {
	struct scope scope;
	GHashTable *known;
	bool is_uneven;
};

void figures_init(struct figures *figures, struct dispatch_group *kernel, const struct roofs *roofs,
		  const struct roofline *roofline);
void figures_clear(struct figures *figures);
/* @name is a metric's or a figure's. */
const struct figure *figures_get(struct figures *figures, const char *name);

/* Adds the chip's metrics that @name is made from, unless @metrics, a string list, has them. */
void figure_collect(const struct run_gpu *gpu, const struct roofs *roofs, const char *name,
		    GPtrArray *metrics);
/* In nanoseconds. Some dumps have rounded their timestamps so far that it has no value. */
struct value kernel_time(struct dispatch_group *kernel);

#define CALLS_DIFFER "calls differ too much for those that were counted to stand for all"
/* Whether that is so, where events took turns. */
bool kernel_is_uneven(struct dispatch_group *kernel);

#endif /* EVAL_FIGURES_H */
