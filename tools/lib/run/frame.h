/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Columns of numbers with a row for each dispatch or interval, stored compactly. */
#ifndef RUN_FRAME_H
#define RUN_FRAME_H

#include <util/text.h>

#include "value.h"

#define FRAME_MAX_COLUMNS 65536
#define FRAME_MAX_TWINS	  1024
#define FRAME_MAX_CELLS	  1000000000
#define FRAME_LIMITS	  "past the limits of 65536 columns, 1024 of one name, and 10^9 cells"

/* In nanoseconds since the first row began. */
#define FRAME_START    "Start_Timestamp"
#define FRAME_END      "End_Timestamp"
/* The integral of the level event X is the column X_ACCUM of a dump. */
#define FRAME_INTEGRAL "_ACCUM"
/* The group of a period's own start and end. A group of counts may have another end. */
#define FRAME_NO_GROUP (-1)

/* What the rows of dispatches are told apart by. A process is called "PID (COMMAND)", or "PID". */
enum label {
	LABEL_KERNEL,
	LABEL_REGION,
	LABEL_PROCESS,
	NR_LABELS,
};

/* The strings of a struct value that a column keeps for each row. */
enum column_mark {
	COLUMN_REASON,
	COLUMN_MISSED,
	COLUMN_DOUBT,
	COLUMN_OTHERS,
	COLUMN_NR_MARKS,
};

/* As their members are called. */
extern const char *const column_mark_names[COLUMN_NR_MARKS];
const char **value_mark(struct value *value, enum column_mark kind);

/**
 * struct names - distinct strings, which rows refer to by number
 * @list: in the order of first use
 * @numbers: for each, one more than its index
 */
struct names {
	GPtrArray *list;
	GHashTable *numbers;
};

/**
 * struct column - the values of one name; a row that has none reads as NaN
 * @name: as its file spells it
 * @level: the level event whose file it is from, or NULL
 * @group: columns with the same number were measured together
 * @is_count: in a dump, it is an event or a metric, and no attribute of a dispatch
 * @summary: the least coverage of the rows, and the first of each kind of mark
 * @nr_values: the rows that have a number
 * @chunks: the numbers
 * @marks: for each kind, the index in the frame's @marks of the rows that have one; or NULL
 * @coverages: of the rows where that is not 1; or NULL
 * @values: the whole struct value of each row, if the frame keeps them; else NULL
 * @twin: the next column whose name means the same
 * @frame: its frame
 */
struct column {
	char *name;
	char *level;
	int group;
	bool is_count;
	struct value summary;
	size_t nr_values;
	GPtrArray *chunks;
	struct column *marks[COLUMN_NR_MARKS];
	struct column *coverages;
	GArray *values;
	struct column *twin;
	const struct frame *frame;
};

/**
 * struct frame - a table
 * @nr_rows: its height
 * @columns: each struct column, in the order of adding
 * @by_key: the first column of each meaning
 * @most_twins: the most columns that have one meaning
 * @dispatch_ids: of the rows, if they are dispatches
 * @label_ids: likewise, for each enum label: indices of @labels
 * @labels: the distinct kernels, regions and processes
 * @marks: the distinct reasons, doubts and so on of its cells
 * @keeps_values: see struct column; they take far more room than the numbers
 * @strings: holds the @labels, and the strings of values; frames may share it
 * @nr_sharers: how many do
 * @sums_dispatches: it was made from a frame of dispatches, even if its own row is none
 */
struct frame {
	size_t nr_rows;
	GPtrArray *columns;
	GHashTable *by_key;
	unsigned int most_twins;
	struct column *dispatch_ids;
	struct column *label_ids[NR_LABELS];
	struct names *labels[NR_LABELS];
	struct names *marks;
	bool keeps_values;
	GStringChunk *strings;
	unsigned int *nr_sharers;
	bool sums_dispatches;
};

struct frame *frame_new(void);
/* An empty frame whose strings live as long as those of @from. */
struct frame *frame_new_from(const struct frame *from);
void frame_free(struct frame *frame);
/* Frees the frame in @place, and puts @frame there. */
void frame_replace(struct frame **place, struct frame *frame);
bool frame_is_too_large(const struct frame *frame);
/* Otherwise its rows are periods of time. */
bool frame_has_dispatches(const struct frame *frame);

/* Both give valid UTF-8 that lives as long as @frame. @text may be NULL. */
#define frame_string(frame, text) keep_text((frame)->strings, text)
const char *frame_printf(const struct frame *frame, const char *format, ...) __printf(2, 3);

/* Adds a row, and returns it. Its times and sizes are columns, such as FRAME_START. */
size_t frame_add_dispatch(struct frame *frame, const char *kernel, uint64_t id);
/* @text is copied. NULL changes nothing. */
void frame_set_label(struct frame *frame, enum label label, size_t row, const char *text);
/* NULL if the row has none. */
const char *frame_label(const struct frame *frame, enum label label, size_t row);
size_t frame_nr_labels(const struct frame *frame, enum label label);

/* Adds a row. Times are since the start of the run. */
void frame_add_period(struct frame *frame, uint64_t start_ns, uint64_t end_ns);
/* Both add to the last row. Returns the value as it is kept; one that is there already stays. */
struct value frame_add_value(struct frame *frame, const char *name, int group, struct value value);
void frame_add_duration(struct frame *frame, int group, uint64_t ns);
/* Copies the one row of @from, which keeps its values. */
void frame_append(struct frame *frame, const struct frame *from);
/* The FRAME_START or FRAME_END of a row, or NaN. */
double frame_time(const struct frame *frame, const char *name, size_t row);

/* Finds the column with exactly these attributes, or adds it. */
struct column *frame_column(struct frame *frame, const char *name, const char *level, int group);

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
#define column_explain(column, ...)                             \
	((column)->summary.reason = (column)->summary.reason ?: \
					    frame_printf((column)->frame, __VA_ARGS__))
void column_set(struct column *column, size_t row, double value);
double column_get(const struct column *column, size_t row);
/*
 * The same with the row's own reason, coverage, missed, doubt and others, whose strings are
 * copied. Setting replaces all of that. A row that was never set has NaN and no reason.
 */
void column_set_cell(struct column *column, size_t row, const struct value *value);
struct value column_cell(const struct column *column, size_t row);
#define column_value(column, row) (&g_array_index((column)->values, struct value, row))

/* frame-copy.c */

/* frame_column() for the attributes of @from. */
struct column *frame_column_like(struct frame *frame, const struct column *from);
/* Does nothing, and returns false, if that row has neither a number nor a reason. */
bool column_copy_cell(struct column *to, size_t to_row, const struct column *from, size_t row);
/* A frame_new_from() with these @rows, each a size_t, and with only their marks. */
struct frame *frame_subset(const struct frame *from, const GArray *rows);
/*
 * Where sets of events took turns over the rows, gives each name that is in several sets one
 * more column, with the rows of all. Names that are in the same sets share a group again, whose
 * number is below FRAME_NO_GROUP. Call it once, after the last row.
 */
void frame_join_groups(struct frame *frame);

#endif /* RUN_FRAME_H */
