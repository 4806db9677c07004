/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A GPU's dispatches by kernel, region or process, and the totals of each group. */
#ifndef EVAL_GROUPS_H
#define EVAL_GROUPS_H

#include "eval.h"

/* In place of a label: all dispatches are one group. */
#define BY_NOTHING NR_LABELS

/* In nanoseconds, as a formula of CALC_OMNIPERF. */
#define DURATION_FORMULA FRAME_END " - " FRAME_START

/* "kernel", "region" and "process"; NULL for BY_NOTHING. */
extern const char *const label_names[NR_LABELS + 1];

/**
 * struct dispatch_group - the dispatches that have one label
 * @grouping: what it is part of
 * @name: that label, demangled for a kernel; it lives as long as the run
 * @has_label: else it holds the dispatches without one, and @name says so
 * @rows: each a size_t: its rows of the GPU's frame, in their order
 * @ns: the time of those that have one, by which groups are ranked; see group_duration()
 * @frame: see group_frame()
 * @totals: see group_totals()
 */
struct dispatch_group {
	const struct grouping *grouping;
	const char *name;
	bool has_label;
	GArray *rows;
	double ns;
	struct frame *frame;
	struct frame *totals;
};

/**
 * struct grouping - one way to split the dispatches of a GPU
 * @gpu: that GPU; load its catalog first
 * @by: the label that tells groups apart, or BY_NOTHING
 * @groups: each struct dispatch_group, the one with the most time first
 * @nr_groups: how many there would be if all were kept
 * @adder: makes their totals
 */
struct grouping {
	const struct run_gpu *gpu;
	enum label by;
	GPtrArray *groups;
	unsigned int nr_groups;
	struct adder *adder;
};

/* It has no groups if the GPU's counts are not of dispatches. */
struct grouping *grouping_new(const struct run_gpu *gpu, enum label by);
/* It keeps at most so many groups. The others take little memory, even if they are a million. */
struct grouping *grouping_new_top(const struct run_gpu *gpu, enum label by, unsigned int most);
void grouping_free(struct grouping *grouping);

typedef struct grouping Grouping;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/*
 * Frames for a struct scope or binding_new(), made on first use. The strings of values that
 * are computed from them live as long as the run.
 *
 * The first has the group's rows, and only their marks. The second has one row: the sum of each
 * count, each metric computed from those sums, and the summed time from FRAME_START to
 * FRAME_END. A sum that rests on some of the dispatches is an estimate, with less coverage.
 */
const struct frame *group_frame(struct dispatch_group *group);
const struct frame *group_totals(struct dispatch_group *group);
/* Frees both until they are used again; those of hundreds of groups take much room. */
void group_release(struct dispatch_group *group);

/*
 * A formula on the totals. CALC_NAME takes a column, a metric or any formula of the catalog;
 * CALC_OMNIPERF takes arithmetic on names and on the GPU's $properties.
 */
struct value group_total(struct dispatch_group *group, enum calc_dialect dialect,
			 const char *formula);
#define group_duration(group) group_total(group, CALC_OMNIPERF, DURATION_FORMULA)

#endif /* EVAL_GROUPS_H */
