/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A YAML document as a tree of bounded size, in the file's order. */
#ifndef UTIL_YAML_TREE_H
#define UTIL_YAML_TREE_H

#include <glib.h>
#include <stdbool.h>

#define YAML_TREE_MAX_DEPTH 64
/* An alias counts as all the nodes that it stands for. */
#define YAML_TREE_MAX_NODES 1000000

enum yaml_tree_type {
	/* Nothing, "~" or "null", unquoted. */
	YAML_TREE_NULL,
	YAML_TREE_SCALAR,
	YAML_TREE_LIST,
	YAML_TREE_MAP,
};

/**
 * struct yaml_tree - one node
 * @type: its kind
 * @line: where it starts, from 1
 * @text: of a scalar or a null, as written; otherwise NULL
 * @quoted: the scalar was not a plain one
 * @count: items of a list, or pairs of a map; otherwise 0
 * @items: a list's items, or a map's values
 * @keys: a map's keys, which all have @text; a repeated key is kept
 */
struct yaml_tree {
	enum yaml_tree_type type;
	unsigned int line;
	char *text;
	bool quoted;
	unsigned int count;
	struct yaml_tree **items;
	struct yaml_tree **keys;
};

/* @text is from text_read_file(); @name is for messages. An empty file gives a null node. */
struct yaml_tree *yaml_tree_parse(const char *name, const char *text, GError **error);
void yaml_tree_free(struct yaml_tree *tree);

typedef struct yaml_tree YamlTree;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlTree, yaml_tree_free)

/* The last value of @key, in any letter case. NULL if @map is NULL, no map, or lacks it. */
const struct yaml_tree *yaml_tree_get(const struct yaml_tree *map, const char *key);
/* The same value's text, if it is a scalar. */
const char *yaml_tree_text(const struct yaml_tree *map, const char *key);

#endif /* UTIL_YAML_TREE_H */
