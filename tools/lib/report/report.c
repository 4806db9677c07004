// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Evaluates panels, and fills the tables of a report. */
#include <math.h>

#include "sheet.h"

/* One of the columns that a formula is shown as. Each list ends with a NULL @reduce. */
struct summary {
	const char *label;
	calc_reducer *reduce;
};

static const struct summary box[] = {
	{ "Min", calc_min }, { "Q1", calc_q1 },	  { "Median", calc_median },
	{ "Q3", calc_q3 },   { "Max", calc_max }, {},
};
static const struct summary spread[] = { { "Avg", calc_mean },
					 { "Min", calc_min },
					 { "Max", calc_max },
					 {} };
static const struct summary single[] = { { NULL, calc_mean }, {} };

static const struct summary *summaries_of(const struct scope *scope,
					  const struct panel_table *table,
					  const struct panel_column *column)
{
	if (column->kind == PANEL_BOX)
		return box;
	return column->kind == PANEL_SUMMARY && frame_has_dispatches(scope->frame) &&
			       table->columns->len == 1 ?
		       spread :
		       single;
}

/* "Per kernel" would mislead where the whole run takes the place of one dispatch. */
static const char *put_norm(const struct scope *scope, const char *text)
{
	const char *norm = scope->norm == NORM_KERNEL && !frame_has_dispatches(scope->frame) ?
				   "run" :
				   norm_names[scope->norm];
	g_autofree char *per = g_strconcat("per ", norm, NULL);
	g_autofree char *variable = panel_replace(text ?: "", "$normUnit", per);
	g_autofree char *both = panel_replace(variable, "normUnit", norm);

	return frame_string(scope->frame, both);
}

static const char *why_no_number(const struct value *value, size_t nr_rows, const struct calc *calc)
{
	if (value->reason && isnan(value->number))
		return value->reason;
	for_each_element(const struct calc_step, step, calc->steps)
		if (nr_rows == 1 && step->op == CALC_DOWN && step->reduce == calc_deviation)
			return "a standard deviation needs two dispatches";
	return "undefined: a divisor is 0, or a condition leaves no value";
}

/* Returns whether the formula has a value. */
static bool add_cells(struct sheet *sheet, const struct scope *scope, const struct calc *calc,
		      enum panel_column_kind kind, const struct summary *summary)
{
	struct series series = eval_formula(scope, calc);
	size_t nr_rows = scope->frame->nr_rows;
	struct value cell = {};

	for (; summary->reduce; summary++) {
		cell = series.value;
		if (series.rows)
			cell.number = eval_reduce(series.rows, nr_rows, summary->reduce);
		/* This turns -0 into 0. */
		cell.number += 0.0;
		if (kind == PANEL_VALUE && series.rows && nr_rows > 1)
			cell.reason = "a value for each dispatch; reduce them, as with AVG()";
		else if (!cell.text && !isfinite(cell.number))
			cell.reason = why_no_number(&cell, nr_rows, calc);
		else
			cell.reason = NULL;
		sheet_add_cell(sheet, cell);
	}
	g_free(series.rows);
	return !cell.reason;
}

/* How far along its time line @row ends. Intervals differ in length; dispatches are set evenly. */
static double end_of(const struct frame *frame, size_t row)
{
	double origin = frame_time(frame, FRAME_START, 0);
	double length = frame_time(frame, FRAME_END, frame->nr_rows - 1) - origin;

	if (frame_has_dispatches(frame))
		return (row + 1.0) / frame->nr_rows;
	return CLAMP((frame_time(frame, FRAME_END, row) - origin) / MAX(length, 1), 0, 1);
}

static GArray *find_points(struct scope scope, const struct calc *calc)
{
	size_t nr_rows = sheet_time_line(scope.gpu)->nr_rows,
	       count = MIN(nr_rows, SHEET_MAX_POINTS);
	g_autofree double *rows = NULL;
	GArray *points;

	scope.frame = sheet_time_line(scope.gpu);
	scope.each_row = true;
	rows = nr_rows < 2 ? NULL : eval_formula(&scope, calc).rows;
	if (!rows)
		return NULL;
	points = g_array_new(false, false, sizeof(struct sheet_point));
	for (size_t i = 0; i < count; i++) {
		size_t first = i * nr_rows / count, end = (i + 1) * nr_rows / count;
		double mean = eval_reduce(rows + first, end - first, calc_mean);
		struct sheet_point point = { isfinite(mean) ? mean : NAN,
					     end_of(scope.frame, end - 1) };

		g_array_append_val(points, point);
	}
	return points;
}

/* "CPF Util" gives CPF_Util, and "Read (32B)" Read_32B. */
static const char *to_name(const struct frame *frame, const char *label)
{
	g_autoptr(GString) name = g_string_new(NULL);
	bool gap = false;

	for (; *label; label = g_utf8_next_char(label)) {
		gunichar c = g_utf8_get_char(label);

		if (g_unichar_isalnum(c)) {
			g_string_append(name, gap && name->len ? "_" : "");
			g_string_append_unichar(name, c);
		}
		gap = !g_unichar_isalnum(c);
	}
	return frame_string(frame, name->str);
}

static struct sheet_row *begin_row(struct sheet *sheet, const struct scope *scope,
				   const struct panel_table *table, const struct panel_row *from)
{
	struct sheet_row *row = sheet_add_row(sheet, from->name);
	const char *description = from->description, *unit = from->unit;
	struct catalog_match match;

	if (table->dialect == CALC_OMNIPERF)
		row->name = to_name(sheet->frame, from->name);
	if ((table->dialect == CALC_NAME || table->builtin) && scope->gpu->catalog &&
	    catalog_lookup(scope->gpu->catalog, from->name, &match, NULL)) {
		description = match.entry->description;
		unit = match.entry->unit;
	}
	row->unit = put_norm(scope, unit);
	row->description = frame_string(sheet->frame, description);
	row->gloss = from->gloss;
	row->featured = from->featured;
	return row;
}

/* The mean of dispatches that differ is neither word. */
static void put_words(struct sheet_row *row, const char *const *words)
{
	for_each_element(struct value, cell, row->cells)
		if (!cell->reason)
			cell->text = fmod(cell->number, 1) ? "mixed" : words[cell->number != 0];
}

static void add_row(const struct report *report, struct sheet *sheet, struct scope *scope,
		    const struct panel_table *table, const struct panel_row *from)
{
	struct sheet_row *row = begin_row(sheet, scope, table, from);
	bool measured = false, first = true;

	scope->level = from->level;
	for (unsigned int i = 0; i < table->columns->len; i++) {
		const struct panel_column *column = &g_array_index(table->columns,
								   struct panel_column, i);
		const struct summary *summary = summaries_of(scope, table, column);
		g_autoptr(GError) error = NULL;
		g_autoptr(Calc) calc = eval_cell_formula(table, from, i, &error);

		if (column->kind == PANEL_TEXT) {
			sheet_add_text(sheet, from->cells->pdata[i] ?: "");
		} else if (calc) {
			measured |= add_cells(sheet, scope, calc, column->kind, summary);
			if (first && report->flags & REPORT_TIME_LINES)
				row->points = find_points(*scope, calc);
			first = false;
		} else {
			const char *reason = frame_string(sheet->frame,
							  error ? error->message : from->reason);

			for (; summary->reduce; summary++)
				sheet_add_cell(sheet,
					       (struct value){ .reason = reason ?: sheet_empty });
		}
	}
	if (from->words)
		put_words(row, from->words);
	if (!measured && report->flags & REPORT_ONLY_MEASURED)
		g_ptr_array_set_size(sheet->rows, sheet->rows->len - 1);
}

static void fill(const struct report *report, struct sheet *sheet, struct scope *scope,
		 const struct panel_table *table)
{
	g_autoptr(GPtrArray) rows = eval_table_rows(scope, table, &sheet->note);

	sheet->heading = frame_string(sheet->frame, table->heading) ?: "Metric";
	for_each_element(const struct panel_column, column, table->columns)
		for (const struct summary *summary = summaries_of(scope, table, column);
		     summary->reduce; summary++)
			sheet_add_column(sheet, column->kind, summary->label ?: column->label,
					 column->unit);
	for_each_item(const struct panel_row, row, rows)
		add_row(report, sheet, scope, table, row);
}

void report_add(struct report *report, const struct run_gpu *gpu, const GPtrArray *panels,
		enum norm norm)
{
	for_each_item(const struct panel, panel, panels) {
		for_each_item(const struct panel_table, table, panel->tables) {
			struct sheet *sheet = sheet_add(report, gpu, table->id);
			struct scope scope = { gpu, sheet->frame, norm ?: panel->norm,
					       .labels = table->labels };

			sheet->title = put_norm(&scope, table->title);
			if (table == panel->tables->pdata[0])
				sheet->panel = frame_string(sheet->frame, panel->title);
			if (table->listing)
				listing_fill(sheet, table->listing);
			else
				fill(report, sheet, &scope, table);
			if (!sheet->rows->len && report->flags & REPORT_ONLY_MEASURED)
				g_ptr_array_set_size(report->sheets, report->sheets->len - 1);
		}
	}
}
