/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Panels: what they need counted, and their values on a run. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <panel/panel.h>
#include <run/run.h>

struct catalog;
struct report;

/**
 * struct report_request - what to evaluate
 * @panels: each struct panel, as in struct request
 * @catalog: the definitions that names are looked up in
 * @norm: what counts are divided by
 */
struct report_request {
	const GPtrArray *panels;
	const struct catalog *catalog;
	enum norm norm;
};

/* Reads per_wave, per_cycle, per_second or per_kernel. */
bool report_parse_norm(const char *text, enum norm *norm, GError **error);

/*
 * What to count on @gpu, which needs no counts yet: an array of distinct string
 * vectors, each the events and metrics of one formula, best counted over the same
 * time. The catalog knows every name. Those that it does not know are left out,
 * and named in a string added to @notes; their cells will have no value.
 */
GPtrArray *report_needs(const struct report_request *request, const struct run_gpu *gpu,
			GPtrArray *notes);

/* Evaluates every panel on every GPU's counts. @run must outlive the result. */
struct report *report_new(const struct report_request *request, const struct run *run);

enum report_flags {
	/* Also evaluate each row over time, for report_print_html(). */
	REPORT_TIME_LINES = 1,
	/* Leave out the rows that have no value. */
	REPORT_ONLY_MEASURED = 2,
};

/* The same in steps, for GPUs of several chips. @request->catalog may be NULL. */
struct report *report_begin(const struct run *run, enum report_flags flags);
void report_add_gpu(struct report *report, const struct report_request *request,
		    const struct run_gpu *gpu);
bool report_is_empty(const struct report *report);
void report_free(struct report *report);

/* @time, the end of an interval in seconds, is put in each record unless it is negative. */
void report_print_text(const struct report *report, FILE *out);
void report_print_json(const struct report *report, double time, FILE *out);
void report_print_html(const struct report *report, FILE *out);

/**
 * struct report_cell - one value of a panel, for other forms of output
 * @gpu: its GPU
 * @table: its table's id
 * @name: its row's name, such as CPF_Util
 * @row: its row's label, such as "CPF Util"
 * @column: its column's label
 * @unit: its unit, perhaps empty
 * @value: its value, unless it has a @text or a @reason
 * @text: its value if that is a string, or NULL
 * @coverage: the least of the counts that it used
 * @reason: why it has no value, or NULL
 * @missed: the processes whose work it lacks, or NULL
 */
struct report_cell {
	unsigned int gpu;
	unsigned int table;
	const char *name;
	const char *row;
	const char *column;
	const char *unit;
	double value;
	const char *text;
	double coverage;
	const char *reason;
	const char *missed;
};

void report_each_cell(const struct report *report,
		      void (*visit)(const struct report_cell *cell, void *data), void *data);

#endif /* REPORT_REPORT_H */
