// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "short-names.h"

#include <string.h>

#include "text.h"

#define SHORT_ENOUGH 72
#define ANONYMOUS    "(anonymous namespace)"

enum step {
	NO_RETURN_TYPE,
	NO_PARAMETERS,
	NO_NAMESPACES,
	TWO_LEVELS,
	ONE_LEVEL,
	NR_STEPS,
};

static char *drop_parameters(const char *name)
{
	size_t length = strlen(name);
	int depth = 0;

	for (size_t i = length; i > 1 && name[length - 1] == ')'; i--) {
		depth += (name[i - 1] == ')') - (name[i - 1] == '(');
		if (!depth)
			return g_strndup(name, i - 1);
	}
	return g_strdup(name);
}

/* What stands before "::" stays if it is more than a word, such as a template or a lambda. */
static char *drop_namespaces(const char *name)
{
	GString *out = g_string_new(NULL);

	while (*name) {
		size_t word = g_str_has_prefix(name, ANONYMOUS) ?
				      strlen(ANONYMOUS) :
				      strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

		if (word && g_str_has_prefix(name + word, "::") && name[word + 2]) {
			name += word + 2;
		} else {
			g_string_append_len(out, name, MAX(word, 1));
			name += MAX(word, 1);
		}
	}
	return g_string_free(out, false);
}

static char *keep_levels(const char *name, int levels)
{
	GString *out = g_string_new(NULL);
	int depth = 0;

	for (; *name; name++) {
		depth -= *name == '>' && depth;
		if (depth <= levels && !(*name == ' ' && name[1] == '>'))
			g_string_append_c(out, *name);
		if (*name == '<' && depth++ == levels)
			g_string_append(out, "...");
	}
	return g_string_free(out, false);
}

static char *take_step(const char *name, enum step step)
{
	switch (step) {
	case NO_RETURN_TYPE:
		return g_strdup(name + (g_str_has_prefix(name, "void ") && name[5] ? 5 : 0));
	case NO_PARAMETERS:
		return drop_parameters(name);
	case NO_NAMESPACES:
		return drop_namespaces(name);
	default:
		return keep_levels(name, step == TWO_LEVELS ? 2 : 1);
	}
}

GPtrArray *shorten_names(const GPtrArray *names)
{
	GPtrArray *best = string_list_new();
	g_autoptr(GPtrArray) forms = string_list_new();

	for_each_item(const char, name, names) {
		g_ptr_array_add(best, g_strdup(name));
		g_ptr_array_add(forms, g_strdup(name));
	}
	/* A name takes a step only if no other would come to the same by it. */
	for (enum step step = 0; step < NR_STEPS; step++) {
		g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);

		for (unsigned int i = 0; i < forms->len; i++) {
			g_autofree char *before = forms->pdata[i];
			char *form = take_step(before, step);

			forms->pdata[i] = form;
			g_hash_table_insert(shared, form,
					    GINT_TO_POINTER(g_hash_table_contains(shared, form)));
		}
		for (unsigned int i = 0; i < forms->len; i++) {
			if (g_hash_table_lookup(shared, forms->pdata[i]) ||
			    (step > NO_PARAMETERS && strlen(best->pdata[i]) <= SHORT_ENOUGH))
				continue;
			g_free(best->pdata[i]);
			best->pdata[i] = g_strdup(forms->pdata[i]);
		}
	}
	return best;
}
