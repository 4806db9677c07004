/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Two runs side by side. Its strings belong to the runs, which must outlive it.
 *
 *	diff = diff_new(before, after, &options);
 *	for_each_element(const struct diff_pair, pair, diff->pairs)
 *		diff_add(diff, pair, panels);
 *	diff_finish(diff);
 */
#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "report.h"

enum side {
	BEFORE,
	AFTER,
	NR_SIDES
};

/* "before" and "after". */
extern const char *const side_names[NR_SIDES];

/* In the order in which rows are shown. */
enum diff_kind {
	/* By more than the noise, or that is not known. */
	DIFF_CHANGED,
	DIFF_NOISE,
	/* Only one side has a value. */
	DIFF_ONE_SIDED,
	DIFF_SAME,
	DIFF_ABSENT,
	NR_DIFF_KINDS
};

/* In the order of their weight. */
enum diff_check {
	CHECK_NONE,
	CHECK_PASSED,
	/* A value is absent, or may lack work or hold that of others. */
	CHECK_UNKNOWN,
	CHECK_FAILED,
};

/**
 * struct diff_limit - how far values may move
 * @name: of those values, in any letter case; NULL for all that were asked for
 * @rise: in percent; may be infinite
 * @fall: likewise, and not negative
 */
struct diff_limit {
	const char *name;
	double rise;
	double fall;
};

/**
 * struct diff_options - what to compare
 * @by: what groups are told apart by, or BY_NOTHING
 * @norm: of the panels
 * @is_default: the user has not named the values, so those that neither side has are left out
 * @limits: each struct diff_limit, or NULL
 */
struct diff_options {
	enum label by;
	enum norm norm;
	bool is_default;
	const GArray *limits;
};

/**
 * struct diff_row - one value
 * @name: as in JSON
 * @label: as people read it, with any @column
 * @table: the number of its table
 * @column: of that table, if it has several; otherwise NULL
 * @unit: perhaps empty
 * @is_basic: it is Dispatches or Duration, which need not be asked for
 * @values: on each side; the total, or else the panel's own formula
 * @kind: what became of it
 * @change: in percent of the size of the value before; infinite if that was 0; NaN for words
 *	and where a value is absent
 * @noise: the change that chance can explain, likewise in percent; NaN if it is not known
 * @check: against the limits
 */
struct diff_row {
	const char *name;
	const char *label;
	unsigned int table;
	const char *column;
	const char *unit;
	bool is_basic;
	struct value values[NR_SIDES];
	enum diff_kind kind;
	double change;
	double noise;
	enum diff_check check;
};

/* GPUs that are compared with each other. One may be NULL. */
struct diff_pair {
	const struct run_gpu *gpus[NR_SIDES];
};

/**
 * struct diff_group - a kernel or region on a pair of GPUs, or all of their work
 * @pair: those GPUs
 * @name: NULL with BY_NOTHING
 * @is_in: whether each side has it
 * @rows: each struct diff_row, by kind, and then the largest change first
 * @nr_rows: how many there are of each kind
 * @added_ns: how much more time it takes after, or 0 if that is not known or is noise
 * @largest: the size of the largest change that is no noise, among the values asked for
 */
struct diff_group {
	const struct diff_pair *pair;
	const char *name;
	bool is_in[NR_SIDES];
	GArray *rows;
	unsigned int nr_rows[NR_DIFF_KINDS];
	double added_ns;
	double largest;
};

/**
 * struct diff - a comparison
 * @runs: what is compared; their catalogs are loaded
 * @options: how
 * @pairs: each struct diff_pair
 * @groups: each struct diff_group; the largest change first, and those of one side last
 * @notes: strings that say what is not alike in the two runs
 * @failures: strings, one for each value or limit that did not pass
 * @check: the weightiest of all rows and limits
 */
struct diff {
	const struct run *runs[NR_SIDES];
	struct diff_options options;
	GArray *pairs;
	GPtrArray *groups;
	GPtrArray *notes;
	GPtrArray *failures;
	enum diff_check check;
};

/* diff.c */

struct diff *diff_new(const struct run *before, const struct run *after,
		      const struct diff_options *options);
void diff_free(struct diff *diff);

typedef struct diff Diff;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* Evaluates each struct panel of @panels on both GPUs. */
void diff_add(struct diff *diff, const struct diff_pair *pair, const GPtrArray *panels);
/* Sorts the groups and checks the limits. */
void diff_finish(struct diff *diff);

/* The order of a group's rows. */
int diff_compare_rows(const struct diff_row *a, const struct diff_row *b);
#define diff_is_on_both_sides(group) ((group)->is_in[BEFORE] && (group)->is_in[AFTER])

/* diff-limits.c */

/* Reads [NAME=][+|-]PERCENT[%]. It cuts @text, into which the limit's name points. */
bool diff_limit_parse(char *text, struct diff_limit *limit, GError **error);
bool diff_limit_applies(const struct diff *diff, const struct diff_limit *limit,
			const struct diff_row *row);
void diff_check_limits(struct diff *diff);

/* diff-print.c. Free the strings. */

/* Such as "Kernel add(float*)", with the GPU if there are several pairs. */
char *diff_describe_group(const struct diff *diff, const struct diff_group *group);
/* Such as "+12.5%" or "from 0"; empty if a value is absent. */
char *diff_format_change(const struct diff_row *row);
/*
 * Adds a sheet to @report with the rows of @group that are worth showing, and a note on the
 * others. Returns NULL, and adds nothing, if there are none.
 */
struct sheet *diff_add_sheet(const struct diff *diff, const struct diff_group *group,
			     struct report *report);
/* One sentence on how many values changed. */
char *diff_summarize(const struct diff *diff);
void diff_print_text(const struct diff *diff, FILE *out);
void diff_print_json(const struct diff *diff, FILE *out);

/* html-diff.c. @paths are what the runs were read from. */

void diff_print_html(const struct diff *diff, char *const *paths, FILE *out);

#endif /* REPORT_DIFF_H */
