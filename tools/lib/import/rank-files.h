/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds the runs of a job's ranks in a folder. */
#ifndef IMPORT_RANK_FILES_H
#define IMPORT_RANK_FILES_H

#include <glib.h>
#include <stdbool.h>

#define MAX_RANKS 100000

/*
 * If @path is a folder of stat's files or of record's folders, adds those to @paths in the order
 * of the numbers in their names; otherwise @path itself. Both lists own their strings. The file
 * that the descriptor @output writes to is never taken for a rank's.
 */
bool find_rank_files(const char *path, int output, GPtrArray *paths, GPtrArray *notes,
		     GError **error);
/* Whether @line is the first of a table or of CSV that stat printed. */
bool is_stat_table(const char *line);

#endif /* IMPORT_RANK_FILES_H */
