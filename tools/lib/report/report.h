/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The outputs that are drawn from a run. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <eval/ranking.h>

#include "fields.h"

#define REPORT_WIDTH 80

enum report_flags {
	/* Also evaluate each row over time, for report_print_html(). */
	REPORT_TIME_LINES = 1,
	/* Leave out the rows that have no value. */
	REPORT_ONLY_MEASURED = 2,
	/* Give a formula one column, for report_print_csv(): its total, or its value in each row. */
	REPORT_WIDE = 4,
	/* Tables of names also get the column Total for a whole GPU, as built-in panels do. */
	REPORT_TOTALS = 8,
	/* Also estimate the noise of each cell. */
	REPORT_NOISE = 16,
};

/**
 * struct report - evaluated panels
 * @run: their counts, which must outlive it
 * @period: which of those
 * @flags: how they are evaluated
 * @sheets: each struct sheet, by GPU and then by group
 * @rankings: each struct ranking, by GPU; the outputs open with them
 * @nr_ranked: how many kernels of each the text shows
 * @width: of the terminal, for the rankings
 * @cells: with REPORT_WIDE, holds the values of single dispatches
 */
struct report {
	const struct run *run;
	enum period period;
	enum report_flags flags;
	GPtrArray *sheets;
	GPtrArray *rankings;
	unsigned int nr_ranked;
	unsigned int width;
	struct frame *cells;
};

struct report *report_new(const struct run *run, enum period period, enum report_flags flags);
void report_free(struct report *report);
/* Evaluates each struct panel of @panels on one GPU of the run. */
void report_add(struct report *report, const struct run_gpu *gpu, const GPtrArray *panels,
		enum norm norm);

/* The same for a group, after a table of its dispatches and time. Summaries also get a Total. */
void report_add_group(struct report *report, struct dispatch_group *group, const GPtrArray *panels,
		      enum norm norm);
/* The same for each group of a GPU. A row that is measured in one of them is shown in all. */
void report_add_groups(struct report *report, const struct run_gpu *gpu, enum label by,
		       const GPtrArray *panels, enum norm norm);
/* The counts of work outside any dispatch, unless there was none, as if they were a group. */
void report_add_unattributed(struct report *report, const struct run_gpu *gpu, enum label by);

/* The ranking of one GPU of the report, or NULL. */
const struct ranking *report_ranking(const struct report *report, const struct run_gpu *gpu);

/* Prints one line as printable() makes it, with no space at its end. */
void print_line(FILE *out, const char *format, ...) __printf(2, 3);

void report_print_text(const struct report *report, FILE *out);
/* @time, the end of an interval in seconds, is put in each record unless it is negative. */
void report_print_json(const struct report *report, double time, FILE *out);
/* A line for each group, or else for each dispatch or GPU. It needs REPORT_WIDE. */
void report_print_csv(const struct report *report, FILE *out);
void report_print_html(const struct report *report, FILE *out);

/* The items of a run that is being counted, and then @panels, as stat shows them. */
void print_period(struct output *output, const struct run *run, enum period period,
		  const GPtrArray *panels, enum norm norm);

/* The same items for monitoring systems. Without @interval_ended there are no gauges yet. */
void format_prometheus(const struct run *run, bool interval_ended, GString *out);
void format_influx(const struct run *run, bool interval_ended, bool for_clustercockpit,
		   GString *out);
/* The CPU events of a saved run, as stat printed them. */
void print_cpu_counts(const struct run *run, enum format format, FILE *out);

#endif /* REPORT_REPORT_H */
