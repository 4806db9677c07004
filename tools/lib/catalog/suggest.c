// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the user may have meant by a name that a chip lacks. */
#include <fnmatch.h>
#include <string.h>
#include <util/array.h>
#include <util/util.h>

#include "definitions.h"

#define MAX_SUGGESTIONS 4
/* A name with up to this many wrong letters is taken for mistyped. */
#define MAX_TYPOS	2
/* From this length on, the start of a word stands for it, as "util" does. */
#define MIN_STEM	3

/* @theirs is a glob, and @ours has names with spaces between them. */
static const struct {
	const char *theirs;
	const char *ours;
} nvprof_names[] = {
#include <nvprof.def>
};

/* @score is for the words that it shares with the unknown name. */
struct suggestion {
	const char *name;
	unsigned int distance;
	int score;
};

/* L2HitRate gives l2, hit and rate; LDSBank_conflict gives lds, bank and conflict. */
static GPtrArray *words_of(const char *name)
{
	GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

	for (const char *start = name, *end; *start; start = end) {
		end = start + 1;
		if (!g_ascii_isalnum(*start))
			continue;
		while (g_ascii_isalnum(*end) &&
		       !(g_ascii_isupper(*end) &&
			 (g_ascii_islower(end[-1]) || g_ascii_islower(end[1]))))
			end++;
		g_ptr_array_add(words, g_ascii_strdown(start, end - start));
	}
	return words;
}

static bool has_word(const GPtrArray *words, const char *wanted)
{
	for_each_item(const char, word, words) {
		size_t shorter = MIN(strlen(word), strlen(wanted));

		if (shorter < MIN_STEM ? !strcmp(word, wanted) : !strncmp(word, wanted, shorter))
			return true;
	}
	return false;
}

/* 0 unless the entry's name has half of the words. Its description may have the others. */
static int score_words(const GPtrArray *wanted, const struct catalog_entry *entry)
{
	g_autoptr(GPtrArray) words = words_of(entry->name);
	int named = 0, described = 0;

	for_each_item(const char, word, wanted) {
		bool is_named = has_word(words, word);

		/* Another cache or precision is not near. */
		if (!is_named && strpbrk(word, G_CSET_DIGITS))
			return 0;
		named += is_named;
		described += !is_named && strcasestr(entry->description, word);
	}
	if (!named || 2 * named < (int)wanted->len)
		return 0;
	return MAX(10 * named + described + (entry->kind == CATALOG_METRIC) -
			   2 * ((int)words->len - named),
		   1);
}

static int best_first(const void *first, const void *second)
{
	const struct suggestion *a = first, *b = second;

	return (int)MIN(a->distance, MAX_TYPOS + 1) - (int)MIN(b->distance, MAX_TYPOS + 1) ?:
		       b->score - a->score						   ?:
		       (int)a->distance - (int)b->distance;
}

static void append_nearest(GString *message, const struct catalog *catalog, const char *name)
{
	g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(struct suggestion));
	const GPtrArray *entries = catalog_entries(catalog);
	g_autoptr(GPtrArray) words = words_of(name);

	for_each_item(const struct catalog_entry, entry, entries) {
		struct suggestion suggestion = { entry->name, catalog_distance(name, entry->name),
						 score_words(words, entry) };

		if (suggestion.score || suggestion.distance <= 1 + strlen(name) / 3 ||
		    strcasestr(entry->name, name))
			g_array_append_val(near, suggestion);
	}
	g_array_sort(near, best_first);
	for (unsigned int i = 0; i < MIN(near->len, MAX_SUGGESTIONS); i++)
		g_string_append_printf(message, "%s%s", i ? ", " : "; nearest: ",
				       g_array_index(near, struct suggestion, i).name);
}

/* Returns whether the chip has a counterpart. Nouveau puts "metric-" before nvprof's names. */
static bool append_nvprof(GString *message, const struct catalog *catalog, const char *name)
{
	g_auto(GStrv) ours = NULL;
	unsigned int count = 0;

	if (g_str_has_prefix(name, "metric-"))
		name += strlen("metric-");
	for (size_t i = 0; !ours && i < ARRAY_SIZE(nvprof_names); i++)
		if (!fnmatch(nvprof_names[i].theirs, name, FNM_CASEFOLD))
			ours = g_strsplit(nvprof_names[i].ours, " ", -1);
	for (char **our = ours; our && *our; our++)
		if (catalog_get(catalog, *our))
			g_string_append_printf(message, "%s%s",
					       count++ ? ", " :
							 "; that is nvprof's name; nearest: ",
					       *our);
	return count;
}

void catalog_suggest(GString *message, const struct catalog *catalog, const char *name)
{
	if (!append_nvprof(message, catalog, name))
		append_nearest(message, catalog, name);
}
