// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds what a name stands for, or what the user may have meant. */
#include <stdlib.h>
#include <string.h>
#include <util/util.h>

#include "definitions.h"
#include "expr.h"

/* The L2's memory port was renamed with gfx940. */
static const char *const ports[] = { "TCC_EA_", "TCC_EA0_" };

/* Returns false only if @name is ambiguous. */
static bool find_any_case(const struct catalog *catalog, const char *name,
			  const struct catalog_entry **entry, GError **error)
{
	const GSList *same = catalog_get_any_case(catalog, name);
	const struct catalog_entry *other;

	*entry = catalog_get(catalog, name);
	if (*entry || !same)
		return true;
	*entry = same->data;
	if (!same->next)
		return true;
	other = same->next->data;
	return set_error(error, "%s could be %s or %s; spell it exactly", name, (*entry)->name,
			 other->name);
}

char *catalog_other_port(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++)
		if (!g_ascii_strncasecmp(name, ports[i], strlen(ports[i])))
			return g_strconcat(ports[!i], name + strlen(ports[i]), NULL);
	return NULL;
}

static bool find_any_port(const struct catalog *catalog, const char *name,
			  const struct catalog_entry **entry, GError **error)
{
	g_autofree char *other = catalog_other_port(name);

	return find_any_case(catalog, name, entry, error) &&
	       (*entry || !other || find_any_case(catalog, other, entry, error));
}

/* @name without that @suffix, or NULL if it ends otherwise. */
static char *without(const char *name, const char *suffix)
{
	size_t length = strlen(name) - strlen(suffix);

	if (strlen(name) <= strlen(suffix) || g_ascii_strcasecmp(name + length, suffix))
		return NULL;
	return g_strndup(name, length);
}

static bool find(const struct catalog *catalog, const char *name, struct catalog_match *match,
		 GError **error)
{
	g_autofree char *event = without(name, "_sum"), *level = without(name, "_ACCUM");

	if (!find_any_port(catalog, name, &match->entry, error))
		return false;
	if (match->entry || !(event || level))
		return true;
	if (!find_any_port(catalog, event ?: level, &match->entry, error))
		return false;
	if (match->entry && (level ? match->entry->kind != CATALOG_LEVEL : !match->entry->block))
		match->entry = NULL;
	match->summed = event;
	match->accumulated = level;
	return true;
}

unsigned int catalog_distance(const char *a, const char *b)
{
	unsigned int row[DEFINITIONS_MAX_NAME + 1];
	size_t length = strlen(b);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		unsigned int diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			unsigned int change = diagonal +
					      (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(change, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

static void append_chips(GString *message, const char *name)
{
	const char *before = "; it exists on ";

	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		g_autoptr(Catalog) catalog = catalog_new(chip);
		struct catalog_match match = {};

		if (find(catalog, name, &match, NULL) && match.entry) {
			g_string_append_printf(message, "%s%s", before, chip->name);
			before = ", ";
		}
	}
}

static bool unknown(const struct catalog *catalog, const char *name, GError **error)
{
	g_autoptr(GString) message = g_string_new(NULL);

	if (error && *name && strlen(name) <= DEFINITIONS_MAX_NAME) {
		append_chips(message, name);
		catalog_suggest(message, catalog, name);
	}
	return set_error(error, "%s has no event or metric \"%.*s\"%s", catalog_chip(catalog)->name,
			 DEFINITIONS_MAX_NAME, name, message->str);
}

bool catalog_lookup(const struct catalog *catalog, const char *name, struct catalog_match *match,
		    GError **error)
{
	const char *bracket = strchrnul(name, '[');
	g_autofree char *stem = g_strstrip(g_strndup(name, bracket - name));
	g_autofree char *index = NULL;
	guint64 instance;

	*match = (struct catalog_match){ .instance = -1 };
	if (!find(catalog, stem, match, error))
		return false;
	if (!match->entry)
		return unknown(catalog, stem, error);
	if (!*bracket)
		return true;

	if (match->summed || !match->entry->block)
		return set_error(error, "%s: only an event has instances", name);
	index = g_strndup(bracket + 1, strcspn(bracket + 1, "]"));
	if (strcmp(bracket + 1 + strlen(index), "]") ||
	    !g_ascii_string_to_unsigned(g_strstrip(index), 10, 0, G_MAXINT, &instance, NULL))
		return set_error(error, "%s: an instance is written as in %s[0]", name, stem);
	match->instance = instance;
	return true;
}

const struct catalog_entry *catalog_summed_event(const struct catalog *catalog,
						 const struct catalog_entry *entry)
{
	g_autofree char *stem = entry->formula ? without(entry->name, "_sum") : NULL;
	g_autoptr(Formula) formula = stem ? formula_new(catalog, entry->name, NULL) : NULL;
	const struct formula_counter *counter = formula ? expr_reduced_counter(formula->root) :
							  NULL;

	if (!counter || formula->root->reduction != FORMULA_SUM ||
	    counter->accum != (counter->event->kind == CATALOG_LEVEL))
		return NULL;
	return counter->event;
}
