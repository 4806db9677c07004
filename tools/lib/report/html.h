/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The parts of the HTML page. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include <eval/ranking.h>

#include "sheet.h"

/* So many kernels are in view at first; the rest of a list is folded away. */
#define HTML_TOP_KERNELS 10
/* The GPUs share this many. A kernel takes about 5 kB of the page. */
#define HTML_MAX_KERNELS 2000

/**
 * struct page - a page being written
 * @out: its file
 * @marks: the footnotes since the last html_put_marks()
 * @links: to the sections of the current GPU, as markup
 */
struct page {
	FILE *out;
	GPtrArray *marks;
	GString *links;
};

/**
 * struct gpu_view - what the page shows of one GPU
 * @report: its tables
 * @gpu: that GPU
 * @ranking: of its dispatches, or NULL if it has none or too many kernels
 * @own: the same if the report had none, so that it is to be freed
 * @kernels: those of @ranking that the page has room for; perhaps none
 * @by_name: the same by their whole names
 * @labels: see html_label()
 * @roofs: its peaks
 * @all: its work together. Without a @ranking, only the roofline is filled in.
 * @groups: for each kernel that has tables of its own, one more than the index of the first
 * @before: in a comparison, what the roofline shows its kernels to have come from; or NULL
 */
struct gpu_view {
	const struct report *report;
	const struct run_gpu *gpu;
	const struct ranking *ranking;
	struct ranking *own;
	GPtrArray *kernels;
	GHashTable *by_name;
	GHashTable *labels;
	struct roofs roofs;
	struct ranked_kernel all;
	GHashTable *groups;
	const struct gpu_view *before;
};

/* What the page calls one of a view's kernels. */
#define html_label(view, kernel) \
	((const char *)g_hash_table_lookup((view)->labels, (kernel)->short_name))

/* html.c */

struct gpu_view *gpu_view_new(const struct report *report, const struct run_gpu *gpu);
void gpu_view_free(struct gpu_view *view);
/* The roofline, the memory hierarchy and each kernel of a GPU that has counts. */
void html_put_answers(struct page *page, const struct gpu_view *view);

/* html-page.c */

/* Every argument is escaped, so that text from a file stays text. */
void html_put(struct page *page, const char *format, ...) __printf(2, 3);
#define html_raw(page, markup) fputs(markup, (page)->out)

/* @subject, which may be NULL, is added to the title of the window. */
struct page html_begin(FILE *out, const char *title, const char *subject);
void html_end(struct page *page);
/* Begins a section of @gpu, and adds it to the page's links. */
void html_put_heading(struct page *page, const struct run_gpu *gpu, const char *id,
		      const char *title);
/* Opens the <details> that holds a list of @count @things, after the first HTML_TOP_KERNELS. */
void html_begin_rest(struct page *page, const char *things, unsigned int count);
/* The command, host, date and notes of a run. */
void html_put_origin(struct page *page, const struct run *run);

/* html-style.c */

void html_put_style(struct page *page);

/* html-names.c */

/* Leaves out the middle of a long name. */
char *html_shorten(const char *name);
/* Maps each of @names, which it sorts, to such a form that keeps the place where it differs. */
GHashTable *html_shorten_all(GPtrArray *names);

/* html-values.c */

bool html_is_percent(const char *unit);
/* About three digits and the unit. "ns" and "bytes" are scaled to fit. */
char *html_format(double number, const char *unit);

/* Why a value is absent or not exact, or NULL. */
char *html_format_marks(const struct value *value);

/* Refers to a footnote with this text, unless it is NULL. */
void html_put_mark(struct page *page, const char *text);
/* A number or a dash, and a reference to its marks. */
void html_put_value(struct page *page, const struct value *value, const char *unit);
/* The same as a cell in the column @label, with a bar that is full at @whole if that is above 0. */
void html_put_cell(struct page *page, const char *label, const struct value *value,
		   const char *unit, double whole);
/* Writes the footnotes, and numbers the next ones from 1 again. */
void html_put_marks(struct page *page);

/* The next of 1, 2, 5, 10, 20 and so on. */
double html_round_up(double size);
/* 2e10 is "20 G". */
char *html_format_tick(double value);
/* Of a plot whose places are in percent, from its top left. Each has a line and a label. */
void html_put_x_tick(struct page *page, double x, const char *label);
void html_put_y_tick(struct page *page, double y, const char *label);

/* html-tables.c */

/* With its footnotes and its note, but no title. A bar is for one percentage of a row. */
void html_put_table(struct page *page, const struct sheet *sheet, bool has_bars);
/* The GPU's tables that are about no group of dispatches. */
void html_put_tables(struct page *page, const struct gpu_view *view);
/* The tables of the group that begins with sheet @first. */
void html_put_group(struct page *page, const struct report *report, unsigned int first);

/* html-kernels.c */

void html_put_limit(struct page *page, const struct finding *limit);
void html_put_sentence(struct page *page, const struct finding *finding);
void html_put_ranking(struct page *page, const struct gpu_view *view);
void html_put_kernels(struct page *page, const struct gpu_view *view);

/* html-memory.c */

bool html_has_memory(const struct ranked_kernel *work);
void html_put_memory(struct page *page, const struct gpu_view *view,
		     const struct ranked_kernel *work);

/* html-gpus.c: @views has each struct gpu_view. */

void html_put_summary(struct page *page, const GPtrArray *views);

/* html-roofline.c, html-lines.c and html-heat.c: each returns false if it has nothing to draw. */

bool html_put_roofline(struct page *page, const struct gpu_view *view);
bool html_put_time_lines(struct page *page, const struct gpu_view *view);
bool html_put_heat_map(struct page *page, const struct run_gpu *gpu);

/* The bare time line of one row, if it has one. */
void html_put_line(struct page *page, const struct sheet_row *row);

#endif /* REPORT_HTML_H */
