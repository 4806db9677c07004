// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's summary of several GPUs, with a row for each. */
#include <math.h>
#include <string.h>

#include "html.h"

#define MAX_FIGURES 8

/* A column of the summary. @values has one for each GPU. */
struct figure {
	const char *label;
	const char *unit;
	struct value values[RUN_MAX_GPUS];
};

/* A value that is absent makes no column, but is kept for its reason if another GPU's does. */
static void set_figure(GPtrArray *figures, unsigned int place, const char *label, const char *unit,
		       const struct value *value, bool may_add)
{
	struct figure *figure = NULL;

	for_each_item(struct figure, known, figures)
		if (!strcmp(known->label, label) && !strcmp(known->unit, unit))
			figure = known;
	if (!figure && may_add && !value->reason && figures->len < MAX_FIGURES) {
		figure = g_new(struct figure, 1);
		figure->label = label;
		figure->unit = unit;
		for (size_t i = 0; i < ARRAY_SIZE(figure->values); i++)
			figure->values[i] = (struct value){
				.reason = "it is not counted or not defined on this GPU"
			};
		g_ptr_array_add(figures, figure);
	}
	if (figure && figure->values[place].reason)
		figure->values[place] = *value;
}

static void take_totals(GPtrArray *figures, unsigned int place, const struct ranked_kernel *all,
			bool may_add)
{
	const struct value calls = { .number = all->calls, .coverage = 1 };
	const struct level_use *levels = all->roofline.levels;

	set_figure(figures, place, "Kernel time", "ns", &all->time, may_add);
	set_figure(figures, place, "Dispatches", "", &calls, may_add);
	set_figure(figures, place, "Memory", "GB/s", &levels[LEVEL_HBM].bandwidth, may_add);
	set_figure(figures, place, "L2 hits", "%", &levels[LEVEL_L2].hit_rate, may_add);
	set_figure(figures, place, "Floating point", "GFLOP/s", &all->roofline.flops, may_add);
	set_figure(figures, place, "Vector busy", "%", &all->valu_busy, may_add);
	set_figure(figures, place, "Occupancy", "%", &all->occupancy, may_add);
}

/* Only a table of names means the same by a label on every chip and in every panel. */
static void take_rows(GPtrArray *figures, unsigned int place, const struct gpu_view *view,
		      bool featured, bool may_add)
{
	for_each_item(const struct sheet, sheet, view->report->sheets) {
		if (sheet->gpu != view->gpu || sheet->group || !sheet->has_names)
			continue;
		for_each_item(const struct sheet_row, row, sheet->rows)
			if (row->featured == featured && row->cells->len)
				set_figure(figures, place, row->label, row->unit,
					   sheet_cell(row, 0), may_add);
	}
}

static void take_figures(GPtrArray *figures, const GPtrArray *views, bool may_add)
{
	for (unsigned int i = 0; i < views->len; i++) {
		const struct gpu_view *view = views->pdata[i];

		if (view->ranking) {
			take_totals(figures, i, &view->all, may_add);
		} else if (!frame_has_dispatches(view->gpu->counts)) {
			take_rows(figures, i, view, true, may_add);
			take_rows(figures, i, view, false, may_add);
		}
	}
}

/* What a full bar stands for. */
static double whole_of(const struct figure *figure, unsigned int nr_gpus)
{
	double most = html_is_percent(figure->unit) ? 100 : 0;

	for (unsigned int i = 0; i < nr_gpus; i++)
		if (!figure->values[i].reason)
			most = fmax(most, figure->values[i].number);
	return most;
}

static void put_top_kernel(struct page *page, const struct gpu_view *view)
{
	const struct ranked_kernel *top = view->kernels->len ? view->kernels->pdata[0] : NULL;

	if (!top) {
		html_raw(page, view->gpu->counts->nr_rows ? "<td class='dim'>not ranked</td>" :
							    "<td class='dim'>no dispatch</td>");
		return;
	}
	html_put(page, "<td class='name'><a href='#g%u-k1'><code>%s</code></a> ", view->gpu->number,
		 html_label(view, top));
	html_put_limit(page, &top->verdict.limit);
	html_raw(page, "</td>");
}

void html_put_summary(struct page *page, const GPtrArray *views)
{
	g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func(g_free);
	bool has_kernels = false;

	take_figures(figures, views, true);
	take_figures(figures, views, false);
	for_each_item(const struct gpu_view, view, views)
		has_kernels |= view->kernels->len > 0;

	html_put(page,
		 "<h2>%u GPUs</h2>\n<div class='scroll'><table id='gpus'><thead><tr><th>GPU</th>",
		 views->len);
	html_raw(page, has_kernels ? "<th>First kernel, and its limit</th>" : "");
	for_each_item(const struct figure, figure, figures)
		html_put(page, "<th class='n'>%s</th>", figure->label);
	html_raw(page, "</tr></thead><tbody>\n");
	for (unsigned int i = 0; i < views->len; i++) {
		const struct gpu_view *view = views->pdata[i];

		html_put(
			page,
			"<tr><th scope='row' class='whole'><a href='#g%u'>GPU %u</a> <span class='dim'>%s</span></th>",
			view->gpu->number, view->gpu->number,
			run_property(view->gpu, "gpu_arch") ?: "");
		if (has_kernels)
			put_top_kernel(page, view);
		for_each_item(const struct figure, figure, figures)
			html_put_cell(page, figure->label, &figure->values[i], figure->unit,
				      whole_of(figure, views->len));
		html_raw(page, "</tr>\n");
	}
	html_raw(page, "</tbody></table></div>\n");
	html_put_marks(page);
}
