// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Building panels. */
#include "panel.h"

const char *const norm_names[] = {
	[NORM_WAVE] = "wave",
	[NORM_CYCLE] = "cycle",
	[NORM_SECOND] = "second",
	[NORM_KERNEL] = "kernel",
};

bool norm_parse(const char *text, enum norm *norm, GError **error)
{
	for (*norm = NORM_WAVE; *norm < ARRAY_SIZE(norm_names); ++*norm)
		if (!g_ascii_strncasecmp(text, "per_", 4) &&
		    !g_ascii_strcasecmp(text + 4, norm_names[*norm]))
			return true;
	return set_error(error, "'%s' is none of per_wave, per_cycle, per_second and per_kernel",
			 text);
}

static void free_row(void *data)
{
	struct panel_row *row = data;

	g_free(row->name);
	g_free(row->unit);
	g_free(row->description);
	g_free(row->level);
	g_free(row->reason);
	g_ptr_array_unref(row->cells);
	g_free(row);
}

static void clear_column(void *data)
{
	g_free(((struct panel_column *)data)->label);
}

static void free_table(void *data)
{
	struct panel_table *table = data;

	g_free(table->title);
	g_free(table->heading);
	g_array_unref(table->columns);
	g_ptr_array_unref(table->rows);
	g_clear_pointer(&table->labels, g_hash_table_unref);
	g_free(table->placeholder);
	g_free(table->range);
	g_free(table->listing);
	g_free(table);
}

static void free_panel(void *data)
{
	struct panel *panel = data;

	g_free(panel->title);
	g_free(panel->file);
	g_ptr_array_unref(panel->tables);
	g_free(panel);
}

GPtrArray *panel_new_list(void)
{
	return g_ptr_array_new_with_free_func(free_panel);
}

GPtrArray *panel_new_rows(void)
{
	return g_ptr_array_new_with_free_func(free_row);
}

struct panel *panel_add(GPtrArray *panels, const char *title, const char *file)
{
	struct panel *panel = g_new0(struct panel, 1);

	panel->title = g_strdup(title ?: "");
	panel->file = g_strdup(file);
	panel->norm = NORM_KERNEL;
	panel->tables = g_ptr_array_new_with_free_func(free_table);
	g_ptr_array_add(panels, panel);
	return panel;
}

struct panel_table *panel_add_table(struct panel *panel, unsigned int id, const char *title,
				    enum calc_dialect dialect)
{
	struct panel_table *table = g_new0(struct panel_table, 1);

	table->id = id;
	table->title = g_strdup(title ?: "");
	table->dialect = dialect;
	table->columns = g_array_new(false, false, sizeof(struct panel_column));
	g_array_set_clear_func(table->columns, clear_column);
	table->rows = panel_new_rows();
	g_ptr_array_add(panel->tables, table);
	return table;
}

void panel_add_column(struct panel_table *table, enum panel_column_kind kind, const char *label,
		      const char *unit)
{
	struct panel_column column = { kind, g_strdup(label), unit };

	g_array_append_val(table->columns, column);
}

struct panel_row *panel_add_row(GPtrArray *rows, const char *name)
{
	struct panel_row *row = g_new0(struct panel_row, 1);

	row->name = g_strdup(name);
	row->cells = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(rows, row);
	return row;
}

struct panel_row *panel_add_name(GPtrArray *rows, const char *name)
{
	struct panel_row *row = panel_add_row(rows, name);

	g_ptr_array_add(row->cells, g_strdup(name));
	return row;
}

struct panel_table *panel_add_name_table(GPtrArray *panels, unsigned int id, const char *title)
{
	struct panel *panel = panel_add(panels, title, title);
	struct panel_table *table = panel_add_table(panel, id, NULL, CALC_NAME);

	panel_add_column(table, PANEL_SUMMARY, "Value", NULL);
	return table;
}

char *panel_replace(const char *text, const char *from, const char *to)
{
	g_auto(GStrv) parts = text ? g_strsplit(text, from, -1) : NULL;

	return parts ? g_strjoinv(to, parts) : NULL;
}
