/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Which kernels and dispatches are to be counted. */
#ifndef IMPORT_FILTER_H
#define IMPORT_FILTER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define FILTER_MAX_RANGES 64
#define FILTER_MAX_JOBS	  1000

/* From @first up to @end, which is left out. Dispatches are numbered from 0. */
struct dispatch_range {
	uint64_t first;
	uint64_t end;
};

/**
 * struct kernel_match - the kernels that a rocprof input or a job of rocprofv3 picks
 * @texts: the demangled name holds one of them; empty for any name
 * @include: it is found in the name; or NULL
 * @exclude: it is not found in the name; or NULL
 * @mangled: @include and @exclude see the symbol
 * @truncated: they see the function's name without its scope, template and arguments
 */
struct kernel_match {
	GPtrArray *texts;
	GRegex *include;
	GRegex *exclude;
	bool mangled;
	bool truncated;
};

/**
 * struct dispatch_filter - a dispatch is counted if it passes all of these
 * @texts: its kernel's demangled name or symbol holds one of them; empty for any kernel
 * @matches: one of these struct kernel_match picks its kernel; empty for any kernel
 * @first: the first of a process's dispatches, from 0
 * @end: the first that is left out, or UINT64_MAX
 * @iterations: up to FILTER_MAX_RANGES of struct dispatch_range, in order and apart, over
 *	each kernel's own dispatches; empty for all
 */
struct dispatch_filter {
	GPtrArray *texts;
	GPtrArray *matches;
	uint64_t first;
	uint64_t end;
	GArray *iterations;
};

/* A new filter passes everything. */
void dispatch_filter_init(struct dispatch_filter *filter);
void dispatch_filter_clear(struct dispatch_filter *filter);

typedef struct dispatch_filter DispatchFilter;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DispatchFilter, dispatch_filter_clear)

/* For --kernel. It narrows what the input files pick. */
void dispatch_filter_add_text(struct dispatch_filter *filter, const char *text);

/* Sets @first and @end from N, N: or N:END. An empty range is an error. */
bool dispatch_filter_set_range(struct dispatch_filter *filter, const char *text, GError **error);

/* @demangled has no ".kd" at its end. */
bool dispatch_filter_wants(const struct dispatch_filter *filter, const char *demangled,
			   const char *symbol);

/* The rest is for the readers of input files. */

/* N, N: or N:END, which may be empty. */
bool dispatch_range_parse(const char *text, struct dispatch_range *range, GError **error);

/* Adds a match that picks every kernel, for the caller to narrow. */
struct kernel_match *dispatch_filter_add_match(struct dispatch_filter *filter);

/* Adds rocprofv3's "[1, 3, [8-12]]", which counts from 1 and includes the ends. */
bool dispatch_filter_add_iterations(struct dispatch_filter *filter, const char *text,
				    GError **error);

/*
 * Widens @filter to pass what @job does, and takes @job's only match. The first job replaces
 * what @filter passed. Sets @differs if the jobs so far do not all pick the same.
 */
bool dispatch_filter_add_job(struct dispatch_filter *filter, struct dispatch_filter *job,
			     bool *differs, GError **error);

#endif /* IMPORT_FILTER_H */
