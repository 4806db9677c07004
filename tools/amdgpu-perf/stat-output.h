/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What stat prints: results, or the plan. */
#ifndef AMDGPU_PERF_STAT_OUTPUT_H
#define AMDGPU_PERF_STAT_OUTPUT_H

#include "measure.h"

enum format {
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_JSON,
};

/**
 * struct output - where results go
 * @file: the file
 * @format: their form
 * @sum: give one value for all GPUs
 * @begun: a header has been printed
 * @scaled: a scaled value has been printed
 */
struct output {
	FILE *file;
	enum format format;
	bool sum;
	bool begun;
	bool scaled;
};

void print_results(struct output *output, const struct measure *measure, enum period period);

/* The end of a table: how long it took, and what its marks mean. */
void print_footer(struct output *output, const struct measure *measure);

/* The groups, and the perf commands that would count them while @command runs. */
void print_plan(const struct output *output, const struct measure *measure, char **command,
		int interval_ms);

#endif /* AMDGPU_PERF_STAT_OUTPUT_H */
