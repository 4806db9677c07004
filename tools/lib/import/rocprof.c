// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* rocprof's "pmc:" text and its XML, and rocprofv3's jobs in YAML or JSON. */
#include <stdlib.h>
#include <string.h>

#include "readers.h"

#define SPACE " \t\n"

static const char *const filters[] = {
	"range",
	"kernel",
	"kernel_include_regex",
	"kernel_exclude_regex",
	"kernel_iteration_range",
	"collection_period",
	NULL,
};

static void note_ignored(struct request *request, const char *path, unsigned int line,
			 const char *key, const char *value)
{
	g_autofree char *lower = g_ascii_strdown(key, -1);
	const char *why = "only counters are collected, and the command line sets the output";

	if (g_strv_contains(filters, lower)) {
		why = "the counters see every kernel and dispatch on the GPU";
		request->has_filters = true;
	} else if (!strcmp(lower, "pmc_group_interval")) {
		why = "groups take turns by time, not by dispatch";
	}
	request_note(request, path, line, "'%s: %s' is not honoured: %s", key, value, why);
}

/* Splits at spaces and commas, but leaves "TCC_HIT [ 3 ] : device = 0" one word. */
static char **split_list(const char *list)
{
	g_autofree char *closed = NULL;
	static GRegex *gap;

	gap = gap ?: g_regex_new("[[:=]\\K\\s++|\\s++(*SKIP)(?=[][:=])", G_REGEX_RAW, 0, NULL);
	closed = g_regex_replace_literal(gap, list, -1, 0, "", 0, NULL);
	return split_words(closed, SPACE ",");
}

static bool add_names(struct request *request, const char *path, unsigned int line,
		      const char *list, GError **error)
{
	g_auto(GStrv) words = split_list(list);

	for (char **word = words; *word; word++)
		if (!request_add_name(request, path, line, *word, error))
			return false;
	return true;
}

static bool add_gpus(struct request *request, const char *path, unsigned int line, const char *list,
		     GError **error)
{
	g_auto(GStrv) words = split_list(list);

	for (char **word = words; *word; word++) {
		size_t digits = strspn(*word, G_CSET_DIGITS);
		unsigned int gpu = strtoul(*word, NULL, 10);

		if (!digits || digits > 9 || !strchr(":-", (*word)[digits]))
			return text_error(error, path, line, "'%s' is not a GPU's number", *word);
		if ((*word)[digits])
			request_note(
				request, path, line,
				"'%s' is GPU %u alone, as in rocprof; list several with commas",
				*word, gpu);
		g_array_append_val(request->gpus, gpu);
	}
	return true;
}

static bool read_setting(struct request *request, const char *path, unsigned int line,
			 const char *key, const char *value, GError **error)
{
	static const char *const others[] = {
		"range", "kernel", "hip", "hsa", "kfd", "roctx", "sqtt", NULL,
	};

	if (!strcmp(key, "pmc")) {
		if (!add_names(request, path, line, value, error))
			return false;
		request->nr_passes++;
		return true;
	}
	if (!strcmp(key, "gpu"))
		return add_gpus(request, path, line, value, error);
	if (!g_strv_contains(others, key))
		return text_error(error, path, line,
				  "unknown key '%.40s'; expected pmc, gpu, range or kernel", key);
	if (*value || !g_strv_contains(filters, key))
		note_ignored(request, path, line, key, value);
	return true;
}

static bool read_line(struct request *request, const char *path, unsigned int line, char *text,
		      GError **error)
{
	char *colon = strchr(text, ':');
	g_autofree char *key = NULL;

	if (!colon)
		return text_error(error, path, line, "expected 'pmc: NAMES', not '%.40s'", text);
	key = g_strstrip(g_ascii_strdown(text, colon - text));
	return read_setting(request, path, line, key, g_strchug(colon + 1), error);
}

bool rocprof_read_text(struct request *request, const char *path, char **lines, GError **error)
{
	unsigned int before = request->names->len;

	for (unsigned int i = 0; lines[i]; i++)
		if (*lines[i] && !read_line(request, path, i + 1, lines[i], error))
			return false;
	return request->names->len > before ||
	       text_error(error, path, 0, "no 'pmc:' line names a counter");
}

static bool read_attribute(struct request *request, const char *path, unsigned int line,
			   const GMatchInfo *match, GError **error)
{
	g_autofree char *word = g_match_info_fetch(match, 1);
	g_autofree char *value = g_match_info_fetch(match, 2);
	g_autofree char *key = g_ascii_strdown(word, -1);

	if (!strcmp(key, "name"))
		return read_setting(request, path, line, "pmc", value, error);
	if (!strcmp(key, "gpu_index"))
		return read_setting(request, path, line, "gpu", value, error);
	if (!strcmp(key, "range") || !strcmp(key, "kernel"))
		return read_setting(request, path, line, key, value, error);
	if (!strcmp(key, "expr") || !strcmp(key, "block") || !strcmp(key, "event"))
		return text_error(error, path, line, REQUEST_IS_DEFINITIONS);
	return text_error(error, path, line,
			  "unknown attribute '%.40s'; expected name, gpu_index, range or kernel",
			  key);
}

/* It is no true XML: there is no root, and values may be unquoted. Only the attributes matter. */
bool rocprof_read_xml(struct request *request, const char *path, char **lines, GError **error)
{
	g_autoptr(GRegex) token = g_regex_new(
		"\\s+|</?metric\\b|/?>|(\\w+)\\s*=\\s*(?|\"([^\"]*)\"|((?:[^\\s\">/]|/(?!>))++))",
		G_REGEX_CASELESS | G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
	g_autofree char *text = g_strjoinv("\n", lines);
	unsigned int before = request->names->len, line = 1;
	int length = strlen(text), end;

	for (int at = 0; at < length;) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!g_regex_match_full(token, text, length, at, 0, &match, NULL))
			return text_error(error, path, line,
					  "expected <metric KEY=VALUE></metric>, not '%.*s'",
					  (int)MIN(strcspn(text + at, "\n"), 40), text + at);
		if (g_match_info_get_match_count(match) > 1 &&
		    !read_attribute(request, path, line, match, error))
			return false;
		g_match_info_fetch_pos(match, 0, NULL, &end);
		while (at < end)
			line += text[at++] == '\n';
	}
	return request->names->len > before ||
	       text_error(error, path, 0, "no <metric name=...> names a counter");
}

/* A list of names, or one string of them. */
static bool read_pass(struct request *request, const char *path, struct yaml_tree *list,
		      GError **error)
{
	bool many = list->type == YAML_TREE_LIST;

	for (unsigned int i = 0; i < (many ? list->count : 1); i++) {
		const struct yaml_tree *item = many ? list->items[i] : list;

		if (!item->text)
			return text_error(error, path, item->line, "expected a counter's name");
		if (item->type == YAML_TREE_SCALAR &&
		    !add_names(request, path, item->line, item->text, error))
			return false;
	}
	request->nr_passes++;
	return true;
}

static void describe(const struct yaml_tree *tree, GString *text)
{
	if (tree->type == YAML_TREE_SCALAR)
		g_string_append_printf(text, "%s%s", text->len ? ", " : "", tree->text);
	for (unsigned int i = 0; i < tree->count && text->len < 200; i++)
		describe(tree->items[i], text);
}

static void note_setting(struct request *request, const char *path, const struct yaml_tree *map,
			 unsigned int i)
{
	g_autoptr(GString) value = g_string_new(NULL);

	describe(map->items[i], value);
	if (value->len && g_ascii_strcasecmp(value->str, "false"))
		note_ignored(request, path, map->keys[i]->line, map->keys[i]->text, value->str);
}

static bool read_job(struct request *request, const char *path, const struct yaml_tree *job,
		     GError **error)
{
	if (job->type != YAML_TREE_MAP)
		return text_error(error, path, job->line, "expected a job, such as 'pmc: [NAMES]'");
	for (unsigned int i = 0; i < job->count; i++) {
		struct yaml_tree *value = job->items[i];
		const char *key = job->keys[i]->text;

		if (!g_ascii_strcasecmp(key, "pmc")) {
			if (!read_pass(request, path, value, error))
				return false;
		} else if (!g_ascii_strcasecmp(key, "pmc_groups")) {
			if (value->type != YAML_TREE_LIST)
				return text_error(error, path, value->line,
						  "pmc_groups must be a list of lists of names");
			for (unsigned int j = 0; j < value->count; j++)
				if (!read_pass(request, path, value->items[j], error))
					return false;
		} else {
			note_setting(request, path, job, i);
		}
	}
	return true;
}

bool rocprof_read_jobs(struct request *request, const char *path, const struct yaml_tree *root,
		       GError **error)
{
	unsigned int before = request->names->len;

	for (unsigned int i = 0; i < root->count; i++) {
		const struct yaml_tree *jobs = root->items[i];

		if (g_ascii_strcasecmp(root->keys[i]->text, "jobs")) {
			note_setting(request, path, root, i);
			continue;
		}
		if (jobs->type != YAML_TREE_LIST)
			return text_error(error, path, jobs->line, "'jobs' must be a list");
		for (unsigned int j = 0; j < jobs->count; j++)
			if (!read_job(request, path, jobs->items[j], error))
				return false;
	}
	return request->names->len > before ||
	       text_error(error, path, 0, "no job names a counter in 'pmc' or 'pmc_groups'");
}
