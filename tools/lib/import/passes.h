/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A profiler runs the application once for each set of counters, and each such pass may have
 * several processes. This joins what they wrote to one row for each dispatch.
 */
#ifndef IMPORT_PASSES_H
#define IMPORT_PASSES_H

#include <run/frame.h>
#include <run/run.h>

#define PASSES_MAX_PARTS 1000

/**
 * struct passes - one GPU of a dump
 * @gpu: where its rows go
 * @has_origin: @gpu has its first timestamp as @origin_ns
 * @nr_parts: the calls of passes_begin_part()
 * @processes: those found so far
 */
struct passes {
	struct run_gpu *gpu;
	bool has_origin;
	unsigned int nr_parts;
	GPtrArray *processes;
};

struct passes *passes_new(struct run_gpu *gpu);
void passes_free(void *passes);

/*
 * A part is the dispatches of one process in one pass. This gives the frame to fill with one,
 * or NULL past the limit. The first part's is the GPU's own; the caller frees any other.
 */
struct frame *passes_begin_part(struct passes *passes);
/* Adds a filled part to the GPU's frame, in the order of beginning. @path is for @notes. */
bool passes_end_part(struct passes *passes, const struct frame *part, const char *path,
		     GPtrArray *notes, GError **error);

/* One more than the row of each dispatch id, from row @first up to @end; 0 if several have it. */
GHashTable *passes_index(const struct frame *frame, size_t first, size_t end);

#endif /* IMPORT_PASSES_H */
