// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <string.h>
#include <yaml.h>

#include "text.h"
#include "yaml-tree.h"

/* Aliases share nodes, so nodes are counted references. */
struct node {
	struct yaml_tree tree;
	/* Of the node with its aliases written out. Long text counts as several nodes. */
	size_t size;
	unsigned int height;
};

#define BYTES_PER_NODE 64

struct loader {
	const char *name;
	const char *text;
	yaml_parser_t parser;
	yaml_event_t event;
	GHashTable *anchors;
	size_t size;
	GError **error;
};

static void clear_node(void *data)
{
	struct yaml_tree *tree = data;

	for (unsigned int i = 0; i < tree->count; i++) {
		yaml_tree_free(tree->items[i]);
		if (tree->keys)
			yaml_tree_free(tree->keys[i]);
	}
	g_free(tree->items);
	g_free(tree->keys);
	g_free(tree->text);
}

void yaml_tree_free(struct yaml_tree *tree)
{
	if (tree)
		g_rc_box_release_full(tree, clear_node);
}

static bool refuse(struct loader *loader, const char *cause)
{
	return text_error(loader->error, loader->name, loader->event.start_mark.line + 1, "%s",
			  cause);
}

static bool is_tab_indented(const char *text, size_t line)
{
	for (; line && *text; text++)
		line -= *text == '\n';
	return text[strspn(text, " ")] == '\t';
}

static bool advance(struct loader *loader)
{
	yaml_parser_t *parser = &loader->parser;

	yaml_event_delete(&loader->event);
	if (yaml_parser_parse(parser, &loader->event))
		return true;
	if (parser->error == YAML_SCANNER_ERROR &&
	    is_tab_indented(loader->text, parser->problem_mark.line))
		return text_error(loader->error, loader->name, parser->problem_mark.line + 1,
				  "bad YAML: a tab indents this line; use spaces");
	return text_error(loader->error, loader->name, parser->problem_mark.line + 1,
			  "bad YAML: %s%s%s", parser->problem ?: "out of memory",
			  parser->context ? " " : "", parser->context ?: "");
}

static bool charge(struct loader *loader, size_t size, unsigned int depth)
{
	loader->size += size;
	if (depth > YAML_TREE_MAX_DEPTH)
		return refuse(loader, "nested more than " G_STRINGIFY(YAML_TREE_MAX_DEPTH) " deep");
	if (loader->size > YAML_TREE_MAX_NODES)
		return refuse(loader, "more than " G_STRINGIFY(YAML_TREE_MAX_NODES) " YAML nodes");
	return true;
}

static bool load_scalar(struct loader *loader, struct yaml_tree *tree)
{
	const yaml_event_t *event = &loader->event;

	tree->text = g_strdup((const char *)event->data.scalar.value);
	tree->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
	if (tree->quoted ||
	    (*tree->text && strcmp(tree->text, "~") && g_ascii_strcasecmp(tree->text, "null")))
		tree->type = YAML_TREE_SCALAR;
	return charge(loader, event->data.scalar.length / BYTES_PER_NODE, 0);
}

static void append(struct yaml_tree *tree, struct yaml_tree *key, struct yaml_tree *item)
{
	if (!(tree->count & (tree->count - 1))) {
		tree->items = g_renew(struct yaml_tree *, tree->items, 2 * tree->count + 1);
		if (key)
			tree->keys = g_renew(struct yaml_tree *, tree->keys, 2 * tree->count + 1);
	}
	if (key)
		tree->keys[tree->count] = g_rc_box_acquire(key);
	tree->items[tree->count++] = g_rc_box_acquire(item);
}

static struct yaml_tree *load_node(struct loader *loader, unsigned int depth);

static bool load_children(struct loader *loader, struct node *node, unsigned int depth)
{
	while (advance(loader)) {
		g_autoptr(YamlTree) item = NULL;
		g_autoptr(YamlTree) key = NULL;

		if (loader->event.type == YAML_SEQUENCE_END_EVENT ||
		    loader->event.type == YAML_MAPPING_END_EVENT)
			return true;
		if (node->tree.type == YAML_TREE_MAP) {
			key = load_node(loader, depth + 1);
			if (key && !key->text)
				return refuse(loader, "a key must be text");
			if (!key || !advance(loader))
				return false;
		}
		item = load_node(loader, depth + 1);
		if (!item)
			return false;
		node->height = MAX(node->height, ((struct node *)item)->height + 1);
		if (key && !strcmp(key->text, "<<") && item->type == YAML_TREE_MAP)
			for (unsigned int i = 0; i < item->count; i++)
				append(&node->tree, item->keys[i], item->items[i]);
		else
			append(&node->tree, key, item);
	}
	return false;
}

static struct yaml_tree *load_node(struct loader *loader, unsigned int depth)
{
	const yaml_event_t *event = &loader->event;
	g_autoptr(YamlTree) tree = NULL;
	g_autofree char *anchor = NULL;
	size_t before = loader->size;
	struct node *node;

	if (event->type == YAML_ALIAS_EVENT) {
		node = g_hash_table_lookup(loader->anchors, event->data.alias.anchor);
		if (node ? charge(loader, node->size, depth + node->height) :
			   refuse(loader, "this alias has no anchor before it"))
			return g_rc_box_acquire(&node->tree);
		return NULL;
	}
	if (!charge(loader, 1, depth))
		return NULL;

	node = g_rc_box_new0(struct node);
	tree = &node->tree;
	tree->line = event->start_mark.line + 1;
	if (event->type == YAML_SCALAR_EVENT) {
		anchor = g_strdup((const char *)event->data.scalar.anchor);
		if (!load_scalar(loader, tree))
			return NULL;
	} else {
		bool list = event->type == YAML_SEQUENCE_START_EVENT;

		tree->type = list ? YAML_TREE_LIST : YAML_TREE_MAP;
		anchor = g_strdup((const char *)(list ? event->data.sequence_start.anchor :
							event->data.mapping_start.anchor));
		if (!load_children(loader, node, depth))
			return NULL;
	}
	node->size = loader->size - before;
	if (anchor)
		g_hash_table_insert(loader->anchors, g_steal_pointer(&anchor),
				    g_rc_box_acquire(node));
	return g_steal_pointer(&tree);
}

/* Empty documents, as a trailing "---" makes, do not count. */
static struct yaml_tree *load_stream(struct loader *loader)
{
	g_autoptr(YamlTree) root = &g_rc_box_new0(struct node)->tree;

	while (advance(loader)) {
		g_autoptr(YamlTree) document = NULL;

		if (loader->event.type == YAML_STREAM_END_EVENT)
			return g_steal_pointer(&root);
		if (loader->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		document = advance(loader) ? load_node(loader, 0) : NULL;
		if (!document)
			break;
		if (document->type == YAML_TREE_NULL)
			continue;
		if (root->type != YAML_TREE_NULL) {
			text_error(loader->error, loader->name, document->line,
				   "a second YAML document; give it a file of its own");
			break;
		}
		yaml_tree_free(root);
		root = g_steal_pointer(&document);
	}
	return NULL;
}

struct yaml_tree *yaml_tree_parse(const char *name, const char *pasted, GError **error)
{
	g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      (GDestroyNotify)yaml_tree_free);
	/* Text that was pasted from a web page has no-break spaces. */
	g_auto(GStrv) pieces = g_strsplit(pasted, "\xc2\xa0", -1);
	g_autofree char *text = g_strjoinv(" ", pieces);
	struct loader loader = { .name = name, .text = text, .anchors = anchors, .error = error };
	struct yaml_tree *root;

	if (!yaml_parser_initialize(&loader.parser))
		g_error("out of memory");
	yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text, strlen(text));
	root = load_stream(&loader);
	yaml_event_delete(&loader.event);
	yaml_parser_delete(&loader.parser);
	return root;
}

const struct yaml_tree *yaml_tree_get(const struct yaml_tree *map, const char *key)
{
	if (map && map->type == YAML_TREE_MAP)
		for (unsigned int i = map->count; i--;)
			if (!g_ascii_strcasecmp(map->keys[i]->text, key))
				return map->items[i];
	return NULL;
}

const char *yaml_tree_text(const struct yaml_tree *map, const char *key)
{
	const struct yaml_tree *value = yaml_tree_get(map, key);

	return value && value->type == YAML_TREE_SCALAR ? value->text : NULL;
}
