// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A report as one page: which sections it has, and in what order. */
#include <stdlib.h>

#include "html.h"

void gpu_view_free(struct gpu_view *view)
{
	g_clear_pointer(&view->own, ranking_free);
	g_ptr_array_unref(view->kernels);
	g_clear_pointer(&view->labels, g_hash_table_unref);
	g_hash_table_unref(view->by_name);
	g_hash_table_unref(view->groups);
	g_free(view);
}

static bool is_kernel(const struct sheet *sheet)
{
	return sheet->by == LABEL_KERNEL && !sheet->is_unattributed;
}

static void rank(struct gpu_view *view)
{
	const struct report *report = view->report;
	struct sheet **sheets = (struct sheet **)report->sheets->pdata;
	unsigned int room = HTML_MAX_KERNELS / view->gpu->run->gpus->len;
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	view->ranking = report_ranking(report, view->gpu);
	if (!view->ranking) {
		view->own = ranking_new(view->gpu, room);
		view->ranking = view->own;
	}
	view->all = view->ranking->all;
	for_each_item(struct ranked_kernel, kernel, view->ranking->kernels) {
		if (!kernel->is_judged || view->kernels->len == room)
			break;
		g_ptr_array_add(view->kernels, kernel);
		g_ptr_array_add(names, (char *)kernel->short_name);
		g_hash_table_insert(view->by_name, (char *)kernel->name, kernel);
	}
	view->labels = html_shorten_all(names);
	for (unsigned int i = 0; i < report->sheets->len; i++)
		if (sheets[i]->gpu == view->gpu && sheets[i]->is_first && is_kernel(sheets[i]) &&
		    g_hash_table_contains(view->by_name, sheets[i]->group))
			g_hash_table_insert(view->groups, (char *)sheets[i]->group,
					    GUINT_TO_POINTER(i + 1));
}

struct gpu_view *gpu_view_new(const struct report *report, const struct run_gpu *gpu)
{
	const struct value absent = { .reason = "nothing was counted" };
	struct scope scope = { gpu, gpu->counts, .norm = NORM_KERNEL };
	struct gpu_view *view = g_new0(struct gpu_view, 1);

	view->report = report;
	view->gpu = gpu;
	view->kernels = g_ptr_array_new();
	view->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	view->groups = g_hash_table_new(g_str_hash, g_str_equal);
	roofs_find(gpu, &view->roofs);
	if (frame_has_dispatches(gpu->counts) && gpu->counts->nr_rows) {
		rank(view);
		return view;
	}
	view->all = (struct ranked_kernel){ .time = absent,
					    .share = absent,
					    .valu_busy = absent,
					    .mfma_busy = absent,
					    .occupancy = absent };
	if (gpu->counts->nr_rows && !frame_has_dispatches(gpu->counts))
		roofline_eval(&scope, &view->roofs, &view->all.roofline);
	return view;
}

/* Those that are not in the section of a kernel. */
static void put_other_groups(struct page *page, const struct gpu_view *view)
{
	struct sheet **sheets = (struct sheet **)view->report->sheets->pdata;
	unsigned int count = 0;

	for (unsigned int i = 0; i < view->report->sheets->len; i++) {
		g_autofree char *title = NULL;

		if (sheets[i]->gpu != view->gpu || !sheets[i]->is_first ||
		    (is_kernel(sheets[i]) && g_hash_table_contains(view->groups, sheets[i]->group)))
			continue;
		title = sheet_describe_group(sheets[i]);
		if (!count)
			html_put_heading(page, view->gpu, "groups",
					 sheets[i]->is_unattributed ? "Outside dispatches" :
								      "Tables of each group");
		html_put(page,
			 "<details class='card'%s><summary><strong>%s</strong></summary><div>\n",
			 count++ < HTML_TOP_KERNELS ? " open" : "", title);
		html_put_group(page, view->report, i);
		html_raw(page, "</div></details>\n");
	}
}

void html_put_answers(struct page *page, const struct gpu_view *view)
{
	const struct run_gpu *gpu = view->gpu;

	if (!html_put_roofline(page, view))
		html_put(
			page,
			"<p class='dim'>The roofline needs times, and the counts of -i roofline. Here, %s.</p>\n",
			view->all.roofline.pct_of_roof.reason ?: "no kernel has them all");
	/* A single kernel has the same picture in its own section. */
	if (view->kernels->len != 1 && html_has_memory(&view->all)) {
		html_put_heading(page, gpu, "memory", "Memory hierarchy");
		html_put(page, "<p class='dim'>%s A full arrow is at its peak.</p>\n",
			 view->ranking ? "All kernels together. Rates are over their time." :
					 "Rates are over the time in which the GPU had work.");
		html_put_memory(page, view, &view->all);
		html_put_marks(page);
	}
	if (view->ranking)
		html_put_kernels(page, view);
}

static void put_charts(struct page *page, const struct gpu_view *view)
{
	const struct run_gpu *gpu = view->gpu;

	if (!html_put_time_lines(page, view))
		html_put(page, "<p class='dim'>Time lines need %s.</p>\n",
			 frame_has_dispatches(gpu->counts) ?
				 "counts of two dispatches or more, and no --by" :
				 "counts of two intervals or more, as from stat -I");
	if (!html_put_heat_map(page, gpu))
		html_put(page, "<p class='dim'>The L2 heat map needs %s.</p>\n",
			 gpu->run->imported ?
				 "columns of single channels, such as TCC_HIT[0]" :
				 "counts of single channels, as from stat -i channels");
}

static void put_sections(struct page *page, const struct gpu_view *view)
{
	if (view->ranking)
		html_put_ranking(page, view);
	if (view->gpu->counts->nr_rows) {
		html_put_answers(page, view);
		put_charts(page, view);
	}
	html_put_tables(page, view);
	put_other_groups(page, view);
}

/* The links come first, but are known only when the sections have been written. */
static void put_gpu(struct page *page, const struct gpu_view *view)
{
	g_autofree char *title = sheet_describe_gpu(view->gpu, view->gpu->counts);
	struct page inner = *page;
	char *sections;
	size_t size;

	inner.out = open_memstream(&sections, &size);
	if (inner.out)
		put_sections(&inner, view);
	if (!inner.out || fclose(inner.out))
		g_error("out of memory");
	html_put(page, "<h2 id='g%u'>%s</h2>\n", view->gpu->number, title);
	fprintf(page->out, "<nav>%s</nav>\n%s", page->links->str, sections);
	g_string_truncate(page->links, 0);
	free(sections);
}

void report_print_html(const struct report *report, FILE *out)
{
	g_autoptr(GPtrArray) views = g_ptr_array_new_with_free_func((GDestroyNotify)gpu_view_free);
	struct page page = html_begin(out, "amdgpu-perf report", report->run->command);

	for_each_item(const struct run_gpu, gpu, report->run->gpus)
		g_ptr_array_add(views, gpu_view_new(report, gpu));
	html_put_origin(&page, report->run);
	if (views->len > 1)
		html_put_summary(&page, views);
	for_each_item(const struct gpu_view, view, views)
		put_gpu(&page, view);
	html_end(&page);
}
