// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <csv.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "gzip.h"
#include "lines.h"

#define MAX_TITLE_LINES 20

struct lines *lines_open(const char *path, GError **error)
{
	g_autoptr(Lines) lines = g_new0(struct lines, 1);
	int first;

	lines->path = g_strdup(path);
	lines->text = g_string_new(NULL);
	lines->file = fopen(path, "re");
	if (!lines->file) {
		text_error(error, path, 0, "%s", g_strerror(errno));
		return NULL;
	}
	first = ungetc(getc(lines->file), lines->file);
	if (first == GZIP_FIRST_BYTE)
		lines->file = gzip_open(lines->file, &lines->fault);
	if (first == 0xfe || first == 0xff) {
		lines->decoded = text_read_file(path, TEXT_MAX_BYTES, error);
		if (!lines->decoded)
			return NULL;
		fclose(lines->file);
		lines->file = fmemopen(lines->decoded, strlen(lines->decoded), "r");
		if (!lines->file)
			g_error("out of memory");
	}
	return g_steal_pointer(&lines);
}

void lines_close(struct lines *lines)
{
	if (lines->file)
		fclose(lines->file);
	g_string_free(lines->text, true);
	g_free(lines->decoded);
	g_free(lines->path);
	g_free(lines);
}

bool lines_next(struct lines *lines, GError **error)
{
	GString *text = lines->text;
	int c;

	if (lines->again) {
		lines->again = false;
		return true;
	}
	g_string_truncate(text, 0);
	lines->number++;
	while ((c = getc_unlocked(lines->file)) != EOF && c != '\n' && c != '\r') {
		if (!c && !strcmp(text->str, LINES_SQLITE_MARK))
			return lines_error(lines, error, "a database must not be packed or piped");
		if (!c)
			return lines_error(lines, error, "a zero byte; this is not a text file");
		if (text->len == LINES_MAX_BYTES)
			return lines_error(lines, error, "a line of more than %d KiB",
					   LINES_MAX_BYTES >> 10);
		g_string_append_c(text, c);
	}
	if (ferror(lines->file))
		return text_error(error, lines->path, 0, "%s", lines->fault ?: g_strerror(errno));
	lines->unended = c == EOF;
	if (c == EOF && !text->len) {
		lines->number--;
		return false;
	}
	if (c == '\r') {
		c = getc_unlocked(lines->file);
		if (c != '\n')
			ungetc(c, lines->file);
	}
	if (g_str_has_prefix(text->str, "\xef\xbb\xbf"))
		g_string_erase(text, 0, 3);
	return true;
}

bool lines_next_content(struct lines *lines, GError **error)
{
	while (lines_next(lines, error)) {
		const char *start = lines->text->str + strspn(lines->text->str, " \t");

		if (*start && *start != '#')
			return true;
	}
	return false;
}

const char *record_number(const struct record *record, char *text, double *value)
{
	static const char *const blanks[] = { "", "nan", "n/a", "na", "none", "null" };
	size_t digits = strspn(text, G_CSET_DIGITS);
	char *mark = text + digits, *end;

	/* Most are whole, perhaps with ".0" after them. */
	if (digits && digits < 16 &&
	    (!*mark ||
	     (*mark == '.' && record->separator == ',' && !mark[1 + strspn(mark + 1, "0")]))) {
		for (*value = 0; text < mark; text++)
			*value = *value * 10 + (*text - '0');
		return NULL;
	}
	*value = NAN;
	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (!g_ascii_strcasecmp(text, blanks[i]))
			return NULL;

	/* Where commas separate the fields, a point is a decimal point. */
	if ((*mark == ',' || (*mark == '.' && record->separator != ',')) && digits && digits <= 3 &&
	    *text != '0' && strspn(mark + 1, G_CSET_DIGITS) == 3 && strchr(".,", mark[4]))
		return "which may have a thousands separator; save numbers without them";
	if (*mark == ',')
		*mark = '.';
	else
		mark = NULL;
	*value = g_ascii_strtod(text, &end);
	if (!*end && isfinite(*value))
		return NULL;
	if (mark)
		*mark = ',';
	return "not a number";
}

/* Collects what libcsv finds. @text holds the fields, each with its terminator. */
struct splitter {
	struct csv_parser parser;
	GString *text;
	GPtrArray *fields;
	bool complete;
};

static void take_field(void *field, size_t size, void *data)
{
	struct splitter *splitter = data;

	g_string_append_len(splitter->text, size ? field : "", size);
	g_string_append_c(splitter->text, '\0');
}

static void end_record(__maybe_unused int c, void *data)
{
	((struct splitter *)data)->complete = true;
}

/* Splits the current line. False if its quotes are wrong. */
static bool feed(struct splitter *splitter, const GString *line)
{
	struct csv_parser *parser = &splitter->parser;

	return csv_parse(parser, line->str, line->len, take_field, end_record, splitter) ==
		       line->len &&
	       csv_parse(parser, "\n", 1, take_field, end_record, splitter) == 1;
}

static int is_space(unsigned char c)
{
	return c == ' ';
}

static void begin(struct splitter *splitter, char separator)
{
	csv_free(&splitter->parser);
	csv_init(&splitter->parser, CSV_STRICT);
	csv_set_delim(&splitter->parser, separator);
	csv_set_space_func(&splitter->parser, is_space);
	g_string_truncate(splitter->text, 0);
	splitter->complete = false;
}

/* Empty fields at the end, past the first @keep, are a spreadsheet's padding. */
static struct record finish(struct splitter *splitter, unsigned int keep)
{
	struct record record = { .separator = csv_get_delim(&splitter->parser) };
	char *end = splitter->text->str + splitter->text->len;
	unsigned int used = 0;

	g_ptr_array_set_size(splitter->fields, 0);
	for (char *field = splitter->text->str, *next; field < end; field = next) {
		next = field + strlen(field) + 1;
		g_ptr_array_add(splitter->fields, g_strstrip(field));
		if (*field)
			used = splitter->fields->len;
	}
	record.fields = (char **)splitter->fields->pdata;
	record.count = used ? MAX(used, MIN(keep, splitter->fields->len)) : 0;
	return record;
}

static bool find_header(struct lines *lines, const struct table_reader *reader,
			struct splitter *splitter, struct record *record, GError **error)
{
	for (int i = 0; i < MAX_TITLE_LINES && lines_next_content(lines, error); i++) {
		for (const char *separator = ",;\t|"; *separator; separator++) {
			begin(splitter, *separator);
			if (!feed(splitter, lines->text) || !splitter->complete)
				continue;
			*record = finish(splitter, 0);
			if (reader->is_header(record))
				return true;
		}
	}
	return !*error &&
	       text_error(error, lines->path, 1, "found no CSV header with %s", reader->expected);
}

static bool read_record(struct lines *lines, struct splitter *splitter, GError **error)
{
	unsigned int first = lines->number;
	size_t size = 0;

	while (feed(splitter, lines->text)) {
		if (splitter->complete)
			return true;
		size += lines->text->len + 1;
		if (size > LINES_MAX_BYTES || !lines_next(lines, error))
			break;
	}
	return !*error && text_error(error, lines->path, first,
				     "a quote is not closed, or stands inside a field");
}

static bool read_table(struct lines *lines, const struct table_reader *reader, void *data,
		       struct splitter *splitter, GError **error)
{
	struct record record = {};
	unsigned int width;

	if (!find_header(lines, reader, splitter, &record, error) ||
	    !reader->header(data, &record, error))
		return false;
	width = record.count;
	while (lines_next_content(lines, error)) {
		begin(splitter, record.separator);
		if (!read_record(lines, splitter, error))
			return false;
		record = finish(splitter, width);
		if (!record.count)
			continue;
		if (record.count != width)
			return lines_error(lines, error, "%u fields, but the header has %u",
					   record.count, width);
		if (!reader->row(data, &record, error))
			return false;
	}
	return !*error;
}

bool lines_read_table(struct lines *lines, const struct table_reader *reader, void *data,
		      GError **error)
{
	g_autoptr(GPtrArray) fields = g_ptr_array_new();
	g_autoptr(GString) text = g_string_new(NULL);
	struct splitter splitter = { .text = text, .fields = fields };
	bool ok;

	csv_init(&splitter.parser, CSV_STRICT);
	ok = read_table(lines, reader, data, &splitter, error);
	csv_free(&splitter.parser);
	return ok;
}
