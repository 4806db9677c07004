/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The outputs that are drawn from a run. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <eval/eval.h>

#include "fields.h"

enum report_flags {
	/* Also evaluate each row over time, for report_print_html(). */
	REPORT_TIME_LINES = 1,
	/* Leave out the rows that have no value. */
	REPORT_ONLY_MEASURED = 2,
};

/**
 * struct report - evaluated panels
 * @run: their counts, which must outlive it
 * @period: which of those
 * @flags: how they are evaluated
 * @sheets: each struct sheet, by GPU
 */
struct report {
	const struct run *run;
	enum period period;
	enum report_flags flags;
	GPtrArray *sheets;
};

struct report *report_new(const struct run *run, enum period period, enum report_flags flags);
void report_free(struct report *report);
/* Evaluates each struct panel of @panels on one GPU of the run. */
void report_add(struct report *report, const struct run_gpu *gpu, const GPtrArray *panels,
		enum norm norm);

/* Prints one line as printable() makes it, with no space at its end. */
void print_line(FILE *out, const char *format, ...) __printf(2, 3);

void report_print_text(const struct report *report, FILE *out);
/* @time, the end of an interval in seconds, is put in each record unless it is negative. */
void report_print_json(const struct report *report, double time, FILE *out);
void report_print_html(const struct report *report, FILE *out);

/* The items of a run that is being counted, and then @panels, as stat shows them. */
void print_period(struct output *output, const struct run *run, enum period period,
		  const GPtrArray *panels, enum norm norm);

/* The same items for monitoring systems. Without @interval_ended there are no gauges yet. */
void format_prometheus(const struct run *run, bool interval_ended, GString *out);
void format_influx(const struct run *run, bool interval_ended, GString *out);

#endif /* REPORT_REPORT_H */
