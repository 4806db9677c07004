/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Writes the run.jsonl of "record": a line for each dispatch as it comes, and the totals. */
#ifndef RUN_SAVED_ROWS_H
#define RUN_SAVED_ROWS_H

#include "dispatch.h"

struct saved_rows;

/* @columns has, for each GPU of @run, a GPtrArray of the struct column that it can count. */
struct saved_rows *saved_rows_open(const char *folder, const struct run *run,
				   const GPtrArray *columns, GError **error);

/* A line is begun, gets the counts of its GPU's columns, and ends. */
void saved_rows_begin(struct saved_rows *rows, const struct dispatch *dispatch);
void saved_rows_add(struct saved_rows *rows, unsigned int column,
		    const struct dispatch_count *count);
bool saved_rows_end(struct saved_rows *rows, GError **error);

void saved_rows_add_unattributed(struct saved_rows *rows, const struct run_gpu *gpu,
				 const char *name, const struct value *value);

/* Frees @rows. Unless it @is_whole, the file stays as one that was cut short. */
bool saved_rows_close(struct saved_rows *rows, bool is_whole, GError **error);

#endif /* RUN_SAVED_ROWS_H */
