// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reads ROCm's gfx_metrics.xml and metrics.xml. No XML library can: there is no
 * root element, values may be unquoted, and comments start with "#".
 */
#include <string.h>
#include <util/text.h>

#include "definitions.h"

#define SPACE " \t\n\f\v"

struct reader {
	struct definitions *all;
	/* The canonical paths of the files read so far. */
	GHashTable *files;
	const char *path;
	const char *at;
	unsigned int line;
	GError **error;
};

struct tag {
	unsigned int line;
	char *name;
	/* It is "</name>". */
	bool closing;
	/* It is "<name/>". */
	bool empty;
	char *base;
	char *attributes[ATTRIBUTES];
};

static void tag_clear(struct tag *tag)
{
	g_free(tag->name);
	g_free(tag->base);
	for (unsigned int i = 0; i < ATTRIBUTES; i++)
		g_free(tag->attributes[i]);
}

#define fail(reader, line, ...) text_error((reader)->error, (reader)->path, line, __VA_ARGS__)

static void advance(struct reader *reader, const char *to)
{
	while (reader->at < to)
		reader->line += *reader->at++ == '\n';
}

static bool take(struct reader *reader, const char *text)
{
	if (strncmp(reader->at, text, strlen(text)))
		return false;
	reader->at += strlen(text);
	return true;
}

/* Passes text that starts with @open, up to and including @close. */
static bool pass(struct reader *reader, const char *open, const char *close)
{
	const char *end = strncmp(reader->at, open, strlen(open)) ? NULL :
								    strstr(reader->at, close);

	if (end)
		advance(reader, end + strlen(close));
	return end;
}

/* Passes white space and comments, and returns the next character. */
static char skip(struct reader *reader)
{
	for (;;) {
		advance(reader, reader->at + strspn(reader->at, SPACE));
		if (*reader->at == '#')
			advance(reader, strchrnul(reader->at, '\n'));
		else if (!pass(reader, "<!--", "-->") && !pass(reader, "<?", "?>"))
			return *reader->at;
	}
}

static bool expected(struct reader *reader, const char *what)
{
	g_autofree char *found = g_utf8_make_valid(reader->at, MIN(strcspn(reader->at, "\n"), 24));

	if (!*reader->at)
		return fail(reader, reader->line, "expected %s, but the file ends", what);
	return fail(reader, reader->line, "expected %s, not \"%s\"", what, found);
}

/* In lower case; NULL if there is none. */
static char *read_word(struct reader *reader)
{
	size_t length = strspn(reader->at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-");

	reader->at += length;
	return length ? g_ascii_strdown(reader->at - length, length) : NULL;
}

/* In quotes, a run of white space is one space, so that text may span lines. */
static char *read_value(struct reader *reader)
{
	g_autoptr(GString) value = g_string_new(NULL);
	char quote = skip(reader);
	const char *at = reader->at;

	if (quote != '"' && quote != '\'') {
		at += strcspn(at, SPACE "#<>");
		if (at > reader->at && at[-1] == '/' && *at == '>')
			at--;
		if (at == reader->at) {
			expected(reader, "a value");
			return NULL;
		}
		g_string_append_len(value, reader->at, at - reader->at);
		reader->at = at;
		return g_strdup(value->str);
	}
	for (at++; *at != quote; at++) {
		if (*at == '\\')
			at++;
		if (!*at) {
			fail(reader, reader->line, "this quotation mark is never closed");
			return NULL;
		}
		if (!g_ascii_isspace(*at))
			g_string_append_c(value, *at);
		else if (value->len && value->str[value->len - 1] != ' ')
			g_string_append_c(value, ' ');
	}
	advance(reader, at + 1);
	return g_strchomp(g_strdup(value->str));
}

static bool read_attribute(struct reader *reader, struct tag *tag)
{
	bool metric = !strcmp(tag->name, "metric");
	g_autofree char *key = read_word(reader);
	unsigned int line = reader->line;
	g_autofree char *ignored = NULL;
	char **slot = &ignored;

	if (!key)
		return expected(reader, "KEY=VALUE or \">\" (a value with spaces needs quotes)");
	skip(reader);
	if (!take(reader, "="))
		return fail(reader, line,
			    "expected \"=\" after %.32s (is a quotation mark missing?)", key);
	if (!metric && !strcmp(key, "base"))
		slot = &tag->base;
	for (unsigned int i = 0; metric && i < ATTRIBUTES; i++)
		if (!strcmp(key, attribute_names[i]))
			slot = &tag->attributes[i];
	if (*slot)
		return fail(reader, line, "%s is given twice", key);
	if (slot == &ignored && (reader->all->strict || !metric))
		return fail(reader, line, "<%.32s> has no attribute %.32s", tag->name, key);
	*slot = read_value(reader);
	return *slot;
}

static bool read_tag(struct reader *reader, struct tag *tag, const char *what)
{
	skip(reader);
	tag->line = reader->line;
	if (!take(reader, "<"))
		return expected(reader, what);
	skip(reader);
	tag->closing = take(reader, "/");
	skip(reader);
	tag->name = read_word(reader);
	if (!tag->name)
		return expected(reader, "the name of a tag");
	for (;;) {
		skip(reader);
		tag->empty = !tag->closing && take(reader, "/>");
		if (tag->empty || take(reader, ">"))
			return true;
		if (tag->closing)
			return expected(reader, "\">\"");
		if (!read_attribute(reader, tag))
			return false;
	}
}

static bool read_metric(struct reader *reader, const char *section, const struct tag *tag)
{
	struct definition definition = { .file = reader->path, .line = tag->line };
	__attribute__((cleanup(tag_clear))) struct tag end = {};

	if (!tag->empty) {
		if (!read_tag(reader, &end, "</metric>"))
			return false;
		if (!end.closing || strcmp(end.name, "metric"))
			return fail(reader, tag->line, "this <metric> has no </metric>");
	}
	memcpy(definition.attributes, tag->attributes, sizeof(tag->attributes));
	return definitions_add(reader->all, section, &definition, reader->error);
}

static bool read_members(struct reader *reader, const struct tag *section)
{
	while (skip(reader)) {
		__attribute__((cleanup(tag_clear))) struct tag tag = {};

		if (!read_tag(reader, &tag, "<metric> or the section's closing tag"))
			return false;
		if (tag.closing && !strcmp(tag.name, section->name))
			return true;
		if (tag.closing || strcmp(tag.name, "metric"))
			return fail(reader, tag.line,
				    "expected <metric> or </%.32s>, not <%s%.32s>", section->name,
				    tag.closing ? "/" : "", tag.name);
		if (!read_metric(reader, section->name, &tag))
			return false;
	}
	return fail(reader, section->line, "<%.32s> is never closed", section->name);
}

static bool read_section(struct reader *reader)
{
	__attribute__((cleanup(tag_clear))) struct tag tag = {};
	g_auto(GStrv) bases = NULL;

	if (!read_tag(reader, &tag, "a section such as <gfx90a> or <global>"))
		return false;
	if (tag.closing || !strcmp(tag.name, "metric"))
		return fail(reader, tag.line, "<%s%.32s> is in no section, such as <global>",
			    tag.closing ? "/" : "", tag.name);
	definitions_open(reader->all, tag.name);
	if (reader->all->size > DEFINITIONS_MAX)
		return fail(reader, tag.line, "more than %d sections", DEFINITIONS_MAX);
	if (!tag.empty && !read_members(reader, &tag))
		return false;

	bases = g_strsplit(tag.base ?: "", ",", -1);
	for (char **name = bases; *name; name++) {
		g_autofree char *base = g_ascii_strdown(g_strstrip(*name), -1);

		if (!definitions_inherit(reader->all, tag.name, base, reader->path, tag.line,
					 reader->error))
			return false;
	}
	return true;
}

static bool read_file(struct reader reader);

/* Users' files include a ROCm installation's, for which the built-in catalog can stand in. */
static bool stand_in(struct reader *reader, const char *path)
{
	static const char *const rocm[] = { "metrics.xml", "gfx_metrics.xml", "basic_counters.xml",
					    "derived_counters.xml", NULL };
	g_autofree char *name = g_path_get_basename(path);

	if (reader->all->strict || !g_strv_contains(rocm, name))
		return fail(reader, reader->line, "cannot include %s: there is no such file", path);
	if (!reader->all->incomplete)
		g_ptr_array_add(reader->all->notes,
				g_strdup_printf("%s:%u: %s is not here; %s", reader->path,
						reader->line, path,
						"the built-in definitions stand in for it"));
	reader->all->incomplete = true;
	return true;
}

static bool read_include(struct reader *reader)
{
	g_autofree char *folder = g_path_get_dirname(reader->path);
	const char *end = reader->at + strcspn(reader->at, "\"\n");
	g_autofree char *path = g_strndup(reader->at, end - reader->at);
	struct reader included = *reader;
	g_autofree char *joined = NULL;
	g_autofree char *text = NULL;

	if (*end != '"')
		return fail(reader, reader->line, "expected #include \"FILE\"");
	joined = g_build_filename(folder, path, NULL);
	included.path = g_path_is_absolute(path) ? path : joined;
	if (!g_file_test(included.path, G_FILE_TEST_IS_REGULAR))
		return stand_in(reader, included.path);
	if (!g_hash_table_add(reader->files, g_canonicalize_filename(included.path, NULL)))
		return true;
	if (g_hash_table_size(reader->files) > DEFINITIONS_MAX_FILES)
		return fail(reader, reader->line, "more than %d files", DEFINITIONS_MAX_FILES);
	text = text_read_file(included.path, TEXT_MAX_BYTES, reader->error);
	included.at = text;
	return text && read_file(included);
}

/* Includes come first, wherever they stand. A file is read only once. */
static bool read_file(struct reader reader)
{
	struct reader lines = reader;

	for (lines.line = 1; *lines.at; lines.line++) {
		lines.at += strspn(lines.at, " \t");
		if (take(&lines, "#include")) {
			lines.at += strspn(lines.at, " \t");
			if (take(&lines, "\"") && !read_include(&lines))
				return false;
		}
		lines.at = strchrnul(lines.at, '\n');
		take(&lines, "\n");
	}
	reader.line = 1;
	while (skip(&reader))
		if (!read_section(&reader))
			return false;
	return true;
}

bool definitions_read_xml(struct definitions *all, const char *path, const char *text,
			  GError **error)
{
	g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	g_hash_table_add(files, g_canonicalize_filename(path, NULL));
	return read_file((struct reader){ all, files, path, text, 1, error });
}
