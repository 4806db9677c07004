/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a user's input files ask to have measured. */
#ifndef IMPORT_REQUEST_H
#define IMPORT_REQUEST_H

#include <glib.h>
#include <stdbool.h>

#include "filter.h"

#define REQUEST_ANY_GPU (-1)

/**
 * struct request_name - an event or metric that a file names
 * @name: as written, without a qualifier, but BLOCK:ID in perf's spelling; not yet looked up
 * @after: the name before it in its list, whose integral SQ_ACCUM_PREV[_HIRES] is; or NULL
 * @gpu: N of NAME:device=N, or REQUEST_ANY_GPU
 * @pass: the list (a pmc: line, job or group) that it is in, counted over all files
 * @where: "FILE:LINE", for messages
 */
struct request_name {
	char *name;
	char *after;
	int gpu;
	unsigned int pass;
	char *where;
};

/**
 * struct request - the sum of the files read so far
 * @names: each struct request_name, in the files' order, repeats included
 * @gpus: the unsigned ints of "gpu:" lines; empty for all GPUs
 * @panels: each struct panel. A LIKWID group gives one, and its events as @names.
 * @notes: strings, "FILE:LINE: ...", that name what cannot be honoured; show them all
 * @nr_passes: the number of lists in @names
 * @filter: the kernels and dispatches that any rocprof input or job picks
 * @filter_notes: like @notes, but only for a command that does not apply @filter
 * @jobs_differ: @filter is wider than that of some job, which one of the @notes says
 */
struct request {
	GPtrArray *names;
	GArray *gpus;
	GPtrArray *panels;
	GPtrArray *notes;
	unsigned int nr_passes;
	struct dispatch_filter filter;
	GPtrArray *filter_notes;
	bool jobs_differ;
};

struct request *request_new(void);
void request_free(struct request *request);

/*
 * Adds a rocprof or rocprofv3 input, a LIKWID group, an Omniperf panel or a
 * folder of panels, told apart by content. A @path that is no file may be the
 * name of a built-in panel.
 */
bool request_read(struct request *request, const char *path, GError **error);

/* The same for text in memory, which messages call @path. */
bool request_parse(struct request *request, const char *path, const char *text, GError **error);

/* Adds the built-in panels: speed of light, command processor, L2 and HBM. */
void request_add_builtin_panels(struct request *request);
/* Adds all that the ranking of kernels shows, and that its verdicts and the roofline need. */
void request_add_default_needs(struct request *request);

#endif /* IMPORT_REQUEST_H */
