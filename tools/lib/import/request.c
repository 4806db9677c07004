// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tells the kinds of input file apart, and collects what they ask for. */
#include <panel/panel.h>
#include <string.h>

#include "readers.h"

static void free_name(void *data)
{
	struct request_name *name = data;

	g_free(name->name);
	g_free(name->after);
	g_free(name->where);
	g_free(name);
}

struct request *request_new(void)
{
	struct request *request = g_new0(struct request, 1);

	request->names = g_ptr_array_new_with_free_func(free_name);
	request->gpus = g_array_new(false, false, sizeof(unsigned int));
	request->panels = panel_new_list();
	request->notes = g_ptr_array_new_with_free_func(g_free);
	request->filter_notes = g_ptr_array_new_with_free_func(g_free);
	dispatch_filter_init(&request->filter);
	return request;
}

void request_free(struct request *request)
{
	g_ptr_array_unref(request->names);
	g_array_unref(request->gpus);
	g_ptr_array_unref(request->panels);
	g_ptr_array_unref(request->notes);
	g_ptr_array_unref(request->filter_notes);
	dispatch_filter_clear(&request->filter);
	g_free(request);
}

void request_note(struct request *request, const char *path, unsigned int line, const char *format,
		  ...)
{
	g_autofree char *note = NULL;
	va_list args;

	va_start(args, format);
	note = g_strdup_vprintf(format, args);
	va_end(args);
	g_ptr_array_add(request->notes, g_strdup_printf("%s:%u: %s", path, line, note));
}

char **split_words(const char *text, const char *separators)
{
	GPtrArray *words = g_ptr_array_new();

	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		g_ptr_array_add(words, g_strndup(text, length));
		text += length;
	}
	g_ptr_array_add(words, NULL);
	return (char **)g_ptr_array_free(words, false);
}

/* The length of the NAME or NAME[I] that @word starts with. */
static size_t name_length(const char *word)
{
	size_t length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
	size_t digits = length && word[length] == '[' ? strspn(word + length + 1, G_CSET_DIGITS) :
							0;

	return digits && word[length + 1 + digits] == ']' ? length + digits + 2 : length;
}

/* rocprof's SQ:4 is event 4 of that block. NULL for any other word. */
static char *spell_raw_event(const char *word)
{
	size_t length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS);
	g_autofree char *block = g_ascii_strdown(word, length);
	guint64 id;

	if (!length || word[length] != ':' ||
	    !g_ascii_string_to_unsigned(word + length + 1, 10, 0, G_MAXINT, &id, NULL))
		return NULL;
	return g_strdup_printf("amdgpu_%s/event=%d/", block, (int)id);
}

bool request_add_name(struct request *request, const char *path, unsigned int line,
		      const char *word, GError **error)
{
	g_autofree char *raw = spell_raw_event(word);
	size_t length = raw ? strlen(word) : name_length(word);
	const char *qualifier = word + length;
	GPtrArray *names = request->names;
	struct request_name *name, *last;
	guint64 gpu = 0;

	if (!length || (*qualifier && *qualifier != ':'))
		return text_error(error, path, line, "'%.80s' is not a counter's name", word);
	if (*qualifier &&
	    (g_ascii_strncasecmp(qualifier, ":device=", strlen(":device=")) ||
	     !g_ascii_string_to_unsigned(strchr(qualifier, '=') + 1, 10, 0, G_MAXINT, &gpu, NULL)))
		return text_error(error, path, line, "in '%.80s', the only qualifier is :device=N",
				  word);
	if (names->len == REQUEST_MAX_NAMES)
		return text_error(error, path, line, "more than %d names", REQUEST_MAX_NAMES);

	last = names->len ? names->pdata[names->len - 1] : NULL;
	name = g_new0(struct request_name, 1);
	name->name = g_steal_pointer(&raw) ?: g_strndup(word, length);
	name->after = last && last->pass == request->nr_passes ? g_strdup(last->name) : NULL;
	name->gpu = *qualifier ? (int)gpu : REQUEST_ANY_GPU;
	name->pass = request->nr_passes;
	name->where = g_strdup_printf("%s:%u", path, line);
	g_ptr_array_add(names, name);
	return true;
}

/* Text that was pasted from a web page has no-break spaces. */
static char **clean_lines(const char *text)
{
	GPtrArray *lines = g_ptr_array_new();

	while (*text) {
		GString *line = g_string_new(NULL);
		const char *end = text + strcspn(text, "#\n");

		for (; text < end; text = g_utf8_next_char(text)) {
			gunichar c = g_utf8_get_char(text);

			g_string_append_unichar(line, g_unichar_isspace(c) ? ' ' : c);
		}
		text = strchrnul(text, '\n');
		text += *text == '\n';
		g_ptr_array_add(lines, g_strstrip(g_string_free(line, false)));
	}
	g_ptr_array_add(lines, NULL);
	return (char **)g_ptr_array_free(lines, false);
}

/* Whether a line is @word, perhaps followed by spaces, and then @end or nothing. */
static bool has_line(char **lines, const char *word, char end)
{
	for (; *lines; lines++) {
		if (!g_ascii_strncasecmp(*lines, word, strlen(word))) {
			const char *rest = *lines + strlen(word);

			if (rest[strspn(rest, " ")] == end)
				return true;
		}
	}
	return false;
}

static bool parse_yaml(struct request *request, const char *path, const char *text, bool in_folder,
		       GError **error)
{
	g_autoptr(YamlTree) root = yaml_tree_parse(path, text, error);

	if (!root)
		return false;
	if (yaml_tree_get(root, "Panel Config"))
		return omniperf_read(request, path, text, root, error);
	if (in_folder) {
		request_note(request, path, 1, "skipped: it has no 'Panel Config'");
		return true;
	}
	if (yaml_tree_get(root, "jobs"))
		return rocprof_read_jobs(request, path, root, error);
	if (yaml_tree_get(root, "rocprofiler-sdk") || strstr(text, "<metric"))
		return text_error(error, path, 0, REQUEST_IS_DEFINITIONS);
	return text_error(
		error, path, root->line,
		"has no 'pmc:' line (rocprof), 'jobs' (rocprofv3), 'Panel Config' (Omniperf) or EVENTSET (LIKWID)");
}

/* JSON is YAML, but for the tabs that may indent it and the comment lines that editors allow. */
static bool parse_json(struct request *request, const char *path, const char *text, GError **error)
{
	g_autofree char *yaml = g_strdelimit(g_strdup(text), "\t", ' ');

	for (char *line = yaml; *line; line = strchrnul(line, '\n')) {
		line += strspn(line, "\n ");
		if (line[0] == '/' && line[1] == '/')
			*line = '#';
	}
	return parse_yaml(request, path, yaml, false, error);
}

bool request_parse(struct request *request, const char *path, const char *text, GError **error)
{
	g_auto(GStrv) lines = clean_lines(text);
	char **first = lines;

	while (*first && !**first)
		first++;
	if (!*first)
		return text_error(error, path, 0, "holds nothing but white space and comments");
	if (!g_ascii_strncasecmp(*first, "<metric", strlen("<metric")))
		return rocprof_read_xml(request, path, lines, error);
	if (**first == '<')
		return text_error(error, path, 0, REQUEST_IS_DEFINITIONS);
	if (**first == '{' || g_str_has_prefix(*first, "//"))
		return parse_json(request, path, text, error);
	if (has_line(lines, "jobs", ':') || has_line(lines, "Panel Config", ':'))
		return parse_yaml(request, path, text, false, error);
	if (has_line(lines, "EVENTSET", '\0') || !g_ascii_strncasecmp(*first, "SHORT ", 6))
		return likwid_read(request, path, lines, error);
	if (has_line(lines, "pmc", ':') || !g_ascii_strncasecmp(*first, "pmc", 3))
		return rocprof_read_text(request, path, lines, error);
	return parse_yaml(request, path, text, false, error);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *list_folder(const char *path, const char *pattern, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) folder = g_dir_open(path, 0, error);
	g_autofree char *whole = g_strdup_printf("^(?:%s)\\z", pattern);
	g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	const char *name;

	if (!folder)
		return NULL;
	while ((name = g_dir_read_name(folder))) {
		g_autofree char *plain = g_strdup_printf("%s/%.*s", path, (int)strlen(name) - 3,
							 name);

		if (*name == '.' || !g_regex_match(regex, name, 0, NULL) ||
		    (g_str_has_suffix(name, ".gz") && g_file_test(plain, G_FILE_TEST_EXISTS)))
			continue;
		if (paths->len == REQUEST_MAX_FILES) {
			text_error(error, path, 0, "more than %d files", REQUEST_MAX_FILES);
			return NULL;
		}
		g_ptr_array_add(paths, g_build_filename(path, name, NULL));
	}
	g_ptr_array_sort(paths, compare_paths);
	return g_steal_pointer(&paths);
}

static bool read_folder(struct request *request, const char *path, GError **error)
{
	g_autoptr(GPtrArray) paths = list_folder(path, ".*\\.ya?ml", error);
	unsigned int before = request->panels->len;

	if (!paths)
		return false;
	for (unsigned int i = 0; i < paths->len; i++) {
		g_autofree char *text = text_read_file(paths->pdata[i], REQUEST_MAX_BYTES, error);

		if (!text || !parse_yaml(request, paths->pdata[i], text, true, error))
			return false;
	}
	return request->panels->len > before ||
	       text_error(error, path, 0, "this folder holds no Omniperf panel (*.yaml)");
}

bool request_read(struct request *request, const char *path, GError **error)
{
	g_autofree char *text = NULL;

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return read_folder(request, path, error);
	if (!g_file_test(path, G_FILE_TEST_EXISTS) && builtin_add(request->panels, path))
		return true;
	text = text_read_file(path, REQUEST_MAX_BYTES, error);
	return text && request_parse(request, path, text, error);
}

void request_add_builtin_panels(struct request *request)
{
	builtin_add(request->panels, "overview");
}

void request_add_default_needs(struct request *request)
{
	builtin_add(request->panels, "verdicts");
	builtin_add(request->panels, "roofline");
}
