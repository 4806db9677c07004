// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* rocprof's "pmc:" text and its XML, and rocprofv3's jobs in YAML or JSON. */
#include <stdlib.h>
#include <string.h>

#include "readers.h"

#define SPACE " \t\n"

/**
 * struct job - a text or XML input, or one job of rocprofv3, as it is read
 * @request: what it is added to
 * @path: its file
 * @filter: the dispatches that it picks
 * @match: the only match of @filter
 */
struct job {
	struct request *request;
	const char *path;
	struct dispatch_filter filter;
	struct kernel_match *match;
};

static void start_job(struct job *job, struct request *request, const char *path)
{
	job->request = request;
	job->path = path;
	dispatch_filter_init(&job->filter);
	job->match = dispatch_filter_add_match(&job->filter);
}

static void clear_job(struct job *job)
{
	dispatch_filter_clear(&job->filter);
}

typedef struct job Job;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

/* All counters come from one run, so they share one filter. */
static bool finish_job(struct job *job, unsigned int line, GError **error)
{
	struct request *request = job->request;
	g_autoptr(GError) cause = NULL;
	bool differs;

	if (!dispatch_filter_add_job(&request->filter, &job->filter, &differs, &cause))
		return text_error(error, job->path, line, "%s", cause->message);
	if (differs && !request->jobs_differ)
		request_note(
			request, job->path, line,
			"this picks other dispatches than the jobs before it; 'record' counts all counters on the kernels and ranges of all jobs");
	request->jobs_differ |= differs;
	return true;
}

static void note_ignored(struct request *request, const char *path, unsigned int line,
			 const char *key, const char *value)
{
	const char *why = "only counters are collected, and the command line sets the output";

	if (!g_ascii_strcasecmp(key, "collection_period"))
		why = "for a span of time, use 'stat' with --delay or --control";
	else if (!g_ascii_strcasecmp(key, "pmc_group_interval"))
		why = "groups take turns by time in 'stat', and at each dispatch in 'record'";
	request_note(request, path, line, "'%s: %s' is not honoured: %s", key, value, why);
}

static void note_filter(struct job *job, unsigned int line, const char *key, const char *value)
{
	g_ptr_array_add(
		job->request->filter_notes,
		g_strdup_printf(
			"%s:%u: '%s: %.200s' is not honoured: only 'amdgpu-perf record' picks dispatches as it counts",
			job->path, line, key, value));
}

static void note_empty(struct job *job, unsigned int line, const char *key, const char *value,
		       const char *why)
{
	request_note(job->request, job->path, line,
		     "'%s: %.200s' is not honoured: it picks no dispatch, because %s", key, value,
		     why);
}

static bool read_range(struct job *job, unsigned int line, const char *value, GError **error)
{
	struct dispatch_range range = { 0, UINT64_MAX };
	g_autoptr(GError) cause = NULL;

	if (*value && !dispatch_range_parse(value, &range, &cause))
		return text_error(error, job->path, line, "%s", cause->message);
	if (range.end <= range.first) {
		note_empty(job, line, "range", value, "the end is left out");
		range = (struct dispatch_range){ 0, UINT64_MAX };
	} else if (*value) {
		note_filter(job, line, "range", value);
	}
	job->filter.first = range.first;
	job->filter.end = range.end;
	return true;
}

static void add_kernels(struct job *job, unsigned int line, const char *value,
			const char *separators)
{
	g_auto(GStrv) words = split_words(value, separators);

	for (char **word = words; *word; word++)
		if (*g_strstrip(*word))
			g_ptr_array_add(job->match->texts, g_strdup(*word));
	if (*value)
		note_filter(job, line, "kernel", value);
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

static bool read_setting(struct job *job, unsigned int line, const char *key, const char *value,
			 GError **error)
{
	static const char *const others[] = { "hip", "hsa", "kfd", "roctx", "sqtt", NULL };
	struct request *request = job->request;
	const char *path = job->path;

	if (!strcmp(key, "pmc")) {
		if (!add_names(request, path, line, value, error))
			return false;
		request->nr_passes++;
		return true;
	}
	if (!strcmp(key, "gpu"))
		return add_gpus(request, path, line, value, error);
	if (!strcmp(key, "range"))
		return read_range(job, line, value, error);
	if (!strcmp(key, "kernel")) {
		/* In rocprof's text, the last such line holds for the whole file. */
		g_ptr_array_set_size(job->match->texts, 0);
		add_kernels(job, line, value, SPACE ",");
		return true;
	}
	if (!g_strv_contains(others, key))
		return text_error(error, path, line,
				  "unknown key '%.40s'; expected pmc, gpu, range or kernel", key);
	note_ignored(request, path, line, key, value);
	return true;
}

static bool read_line(struct job *job, unsigned int line, char *text, GError **error)
{
	char *colon = strchr(text, ':');
	g_autofree char *key = NULL;

	if (!colon)
		return text_error(error, job->path, line, "expected 'pmc: NAMES', not '%.40s'",
				  text);
	key = g_strstrip(g_ascii_strdown(text, colon - text));
	return read_setting(job, line, key, g_strchug(colon + 1), error);
}

bool rocprof_read_text(struct request *request, const char *path, char **lines, GError **error)
{
	unsigned int before = request->names->len;
	g_auto(Job) job = {};

	start_job(&job, request, path);
	for (unsigned int i = 0; lines[i]; i++)
		if (*lines[i] && !read_line(&job, i + 1, lines[i], error))
			return false;
	if (request->names->len == before)
		return text_error(error, path, 0, "no 'pmc:' line names a counter");
	return finish_job(&job, 1, error);
}

static bool read_attribute(struct job *job, unsigned int line, const GMatchInfo *match,
			   GError **error)
{
	g_autofree char *word = g_match_info_fetch(match, 1);
	g_autofree char *value = g_match_info_fetch(match, 2);
	g_autofree char *key = g_ascii_strdown(word, -1);
	const char *path = job->path;

	if (!strcmp(key, "name"))
		return read_setting(job, line, "pmc", value, error);
	if (!strcmp(key, "gpu_index"))
		return read_setting(job, line, "gpu", value, error);
	if (!strcmp(key, "range"))
		return read_range(job, line, g_strstrip(value), error);
	if (!strcmp(key, "kernel")) {
		add_kernels(job, line, value, ",");
		return true;
	}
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
	g_auto(Job) job = {};

	start_job(&job, request, path);
	for (int at = 0; at < length;) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!g_regex_match_full(token, text, length, at, 0, &match, NULL))
			return text_error(error, path, line,
					  "expected <metric KEY=VALUE></metric>, not '%.*s'",
					  (int)MIN(strcspn(text + at, "\n"), 40), text + at);
		if (g_match_info_get_match_count(match) > 1 &&
		    !read_attribute(&job, line, match, error))
			return false;
		g_match_info_fetch_pos(match, 0, NULL, &end);
		while (at < end)
			line += text[at++] == '\n';
	}
	if (request->names->len == before)
		return text_error(error, path, 0, "no <metric name=...> names a counter");
	return finish_job(&job, 1, error);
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

static void describe(const struct yaml_tree *tree, GString *text, size_t limit)
{
	if (tree->type == YAML_TREE_SCALAR)
		g_string_append_printf(text, "%s%s", text->len ? ", " : "", tree->text);
	for (unsigned int i = 0; i < tree->count && text->len < limit; i++)
		describe(tree->items[i], text, limit);
}

static void note_setting(struct request *request, const char *path, const struct yaml_tree *map,
			 unsigned int i)
{
	g_autoptr(GString) value = g_string_new(NULL);

	describe(map->items[i], value, 200);
	if (value->len && g_ascii_strcasecmp(value->str, "false"))
		note_ignored(request, path, map->keys[i]->line, map->keys[i]->text, value->str);
}

static bool read_regex(struct job *job, const char *key, const struct yaml_tree *value,
		       GRegex **regex, GError **error)
{
	g_autoptr(GError) cause = NULL;

	g_clear_pointer(regex, g_regex_unref);
	if (!value->text)
		return text_error(error, job->path, value->line,
				  "%s must be one regular expression; put it in quotes", key);
	if (value->type == YAML_TREE_NULL || !*value->text)
		return true;
	*regex = g_regex_new(value->text, G_REGEX_RAW, 0, &cause);
	if (!*regex)
		return text_error(error, job->path, value->line, "%s: %.300s", key, cause->message);
	note_filter(job, value->line, key, value->text);
	return true;
}

static bool read_iterations(struct job *job, const char *key, const struct yaml_tree *value,
			    GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GError) cause = NULL;

	describe(value, text, REQUEST_MAX_BYTES);
	if (value->type == YAML_TREE_MAP || text->len >= REQUEST_MAX_BYTES)
		return text_error(error, job->path, value->line,
				  "%s must be a list of iterations, such as \"[1, 3, [8-12]]\"",
				  key);
	g_array_set_size(job->filter.iterations, 0);
	if (!dispatch_filter_add_iterations(&job->filter, text->str, &cause))
		return text_error(error, job->path, value->line, "%s", cause->message);
	if (job->filter.iterations->len)
		note_filter(job, value->line, key, text->str);
	else if (strpbrk(text->str, G_CSET_DIGITS))
		note_empty(job, value->line, key, text->str, "iterations count up from 1");
	return true;
}

static bool is_set(const struct yaml_tree *map, const char *key)
{
	const char *text = yaml_tree_text(map, key);

	return text && g_regex_match_simple("^(true|yes|on|1)$", text, G_REGEX_CASELESS, 0);
}

static bool read_job(struct request *request, const char *path, const struct yaml_tree *map,
		     GError **error)
{
	unsigned int before = request->names->len;
	g_auto(Job) job = {};

	if (map->type != YAML_TREE_MAP)
		return text_error(error, path, map->line, "expected a job, such as 'pmc: [NAMES]'");
	start_job(&job, request, path);
	job.match->mangled = is_set(map, "mangled_kernels");
	job.match->truncated = is_set(map, "truncate_kernels");
	for (unsigned int i = 0; i < map->count; i++) {
		struct yaml_tree *value = map->items[i];
		const char *key = map->keys[i]->text;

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
		} else if (!g_ascii_strcasecmp(key, "kernel_include_regex")) {
			if (!read_regex(&job, key, value, &job.match->include, error))
				return false;
		} else if (!g_ascii_strcasecmp(key, "kernel_exclude_regex")) {
			if (!read_regex(&job, key, value, &job.match->exclude, error))
				return false;
		} else if (!g_ascii_strcasecmp(key, "kernel_iteration_range")) {
			if (!read_iterations(&job, key, value, error))
				return false;
		} else {
			note_setting(request, path, map, i);
		}
	}
	/* A job that only traces has no dispatch counted. */
	return request->names->len == before || finish_job(&job, map->line, error);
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
