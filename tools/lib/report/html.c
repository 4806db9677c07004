// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A report as one page that has no scripts and loads nothing. */
#include <string.h>

#include "html.h"

/* A longer table is folded away. */
#define MAX_OPEN_ROWS 64

static const char style[] =
	":root{color-scheme:light dark;--ink:#1c2430;--dim:#5d6878;--line:#d9dee6;--paper:#fff;"
	"--mark:#1f63b8;--tint:#d9e7f8}"
	"@media(prefers-color-scheme:dark){:root{--ink:#e2e7ee;--dim:#9aa6b6;--line:#343d4a;"
	"--paper:#151a21;--mark:#6cb0ff;--tint:#23405f}}"
	"body{font:14px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
	"max-width:80rem;margin:0 auto;padding:1rem 1.5rem 3rem;print-color-adjust:exact}"
	"h1{font-size:1.5rem;margin-bottom:.2rem}h2{border-bottom:2px solid var(--line)}"
	"h3{margin:1.8rem 0 .4rem}h4{margin:1.1rem 0 .3rem}a,summary{color:var(--mark)}"
	"nav a{margin-right:1em;display:inline-block}code{overflow-wrap:anywhere}"
	"summary{cursor:pointer}.dim,figcaption span{color:var(--dim)}"
	".note{border-left:4px solid #e0a020;padding:.2rem .7rem;white-space:pre-line}"
	".scroll{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
	"th,td{padding:.2rem .7rem;text-align:left;border-bottom:1px solid var(--line)}"
	"tbody th{font-weight:400;max-width:40rem;overflow-wrap:break-word}"
	"thead th{color:var(--dim)}.n{text-align:right;white-space:nowrap}"
	"th[title]{text-decoration:underline dotted var(--dim);cursor:help}"
	".bar{min-width:6rem;background:linear-gradient(90deg,var(--tint) var(--p),transparent 0) "
	"0 50%/100% 70% no-repeat}"
	"svg{overflow:visible;display:block;border-bottom:1px solid var(--line)}"
	"td svg{width:150px;height:18px}.area{fill:var(--tint)}"
	".line{fill:none;stroke:var(--mark);stroke-width:1.4;stroke-linecap:square;"
	"vector-effect:non-scaling-stroke}"
	".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(16rem,1fr));gap:1.2rem}"
	"figure{margin:0;display:grid;grid-template-columns:2.6rem 1fr;gap:0 .4rem;align-content:end}"
	"figcaption{grid-column:span 2;margin-bottom:.4rem;overflow-wrap:anywhere}"
	"figure svg{width:100%;height:90px;border-left:1px solid var(--line);"
	"background:linear-gradient(var(--line) 1px,transparent 0) 0 0/100% 50%}"
	".axis{display:flex;justify-content:space-between;font-size:.8em;color:var(--dim)}"
	".y{flex-direction:column;text-align:right;white-space:nowrap;margin:-.6em 0}.x{grid-column:2}"
	".heat th,.heat td{border:0;white-space:nowrap;padding:.1rem .5rem}"
	".heat .c{padding:0;min-width:var(--cell);font-size:.7em;font-weight:400;"
	"border:solid var(--paper);border-width:1px var(--gap)}.heat .c span{display:block;width:0}"
	".key{display:inline-block;width:1em;height:1em;margin:0 .25em -.15em .4em}"
	"td.c,.key{background:linear-gradient(var(--heat) 0 0) var(--line)}"
	"td.none,i.none{background:repeating-linear-gradient(45deg,var(--dim) 0 1px,transparent 0 5px)}";

void html_put(FILE *out, const char *format, ...)
{
	g_autofree char *html = NULL;
	va_list args;

	va_start(args, format);
	html = g_markup_vprintf_escaped(format, args);
	va_end(args);
	fputs(html, out);
}

bool html_is_percent(const char *unit)
{
	return !strcmp(unit, "%") || !g_ascii_strncasecmp(unit, "pct", strlen("pct")) ||
	       !g_ascii_strncasecmp(unit, "percent", strlen("percent"));
}

/* The cell to draw a bar in: the share of the peak, or else a percentage's first; or -1. */
static int find_bar(const struct sheet *sheet, const struct sheet_row *row)
{
	int first = -1;

	for (int i = row->cells->len; i--;) {
		if (sheet_column(sheet, i)->unit && html_is_percent(sheet_column(sheet, i)->unit))
			return i;
		if (sheet_column(sheet, i)->kind != PANEL_TEXT)
			first = i;
	}
	return html_is_percent(row->unit) ? first : -1;
}

static void put_row(FILE *out, const struct sheet *sheet, const struct sheet_row *row, char **texts,
		    const GByteArray *numeric)
{
	int bar = find_bar(sheet, row);

	fputs("<th scope='row'", out);
	if (row->description && *row->description)
		html_put(out, " title='%s'", row->description);
	html_put(out, ">%s</th>", texts[0]);
	for (unsigned int i = 0; texts[i + 1]; i++) {
		const struct value *cell = i < row->cells->len ? sheet_cell(row, i) : NULL;

		if (cell && cell->reason && cell->reason != sheet_empty &&
		    cell->reason != sheet_no_cell)
			html_put(out, "<td class='n dim' title='%s'>", cell->reason);
		else if ((int)i == bar && !cell->reason && !cell->text)
			html_put(out, "<td class='n bar' style='--p:%.0f%%'>",
				 CLAMP(cell->number, 0, 100));
		else
			fputs(numeric->data[i + 1] ? "<td class='n'>" : "<td>", out);
		html_put(out, "%s</td>", texts[i + 1]);
	}
}

static void put_table(FILE *out, const struct sheet *sheet)
{
	g_autoptr(GByteArray) numeric = g_byte_array_new();
	g_autoptr(GPtrArray) reasons = string_list_new();
	g_autoptr(GPtrArray) grid = sheet_grid(sheet, numeric, reasons);
	char ***texts = (char ***)grid->pdata;
	bool has_lines = false;

	for_each_item(const struct sheet_row, row, sheet->rows)
		has_lines |= !!row->points;
	fputs("<div class='scroll'><table><thead><tr>", out);
	for (unsigned int i = 0; i < numeric->len; i++)
		html_put(out, numeric->data[i] ? "<th class='n'>%s</th>" : "<th>%s</th>",
			 texts[0][i]);
	fprintf(out, "%s</tr></thead><tbody>\n", has_lines ? "<th>Over time</th>" : "");

	for (unsigned int i = 0; i < sheet->rows->len; i++) {
		fputs("<tr>", out);
		put_row(out, sheet, sheet->rows->pdata[i], texts[i + 1], numeric);
		if (has_lines) {
			fputs("<td>", out);
			html_put_line(out, sheet->rows->pdata[i]);
			fputs("</td>", out);
		}
		fputs("</tr>\n", out);
	}
	fputs("</tbody></table></div>\n", out);
	for (unsigned int i = 0; i < reasons->len; i++)
		html_put(out, "<div class='dim'>[%u] %s</div>\n", i + 1, (char *)reasons->pdata[i]);
}

static void put_sheet(FILE *out, const struct sheet *sheet, unsigned int number)
{
	bool folded = sheet->rows->len > MAX_OPEN_ROWS;

	if (sheet->is_first) {
		g_autofree char *title = sheet_describe_group(sheet);

		html_put(out, "<h2 id='t%u'>%s</h2>\n", number, title);
	}
	if (sheet->panel && *sheet->panel)
		html_put(out, "<h3 id='t%u'>%s</h3>\n", number, sheet->panel);
	if (*sheet->title || !sheet->panel)
		html_put(out, "<h4>%u %s</h4>\n", sheet->id, sheet->title);
	if (folded)
		html_put(out, "<details><summary>%u rows</summary>\n", sheet->rows->len);
	if (sheet->rows->len)
		put_table(out, sheet);
	if (folded)
		fputs("</details>\n", out);
	if (sheet->note)
		html_put(out, "<p class='dim'>(%s)</p>\n", sheet->note);
}

static void put_gpu(FILE *out, const struct report *report, const struct run_gpu *gpu)
{
	g_autofree char *title = sheet_describe_gpu(gpu, gpu->counts);
	struct sheet **sheets = (struct sheet **)report->sheets->pdata;

	html_put(out, "<h2>%s</h2>\n<nav>", title);
	for (unsigned int i = 0; i < report->sheets->len; i++) {
		const char *text = !sheets[i]->group   ? sheets[i]->panel :
				   sheets[i]->is_first ? sheets[i]->group :
							 NULL;

		if (sheets[i]->gpu == gpu && text && *text)
			html_put(out, "<a href='#t%u'>%s</a>", i, text);
	}
	fputs("</nav>\n", out);
	if (!html_put_time_lines(out, report, gpu))
		html_put(out, "<p class='dim'>Time lines need %s.</p>\n",
			 frame_has_dispatches(gpu->counts) ?
				 "counts of two dispatches or more" :
				 "counts of two intervals or more, as from stat -I");
	if (!html_put_heat_map(out, gpu))
		html_put(out, "<p class='dim'>The L2 heat map needs %s.</p>\n",
			 gpu->run->imported ?
				 "columns of single channels, such as TCC_HIT[0]" :
				 "counts of single channels, as from stat -i channels");
	for (unsigned int i = 0; i < report->sheets->len; i++)
		if (sheets[i]->gpu == gpu)
			put_sheet(out, sheets[i], i);
}

void report_print_html(const struct report *report, FILE *out)
{
	const struct run *run = report->run;

	fprintf(out,
		"<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
		"<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
		"<meta http-equiv='Content-Security-Policy' content=\"default-src 'none';style-src 'unsafe-inline'\">\n"
		"<title>amdgpu-perf report</title>\n<style>%s</style></head><body>\n"
		"<h1>amdgpu-perf report</h1>\n",
		style);
	if (run->command)
		html_put(out, "<p><code>%s</code></p>\n", run->command);
	if (run->host || run->date)
		html_put(out, "<p class='dim'>%s %s</p>\n", run->host ?: "", run->date ?: "");
	for_each_item(const char, note, run->notes)
		html_put(out, "<p class='note'>%s</p>\n", note);
	for_each_item(const struct run_gpu, gpu, run->gpus)
		put_gpu(out, report, gpu);
	fputs("</body></html>\n", out);
}
