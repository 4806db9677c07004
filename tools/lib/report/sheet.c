// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Building the tables of a report, and turning them into strings. */
#include <math.h>
#include <string.h>

#include "sheet.h"

const char *const sheet_empty = "the panel leaves this cell empty";
const char *const sheet_no_cell = "there is no such value";

static void free_row(void *data)
{
	struct sheet_row *row = data;

	g_array_unref(row->cells);
	g_ptr_array_unref(row->each);
	g_clear_pointer(&row->noises, g_array_unref);
	g_clear_pointer(&row->points, g_array_unref);
	g_free(row);
}

static void free_sheet(void *data)
{
	struct sheet *sheet = data;

	g_array_unref(sheet->columns);
	g_ptr_array_unref(sheet->rows);
	g_free(sheet);
}

struct report *report_new(const struct run *run, enum period period, enum report_flags flags)
{
	struct report report = { run,
				 period,
				 flags,
				 g_ptr_array_new_with_free_func(free_sheet),
				 g_ptr_array_new_with_free_func((GDestroyNotify)ranking_free),
				 .nr_ranked = RANKING_ALL,
				 .width = REPORT_WIDTH,
				 .cells = frame_new() };

	return g_memdup2(&report, sizeof(report));
}

void report_free(struct report *report)
{
	g_ptr_array_unref(report->sheets);
	g_ptr_array_unref(report->rankings);
	frame_free(report->cells);
	g_free(report);
}

const struct ranking *report_ranking(const struct report *report, const struct run_gpu *gpu)
{
	for_each_item(const struct ranking, ranking, report->rankings)
		if (ranking->gpu == gpu)
			return ranking;
	return NULL;
}

struct sheet *sheet_add(struct report *report, const struct run_gpu *gpu, unsigned int id)
{
	struct sheet *sheet = g_new0(struct sheet, 1);

	sheet->gpu = gpu;
	sheet->frame = run_frame(gpu, report->period);
	sheet->by = BY_NOTHING;
	sheet->id = id;
	sheet->columns = g_array_new(false, false, sizeof(struct panel_column));
	sheet->rows = g_ptr_array_new_with_free_func(free_row);
	g_ptr_array_add(report->sheets, sheet);
	return sheet;
}

void sheet_add_column(struct sheet *sheet, enum panel_column_kind kind, const char *label,
		      const char *unit)
{
	struct panel_column column = { kind, (char *)frame_string(sheet->frame, label), unit };

	g_array_append_val(sheet->columns, column);
}

struct sheet_row *sheet_add_row(struct sheet *sheet, const char *label)
{
	struct sheet_row *row = g_new0(struct sheet_row, 1);

	row->label = frame_string(sheet->frame, label);
	row->name = row->label;
	row->unit = "";
	row->cells = g_array_new(false, false, sizeof(struct value));
	row->each = g_ptr_array_new();
	g_ptr_array_add(sheet->rows, row);
	return row;
}

void sheet_add_cell(struct sheet *sheet, struct value value)
{
	struct sheet_row *row = sheet->rows->pdata[sheet->rows->len - 1];

	value.text = frame_string(sheet->frame, value.text);
	if (value.reason)
		value = (struct value){ .reason = value.reason };
	g_array_append_val(row->cells, value);
}

void report_each_cell(const struct report *report, cell_visitor *visit, void *data)
{
	for_each_item(const struct sheet, sheet, report->sheets)
		for_each_item(const struct sheet_row, row, sheet->rows)
			for (unsigned int i = 0; i < row->cells->len; i++)
				if (sheet_column(sheet, i)->kind != PANEL_TEXT &&
				    sheet_cell(row, i)->reason != sheet_no_cell)
					visit(sheet, row, sheet_column(sheet, i),
					      sheet_cell(row, i), data);
}

char *sheet_format_number(double number)
{
	double size = fabs(number);

	if (size >= 1e15 || (size && size < 1))
		return g_strdup_printf("%.3g", number);
	return g_strdup_printf("%.*f", number == rint(number) || size >= 10000 ? 0 : 2, number);
}

double sheet_pid_of(const char *process)
{
	guint64 pid = process && g_ascii_isdigit(*process) ? g_ascii_strtoull(process, NULL, 10) :
							     G_MAXUINT64;

	return pid <= G_MAXINT ? (double)pid : NAN;
}

char *sheet_describe_group(const struct sheet *sheet)
{
	const char *label = label_names[sheet->by];

	if (sheet->is_unattributed)
		return g_strdup("Unattributed: work outside any dispatch");
	if (!label)
		return g_strdup("All dispatches");
	return g_strdup_printf("%c%s %s", g_ascii_toupper(*label), label + 1, sheet->group);
}

char *sheet_describe_gpu(const struct run_gpu *gpu, const struct frame *frame)
{
	double ns = frame_time(frame, FRAME_END, 0) - frame_time(frame, FRAME_START, 0);
	const char *chip = run_property(gpu, "gpu_arch");
	GString *text = g_string_new(NULL);

	g_string_printf(text, "GPU %u", gpu->number);
	if (chip)
		g_string_append_printf(text, " (%s)", chip);
	if (frame_has_dispatches(frame))
		g_string_append_printf(text, ", %zu dispatch%s", frame->nr_rows,
				       frame->nr_rows == 1 ? "" : "es");
	else if (!isnan(ns))
		g_string_append_printf(text, ", %.3f s", ns / 1e9);
	return g_string_free(text, false);
}

char *sheet_format_mark(const struct value *value)
{
	if (value->reason)
		return g_strconcat("no value: ", value->reason, NULL);
	if (!value->others)
		return value->doubt ? g_strconcat("in doubt: ", value->doubt, NULL) : NULL;
	return g_strconcat("may hold the work of ", value->others,
			   value->doubt ? "; in doubt: " : NULL, value->doubt, NULL);
}

static char *format_cell(const struct value *cell, GPtrArray *footnotes, GHashTable *numbers)
{
	g_autofree char *text = cell->reason	     ? g_strdup("") :
				g_strdup(cell->text) ?:
						       sheet_format_number(cell->number);
	g_autofree char *mark = cell->reason == sheet_empty || cell->reason == sheet_no_cell ?
					NULL :
					sheet_format_mark(cell);

	if (!mark)
		return g_steal_pointer(&text);
	if (!g_hash_table_contains(numbers, mark)) {
		g_ptr_array_add(footnotes, g_strdup(mark));
		g_hash_table_insert(numbers, footnotes->pdata[footnotes->len - 1],
				    GUINT_TO_POINTER(footnotes->len));
	}
	return g_strdup_printf("%s%s[%u]", text, *text ? " " : "",
			       GPOINTER_TO_UINT(g_hash_table_lookup(numbers, mark)));
}

static double coverage_of(const struct sheet_row *row)
{
	double coverage = 1;

	for_each_element(const struct value, cell, row->cells)
		if (!cell->reason)
			coverage = MIN(coverage, cell->coverage);
	return coverage;
}

/* Never 100% for a value that was scaled, nor 0% for one that was measured. */
char *sheet_format_coverage(double coverage)
{
	if (coverage >= 1)
		return g_strdup("");
	return coverage < 0.01 ? g_strdup("<1%") :
				 g_strdup_printf("%.0f%%", MIN(100 * coverage, 99));
}

static void add_heading(GPtrArray *line, GByteArray *numeric, const char *label, guint8 is_number)
{
	g_ptr_array_add(line, g_strdup(label));
	g_byte_array_append(numeric, &is_number, 1);
}

static void end_line(GPtrArray *grid, GPtrArray *line)
{
	g_ptr_array_add(line, NULL);
	g_ptr_array_add(grid, g_ptr_array_steal(line, NULL));
}

GPtrArray *sheet_grid(const struct sheet *sheet, GByteArray *numeric, GPtrArray *footnotes)
{
	GPtrArray *grid = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) line = g_ptr_array_new();
	bool has_unit = false, is_scaled = false, has_gloss = false;

	for_each_item(const struct sheet_row, row, sheet->rows) {
		has_unit |= !!*row->unit;
		is_scaled |= coverage_of(row) < 1;
		has_gloss |= !!row->gloss;
	}
	add_heading(line, numeric, sheet->heading ?: "", false);
	for_each_element(const struct panel_column, column, sheet->columns)
		add_heading(line, numeric, column->label, column->kind != PANEL_TEXT);
	if (has_unit)
		add_heading(line, numeric, "Unit", false);
	if (is_scaled)
		add_heading(line, numeric, "Coverage", true);
	if (has_gloss)
		add_heading(line, numeric, "Meaning", false);
	end_line(grid, line);

	for_each_item(const struct sheet_row, row, sheet->rows) {
		g_ptr_array_add(line, g_strdup(row->label));
		for (unsigned int j = 0; j < row->cells->len; j++)
			g_ptr_array_add(line, format_cell(sheet_cell(row, j), footnotes, numbers));
		if (has_unit)
			g_ptr_array_add(line, g_strdup(row->unit));
		if (is_scaled)
			g_ptr_array_add(line, sheet_format_coverage(coverage_of(row)));
		if (has_gloss)
			g_ptr_array_add(line, g_strdup(row->gloss ?: ""));
		end_line(grid, line);
	}
	return grid;
}
