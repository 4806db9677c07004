/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the writers and readers of saved runs share. Only this library includes it. */
#ifndef RUN_SAVED_RUN_H
#define RUN_SAVED_RUN_H

#include <jansson.h>
#include <util/lines.h>

#include "cpu-count.h"

#define SAVED_FORMAT   "amdgpu-perf-run"
#define SAVED_VERSION  1
#define SAVED_RUN_FILE "run.jsonl"
/* In the JSON of stat, the list of the lines of a saved run. */
#define SAVED_MEMBER   "saved_run"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* saved-run.c */

/* NULL gives NULL. */
json_t *valid_string(const char *text);
json_t *pack_header(const struct run *run, const GPtrArray *notes);
json_t *pack_gpu(const struct run_gpu *gpu);
json_t *pack_count(const char *name, int group, const struct value *value);
/* Takes @line. */
void write_line(FILE *file, json_t *line);

/* saved-run-read.c */

/* @rows is NULL unless the run is of "record". */
struct saved_reader {
	struct run *run;
	struct lines *lines;
	const struct run_filter *filter;
	GError **error;
	struct rows_reader *rows;
};

#define saved_error(reader, ...) lines_error((reader)->lines, (reader)->error, __VA_ARGS__)

bool saved_unpack(struct saved_reader *reader, json_t *json, const char *format, ...);
bool saved_check(struct saved_reader *reader, const char *name, double value, double least,
		 double most);
bool saved_check_size(struct saved_reader *reader, const struct frame *frame);
/* Adds to the last row. */
bool saved_read_count(struct saved_reader *reader, struct frame *frame, json_t *json);
/* The GPU that @line names. Its own line has come before, unless it @is_new. */
struct run_gpu *saved_gpu_of(struct saved_reader *reader, json_t *line, bool is_new);

/* saved-census.c */

/* These give NULL if nothing is known, and the readers take that. */
json_t *pack_counted(const struct run *run);
json_t *pack_census(const struct run_census *census);
bool saved_read_counted(struct saved_reader *reader, json_t *list);
bool saved_read_census(struct saved_reader *reader, struct run_census *census, json_t *json);

/* cpu-count.c */

json_t *pack_cpu_count(const struct cpu_count *count);
bool saved_read_cpu_count(struct saved_reader *reader, json_t *line);

/* saved-rows-read.c */

struct rows_reader *rows_reader_new(void);
void rows_reader_free(struct rows_reader *rows);
bool rows_read_gpu(struct saved_reader *reader, struct run_gpu *gpu, json_t *line);
bool rows_read_line(struct saved_reader *reader, const char *type, json_t *line);
bool rows_finish(struct saved_reader *reader);

#endif /* RUN_SAVED_RUN_H */
