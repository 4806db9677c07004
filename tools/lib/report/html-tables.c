// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tables of panels on the page. */
#include "html.h"

/* A longer table is folded away. */
#define MAX_OPEN_ROWS 64

/* The cell for a bar, or -1: the share of the peak, or else a percentage's total or first. */
static int find_bar(const struct sheet *sheet, const struct sheet_row *row)
{
	int first = -1, total = -1;

	for (int i = row->cells->len; i--;) {
		if (sheet_column(sheet, i)->unit && html_is_percent(sheet_column(sheet, i)->unit))
			return i;
		if (sheet_column(sheet, i)->kind != PANEL_TEXT)
			first = i;
		if (!g_strcmp0(sheet_column(sheet, i)->label, "Total"))
			total = i;
	}
	if (total >= 0)
		first = total;
	return html_is_percent(row->unit) ? first : -1;
}

static void put_row(struct page *page, const struct sheet_row *row, char **texts,
		    const GByteArray *numeric, int bar)
{
	html_raw(page, "<th scope='row'");
	if (row->description && *row->description)
		html_put(page, " title='%s'", row->description);
	html_put(page, ">%s</th>", texts[0]);
	for (unsigned int i = 0; texts[i + 1]; i++) {
		const struct value *cell = i < row->cells->len ? sheet_cell(row, i) : NULL;
		g_autofree char *missed = cell && cell->missed ? html_format_marks(cell) : NULL;

		if (cell && cell->reason && cell->reason != sheet_empty &&
		    cell->reason != sheet_no_cell)
			html_put(page, "<td class='n dim' title='%s'>", cell->reason);
		else if ((int)i == bar && !cell->reason && !cell->text)
			html_put(page, "<td class='n bar' style='--p:%.0f%%'>",
				 CLAMP(cell->number, 0, 100));
		else
			html_raw(page, numeric->data[i + 1] ? "<td class='n'>" : "<td>");
		html_put(page, "%s", texts[i + 1]);
		html_put_mark(page, missed);
		html_raw(page, "</td>");
	}
}

static void put_rows(struct page *page, const struct sheet *sheet, bool has_bars)
{
	g_autoptr(GByteArray) numeric = g_byte_array_new();
	g_autoptr(GPtrArray) grid = sheet_grid(sheet, numeric, page->marks);
	char ***texts = (char ***)grid->pdata;
	bool has_lines = false;

	for_each_item(const struct sheet_row, row, sheet->rows)
		has_lines |= !!row->points;
	html_raw(page, "<div class='scroll'><table><thead><tr>");
	for (unsigned int i = 0; i < numeric->len; i++)
		html_put(page, numeric->data[i] ? "<th class='n'>%s</th>" : "<th>%s</th>",
			 texts[0][i]);
	html_raw(page, has_lines ? "<th>Over time</th>" : "");
	html_raw(page, "</tr></thead><tbody>\n");

	for (unsigned int i = 0; i < sheet->rows->len; i++) {
		html_raw(page, "<tr>");
		put_row(page, sheet->rows->pdata[i], texts[i + 1], numeric,
			has_bars ? find_bar(sheet, sheet->rows->pdata[i]) : -1);
		if (has_lines) {
			html_raw(page, "<td>");
			html_put_line(page, sheet->rows->pdata[i]);
			html_raw(page, "</td>");
		}
		html_raw(page, "</tr>\n");
	}
	html_raw(page, "</tbody></table></div>\n");
	html_put_marks(page);
}

void html_put_table(struct page *page, const struct sheet *sheet, bool has_bars)
{
	bool folded = sheet->rows->len > MAX_OPEN_ROWS;

	if (folded)
		html_put(page, "<details><summary>%u rows</summary>\n", sheet->rows->len);
	if (sheet->rows->len)
		put_rows(page, sheet, has_bars);
	if (folded)
		html_raw(page, "</details>\n");
	if (sheet->note)
		html_put(page, "<p class='dim'>(%s)</p>\n", sheet->note);
}

static void put_sheet(struct page *page, const struct sheet *sheet, unsigned int number)
{
	if (sheet->panel && *sheet->panel)
		html_put(page, "<h4 id='t%u'>%s</h4>\n", number, sheet->panel);
	if (*sheet->title || (!sheet->panel && !sheet->is_unattributed))
		html_put(page, "<h5>%u %s</h5>\n", sheet->id, sheet->title);
	html_put_table(page, sheet, true);
}

void html_put_group(struct page *page, const struct report *report, unsigned int first)
{
	struct sheet **sheets = (struct sheet **)report->sheets->pdata;
	unsigned int i = first;

	do
		put_sheet(page, sheets[i], i);
	while (++i < report->sheets->len && sheets[i]->group && !sheets[i]->is_first);
}

void html_put_tables(struct page *page, const struct gpu_view *view)
{
	const GPtrArray *all = view->report->sheets;
	g_autoptr(GArray) own = g_array_new(false, false, sizeof(unsigned int));
	struct sheet **sheets = (struct sheet **)all->pdata;

	for (unsigned int i = 0; i < all->len; i++)
		if (sheets[i]->gpu == view->gpu && !sheets[i]->group)
			g_array_append_val(own, i);
	if (!own->len)
		return;
	html_put_heading(page, view->gpu, "tables",
			 frame_has_dispatches(view->gpu->counts) ? "Tables of all dispatches" :
								   "Tables");
	html_raw(page, "<nav>");
	for_each_element(const unsigned int, i, own)
		if (sheets[*i]->panel && *sheets[*i]->panel)
			html_put(page, "<a href='#t%u'>%s</a>", *i, sheets[*i]->panel);
	html_raw(page, "</nav>\n");
	for_each_element(const unsigned int, i, own)
		put_sheet(page, sheets[*i], *i);
}
