// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tables of Omniperf's panels that only show a file. */
#include <math.h>
#include <string.h>

#include "sheet.h"

#define MAX_ROWS 1000

/**
 * struct ranking - the kernels of a dump, of which there may be millions
 * @frame: the dump
 * @start: its column of that name, or NULL
 * @end: likewise
 * @totals: the time of each kernel; NaN if any of its dispatches has none
 * @top: the kernels with the most time, in order
 * @nr_top: how many those are
 */
struct ranking {
	const struct frame *frame;
	const struct column *start;
	const struct column *end;
	double *totals;
	unsigned int top[MAX_ROWS];
	unsigned int nr_top;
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

static double duration_of(const struct ranking *ranking, size_t row)
{
	if (!ranking->start || !ranking->end)
		return NAN;
	return column_get(ranking->end, row) - column_get(ranking->start, row);
}

/* Of equals, the one that ran first stays ahead. */
static void rank(struct ranking *ranking, unsigned int kernel)
{
	unsigned int place = ranking->nr_top;

	while (place && fmax(ranking->totals[ranking->top[place - 1]], 0) < ranking->totals[kernel])
		place--;
	if (place == MAX_ROWS)
		return;
	ranking->nr_top = MIN(ranking->nr_top + 1, MAX_ROWS);
	memmove(ranking->top + place + 1, ranking->top + place,
		(ranking->nr_top - 1 - place) * sizeof(*ranking->top));
	ranking->top[place] = kernel;
}

/* An array of durations for each of the top kernels. */
static GHashTable *gather_durations(const struct ranking *ranking)
{
	GHashTable *all = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

	for (unsigned int i = 0; i < ranking->nr_top; i++)
		g_hash_table_insert(all, GUINT_TO_POINTER(ranking->top[i]),
				    g_array_new(false, false, sizeof(double)));
	for (size_t row = 0; row < ranking->frame->nr_rows; row++) {
		unsigned int kernel = column_get(ranking->frame->kernel_ids, row);
		GArray *durations = g_hash_table_lookup(all, GUINT_TO_POINTER(kernel));
		double ns = duration_of(ranking, row);

		if (durations)
			g_array_append_val(durations, ns);
	}
	return all;
}

static void add_kernel(struct sheet_row *row, GArray *durations, double sum, double total)
{
	sheet_add_number(row, durations->len);
	sheet_add_number(row, sum);
	sheet_add_number(row, sum / durations->len);
	sheet_add_number(row,
			 isnan(sum) ? NAN : calc_median((double *)durations->data, durations->len));
	sheet_add_number(row, 100 * sum / total);
}

static void list_kernels(struct sheet *sheet, const struct frame *frame)
{
	static const char *const labels[] = { "Count", "Sum(ns)", "Mean(ns)", "Median(ns)", "Pct" };
	g_autofree double *totals = g_new0(double, frame->kernels->len);
	struct ranking ranking = {
		.frame = frame,
		.start = frame_find(frame, FRAME_START, NULL, NULL),
		.end = frame_find(frame, FRAME_END, NULL, NULL),
		.totals = totals,
	};
	g_autoptr(GHashTable) durations = NULL;
	double total = 0;

	for (size_t row = 0; row < frame->nr_rows; row++)
		totals[(size_t)column_get(frame->kernel_ids, row)] += duration_of(&ranking, row);
	for (unsigned int i = 0; i < frame->kernels->len; i++) {
		total += totals[i];
		rank(&ranking, i);
	}
	durations = gather_durations(&ranking);

	sheet->head->heading = g_strdup("Kernel");
	for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
		panel_add_column(sheet->head, PANEL_VALUE, labels[i], NULL);
	for (unsigned int i = 0; i < ranking.nr_top; i++) {
		unsigned int kernel = ranking.top[i];

		add_kernel(sheet_add_row(sheet, frame->kernels->pdata[kernel]),
			   g_hash_table_lookup(durations, GUINT_TO_POINTER(kernel)), totals[kernel],
			   total);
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
