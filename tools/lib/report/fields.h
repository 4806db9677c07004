/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A result as a line of JSON or CSV, and numbers and text as people read them. */
#ifndef REPORT_FIELDS_H
#define REPORT_FIELDS_H

#include <glib.h>
#include <stdbool.h>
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

/* @fields end with one that has no key. */
void record_print_json(const struct field *fields, FILE *out);
void record_print_csv(const struct field *fields, FILE *out);
void record_print_csv_header(const struct field *fields, FILE *out);

/* The shortest text that reads back as @value; whole numbers have no exponent. */
char *format_exact(double value, char text[NUMBER_SIZE]);
/* With two decimals, or more where that would leave under three digits. */
char *format_rounded(double value, char text[NUMBER_SIZE]);

/* Valid UTF-8 on one line, with no control characters. g_free() it. */
char *printable(const char *text);

/* @words as a shell reads them back. g_free() it. */
char *shell_words(char *const *words);

#endif /* REPORT_FIELDS_H */
