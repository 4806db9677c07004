/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The inside of a report: tables of values, ready to print. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include <eval/noise.h>

#include "report.h"

/* The table of a group's Dispatches and Duration. */
#define GROUP_TABLE 9

/* The most points of a time line; more rows than that are averaged. */
#define SHEET_MAX_POINTS 120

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
 * @words: likewise
 * @is_measured: REPORT_ONLY_MEASURED keeps it
 * @cells: a struct value for each column
 * @each: with REPORT_WIDE, the struct column behind each cell that has a value for each dispatch
 * @noises: with REPORT_NOISE, the struct noise of its first so many cells; or NULL
 * @points: its first formula over time, as struct sheet_point; or NULL
 */
struct sheet_row {
	const char *label;
	const char *name;
	const char *unit;
	const char *description;
	const char *gloss;
	bool featured;
	const char *const *words;
	bool is_measured;
	GArray *cells;
	GPtrArray *each;
	GArray *noises;
	GArray *points;
};

/**
 * struct sheet - a table on one GPU; its strings, and those of its rows, belong to @frame
 * @gpu: that GPU
 * @frame: the counts that it is made from
 * @group: the name of the group of dispatches that it is about, or NULL
 * @by: what that is the name of, or BY_NOTHING
 * @is_first: it is the first of its group
 * @is_unattributed: that group is the work outside any dispatch
 * @has_names: its rows are events and metrics, which mean the same in every such table
 * @id: its number
 * @title: perhaps empty
 * @panel: the title of its panel, if it is the panel's first table; otherwise NULL
 * @heading: of the rows' labels
 * @columns: each struct panel_column, as it is to be shown
 * @rows: each struct sheet_row
 * @note: what it leaves out, or NULL
 */
struct sheet {
	const struct run_gpu *gpu;
	const struct frame *frame;
	const char *group;
	enum label by;
	bool is_first;
	bool is_unattributed;
	bool has_names;
	unsigned int id;
	const char *title;
	const char *panel;
	const char *heading;
	GArray *columns;
	GPtrArray *rows;
	const char *note;
};

struct sheet *sheet_add(struct report *report, const struct run_gpu *gpu, unsigned int id);
void sheet_add_column(struct sheet *sheet, enum panel_column_kind kind, const char *label,
		      const char *unit);
struct sheet_row *sheet_add_row(struct sheet *sheet, const char *label);
/* The same with the name, unit and description that a panel's row has in @scope. */
struct sheet_row *sheet_begin_row(struct sheet *sheet, const struct scope *scope,
				  const struct panel_table *table, const struct panel_row *from);
/* Adds to the last row. */
void sheet_add_cell(struct sheet *sheet, struct value value);
#define sheet_add_text(sheet, string) \
	sheet_add_cell(sheet, (struct value){ .text = string, .coverage = 1 })

#define sheet_column(sheet, i) (&g_array_index((sheet)->columns, struct panel_column, i))
#define sheet_cell(row, i)     (&g_array_index((row)->cells, struct value, i))

/* The reason of a cell that is to be shown blank. */
extern const char *const sheet_empty;
/* The same for one that JSON leaves out too. */
extern const char *const sheet_no_cell;

/* Calls @visit for each cell of the report that is not just text. */
typedef void cell_visitor(const struct sheet *sheet, const struct sheet_row *row,
			  const struct panel_column *column, const struct value *value, void *data);
void report_each_cell(const struct report *report, cell_visitor *visit, void *data);

/* Fills in one of Omniperf's raw tables. */
void listing_fill(struct sheet *sheet, const struct frame *frame, const char *file);

void ranking_print_text(const struct ranking *ranking, unsigned int nr_shown, unsigned int width,
			FILE *out);
void ranking_print_json(const struct ranking *ranking, FILE *out);
/* The columns that valid UTF-8 takes on a terminal. */
unsigned int text_width(const char *text);
/* An integer, if it is whole. */
struct json_t *sheet_json_number(double number);

/* What the text and the page share. */

/* The rows that a time line runs over. */
#define sheet_time_line(gpu) \
	(frame_has_dispatches((gpu)->counts) ? (gpu)->counts : (gpu)->intervals)

/* A number to about four digits, or all those of its whole part. */
char *sheet_format_number(double number);
/* Empty for all of the time. */
char *sheet_format_coverage(double coverage);
/* Why a value is absent, or what it may hold besides its own work; otherwise NULL. */
char *sheet_format_mark(const struct value *value);
/* The id in the label of a process, or NaN. @process may be NULL. */
double sheet_pid_of(const char *process);
/* Such as "Kernel add(float*)". */
char *sheet_describe_group(const struct sheet *sheet);
/* Such as "GPU 0 (gfx90a), 3 dispatches". */
char *sheet_describe_gpu(const struct run_gpu *gpu, const struct frame *frame);

/*
 * The strings of a table: the header, then each row; each is a vector. The unit, the
 * coverage and the gloss are columns where any row has one. @numeric tells which are numbers.
 * A cell that was not measured is "[N]", and one in doubt ends so, for the Nth string of
 * @footnotes, a string_list_new().
 */
GPtrArray *sheet_grid(const struct sheet *sheet, GByteArray *numeric, GPtrArray *footnotes);

/* That table and its footnotes, as text. */
void sheet_print_rows(const struct sheet *sheet, FILE *out);

#endif /* REPORT_SHEET_H */
