// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A report as one page that has no scripts and loads nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <util/util.h>

#include "sheet.h"

#define MAX_CHARTS    8
#define MAX_CHANNELS  256
#define MAX_HEAT_ROWS 64

static const char style[] =
	":root{color-scheme:light dark;--ink:#1c2430;--dim:#5d6878;--line:#d9dee6;--paper:#fff;"
	"--mark:#1f63b8}"
	"@media(prefers-color-scheme:dark){:root{--ink:#e2e7ee;--dim:#9aa6b6;--line:#343d4a;"
	"--paper:#151a21;--mark:#6cb0ff}}"
	"body{font:14px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
	"max-width:76rem;margin:0 auto;padding:1rem 1.5rem 3rem}"
	"h1{font-size:1.5rem;margin-bottom:.2rem}h2{border-bottom:2px solid var(--line)}"
	"h3{margin:1.8rem 0 .4rem}h4{margin:1.1rem 0 .3rem}a{color:var(--mark)}"
	"nav a{margin-right:1em;display:inline-block}code{overflow-wrap:anywhere}"
	".dim,figcaption span{color:var(--dim)}"
	".scroll{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}"
	"th,td{padding:.2rem .7rem;text-align:left;border-bottom:1px solid var(--line)}"
	"tbody th{font-weight:400}thead th{color:var(--dim)}.n{text-align:right;white-space:nowrap}"
	"th[title]{text-decoration:underline dotted var(--dim)}"
	"svg path{fill:none;stroke:var(--mark);stroke-width:1.6;stroke-linecap:round;"
	"stroke-linejoin:round;vector-effect:non-scaling-stroke}"
	"svg{overflow:visible;display:block}td svg{width:130px;height:18px}"
	".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(16rem,1fr));gap:1.2rem}"
	"figure{margin:0;display:grid;grid-template-columns:auto 1fr;gap:0 .4rem;align-content:end}"
	"figcaption{grid-column:span 2;margin-bottom:.3rem}"
	"figure svg{width:100%;height:90px;border:solid var(--line);border-width:0 0 1px 1px}"
	".axis{display:flex;justify-content:space-between;font-size:.8em;color:var(--dim)}"
	".y{flex-direction:column;text-align:right}.x{grid-column:2}"
	".heat th,.heat td{border:0;white-space:nowrap}"
	".heat .c{padding:0;min-width:var(--cell);font-size:.75em;font-weight:400;"
	"border:1px solid var(--paper)}.heat .c span{display:block;width:0}"
	".none{background:repeating-linear-gradient(45deg,var(--line) 0 2px,transparent 0 5px)}";

/* Every argument is escaped, so that text from a file stays text. */
static __printf(2, 3) void put(FILE *out, const char *format, ...)
{
	g_autofree char *html = NULL;
	va_list args;

	va_start(args, format);
	html = g_markup_vprintf_escaped(format, args);
	va_end(args);
	fputs(html, out);
}

/* Scales start at 0, so that noise looks like noise. False if there is no number. */
static bool find_range(const double *values, size_t count, double *least, double *most)
{
	bool any = false;

	*least = 0;
	*most = 0;
	for (size_t i = 0; i < count; i++) {
		any |= !isnan(values[i]);
		*least = fmin(*least, values[i]);
		*most = fmax(*most, values[i]);
	}
	return any;
}

static bool find_scale(const GArray *points, double *least, double *most)
{
	return points && find_range((const double *)points->data, points->len, least, most);
}

static void put_line(FILE *out, const struct sheet_row *row)
{
	double least, most;
	bool drawing = false;

	if (!find_scale(row->points, &least, &most))
		return;
	put(out,
	    "<svg viewBox='0 0 %u 100' preserveAspectRatio='none' role='img' aria-label='%s over time'><path d='",
	    row->points->len - 1, row->label);
	for (unsigned int i = 0; i < row->points->len; i++) {
		double point = g_array_index(row->points, double, i);
		double y = most > least ? 100 * (most - point) / (most - least) : 100;

		/* "h0" draws a dot where a point stands alone. */
		if (!isnan(point))
			fprintf(out, drawing ? "L%u %.0f" : "M%u %.0fh0", i, y);
		drawing = !isnan(point);
	}
	fputs("'/></svg>", out);
}

static char *describe_moment(const struct run *run, const struct run_gpu *gpu, bool last)
{
	const struct frame *frame = run->is_dump ? gpu->counts : gpu->intervals;
	size_t row = last ? frame->nr_rows - 1 : 0;

	if (run->is_dump)
		return g_strdup_printf("dispatch %.0f", column_get(frame->dispatch_ids, row));
	return g_strdup_printf("%.2f s",
			       column_get(frame_find(frame, FRAME_END, NULL, NULL), row) / 1e9);
}

static void put_chart(FILE *out, const struct run *run, const struct sheet *sheet,
		      const struct sheet_row *row, double least, double most)
{
	g_autofree char *first = describe_moment(run, sheet->gpu, false);
	g_autofree char *last = describe_moment(run, sheet->gpu, true);
	g_autofree char *bottom = sheet_format_number(least);
	g_autofree char *top = sheet_format_number(most);

	put(out, "<figure><figcaption>%s <span>%s</span></figcaption>", row->label, row->unit);
	put(out, "<div class='axis y'><span>%s</span><span>%s</span></div>", top, bottom);
	put_line(out, row);
	put(out, "<div class='axis x'><span>%s</span><span>%s</span></div></figure>\n", first,
	    last);
}

/* The first rows that are not 0 throughout; every row has a small one in its table. */
static void put_time_lines(FILE *out, const struct report *report, const struct run_gpu *gpu)
{
	unsigned int count = 0;

	fputs("<h3>Time lines</h3>\n<div class='charts'>\n", out);
	for (unsigned int i = 0; i < report->sheets->len; i++) {
		const struct sheet *sheet = report->sheets->pdata[i];

		for (unsigned int j = 0; sheet->gpu == gpu && j < sheet->rows->len; j++) {
			const struct sheet_row *row = sheet->rows->pdata[j];
			double least, most;

			if (count < MAX_CHARTS && find_scale(row->points, &least, &most) &&
			    most > least) {
				put_chart(out, report->run, sheet, row, least, most);
				count++;
			}
		}
	}
	fputs("</div>\n", out);
	if (!count)
		put(out, "<p class='dim'>Nothing to draw: time lines need %s.</p>\n",
		    report->run->is_dump ? "counts of two dispatches or more" :
					   "a run that was saved with stat -I");
}

struct heat_row {
	char *name;
	double values[MAX_CHANNELS];
};

static struct heat_row *find_heat_row(GArray *rows, const char *name, size_t length, bool add)
{
	struct heat_row row;

	for (unsigned int i = 0; i < rows->len; i++) {
		struct heat_row *found = &g_array_index(rows, struct heat_row, i);

		if (strlen(found->name) == length &&
		    !g_ascii_strncasecmp(found->name, name, length))
			return found;
	}
	if (!add || rows->len == MAX_HEAT_ROWS)
		return NULL;
	row.name = g_strndup(name, length);
	for (size_t i = 0; i < MAX_CHANNELS; i++)
		row.values[i] = NAN;
	g_array_append_val(rows, row);
	return &g_array_index(rows, struct heat_row, rows->len - 1);
}

static void add_hit_rate(GArray *rows, const char *hit_name, const char *miss_name)
{
	const struct heat_row *hits = find_heat_row(rows, hit_name, strlen(hit_name), false);
	const struct heat_row *misses = find_heat_row(rows, miss_name, strlen(miss_name), false);
	struct heat_row rate;

	if (!hits || !misses)
		return;
	rate.name = g_strdup("Hit rate, %");
	for (size_t i = 0; i < MAX_CHANNELS; i++)
		rate.values[i] = 100 * hits->values[i] / (hits->values[i] + misses->values[i]);
	g_array_prepend_val(rows, rate);
}

/* The totals of every column of a single L2 channel. Returns the number of channels. */
static unsigned int gather_channels(const struct frame *frame, GArray *rows)
{
	unsigned int nr_channels = 0;

	for (unsigned int i = 0; i < frame->columns->len; i++) {
		const struct column *column = frame->columns->pdata[i];
		const char *index = strchr(column->name, '[');
		unsigned long channel = index ? strtoul(index + 1, NULL, 10) : MAX_CHANNELS;
		struct heat_row *row;

		if (channel >= MAX_CHANNELS || column->nr_values < frame->nr_rows ||
		    (g_ascii_strncasecmp(column->name, "TCC_", 4) &&
		     g_ascii_strncasecmp(column->name, "GL2C_", 5)))
			continue;
		row = find_heat_row(rows, column->name, index - column->name, true);
		if (!row || !isnan(row->values[channel]))
			continue;
		row->values[channel] = 0;
		for (size_t j = 0; j < frame->nr_rows; j++)
			row->values[channel] += column_get(column, j);
		nr_channels = MAX(nr_channels, channel + 1);
	}
	add_hit_rate(rows, "TCC_HIT", "TCC_MISS");
	add_hit_rate(rows, "GL2C_HIT", "GL2C_MISS");
	return nr_channels;
}

static void put_heat_row(FILE *out, const struct heat_row *row, unsigned int nr_channels,
			 double most)
{
	g_autofree char *top = sheet_format_number(most);
	g_autofree char *bottom = NULL;
	double least = most;

	put(out, "<tr><th scope='row'>%s</th>", row->name);
	for (unsigned int i = 0; i < nr_channels; i++) {
		g_autofree char *number = sheet_format_number(row->values[i]);
		double share = most > 0 ? CLAMP(row->values[i] / most, 0, 1) : 0;

		least = fmin(least, row->values[i]);
		if (isnan(row->values[i]))
			put(out, "<td class='c none' title='Channel %u: no value'></td>", i);
		else
			put(out,
			    "<td class='c' style='background:hsl(%.0f 85%% %.0f%%)' title='Channel %u: %s'></td>",
			    55 - 50 * share, 94 - 54 * share, i, number);
	}
	bottom = sheet_format_number(least);
	put(out, "<td class='n'>%s</td><td class='n'>%s</td></tr>\n", bottom, top);
}

static void clear_heat_row(void *data)
{
	g_free(((struct heat_row *)data)->name);
}

static void put_heat_map(FILE *out, const struct run_gpu *gpu)
{
	g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct heat_row));
	unsigned int nr_channels = gather_channels(gpu->counts, rows);
	g_autoptr(GString) idle = g_string_new(NULL);

	g_array_set_clear_func(rows, clear_heat_row);
	fputs("<h3>L2 heat map</h3>\n", out);
	if (!nr_channels) {
		fputs("<p class='dim'>No L2 channel was counted singly; stat -i channels does so.</p>\n",
		      out);
		return;
	}
	put(out, "<div class='scroll'><table class='heat' style='--cell:%upx'>",
	    CLAMP(640 / nr_channels, 4, 24));
	fputs("<thead><tr><th>Channel</th>", out);
	for (unsigned int i = 0; i < nr_channels; i++)
		fprintf(out,
			nr_channels > 32 && i % 8 ? "<th class='c'></th>" :
						    "<th class='c'><span>%u</span></th>",
			i);
	fputs("<th class='n'>Least</th><th class='n'>Most</th></tr></thead><tbody>\n", out);
	for (unsigned int i = 0; i < rows->len; i++) {
		const struct heat_row *row = &g_array_index(rows, struct heat_row, i);
		double least, most;

		if (!find_range(row->values, nr_channels, &least, &most))
			continue;
		if (most > least || !i)
			put_heat_row(out, row, nr_channels, most);
		else
			g_string_append_printf(idle, "%s %s", idle->len ? "," : "", row->name);
	}
	put(out,
	    "</tbody></table></div>\n<p class='dim'>Totals, from pale for 0 to dark for the most of each row; hatched where there is no value.%s%s</p>\n",
	    idle->len ? " 0 on every channel:" : "", idle->str);
}

static void put_rows(FILE *out, const struct sheet *sheet)
{
	g_autoptr(GByteArray) numeric = g_byte_array_new();
	g_autoptr(GPtrArray) reasons = g_ptr_array_new();
	g_autoptr(GPtrArray) grid = sheet_grid(sheet, numeric, reasons);
	char ***cells = (char ***)grid->pdata;
	bool has_lines = false;

	for (unsigned int i = 0; i < sheet->rows->len; i++)
		has_lines |= !!((struct sheet_row *)sheet->rows->pdata[i])->points;
	fputs("<div class='scroll'><table><thead><tr>", out);
	for (unsigned int j = 0; j < numeric->len; j++)
		put(out, numeric->data[j] ? "<th class='n'>%s</th>" : "<th>%s</th>", cells[0][j]);
	fprintf(out, "%s</tr></thead><tbody>\n", has_lines ? "<th>Over time</th>" : "");

	for (unsigned int i = 1; i < grid->len; i++) {
		const struct sheet_row *row = sheet->rows->pdata[i - 1];

		fputs("<tr><th scope='row'", out);
		if (row->description && *row->description)
			put(out, " title='%s'", row->description);
		put(out, ">%s</th>", cells[i][0]);
		for (unsigned int j = 1; j < numeric->len; j++) {
			const char *reason = j <= row->cells->len ? sheet_cell(row, j - 1)->reason :
								    NULL;

			if (reason && *reason)
				put(out, "<td class='n dim' title='%s'>%s</td>", reason,
				    cells[i][j]);
			else
				put(out, numeric->data[j] ? "<td class='n'>%s</td>" : "<td>%s</td>",
				    cells[i][j]);
		}
		if (has_lines) {
			fputs("<td>", out);
			put_line(out, row);
			fputs("</td>", out);
		}
		fputs("</tr>\n", out);
	}
	fputs("</tbody></table></div>\n", out);
	for (unsigned int i = 0; i < reasons->len; i++)
		put(out, "<div class='dim'>[%u] no value: %s</div>\n", i + 1,
		    (char *)reasons->pdata[i]);
}

static void put_gpu(FILE *out, const struct report *report, const struct run_gpu *gpu)
{
	g_autofree char *title = sheet_describe_gpu(report->run, gpu);
	struct sheet **sheets = (struct sheet **)report->sheets->pdata;

	put(out, "<h2>%s</h2>\n<nav>", title);
	for (unsigned int i = 0; i < report->sheets->len; i++)
		if (sheets[i]->gpu == gpu && sheets[i]->panel && *sheets[i]->panel)
			put(out, "<a href='#t%u'>%s</a>", i, sheets[i]->panel);
	fputs("</nav>\n", out);
	put_time_lines(out, report, gpu);
	put_heat_map(out, gpu);

	for (unsigned int i = 0; i < report->sheets->len; i++) {
		const struct sheet *sheet = sheets[i];

		if (sheet->gpu != gpu)
			continue;
		if (sheet->panel && *sheet->panel)
			put(out, "<h3 id='t%u'>%s</h3>\n", i, sheet->panel);
		if (*sheet->head->title || !sheet->panel)
			put(out, "<h4>%u %s</h4>\n", sheet->head->id, sheet->head->title);
		if (sheet->rows->len)
			put_rows(out, sheet);
		if (sheet->note)
			put(out, "<p class='dim'>(%s)</p>\n", sheet->note);
	}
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
		put(out, "<p><code>%s</code></p>\n", run->command);
	for (unsigned int i = 0; i < run->notes->len; i++)
		put(out, "<p>Note: %s</p>\n", (char *)run->notes->pdata[i]);
	for (unsigned int i = 0; i < run->gpus->len; i++)
		put_gpu(out, report, run->gpus->pdata[i]);
	fputs("</body></html>\n", out);
}
