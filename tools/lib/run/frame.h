/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Columns of numbers with a row for each dispatch or interval, stored compactly. */
#ifndef RUN_FRAME_H
#define RUN_FRAME_H

#include <glib.h>
#include <stdbool.h>

#define FRAME_MAX_COLUMNS 65536
#define FRAME_MAX_TWINS	  1024
#define FRAME_MAX_CELLS	  1000000000
#define FRAME_LIMITS	  "past the limits of 65536 columns, 1024 of one name, and 10^9 cells"

/* In nanoseconds since the first row began. */
#define FRAME_START    "Start_Timestamp"
#define FRAME_END      "End_Timestamp"
/* The integral of the level event X is the column X_ACCUM of a dump. */
#define FRAME_INTEGRAL "_ACCUM"

/**
 * struct column - the values of one name; a row that has none reads as NaN
 * @name: as its file spells it
 * @level: the level event whose file it is from, or NULL
 * @group: columns with the same number were measured together
 * @coverage: the least of its values'
 * @reason: why a row has no value, or NULL
 * @missed: the processes whose work a value lacks, or NULL; of the frame's @strings
 * @nr_values: the rows that have one
 * @chunks: the values
 * @twin: the next column whose name means the same
 */
struct column {
	char *name;
	char *level;
	unsigned int group;
	double coverage;
	char *reason;
	const char *missed;
	size_t nr_values;
	GPtrArray *chunks;
	struct column *twin;
};

/* What run_add_count() was given. @reason and @missed belong to the frame's @strings. */
struct frame_count {
	const struct column *column;
	size_t row;
	double coverage;
	const char *reason;
	const char *missed;
};

/**
 * struct frame - a table
 * @nr_rows: its height
 * @columns: each struct column, in the order of adding
 * @by_key: the first column of each meaning
 * @most_twins: the most columns that have one meaning
 * @dispatch_ids: of a dump's rows
 * @kernel_ids: of a dump's rows: indices of @kernels
 * @kernels: the distinct kernel names
 * @counts: of a run: each struct frame_count, for saving
 * @strings: holds their reasons, and the @kernels
 */
struct frame {
	size_t nr_rows;
	GPtrArray *columns;
	GHashTable *by_key;
	unsigned int most_twins;
	struct column *dispatch_ids;
	struct column *kernel_ids;
	GPtrArray *kernels;
	GArray *counts;
	GStringChunk *strings;
};

struct frame *frame_new(void);
void frame_free(struct frame *frame);
bool frame_is_too_large(const struct frame *frame);

/* Finds the column with exactly these attributes, or adds it. */
struct column *frame_column(struct frame *frame, const char *name, const char *level,
			    unsigned int group);

/*
 * The first column that holds @name in any profiler's spelling, or the next one
 * @after another. It sees only the file of @level, and every file's integrals.
 */
const struct column *frame_find(const struct frame *frame, const char *name, const char *level,
				const struct column *after);

/* What all the spellings of a name have in common. */
char *frame_key(const char *name);
/* Whether a name is a dispatch's attribute, such as its grid size, and no counter. */
bool frame_is_attribute(const char *name);

/* Says why a row has no value, unless the column has a reason already. */
void column_explain(struct column *column, const char *format, ...) G_GNUC_PRINTF(2, 3);
void column_set(struct column *column, size_t row, double value);
double column_get(const struct column *column, size_t row);

#endif /* RUN_FRAME_H */
