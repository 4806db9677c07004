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

static bool read_definition(const struct reader *reader, const struct yaml_tree *counter,
			    const struct yaml_tree *node)
{
	const struct yaml_tree *chips = get_list(reader, node, "architectures");
	const struct yaml_tree *formula = yaml_tree_get(node, "expression");
	const struct yaml_tree *place = formula ?: yaml_tree_get(node, "event") ?: node;
	g_autofree char *description = g_strdup(yaml_tree_text(counter, "description"));
	struct definition definition = {
		.attributes = {
			[ATTRIBUTE_NAME] = yaml_tree_text(counter, "name"),
			[ATTRIBUTE_BLOCK] = yaml_tree_text(node, "block"),
			[ATTRIBUTE_EVENT] = yaml_tree_text(node, "event"),
			[ATTRIBUTE_EXPR] = yaml_tree_text(node, "expression"),
			[ATTRIBUTE_DESCR] = description,
		},
		.file = reader->path,
		.line = place->line,
	};

	if (description)
		g_strstrip(g_strdelimit(description, "\n", ' '));
	for (unsigned int i = 0; chips && i < chips->count; i++) {
		const struct yaml_tree *item = chips->items[i];
		g_autofree char *chip = NULL;

		if (item->type != YAML_TREE_SCALAR)
			return text_error(reader->error, reader->path, item->line,
					  "expected the name of a chip");
		chip = g_ascii_strdown(item->text, -1);
		if (!definitions_add(reader->all, chip, &definition, reader->error))
			return false;
	}
	return chips;
}

bool definitions_read_yaml(struct definitions *all, const char *path, const char *text,
			   GError **error)
{
	g_autoptr(YamlTree) root = yaml_tree_parse(path, text, error);
	const struct yaml_tree *sdk = yaml_tree_get(root, "rocprofiler-sdk");
	const char *version = yaml_tree_text(sdk, "counters-schema-version");
	const struct reader reader = { all, path, error };
	const struct yaml_tree *counters;

	if (!root)
		return false;
	if (!sdk)
		return text_error(error, path, root->line,
				  "neither ROCm's XML nor counter YAML, which has \"%s\"",
				  "rocprofiler-sdk:");
	if (version && strcmp(version, "1"))
		return text_error(error, path, sdk->line,
				  "counters-schema-version is %.16s; only 1 is known", version);
	counters = get_list(&reader, sdk, "counters");
	for (unsigned int i = 0; counters && i < counters->count; i++) {
		const struct yaml_tree *list = get_list(&reader, counters->items[i], "definitions");

		if (!list)
			return false;
		for (unsigned int j = 0; j < list->count; j++)
			if (!read_definition(&reader, counters->items[i], list->items[j]))
				return false;
	}
	return counters;
}
