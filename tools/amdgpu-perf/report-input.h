/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the commands that read a saved run or a dump share: loading it, and choosing what to show. */
#ifndef AMDGPU_PERF_REPORT_INPUT_H
#define AMDGPU_PERF_REPORT_INPUT_H

#include <import/request.h>

#include "options.h"

/* The options as they were typed; each may be NULL. */
struct load_options {
	char **definitions;
	char **settings;
	char **kernels;
	char *dispatches;
	char *time;
	char *gpus;
	char *chip;
	/* Notes start with the path of their run. */
	bool is_one_of_several;
	/* The run may be empty, and the caller shows its notes. */
	bool is_rank;
	/* Those of another run, to be shared with it; or NULL. */
	GHashTable *catalogs;
};

/* Likewise, and then what selection_read() makes of @inputs and @norm_name. */
struct selection {
	char **inputs;
	char **events;
	char **metrics;
	char *norm_name;
	struct request *request;
	enum norm norm;
};

/* clang-format off */
#define SELECTION_OPTIONS(to) \
	{ "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).inputs, \
	  "A panel, a folder of them, a LIKWID group or a rocprof input", "FILE" }, \
	{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).events, "Events to show", "EVENTS" }, \
	{ "metrics", 'M', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).metrics, \
	  "Metrics, groups of metrics, or NAME=FORMULA", "METRICS" }, \
	{ "norm", 0, 0, G_OPTION_ARG_STRING, &(to).norm_name, \
	  "per_wave, per_cycle, per_second or per_kernel", "UNIT" }
#define LOAD_OPTIONS(to) \
	{ "definitions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).definitions, \
	  "More definitions, in ROCm's XML or counter YAML", "FILE" }, \
	{ "chip", 0, 0, G_OPTION_ARG_STRING, &(to).chip, \
	  "The chip of a dump that does not say", "CHIP" }, \
	{ "set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &(to).settings, \
	  "A property of the GPU, such as max_sclk=1700", "NAME=NUMBER" }, \
	{ "gpu", 'g', 0, G_OPTION_ARG_STRING, &(to).gpus, "Only these GPUs", "N,..." }, \
	{ "kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).kernels, \
	  "Only kernels whose name holds TEXT", "TEXT" }, \
	{ "dispatch", 0, 0, G_OPTION_ARG_STRING, &(to).dispatches, \
	  "Only dispatch N, or those from N up to END", "N[:[END]]" }, \
	{ "time", 0, 0, G_OPTION_ARG_STRING, &(to).time, \
	  "Only what lies between these seconds of the run", "[START],[END]" }
/* clang-format on */

/* report-load.c. These exit on an option that makes no sense. */

/* Reads and cuts the run, loads its GPUs' catalogs, and shows its notes. */
struct run *input_load(const char *path, const struct load_options *options, GError **error);
/* The argument of --by; NULL gives BY_NOTHING. */
enum label parse_by(const char *text);
/* Fails if @run, which is from @path, cannot be split that way. */
bool check_by(const struct run *run, const char *path, enum label by, GError **error);

/* report-names.c */

/* Reads the inputs and shows their notes. Free @selection->request even if it fails. */
bool selection_read(struct selection *selection, GError **error);
/* Otherwise the request has the built-in panels, and the names are all that was counted. */
bool selection_is_given(const struct selection *selection);
/*
 * Each struct panel to show for @gpu: those of the request, and then a table of the names in
 * -e, -M and the inputs. @owned, a panel_new_list(), receives that last one.
 */
GPtrArray *selection_panels(const struct selection *selection, const struct run_gpu *gpu,
			    GPtrArray *owned, GError **error);

#define HTML_OPTION(path)                                                             \
	{                                                                             \
		"html", 0, 0, G_OPTION_ARG_FILENAME, &(path),                         \
			"Write one self-contained page; - is standard output", "FILE" \
	}

/* The file of --html. */
FILE *open_page(const char *path, GError **error);
bool close_page(FILE *out, const char *path, GError **error);

/* report-job.c */

struct job_options {
	const struct load_options *load;
	const struct selection *selection;
	enum label by;
	enum format format;
	bool all;
};

/* Prints the report of the ranks whose runs are at @paths. */
bool report_job(const GPtrArray *paths, const struct job_options *options, GError **error);

#endif /* AMDGPU_PERF_REPORT_INPUT_H */
