// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The page's roofline: a plot for each level of memory, of which the style sheet shows the
 * chosen one. Places are in percent, so a plot fills any width and its text keeps its size.
 */
#include <math.h>
#include <string.h>

#include "html.h"

#define MAX_TICKS    7
/* In percent of the plot: the height of a line of text, the width of a rank, a visible move. */
#define LABEL_HEIGHT 4.6
#define RANK_WIDTH   4.0
#define LEAST_MOVE   0.3

/* In place of a level: the strip for work without FLOP, and the places of its two lines. */
#define STRIP	  NR_LEVELS
#define MEMORY_Y  20
#define COMPUTE_Y 68

/* The powers of ten at its ends. */
struct axis {
	double low;
	double high;
};

/**
 * struct plot - what the plots of all levels share
 * @view: their GPU
 * @works: each struct ranked_kernel, or just all the GPU's work
 * @x: FLOP for each byte
 * @y: GFLOP/s
 * @levels: how many points each has
 * @pipes: which have work
 * @ceilings: those of them with a known peak, the lowest first
 * @nr_ceilings: how many that is
 * @strip_end: the percentage at the end of the strip
 */
struct plot {
	const struct gpu_view *view;
	const GPtrArray *works;
	struct axis x;
	struct axis y;
	unsigned int levels[NR_LEVELS];
	bool pipes[NR_PIPES];
	enum pipe ceilings[NR_PIPES];
	unsigned int nr_ceilings;
	double strip_end;
};

struct place {
	double x;
	double y;
};

/* @text has its figures and its marks. */
struct point {
	struct place place;
	bool is_marked;
	char *text;
};

static bool is_positive(const struct value *value)
{
	return !value->reason && value->number > 0;
}

static bool has_point(const struct ranked_kernel *work, enum memory_level level)
{
	return is_positive(&work->roofline.flops) &&
	       is_positive(&work->roofline.levels[level].intensity);
}

static bool is_plotted(const struct ranked_kernel *work)
{
	for (enum memory_level i = 0; i < NR_LEVELS; i++)
		if (has_point(work, i))
			return true;
	return false;
}

/* A logarithmic axis has no 0, so work without FLOP is placed by its share of a roof alone. */
static bool is_on_strip(const struct ranked_kernel *work)
{
	return !is_plotted(work) && !work->roofline.pct_of_roof.reason;
}

/* Only the first kernels of a comparison show where they were, as more would be a tangle. */
static const struct ranked_kernel *earlier(const struct plot *plot, unsigned int i)
{
	const struct ranked_kernel *work = plot->works->pdata[i];
	const struct gpu_view *before = plot->view->before;

	if (!before || i >= HTML_TOP_KERNELS)
		return NULL;
	return work->name ? g_hash_table_lookup(before->by_name, work->name) : &before->all;
}

/* NaN changes nothing. */
static void include(struct axis *axis, double power)
{
	axis->low = fmin(axis->low, power);
	axis->high = fmax(axis->high, power);
}

static const struct roof *ceiling(const struct plot *plot, unsigned int i)
{
	return &plot->view->roofs.compute[plot->ceilings[i]];
}

static void add_ceiling(struct plot *plot, enum pipe pipe)
{
	double peak = plot->view->roofs.compute[pipe].peak;
	unsigned int i = plot->nr_ceilings++;

	for (; i && ceiling(plot, i - 1)->peak > peak; i--)
		plot->ceilings[i] = plot->ceilings[i - 1];
	plot->ceilings[i] = pipe;
	include(&plot->y, log10(peak));
	for (enum memory_level j = 0; j < NR_LEVELS; j++)
		if (plot->levels[j])
			include(&plot->x, log10(peak) - log10(plot->view->roofs.memory[j].peak));
}

static bool include_point(struct plot *plot, const struct ranked_kernel *work,
			  enum memory_level level)
{
	if (!work || !has_point(work, level))
		return false;
	include(&plot->x, log10(work->roofline.levels[level].intensity.number));
	include(&plot->y, log10(work->roofline.flops.number));
	return true;
}

/* The axes hold every point and every corner of the roofs, and there is room for labels. */
static void lay_out(struct plot *plot)
{
	plot->x = (struct axis){ NAN, NAN };
	plot->y = plot->x;
	for (unsigned int place = 0; place < plot->works->len; place++) {
		const struct ranked_kernel *work = plot->works->pdata[place];

		for (enum memory_level i = 0; i < NR_LEVELS; i++) {
			if (!include_point(plot, work, i))
				continue;
			plot->levels[i]++;
			include_point(plot, earlier(plot, place), i);
		}
		for (enum pipe i = 0; i < NR_PIPES; i++)
			plot->pipes[i] |= is_positive(&work->roofline.pipes[i].flops);
	}
	for (enum pipe i = 0; i < NR_PIPES; i++)
		if (plot->pipes[i] && !isnan(plot->view->roofs.compute[i].peak))
			add_ceiling(plot, i);
	plot->x = (struct axis){ floor(plot->x.low - 0.1), ceil(plot->x.high + 0.5) };
	plot->y.low = floor(fmin(plot->y.low - 0.1, plot->y.high - 1));
	plot->y.high += (plot->y.high - plot->y.low) * (plot->nr_ceilings + 1) * LABEL_HEIGHT / 85;
}

static double x_of(const struct plot *plot, double power)
{
	return 100 * (power - plot->x.low) / (plot->x.high - plot->x.low);
}

static double y_of(const struct plot *plot, double power)
{
	return 100 * (plot->y.high - power) / (plot->y.high - plot->y.low);
}

static void put_ticks(struct page *page, const struct plot *plot, const struct axis *axis)
{
	int step = ceil((axis->high - axis->low) / MAX_TICKS);

	for (int power = axis->low; power <= axis->high; power += step) {
		g_autofree char *label = html_format_tick(pow(10, power));

		if (axis == &plot->x)
			html_put_x_tick(page, x_of(plot, power), label);
		else
			html_put_y_tick(page, y_of(plot, power), label);
	}
}

static void put_line(struct page *page, const char *class, struct place from, struct place to)
{
	html_put(page, "<line class='%s' x1='%.1f%%' y1='%.1f%%' x2='%.1f%%' y2='%.1f%%'/>", class,
		 from.x, from.y, to.x, to.y);
}

/* It rises to the highest ceiling. The style sheet turns its label by the plot's proportions. */
static void put_slope(struct page *page, const struct plot *plot, const struct roof *roof)
{
	double peak = log10(roof->peak);
	double top = plot->nr_ceilings ? log10(ceiling(plot, plot->nr_ceilings - 1)->peak) :
					 fmin(plot->y.high, plot->x.high + peak);
	double bottom = fmax(plot->y.low, plot->x.low + peak);
	struct place from = { x_of(plot, bottom - peak), y_of(plot, bottom) };
	struct place to = { x_of(plot, top - peak), y_of(plot, top) };
	g_autofree char *rate = html_format(roof->peak, "GB/s");

	if (isnan(peak) || bottom >= top)
		return;
	put_line(page, "roof", from, to);
	html_put(
		page,
		"<svg x='%.1f%%' y='%.1f%%'><text class='slope' y='-12' style='--rise:%.3f'>%s %s</text></svg>",
		(from.x + to.x) / 2, (from.y + to.y) / 2,
		(plot->x.high - plot->x.low) / (plot->y.high - plot->y.low), roof->label, rate);
}

static void put_level_line(struct page *page, const struct plot *plot, const char *class,
			   double gflops, const struct roof *slope)
{
	double corner = log10(gflops) - log10(slope->peak), y = y_of(plot, log10(gflops));

	put_line(page, class, (struct place){ fmax(x_of(plot, corner), 0), y },
		 (struct place){ 100, y });
}

/* The labels of ceilings that are close together are stacked. A line that several share has no colour. */
static void put_ceilings(struct page *page, const struct plot *plot, const struct roof *slope)
{
	double label_y = INFINITY;

	for (unsigned int i = 0; i < plot->nr_ceilings; i++) {
		const struct roof *roof = ceiling(plot, i);
		g_autofree char *rate = html_format(roof->peak, "GFLOP/s");
		bool is_shared = i && ceiling(plot, i - 1)->peak == roof->peak;

		label_y = fmin(y_of(plot, log10(roof->peak)), label_y - LABEL_HEIGHT);
		html_put(page, "<g class='p%d'>", plot->ceilings[i]);
		put_level_line(page, plot, is_shared ? "roof" : "roof own", roof->peak, slope);
		if (roof->needs_packing)
			put_level_line(page, plot, "roof own half", roof->peak / 2, slope);
		html_put(page, "<text class='ceiling' x='99%%' y='%.1f%%' dy='-7'>%s %s</text></g>",
			 label_y, roof->label, rate);
	}
}

/* False if @work has no point on the plot of @level, or on the STRIP. */
static bool find_point(const struct plot *plot, const struct ranked_kernel *work,
		       enum memory_level level, struct point *point)
{
	const struct roofline *roofline = work ? &work->roofline : NULL;
	g_autofree char *x = NULL, *y = NULL, *marks = NULL;
	struct value value;

	if (!work || !(level == STRIP ? is_on_strip(work) : has_point(work, level)))
		return false;
	if (level == STRIP) {
		value = roofline->pct_of_roof;
		point->place = (struct place){ 100 * fmax(value.number / plot->strip_end, 0),
					       roofline->roof.number ? COMPUTE_Y : MEMORY_Y };
		y = html_format(value.number, "%");
		x = g_strdup_printf("of the %s roof", roofline->roof.text);
	} else {
		value = roofline->levels[level].intensity;
		point->place = (struct place){ x_of(plot, log10(value.number)),
					       y_of(plot, log10(roofline->flops.number)) };
		value_depend_on(&value, &roofline->flops);
		y = html_format(roofline->flops.number, "GFLOP/s at");
		x = html_format(value.number, "FLOP/byte");
	}
	marks = html_format_marks(&value);
	point->is_marked = marks;
	point->text = g_strdup_printf("%s %s%s%s", y, x, marks ? "\n" : "", marks ?: "");
	return true;
}

static void put_trail(struct page *page, const struct ranked_kernel *work, const struct point *from,
		      struct place to)
{
	if (hypot(from->place.x - to.x, from->place.y - to.y) < LEAST_MOVE)
		return;
	html_put(page, "<g class='trail p%d%s'><title>Before: %s</title>", work->roofline.main_pipe,
		 from->is_marked ? " marked" : "", from->text);
	put_line(page, "moved", from->place, to);
	html_put(page, "<circle cx='%.1f%%' cy='%.1f%%' r='3'/></g>\n", from->place.x,
		 from->place.y);
}

/* A point grows with its share of the time. */
static void put_point(struct page *page, const struct plot *plot, unsigned int i,
		      const struct point *point)
{
	const struct ranked_kernel *work = plot->works->pdata[i];
	double share = work->share.reason ? 10 : CLAMP(work->share.number, 0, 100);

	html_put(page, "<a class='point p%d%s'", work->roofline.main_pipe,
		 point->is_marked ? " marked" : "");
	if (work->name)
		html_put(page, " href='#g%u-k%u'><title>%u. %s\n%s\n", plot->view->gpu->number,
			 i + 1, i + 1, html_label(plot->view, work), work->verdict.limit.title);
	else
		html_raw(page, "><title>The whole run\n");
	html_put(page, "%s</title><circle cx='%.1f%%' cy='%.1f%%' r='%.1f'/></a>\n", point->text,
		 point->place.x, point->place.y, 3.5 + 0.7 * sqrt(share));
}

/* The first kernels get their rank, unless it would cover that of an earlier one. */
static void put_ranks(struct page *page, const struct plot *plot, const struct point *points)
{
	g_autoptr(GArray) taken = g_array_new(false, false, sizeof(struct place));

	for (unsigned int i = 0; i < MIN(plot->works->len, HTML_TOP_KERNELS); i++) {
		const struct ranked_kernel *work = plot->works->pdata[i];
		struct place place = points[i].place;
		bool is_free = points[i].text && work->name;

		for_each_element(const struct place, other, taken)
			is_free &= fabs(other->x - place.x) >= RANK_WIDTH ||
				   fabs(other->y - place.y) >= LABEL_HEIGHT;
		if (!is_free)
			continue;
		g_array_append_val(taken, place);
		html_put(page, "<text class='rank p%d' x='%.1f%%' y='%.1f%%' dy='21'>%u</text>",
			 work->roofline.main_pipe, place.x, place.y, i + 1);
	}
}

static void put_points(struct page *page, const struct plot *plot, enum memory_level level)
{
	struct point *points = g_new0(struct point, plot->works->len);

	/* Those that matter most come last, and so lie on top. */
	for (unsigned int i = plot->works->len; i--;) {
		struct point before = {};

		if (!find_point(plot, plot->works->pdata[i], level, &points[i]))
			continue;
		if (find_point(plot, earlier(plot, i), level, &before))
			put_trail(page, plot->works->pdata[i], &before, points[i].place);
		put_point(page, plot, i, &points[i]);
		g_free(before.text);
	}
	put_ranks(page, plot, points);
	for (unsigned int i = 0; i < plot->works->len; i++)
		g_free(points[i].text);
	g_free(points);
}

static void put_plot(struct page *page, const struct plot *plot, enum memory_level level)
{
	const struct roof *slope = &plot->view->roofs.memory[level];
	unsigned int missing = 0;

	html_put(page,
		 "<div class='l%d'><div class='plot'><svg role='group' aria-label='Roofline at %s'>"
		 "<text class='title' x='-44' y='-14'>GFLOP/s</text>",
		 level, slope->label);
	put_ticks(page, plot, &plot->x);
	put_ticks(page, plot, &plot->y);
	put_slope(page, plot, slope);
	put_ceilings(page, plot, slope);
	put_points(page, plot, level);
	html_put(page, "</svg></div><p class='across'>FLOP for each byte of %s traffic</p>\n",
		 slope->label);
	for_each_item(const struct ranked_kernel, work, plot->works)
		missing += is_positive(&work->roofline.flops) && !has_point(work, level);
	if (missing)
		html_put(
			page,
			"<p class='foot'>Kernels with no point here, as their %s traffic is 0 or was not counted: %u.</p>\n",
			slope->label, missing);
	html_raw(page, "</div>\n");
}

static void put_choices(struct page *page, const struct plot *plot)
{
	const struct roofs *roofs = &plot->view->roofs;
	bool is_first = true;

	html_raw(page, "<div class='choices'><fieldset><legend>Traffic of</legend>");
	for (enum memory_level i = 0; i < NR_LEVELS; i++) {
		if (!plot->levels[i])
			continue;
		html_put(page, "<label><input type='radio' name='g%u' value='l%d'%s>%s</label>",
			 plot->view->gpu->number, i, is_first ? " checked" : "",
			 roofs->memory[i].label);
		is_first = false;
	}
	html_raw(page, "</fieldset><fieldset><legend>Main precision</legend>");
	for (enum pipe i = 0; i < NR_PIPES; i++)
		if (plot->pipes[i])
			html_put(
				page,
				"<label class='c%d'><input type='checkbox' value='p%d' checked>%s</label>",
				i, i, roofs->compute[i].label);
	html_raw(page, "</fieldset></div>\n");
}

static void put_strip(struct page *page, struct plot *plot)
{
	double end = 100;

	for (unsigned int i = 0; i < plot->works->len; i++) {
		const struct ranked_kernel *both[] = { plot->works->pdata[i], earlier(plot, i) };

		for (size_t j = 0; j < ARRAY_SIZE(both) && both[j] && is_on_strip(both[j]); j++)
			end = fmax(end, html_round_up(both[j]->roofline.pct_of_roof.number));
	}
	plot->strip_end = end;
	html_raw(page, "<h4>Work with no counted FLOP</h4>\n<div class='plot strip'>"
		       "<svg role='group' aria-label='Share of the roof'>");
	for (int i = 0; i <= 4; i++) {
		g_autofree char *label = g_strdup_printf("%g%%", end / 4 * i);

		html_put_x_tick(page, 25 * i, label);
	}
	html_put_y_tick(page, MEMORY_Y, "memory");
	html_put_y_tick(page, COMPUTE_Y, "compute");
	put_line(page, "roof", (struct place){ 1e4 / end, 0 }, (struct place){ 1e4 / end, 100 });
	put_points(page, plot, STRIP);
	html_raw(page, "</svg></div><p class='across'>Share of the roof above it. "
		       "For compute, that is the time of its vector or matrix instructions.</p>\n");
}

static void put_roof(struct page *page, const struct roof *roof, const char *unit)
{
	g_autofree char *peak = html_format(roof->peak, unit);

	if (roof->exists)
		html_put(page,
			 "<tr><th scope='row'>%s</th><td class='n'>%s</td><td>%s%s</td></tr>\n",
			 roof->label, isnan(roof->peak) ? "–" : peak, roof->source,
			 roof->needs_packing ? "; measured with packed instructions" : "");
}

static void put_legend(struct page *page, const struct plot *plot, unsigned int nr_absent)
{
	const struct roofs *roofs = &plot->view->roofs;
	bool has_packed = false;

	for (unsigned int i = 0; i < plot->nr_ceilings; i++)
		has_packed |= ceiling(plot, i)->needs_packing;
	html_put(
		page,
		"<p class='foot'>%s A hollow point is not exact, and says why when you point at it.",
		plot->view->ranking ?
			"Each point leads to its kernel. A larger one took more time, and a number is its rank." :
			"The point is the whole run, without its idle time.");
	if (plot->view->before)
		html_put(page, " A dotted line shows how %s moved.",
			 plot->view->ranking ? "one of the first kernels" : "it");
	if (plot->nr_ceilings)
		html_put(page, " A packed instruction counts as half its FLOP%s.",
			 has_packed ?
				 ", so a dashed line shows how high a point of its colour can get" :
				 "");
	html_raw(page, "</p>\n");
	if (nr_absent)
		html_put(
			page,
			"<p class='note'>Kernels without a point: %u. Their sections say why.</p>\n",
			nr_absent);
	html_put(
		page,
		"<details class='foot'><summary>Roofs: %s</summary><div class='scroll'><table>"
		"<thead><tr><th>Roof</th><th class='n'>Peak</th><th>Source</th></tr></thead><tbody>\n",
		roofs->source ?: "none is known");
	for (enum memory_level i = 0; i < NR_LEVELS; i++)
		put_roof(page, &roofs->memory[i], "GB/s");
	for (enum pipe i = 0; i < NR_PIPES; i++)
		put_roof(page, &roofs->compute[i], "GFLOP/s");
	html_raw(page, "</tbody></table></div></details>\n");
}

bool html_put_roofline(struct page *page, const struct gpu_view *view)
{
	g_autoptr(GPtrArray) whole = g_ptr_array_new();
	struct plot plot = { .view = view, .works = view->ranking ? view->kernels : whole };
	unsigned int nr_plotted = 0, nr_on_strip = 0;

	g_ptr_array_add(whole, (void *)&view->all);
	for_each_item(const struct ranked_kernel, work, plot.works) {
		nr_plotted += is_plotted(work);
		nr_on_strip += is_on_strip(work);
	}
	if (!nr_plotted && !nr_on_strip)
		return false;
	html_put_heading(page, view->gpu, "roofline", "Roofline");
	if (nr_plotted) {
		lay_out(&plot);
		html_raw(page, "<div class='roofline'>");
		put_choices(page, &plot);
		for (enum memory_level i = 0; i < NR_LEVELS; i++)
			if (plot.levels[i])
				put_plot(page, &plot, i);
		html_raw(page, "</div>\n");
	}
	if (nr_on_strip)
		put_strip(page, &plot);
	put_legend(page, &plot, plot.works->len - nr_plotted - nr_on_strip);
	return true;
}
