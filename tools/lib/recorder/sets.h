/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The sets of events of one GPU. Each is a pass of its plan, and counts one dispatch at a time. */
#ifndef RECORDER_SETS_H
#define RECORDER_SETS_H

#include "internal.h"

/**
 * struct set_event - an event of a set
 * @counter: its counter
 * @column: its place in the set's frame
 * @empty: what it counted in an empty window
 * @sum: what it counted in all windows
 */
struct set_event {
	const struct counter *counter;
	struct column *column;
	uint64_t empty;
	uint64_t sum;
};

/**
 * struct set - events that fit the counters together
 * @number: its pass, from 0
 * @events: each struct set_event; WAVES_EVENT is the first
 * @metrics: the struct binding of each that was asked for, and needs no other events
 * @counts: a struct dispatch_count for each of the @events, and then of the @metrics
 * @frame: one row with the latest counts, to compute the @metrics from
 * @start: its column for the start of the dispatch
 * @end: likewise
 * @empty_ns: the length of an empty window, or 0 until one was measured
 * @nr_tries: how often that was tried
 * @had_fault: the GPU could not be counted in its latest window
 */
struct set {
	unsigned int number;
	GArray *events;
	GPtrArray *metrics;
	GArray *counts;
	struct frame *frame;
	struct column *start;
	struct column *end;
	uint64_t empty_ns;
	unsigned int nr_tries;
	bool had_fault;
};

/**
 * struct sets - all of them
 * @device: their GPU
 * @list: each struct set
 * @steady: counts all the time: the one set, or else only WAVES_EVENT
 * @steady_set: its events
 * @opened_ns: when the latest window was opened
 * @open_error: the errno of that, or 0
 * @closed_ns: when the latest was closed
 * @waves_matched: WAVES_EVENT has once been what the dispatch's size predicts
 * @waves_missed: how often it was not before that, with no other cause in sight
 */
struct sets {
	struct device *device;
	GPtrArray *list;
	struct plan *steady;
	struct event_set *steady_set;
	uint64_t opened_ns;
	int open_error;
	uint64_t closed_ns;
	bool waves_matched;
	unsigned int waves_missed;
};

#define set_event(set, i) (&g_array_index((set)->events, struct set_event, i))
#define set_count(set, i) (&g_array_index((set)->counts, struct dispatch_count, i))

/* Also adds a column for each event of each set to the GPU's counts. */
struct sets *sets_new(struct device *device);
void sets_free(struct sets *sets);

/* Opens @steady and starts it. If that fails, nothing is known of the work outside windows. */
void sets_begin(struct sets *sets);
/* Stops it, and gives @recording what it has counted outside them, unless that is NULL. */
void sets_end(struct sets *sets, struct recording *recording);

/* Each takes one sample. Closing fills in the events of @window->set, or a reason. */
void window_open(struct sets *sets, const struct window *window);
void window_close(struct sets *sets, struct window *window);

/* Computes the metrics of @set from its counts, for a dispatch of these times. */
void set_compute(struct set *set, uint64_t start_ns, uint64_t end_ns);

#endif /* RECORDER_SETS_H */
