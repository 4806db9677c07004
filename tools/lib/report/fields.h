/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A record as a line of JSON or CSV, and numbers and text as people read them. */
#ifndef REPORT_FIELDS_H
#define REPORT_FIELDS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define NUMBER_SIZE 48

/**
 * struct field - one field of a record
 * @key: its name
 * @text: its value, or NULL for none
 * @flags: FIELD_*
 */
struct field {
	const char *key;
	const char *text;
	unsigned int flags;
};

/* The text is a number, or other JSON, and needs no quotes. */
#define FIELD_BARE     (1 << 0)
/* JSON leaves the field out, rather than giving null, when it has no value. */
#define FIELD_OPTIONAL (1 << 1)

enum format {
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_JSON,
};

/**
 * struct output - where results go
 * @file: the file
 * @format: their form
 * @sum: give one value for all GPUs
 * @keeps_others_apart: but not if other processes than the command's were on any
 * @only_job: leave out the GPUs that the command has not used
 * @begun: a header has been printed
 * @scaled: a scaled value has been printed
 */
struct output {
	FILE *file;
	enum format format;
	bool sum;
	bool keeps_others_apart;
	bool only_job;
	bool begun;
	bool scaled;
};

/* @fields end with one that has no key. */
void fields_print_json(const struct field *fields, FILE *out);
/* As JSON, or else as CSV, whose first record comes with a header. */
void fields_print(const struct field *fields, struct output *output);

char *format_count(uint64_t count, char text[NUMBER_SIZE]);
/* The shortest text that reads back as @value; whole numbers have no exponent. */
char *format_exact(double value, char text[NUMBER_SIZE]);
/* With two decimals, or more where that would leave under three digits. */
char *format_rounded(double value, char text[NUMBER_SIZE]);

/* The same, in a buffer that lasts to the end of the caller's block. */
#define exact_text(value)   format_exact(value, (char[NUMBER_SIZE]){})
#define rounded_text(value) format_rounded(value, (char[NUMBER_SIZE]){})
#define count_text(count)   format_count(count, (char[NUMBER_SIZE]){})

/* Valid UTF-8 on one line, with no control characters. g_free() it. */
char *printable(const char *text);

/* A spreadsheet would run text that starts like a formula, but not this. g_free() it. */
char *spreadsheet_text(const char *text);

/* @words as a shell reads them back. g_free() it. */
char *shell_words(char *const *words);

#endif /* REPORT_FIELDS_H */
