// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf top: samples at intervals and follows the keyboard. */
#include <curses.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "top.h"

#define DEFAULT_INTERVAL_MS 1000
#define MAX_HISTORY	    1024
#define MAX_TYPED	    200
#define KEY_ESCAPE	    27
#define KEY_DELETE	    127

const struct pmu *top_l2(const struct gpu *gpu)
{
	const struct pmu *pmu = gpu->pmus;

	while (pmu->block->unit != AMDGPU_PERF_UNIT_L2)
		pmu++;
	return pmu;
}

struct value top_value(const struct item *item)
{
	struct value value = item->values[PERIOD_RECENT];

	if (!value.coverage || value.reason)
		value.number = NAN;
	else if (!item->formula)
		value.number *= (double)NSEC_PER_SEC / value.reading.enabled;
	return value;
}

GArray *top_history(const struct top *top, const struct item *item)
{
	g_autofree char *key = g_strdup_printf("%u %s %s", item->gpu->number, item->name,
					       item->of ?: "");
	GArray *history = g_hash_table_lookup(top->history, key);

	if (!history) {
		history = g_array_new(false, false, sizeof(double));
		g_hash_table_insert(top->history, g_steal_pointer(&key), history);
	}
	return history;
}

static void ask_channels(struct measure *measure, const struct gpu *gpu)
{
	static const char *const outcomes[] = { "_HIT", "_MISS" };

	for (size_t i = 0; i < ARRAY_SIZE(outcomes); i++) {
		g_autofree char *name = g_strconcat(top_l2(gpu)->block->name, outcomes[i], NULL);
		struct ask *ask = measure_ask(measure, name);

		ask->gpu = gpu->number;
		ask->joins = i;
		ask->per_instance = true;
		ask->optional = true;
	}
}

/* Counts what is wanted now. If that makes no sense, the old measurement goes on. */
static bool restart(struct top *top, GError **error)
{
	g_autoptr(Measure) measure = measure_from(&top->options);
	g_autoptr(GPtrArray) gpus = gpus_select(top->options.measure.gpus, NULL, error);
	unsigned int nr_picked, nr_shown;

	if (!gpus)
		return false;
	for_each_item(const char, names, top->picks)
		measure_ask_list(measure, names);
	nr_picked = measure->asks->len;
	ask_overview(measure);
	nr_shown = measure->asks->len;
	for_each_item(const struct gpu, gpu, gpus)
		ask_channels(measure, gpu);
	top->options.measure.gives_way = true;
	if (!measure_plan(measure, error))
		return false;

	g_clear_pointer(&top->measure, measure_free);
	top->measure = g_steal_pointer(&measure);
	top->nr_picked = nr_picked;
	top->nr_shown = nr_shown;
	top->is_open = measure_open(top->measure, 0);
	measure_start(top->measure);
	/* The first interval starts from a sample, as the later ones do. */
	measure_sample(top->measure);
	return true;
}

static void set_message(struct top *top, const char *text)
{
	g_free(top->message);
	top->message = g_strdup(text);
}

static void sample(struct top *top)
{
	struct measure *measure = top->measure;

	measure_sample(measure);
	update_run(measure, PERIOD_RECENT);
	for_each_item(const struct item, item, measure->run->items) {
		double number = top_value(item).number;
		GArray *history;

		if (item->origin >= top->nr_shown)
			continue;
		history = top_history(top, item);
		if (history->len == MAX_HISTORY)
			g_array_remove_index(history, 0);
		g_array_append_val(history, number);
	}
	measure_open(measure, 0);
	/* The screen shows what the notes would say: reasons, and missed processes. */
	g_ptr_array_set_size(measure->run->notes, 0);
}

static void pick(struct top *top, const char *names)
{
	g_autoptr(GError) error = NULL;

	g_ptr_array_add(top->picks, g_strdup(names));
	if (restart(top, &error))
		return;
	g_ptr_array_remove_index(top->picks, top->picks->len - 1);
	set_message(top, error->message);
}

static void drop_pick(struct top *top)
{
	g_autoptr(GError) error = NULL;

	if (!top->picks->len) {
		set_message(top, "nothing has been added");
		return;
	}
	g_ptr_array_remove_index(top->picks, top->picks->len - 1);
	if (!restart(top, &error))
		set_message(top, error->message);
}

static void type(struct top *top, int key)
{
	GString *text = top->typing;
	bool entered = key == '\n' || key == '\r' || key == KEY_ENTER;

	if (entered && text->len)
		pick(top, text->str);
	if (entered || key == KEY_ESCAPE)
		g_string_free(g_steal_pointer(&top->typing), true);
	else if (key == KEY_BACKSPACE || key == KEY_DELETE || key == '\b')
		g_string_truncate(text, text->len - !!text->len);
	else if (key < KEY_DELETE && g_ascii_isprint(key) && text->len < MAX_TYPED)
		g_string_append_c(text, key);
}

/* Returns false to quit. */
static bool press(struct top *top, int key)
{
	if (key == KEY_RESIZE)
		return true;
	set_message(top, NULL);
	if (top->typing) {
		type(top, key);
		return true;
	}
	switch (key) {
	case 'a':
		top->typing = g_string_new(NULL);
		break;
	case 'd':
		drop_pick(top);
		break;
	case 'c':
		top->channel_view = !top->channel_view;
		top->scroll = 0;
		break;
	case KEY_UP:
	case 'k':
		top->scroll--;
		break;
	case KEY_DOWN:
	case 'j':
		top->scroll++;
		break;
	case KEY_PPAGE:
		top->scroll -= MAX(LINES - 2, 1);
		break;
	case KEY_NPAGE:
	case ' ':
		top->scroll += MAX(LINES - 2, 1);
		break;
	}
	return key != 'q';
}

static void show(struct top *top)
{
	uint64_t interval = top->interval_ms * NSEC_PER_MSEC;
	int key;

	top_screen_open();
	do {
		const struct measure *measure = top->measure;
		uint64_t due = measure->started_ns + measure_duration_ns(measure) + interval;
		uint64_t now = monotonic_ns();

		if (now >= due) {
			sample(top);
			due = now + interval;
		}
		top_screen_draw(top);
		now = monotonic_ns();
		timeout(due > now ? (due - now) / NSEC_PER_MSEC + 1 : 0);
		key = getch();
	} while (key == ERR ? isatty(STDIN_FILENO) : press(top, key));
	endwin();
}

int cmd_top(int argc, char **argv)
{
	g_autoptr(GPtrArray) picks = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) history = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)g_array_unref);
	struct top top = { .interval_ms = DEFAULT_INTERVAL_MS, .picks = picks, .history = history };
	const GOptionEntry entries[] = {
		COUNT_OPTIONS(top.options),
		INTERVAL_OPTION(top.interval_ms, "The time between samples; by default 1000"),
		{},
	};
	char **operands = parse_options(argc, argv, entries, NULL, false);
	g_autoptr(GError) error = NULL;

	if (operands[0])
		usage_error("top takes no operand such as '%s'", operands[0]);
	check_interval(top.interval_ms);
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
		complain(
			"top needs a terminal; 'amdgpu-perf stat -I 1000' writes to a file or pipe");
		return EXIT_FAILURE;
	}
	if (!restart(&top, &error))
		return fail(error);
	show_new_notes(top.measure);
	if (top.is_open)
		show(&top);
	measure_free(top.measure);
	return top.is_open ? EXIT_SUCCESS : EXIT_FAILURE;
}
