// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's time lines. */
#include <math.h>

#include "html.h"

#define MAX_CHARTS 8
#define WIDTH	   1000
#define HEIGHT	   100

struct scale {
	double bottom;
	double top;
};

/* The next of 1, 2, 5, 10, 20 and so on. */
static double round_up(double size)
{
	double power = pow(10, floor(log10(size)));
	double rounded = power * (size <= power	    ? 1 :
				  size <= 2 * power ? 2 :
				  size <= 5 * power ? 5 :
						      10);

	return isfinite(rounded) && rounded >= size ? rounded : size;
}

/* Scales hold 0, so that noise looks like noise. False if the row has no point. */
static bool find_scale(const struct sheet_row *row, struct scale *scale)
{
	bool any = false;

	*scale = (struct scale){};
	for (unsigned int i = 0; row->points && i < row->points->len; i++) {
		double value = g_array_index(row->points, struct sheet_point, i).value;

		any |= !isnan(value);
		scale->bottom = fmin(scale->bottom, value);
		scale->top = fmax(scale->top, value);
	}
	if (html_is_percent(row->unit) && scale->top > 100 && scale->top < 101)
		scale->top = 100;
	scale->bottom = 0 - round_up(-scale->bottom);
	scale->top = round_up(scale->top);
	return any;
}

static double y_of(const struct scale *scale, double value)
{
	double range = scale->top / 2 - scale->bottom / 2;

	return range > 0 ? HEIGHT * ((scale->top / 2 - value / 2) / range) : HEIGHT;
}

/* A value is level over its period. An @area is closed along 0 before each gap. */
static void put_path(FILE *out, const GArray *points, const struct scale *scale, bool area)
{
	const struct sheet_point *point = (const struct sheet_point *)points->data;
	double start = 0, zero = y_of(scale, 0);

	fprintf(out, "<path class='%s' d='", area ? "area" : "line");
	for (unsigned int i = 0; i < points->len; start = point[i++].end) {
		double y = y_of(scale, point[i].value);

		if (isnan(point[i].value))
			continue;
		if (!i || isnan(point[i - 1].value))
			fprintf(out, "M%.0f %.0f", WIDTH * start, area ? zero : y);
		fprintf(out, "V%.0fH%.0f", y, WIDTH * point[i].end);
		if (area && (i + 1 == points->len || isnan(point[i + 1].value)))
			fprintf(out, "V%.0fZ", zero);
	}
	fputs("'/>", out);
}

void html_put_line(FILE *out, const struct sheet_row *row)
{
	struct scale scale;

	if (!find_scale(row, &scale))
		return;
	html_put(
		out,
		"<svg viewBox='0 0 %d %d' preserveAspectRatio='none' role='img' aria-label='%s over time'>",
		WIDTH, HEIGHT, row->label);
	put_path(out, row->points, &scale, true);
	put_path(out, row->points, &scale, false);
	fputs("</svg>", out);
}

static char *describe_moment(const struct frame *frame, size_t row, const char *edge)
{
	if (frame_has_dispatches(frame))
		return g_strdup_printf("dispatch %.0f", column_get(frame->dispatch_ids, row));
	return g_strdup_printf("%.5g s", round(frame_time(frame, edge, row) / 1e7) / 100);
}

/* 2e10 is "20 G". */
static char *format_tick(double value)
{
	static const char *const prefixes[] = { "", " k", " M", " G", " T", " P" };
	size_t i = 0;

	for (; fabs(value) >= (i ? 1000 : 10000) && i < ARRAY_SIZE(prefixes) - 1; i++)
		value /= 1000;
	return g_strdup_printf("%g%s", value, prefixes[i]);
}

static void put_chart(FILE *out, const struct frame *frame, const struct sheet_row *row)
{
	g_autofree char *first = describe_moment(frame, 0, FRAME_START);
	g_autofree char *last = describe_moment(frame, frame->nr_rows - 1, FRAME_END);
	g_autofree char *bottom = NULL;
	g_autofree char *top = NULL;
	struct scale scale;

	find_scale(row, &scale);
	bottom = format_tick(scale.bottom);
	top = format_tick(scale.top);
	html_put(out, "<figure><figcaption>%s <span>%s</span></figcaption>", row->label, row->unit);
	html_put(out, "<div class='axis y'><span>%s</span><span>%s</span></div>", top, bottom);
	html_put_line(out, row);
	html_put(out, "<div class='axis x'><span>%s</span><span>%s</span></div></figure>\n", first,
		 last);
}

/* Adds the first rows that are not 0 throughout. */
static void choose(GPtrArray *charts, const struct report *report, const struct run_gpu *gpu,
		   bool featured)
{
	for_each_item(const struct sheet, sheet, report->sheets) {
		for (unsigned int j = 0; sheet->gpu == gpu && j < sheet->rows->len; j++) {
			struct sheet_row *row = sheet->rows->pdata[j];
			struct scale scale;

			if (charts->len < MAX_CHARTS && row->featured == featured &&
			    find_scale(row, &scale) && scale.top > scale.bottom)
				g_ptr_array_add(charts, row);
		}
	}
}

bool html_put_time_lines(FILE *out, const struct report *report, const struct run_gpu *gpu)
{
	g_autoptr(GPtrArray) charts = g_ptr_array_new();

	choose(charts, report, gpu, true);
	choose(charts, report, gpu, false);
	if (!charts->len)
		return false;
	fputs("<h3>Time lines</h3>\n<div class='charts'>\n", out);
	for_each_item(const struct sheet_row, row, charts)
		put_chart(out, sheet_time_line(gpu), row);
	fputs("</div>\n<p class='dim'>A gap has no value: nothing was counted, or a divisor was 0.",
	      out);
	if (sheet_time_line(gpu)->nr_rows > SHEET_MAX_POINTS)
		fprintf(out, " Neighbours are averaged into %d steps.", SHEET_MAX_POINTS);
	if (!frame_has_dispatches(gpu->counts))
		fputs(" Where a table below gives a coverage, the intervals are scaled too.", out);
	fputs("</p>\n", out);
	return true;
}
