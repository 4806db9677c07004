// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reads rocprofiler-sdk's counter definitions. */
#include <string.h>
#include <util/text.h>
#include <util/yaml-tree.h>

#include "definitions.h"

struct reader {
	struct definitions *all;
	const char *path;
	GError **error;
};

static const struct yaml_tree *get_list(const struct reader *reader, const struct yaml_tree *map,
					const char *key)
{
	const struct yaml_tree *list = yaml_tree_get(map, key);

	if (list && list->type == YAML_TREE_LIST)
		return list;
	text_error(reader->error, reader->path, (list ?: map)->line, "expected a list \"%s:\"",
		   key);
	return NULL;
}

/* @node defines @name for @chips, which may be several with "/" between them. */
static bool define(const struct reader *reader, const struct yaml_tree *name,
		   const struct yaml_tree *counter, const struct yaml_tree *node,
		   const struct yaml_tree *chips)
{
	const struct yaml_tree *formula = yaml_tree_get(node, "expression");
	const struct yaml_tree *place = formula ?: yaml_tree_get(node, "event") ?: node;
	g_autofree char *description = g_strdup(yaml_tree_text(counter, "description"));
	g_autofree char *lower = g_ascii_strdown(chips->text ?: "", -1);
	g_auto(GStrv) sections = g_strsplit(lower, "/", -1);
	struct definition definition = {
		.attributes = {
			[ATTRIBUTE_NAME] = name->text,
			[ATTRIBUTE_BLOCK] = yaml_tree_text(node, "block"),
			[ATTRIBUTE_EVENT] = yaml_tree_text(node, "event"),
			[ATTRIBUTE_EXPR] = yaml_tree_text(node, "expression"),
			[ATTRIBUTE_DESCR] = description,
		},
		.file = reader->path,
		.line = place->line,
		.name_line = name->line,
	};

	if (chips->type != YAML_TREE_SCALAR)
		return text_error(reader->error, reader->path, chips->line,
				  "expected the name of a chip");
	if (description)
		g_strstrip(g_strdelimit(description, "\n", ' '));
	for (char **section = sections; *section; section++)
		if (!definitions_add(reader->all, g_strstrip(*section), &definition, reader->error))
			return false;
	return true;
}

static bool read_counter(const struct reader *reader, const struct yaml_tree *counter)
{
	const struct yaml_tree *list = get_list(reader, counter, "definitions");
	const struct yaml_tree *name = yaml_tree_get(counter, "name") ?: counter;

	for (unsigned int i = 0; list && i < list->count; i++) {
		const struct yaml_tree *chips = get_list(reader, list->items[i], "architectures");

		if (!chips)
			return false;
		for (unsigned int j = 0; j < chips->count; j++)
			if (!define(reader, name, counter, list->items[i], chips->items[j]))
				return false;
	}
	return list;
}

/* Up to ROCm 6.4, the file maps each name to its "architectures", and those to a definition. */
static bool read_names(const struct reader *reader, const struct yaml_tree *root)
{
	bool ok = root->type == YAML_TREE_MAP && root->count;

	for (unsigned int i = 0; ok && i < root->count; i++) {
		const struct yaml_tree *map = yaml_tree_get(root->items[i], "architectures");

		ok = map && map->type == YAML_TREE_MAP;
		for (unsigned int j = 0; ok && j < map->count; j++)
			if (!define(reader, root->keys[i], root->items[i], map->items[j],
				    map->keys[j]))
				return false;
		if (!ok && i)
			return text_error(reader->error, reader->path, root->keys[i]->line,
					  "expected a map \"architectures:\"");
	}
	return ok ||
	       text_error(reader->error, reader->path, root->line,
			  "neither ROCm's XML nor counter YAML, which has \"rocprofiler-sdk:\"");
}

bool definitions_read_yaml(struct definitions *all, const char *path, const char *text,
			   GError **error)
{
	g_autoptr(YamlTree) root = yaml_tree_parse(path, text, error);
	const struct yaml_tree *sdk = yaml_tree_get(root, "rocprofiler-sdk");
	const char *version = yaml_tree_text(sdk, "counters-schema-version");
	const struct reader reader = { all, path, error };
	const struct yaml_tree *counters;

	if (!sdk)
		return root && read_names(&reader, root);
	if (version && strcmp(version, "1"))
		return text_error(error, path, sdk->line,
				  "counters-schema-version is %.16s; only 1 is known", version);
	counters = get_list(&reader, sdk, "counters");
	for (unsigned int i = 0; counters && i < counters->count; i++)
		if (!read_counter(&reader, counters->items[i]))
			return false;
	return counters;
}
