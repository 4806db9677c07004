// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tables of Omniperf's panels that only show a file. */
#include <math.h>
#include <string.h>

#include "sheet.h"

#define MAX_ROWS 1000

static void list_properties(struct sheet *sheet)
{
	sheet->heading = "Property";
	sheet_add_column(sheet, PANEL_TEXT, "Info", NULL);
	for_each_item(const struct run_property, property, sheet->gpu->properties) {
		sheet_add_row(sheet, property->name);
		sheet_add_text(sheet, property->text);
	}
}

/* Returns how many of @nr_rows are shown. */
static size_t cut_short(struct sheet *sheet, size_t nr_rows)
{
	if (nr_rows > MAX_ROWS)
		sheet->note = frame_printf(sheet->frame, "the first %d of %zu", MAX_ROWS, nr_rows);
	return MIN(nr_rows, MAX_ROWS);
}

static unsigned int kernel_of(const struct frame *frame, size_t row)
{
	return column_get(frame->label_ids[LABEL_KERNEL], row);
}

static void list_dispatches(struct sheet *sheet, const struct frame *frame)
{
	size_t nr_shown = cut_short(sheet, frame->nr_rows);

	sheet->heading = "Dispatch";
	sheet_add_column(sheet, PANEL_TEXT, "Kernel", NULL);
	for (size_t row = 0; row < nr_shown; row++) {
		sheet_add_row(sheet, exact_text(column_get(frame->dispatch_ids, row)));
		sheet_add_text(sheet, frame_label(frame, LABEL_KERNEL, row));
	}
}

/* @total is NaN if any of its dispatches has no time. Only those shown get @durations. */
struct kernel {
	const char *name;
	double total;
	GArray *durations;
};

static int most_time_first(const void *first, const void *second)
{
	double a = fmax((*(struct kernel *const *)first)->total, 0);
	double b = fmax((*(struct kernel *const *)second)->total, 0);

	return (a < b) - (a > b);
}

static void add_number(struct sheet *sheet, double number)
{
	const char *reason = isfinite(number) ? NULL : "the dump's timestamps give no duration";

	sheet_add_cell(sheet, (struct value){ .number = number, .reason = reason, .coverage = 1 });
}

static void add_kernel(struct sheet *sheet, const struct kernel *kernel, double total)
{
	unsigned int count = kernel->durations->len;
	double sum = kernel->total;

	sheet_add_row(sheet, kernel->name);
	add_number(sheet, count);
	add_number(sheet, sum);
	add_number(sheet, sum / count);
	add_number(sheet, isnan(sum) ? NAN : calc_median((double *)kernel->durations->data, count));
	add_number(sheet, 100 * sum / total);
}

static double duration_of(const struct column *start, const struct column *end, size_t row)
{
	return start && end ? column_get(end, row) - column_get(start, row) : NAN;
}

static void list_kernels(struct sheet *sheet, const struct frame *frame)
{
	static const char *const labels[] = { "Count", "Sum(ns)", "Mean(ns)", "Median(ns)", "Pct" };
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	const GPtrArray *names = frame->labels[LABEL_KERNEL]->list;
	g_autofree struct kernel *kernels = g_new0(struct kernel, names->len);
	g_autoptr(GPtrArray) top = g_ptr_array_new();
	double total = 0;

	for (size_t row = 0; row < frame->nr_rows; row++)
		kernels[kernel_of(frame, row)].total += duration_of(start, end, row);
	for (unsigned int i = 0; i < names->len; i++) {
		kernels[i].name = names->pdata[i];
		total += kernels[i].total;
		g_ptr_array_add(top, &kernels[i]);
	}
	/* The sort is stable: of equals, the one that ran first stays ahead. */
	g_ptr_array_sort(top, most_time_first);
	g_ptr_array_set_size(top, cut_short(sheet, top->len));
	for_each_item(struct kernel, kernel, top)
		kernel->durations = g_array_new(false, false, sizeof(double));
	for (size_t row = 0; row < frame->nr_rows; row++) {
		double ns = duration_of(start, end, row);

		if (kernels[kernel_of(frame, row)].durations)
			g_array_append_val(kernels[kernel_of(frame, row)].durations, ns);
	}

	sheet->heading = "Kernel";
	for (size_t i = 0; i < ARRAY_SIZE(labels); i++)
		sheet_add_column(sheet, PANEL_VALUE, labels[i], NULL);
	for_each_item(struct kernel, kernel, top) {
		add_kernel(sheet, kernel, total);
		g_array_unref(kernel->durations);
	}
}

void listing_fill(struct sheet *sheet, const struct frame *frame, const char *file)
{
	if (!strcmp(file, "sysinfo.csv"))
		list_properties(sheet);
	else if (!frame_has_dispatches(frame))
		sheet->note = "a GPU's counters do not see kernels or dispatches";
	else if (!strcmp(file, "pmc_kernel_top.csv"))
		list_kernels(sheet, frame);
	else if (!strcmp(file, "pmc_dispatch_info.csv"))
		list_dispatches(sheet, frame);
	else
		sheet->note = frame_printf(frame, "this table only shows the file %s", file);
}
