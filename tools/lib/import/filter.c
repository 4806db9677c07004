// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Picks kernels and dispatches as rocprof and rocprofv3 do. */
#include <string.h>

#include "filter.h"
#include "readers.h"

static void free_match(void *data)
{
	struct kernel_match *match = data;

	if (!match)
		return;
	g_ptr_array_unref(match->texts);
	g_clear_pointer(&match->include, g_regex_unref);
	g_clear_pointer(&match->exclude, g_regex_unref);
	g_free(match);
}

void dispatch_filter_init(struct dispatch_filter *filter)
{
	filter->texts = g_ptr_array_new_with_free_func(g_free);
	filter->matches = g_ptr_array_new_with_free_func(free_match);
	filter->first = 0;
	filter->end = UINT64_MAX;
	filter->iterations = g_array_new(false, false, sizeof(struct dispatch_range));
}

void dispatch_filter_clear(struct dispatch_filter *filter)
{
	g_clear_pointer(&filter->texts, g_ptr_array_unref);
	g_clear_pointer(&filter->matches, g_ptr_array_unref);
	g_clear_pointer(&filter->iterations, g_array_unref);
}

void dispatch_filter_add_text(struct dispatch_filter *filter, const char *text)
{
	g_ptr_array_add(filter->texts, g_strdup(text));
}

struct kernel_match *dispatch_filter_add_match(struct dispatch_filter *filter)
{
	struct kernel_match *match = g_new0(struct kernel_match, 1);

	match->texts = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(filter->matches, match);
	return match;
}

static bool parse_index(char *text, uint64_t *index)
{
	guint64 number;

	if (!text ||
	    !g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXINT64, &number, NULL))
		return false;
	*index = number;
	return true;
}

bool dispatch_range_parse(const char *text, struct dispatch_range *range, GError **error)
{
	g_auto(GStrv) ends = g_strsplit(text, ":", 2);

	if (parse_index(ends[0], &range->first)) {
		range->end = ends[1] ? UINT64_MAX : range->first + 1;
		if (!ends[1] || !*g_strstrip(ends[1]) || parse_index(ends[1], &range->end))
			return true;
	}
	return set_error(error, "'%.40s' is not a range of dispatches, such as 3, 3: or 3:9", text);
}

bool dispatch_filter_set_range(struct dispatch_filter *filter, const char *text, GError **error)
{
	struct dispatch_range range;

	if (!dispatch_range_parse(text, &range, error))
		return false;
	if (range.end <= range.first)
		return set_error(error, "the range %.40s is empty: the end is left out", text);
	filter->first = range.first;
	filter->end = range.end;
	return true;
}

static int compare_ranges(const void *a, const void *b)
{
	const struct dispatch_range *left = a, *right = b;

	return (left->first > right->first) - (left->first < right->first);
}

static bool join_ranges(GArray *array, GError **error)
{
	struct dispatch_range *ranges = (void *)array->data;
	unsigned int kept = 0;

	g_array_sort(array, compare_ranges);
	for (unsigned int i = 0; i < array->len; i++) {
		if (kept && ranges[i].first <= ranges[kept - 1].end)
			ranges[kept - 1].end = MAX(ranges[kept - 1].end, ranges[i].end);
		else
			ranges[kept++] = ranges[i];
	}
	g_array_set_size(array, kept);
	return kept <= FILTER_MAX_RANGES ||
	       set_error(error, "more than %d separate ranges of iterations", FILTER_MAX_RANGES);
}

bool dispatch_filter_add_iterations(struct dispatch_filter *filter, const char *text,
				    GError **error)
{
	g_auto(GStrv) words = split_words(text, "[], \t\n");

	for (char **word = words; *word; word++) {
		g_auto(GStrv) ends = g_strsplit(*word, "-", 2);
		struct dispatch_range range;

		if (!parse_index(ends[0], &range.first) ||
		    !parse_index(ends[1] ?: ends[0], &range.end))
			return set_error(error, "'%.40s' is not an iteration, such as 3 or [8-12]",
					 *word);
		range.first -= range.first > 0;
		if (range.first < range.end)
			g_array_append_val(filter->iterations, range);
	}
	return join_ranges(filter->iterations, error);
}

static bool same_regex(const GRegex *a, const GRegex *b)
{
	return a && b ? !strcmp(g_regex_get_pattern(a), g_regex_get_pattern(b)) : a == b;
}

static bool same_match(const struct kernel_match *a, const struct kernel_match *b)
{
	if (!same_regex(a->include, b->include) || !same_regex(a->exclude, b->exclude) ||
	    a->texts->len != b->texts->len)
		return false;
	for (unsigned int i = 0; i < a->texts->len; i++)
		if (strcmp(a->texts->pdata[i], b->texts->pdata[i]))
			return false;
	return (!a->include && !a->exclude) ||
	       (a->mangled == b->mangled && a->truncated == b->truncated);
}

static bool same_ranges(const GArray *a, const GArray *b)
{
	return a->len == b->len &&
	       (!a->len || !memcmp(a->data, b->data, a->len * sizeof(struct dispatch_range)));
}

bool dispatch_filter_add_job(struct dispatch_filter *filter, struct dispatch_filter *job,
			     bool *differs, GError **error)
{
	bool is_first = !filter->matches->len, known = false;

	for_each_item(const struct kernel_match, match, filter->matches)
		known |= same_match(match, job->matches->pdata[0]);
	if (!known && filter->matches->len == FILTER_MAX_JOBS)
		return set_error(error, "more than %d different kernel filters", FILTER_MAX_JOBS);
	if (!known)
		g_ptr_array_add(filter->matches, g_steal_pointer(&job->matches->pdata[0]));
	*differs = !is_first && (!known || filter->first != job->first || filter->end != job->end ||
				 !same_ranges(filter->iterations, job->iterations));

	filter->first = is_first ? job->first : MIN(filter->first, job->first);
	filter->end = is_first ? job->end : MAX(filter->end, job->end);
	if (is_first || (filter->iterations->len && job->iterations->len))
		g_array_append_vals(filter->iterations, job->iterations->data,
				    job->iterations->len);
	else
		g_array_set_size(filter->iterations, 0);
	return join_ranges(filter->iterations, error);
}

/* Of "void ns::copy<float>(float*)", that is "copy". */
static char *function_name(const char *name)
{
	const char *end = name + strlen(name), *start;

	for (int depth = 0; end > name && (depth || strchr(" )>]", end[-1])); end--)
		depth += !!strchr(")>]", end[-1]) - !!strchr("(<[", end[-1]);
	for (start = end; start > name && !strchr(" :", start[-1]);)
		start--;
	return g_strndup(start, end - start);
}

static bool holds_any(const GPtrArray *texts, const char *name)
{
	for (unsigned int i = 0; i < texts->len; i++)
		if (strstr(name, texts->pdata[i]))
			return true;
	return !texts->len;
}

static bool picks(const struct kernel_match *match, const char *demangled, const char *symbol)
{
	g_autofree char *function = match->truncated ? function_name(demangled) : NULL;
	const char *name = function ?: match->mangled ? symbol : demangled;

	return holds_any(match->texts, demangled) &&
	       (!match->include || g_regex_match(match->include, name, 0, NULL)) &&
	       (!match->exclude || !g_regex_match(match->exclude, name, 0, NULL));
}

bool dispatch_filter_wants(const struct dispatch_filter *filter, const char *demangled,
			   const char *symbol)
{
	if (!holds_any(filter->texts, demangled) && !holds_any(filter->texts, symbol))
		return false;
	for_each_item(const struct kernel_match, match, filter->matches)
		if (picks(match, demangled, symbol))
			return true;
	return !filter->matches->len;
}
