// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's ranking of kernels, and the section of each. */
#include <catalog/rules.h>
#include <stddef.h>
#include <string.h>

#include "html.h"

#define OPEN_SECTIONS 3

/* A column of the ranking. It is left out if no kernel has a value for it. */
struct figure {
	const char *label;
	const char *unit;
	size_t offset;
};

#define FIGURE(label, unit, member)                                 \
	{                                                           \
		label, unit, offsetof(struct ranked_kernel, member) \
	}

static const struct figure figures[] = {
	FIGURE("Share", "%", share),
	FIGURE("Time", "ns", time),
	FIGURE("Memory", "GB/s", roofline.levels[LEVEL_HBM].bandwidth),
	FIGURE("Vector busy", "%", valu_busy),
	FIGURE("Occupancy", "%", occupancy),
};

/* The calls come after so many of them. */
#define TIME_FIGURES 2

static const struct value *value_of(const struct ranked_kernel *kernel, size_t figure)
{
	return (const void *)((const char *)kernel + figures[figure].offset);
}

static bool has_figure(const struct gpu_view *view, size_t figure)
{
	for_each_item(const struct ranked_kernel, kernel, view->kernels)
		if (!value_of(kernel, figure)->reason)
			return true;
	return figure < TIME_FIGURES;
}

/* Each rule has a hue of its own, the same on every page. */
void html_put_limit(struct page *page, const struct finding *limit)
{
	int i = 0;

	while (catalog_rules[i].name && strcmp(catalog_rules[i].name, limit->rule))
		i++;
	if (catalog_rules[i].name)
		html_put(page, "<span class='limit' style='--hue:%d'>%s</span>",
			 (210 + 137 * i) % 360, limit->title);
	else
		html_put(page, "<span class='limit unknown'>%s</span>", limit->title);
}

/* No rule fires on a value with any other mark. */
void html_put_sentence(struct page *page, const struct finding *finding)
{
	struct value least = { .coverage = 1 };
	g_autofree char *marks = NULL;

	for_each_element(const struct evidence, evidence, finding->evidence)
		least.coverage = MIN(least.coverage, evidence->coverage);
	marks = html_format_marks(&least);
	html_put(page, "%s", finding->sentence);
	html_put_mark(page, marks);
}

static void put_ranked(struct page *page, const struct gpu_view *view, unsigned int i,
		       const bool *shown)
{
	const struct ranked_kernel *kernel = view->kernels->pdata[i];
	const char *name = html_label(view, kernel);

	html_put(
		page,
		"<tr><td class='n dim'>%u</td><th scope='row'><a href='#g%u-k%u'><code>%s</code></a><div>",
		i + 1, view->gpu->number, i + 1, name);
	html_put_limit(page, &kernel->verdict.limit);
	html_raw(page, " ");
	html_put_sentence(page, &kernel->verdict.limit);
	for_each_element(const struct finding, finding, kernel->verdict.findings)
		html_put(page, " <span class='limit also'>%s</span>", finding->title);
	html_raw(page, "</div></th>");
	for (size_t j = 0; j < ARRAY_SIZE(figures); j++) {
		if (j == TIME_FIGURES)
			html_put(page, "<td data-label='Calls' class='n'>%zu</td>", kernel->calls);
		if (shown[j])
			html_put_cell(page, figures[j].label, value_of(kernel, j), figures[j].unit,
				      j ? 0 : 100);
	}
	html_raw(page, "</tr>\n");
}

static void put_ranks(struct page *page, const struct gpu_view *view, unsigned int first,
		      unsigned int end)
{
	bool shown[ARRAY_SIZE(figures)];

	html_raw(page, "<div class='scroll'><table class='ranking'><thead><tr><th></th>"
		       "<th>Kernel, and what limits it</th>");
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++) {
		shown[i] = has_figure(view, i);
		if (i == TIME_FIGURES)
			html_raw(page, "<th class='n'>Calls</th>");
		if (shown[i])
			html_put(page, "<th class='n'>%s</th>", figures[i].label);
	}
	html_raw(page, "</tr></thead><tbody>\n");
	for (unsigned int i = first; i < end; i++)
		put_ranked(page, view, i, shown);
	html_raw(page, "</tbody></table></div>\n");
	html_put_marks(page);
}

/* The kernels that have one limit. */
struct limit_share {
	const struct finding *limit;
	struct value share;
};

static int largest_first(const void *first, const void *second)
{
	const struct limit_share *a = first, *b = second;

	return (a->share.number < b->share.number) - (a->share.number > b->share.number);
}

/* No single kernel need matter, so this says which limits do. */
static void put_limit_shares(struct page *page, const struct gpu_view *view)
{
	g_autoptr(GArray) sums = g_array_new(false, false, sizeof(struct limit_share));

	for_each_item(const struct ranked_kernel, kernel, view->kernels) {
		struct limit_share own = { &kernel->verdict.limit, kernel->share }, *sum = NULL;

		if (own.share.reason)
			continue;
		for_each_element(struct limit_share, known, sums)
			if (!strcmp(known->limit->title, own.limit->title))
				sum = known;
		if (sum) {
			sum->share.number += own.share.number;
			value_depend_on(&sum->share, &own.share);
		} else {
			g_array_append_val(sums, own);
		}
	}
	g_array_sort(sums, largest_first);
	html_raw(page, sums->len ? " By what limits them:" : "");
	for_each_element(const struct limit_share, sum, sums) {
		html_raw(page, " <span class='whole'>");
		html_put_limit(page, sum->limit);
		html_raw(page, " ");
		html_put_value(page, &sum->share, "%");
		html_raw(page, "</span>");
	}
}

void html_put_ranking(struct page *page, const struct gpu_view *view)
{
	unsigned int shown = view->kernels->len, all = view->ranking->nr_kernels;

	html_put(page, "<p class='lead'>%u kernel%s%s", all, all == 1 ? "" : "s",
		 view->all.time.reason ? "; time: " : " took ");
	html_put_value(page, &view->all.time, "ns");
	html_raw(page, ".");
	if (all > 1)
		put_limit_shares(page, view);
	html_raw(page, "</p>\n");
	put_ranks(page, view, 0, MIN(shown, HTML_TOP_KERNELS));
	if (shown > HTML_TOP_KERNELS) {
		html_begin_rest(page, "Kernels", view->kernels->len);
		put_ranks(page, view, HTML_TOP_KERNELS, shown);
		html_raw(page, "</details>\n");
	}
	if (shown < all)
		html_put(
			page,
			"<p class='note'>The page has room for the first %u kernels. To see the other %u, use --kernel or --gpu.</p>\n",
			shown, all - shown);
}

static void put_finding(struct page *page, const struct finding *finding, const char *class)
{
	const char *lead = "Because";

	html_put(page, "<div class='%s'><p><strong>", class);
	html_put_sentence(page, finding);
	html_raw(page, "</strong></p>");
	if (finding->advice)
		html_put(page, "<p>%s</p>", finding->advice);
	if (finding->evidence->len) {
		html_raw(page, "<p class='foot'>");
		for_each_element(const struct evidence, evidence, finding->evidence) {
			g_autofree char *number = html_format(evidence->number, evidence->unit);
			g_autofree char *bound = html_format(evidence->threshold, evidence->unit);

			html_put(page, "%s %s is %s (%s %s)", lead, evidence->name, number,
				 evidence->is_above ? "at least" : "below", bound);
			lead = ", and";
		}
		html_raw(page, ".</p>");
	}
	html_raw(page, "</div>\n");
}

/* Neighbours with the same reason share a line. */
static void put_unchecked(struct page *page, const GArray *list)
{
	const struct unchecked *rules = (const struct unchecked *)list->data;

	if (!list->len)
		return;
	html_put(page,
		 "<details class='foot'><summary>%u rule%s could not be checked</summary><ul><li>",
		 list->len, list->len == 1 ? "" : "s");
	for (unsigned int i = 0; i < list->len; i++) {
		bool is_last = i + 1 == list->len;

		html_put(page, "%s", rules[i].title);
		if (!is_last && !g_strcmp0(rules[i].to_count, rules[i + 1].to_count) &&
		    (rules[i].to_count || !g_strcmp0(rules[i].reason, rules[i + 1].reason))) {
			html_raw(page, ", ");
			continue;
		}
		if (rules[i].to_count)
			html_put(page, ": count <code>-M %s</code>", rules[i].to_count);
		else
			html_put(page, ": %s", rules[i].reason);
		html_raw(page, is_last ? "</li></ul></details>\n" : "</li><li>");
	}
}

static void put_fact(struct page *page, const char *label, const struct value *value,
		     const char *unit)
{
	html_put(page, "<div><dt>%s</dt><dd>", label);
	html_put_value(page, value, unit);
	html_raw(page, "</dd></div>");
}

static void put_facts(struct page *page, const struct gpu_view *view,
		      const struct ranked_kernel *kernel)
{
	const struct roofline *roofline = &kernel->roofline;
	g_autofree char *roof = g_strdup_printf("Of the %s roof", roofline->roof.text ?: "nearest");
	struct value each = kernel->time;

	each.number /= kernel->calls;
	html_put(page, "<dl class='facts'><div><dt>Calls</dt><dd>%zu</dd></div>", kernel->calls);
	put_fact(page, "Time", &kernel->time, "ns");
	if (kernel->calls > 1)
		put_fact(page, "Mean call", &each, "ns");
	put_fact(page, roof, &roofline->pct_of_roof, "%");
	put_fact(page, "Floating point", &roofline->flops, "GFLOP/s");
	if (roofline->flops.number > 0)
		put_fact(page, "Intensity", &roofline->levels[LEVEL_HBM].intensity, "FLOP/byte");
	for (enum pipe i = 0; i < NR_PIPES; i++) {
		g_autofree char *label = g_strconcat("Of the peak of ",
						     view->roofs.compute[i].label, NULL);

		if (roofline->pipes[i].flops.number > 0)
			put_fact(page, label, &roofline->pipes[i].pct_of_roof, "%");
	}
	html_raw(page, "</dl>\n");
}

/* A link to something inside a closed <details> opens it. */
static void put_section(struct page *page, const struct gpu_view *view, unsigned int i)
{
	const struct ranked_kernel *kernel = view->kernels->pdata[i];
	unsigned int group = GPOINTER_TO_UINT(g_hash_table_lookup(view->groups, kernel->name));
	const char *name = html_label(view, kernel);

	html_put(page, "<details class='card kernel'%s><summary>%u. <code>%s</code> ",
		 i < OPEN_SECTIONS ? " open" : "", i + 1, name);
	html_put_limit(page, &kernel->verdict.limit);
	html_put(page, "</summary><div id='g%u-k%u'><code class='full'>%s</code>\n",
		 view->gpu->number, i + 1, kernel->name);
	put_finding(page, &kernel->verdict.limit, "verdict");
	for_each_element(const struct finding, finding, kernel->verdict.findings)
		put_finding(page, finding, "finding");
	put_facts(page, view, kernel);
	if (html_has_memory(kernel))
		html_put_memory(page, view, kernel);
	html_put_marks(page);
	put_unchecked(page, kernel->verdict.unchecked);
	if (group)
		html_put_group(page, view->report, group - 1);
	html_raw(page, "</div></details>\n");
}

void html_put_kernels(struct page *page, const struct gpu_view *view)
{
	html_put_heading(page, view->gpu, "kernels", "Each kernel");
	for (unsigned int i = 0; i < view->kernels->len; i++) {
		if (i == HTML_TOP_KERNELS)
			html_begin_rest(page, "Kernels", view->kernels->len);
		put_section(page, view, i);
	}
	if (view->kernels->len > HTML_TOP_KERNELS)
		html_raw(page, "</details>\n");
}
