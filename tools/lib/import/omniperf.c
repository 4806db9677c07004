// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The panels of Omniperf and of rocprofiler-compute, its later name. */
#include <panel/panel.h>
#include <string.h>

#include "readers.h"

#define RANGE_KEY		 "placeholder_range"
#define MORE_THAN(limit, things) "more than " G_STRINGIFY(limit) " " things

struct reader {
	struct request *request;
	const char *path;
	const struct yaml_tree *descriptions;
	size_t nr_cells;
	size_t template_cells;
	size_t template_bytes;
	bool has_tips;
	GError **error;
};

/* Keys whose cells describe the row, and are no columns of its table. */
static const char *const unit_keys[] = { "unit", "units", NULL };
static const char *const tip_keys[] = { "tips", "description", NULL };
static const char *const level_keys[] = { "coll_level", NULL };

/* The share of the peak is not in the row's unit. */
static const char *const share_keys[] = { "pop", "pct_of_peak", NULL };
static const char *const text_keys[] = { "alias",     "type",	"transaction", "xfer",
					 "coherency", "target", NULL };

static bool is_one_of(const struct yaml_tree *key, const char *const *names)
{
	g_autofree char *lower = g_ascii_strdown(key->text, -1);

	return g_strv_contains(names, lower);
}

static bool is_column(const struct yaml_tree *key)
{
	return !is_one_of(key, unit_keys) && !is_one_of(key, tip_keys) &&
	       !is_one_of(key, level_keys);
}

static bool refuse(struct reader *reader, const struct yaml_tree *where, const char *cause)
{
	return text_error(reader->error, reader->path, where->line, "%s", cause);
}

static const struct yaml_tree *need(struct reader *reader, const struct yaml_tree *map,
				    const char *key, enum yaml_tree_type type)
{
	const struct yaml_tree *value = yaml_tree_get(map, key);

	if (value && value->type == type)
		return value;
	text_error(reader->error, reader->path, (value ?: map)->line, "expected '%s' with %s", key,
		   type == YAML_TREE_MAP  ? "a map" :
		   type == YAML_TREE_LIST ? "a list" :
					    "a value");
	return NULL;
}

/* NULL for the ways to leave a cell empty. */
static char *cell_text(const struct yaml_tree *cell)
{
	g_autofree char *text = NULL;

	if (!cell || cell->type != YAML_TREE_SCALAR)
		return NULL;
	text = g_strstrip(g_strdup(cell->text));
	return *text && g_ascii_strcasecmp(text, "None") ? g_steal_pointer(&text) : NULL;
}

static char *first_text(const struct yaml_tree *map, const char *const *keys)
{
	char *text = NULL;

	for (; !text && *keys; keys++)
		text = cell_text(yaml_tree_get(map, *keys));
	return text;
}

/* Turns "(Req + $normUnit)" into "Req $normUnit". */
static char *read_unit(const struct yaml_tree *cells)
{
	g_autofree char *unit = first_text(cells, unit_keys);
	char *plus = unit && strcasestr(unit, "$normUnit") ? strrchr(unit, '+') : NULL;

	if (!plus)
		return g_steal_pointer(&unit);
	*plus = '\0';
	return g_strchug(g_strconcat(g_strstrip(unit + (*unit == '(')), " $normUnit", NULL));
}

static bool check_formula(struct reader *reader, const struct panel_table *table,
			  const struct yaml_tree *where, const char *text)
{
	g_autofree char *first = NULL;
	g_autoptr(GError) cause = NULL;
	g_autoptr(Calc) calc = NULL;

	if (table->placeholder)
		first = panel_replace(text, table->placeholder, "0");
	calc = calc_parse(first ?: text, CALC_OMNIPERF, &cause);
	return calc || refuse(reader, where, cause->message);
}

/*
 * Omniperf fills a row by position, so published panels have cells whose keys
 * differ from the header's. Those go, in order, to the columns that are left.
 */
static const struct yaml_tree *find_cell(const struct yaml_tree *header, unsigned int column,
					 const struct yaml_tree *cells, unsigned int *next_stray)
{
	const struct yaml_tree *cell = yaml_tree_get(cells, header->keys[column]->text);

	for (; !cell && *next_stray < cells->count; ++*next_stray) {
		const struct yaml_tree *key = cells->keys[*next_stray];

		if (is_column(key) && !is_one_of(key, text_keys) &&
		    !yaml_tree_get(header, key->text))
			cell = cells->items[*next_stray];
	}
	return cell;
}

/* The latest panels ask for the share of the peak with "true". */
static char *cell_formula(const struct yaml_tree *cells, const struct yaml_tree *cell)
{
	g_autofree char *text = cell_text(cell);
	g_autofree char *value = NULL;
	g_autofree char *peak = NULL;

	if (!text || !g_ascii_strcasecmp(text, "false"))
		return NULL;
	if (g_ascii_strcasecmp(text, "true"))
		return g_steal_pointer(&text);
	value = cell_text(yaml_tree_get(cells, "value") ?: yaml_tree_get(cells, "avg"));
	peak = cell_text(yaml_tree_get(cells, "peak"));
	return value && peak ? g_strdup_printf("100 * (%s) / (%s)", value, peak) : NULL;
}

static bool read_cells(struct reader *reader, struct panel_table *table, struct panel_row *row,
		       const struct yaml_tree *header, const struct yaml_tree *cells)
{
	unsigned int next_stray = 0;

	for (unsigned int i = 1; i < header->count; i++) {
		bool is_text = is_one_of(header->keys[i], text_keys);
		const struct yaml_tree *cell;
		char *text;

		if (!is_column(header->keys[i]))
			continue;
		cell = is_text ? yaml_tree_get(cells, header->keys[i]->text) :
				 find_cell(header, i, cells, &next_stray);
		if (cell && !cell->text)
			return refuse(reader, cell, "expected a formula, not a list or a map");
		text = is_text ? cell_text(cell) : cell_formula(cells, cell);
		g_ptr_array_add(row->cells, text);
		if (table->placeholder)
			reader->template_bytes += text ? strlen(text) + 1 : 1;
		if (text && !is_text && !check_formula(reader, table, cell, text))
			return false;
	}
	return true;
}

static bool read_row(struct reader *reader, struct panel_table *table,
		     const struct yaml_tree *header, const struct yaml_tree *name,
		     const struct yaml_tree *cells)
{
	struct panel_row *row;

	if (cells->type != YAML_TREE_MAP || cells->count > PANEL_MAX_COLUMNS)
		return refuse(reader, name,
			      "a row must be a map of at most " G_STRINGIFY(
				      PANEL_MAX_COLUMNS) " cells");
	reader->nr_cells += header->count;
	if (reader->nr_cells > PANEL_MAX_CELLS)
		return refuse(reader, name, MORE_THAN(PANEL_MAX_CELLS, "cells"));

	reader->template_cells += table->placeholder ? header->count : 0;
	if (reader->template_cells > PANEL_MAX_TEMPLATE_CELLS)
		return refuse(reader, name,
			      MORE_THAN(PANEL_MAX_TEMPLATE_CELLS, "cells of templates"));

	row = panel_add_row(table->rows, name->text);
	row->unit = read_unit(cells);
	row->level = first_text(cells, level_keys);
	row->description = first_text(cells, tip_keys);
	if (!row->description && reader->descriptions->count <= PANEL_MAX_RANGE)
		row->description = cell_text(yaml_tree_get(reader->descriptions, name->text));
	if (!read_cells(reader, table, row, header, cells))
		return false;

	if (table->placeholder)
		reader->template_bytes += strlen(row->name) + strlen(row->unit ?: "") +
					  strlen(row->level ?: "") + 1;
	if (reader->template_bytes > PANEL_MAX_TEMPLATE_BYTES)
		return refuse(reader, name,
			      "more than " G_STRINGIFY(
				      PANEL_MAX_TEMPLATE_BYTES) " bytes of templates");
	return true;
}

static bool read_header(struct reader *reader, struct panel_table *table,
			const struct yaml_tree *header)
{
	if (header->count < 2 || header->count > PANEL_MAX_COLUMNS)
		return refuse(reader, header,
			      "a header must have 2 to " G_STRINGIFY(PANEL_MAX_COLUMNS) " columns");
	table->heading = cell_text(header->items[0]);
	reader->has_tips |= !!yaml_tree_get(header, "tips");

	for (unsigned int i = 1; i < header->count; i++) {
		const struct yaml_tree *key = header->keys[i];
		g_autofree char *label = cell_text(header->items[i]);
		enum panel_column_kind kind = PANEL_VALUE;

		if (is_one_of(key, text_keys))
			kind = PANEL_TEXT;
		else if (!g_ascii_strcasecmp(key->text, "expr"))
			kind = PANEL_BOX;
		if (is_column(key))
			panel_add_column(table, kind, label ?: key->text,
					 is_one_of(key, share_keys) ? "pct" : NULL);
	}
	return true;
}

static bool read_range(struct reader *reader, struct panel_table *table,
		       const struct yaml_tree *range)
{
	if (range->type == YAML_TREE_MAP && range->count == 1 && *range->keys[0]->text)
		table->range = cell_text(range->items[0]);
	if (!table->range)
		return refuse(reader, range, "expected one 'PLACEHOLDER: COUNT' in " RANGE_KEY);
	if (!check_formula(reader, table, range, table->range))
		return false;
	table->placeholder = g_strdup(range->keys[0]->text);
	return true;
}

static bool read_metric_table(struct reader *reader, struct panel_table *table,
			      const struct yaml_tree *source)
{
	g_autoptr(GHashTable) last = g_hash_table_new(g_str_hash, g_str_equal);
	const struct yaml_tree *header = need(reader, source, "header", YAML_TREE_MAP);
	const struct yaml_tree *rows = yaml_tree_get(source, "metric");
	const struct yaml_tree *range = yaml_tree_get(rows, RANGE_KEY);

	if (!header || !read_header(reader, table, header))
		return false;
	/* A chip that lacks a table's counters has it with no rows. */
	if (rows && rows->type == YAML_TREE_NULL)
		return true;
	if (!need(reader, source, "metric", YAML_TREE_MAP) ||
	    (range && !read_range(reader, table, range)))
		return false;

	for (unsigned int i = 0; i < rows->count; i++) {
		const struct yaml_tree *name = rows->keys[i];

		if (!g_hash_table_insert(last, name->text, rows->items[i]))
			request_note(reader->request, reader->path, name->line,
				     "this row '%s' replaces an earlier one", name->text);
	}
	for (unsigned int i = 0; i < rows->count; i++) {
		const struct yaml_tree *name = rows->keys[i];
		const struct yaml_tree *cells = g_hash_table_lookup(last, name->text);

		if (cells && cells != range && !read_row(reader, table, header, name, cells))
			return false;
		g_hash_table_remove(last, name->text);
	}
	return true;
}

static bool read_table(struct reader *reader, struct panel *panel, const struct yaml_tree *kind,
		       const struct yaml_tree *source)
{
	bool is_listing = !g_ascii_strcasecmp(kind->text, "raw_csv_table");
	const struct yaml_tree *id, *file;
	struct panel_table *table;
	guint64 number;

	if (!is_listing && g_ascii_strcasecmp(kind->text, "metric_table")) {
		request_note(reader->request, reader->path, kind->line,
			     "a '%s' is not shown: it is no table of counters", kind->text);
		return true;
	}
	id = need(reader, source, "id", YAML_TREE_SCALAR);
	if (!id)
		return false;
	if (!g_ascii_string_to_unsigned(id->text, 10, 0, G_MAXINT, &number, NULL))
		return refuse(reader, id, "a table's id must be a whole number");
	if (panel->tables->len == PANEL_MAX_COLUMNS)
		return refuse(reader, id, MORE_THAN(PANEL_MAX_COLUMNS, "tables"));
	table = panel_add_table(panel, number, yaml_tree_text(source, "title"), CALC_OMNIPERF);
	if (!is_listing)
		return read_metric_table(reader, table, source);

	file = need(reader, source, "source", YAML_TREE_SCALAR);
	table->listing = file ? g_strdup(file->text) : NULL;
	return file;
}

/* A file does not say which version it is for, so this goes by the keys and names of each. */
static enum norm default_norm(const struct reader *reader, const struct yaml_tree *root,
			      const char *text)
{
	static const char *const later[] = { "Start_Timestamp", "_PER_XCD", "_per_gpu", RANGE_KEY };

	if (yaml_tree_get(yaml_tree_get(root, "Panel Config"), "metrics_description"))
		return NORM_KERNEL;
	if (reader->has_tips || yaml_tree_get(root, "Metric Description"))
		return NORM_WAVE;
	for (size_t i = 0; i < ARRAY_SIZE(later); i++)
		if (strcasestr(text, later[i]))
			return NORM_KERNEL;
	return NORM_WAVE;
}

bool omniperf_read(struct request *request, const char *path, const char *text,
		   const struct yaml_tree *root, GError **error)
{
	static const struct yaml_tree nothing;
	struct reader reader = { request, path, .error = error };
	const struct yaml_tree *config = need(&reader, root, "Panel Config", YAML_TREE_MAP);
	const struct yaml_tree *sources;
	struct panel *panel;

	sources = config ? need(&reader, config, "data source", YAML_TREE_LIST) : NULL;
	if (!sources)
		return false;
	reader.descriptions = yaml_tree_get(config, "metrics_description") ?: &nothing;
	panel = panel_add(request->panels, yaml_tree_text(config, "title"), path);

	for (unsigned int i = 0; i < sources->count; i++) {
		const struct yaml_tree *source = sources->items[i];

		if (source->type != YAML_TREE_MAP || source->count != 1)
			return refuse(&reader, source,
				      "expected 'metric_table:', with its keys indented below it");
		if (!read_table(&reader, panel, source->keys[0], source->items[0]))
			return false;
	}
	panel->norm = default_norm(&reader, root, text);
	return true;
}
