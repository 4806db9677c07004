// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Long names, cut down to about a line of the page. */
#include <string.h>

#include "html.h"

/* In characters: what is kept at each end, and on each side of the place that tells it apart. */
#define HEAD   45
#define TAIL   25
#define AROUND 18

static void append_part(GString *text, const char *name, long first, long end)
{
	const char *start = g_utf8_offset_to_pointer(name, first);

	g_string_append_len(text, start, g_utf8_offset_to_pointer(start, end - first) - start);
}

static char *shorten_around(const char *name, long place)
{
	long length = g_utf8_strlen(name, -1), kept = HEAD + 2 * AROUND;
	long first = MAX(place - AROUND, HEAD), end = MAX(place + AROUND, kept);
	GString *text = g_string_new(NULL);

	if (length <= kept + TAIL + 2)
		return g_string_free(g_string_append(text, name), false);
	if (end >= length - TAIL) {
		end = length - TAIL;
		first = end - 2 * AROUND;
	}
	append_part(text, name, 0, HEAD);
	g_string_append(text, first > HEAD ? "…" : "");
	append_part(text, name, first, end);
	g_string_append(text, end < length - TAIL ? "…" : "");
	append_part(text, name, length - TAIL, length);
	return g_string_free(text, false);
}

char *html_shorten(const char *name)
{
	return shorten_around(name, 0);
}

/* In characters. */
static long common_start(const char *a, const char *b)
{
	size_t i = 0;

	while (a[i] && a[i] == b[i])
		i++;
	return g_utf8_strlen(a, i);
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GHashTable *html_shorten_all(GPtrArray *names)
{
	GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	long before = 0;

	/* A name has the most in common with one of its neighbours in the alphabet. */
	g_ptr_array_sort(names, by_text);
	for (unsigned int i = 0; i < names->len; i++) {
		char *name = names->pdata[i];
		long after = i + 1 < names->len ? common_start(name, names->pdata[i + 1]) : 0;

		g_hash_table_insert(labels, name, shorten_around(name, MAX(before, after)));
		before = after;
	}
	return labels;
}
