// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A report as text, and as JSON lines. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "sheet.h"

/* A longer cell, such as a kernel's name, pushes its row to the right. */
#define MAX_COLUMN_WIDTH 60

unsigned int text_width(const char *text)
{
	unsigned int width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
	}
	return width;
}

/* Names come from files, and must not steer the terminal. */
void print_line(FILE *out, const char *format, ...)
{
	g_autofree char *clean = NULL;
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	clean = printable(g_strchomp(text));
	fprintf(out, "%s\n", clean);
}

void sheet_print_rows(const struct sheet *sheet, FILE *out)
{
	g_autoptr(GByteArray) numeric = g_byte_array_new();
	g_autoptr(GPtrArray) reasons = string_list_new();
	g_autoptr(GPtrArray) grid = sheet_grid(sheet, numeric, reasons);
	g_autofree unsigned int *widths = g_new0(unsigned int, numeric->len);
	char ***cells = (char ***)grid->pdata;

	for (unsigned int i = 0; i < grid->len; i++)
		for (unsigned int j = 0; j < numeric->len; j++)
			widths[j] = MAX(widths[j], MIN(text_width(cells[i][j]), MAX_COLUMN_WIDTH));
	for (unsigned int i = 0; i < grid->len; i++) {
		g_autoptr(GString) line = g_string_new(NULL);

		for (unsigned int j = 0; j < numeric->len; j++) {
			int pad = widths[j] - MIN(text_width(cells[i][j]), widths[j]);
			int before = numeric->data[j] ? pad : 0;

			g_string_append_printf(line, "  %*s%s%*s", before, "", cells[i][j],
					       pad - before, "");
		}
		print_line(out, "%s", line->str);
	}
	for (unsigned int i = 0; i < reasons->len; i++)
		print_line(out, "  [%u] %s", i + 1, (char *)reasons->pdata[i]);
}

static void print_sheet(const struct sheet *sheet, FILE *out)
{
	fputc('\n', out);
	if (sheet->is_first) {
		g_autofree char *title = sheet_describe_group(sheet);

		print_line(out, "%s", title);
	}
	if (sheet->panel && *sheet->panel)
		print_line(out, "%s", sheet->panel);
	if (*sheet->title || !sheet->panel)
		print_line(out, "%u %s", sheet->id, sheet->title);
	if (sheet->rows->len)
		sheet_print_rows(sheet, out);
	if (sheet->note)
		print_line(out, "  (%s)", sheet->note);
}

void report_print_text(const struct report *report, FILE *out)
{
	struct sheet **sheet = (struct sheet **)report->sheets->pdata;
	unsigned int next = 0;
	bool has_begun = false;

	for_each_item(const struct run_gpu, gpu, report->run->gpus) {
		const struct ranking *ranking = report_ranking(report, gpu);
		g_autofree char *title = NULL;

		if (!ranking && (next == report->sheets->len || sheet[next]->gpu != gpu))
			continue;
		title = sheet_describe_gpu(gpu, run_frame(gpu, report->period));
		fputs(has_begun ? "\n" : "", out);
		has_begun = true;
		print_line(out, "%s", title);
		if (ranking)
			ranking_print_text(ranking, report->nr_ranked, report->width, out);
		for (; next < report->sheets->len && sheet[next]->gpu == gpu; next++)
			print_sheet(sheet[next], out);
	}
}

struct printer {
	FILE *out;
	double time;
};

json_t *sheet_json_number(double number)
{
	return number == rint(number) && fabs(number) < 0x1p53 ? json_integer(number) :
								 json_real(number);
}

static void print_cell(const struct sheet *sheet, const struct sheet_row *row,
		       const struct panel_column *column, const struct value *cell, void *data)
{
	const struct printer *printer = data;
	json_t *value = cell->reason ? json_null() :
			cell->text   ? json_string(cell->text) :
				       sheet_json_number(cell->number);
	json_t *line = json_pack("{so* ss so ss* ss si so ss* ss* ss* si ss ss}", "time",
				 printer->time < 0 ? NULL : json_real(printer->time), "name",
				 row->name, "value", value, "reason", cell->reason, "unit",
				 column->unit ?: row->unit, "gpu", sheet->gpu->number, "coverage",
				 sheet_json_number(cell->coverage), "missed", cell->missed, "doubt",
				 cell->doubt, "others", cell->others, "table", sheet->id, "column",
				 column->label, "row", row->label);

	if (sheet->by != BY_NOTHING)
		json_object_set_new(line, label_names[sheet->by], json_string(sheet->group));
	if (sheet->by == LABEL_PROCESS && !isnan(sheet_pid_of(sheet->group)))
		json_object_set_new(line, "pid", sheet_json_number(sheet_pid_of(sheet->group)));
	if (sheet->is_unattributed)
		json_object_set_new(line, "unattributed", json_true());
	json_dumpf(line, printer->out, 0);
	fputc('\n', printer->out);
	json_decref(line);
}

void report_print_json(const struct report *report, double time, FILE *out)
{
	struct printer printer = { out, time };

	report_each_cell(report, print_cell, &printer);
	for_each_item(const struct ranking, ranking, report->rankings)
		ranking_print_json(ranking, out);
}
