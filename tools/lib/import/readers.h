/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The reader of each kind of input file, and what they share. */
#ifndef IMPORT_READERS_H
#define IMPORT_READERS_H

#include <util/text.h>
#include <util/yaml-tree.h>

#include "request.h"

#define REQUEST_MAX_BYTES (4 << 20)
#define REQUEST_MAX_NAMES 100000
#define REQUEST_MAX_FILES 1000

#define REQUEST_IS_DEFINITIONS "defines counters; pass it with --definitions"

/* @lines are the file's, without comments and stripped of white space at both ends. */
bool rocprof_read_text(struct request *request, const char *path, char **lines, GError **error);
bool rocprof_read_xml(struct request *request, const char *path, char **lines, GError **error);
bool likwid_read(struct request *request, const char *path, char **lines, GError **error);

bool rocprof_read_jobs(struct request *request, const char *path, const struct yaml_tree *root,
		       GError **error);
bool omniperf_read(struct request *request, const char *path, const char *text,
		   const struct yaml_tree *root, GError **error);

/* Adds NAME, NAME[I], either with ":device=N", or BLOCK:ID to the current pass. */
bool request_add_name(struct request *request, const char *path, unsigned int line,
		      const char *word, GError **error);

void request_note(struct request *request, const char *path, unsigned int line, const char *format,
		  ...) __printf(4, 5);

/* The sorted paths of the entries that match a regular expression; X.gz only if there is no X. */
GPtrArray *list_folder(const char *path, const char *pattern, GError **error);

/* Splits at any of @separators, and drops empty words. */
char **split_words(const char *text, const char *separators);

#endif /* IMPORT_READERS_H */
