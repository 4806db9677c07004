// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Names of files and folders do not tell passes from processes, so the content does. A part is
 * another pass of a known process if it has other counters and the same dispatches. Any other
 * part is a new process, and gets rows of its own.
 */
#include <math.h>
#include <string.h>
#include <util/array.h>
#include <util/text.h>

#include "passes.h"

/**
 * struct process - one process of the application
 * @path: the file of its first pass
 * @first: the first row that this pass has in the GPU's frame
 * @end: the row after its last
 * @rows: from passes_index(), once another pass needs it; also has the rows that those added
 * @counters: for each pass, the set of its counters' names
 */
struct process {
	char *path;
	size_t first;
	size_t end;
	GHashTable *rows;
	GPtrArray *counters;
};

static void free_process(void *data)
{
	struct process *process = data;

	g_free(process->path);
	g_clear_pointer(&process->rows, g_hash_table_unref);
	g_ptr_array_unref(process->counters);
	g_free(process);
}

struct passes *passes_new(struct run_gpu *gpu)
{
	struct passes *passes = g_new0(struct passes, 1);

	passes->gpu = gpu;
	passes->processes = g_ptr_array_new_with_free_func(free_process);
	return passes;
}

void passes_free(void *data)
{
	struct passes *passes = data;

	g_ptr_array_unref(passes->processes);
	g_free(passes);
}

struct frame *passes_begin_part(struct passes *passes)
{
	if (passes->nr_parts == PASSES_MAX_PARTS)
		return NULL;
	return passes->nr_parts++ ? frame_new() : passes->gpu->counts;
}

static void *id_of(const struct frame *frame, size_t row)
{
	return GUINT_TO_POINTER((unsigned int)column_get(frame->dispatch_ids, row));
}

GHashTable *passes_index(const struct frame *frame, size_t first, size_t end)
{
	GHashTable *rows = g_hash_table_new(NULL, NULL);

	for (size_t row = first; row < end; row++)
		if (!g_hash_table_insert(rows, id_of(frame, row), GSIZE_TO_POINTER(row + 1)))
			g_hash_table_insert(rows, id_of(frame, row), NULL);
	return rows;
}

static GHashTable *counters_of(const struct frame *part)
{
	GHashTable *names = string_set_new();

	for_each_item(const struct column, column, part->columns)
		if (column->is_count)
			g_hash_table_add(names, g_strdup(column->name));
	return names;
}

static gboolean is_missing(void *name, __maybe_unused void *value, void *set)
{
	return !g_hash_table_contains(set, name);
}

/*
 * Processes of one pass have the same counters, but where groups of counters take turns, a short
 * one lacks some. So each of two passes must have a counter of its own, unless one is a trace.
 */
static bool has_other_counters(const struct process *process, GHashTable *counters)
{
	for_each_item(GHashTable, earlier, process->counters)
		if (!g_hash_table_size(earlier) == !g_hash_table_size(counters) &&
		    !(g_hash_table_find(earlier, is_missing, counters) &&
		      g_hash_table_find(counters, is_missing, earlier)))
			return false;
	return true;
}

/*
 * Whether @part shares a dispatch with @process, and each shared one has the same kernel and
 * grid. If one differs, @differing is its id.
 */
static bool has_same_dispatches(const struct frame *all, struct process *process,
				const struct frame *part, int *differing)
{
	const struct column *all_grids = frame_find(all, "Grid_Size", NULL, NULL);
	const struct column *grids = frame_find(part, "Grid_Size", NULL, NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	process->rows = process->rows ?: passes_index(all, process->first, process->end);
	for (size_t row = 0; row < part->nr_rows; row++) {
		void *id = id_of(part, row), *found;
		size_t other;

		if (!g_hash_table_lookup_extended(process->rows, id, NULL, &found))
			continue;
		other = GPOINTER_TO_SIZE(found) - 1;
		if (!found || !g_hash_table_add(seen, id) ||
		    strcmp(frame_label(all, LABEL_KERNEL, other),
			   frame_label(part, LABEL_KERNEL, row)) ||
		    (all_grids && grids &&
		     islessgreater(column_get(all_grids, other), column_get(grids, row)))) {
			*differing = GPOINTER_TO_INT(id);
			return false;
		}
	}
	return g_hash_table_size(seen);
}

/* The process that @part is another pass of, or NULL. */
static struct process *find_process(const struct passes *passes, const struct frame *part,
				    GHashTable *counters, const char *path, GPtrArray *notes)
{
	g_autofree char *note = NULL;

	for_each_item(struct process, process, passes->processes) {
		int differing = -1;

		if (!has_other_counters(process, counters))
			continue;
		if (has_same_dispatches(passes->gpu->counts, process, part, &differing))
			return process;
		if (differing >= 0 && !note)
			note = g_strdup_printf(
				"%s: dispatch %d on GPU %u is not the same as in %s, so no metric combines their counters",
				path, differing, passes->gpu->number, process->path);
	}
	if (note)
		add_note(notes, "%s", note);
	return NULL;
}

/* The row of the GPU's frame for each row of @part. Those that @known lacks are added. */
static size_t *place_rows(struct frame *all, GHashTable *known, const struct frame *part)
{
	size_t *places = g_new(size_t, part->nr_rows);

	for (size_t row = 0; row < part->nr_rows; row++) {
		void *found = known ? g_hash_table_lookup(known, id_of(part, row)) : NULL;

		places[row] = found ? GPOINTER_TO_SIZE(found) - 1 : all->nr_rows++;
		for (int label = 0; label < NR_LABELS; label++)
			if (!frame_label(all, label, places[row]))
				frame_set_label(all, label, places[row],
						frame_label(part, label, row));
		column_set(all->dispatch_ids, places[row], column_get(part->dispatch_ids, row));
	}
	for (size_t row = 0; known && row < part->nr_rows; row++)
		g_hash_table_insert(known, id_of(part, row), GSIZE_TO_POINTER(places[row] + 1));
	return places;
}

/* The columns of each pass are a group, so that a formula can stay within one pass. */
static bool copy_part(struct frame *all, const struct process *process, const struct frame *part)
{
	g_autofree size_t *places = place_rows(all, process->rows, part);

	for_each_item(const struct column, from, part->columns) {
		struct column *to = frame_column(all, from->name, NULL, process->counters->len);

		if (frame_is_too_large(all))
			return false;
		to->is_count |= from->is_count;
		if (from->summary.reason)
			column_explain(to, "%s", from->summary.reason);
		for (size_t row = 0; row < part->nr_rows; row++)
			column_copy_cell(to, places[row], from, row);
	}
	return true;
}

bool passes_end_part(struct passes *passes, const struct frame *part, const char *path,
		     GPtrArray *notes, GError **error)
{
	GHashTable *counters = counters_of(part);
	struct process *process = find_process(passes, part, counters, path, notes);
	struct frame *all = passes->gpu->counts;
	bool fits;

	if (!process) {
		process = g_new0(struct process, 1);
		process->path = g_strdup(path);
		process->first = part == all ? 0 : all->nr_rows;
		process->end = process->first + part->nr_rows;
		process->counters =
			g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
		g_ptr_array_add(passes->processes, process);
	}
	fits = part == all || copy_part(all, process, part);
	g_ptr_array_add(process->counters, counters);
	return fits || text_error(error, path, 0, FRAME_LIMITS);
}
