// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's heat map: how far each L2 channel is from the mean of all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "html.h"

#define MAX_CHANNELS 256
#define MAX_ROWS     64
/* With more channels, only every eighth is labelled. */
#define MAX_LABELS   32

struct heat_row {
	const char *name;
	bool is_rate;
	struct value marks;
	double values[MAX_CHANNELS];
};

static struct heat_row *find_row(GPtrArray *rows, const char *name)
{
	for_each_item(struct heat_row, row, rows)
		if (!g_ascii_strcasecmp(row->name, name))
			return row;
	return NULL;
}

static struct heat_row *insert_row(GPtrArray *rows, unsigned int place, const char *name)
{
	struct heat_row *row = g_new0(struct heat_row, 1);

	row->name = name;
	row->marks = (struct value){ .coverage = 1 };
	for (size_t i = 0; i < MAX_CHANNELS; i++)
		row->values[i] = NAN;
	g_ptr_array_insert(rows, place, row);
	return row;
}

static void add_hit_rate(GPtrArray *rows, const char *hit_name, const char *miss_name)
{
	const struct heat_row *hits = find_row(rows, hit_name), *misses = find_row(rows, miss_name);
	struct heat_row *rate;

	if (!hits || !misses)
		return;
	rate = insert_row(rows, 0, "Hit rate, %");
	rate->is_rate = true;
	value_depend_on(&rate->marks, &hits->marks);
	value_depend_on(&rate->marks, &misses->marks);
	for (size_t i = 0; i < MAX_CHANNELS; i++)
		rate->values[i] = 100 * hits->values[i] / (hits->values[i] + misses->values[i]);
}

/* The totals of every column of a single L2 channel. Returns the number of channels. */
static unsigned int gather_channels(const struct frame *frame, GPtrArray *rows)
{
	unsigned int nr_channels = 0;

	for_each_item(const struct column, column, frame->columns) {
		const char *index = strchr(column->name, '[');
		unsigned long channel = index ? strtoul(index + 1, NULL, 10) : MAX_CHANNELS;
		const char *name;
		struct heat_row *row;

		if (channel >= MAX_CHANNELS || column->nr_values < frame->nr_rows ||
		    (g_ascii_strncasecmp(column->name, "TCC_", 4) &&
		     g_ascii_strncasecmp(column->name, "GL2C_", 5)))
			continue;
		name = frame_printf(frame, "%.*s", (int)(index - column->name), column->name);
		row = find_row(rows, name);
		if (!row && rows->len < MAX_ROWS)
			row = insert_row(rows, rows->len, name);
		if (!row || !isnan(row->values[channel]))
			continue;
		value_depend_on(&row->marks, &column->summary);
		row->values[channel] = 0;
		for (size_t j = 0; j < frame->nr_rows; j++)
			row->values[channel] += column_get(column, j);
		nr_channels = MAX(nr_channels, channel + 1);
	}
	add_hit_rate(rows, "TCC_HIT", "TCC_MISS");
	add_hit_rate(rows, "GL2C_HIT", "GL2C_MISS");
	return nr_channels;
}

static double reduce(struct heat_row *row, calc_reducer *reducer)
{
	return eval_reduce(row->values, MAX_CHANNELS, reducer);
}

/* From blue at 0, through clear at the mean, to red at twice the mean. */
static void put_colour(struct page *page, double share_of_mean)
{
	double distance = fmin(fabs(share_of_mean - 1), 1);

	html_put(page, " style='--heat:#%s%02x'", share_of_mean < 1 ? "1565d8" : "e02810",
		 (unsigned int)(255 * pow(distance, 0.7)));
}

/*
 * A rate shows no mean. That would stand against the hit rate of all L2, which weighs the
 * channels by their load, and which a dump may have from another run of the program.
 */
static void put_row(struct page *page, struct heat_row *row, unsigned int nr_channels,
		    bool is_scaled)
{
	calc_reducer *const summaries[] = { calc_min, calc_mean, calc_max };
	g_autofree char *coverage = sheet_format_coverage(row->marks.coverage);
	g_autofree char *marks = html_format_marks(&row->marks);
	double mean = reduce(row, calc_mean);

	html_put(page, "<tr><th scope='row'>%s", row->name);
	html_put_mark(page, marks);
	html_raw(page, "</th>");
	for (unsigned int i = 0; i < nr_channels; i++) {
		g_autofree char *number = sheet_format_number(row->values[i]);

		if (!isfinite(row->values[i])) {
			html_put(page, "<td class='c none' title='Channel %u: no value'></td>", i);
			continue;
		}
		html_put(page, "<td class='c' title='Channel %u: %s'", i, number);
		put_colour(page, mean ? row->values[i] / mean : 1);
		html_raw(page, "></td>");
	}
	for (size_t i = 0; i < ARRAY_SIZE(summaries); i++) {
		g_autofree char *number = sheet_format_number(reduce(row, summaries[i]));

		html_put(page, "<td class='n'>%s</td>",
			 row->is_rate && summaries[i] == calc_mean ? "" : number);
	}
	if (is_scaled)
		html_put(page, "<td class='n'>%s</td>", coverage);
	html_raw(page, "</tr>\n");
}

static void put_head(struct page *page, unsigned int nr_channels, bool is_scaled)
{
	html_put(page, "<div class='scroll'><table class='heat' style='--cell:%upx;--gap:%dpx'>",
		 CLAMP(640 / nr_channels, 4, 18), nr_channels <= MAX_LABELS);
	html_raw(page, "<thead><tr><th>Channel</th>");
	for (unsigned int i = 0; i < nr_channels; i++) {
		if (nr_channels > MAX_LABELS && i % 8)
			html_raw(page, "<th class='c'></th>");
		else
			html_put(page, "<th class='c'><span>%u</span></th>", i);
	}
	html_put(
		page,
		"<th class='n'>Least</th><th class='n'>Mean</th><th class='n'>Most</th>%s</tr></thead><tbody>\n",
		is_scaled ? "<th class='n'>Coverage</th>" : "");
}

static void put_legend(struct page *page, const GString *idle)
{
	html_raw(page, "<p class='dim'>Each channel's total, against the mean of its row:");
	for (int percent = 0; percent <= 200; percent += 25) {
		html_raw(page, " <i class='key'");
		put_colour(page, percent / 100.0);
		html_put(page, "></i>%d%%", percent);
	}
	html_raw(page, " or more. <i class='key none'></i>No value.</p>\n");
	if (idle->len)
		html_put(page, "<p class='dim'>0 on every channel: %s.</p>\n", idle->str);
}

bool html_put_heat_map(struct page *page, const struct run_gpu *gpu)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
	unsigned int nr_channels = gather_channels(gpu->counts, rows);
	g_autoptr(GString) idle = g_string_new(NULL);
	bool is_scaled = false;

	if (!nr_channels)
		return false;
	for_each_item(const struct heat_row, row, rows)
		is_scaled |= row->marks.coverage < 1;
	html_put_heading(page, gpu, "heat", "L2 heat map");
	put_head(page, nr_channels, is_scaled);
	for_each_item(struct heat_row, row, rows) {
		g_autofree char *marks = html_format_marks(&row->marks);
		double most = reduce(row, calc_max);

		if (!isfinite(most))
			continue;
		if (most || row == rows->pdata[0] || marks)
			put_row(page, row, nr_channels, is_scaled);
		else
			g_string_append_printf(idle, "%s%s", idle->len ? ", " : "", row->name);
	}
	html_raw(page, "</tbody></table></div>\n");
	html_put_marks(page);
	put_legend(page, idle);
	return true;
}
