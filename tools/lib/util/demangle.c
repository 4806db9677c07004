// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* With libiberty, which knows _Float16 and long names where libstdc++ 12 does not. */
#include <demangle.h>
#include <setjmp.h>
#include <string.h>

#include "demangle.h"
#include "text.h"

/* The demangler takes about 100 bytes of stack for each letter. */
#define MAX_SYMBOL 16384
/* A short symbol can stand for a name of any length. */
#define MAX_NAME   (256 << 10)

struct sink {
	GString *name;
	jmp_buf full;
};

static void append(const char *text, size_t length, void *data)
{
	struct sink *sink = data;

	if (sink->name->len + length > MAX_NAME)
		longjmp(sink->full, 1);
	g_string_append_len(sink->name, text, length);
}

/* This form of the demangler allocates nothing, so it can be left at any point. */
static bool demangle(const char *symbol, GString *name)
{
	struct sink sink = { .name = name };

	if (setjmp(sink.full))
		return false;
	return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
					  append, &sink);
}

char *demangle_kernel(const char *symbol)
{
	static const char *const suffixes[] = { " [clone .kd]", " (.kd)", ".kd" };
	g_autoptr(GString) name = g_string_new(NULL);
	g_autofree char *stem = g_strdup(symbol);

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (g_str_has_suffix(stem, suffixes[i]))
			stem[strlen(stem) - strlen(suffixes[i])] = '\0';
	return g_utf8_make_valid(strlen(stem) <= MAX_SYMBOL && demangle(stem, name) ? name->str :
										      stem,
				 -1);
}
