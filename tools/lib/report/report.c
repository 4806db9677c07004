// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Evaluates panels, and fills the tables of a report. */
#include <eval/means.h>
#include <math.h>
#include <run/estimate.h>
#include <string.h>

#include "sheet.h"

#define UNATTRIBUTED_TABLE 8
#define UNATTRIBUTED	   "(unattributed)"

/**
 * struct summary - one of the columns that a formula is shown as; a list ends with an empty one
 * @label: NULL for that of the panel's column
 * @reduce: gives it from the formula's value in each row
 * @is_total: it is the formula on a group's totals instead
 */
struct summary {
	const char *label;
	calc_reducer *reduce;
	bool is_total;
};

static bool is_summary(const struct summary *summary)
{
	return summary->reduce || summary->is_total;
}

/* clang-format off */
#define SPREAD { "Avg", calc_mean, false }, { "Min", calc_min, false }, { "Max", calc_max, false }
#define MEAN   { NULL, calc_mean, false }
#define TOTAL  { "Total", NULL, true }

static const struct summary box[] = {
	{ "Min", calc_min, false }, { "Q1", calc_q1, false }, { "Median", calc_median, false },
	{ "Q3", calc_q3, false }, { "Max", calc_max, false }, {}
};
static const struct summary spread[] = { SPREAD, {} };
static const struct summary spread_and_total[] = { SPREAD, TOTAL, {} };
static const struct summary single[] = { MEAN, {} };
static const struct summary single_and_total[] = { MEAN, TOTAL, {} };
static const struct summary only_total[] = { TOTAL, {} };
/* clang-format on */

/**
 * struct filling - a table being evaluated
 * @report: its report
 * @table: its formulas
 * @group: the dispatches that it is about, or NULL for the whole GPU
 * @summed: the dispatches that the column Total is about, or NULL for no such column
 * @scope: has their rows
 * @sheet: where the values go
 */
struct filling {
	struct report *report;
	const struct panel_table *table;
	struct dispatch_group *group;
	struct dispatch_group *summed;
	struct scope scope;
	struct sheet *sheet;
};

static bool keeps_each_row(const struct filling *filling)
{
	return filling->report->flags & REPORT_WIDE && !filling->group &&
	       frame_has_dispatches(filling->scope.frame);
}

static const struct summary *summaries_of(const struct filling *filling,
					  const struct panel_column *column)
{
	bool is_alone = filling->table->columns->len == 1;

	if (keeps_each_row(filling))
		return single;
	if (column->kind == PANEL_BOX)
		return box;
	if (column->kind != PANEL_SUMMARY || !frame_has_dispatches(filling->scope.frame))
		return single;
	if (!filling->summed)
		return is_alone ? spread : single;
	if (filling->report->flags & REPORT_WIDE)
		return only_total;
	return is_alone ? spread_and_total : single_and_total;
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
	return EVAL_UNDEFINED;
}

static struct value summarize(const struct series *series, size_t nr_rows, const struct calc *calc,
			      enum panel_column_kind kind, calc_reducer *reduce)
{
	struct value cell = series->value;

	if (series->rows)
		cell.number = eval_reduce(series->rows, nr_rows, reduce);
	/* This turns -0 into 0. */
	cell.number += 0.0;
	if (kind == PANEL_VALUE && series->rows && nr_rows > 1)
		cell.reason = "a value for each dispatch; reduce them, as with AVG()";
	else if (!cell.text && !isfinite(cell.number))
		cell.reason = why_no_number(&cell, nr_rows, calc);
	else
		cell.reason = NULL;
	return cell;
}

/* What a recorded run was to count is shown with its reason, even if it has no value at all. */
static bool is_worth_showing(const struct filling *filling, const struct value *cell)
{
	const struct scope *scope = &filling->scope;

	return !cell->reason || (!scope->gpu->run->imported && frame_has_dispatches(scope->frame) &&
				 (filling->table->dialect == CALC_NAME ||
				  !strcmp(cell->reason, ESTIMATE_TOO_SELDOM)));
}

/* For the cell that comes next. */
static void add_noise(const struct filling *filling, struct sheet_row *row, const struct calc *calc)
{
	struct noise noise = eval_noise(&filling->scope, calc);

	row->noises = row->noises ?: g_array_new(false, true, sizeof(noise));
	g_array_set_size(row->noises, row->cells->len);
	g_array_append_val(row->noises, noise);
}

static void add_cells(const struct filling *filling, struct sheet_row *row, const struct calc *calc,
		      const struct panel_column *column)
{
	const struct summary *summaries = summaries_of(filling, column);
	const struct panel_table *table = filling->table;
	struct series series = SERIES_INIT;
	bool has_spread = true;

	if (summaries->reduce && (table->builtin || table->dialect == CALC_NAME))
		series = eval_with_means(&filling->scope, calc, &has_spread);
	else if (summaries->reduce)
		series = eval_formula(&filling->scope, calc);
	for (const struct summary *summary = summaries; is_summary(summary); summary++) {
		struct scope totals = filling->scope;
		struct value cell;

		if (summary->is_total) {
			totals.frame = group_totals(filling->summed);
			cell = eval_value(&totals, calc);
		} else if (!has_spread && summary->reduce != calc_mean) {
			cell = (struct value){ .reason = MEANS_ONLY };
		} else {
			cell = summarize(&series, filling->scope.frame->nr_rows, calc, column->kind,
					 summary->reduce);
		}
		row->is_measured |= is_worth_showing(filling, &cell);
		if (filling->report->flags & REPORT_NOISE && !cell.reason &&
		    column->kind != PANEL_BOX)
			add_noise(filling, row, calc);
		sheet_add_cell(filling->sheet, cell);
	}
	g_free(series.rows);
}

static void add_each_row(const struct filling *filling, struct sheet_row *row,
			 const struct calc *calc)
{
	struct frame *cells = filling->report->cells;
	struct column *each = frame_column(cells, count_text(cells->columns->len), NULL, 0);
	struct value cell = eval_cells(&filling->scope, calc, each);

	g_ptr_array_set_size(row->each, row->cells->len);
	g_ptr_array_add(row->each, each->nr_values || each->summary.reason ? each : NULL);
	row->is_measured |= is_worth_showing(filling, &cell);
	sheet_add_cell(filling->sheet, cell);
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

struct sheet_row *sheet_begin_row(struct sheet *sheet, const struct scope *scope,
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
	row->words = words;
	for_each_element(struct value, cell, row->cells)
		if (!cell->reason)
			cell->text = fmod(cell->number, 1) ? "mixed" : words[cell->number != 0];
}

static void add_row(struct filling *filling, const struct panel_row *from)
{
	const struct panel_table *table = filling->table;
	struct sheet *sheet = filling->sheet;
	struct sheet_row *row = sheet_begin_row(sheet, &filling->scope, table, from);
	bool wants_points = filling->report->flags & REPORT_TIME_LINES && !filling->group;

	filling->scope.level = from->level;
	for (unsigned int i = 0; i < table->columns->len; i++) {
		const struct panel_column *column = &g_array_index(table->columns,
								   struct panel_column, i);
		g_autoptr(GError) error = NULL;
		g_autoptr(Calc) calc = eval_cell_formula(table, from, i, &error);

		if (column->kind == PANEL_TEXT) {
			sheet_add_text(sheet, from->cells->pdata[i] ?: "");
		} else if (calc && keeps_each_row(filling)) {
			add_each_row(filling, row, calc);
		} else if (calc) {
			add_cells(filling, row, calc, column);
			if (wants_points)
				row->points = find_points(filling->scope, calc);
			wants_points = false;
		} else {
			const char *reason = frame_string(sheet->frame,
							  error ? error->message : from->reason);

			for (const struct summary *summary = summaries_of(filling, column);
			     is_summary(summary); summary++)
				sheet_add_cell(sheet,
					       (struct value){ .reason = reason ?: sheet_empty });
		}
	}
	if (from->words)
		put_words(row, from->words);
}

static void add_columns(const struct filling *filling)
{
	const GArray *columns = filling->table->columns;

	for_each_element(const struct panel_column, column, columns) {
		for (const struct summary *summary = summaries_of(filling, column);
		     is_summary(summary); summary++) {
			const char *label = summary->label ?: column->label;

			if (summary->is_total && columns->len > 1)
				label = frame_printf(filling->sheet->frame, "%s %s", column->label,
						     label);
			sheet_add_column(filling->sheet, column->kind, label, column->unit);
		}
	}
}

static void fill(struct filling *filling)
{
	const struct panel_table *table = filling->table;
	struct sheet *sheet = filling->sheet;
	g_autoptr(GPtrArray) rows = eval_table_rows(&filling->scope, table, &sheet->note);

	sheet->heading = frame_string(sheet->frame, table->heading) ?: "Metric";
	sheet->has_names = table->dialect == CALC_NAME || table->builtin || table->source;
	if (table->builtin && filling->summed && !filling->group && sheet->frame->nr_rows > 1 &&
	    !sheet->note)
		sheet->note = "Total is the figure for the run; Avg weighs all dispatches alike";
	add_columns(filling);
	for_each_item(const struct panel_row, row, rows)
		add_row(filling, row);
}

static struct filling begin_table(struct report *report, const struct run_gpu *gpu,
				  struct dispatch_group *group, const struct panel_table *table,
				  enum norm norm)
{
	struct sheet *sheet = sheet_add(report, gpu, table->id);
	struct scope scope = { gpu, group ? group_frame(group) : sheet->frame, norm,
			       .labels = table->labels };

	sheet->title = put_norm(&scope, table->title);
	if (group) {
		sheet->group = group->name;
		sheet->by = group->grouping->by;
	}
	return (struct filling){ report, table, group, group, scope, sheet };
}

/* A mean of ratios is no summary of a run, so our own tables also give the ratio of the sums. */
static bool wants_total(const struct report *report, const struct panel_table *table)
{
	return !(report->flags & REPORT_WIDE) &&
	       (table->builtin || table->source != TABLE_GIVEN ||
		(report->flags & REPORT_TOTALS && table->dialect == CALC_NAME));
}

static void add_panels(struct report *report, const struct run_gpu *gpu,
		       struct dispatch_group *group, const GPtrArray *panels, enum norm norm)
{
	g_autoptr(Grouping) whole = group ? NULL : grouping_new(gpu, BY_NOTHING);

	for_each_item(const struct panel, panel, panels) {
		for_each_item(const struct panel_table, table, panel->tables) {
			struct filling filling = begin_table(report, gpu, group, table,
							     norm ?: panel->norm);
			struct sheet *sheet = filling.sheet;

			if (whole && whole->groups->len && wants_total(report, table))
				filling.summed = whole->groups->pdata[0];
			if (table == panel->tables->pdata[0])
				sheet->panel = frame_string(sheet->frame, panel->title);
			if (!table->listing)
				fill(&filling);
			else if (!(report->flags & REPORT_WIDE))
				listing_fill(sheet, filling.scope.frame, table->listing);
			for_each_item(struct sheet_row, row, sheet->rows)
				row->is_measured |= !!table->listing;
		}
	}
}

static char *key_of(const struct sheet *sheet, const struct sheet_row *row)
{
	return g_strdup_printf("%u %s", sheet->id, row->label);
}

/* From sheet @first on, removes each row that has a value in no group, and then empty sheets. */
static void remove_unmeasured(struct report *report, unsigned int first)
{
	g_autoptr(GHashTable) measured = string_set_new();
	GPtrArray *sheets = report->sheets;

	if (!(report->flags & REPORT_ONLY_MEASURED))
		return;
	for (unsigned int i = first; i < sheets->len; i++)
		for_each_item(const struct sheet_row, row, ((struct sheet *)sheets->pdata[i])->rows)
			if (row->is_measured)
				g_hash_table_add(measured, key_of(sheets->pdata[i], row));
	for (unsigned int i = sheets->len; i-- > first;) {
		struct sheet *sheet = sheets->pdata[i];

		for (unsigned int j = sheet->rows->len; j--;) {
			g_autofree char *key = key_of(sheet, sheet->rows->pdata[j]);

			if (!g_hash_table_contains(measured, key))
				g_ptr_array_remove_index(sheet->rows, j);
		}
		if (!sheet->rows->len)
			g_ptr_array_remove_index(sheets, i);
	}
}

void report_add(struct report *report, const struct run_gpu *gpu, const GPtrArray *panels,
		enum norm norm)
{
	unsigned int first = report->sheets->len;

	add_panels(report, gpu, NULL, panels, norm);
	remove_unmeasured(report, first);
}

/* Makes @sheet, whose last column is the total, the one that begins a group. */
static void add_dispatches(struct sheet *sheet, size_t nr_dispatches)
{
	sheet->is_first = true;
	sheet->panel = "";
	sheet->heading = "Metric";
	sheet_add_row(sheet, "Dispatches")->is_measured = true;
	for (unsigned int i = 1; i < sheet->columns->len; i++)
		sheet_add_cell(sheet, (struct value){ .reason = sheet_no_cell });
	sheet_add_cell(sheet, (struct value){ .number = nr_dispatches, .coverage = 1 });
}

static struct sheet_row *add_duration(struct sheet *sheet)
{
	struct sheet_row *row = sheet_add_row(sheet, "Duration");

	row->unit = "ns";
	row->is_measured = true;
	return row;
}

static void add_group(struct report *report, struct dispatch_group *group, const GPtrArray *panels,
		      enum norm norm)
{
	const struct run_gpu *gpu = group->grouping->gpu;
	g_autoptr(Calc) duration = calc_parse(DURATION_FORMULA, CALC_OMNIPERF, NULL);
	g_autoptr(GPtrArray) owner = panel_new_list();
	const struct panel_table *table = panel_add_name_table(owner, GROUP_TABLE, NULL);
	struct filling filling = begin_table(report, gpu, group, table, NORM_KERNEL);

	add_columns(&filling);
	add_dispatches(filling.sheet, group->rows->len);
	add_cells(&filling, add_duration(filling.sheet), duration,
		  &g_array_index(table->columns, struct panel_column, 0));
	add_panels(report, gpu, group, panels, norm);
}

void report_add_group(struct report *report, struct dispatch_group *group, const GPtrArray *panels,
		      enum norm norm)
{
	unsigned int first = report->sheets->len;

	add_group(report, group, panels, norm);
	remove_unmeasured(report, first);
}

void report_add_groups(struct report *report, const struct run_gpu *gpu, enum label by,
		       const GPtrArray *panels, enum norm norm)
{
	g_autoptr(Grouping) grouping = grouping_new(gpu, by);
	unsigned int first = report->sheets->len;

	for_each_item(struct dispatch_group, group, grouping->groups) {
		add_group(report, group, panels, norm);
		group_release(group);
	}
	remove_unmeasured(report, first);
}

static bool has_work(const struct frame *frame)
{
	for_each_item(const struct column, column, frame->columns)
		if (!frame_is_attribute(column->name) && column_get(column, 0) > 0)
			return true;
	return false;
}

void report_add_unattributed(struct report *report, const struct run_gpu *gpu, enum label by)
{
	struct scope scope = { gpu, gpu->unattributed, .norm = NORM_KERNEL };
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	struct sheet *sheet;

	if (!has_work(scope.frame))
		return;
	sheet = sheet_add(report, gpu, UNATTRIBUTED_TABLE);
	sheet->title = "";
	sheet->group = UNATTRIBUTED;
	sheet->by = by;
	sheet->is_unattributed = true;
	sheet->has_names = true;
	sheet_add_column(sheet, PANEL_SUMMARY, "Total", NULL);
	add_dispatches(sheet, 0);
	add_duration(sheet);
	sheet_add_cell(sheet, (struct value){ .reason = "only dispatches are timed" });
	for_each_item(const struct column, column, scope.frame->columns) {
		g_autoptr(Calc) calc = calc_parse(column->name, CALC_NAME, NULL);

		if (!calc || frame_is_attribute(column->name) ||
		    !g_hash_table_add(seen, column->name))
			continue;
		sheet_add_row(sheet, column->name);
		sheet_add_cell(sheet, eval_value(&scope, calc));
	}
}
