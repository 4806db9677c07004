/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Measurements to report on: a run of stat, live or saved, or another profiler's dump. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define RUN_MAX_GPUS	   256
#define RUN_MAX_PROPERTIES 1024

struct amdgpu_perf_block;
struct amdgpu_perf_chip;
struct formula_layout;
struct frame;
struct gpu;

/* A column of Omniperf's sysinfo.csv, which a panel reads as $name. */
struct run_property {
	char *name;
	char *text;
};

/**
 * struct run_gpu - what one GPU measured
 * @number: the GPU's number, or its id in a dump
 * @properties: each struct run_property; "gpu_arch" is the chip, if that is known
 * @layouts: the struct formula_layout of each block's name; empty for a dump
 * @counts: the one row of a whole run, or a row for each dispatch of a dump
 * @intervals: a row for each interval of a run
 */
struct run_gpu {
	unsigned int number;
	GPtrArray *properties;
	GHashTable *layouts;
	struct frame *counts;
	struct frame *intervals;
};

/**
 * struct run - measurements
 * @command: what was measured, or NULL
 * @imported: it is from another tool's files
 * @gpus: each struct run_gpu
 * @notes: strings that say what the values leave out; saved, and shown by report
 */
struct run {
	char *command;
	bool imported;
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
 * @missed: the processes whose work it lacks, or NULL
 */
struct run_count {
	const char *name;
	unsigned int group;
	double value;
	double coverage;
	const char *reason;
	const char *missed;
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

/**
 * struct run_filter - the dispatches of a dump to read
 * @kernels: those whose name holds one of these strings; NULL for all
 * @first: those from this id
 * @end: up to this one, which is left out; 0 for no limit
 */
struct run_filter {
	char **kernels;
	uint64_t first;
	uint64_t end;
};

/* Reads a saved run, a dump's CSV file, or a folder that holds either. */
struct run *run_read(const char *path, const struct run_filter *filter, GError **error);

/* The GPU with this number, which is added if need be; NULL if there are too many. */
struct run_gpu *run_gpu_of(struct run *run, unsigned int number);

/* Properties are found by the names of any version of Omniperf, or of rocprofv3. */
void run_set_property(struct run_gpu *gpu, const char *name, const char *text);
const char *run_property(const struct run_gpu *gpu, const char *name);
/* Whether @name is one of the sizes and clocks that formulas use. */
bool run_property_is_number(const char *name);
/* NaN if it is missing or no number. */
double run_number(const struct run_gpu *gpu, const char *name);
/* NULL if it is not known, or is one that has no tables. */
const struct amdgpu_perf_chip *run_chip(const struct run_gpu *gpu);

/* Whether the instances of the GPU's blocks are known; a dump's follow from its properties. */
bool run_has_layouts(const struct run_gpu *gpu);

/* Where they are not known, @layout is that of the largest part, or of a @smaller one. */
void run_layout(const struct run_gpu *gpu, const struct amdgpu_perf_block *block, bool smaller,
		struct formula_layout *layout);

#endif /* RUN_RUN_H */
