// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A comparison as one page: what changed, and then the kernels of the second run. */
#include <math.h>
#include <string.h>

#include "diff.h"
#include "html.h"

/* A group that has something to show, with its table and the views of its GPUs. */
struct change {
	const struct diff_group *group;
	const struct sheet *sheet;
	const struct gpu_view *views[NR_SIDES];
};

static const struct diff_row *duration_of(const struct diff_group *group)
{
	for_each_element(const struct diff_row, row, group->rows)
		if (row->is_basic && !strcmp(row->name, "Duration"))
			return row;
	return NULL;
}

static const struct ranked_kernel *kernel_of(const struct diff *diff, const struct change *change,
					     enum side side)
{
	if (diff->options.by != LABEL_KERNEL || !change->views[side])
		return NULL;
	return g_hash_table_lookup(change->views[side]->by_name, change->group->name);
}

static char *label_of(const struct diff *diff, const struct change *change)
{
	enum side side = change->group->is_in[AFTER] ? AFTER : BEFORE;
	const struct ranked_kernel *kernel = kernel_of(diff, change, side);
	g_autofree char *title = diff_describe_group(diff, change->group);

	if (!kernel)
		return html_shorten(title);
	if (diff->pairs->len == 1)
		return g_strdup(html_label(change->views[side], kernel));
	return g_strdup_printf("%s on GPU %u", html_label(change->views[side], kernel),
			       change->views[side]->gpu->number);
}

static void put_limits(struct page *page, const struct diff *diff, const struct change *change)
{
	const struct ranked_kernel *before = kernel_of(diff, change, BEFORE);
	const struct ranked_kernel *after = kernel_of(diff, change, AFTER);
	const struct ranked_kernel *last = change->group->is_in[AFTER] ? after : before;

	if (!diff_is_on_both_sides(change->group))
		html_put(page, "only %s ", side_names[change->group->is_in[AFTER]]);
	if (before && after && strcmp(before->verdict.limit.rule, after->verdict.limit.rule)) {
		html_put_limit(page, &before->verdict.limit);
		html_raw(page, " → ");
	}
	if (last)
		html_put_limit(page, &last->verdict.limit);
}

/* Less time is better. Of other values that is not known, so only this one has a colour. */
static void put_duration(struct page *page, const struct diff_group *group, double longest)
{
	static const char *const labels[] = { "Time before", "Time after" };
	const struct value untimed = { .reason = "neither run has its time" };
	const struct diff_row *row = duration_of(group);
	g_autofree char *change = row ? diff_format_change(row) : g_strdup("");
	const char *class = "dim";

	for (enum side side = 0; side < NR_SIDES; side++)
		html_put_cell(page, labels[side], row ? &row->values[side] : &untimed, "ns",
			      longest);
	if (row && row->kind == DIFF_CHANGED)
		class = row->change > 0 ? "worse" : "better";
	html_put(page, "<td class='n %s'>%s%s</td>", class, change,
		 row && row->kind == DIFF_NOISE ? ", may be noise" : "");
}

static void put_overview(struct page *page, const struct diff *diff, const GArray *changes,
			 unsigned int first, unsigned int end)
{
	double longest = 0;

	for_each_element(const struct change, change, changes) {
		const struct diff_row *row = duration_of(change->group);

		for (enum side side = 0; row && side < NR_SIDES; side++)
			if (!row->values[side].reason)
				longest = fmax(longest, row->values[side].number);
	}
	html_put(
		page,
		"<div class='scroll'><table class='ranking changes'><thead><tr><th></th><th>%s</th>"
		"<th class='n'>Time before</th><th class='n'>Time after</th><th class='n'>Change</th>"
		"</tr></thead><tbody>\n",
		diff->options.by == LABEL_KERNEL ? "Kernel, and what limits it" : "");
	for (unsigned int i = first; i < end; i++) {
		const struct change *change = &g_array_index(changes, struct change, i);
		g_autofree char *label = label_of(diff, change);

		html_put(
			page,
			"<tr><td class='n dim'>%u</td><th scope='row'><a href='#c%u'><code>%s</code></a><div>",
			i + 1, i + 1, label);
		put_limits(page, diff, change);
		html_raw(page, "</div></th>");
		put_duration(page, change->group, longest);
		html_raw(page, "</tr>\n");
	}
	html_raw(page, "</tbody></table></div>\n");
	html_put_marks(page);
}

static void put_values(struct page *page, const struct diff *diff, const struct change *change,
		       unsigned int i)
{
	g_autofree char *label = label_of(diff, change);

	html_put(page,
		 "<details class='card'%s><summary>%u. <code>%s</code></summary><div id='c%u'>\n",
		 i ? "" : " open", i + 1, label, i + 1);
	if (change->group->name)
		html_put(page, "<code class='full'>%s</code>\n", change->sheet->title);
	for (enum side side = 0; side < NR_SIDES; side++) {
		const struct ranked_kernel *kernel = kernel_of(diff, change, side);

		if (!kernel)
			continue;
		html_put(page, "<p><span class='dim'>%s:</span> ",
			 side == BEFORE ? "Before" : "After");
		html_put_sentence(page, &kernel->verdict.limit);
		html_raw(page, "</p>\n");
	}
	html_put_marks(page);
	html_put_table(page, change->sheet, false);
	html_raw(page, "</div></details>\n");
}

static void put_changes(struct page *page, const struct diff *diff, const GArray *changes)
{
	unsigned int count = MIN(changes->len, HTML_MAX_KERNELS);

	put_overview(page, diff, changes, 0, MIN(count, HTML_TOP_KERNELS));
	if (count > HTML_TOP_KERNELS) {
		html_begin_rest(page, "Changes", count);
		put_overview(page, diff, changes, HTML_TOP_KERNELS, count);
		html_raw(page, "</details>\n");
	}
	if (count < changes->len)
		html_put(
			page,
			"<p class='note'>The page has room for the first %u changes. To see the other %u, use --kernel or --gpu.</p>\n",
			count, changes->len - count);
	html_raw(page, "<h3>The values</h3>\n");
	for (unsigned int i = 0; i < count; i++) {
		if (i == HTML_TOP_KERNELS)
			html_begin_rest(page, "Changes", count);
		put_values(page, diff, &g_array_index(changes, struct change, i), i);
	}
	html_raw(page, count > HTML_TOP_KERNELS ? "</details>\n" : "");
}

static void put_head(struct page *page, const struct diff *diff, char *const *paths)
{
	g_autofree char *summary = diff_summarize(diff);

	html_raw(page, "<div class='sides'>");
	for (enum side side = 0; side < NR_SIDES; side++) {
		g_autofree char *path = printable(paths[side]);

		html_put(page, "<div><strong>%s:</strong> <code>%s</code>",
			 side == BEFORE ? "Before" : "After", path);
		html_put_origin(page, diff->runs[side]);
		html_raw(page, "</div>");
	}
	html_put(page, "</div>\n<h2>What changed</h2>\n<p class='lead'>%s</p>\n", summary);
	for_each_item(const char, note, diff->notes)
		html_put(page, "<p class='note'>%s</p>\n", note);
	if (diff->options.by == BY_NOTHING && run_has_dispatches(diff->runs[BEFORE]) &&
	    run_has_dispatches(diff->runs[AFTER]))
		html_raw(page, "<p class='dim'>--by kernel compares each kernel.</p>\n");
	if (diff->check != CHECK_NONE && !diff->failures->len)
		html_raw(page, "<p>All values are within their thresholds.</p>\n");
	for (unsigned int i = 0; i < diff->failures->len; i++) {
		if (i == HTML_TOP_KERNELS)
			html_begin_rest(page, "Failures", diff->failures->len);
		html_put(page, "<p class='note failure'>%s</p>\n",
			 (char *)diff->failures->pdata[i]);
	}
	html_raw(page, diff->failures->len > HTML_TOP_KERNELS ? "</details>\n" : "");
}

/* The roofs of another chip would say nothing about the points of the first run. */
static void put_after(struct page *page, struct gpu_view *after, const struct gpu_view *before)
{
	g_autofree char *title = sheet_describe_gpu(after->gpu, after->gpu->counts);

	if (before && run_chip(before->gpu) == run_chip(after->gpu))
		after->before = before;
	html_put(page, "<h2>After: %s</h2>\n", title);
	if (after->ranking)
		html_put_ranking(page, after);
	html_put_answers(page, after);
}

void diff_print_html(const struct diff *diff, char *const *paths, FILE *out)
{
	g_autoptr(GHashTable) views = g_hash_table_new_full(NULL, NULL, NULL,
							    (GDestroyNotify)gpu_view_free);
	g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct change));
	struct report *report = report_new(diff->runs[AFTER], PERIOD_WHOLE, 0);
	struct page page = html_begin(out, "amdgpu-perf diff", diff->runs[AFTER]->command);

	for_each_element(const struct diff_pair, pair, diff->pairs)
		for (enum side side = 0; side < NR_SIDES; side++)
			if (pair->gpus[side])
				g_hash_table_insert(views, (void *)pair->gpus[side],
						    gpu_view_new(report, pair->gpus[side]));
	for_each_item(const struct diff_group, group, diff->groups) {
		struct change change = { .group = group,
					 .sheet = diff_add_sheet(diff, group, report) };

		for (enum side side = 0; side < NR_SIDES; side++)
			change.views[side] = g_hash_table_lookup(views, group->pair->gpus[side]);
		if (change.sheet)
			g_array_append_val(changes, change);
	}
	put_head(&page, diff, paths);
	if (changes->len)
		put_changes(&page, diff, changes);
	for_each_element(const struct diff_pair, pair, diff->pairs)
		if (pair->gpus[AFTER])
			put_after(&page, g_hash_table_lookup(views, pair->gpus[AFTER]),
				  g_hash_table_lookup(views, pair->gpus[BEFORE]));
	html_end(&page);
	report_free(report);
}
