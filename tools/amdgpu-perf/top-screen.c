// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Draws top: a title line, a body that scrolls, and a line of keys or messages. */
#include <counting/job.h>
#include <curses.h>
#include <math.h>
#include <string.h>

#include "top.h"

#define LEVELS		 8
#define MIN_NAME_WIDTH	 12
#define MAX_NAME_WIDTH	 32
#define VALUE_WIDTH	 11
#define UNIT_WIDTH	 6
#define MIN_GRAPH_WIDTH	 8
#define MAX_GRAPH_HEIGHT 6
#define CHANNEL_WIDTH	 20

enum {
	PAIR_TITLE = 1,
	PAIR_PROBLEM,
	PAIR_GRAPH,
	NR_GRAPH_PAIRS = 4,
};

/**
 * struct canvas - the body, of which the screen shows a part
 * @top: what is drawn
 * @line: the line being drawn, from the start of the body
 * @first: the line at the top of the screen
 * @height: how many lines the screen has room for
 * @name_width: of the column of names
 * @graph_height: lines a graph
 */
struct canvas {
	const struct top *top;
	int line;
	int first;
	int height;
	int name_width;
	int graph_height;
};

void top_screen_open(void)
{
	static const short colors[NR_GRAPH_PAIRS] = { COLOR_GREEN, COLOR_CYAN, COLOR_YELLOW,
						      COLOR_MAGENTA };

	initscr();
	cbreak();
	noecho();
	keypad(stdscr, true);
	set_escdelay(50);
	if (!has_colors())
		return;
	start_color();
	use_default_colors();
	init_pair(PAIR_TITLE, COLOR_CYAN, -1);
	init_pair(PAIR_PROBLEM, COLOR_RED, -1);
	for (int i = 0; i < NR_GRAPH_PAIRS; i++)
		init_pair(PAIR_GRAPH + i, colors[i], -1);
}

/* Cuts the text at the right edge, where curses would wrap it. */
static void put_at(int y, int x, attr_t attributes, const char *text)
{
	g_autofree char *clean = printable(text);

	if (x >= COLS || y < 0)
		return;
	attrset(attributes);
	mvaddnstr(y, x, clean,
		  g_utf8_offset_to_pointer(clean, MIN(g_utf8_strlen(clean, -1), COLS - x)) - clean);
}

static __printf(4, 5) void put(const struct canvas *canvas, int x, attr_t attributes,
			       const char *format, ...)
{
	int y = canvas->line - canvas->first;
	g_autofree char *text = NULL;
	va_list args;

	if (y < 0 || y >= canvas->height)
		return;
	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	put_at(y + 1, x, attributes, text);
}

static const char *bar(int level)
{
	static const char *const blocks[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const letters[] = { " ", "_", ".", ":", "-", "=", "+", "*", "#" };

	return (g_get_charset(NULL) ? blocks : letters)[CLAMP(level, 0, LEVELS)];
}

/* Anything above zero shows. */
static int level_of(double value, double scale, int height)
{
	return value > 0 ? CLAMP(round(value / scale * height * LEVELS), 1, height * LEVELS) : 0;
}

/* At most @width characters, with an SI prefix if need be. */
static char *format_short(double value, unsigned int width, char text[NUMBER_SIZE])
{
	const char *prefix = "kMGTPEZY";

	if (strlen(format_rounded(value, text)) <= width || fabs(value) < 1)
		return text;
	if (fabs(value) < 999.5) {
		g_snprintf(text, NUMBER_SIZE, "%.3g", value);
		return text;
	}
	for (value /= 1000; fabs(value) >= 999.5 && prefix[1]; prefix++)
		value /= 1000;
	g_snprintf(text, NUMBER_SIZE, "%.3g%c", value, *prefix);
	return text;
}

static int graph_column(const struct canvas *canvas)
{
	return 1 + canvas->name_width + 1 + VALUE_WIDTH + 1 + UNIT_WIDTH + 1;
}

static void draw_graph(struct canvas *canvas, const struct item *item, attr_t color)
{
	const GArray *history = top_history(canvas->top, item);
	int left = graph_column(canvas), height = canvas->graph_height;
	int shown = COLS - left < MIN_GRAPH_WIDTH ? 0 : MIN(COLS - left, (int)history->len);
	const double *values = (const double *)history->data + history->len - shown;
	double scale = strcmp(item->unit, "%") ? 0 : 100;
	char text[NUMBER_SIZE];

	for (int i = 0; i < shown; i++)
		scale = fmax(scale, values[i]);
	for (int row = height - 1; row >= 0; row--, canvas->line++) {
		g_autoptr(GString) line = g_string_new(NULL);

		for (int i = 0; i < shown; i++)
			g_string_append(line,
					bar(level_of(values[i], scale, height) - row * LEVELS));
		put(canvas, COLS - shown, color, "%s", line->str);
		if (row == height - 2 && shown && scale > 0)
			put(canvas, 3, A_DIM, "scale 0 to %s", format_short(scale, 7, text));
	}
}

static void draw_item(struct canvas *canvas, const struct item *item, int number)
{
	struct value value = top_value(item);
	char text[NUMBER_SIZE], figure[NUMBER_SIZE + 1] = "-";
	int first_line = canvas->line, end_line;

	if (!isnan(value.number))
		g_snprintf(figure, sizeof(figure), "%s%s", value.coverage < 1 ? "~" : "",
			   format_short(value.number, VALUE_WIDTH - 1, text));
	put(canvas, 1, A_NORMAL, "%.*s", canvas->name_width, item->name);
	put(canvas, 2 + canvas->name_width, A_BOLD, "%*s", VALUE_WIDTH, figure);
	put(canvas, 3 + canvas->name_width + VALUE_WIDTH, A_NORMAL, "%.*s", UNIT_WIDTH,
	    item->formula || item->reason ? item->unit : "/s");
	draw_graph(canvas, item, COLOR_PAIR(PAIR_GRAPH + number % NR_GRAPH_PAIRS));
	if (!value.reason)
		return;
	end_line = canvas->line;
	canvas->line = first_line;
	put(canvas, graph_column(canvas), A_DIM, "%s ", value.reason);
	canvas->line = end_line;
}

/* Requests a second and hits a second; NAN if they were not counted. */
struct channel {
	double requests;
	double hits;
	bool scaled;
};

static struct channel *read_channels(const struct device *device)
{
	const struct pmu *l2 = top_l2(device->gpu);
	struct channel *channels = g_new0(struct channel, l2->size);
	g_autofree char *hit = g_strconcat(l2->block->name, "_HIT", NULL);
	g_autofree char *miss = g_strconcat(l2->block->name, "_MISS", NULL);

	for_each_item(const struct item, item, device->results->items) {
		bool is_hit = !strcmp(item->stem, hit);
		struct value value;

		if (item->instance < 0 || (!is_hit && strcmp(item->stem, miss)))
			continue;
		value = top_value(item);
		channels[item->instance].requests += value.number;
		channels[item->instance].hits += is_hit ? value.number : 0;
		channels[item->instance].scaled |= value.coverage < 1;
	}
	return channels;
}

static void draw_channel_cell(const struct canvas *canvas, int x, unsigned int flat,
			      const struct channel *channel, double scale)
{
	char text[NUMBER_SIZE], requests[NUMBER_SIZE + 1] = "-", hits[NUMBER_SIZE] = "-";

	if (!isnan(channel->requests))
		g_snprintf(requests, sizeof(requests), "%s%s", channel->scaled ? "~" : "",
			   format_short(channel->requests, 5, text));
	if (channel->requests > 0)
		g_snprintf(hits, sizeof(hits), "%.0f%%", 100 * channel->hits / channel->requests);
	put(canvas, x, A_DIM, "%3u", flat);
	put(canvas, x + 4, COLOR_PAIR(PAIR_GRAPH), "%s",
	    bar(level_of(channel->requests, scale, 1)));
	put(canvas, x + 5, A_NORMAL, "%7s %4s", requests, hits);
}

/* As a table of figures, or as a strip with one bar for each channel. */
static void draw_channels(struct canvas *canvas, const struct device *device, bool table)
{
	g_autofree struct channel *channels = read_channels(device);
	const struct pmu *l2 = top_l2(device->gpu);
	int left = table ? 0 : 2 + canvas->name_width, width = table ? CHANNEL_WIDTH : 1, x = left;
	double scale = 0;

	for (unsigned int flat = 0; flat < l2->size; flat++)
		scale = fmax(scale, channels[flat].requests);
	put(canvas, 1, A_NORMAL, "%s",
	    table ? "L2 channel, requests a second, hit rate" : "L2 channels");
	canvas->line += table;
	for (unsigned int flat = 0; flat < l2->size; flat++) {
		int level = level_of(channels[flat].requests, scale, 1);

		if (!l2->live[flat])
			continue;
		if (x > left && x + width > COLS) {
			x = left;
			canvas->line++;
		}
		if (table)
			draw_channel_cell(canvas, x, flat, &channels[flat], scale);
		else if (level)
			put(canvas, x, COLOR_PAIR(PAIR_GRAPH), "%s", bar(level));
		else
			put(canvas, x, A_DIM, isnan(channels[flat].requests) ? "?" : "0");
		x += width;
	}
	canvas->line++;
}

static char *describe_process(const struct gpu_process *process, unsigned int nr_partitions)
{
	GString *text = g_string_new(NULL);
	const char *separator = " on partition ";
	char name[PROCESS_TEXT_SIZE];

	g_string_append(text, process_text(process->name, process->pid, name));
	if (process->lineage.slurm_job)
		g_string_append_printf(text, " of Slurm job %u", process->lineage.slurm_job);
	for (unsigned int i = 0; nr_partitions > 1 && i < nr_partitions; i++) {
		if (process->partitions & 1U << i) {
			g_string_append_printf(text, "%s%u", separator, i);
			separator = "+";
		}
	}
	return g_string_free(text, false);
}

/* Those of the latest interval, as many on a line as fit. An unused GPU takes no line. */
static void draw_processes(struct canvas *canvas, const struct device *device)
{
	static const char label[] = "Processes:";
	g_autoptr(GPtrArray) processes = presence_list(device);
	g_autoptr(GPtrArray) texts = string_list_new();
	const struct presence *presence = device->presence;
	int left = 1 + sizeof(label), x = left;

	for_each_item(const struct gpu_process, process, processes)
		g_ptr_array_add(texts, describe_process(process,
							presence->reader.processes.nr_partitions));
	if (presence->is_lacking[PERIOD_RECENT])
		g_ptr_array_add(texts, g_strdup(texts->len ? "perhaps more" : "not known"));
	if (!texts->len)
		return;
	put(canvas, 1, A_NORMAL, "%s", label);
	for (unsigned int i = 0; i < texts->len; i++) {
		const char *text = texts->pdata[i];

		if (x > left && x + (int)strlen(text) >= COLS) {
			x = left;
			canvas->line++;
		}
		put(canvas, x, A_NORMAL, "%s%s", text, i + 1 < texts->len ? "," : "");
		x += strlen(text) + 2;
	}
	canvas->line++;
}

static void draw_device(struct canvas *canvas, const struct device *device)
{
	const struct gpu *gpu = device->gpu;
	const struct top *top = canvas->top;
	int number = 0;

	put(canvas, 0, A_BOLD | COLOR_PAIR(PAIR_TITLE), "GPU %u  %s (%s)  %s", gpu->number,
	    gpu->chip->name, gpu->chip->products, gpu->pci_address);
	canvas->line++;
	draw_processes(canvas, device);
	if (device->results->missed[PERIOD_RECENT]) {
		put(canvas, 1, COLOR_PAIR(PAIR_PROBLEM), "Closed to counting: %s",
		    device->results->missed[PERIOD_RECENT]);
		canvas->line++;
	}
	/* The overview comes first, though it was asked for after the user's names. */
	for (int picked = 0; picked <= 1 && !top->channel_view; picked++) {
		for_each_item(const struct item, item, device->results->items)
			if (item->origin < top->nr_shown &&
			    (item->origin < top->nr_picked) == picked)
				draw_item(canvas, item, number++);
	}
	draw_channels(canvas, device, top->channel_view);
}

/* Returns the number of lines. With no height, nothing is drawn. */
static int draw_body(struct canvas canvas)
{
	for_each_item(const struct device, device, canvas.top->measure->devices)
		draw_device(&canvas, device);
	return canvas.line;
}

static void draw_bottom(const struct top *top, int lines_below)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (top->typing) {
		g_string_printf(text, "Add: %s", top->typing->str);
		put_at(LINES - 1, 0, A_BOLD, text->str + MAX((int)text->len - COLS + 1, 0));
	} else if (top->message) {
		/* It may need several lines, and goes with the next key. */
		g_autofree char *clean = printable(top->message);
		int first = MAX(LINES - 1 - ((int)strlen(clean) - 1) / COLS, 0);

		attrset(COLOR_PAIR(PAIR_PROBLEM));
		move(first, 0);
		clrtobot();
		addstr(clean);
	} else if (LINES > 3) {
		if (lines_below)
			g_string_printf(text, "%d more below  ", lines_below);
		g_string_append_printf(text, "q quit  a add  d drop  c %s  ~ scaled%*s",
				       top->channel_view ? "graphs" : "channels", COLS, "");
		put_at(LINES - 1, 0, A_REVERSE, text->str);
	}
	curs_set(!!top->typing);
}

void top_screen_draw(struct top *top)
{
	struct canvas canvas = { .top = top, .name_width = MIN_NAME_WIDTH, .graph_height = 1 };
	int height = LINES - (LINES > 3 ? 2 : 1), nr_graphs = 0, lines;
	g_autofree char *title = g_strdup_printf("amdgpu-perf top - %s, every %d ms%*s",
						 g_get_host_name(), top->interval_ms, COLS, "");

	for_each_item(const struct item, item, top->measure->run->items) {
		if (item->origin < top->nr_shown) {
			canvas.name_width = MAX(canvas.name_width, (int)strlen(item->name));
			nr_graphs++;
		}
	}
	/* Figures are never cut: on a narrow screen the names give way. */
	canvas.name_width = CLAMP(COLS - VALUE_WIDTH - UNIT_WIDTH - 2, 1,
				  MIN(canvas.name_width, MAX_NAME_WIDTH));
	if (COLS - graph_column(&canvas) >= MIN_GRAPH_WIDTH)
		canvas.graph_height = CLAMP(1 + (height - draw_body(canvas)) / MAX(nr_graphs, 1), 1,
					    MAX_GRAPH_HEIGHT);
	lines = draw_body(canvas);
	top->scroll = CLAMP(top->scroll, 0, MAX(lines - height, 0));
	canvas.first = top->scroll;
	canvas.height = height;

	erase();
	if (COLS < CHANNEL_WIDTH) {
		put_at(0, 0, A_NORMAL, "Too narrow");
	} else {
		put_at(0, 0, A_REVERSE, title);
		draw_body(canvas);
		draw_bottom(top, MAX(lines - height - top->scroll, 0));
	}
	refresh();
}
