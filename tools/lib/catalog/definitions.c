// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The sections that the readers fill. */
#include <string.h>
#include <util/text.h>

#include "definitions.h"
#include "expr.h"

const char *const attribute_names[ATTRIBUTES] = {
	[ATTRIBUTE_NAME] = "name", [ATTRIBUTE_BLOCK] = "block", [ATTRIBUTE_EVENT] = "event",
	[ATTRIBUTE_EXPR] = "expr", [ATTRIBUTE_LIKE] = "like",	[ATTRIBUTE_DESCR] = "descr",
	[ATTRIBUTE_UNIT] = "unit", [ATTRIBUTE_GROUP] = "group", [ATTRIBUTE_GATED] = "gated",
	[ATTRIBUTE_KIND] = "kind", [ATTRIBUTE_RATE] = "rate",
};

static const char *const choices[ATTRIBUTES][3] = {
	[ATTRIBUTE_GATED] = { "yes", "no" },
	[ATTRIBUTE_KIND] = { "level", "accumulator" },
	[ATTRIBUTE_RATE] = { "wave" },
};

struct member {
	struct definition definition;
	bool inherited;
};

struct section {
	GPtrArray *members;
	GHashTable *by_name;
};

static void section_free(void *data)
{
	struct section *section = data;

	g_ptr_array_unref(section->members);
	g_hash_table_unref(section->by_name);
	g_free(section);
}

struct definitions *definitions_new(bool strict)
{
	struct definitions *all = g_new0(struct definitions, 1);

	all->strict = strict;
	all->sections = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, section_free);
	all->strings = g_string_chunk_new(1 << 16);
	all->notes = g_ptr_array_new_with_free_func(g_free);
	return all;
}

void definitions_free(struct definitions *all)
{
	g_hash_table_unref(all->sections);
	g_string_chunk_free(all->strings);
	g_ptr_array_unref(all->notes);
	g_free(all);
}

const GPtrArray *definitions_section(const struct definitions *all, const char *name)
{
	const struct section *section = g_hash_table_lookup(all->sections, name);

	return section ? section->members : NULL;
}

const struct definition *definitions_find(const struct definitions *all, const char *section_name,
					  const char *name)
{
	const struct section *section = g_hash_table_lookup(all->sections, section_name);

	return section ? g_hash_table_lookup(section->by_name, name) : NULL;
}

void definitions_open(struct definitions *all, const char *name)
{
	struct section *section;

	if (g_hash_table_contains(all->sections, name))
		return;
	section = g_new(struct section, 1);
	section->members = g_ptr_array_new_with_free_func(g_free);
	section->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_hash_table_insert(all->sections, g_strdup(name), section);
	all->size++;
}

static bool append(struct section *section, struct member member, GError **error)
{
	const char *name = member.definition.attributes[ATTRIBUTE_NAME];
	struct member *copy;

	if (section->members->len == DEFINITIONS_MAX_PER_SECTION)
		return set_error(error, "more than %d definitions for one chip",
				 DEFINITIONS_MAX_PER_SECTION);
	copy = g_memdup2(&member, sizeof(member));
	g_ptr_array_add(section->members, copy);
	if (!g_hash_table_contains(section->by_name, name))
		g_hash_table_insert(section->by_name, (char *)name, copy);
	return true;
}

static bool charge(struct definitions *all, unsigned int count, GError **error)
{
	all->size += count;
	return all->size <= DEFINITIONS_MAX ||
	       set_error(error, "more than %d definitions", DEFINITIONS_MAX);
}

static bool check(const char *const *attributes, const char *section, GError **error)
{
	const char *formula = attributes[ATTRIBUTE_EXPR];
	const char *block = attributes[ATTRIBUTE_BLOCK];
	const char *event = attributes[ATTRIBUTE_EVENT];
	g_autoptr(Expr) expr = NULL;

	for (unsigned int i = 0; i < ATTRIBUTES; i++)
		if (attributes[i] && choices[i][0] && !g_strv_contains(choices[i], attributes[i]))
			return set_error(error, "%s must be %s%s%s", attribute_names[i],
					 choices[i][0], choices[i][1] ? " or " : "",
					 choices[i][1] ?: "");
	if (!strcmp(section, SECTION_GLOSSARY))
		return !(formula || block || event) ||
		       set_error(error, "the glossary takes no block, event or formula");
	if (formula ? block || event : !block || !event)
		return set_error(error, "needs either a block and an event, or a formula");
	if (formula)
		return (expr = expr_parse(formula, error));
	return g_ascii_string_to_unsigned(event, 10, 0, AMDGPU_PERF_CONFIG_EVENT, NULL, NULL) ||
	       set_error(error, "the event \"%.32s\" is not a decimal number up to %llu", event,
			 AMDGPU_PERF_CONFIG_EVENT);
}

static bool add(struct definitions *all, const char *section_name, struct member *member,
		GError **error)
{
	struct section *section = g_hash_table_lookup(all->sections, section_name);
	const char *const *attributes = member->definition.attributes;
	struct member *old = g_hash_table_lookup(section->by_name, attributes[ATTRIBUTE_NAME]);

	if (!charge(all, 1, error) || !check(attributes, section_name, error))
		return false;
	if (!old || !strcmp(section_name, SECTION_PORTABLE))
		return append(section, *member, error);
	/* A user's file may replace what it includes. */
	if (!old->inherited && (all->strict || old->definition.file == member->definition.file))
		return set_error(error, "already defined for %s at %s:%u", section_name,
				 old->definition.file, old->definition.line);
	*old = *member;
	return true;
}

bool definitions_add(struct definitions *all, const char *section,
		     const struct definition *definition, GError **error)
{
	struct member member = { .definition.line = definition->line };
	const char **attributes = member.definition.attributes;
	const char *name = definition->attributes[ATTRIBUTE_NAME];

	if (!name || strlen(name) > DEFINITIONS_MAX_NAME ||
	    !(expr_is_name(name) || g_regex_match_simple("^\\w+\\[\\d+]\\z", name, G_REGEX_RAW, 0)))
		return text_error(error, definition->file,
				  definition->name_line ?: definition->line,
				  "a definition needs a name of up to %d letters, digits and \"_\"",
				  DEFINITIONS_MAX_NAME);
	member.definition.file = g_string_chunk_insert_const(all->strings, definition->file);
	for (unsigned int i = 0; i < ATTRIBUTES; i++)
		if (definition->attributes[i])
			attributes[i] = g_string_chunk_insert_const(all->strings,
								    definition->attributes[i]);
	definitions_open(all, section);
	if (add(all, section, &member, error))
		return true;
	g_prefix_error(error, "%s:%u: %s: ", definition->file, definition->line, name);
	return false;
}

static bool inherit(struct definitions *all, struct section *section, const char *base,
		    GError **error)
{
	const GPtrArray *members = definitions_section(all, base);

	if (!members)
		return all->incomplete ||
		       set_error(error, "the base \"%.32s\" is no section defined before", base);
	if (!charge(all, members->len, error))
		return false;
	for (unsigned int i = 0; i < members->len; i++) {
		const struct definition *definition = members->pdata[i];

		if (!g_hash_table_contains(section->by_name,
					   definition->attributes[ATTRIBUTE_NAME]) &&
		    !append(section, (struct member){ *definition, true }, error))
			return false;
	}
	return true;
}

bool definitions_inherit(struct definitions *all, const char *section, const char *base,
			 const char *file, unsigned int line, GError **error)
{
	if (inherit(all, g_hash_table_lookup(all->sections, section), base, error))
		return true;
	g_prefix_error(error, "%s:%u: ", file, line);
	return false;
}

/* After any comments, XML goes on with a tag; or it is nothing but includes. */
bool definitions_read(struct definitions *all, const char *path, const char *text, GError **error)
{
	const char *at = text + strspn(text, " \t\n");

	while (*at == '#') {
		at = strchrnul(at, '\n');
		at += strspn(at, " \t\n");
	}
	if (!*at || *at == '<')
		return definitions_read_xml(all, path, text, error);
	return definitions_read_yaml(all, path, text, error);
}
