/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The readers behind run_read(). None takes a NULL @error. */
#ifndef IMPORT_DUMP_H
#define IMPORT_DUMP_H

#include <run/run.h>
#include <util/lines.h>

/**
 * struct dump - a dump whose files are being read
 * @run: where they go
 * @filter: which dispatches to keep
 * @level: the level event whose file is being added to pmc_perf.csv, or NULL
 * @lacks_ids: a file had no column of dispatch ids
 * @has_origin: @run has its @origin_ns
 * @counts_only_gpus: its agents are "GPU 0" and so on, whose numbers leave out the CPUs
 * @passes: the struct passes of each GPU's number
 * @kernels: for each name met so far, whether @filter takes it
 */
struct dump {
	struct run *run;
	const struct run_filter *filter;
	const char *level;
	bool lacks_ids;
	bool has_origin;
	bool counts_only_gpus;
	GHashTable *passes;
	GHashTable *kernels;
};

void dump_init(struct dump *dump, struct run *run, const struct run_filter *filter);
void dump_clear(struct dump *dump);

/* A table with a row for each dispatch, or for each dispatch and counter. */
bool dump_read_counts(struct dump *dump, table_source *source, struct lines *lines, GError **error);

/* Omniperf's sysinfo.csv or rocprofv3's agent_info.csv, for the GPUs read so far. */
bool dump_read_properties(struct dump *dump, table_source *source, struct lines *lines,
			  GError **error);

/* roofline-csv.c: gives the GPUs read so far the peaks of a roofline.csv. */
bool dump_read_roofs(struct dump *dump, struct lines *lines, GError **error);
/* Likewise, if there is one in or beside @path. */
void dump_find_roofs(struct dump *dump, const char *path);

/**
 * struct marked_row - a line of report --csv whose numbers have been read
 * @frame: where they went
 * @row: likewise
 * @fields: for each heading, one more than its index
 * @columns: for each index, the column or NULL
 * @has_unknown: set if a mark names none of those
 */
struct marked_row {
	const struct frame *frame;
	size_t row;
	GHashTable *fields;
	struct column *const *columns;
	bool has_unknown;
};

/* marks.c: applies the line's column "marks". False if @text is not in that form. */
bool dump_read_marks(struct marked_row *row, const char *text);

/* The level event that a file is named after, or NULL. */
char *dump_level_of(const char *path);

#define dump_note(dump, lines, format, ...) \
	add_note((dump)->run->notes, "%s:%u: " format, (lines)->path, (lines)->number, __VA_ARGS__)

bool rocpd_is_database(const char *path);
bool rocpd_read(struct dump *dump, const char *path, GError **error);

#endif /* IMPORT_DUMP_H */
