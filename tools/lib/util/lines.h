/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Files that are too large to hold in memory, line by line or as CSV records. */
#ifndef UTIL_LINES_H
#define UTIL_LINES_H

#include <stdbool.h>
#include <stdio.h>

#include "text.h"

#define LINES_MAX_BYTES	  (4 << 20)
#define LINES_SQLITE_MARK "SQLite format 3"

/**
 * struct lines - an open file
 * @path: what messages call it
 * @file: the stream
 * @decoded: its text, if it is UTF-16
 * @fault: what is wrong with it, if it is packed with gzip; or NULL
 * @text: the current line, without its end
 * @number: of that line, from 1
 * @unended: the file stops on that line, with no line end
 * @again: lines_next() is to give the current line once more
 */
struct lines {
	char *path;
	FILE *file;
	char *decoded;
	const char *fault;
	GString *text;
	unsigned int number;
	bool unended;
	bool again;
};

struct lines *lines_open(const char *path, GError **error);
void lines_close(struct lines *lines);

typedef struct lines Lines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_close)

/* False at the end, or with an @error, which must not be NULL. */
bool lines_next(struct lines *lines, GError **error);
/* The same, past blank lines and comments. */
bool lines_next_content(struct lines *lines, GError **error);

#define lines_error(lines, error, ...) \
	text_error(error, (lines)->path, (lines)->number, __VA_ARGS__)

/* The stripped fields of one record, and the character that separated them. */
struct record {
	char **fields;
	unsigned int count;
	char separator;
};

/*
 * Reads a field of @record, and gives NaN for the usual ways to write no value.
 * Returns NULL, or what is wrong with @text. A decimal comma is changed to a point.
 */
const char *record_number(const struct record *record, char *text, double *value);

/**
 * struct table_reader - what takes a CSV file
 * @is_header: whether a record names the columns; lines before it are titles
 * @header: takes that record
 * @row: takes each later one, which has as many fields
 * @expected: the columns that @is_header looks for, for a message
 */
struct table_reader {
	bool (*is_header)(const struct record *record);
	bool (*header)(void *data, const struct record *record, GError **error);
	bool (*row)(void *data, const struct record *record, GError **error);
	const char *expected;
};

/* Gives a table to @reader. That of a CSV file is lines_read_table(). */
typedef bool table_source(struct lines *lines, const struct table_reader *reader, void *data,
			  GError **error);
table_source lines_read_table;

#endif /* UTIL_LINES_H */
