// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The ranking of a GPU's kernels as text that fits a given width. */
#include <math.h>
#include <string.h>

#include "sheet.h"

#define INDENT	       5
#define MAX_NUMBERS    10
#define MIN_NAME_WIDTH 16
#define NOT_JUDGED     "not judged"
#define ELLIPSIS       "..."

enum cell {
	CELL_SHARE,
	CELL_TIME,
	CELL_CALLS,
	CELL_MEMORY,
	CELL_VECTOR,
	CELL_MATRIX,
	CELL_OCCUPANCY,
	CELL_FLOPS,
	NR_CELLS,
};

static const char *const headings[NR_CELLS] = { "Share",  "Time",   "Calls",	 "Memory",
						"Vector", "Matrix", "Occupancy", "GFLOP/s" };

/**
 * struct page - a ranking being printed
 * @out: where
 * @width: of that
 * @ranking: what
 * @nr_shown: the kernels that get lines of their own
 * @widths: of each column of figures; 0 for one that no kernel has a value in
 * @is_marked: one of those figures is in doubt
 * @coverage: the least of theirs, and of those for all kernels together
 */
struct page {
	FILE *out;
	unsigned int width;
	const struct ranking *ranking;
	unsigned int nr_shown;
	unsigned int widths[NR_CELLS];
	bool is_marked;
	double coverage;
};

#define kernel_at(page, i) ((const struct ranked_kernel *)(page)->ranking->kernels->pdata[i])

/* @lead starts the first line, and the others are indented as far. */
static void print_wrapped(const struct page *page, const char *lead, const char *text)
{
	g_autofree char *clean = printable(text);
	g_auto(GStrv) words = g_strsplit(clean, " ", -1);
	g_autoptr(GString) line = g_string_new(lead);
	size_t indent = strlen(lead);

	for (char **word = words; *word; word++) {
		if (!**word)
			continue;
		if (line->len > indent && text_width(line->str) + text_width(*word) > page->width) {
			print_line(page->out, "%s", line->str);
			g_string_printf(line, "%*s", (int)indent, "");
		}
		g_string_append_printf(line, "%s ", *word);
	}
	print_line(page->out, "%s", line->str);
}

/* Templates often differ only in their last arguments, so it is the middle that goes. */
static char *fit_name(const char *name, unsigned int width)
{
	g_autofree char *clean = printable(name);
	long length = g_utf8_strlen(clean, -1);
	char *fitted = g_strdup(clean);

	for (long kept = MIN(length, width - strlen(ELLIPSIS)); text_width(fitted) > width;
	     kept--) {
		const char *head_end = g_utf8_offset_to_pointer(clean, kept - kept / 3);

		g_free(fitted);
		fitted = g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(head_end - clean), clean,
					 g_utf8_offset_to_pointer(clean, length - kept / 3));
	}
	return fitted;
}

static char *format_time(double ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	unsigned int i = 0;

	for (; ns >= 999.5 && i + 1 < ARRAY_SIZE(units); i++)
		ns /= 1000;
	return g_strdup_printf("%.*f %s", !i ? 0 : (ns < 9.995) + (ns < 99.95), ns, units[i]);
}

static bool is_marked(const struct value *value)
{
	return !value->reason && (value->doubt || value->others || value->missed);
}

static struct value value_at(const struct ranked_kernel *kernel, enum cell cell)
{
	const struct value values[NR_CELLS] = {
		[CELL_SHARE] = kernel->share,
		[CELL_TIME] = kernel->time,
		[CELL_CALLS] = { .number = kernel->calls },
		[CELL_MEMORY] = kernel->roofline.levels[LEVEL_HBM].pct_of_roof,
		[CELL_VECTOR] = kernel->valu_busy,
		[CELL_MATRIX] = kernel->mfma_busy,
		[CELL_OCCUPANCY] = kernel->occupancy,
		[CELL_FLOPS] = kernel->roofline.flops,
	};

	return values[cell];
}

static char *format_cell(const struct ranked_kernel *kernel, enum cell cell)
{
	struct value value = value_at(kernel, cell);
	bool is_percent = cell != CELL_CALLS && cell != CELL_FLOPS;

	if (value.reason)
		return g_strdup("-");
	if (cell == CELL_TIME)
		return format_time(value.number);
	return g_strdup_printf("%s%.*f%s", cell > CELL_CALLS && is_marked(&value) ? "?" : "",
			       cell == CELL_SHARE, value.number, is_percent ? "%" : "");
}

static void take_coverage(struct page *page, struct value value)
{
	if (!value.reason)
		page->coverage = MIN(page->coverage, value.coverage);
}

static void measure_columns(struct page *page)
{
	const struct roofline *all = &page->ranking->all.roofline;

	take_coverage(page, all->levels[LEVEL_HBM].bandwidth);
	take_coverage(page, all->levels[LEVEL_L2].hit_rate);
	take_coverage(page, all->flops);
	for (enum cell cell = 0; cell < NR_CELLS; cell++) {
		unsigned int width = strlen(headings[cell]);
		bool is_wanted = cell <= CELL_CALLS;

		for (unsigned int i = 0; i < page->nr_shown; i++) {
			g_autofree char *text = format_cell(kernel_at(page, i), cell);
			struct value value = value_at(kernel_at(page, i), cell);

			width = MAX(width, strlen(text));
			is_wanted |= !value.reason &&
				     (value.number || (cell != CELL_MATRIX && cell != CELL_FLOPS));
			page->is_marked |= cell > CELL_CALLS && is_marked(&value);
			if (cell > CELL_CALLS)
				take_coverage(page, value);
		}
		page->widths[cell] = is_wanted ? width : 0;
	}
}

/* The figures of @kernel, or the headings if it is NULL. */
static char *format_figures(const struct page *page, const struct ranked_kernel *kernel)
{
	GString *line = g_string_new(NULL);

	for (enum cell cell = 0; cell < NR_CELLS; cell++) {
		g_autofree char *text = kernel ? format_cell(kernel, cell) :
						 g_strdup(headings[cell]);

		if (page->widths[cell])
			g_string_append_printf(line, "%*s  ", page->widths[cell], text);
	}
	return g_string_free(line, false);
}

/* A reason that every kernel shares is given once, below them. */
static const char *common_sentence(const struct page *page)
{
	const char *sentence = kernel_at(page, 0)->verdict.limit.sentence;

	for (unsigned int i = 0; i < page->nr_shown; i++) {
		const struct finding *limit = &kernel_at(page, i)->verdict.limit;

		if (strcmp(limit->rule, VERDICT_UNKNOWN) || strcmp(limit->sentence, sentence))
			return NULL;
	}
	return page->nr_shown > 1 ? sentence : NULL;
}

static void print_kernels(const struct page *page)
{
	g_autofree char *heading = format_figures(page, NULL);
	unsigned int left = page->width - MIN(page->width, INDENT + strlen(heading));
	const char *common = common_sentence(page);
	bool is_beside = left >= MIN_NAME_WIDTH;

	for (unsigned int i = 0; i < page->nr_shown; i++)
		is_beside &= text_width(kernel_at(page, i)->short_name) <= left;
	fputc('\n', page->out);
	print_line(page->out, "%3s  %s%s", "#", heading, is_beside ? "Kernel" : "");
	for (unsigned int i = 0; i < page->nr_shown; i++) {
		const struct ranked_kernel *kernel = kernel_at(page, i);
		g_autofree char *name = fit_name(kernel->short_name, page->width - INDENT);
		g_autofree char *figures = format_figures(page, kernel);

		print_line(page->out, "%3u  %s%s", i + 1, is_beside ? figures : "", name);
		if (!is_beside)
			print_line(page->out, "     %s", figures);
		if (!common)
			print_wrapped(page, "     ", kernel->verdict.limit.sentence);
		for_each_element(const struct finding, finding, kernel->verdict.findings)
			print_wrapped(page, "     + ", finding->sentence);
		if (i + 1 < page->nr_shown && !(common && is_beside))
			fputc('\n', page->out);
	}
	if (common) {
		fputc('\n', page->out);
		print_wrapped(page, "", common);
	}
}

/* The kernels that have one title. @numbers has the first few of those that are shown. */
struct tally {
	const char *title;
	const char *text;
	unsigned int count;
	double share;
	GString *numbers;
};

static void clear_tally(void *data)
{
	g_string_free(((struct tally *)data)->numbers, true);
}

static GArray *new_tallies(void)
{
	GArray *tallies = g_array_new(false, false, sizeof(struct tally));

	g_array_set_clear_func(tallies, clear_tally);
	return tallies;
}

static void add_tally(GArray *tallies, const char *title, const char *text, unsigned int number,
		      double share)
{
	struct tally *found = NULL;

	for_each_element(struct tally, tally, tallies)
		if (!strcmp(tally->title, title) && !g_strcmp0(tally->text, text))
			found = tally;
	if (!found) {
		struct tally tally = { title, text, .numbers = g_string_new(NULL) };

		g_array_append_val(tallies, tally);
		found = &g_array_index(tallies, struct tally, tallies->len - 1);
	}
	if (found->count < MAX_NUMBERS)
		g_string_append_printf(found->numbers, "%s%u", found->count ? ", " : "", number);
	else if (found->count == MAX_NUMBERS)
		g_string_append(found->numbers, ", " ELLIPSIS);
	found->count++;
	found->share += share;
}

static int most_share_first(const void *first, const void *second)
{
	const struct tally *a = first, *b = second;

	return (a->share < b->share) - (a->share > b->share);
}

static void print_rest(const struct page *page)
{
	unsigned int count = page->ranking->nr_kernels, nr_kept = page->ranking->kernels->len;
	g_autoptr(GArray) tallies = new_tallies();
	g_autoptr(GString) text = g_string_new(NULL);
	bool has_shares = !page->ranking->all.share.reason;
	double share = 100, left = 100;

	for (unsigned int i = 0; i < nr_kept; i++) {
		const struct ranked_kernel *kernel = kernel_at(page, i);
		double part = kernel->share.reason ? 0 : kernel->share.number;

		left -= part;
		if (i < page->nr_shown)
			share -= part;
		else
			add_tally(tallies,
				  kernel->is_judged ? kernel->verdict.limit.title : NOT_JUDGED,
				  NULL, i + 1, part);
	}
	for (unsigned int i = nr_kept; i < count; i++)
		add_tally(tallies, NOT_JUDGED, NULL, i + 1, left / (count - nr_kept));
	g_array_sort(tallies, most_share_first);
	g_string_printf(text, "%u more kernel%s", count - page->nr_shown,
			count - page->nr_shown == 1 ? "" : "s");
	if (has_shares)
		g_string_append_printf(text, ", with %.1f%% of the time", MAX(share, 0));
	for_each_element(const struct tally, tally, tallies) {
		g_string_append_printf(text, "%s %s %u", tally == (void *)tallies->data ? ":" : ",",
				       tally->title, tally->count);
		if (has_shares && tallies->len > 1)
			g_string_append_printf(text, " (%.1f%%)", tally->share);
	}
	fputc('\n', page->out);
	print_wrapped(page, "", g_string_append_c(text, '.')->str);
}

static void print_advice(const struct page *page)
{
	g_autoptr(GArray) tallies = new_tallies();

	for (unsigned int i = 0; i < page->nr_shown; i++) {
		const struct verdict *verdict = &kernel_at(page, i)->verdict;

		if (verdict->limit.advice)
			add_tally(tallies, verdict->limit.title, verdict->limit.advice, i + 1, 0);
		for_each_element(const struct finding, finding, verdict->findings)
			add_tally(tallies, finding->title, finding->advice, i + 1, 0);
	}
	if (tallies->len)
		fputs("\nWhat to try\n", page->out);
	for_each_element(const struct tally, tally, tallies) {
		print_line(page->out, "  %c%s: kernel%s %s", g_ascii_toupper(*tally->title),
			   tally->title + 1, tally->count == 1 ? "" : "s", tally->numbers->str);
		print_wrapped(page, "     ", tally->text);
	}
}

static void append_list(GString *text, const char *separator, const GPtrArray *words)
{
	for (unsigned int i = 0; i < words->len; i++)
		g_string_append_printf(text, "%s%s", i ? separator : "", (char *)words->pdata[i]);
}

/* Kernels without a verdict have said what they lack. */
static void print_unchecked(const struct page *page)
{
	g_autoptr(GPtrArray) titles = string_list_new();
	g_autoptr(GPtrArray) metrics = string_list_new();
	g_autoptr(GString) text = g_string_new("Not checked for every kernel: ");

	for (unsigned int i = 0; i < page->nr_shown; i++) {
		const struct verdict *verdict = &kernel_at(page, i)->verdict;

		if (!strcmp(verdict->limit.rule, VERDICT_UNKNOWN))
			continue;
		for_each_element(const struct unchecked, unchecked, verdict->unchecked) {
			g_auto(GStrv) names = g_strsplit(unchecked->to_count ?: "", ",", -1);

			add_note(titles, "%s", unchecked->title);
			for (char **name = names; *name; name++)
				add_note(metrics, "%s", *name);
		}
	}
	if (!titles->len)
		return;
	append_list(text, ", ", titles);
	g_string_append(text, metrics->len ? ". For that, count " : ". --json says why");
	append_list(text, ", ", metrics);
	print_wrapped(page, "", g_string_append_c(text, '.')->str);
}

static void print_total(const struct page *page)
{
	const struct ranked_kernel *all = &page->ranking->all;
	const struct level_use *hbm = &all->roofline.levels[LEVEL_HBM];
	const struct value *hits = &all->roofline.levels[LEVEL_L2].hit_rate;
	const struct value *read = &all->roofline.read_bytes, *written = &all->roofline.write_bytes;
	g_autofree char *time = all->time.reason ? NULL : format_time(all->time.number);
	unsigned int count = page->ranking->nr_kernels;
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%u kernel%s%s%s", count, count == 1 ? "" : "s", time ? " in " : "",
			time ?: "");
	if (!hbm->bandwidth.reason && !is_marked(&hbm->bandwidth))
		g_string_append_printf(text, "; memory %.1f GB/s", hbm->bandwidth.number);
	if (!hbm->bandwidth.reason && !is_marked(&hbm->bandwidth) && !read->reason &&
	    !written->reason && read->number && written->number)
		g_string_append_printf(text, " (%.1f read)", read->number / all->time.number);
	if (!hits->reason && !is_marked(hits))
		g_string_append_printf(text, "; L2 hits %.2f%%", hits->number);
	if (!all->roofline.flops.reason && !is_marked(&all->roofline.flops))
		g_string_append_printf(text, "; %.0f GFLOP/s", all->roofline.flops.number);
	/* No figure is parted from its unit. */
	if (text->len > page->width && strchr(text->str, ';')) {
		char *last = strrchr(text->str, ';');

		last[1] = '\0';
		print_wrapped(page, "", text->str);
		print_wrapped(page, "", last + 2);
		return;
	}
	print_wrapped(page, "", text->str);
}

static void print_legend(const struct page *page)
{
	const struct roof *hbm = &page->ranking->roofs.memory[LEVEL_HBM];
	g_autofree char *coverage = sheet_format_coverage(page->coverage);
	g_autoptr(GString) text = g_string_new(NULL);

	if (page->widths[CELL_MEMORY])
		g_string_append_printf(text, "Memory is the share of %.0f GB/s, from %s. ",
				       hbm->peak, hbm->source);
	if (page->widths[CELL_VECTOR])
		g_string_append_printf(text, "Vector%s the time that those units were busy. ",
				       page->widths[CELL_MATRIX] ? " and Matrix are" : " is");
	if (page->widths[CELL_FLOPS])
		g_string_append(text, "GFLOP/s counts packed arithmetic as half. ");
	if (*coverage)
		g_string_append_printf(
			text,
			"Events took turns, so the figures from counts are estimates, with a coverage of %s at the least; 'record --replay' counts every call. ",
			coverage);
	if (page->is_marked)
		g_string_append(text, "A figure with ? is not to be relied on. ");
	if (text->len)
		print_wrapped(page, "", text->str);
}

void ranking_print_text(const struct ranking *ranking, unsigned int nr_shown, unsigned int width,
			FILE *out)
{
	struct page page = { out, width, .ranking = ranking, .coverage = 1 };

	while (page.nr_shown < MIN(nr_shown, ranking->kernels->len) &&
	       kernel_at(&page, page.nr_shown)->is_judged)
		page.nr_shown++;
	if (!page.nr_shown)
		return;
	measure_columns(&page);
	print_total(&page);
	print_kernels(&page);
	if (page.nr_shown < ranking->nr_kernels)
		print_rest(&page);
	print_advice(&page);
	fputc('\n', out);
	print_unchecked(&page);
	print_legend(&page);
}
