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
 * @level: the level event that the current file is named after, or NULL
 * @pass: the run of the application that the current file is from
 * @process: the number of that file within its pass
 * @lacks_ids: a file had no column of dispatch ids
 * @states: what is kept for each struct run_gpu between files
 */
struct dump {
	struct run *run;
	const struct run_filter *filter;
	const char *level;
	unsigned int pass;
	unsigned int process;
	bool lacks_ids;
	GHashTable *states;
};

void dump_init(struct dump *dump, struct run *run, const struct run_filter *filter);
void dump_clear(struct dump *dump);

/* A file with a row for each dispatch, or for each dispatch and counter. */
bool dump_read_counts(struct dump *dump, struct lines *lines, GError **error);

/* Omniperf's sysinfo.csv or rocprofv3's agent_info.csv, for the GPUs read so far. */
bool dump_read_properties(struct run *run, struct lines *lines, GError **error);

/* Whether @name starts as the names of a counter block's events do. */
bool dump_is_counter(const char *name);

#endif /* IMPORT_DUMP_H */
