/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the commands that count, list and report have in common. */
#ifndef AMDGPU_PERF_OPTIONS_H
#define AMDGPU_PERF_OPTIONS_H

#include <counting/cpu.h>
#include <import/request.h>
#include <report/report.h>

#include "builtin.h"

/* With @takes_cpu_events, measure_from() sets @cpu_events, which the caller frees. */
struct count_options {
	struct measure_options measure;
	char **events;
	char **metrics;
	bool takes_cpu_events;
	struct cpu_events *cpu_events;
};

/* What the files of -i ask for, and the --norm of their panels. */
struct inputs {
	struct request *request;
	enum norm norm;
};

/* clang-format off */
#define DEFINITIONS_OPTION(to) \
	{ "definitions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(to), \
	  "Add the events and metrics of a ROCm XML or counter YAML file", "FILE" }
#define GPU_OPTION(to) \
	{ "gpu", 'g', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to), \
	  "Only these GPUs: numbers, ranges, PCI addresses, or 'job' for a command's", "LIST" }
#define JSON_OPTION(to) \
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &(to), "Print one JSON object a line", NULL }
#define COUNT_OPTIONS(to) \
	{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).events, \
	  "Events to count, separated by commas", "EVENTS" }, \
	{ "metrics", 'M', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).metrics, \
	  "Metrics, groups of metrics, or NAME=FORMULA", "METRICS" }, \
	GPU_OPTION((to).measure.gpus), \
	{ "per-instance", 0, 0, G_OPTION_ARG_NONE, &(to).measure.per_instance, \
	  "Give each instance of a block its own value", NULL }, \
	DEFINITIONS_OPTION((to).measure.definitions)
#define INTERVAL_OPTION(to, help) \
	{ "interval", 'I', 0, G_OPTION_ARG_INT, &(to), (help), "MS" }
/* clang-format on */

/* Exits unless -I can be honoured. */
void check_interval(int ms);

/* A measurement that has asked for the names of -e and -M. */
struct measure *measure_from(struct count_options *options);
/* Reads the files at @paths into @inputs, which must outlive @measure, and asks for their names. */
bool ask_inputs(struct measure *measure, struct count_options *options, char **paths,
		struct inputs *inputs, GError **error);
/* Also notes the host, its boot and the date. */
void set_run_command(struct run *run, char **command);
/* Asks for what top and export show by default. */
void ask_overview(struct measure *measure);
/* Brings the counts and metrics of the measurement's run up to the latest sample. */
void update_run(struct measure *measure, enum period period);

void show_notes(const GPtrArray *notes);
void show_new_notes(struct measure *measure);

/* stat-plan.c: the groups, and the perf commands that would count them while @command runs. */
void print_plan(struct output *output, const struct measure *measure, char **command,
		const char *perf_options);

#endif /* AMDGPU_PERF_OPTIONS_H */
