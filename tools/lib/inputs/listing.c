// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tables of Omniperf's panels that only show a file. */
#include <math.h>
#include <string.h>

#include "sheet.h"

#define MAX_ROWS 1000

struct kernel {
	const char *name;
	size_t dispatches;
	double total;
	GArray *durations;
};

static void list_properties(struct sheet *sheet)
{
	sheet->head->heading = g_strdup("Property");
	panel_add_column(sheet->head, PANEL_TEXT, "Info", NULL);
	for (unsigned int i = 0; i < sheet->gpu->properties->len; i++) {
		const struct run_property *property = sheet->gpu->properties->pdata[i];

		sheet_add_text(sheet_add_row(sheet, property->name), property->text);
	}
}

static void note_cut(struct sheet *sheet, size_t nr_rows)
{
	if (nr_rows > MAX_ROWS)
		sheet->note = g_strdup_printf("the first %d of %zu", MAX_ROWS, nr_rows);
}

static void list_dispatches(struct sheet *sheet, const struct frame *frame)
{
	sheet->head->heading = g_strdup("Dispatch");
	panel_add_column(sheet->head, PANEL_TEXT, "Kernel", NULL);
	for (size_t row = 0; row < MIN(frame->nr_rows, MAX_ROWS); row++) {
		g_autofree char *id = g_strdup_printf("%.0f", column_get(frame->dispatch_ids, row));

		sheet_add_text(sheet_add_row(sheet, id),
			       frame->kernels->pdata[(size_t)column_get(frame->kernel_ids, row)]);
	}
	note_cut(sheet, frame->nr_rows);
}

static int compare_kernels(const void *a, const void *b)
{
	const struct kernel *first = a, *second = b;

	if (first->total != second->total)
		return first->total > second->total ? -1 : 1;
	return strcmp(first->name, second->name);
}

static void add_kernel(struct sheet *sheet, const struct kernel *kernel, double total)
{
	struct sheet_row *row = sheet_add_row(sheet, kernel->name);
	bool timed = kernel->durations && kernel->durations->len == kernel->dispatches;
	double sum = timed ? kernel->total : NAN;

	sheet_add_number(row, kernel->dispatches);
	sheet_add_number(row, sum);
	sheet_add_number(row, sum / kernel->dispatches);
	sheet_add_number(row, timed ? calc_median((double *)kernel->durations->data,
						  kernel->dispatches) :
				      NAN);
	sheet_add_number(row, 100 * sum / total);
}

static void list_kernels(struct sheet *sheet, const struct frame *frame)
{
	static const char *const labels[] = { "Count", "Sum(ns)", "Mean(ns)", "Median(ns)", "Pct" };
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	g_autofree struct kernel *kernels = g_new0(struct kernel, frame->kernels->len);
	double total = 0;

	for (size_t row = 0; row < frame->nr_rows; row++) {
		size_t index = column_get(frame->kernel_ids, row);
		double ns = start && end ? column_get(end, row) - column_get(start, row) : NAN;
		struct kernel *kernel = &kernels[index];

		kernel->name = frame->kernels->pdata[index];
		kernel->dispatches++;
		total += ns;
		if (isnan(ns))
			continue;
		kernel->durations = kernel->durations ?: g_array_new(false, false, sizeof(ns));
		g_array_append_val(kernel->durations, ns);
		kernel->total += ns;
	}
	qsort(kernels, frame->kernels->len, sizeof(*kernels), compare_kernels);

	sheet->head->heading = g_strdup("Kernel");
	for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
		panel_add_column(sheet->head, PANEL_VALUE, labels[i], NULL);
	for (unsigned int i = 0; i < frame->kernels->len; i++) {
		if (i < MAX_ROWS)
			add_kernel(sheet, &kernels[i], total);
		g_clear_pointer(&kernels[i].durations, g_array_unref);
	}
	note_cut(sheet, frame->kernels->len);
}

void listing_fill(struct sheet *sheet, const char *file, bool is_dump)
{
	if (!strcmp(file, "sysinfo.csv"))
		list_properties(sheet);
	else if (!is_dump)
		sheet->note = g_strdup("a GPU's counters do not see kernels or dispatches");
	else if (!strcmp(file, "pmc_kernel_top.csv"))
		list_kernels(sheet, sheet->gpu->counts);
	else if (!strcmp(file, "pmc_dispatch_info.csv"))
		list_dispatches(sheet, sheet->gpu->counts);
	else
		sheet->note = g_strdup_printf("this table only shows the file %s", file);
}
