// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Writes records, numbers and users' text so that each reads back as what it was. */
#include <csv.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"

/* Numbers are written as text because jansson has no unsigned 64-bit integer. */
void fields_print_json(const struct field *fields, FILE *out)
{
	const char *separator = "{";

	for (; fields->key; fields++) {
		if (!fields->text && fields->flags & FIELD_OPTIONAL)
			continue;
		fprintf(out, "%s\"%s\": ", separator, fields->key);
		separator = ", ";
		if (!fields->text || fields->flags & FIELD_BARE) {
			fputs(fields->text ?: "null", out);
		} else {
			g_autofree char *valid = g_utf8_make_valid(fields->text, -1);
			json_t *string = json_string(valid);

			json_dumpf(string, out, JSON_ENCODE_ANY);
			json_decref(string);
		}
	}
	fputs("}\n", out);
}

char *spreadsheet_text(const char *text)
{
	return g_strconcat(strspn(text, "=+-@\t\r") ? "'" : "", text, NULL);
}

static void print_csv_text(const char *text, FILE *out)
{
	g_autofree char *safe = spreadsheet_text(text);

	if (strpbrk(safe, ",\"\r\n\t") || *safe == ' ' || g_str_has_suffix(safe, " "))
		csv_fwrite(out, safe, strlen(safe));
	else
		fputs(safe, out);
}

void fields_print(const struct field *fields, struct output *output)
{
	FILE *out = output->file;

	if (output->format == FORMAT_JSON) {
		fields_print_json(fields, out);
		return;
	}
	for (const struct field *field = fields; !output->begun && field->key; field++) {
		print_csv_text(field->key, out);
		fputc(field[1].key ? ',' : '\n', out);
	}
	output->begun = true;
	for (; fields->key; fields++) {
		if (fields->text && fields->flags & FIELD_BARE)
			fputs(fields->text, out);
		else if (fields->text)
			print_csv_text(fields->text, out);
		fputc(fields[1].key ? ',' : '\n', out);
	}
}

char *format_count(uint64_t count, char text[NUMBER_SIZE])
{
	g_snprintf(text, NUMBER_SIZE, "%" PRIu64, count);
	return text;
}

static bool format_whole(double value, char text[NUMBER_SIZE])
{
	if (value != rint(value) || fabs(value) >= 1e30)
		return false;
	/* Adding zero turns -0 into 0. */
	g_snprintf(text, NUMBER_SIZE, "%.0f", value + 0.0);
	return true;
}

char *format_exact(double value, char text[NUMBER_SIZE])
{
	if (format_whole(value, text))
		return text;
	for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		g_snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
		if (strtod(text, NULL) == value)
			break;
	}
	return text;
}

char *format_rounded(double value, char text[NUMBER_SIZE])
{
	if (!format_whole(value, text))
		g_snprintf(text, NUMBER_SIZE,
			   fabs(value) >= 1 && fabs(value) < 1e30 ? "%.2f" : "%#.3g", value);
	return text;
}

char *printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *clean = g_string_new(NULL);

	for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
		gunichar letter = g_utf8_get_char(c);

		g_string_append_unichar(clean, g_unichar_iscntrl(letter) ? ' ' : letter);
	}
	return g_string_free(clean, false);
}

char *shell_words(char *const *words)
{
	static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=:,./@%";
	GString *line = g_string_new(NULL);

	for (; *words; words++) {
		g_autofree char *quoted = g_shell_quote(*words);

		if (line->len)
			g_string_append_c(line, ' ');
		g_string_append(line,
				**words && !(*words)[strspn(*words, plain)] ? *words : quoted);
	}
	return g_string_free(line, false);
}
