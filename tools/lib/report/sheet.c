// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Building the tables of a report, and turning them into strings. */
#include <math.h>
#include <string.h>

#include "sheet.h"

static void clear_cell(void *data)
{
	struct sheet_cell *cell = data;

	g_free(cell->text);
	g_free(cell->reason);
}

static void free_row(void *data)
{
	struct sheet_row *row = data;

	g_free(row->label);
	g_free(row->name);
	g_free(row->unit);
	g_free(row->description);
	g_array_unref(row->cells);
	g_clear_pointer(&row->points, g_array_unref);
	g_free(row);
}

static void free_sheet(void *data)
{
	struct sheet *sheet = data;

	g_free(sheet->panel);
	g_ptr_array_unref(sheet->rows);
	g_free(sheet->note);
	g_free(sheet);
}

struct report *report_begin(const struct run *run, enum report_flags flags)
{
	struct report *report = g_new0(struct report, 1);

	report->run = run;
	report->flags = flags;
	report->sheets = g_ptr_array_new_with_free_func(free_sheet);
	report->heads = panel_new_list();
	panel_add(report->heads, NULL, NULL);
	return report;
}

void report_free(struct report *report)
{
	g_ptr_array_unref(report->sheets);
	g_ptr_array_unref(report->heads);
	g_free(report);
}

struct sheet *sheet_add(struct report *report, const struct run_gpu *gpu, unsigned int id,
			const char *title)
{
	struct sheet *sheet = g_new0(struct sheet, 1);

	sheet->gpu = gpu;
	sheet->head = panel_add_table(report->heads->pdata[0], id, title, CALC_NAME);
	sheet->rows = g_ptr_array_new_with_free_func(free_row);
	g_ptr_array_add(report->sheets, sheet);
	return sheet;
}

struct sheet_row *sheet_add_row(struct sheet *sheet, const char *label)
{
	struct sheet_row *row = g_new0(struct sheet_row, 1);

	row->label = g_strdup(label);
	row->name = g_strdup(label);
	row->unit = g_strdup("");
	row->cells = g_array_new(false, false, sizeof(struct sheet_cell));
	g_array_set_clear_func(row->cells, clear_cell);
	g_ptr_array_add(sheet->rows, row);
	return row;
}

void sheet_add_number(struct sheet_row *row, double number)
{
	struct sheet_cell cell = { .number = number, .coverage = isfinite(number) };

	cell.reason = isfinite(number) ? NULL : g_strdup("the dump's timestamps give no duration");
	g_array_append_val(row->cells, cell);
}

void sheet_add_text(struct sheet_row *row, const char *text)
{
	struct sheet_cell cell = { .text = g_strdup(text), .coverage = 1 };

	g_array_append_val(row->cells, cell);
}

static void visit_row(const struct sheet *sheet, const struct sheet_row *row,
		      void (*visit)(const struct report_cell *cell, void *data), void *data)
{
	for (unsigned int i = 0; i < row->cells->len; i++) {
		const struct panel_column *column = sheet_column(sheet, i);
		const struct sheet_cell *from = sheet_cell(row, i);
		struct report_cell cell = {
			.gpu = sheet->gpu->number,
			.table = sheet->head->id,
			.name = row->name,
			.row = row->label,
			.column = column->label,
			.unit = column->unit ?: row->unit,
			.value = from->number,
			.text = from->text,
			.coverage = from->coverage,
			.missed = from->missed,
			.reason = from->reason,
		};

		if (cell.reason && !*cell.reason)
			cell.reason = "the panel leaves this cell empty";
		if (column->kind != PANEL_TEXT)
			visit(&cell, data);
	}
}

bool report_is_empty(const struct report *report)
{
	return !report->sheets->len;
}

void report_each_cell(const struct report *report,
		      void (*visit)(const struct report_cell *cell, void *data), void *data)
{
	for (unsigned int i = 0; i < report->sheets->len; i++) {
		const struct sheet *sheet = report->sheets->pdata[i];

		for (unsigned int j = 0; j < sheet->rows->len; j++)
			visit_row(sheet, sheet->rows->pdata[j], visit, data);
	}
}

char *sheet_format_number(double number)
{
	double size = fabs(number);

	if (size >= 1e15 || (size && size < 1))
		return g_strdup_printf("%.3g", number);
	return g_strdup_printf("%.*f", number == rint(number) || size >= 10000 ? 0 : 2, number);
}

char *sheet_describe_gpu(const struct run *run, const struct run_gpu *gpu)
{
	const struct column *start = frame_find(gpu->counts, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(gpu->counts, FRAME_END, NULL, NULL);
	const char *chip = run_property(gpu, "gpu_arch");
	size_t nr_rows = gpu->counts->nr_rows;
	GString *text = g_string_new(NULL);

	g_string_printf(text, "GPU %u", gpu->number);
	if (chip)
		g_string_append_printf(text, " (%s)", chip);
	if (run->imported)
		g_string_append_printf(text, ", %zu dispatch%s", nr_rows, nr_rows == 1 ? "" : "es");
	else if (start && end)
		g_string_append_printf(text, ", %.3f s",
				       (column_get(end, 0) - column_get(start, 0)) / 1e9);
	return g_string_free(text, false);
}

static char *format_cell(const struct sheet_cell *cell, GPtrArray *reasons, GHashTable *numbers)
{
	if (!cell->reason)
		return g_strdup(cell->text) ?: sheet_format_number(cell->number);
	if (!*cell->reason)
		return g_strdup("");
	if (!g_hash_table_contains(numbers, cell->reason)) {
		g_ptr_array_add(reasons, cell->reason);
		g_hash_table_insert(numbers, cell->reason, GUINT_TO_POINTER(reasons->len));
	}
	return g_strdup_printf("[%u]",
			       GPOINTER_TO_UINT(g_hash_table_lookup(numbers, cell->reason)));
}

static double coverage_of(const struct sheet_row *row)
{
	double coverage = 1;

	for (unsigned int i = 0; i < row->cells->len; i++)
		if (!sheet_cell(row, i)->reason)
			coverage = MIN(coverage, sheet_cell(row, i)->coverage);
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

GPtrArray *sheet_grid(const struct sheet *sheet, GByteArray *numeric, GPtrArray *reasons)
{
	GPtrArray *grid = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) line = g_ptr_array_new();
	bool has_unit = false, is_scaled = false, has_gloss = false;

	for (unsigned int i = 0; i < sheet->rows->len; i++) {
		const struct sheet_row *row = sheet->rows->pdata[i];

		has_unit |= !!*row->unit;
		is_scaled |= coverage_of(row) < 1;
		has_gloss |= !!row->gloss;
	}
	add_heading(line, numeric, sheet->head->heading ?: "", false);
	for (unsigned int i = 0; i < sheet->head->columns->len; i++)
		add_heading(line, numeric, sheet_column(sheet, i)->label,
			    sheet_column(sheet, i)->kind != PANEL_TEXT);
	if (has_unit)
		add_heading(line, numeric, "Unit", false);
	if (is_scaled)
		add_heading(line, numeric, "Coverage", true);
	if (has_gloss)
		add_heading(line, numeric, "Meaning", false);
	end_line(grid, line);

	for (unsigned int i = 0; i < sheet->rows->len; i++) {
		const struct sheet_row *row = sheet->rows->pdata[i];

		g_ptr_array_add(line, g_strdup(row->label));
		for (unsigned int j = 0; j < row->cells->len; j++)
			g_ptr_array_add(line, format_cell(sheet_cell(row, j), reasons, numbers));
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
