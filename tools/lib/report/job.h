/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The values of a job: of each rank, of each GPU and of all, and how evenly they are spread. */
#ifndef REPORT_JOB_H
#define REPORT_JOB_H

#include <eval/ranks.h>

#include "report.h"

/**
 * struct job_row - something to show
 * @name: as in JSON
 * @label: as people read it
 * @unit: perhaps empty
 * @calc: its formula, or NULL for Dispatches and Duration
 * @is_optional: it is left out if no rank has a value
 */
struct job_row {
	const char *name;
	const char *label;
	const char *unit;
	struct calc *calc;
	bool is_optional;
};

/* @rows has each struct job_row, and @labels the set of theirs. @scratch holds their strings. */
struct job_report {
	const struct ranks *ranks;
	GArray *rows;
	GHashTable *labels;
	struct report *scratch;
};

enum job_figure {
	JOB_TOTAL,
	JOB_LEAST,
	JOB_MEAN,
	JOB_MOST,
	/* How far the most is above the mean, in percent. */
	JOB_IMBALANCE,
	NR_JOB_FIGURES,
};

/**
 * struct job_values - one row in one group
 * @row: that row
 * @ranks: for each of the group's ranks
 * @gpus: for each of its GPUs
 * @figures: for the job
 * @at: for the least and the most, who has it; otherwise NULL
 */
struct job_values {
	const struct job_row *row;
	struct value *ranks;
	struct value *gpus;
	struct value figures[NR_JOB_FIGURES];
	const struct job_part *at[NR_JOB_FIGURES];
};

/* job.c */

/* @ranks is finished, and must outlive it. */
struct job_report *job_report_new(const struct ranks *ranks);
void job_report_free(struct job_report *report);

typedef struct job_report JobReport;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobReport, job_report_free)

/*
 * Adds the rows that each struct panel of @panels has on @gpu, unless they are there. Fails for a
 * panel with formulas of its own, which are written for one GPU.
 */
bool job_report_add(struct job_report *report, const struct run_gpu *gpu, const GPtrArray *panels,
		    bool is_optional, GError **error);
/* A struct job_values for each row that is to be shown. */
GArray *job_evaluate(const struct job_report *report, const struct job_group *group);

/* job-print.c */

/* Ranks and GPUs are listed if there are at most @most_listed, for so many groups. */
void job_print_text(const struct job_report *report, unsigned int most_listed, FILE *out);
/* A record for each value, as JSON or CSV. */
void job_print_records(const struct job_report *report, struct output *output);

#endif /* REPORT_JOB_H */
