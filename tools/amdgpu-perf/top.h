/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The state of amdgpu-perf top, which builtin-top.c keeps and top-screen.c draws. */
#ifndef AMDGPU_PERF_TOP_H
#define AMDGPU_PERF_TOP_H

#include "options.h"

/**
 * struct top - the live view
 * @options: from the command line
 * @interval_ms: between samples
 * @picks: the lists of names that were typed since, as strings
 * @measure: what is counted now
 * @nr_picked: its asks before this one are the user's
 * @nr_shown: those before this one are shown; the others feed the L2 channels
 * @is_open: it could open a GPU at its start
 * @history: for "GPU NAME", its values as doubles, oldest first, with NAN for none
 * @channel_view: show each L2 channel's figures rather than the graphs
 * @scroll: the first line on the screen
 * @typing: what is being typed, or NULL
 * @message: for the last line, or NULL
 */
struct top {
	struct count_options options;
	int interval_ms;
	GPtrArray *picks;
	struct measure *measure;
	unsigned int nr_picked;
	unsigned int nr_shown;
	bool is_open;
	GHashTable *history;
	bool channel_view;
	int scroll;
	GString *typing;
	char *message;
};

/* The block whose instances are the L2 channels. */
const struct pmu *top_l2(const struct gpu *gpu);
/* Over the latest interval, in @number: an event's rate, a metric's value, or NAN. */
struct value top_value(const struct item *item);
GArray *top_history(const struct top *top, const struct item *item);

void top_screen_open(void);
void top_screen_draw(struct top *top);

#endif /* AMDGPU_PERF_TOP_H */
