// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The page's time lines. */
#include <math.h>

#include "html.h"

#define MAX_CHARTS 8
#define WIDTH	   1000
#define HEIGHT	   100
/* The most steps between the ticks of a time axis. */
#define MAX_STEPS  5

struct scale {
	double bottom;
	double top;
};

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
	scale->bottom = 0 - html_round_up(-scale->bottom);
	scale->top = html_round_up(scale->top);
	return any;
}

static double y_of(const struct scale *scale, double value)
{
	double range = scale->top / 2 - scale->bottom / 2;

	return range > 0 ? HEIGHT * ((scale->top / 2 - value / 2) / range) : HEIGHT;
}

/* A value is level over its period. An @area is closed along 0 before each gap. */
static void put_path(struct page *page, const GArray *points, const struct scale *scale, bool area)
{
	const struct sheet_point *point = (const struct sheet_point *)points->data;
	double start = 0, zero = y_of(scale, 0);

	html_put(page, "<path class='%s' d='", area ? "area" : "line");
	for (unsigned int i = 0; i < points->len; start = point[i++].end) {
		double y = y_of(scale, point[i].value);

		if (isnan(point[i].value))
			continue;
		if (!i || isnan(point[i - 1].value))
			fprintf(page->out, "M%.0f %.0f", WIDTH * start, area ? zero : y);
		fprintf(page->out, "V%.0fH%.0f", y, WIDTH * point[i].end);
		if (area && (i + 1 == points->len || isnan(point[i + 1].value)))
			fprintf(page->out, "V%.0fZ", zero);
	}
	html_raw(page, "'/>");
}

void html_put_line(struct page *page, const struct sheet_row *row)
{
	struct scale scale;

	if (!find_scale(row, &scale))
		return;
	html_put(
		page,
		"<svg viewBox='0 0 %d %d' preserveAspectRatio='none' role='img' aria-label='%s over time'>",
		WIDTH, HEIGHT, row->label);
	put_path(page, row->points, &scale, true);
	put_path(page, row->points, &scale, false);
	html_raw(page, "</svg>");
}

/* Dispatches are set evenly. A tick is in the middle of one, and has its number. */
static void put_dispatch_ticks(struct page *page, const struct frame *frame)
{
	size_t step = html_round_up(MAX(1, (double)frame->nr_rows / MAX_STEPS));

	for (size_t row = 0; row < frame->nr_rows; row += step) {
		g_autofree char *label = g_strdup_printf("%.0f",
							 column_get(frame->dispatch_ids, row));

		html_put_x_tick(page, 100 * (row + 0.5) / frame->nr_rows, label);
	}
}

static void put_time_ticks(struct page *page, const struct frame *frame)
{
	double start = frame_time(frame, FRAME_START, 0) / 1e9;
	double length = frame_time(frame, FRAME_END, frame->nr_rows - 1) / 1e9 - start;
	double step = html_round_up(length / MAX_STEPS);

	for (int i = 0; length > 0 && i <= MAX_STEPS; i++) {
		double time = (ceil(start / step) + i) * step;
		g_autofree char *label = g_strdup_printf("%.10g", time);

		if (time - start <= length * 1.001)
			html_put_x_tick(page, 100 * (time - start) / length, label);
	}
}

static void put_chart(struct page *page, const struct frame *frame, const struct sheet_row *row)
{
	struct value all = { .coverage = 1 };
	g_autofree char *marks = NULL;
	struct scale scale;

	for_each_element(const struct value, cell, row->cells)
		if (!cell->reason)
			value_depend_on(&all, cell);
	marks = html_format_marks(&all);
	find_scale(row, &scale);
	html_put(page, "<figure><figcaption>%s <span>%s</span>", row->label, row->unit);
	html_put_mark(page, marks);
	html_raw(page, "</figcaption><div class='plot'><svg>");
	if (frame_has_dispatches(frame))
		put_dispatch_ticks(page, frame);
	else
		put_time_ticks(page, frame);
	for (int i = 0; i <= 2; i++) {
		double value = scale.bottom / 2 * (2 - i) + scale.top / 2 * i;
		g_autofree char *label = html_format_tick(value);

		html_put_y_tick(page, 100 - 50 * i, label);
	}
	html_put_line(page, row);
	html_put(page, "</svg></div><p class='across'>%s</p></figure>\n",
		 frame_has_dispatches(frame) ? "dispatch" : "seconds");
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

bool html_put_time_lines(struct page *page, const struct gpu_view *view)
{
	const struct run_gpu *gpu = view->gpu;
	g_autoptr(GPtrArray) charts = g_ptr_array_new();

	choose(charts, view->report, gpu, true);
	choose(charts, view->report, gpu, false);
	if (!charts->len)
		return false;
	html_put_heading(page, gpu, "lines", "Time lines");
	html_raw(page, "<div class='charts'>\n");
	for_each_item(const struct sheet_row, row, charts)
		put_chart(page, sheet_time_line(gpu), row);
	html_raw(page, "</div>\n");
	html_put_marks(page);
	html_raw(page,
		 "<p class='foot'>A gap has no value: nothing was counted, or a divisor was 0.");
	if (sheet_time_line(gpu)->nr_rows > SHEET_MAX_POINTS)
		html_put(page, " Neighbours are averaged into %d steps.", SHEET_MAX_POINTS);
	html_raw(page, "</p>\n");
	return true;
}
