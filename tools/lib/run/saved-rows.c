// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* See Documentation/admin-guide/saved-runs.rst. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <util/stream.h>

#include "estimate.h"
#include "saved-rows.h"
#include "saved-run.h"

/* The first line ends with this many spaces, which the notes replace at the end. */
#define ROOM_FOR_NOTES 2048
/* Of the names and the reason in the note on doubtful totals. */
#define MAX_QUOTED     120

/**
 * struct totals - the sums of one GPU
 * @gpu: that GPU
 * @columns: each struct column
 * @estimate: of those, and of the duration after them
 * @marks: for each column, copies of its first reason, doubt and others
 * @has_rows: it ran a dispatch
 */
struct totals {
	const struct run_gpu *gpu;
	const GPtrArray *columns;
	struct estimate *estimate;
	struct value *marks;
	bool has_rows;
};

/**
 * struct saved_rows - the open file
 * @run: its run
 * @stream: the file
 * @header_length: of its first line, without the end
 * @totals: the struct totals of each GPU's number
 * @kernels: the ids of those that have their line
 * @nr_notes: the run's notes that have theirs
 * @strings: holds the marks of @totals
 * @dispatch: the one whose line is being written
 * @size: its kernel and size
 * @separator: what comes before its next count
 */
struct saved_rows {
	const struct run *run;
	struct stream stream;
	size_t header_length;
	struct totals totals[RUN_MAX_GPUS];
	GHashTable *kernels;
	unsigned int nr_notes;
	GStringChunk *strings;
	const struct dispatch *dispatch;
	struct launch_size *size;
	const char *separator;
};

static char *print_header(const struct run *run, const GPtrArray *notes)
{
	g_autoptr(json_t) header = pack_header(run, notes);

	json_object_set_new(header, "recorded", json_true());
	return json_dumps(header, JSON_COMPACT);
}

static void write_gpu(FILE *file, const struct totals *totals)
{
	json_t *line = pack_gpu(totals->gpu), *columns = json_array(), *asked = json_array();

	for_each_item(const struct column, column, totals->columns)
		json_array_append_new(columns,
				      json_pack("{so si}", "name", valid_string(column->name),
						"group", column->group));
	/* An accumulator is shown as the level event that it stands for. */
	for_each_item(const struct item, item, totals->gpu->items) {
		g_autofree char *formula = item->formula ? formula_print(item->formula) : NULL;

		if (!item->of)
			json_array_append_new(asked, json_pack("{ss ss*}", "name", item->name,
							       "formula", formula));
	}
	json_object_set_new(line, "columns", columns);
	json_object_set_new(line, "asked", asked);
	write_line(file, line);
}

static bool flush(struct saved_rows *rows, GError **error)
{
	const GPtrArray *notes = rows->run->notes;

	while (rows->nr_notes < notes->len)
		write_line(rows->stream.file,
			   json_pack("{ss so}", "type", "note", "text",
				     valid_string(notes->pdata[rows->nr_notes++])));
	return stream_flush(&rows->stream, error);
}

struct saved_rows *saved_rows_open(const char *folder, const struct run *run,
				   const GPtrArray *columns, GError **error)
{
	struct saved_rows *rows = g_new0(struct saved_rows, 1);
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	g_autofree char *header = print_header(run, none);

	rows->run = run;
	rows->kernels = g_hash_table_new(NULL, NULL);
	rows->strings = g_string_chunk_new(1024);
	rows->header_length = strlen(header) + ROOM_FOR_NOTES;
	if (!stream_open(&rows->stream, folder, SAVED_RUN_FILE, error))
		goto fail;
	fprintf(rows->stream.file, "%-*s\n", (int)rows->header_length, header);
	for (unsigned int i = 0; i < run->gpus->len; i++) {
		const struct run_gpu *gpu = run->gpus->pdata[i];
		struct totals *totals = &rows->totals[gpu->number];

		totals->gpu = gpu;
		totals->columns = columns->pdata[i];
		totals->estimate = estimate_new(totals->columns->len + 1);
		totals->marks = g_new0(struct value, totals->columns->len);
		write_gpu(rows->stream.file, totals);
	}
	if (flush(rows, error))
		return rows;
fail:
	saved_rows_close(rows, false, NULL);
	return NULL;
}

/* Each row may have a region of its own, and jansson would allocate for it. */
static void put_text(FILE *file, const char *before, const char *text)
{
	if (!text)
		return;
	fputs(before, file);
	putc('"', file);
	while (*text) {
		gunichar c = g_utf8_get_char_validated(text, -1);
		size_t length = (int)c < 0 ? 1 : g_utf8_next_char(text) - text;

		if ((int)c < 0 || c < ' ' || c == '"' || c == '\\')
			fprintf(file, "\\u%04x", (int)c < 0 ? 0xfffd : c);
		else
			fwrite(text, 1, length, file);
		text += length;
	}
	putc('"', file);
}

/* Many readers of JSON, jansson among them, refuse a whole file for a larger integer. */
static void put_count(FILE *file, uint64_t count)
{
	fprintf(file, count > INT64_MAX ? "\"%" PRIu64 "\"" : "%" PRIu64, count);
}

static void write_kernel(FILE *file, const struct kernel *kernel)
{
	fprintf(file, "{\"type\":\"kernel\",\"id\":%u", kernel->id);
	put_text(file, ",\"name\":", kernel->name);
	put_text(file, ",\"code_object\":", kernel->code_object);
	fputs(",\"entry\":", file);
	put_count(file, kernel->entry);
	fprintf(file,
		",\"static_lds\":%u,\"vgprs\":%u,\"accum_vgprs\":%u,\"sgprs\":%u,\"wave_size\":%u}\n",
		kernel->static_lds, kernel->vgprs, kernel->accum_vgprs, kernel->sgprs,
		kernel->wave_size);
}

static void write_launch(FILE *file, const struct dispatch *dispatch)
{
	const uint32_t *grid = dispatch->grid, *workgroup = dispatch->workgroup;

	fprintf(file, ",\"kernel\":%u,\"index\":%" PRIu64 ",\"pid\":%d,\"tid\":%d,\"queue\":%u",
		dispatch->kernel->id, dispatch->index, dispatch->pid, dispatch->tid,
		dispatch->queue);
	put_text(file, ",\"command\":", dispatch->command);
	put_text(file, ",\"region\":", dispatch->region);
	fprintf(file, ",\"grid\":[%u,%u,%u],\"workgroup\":[%u,%u,%u],\"lds\":%u,\"scratch\":%u",
		grid[0], grid[1], grid[2], workgroup[0], workgroup[1], workgroup[2], dispatch->lds,
		dispatch->scratch);
	if (dispatch_has_times(dispatch))
		fprintf(file, ",\"start_ns\":%" PRIu64 ",\"end_ns\":%" PRIu64, dispatch->start_ns,
			dispatch->end_ns);
}

void saved_rows_begin(struct saved_rows *rows, const struct dispatch *dispatch)
{
	struct totals *totals = &rows->totals[dispatch->gpu->number];
	struct value duration = { .number = dispatch->end_ns - dispatch->start_ns, .coverage = 1 };
	FILE *file = rows->stream.file;

	if (!g_hash_table_contains(rows->kernels, GUINT_TO_POINTER(dispatch->kernel->id))) {
		g_hash_table_add(rows->kernels, GUINT_TO_POINTER(dispatch->kernel->id));
		write_kernel(file, dispatch->kernel);
	}
	rows->dispatch = dispatch;
	rows->separator = "";
	rows->size = estimate_size(totals->estimate, dispatch->kernel->id,
				   work_items(dispatch->grid), work_items(dispatch->workgroup));
	fprintf(file, "{\"type\":\"%s\",\"gpu\":%u,\"serial\":%" PRIu64,
		dispatch->is_repeat ? "repeat" : "dispatch", dispatch->gpu->number,
		dispatch->serial);
	if (!dispatch->is_repeat) {
		write_launch(file, dispatch);
		totals->has_rows = true;
		estimate_add_dispatch(rows->size);
		if (dispatch_has_times(dispatch))
			estimate_add_value(rows->size, totals->columns->len, &duration);
	}
	put_text(file, ",\"others\":", dispatch->others);
	fputs(",\"counts\":[", file);
}

void saved_rows_add(struct saved_rows *rows, unsigned int column,
		    const struct dispatch_count *count)
{
	struct value *marks = &rows->totals[rows->dispatch->gpu->number].marks[column];
	struct value value = { .coverage = 1, .is_count = true, .count = count->count };
	FILE *file = rows->stream.file;

	fprintf(file, "%s[%u,", rows->separator, column);
	rows->separator = ",";
	if (count->reason) {
		put_text(file, "null,", count->reason);
		marks->reason = marks->reason ?: keep_text(rows->strings, count->reason);
		value.reason = marks->reason;
	} else {
		put_count(file, count->count);
		put_text(file, ",", count->doubt);
		marks->doubt = marks->doubt ?: keep_text(rows->strings, count->doubt);
		marks->others = marks->others ?: keep_text(rows->strings, rows->dispatch->others);
		value.doubt = marks->doubt;
		value.others = marks->others;
	}
	putc(']', file);
	estimate_add_value(rows->size, column, &value);
}

bool saved_rows_end(struct saved_rows *rows, GError **error)
{
	fputs("]}\n", rows->stream.file);
	return flush(rows, error);
}

static json_t *pack_exact(const char *name, int group, const struct value *value)
{
	json_t *json = pack_count(name, group, value);

	if (!value->reason && value->is_count && value->count <= INT64_MAX)
		json_object_set_new(json, "value", json_integer(value->count));
	return json;
}

void saved_rows_add_unattributed(struct saved_rows *rows, const struct run_gpu *gpu,
				 const char *name, const struct value *value)
{
	write_line(rows->stream.file, json_pack("{ss si s[o]}", "type", "unattributed", "gpu",
						gpu->number, "counts", pack_exact(name, 0, value)));
	flush(rows, NULL);
}

/**
 * struct cautions - what the totals of all GPUs must say to a reader that knows only version 0.1
 * @names: the counts with a doubt or with others
 * @cause: the first of those
 * @has_guessed_time: a total's time is an estimate
 */
struct cautions {
	GPtrArray *names;
	const char *cause;
	bool has_guessed_time;
};

static void write_totals(FILE *file, const struct totals *totals, struct cautions *cautions)
{
	struct value duration = estimate_total(totals->estimate, totals->columns->len);
	json_t *counts = json_array();

	for (unsigned int i = 0; i < totals->columns->len; i++) {
		const struct column *column = totals->columns->pdata[i];
		struct value value = estimate_total(totals->estimate, i);

		if (!totals->has_rows)
			value.reason = "no dispatch was recorded on this GPU";
		if (value.doubt || value.others) {
			add_note(cautions->names, "%s", column->name);
			cautions->cause = cautions->cause ?: value.doubt ?: value.others;
		}
		json_array_append_new(counts, pack_exact(column->name, column->group, &value));
	}
	cautions->has_guessed_time |= !duration.reason && duration.coverage < 1;
	write_line(file, json_pack("{ss sisi sI so s[]}", "type", "total", "gpu",
				   totals->gpu->number, "start_ns", 0, "end_ns",
				   (json_int_t)llround(fmin(duration.number, 0x1p62)), "counts",
				   counts, "groups"));
}

/* Such a reader shows the notes of the first line, and neither "doubt" nor "others". */
static void rewrite_header(struct saved_rows *rows, const struct cautions *cautions)
{
	g_autoptr(GPtrArray) notes = string_list_new();
	g_autofree char *header = NULL, *padded = NULL, *names = NULL;

	g_ptr_array_add(cautions->names, NULL);
	names = g_strjoinv(", ", (char **)cautions->names->pdata);
	if (cautions->cause)
		add_note(notes,
			 "these totals may hold more than the kernels' own work (%.*s): %.*s%s",
			 MAX_QUOTED, cautions->cause, MAX_QUOTED, names,
			 strlen(names) > MAX_QUOTED ? "... and more" : "");
	if (cautions->has_guessed_time)
		add_note(notes, "some dispatches have no times, so rates are estimates");
	for_each_item(const char, note, rows->run->notes)
		add_note(notes, "%s", note);
	while (strlen(header = print_header(rows->run, notes)) > rows->header_length) {
		if (!notes->len)
			return;
		g_ptr_array_set_size(notes, notes->len - 1);
		g_free(header);
	}
	padded = g_strdup_printf("%-*s", (int)rows->header_length, header);
	stream_write_at(&rows->stream, padded, rows->header_length, 0, NULL);
}

/* Without its last line no old reader takes the file, so that comes after the notes. */
static void write_end(struct saved_rows *rows)
{
	g_autoptr(GPtrArray) names = string_list_new();
	struct cautions cautions = { .names = names };

	for_each_item(const struct run_gpu, gpu, rows->run->gpus)
		write_totals(rows->stream.file, &rows->totals[gpu->number], &cautions);
	if (!flush(rows, NULL))
		return;
	rewrite_header(rows, &cautions);
	write_line(rows->stream.file, json_pack("{ss}", "type", "end"));
}

bool saved_rows_close(struct saved_rows *rows, bool is_whole, GError **error)
{
	bool ok;

	if (is_whole)
		write_end(rows);
	ok = stream_close(&rows->stream, error);
	for (unsigned int i = 0; i < RUN_MAX_GPUS; i++) {
		g_clear_pointer(&rows->totals[i].estimate, estimate_free);
		g_free(rows->totals[i].marks);
	}
	g_hash_table_unref(rows->kernels);
	g_string_chunk_free(rows->strings);
	g_free(rows);
	return ok;
}
