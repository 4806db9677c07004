/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Measurements to report on: a run of stat, live or saved, or another profiler's dump. */
#ifndef INPUTS_RUN_H
#define INPUTS_RUN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct frame;
struct gpu;

/**
 * struct run_gpu - what one GPU measured
 * @number: the GPU's number, or its id in a dump
 * @chip: such as "gfx90a"; NULL if a dump does not say
 * @properties: a frame of one row, with the columns of Omniperf's sysinfo.csv
 * @counts: the one row of a whole run, or a row for each dispatch of a dump
 * @intervals: a row for each interval of a run
 */
struct run_gpu {
	unsigned int number;
	char *chip;
	struct frame *properties;
	struct frame *counts;
	struct frame *intervals;
};

/**
 * struct run - measurements
 * @command: what was measured, or NULL
 * @is_dump: its rows are dispatches
 * @gpus: each struct run_gpu
 * @notes: strings that say what the values leave out; saved, and shown by report
 */
struct run {
	char *command;
	bool is_dump;
	GPtrArray *gpus;
	GPtrArray *notes;
};

/**
 * struct run_count - one value
 * @name: the catalog's name of an event, for its sum over the instances (a level
 *	event's is its integral); NAME[3], NAME_max or NAME_min; or a metric's name
 * @group: the same number for counts that were taken over the same time. A name may
 *	be in several groups; a formula takes the copies that belong together.
 * @value: scaled to the whole period
 * @coverage: the share of the period that was counted, 0 to 1
 * @reason: why there is no value, or NULL
 */
struct run_count {
	const char *name;
	unsigned int group;
	double value;
	double coverage;
	const char *reason;
};

struct run *run_new(const char *command);
void run_free(struct run *run);

/* Also finds out the GPU's clocks and sizes, as far as sysfs shows them. */
struct run_gpu *run_add_gpu(struct run *run, const struct gpu *gpu);

/*
 * Begins a row of gpu->counts (once) or of gpu->intervals, and adds to that row.
 * Times are since the start of the run.
 */
void run_begin_period(struct frame *frame, uint64_t start_ns, uint64_t end_ns);
void run_add_count(struct frame *frame, const struct run_count *count);

bool run_save(const struct run *run, const char *path, GError **error);

#endif /* INPUTS_RUN_H */
