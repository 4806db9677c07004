/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The inside of a report: tables of values, ready to print. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "report.h"

/* The most points of a time line; more rows than that are averaged. */
#define SHEET_MAX_POINTS 120

/* A @number, unless it has a @text or a @reason. A reason of "" is a cell left empty. */
struct sheet_cell {
	double number;
	double coverage;
	char *text;
	char *reason;
	/* As in struct outcome. */
	const char *missed;
};

/* A @value, or NaN for a gap, up to an @end that is 1 for the last interval or dispatch. */
struct sheet_point {
	double value;
	double end;
};

/**
 * struct sheet_row - a row
 * @label: as its file has it
 * @name: the same for JSON
 * @unit: perhaps empty
 * @description: or NULL
 * @gloss: as in struct panel_row
 * @featured: likewise
 * @cells: a struct sheet_cell for each column
 * @points: its first formula over time, as struct sheet_point; or NULL
 */
struct sheet_row {
	char *label;
	char *name;
	char *unit;
	char *description;
	const char *gloss;
	bool featured;
	GArray *cells;
	GArray *points;
};

/**
 * struct sheet - a table on one GPU
 * @gpu: that GPU
 * @panel: the title of its panel, if it is the panel's first table; otherwise NULL
 * @head: the table's id, title, heading and columns, as they are to be shown
 * @rows: each struct sheet_row
 * @note: what it leaves out, or NULL
 */
struct sheet {
	const struct run_gpu *gpu;
	char *panel;
	struct panel_table *head;
	GPtrArray *rows;
	char *note;
};

/**
 * struct report - evaluated panels
 * @run: their counts
 * @flags: how they were evaluated
 * @sheets: each struct sheet, by GPU
 * @heads: a list of one panel, which owns the sheets' heads
 */
struct report {
	const struct run *run;
	enum report_flags flags;
	GPtrArray *sheets;
	GPtrArray *heads;
};

struct sheet *sheet_add(struct report *report, const struct run_gpu *gpu, unsigned int id,
			const char *title);
struct sheet_row *sheet_add_row(struct sheet *sheet, const char *label);
void sheet_add_number(struct sheet_row *row, double number);
void sheet_add_text(struct sheet_row *row, const char *text);

#define sheet_column(sheet, i) (&g_array_index((sheet)->head->columns, struct panel_column, i))
#define sheet_cell(row, i)     (&g_array_index((row)->cells, struct sheet_cell, i))

/* Fills in one of Omniperf's raw tables. */
void listing_fill(struct sheet *sheet, const char *file, bool is_dump);

/* What the text and the page share. */

/* A number to about four digits, or all those of its whole part. */
char *sheet_format_number(double number);
/* Empty for all of the time. */
char *sheet_format_coverage(double coverage);
/* Such as "GPU 0 (gfx90a), 3 dispatches". */
char *sheet_describe_gpu(const struct run *run, const struct run_gpu *gpu);

/*
 * The strings of a table: the header, then each row; each is a vector. The unit, the
 * coverage and the gloss are columns where any row has one. @numeric tells which are numbers.
 * A cell that was not measured is "[N]", for the Nth string of @reasons.
 */
GPtrArray *sheet_grid(const struct sheet *sheet, GByteArray *numeric, GPtrArray *reasons);

#endif /* REPORT_SHEET_H */
