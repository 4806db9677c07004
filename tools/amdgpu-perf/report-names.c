// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The panels, events and metrics that the command line asks to see of a run. */
#include <string.h>

#include "other-names.h"
#include "report-input.h"

#define NAMES_TABLE 10

static void add_once(struct panel_table *table, GHashTable *seen, const char *name)
{
	if (g_hash_table_add(seen, g_strdup(name)))
		panel_add_name(table->rows, name);
}

static bool add_formula(struct panel_table *table, GHashTable *taken, const struct catalog *catalog,
			const char *text, GError **error)
{
	unsigned int before = g_hash_table_size(taken);
	g_autofree char *name = NULL;

	if (!catalog)
		return text_error(error, text, 0,
				  "to compute a formula, name the chip with --chip");
	name = claim_formula_name(catalog, taken, text, error);
	if (g_hash_table_size(taken) > before)
		/* In brackets, it is never taken for a column. */
		g_ptr_array_add(panel_add_row(table->rows, name)->cells,
				g_strdup_printf("(%s)", strchr(text, '=') + 1));
	return name;
}

/* A name of the command line is a column, or else must be the catalog's. */
static bool add_typed(struct panel_table *table, GHashTable *seen, const struct run_gpu *gpu,
		      const char *name, GError **error)
{
	const struct catalog *catalog = gpu->catalog;
	g_autoptr(GPtrArray) group = NULL;
	g_autoptr(Formula) formula = NULL;

	/* It may be for another GPU of the run, so its absence is only its cell's reason. */
	if (catalog && !is_perf_spelling(name) && !frame_find(gpu->counts, name, NULL, NULL) &&
	    !run_formula(gpu, name)) {
		group = catalog_group(catalog, name);
		formula = formula_new(catalog, name, group->len ? NULL : error);
		for (unsigned int i = 0; !formula && i < group->len; i++)
			add_once(table, seen, ((struct catalog_entry *)group->pdata[i])->name);
		if (!formula)
			return group->len;
	}
	add_once(table, seen, name);
	return true;
}

static void add_counted(struct panel_table *table, GHashTable *seen, const struct run_gpu *gpu)
{
	for_each_item(const struct run_property, asked, gpu->asked)
		if (asked->text || !frame_find(gpu->counts, asked->name, NULL, NULL))
			add_once(table, seen, asked->name);
	for_each_item(const struct column, column, gpu->counts->columns) {
		g_autofree char *stem = g_strndup(column->name, strcspn(column->name, "["));
		struct catalog_match match;

		if (column->level || frame_is_attribute(column->name))
			continue;
		/* Instances are listed where nothing else stands for them. */
		if (column->name[strlen(stem)] && frame_find(gpu->counts, stem, NULL, NULL))
			continue;
		if (!gpu->run->imported || column->is_count ||
		    (gpu->catalog && catalog_lookup(gpu->catalog, column->name, &match, NULL)))
			add_once(table, seen, column->name);
	}
}

bool selection_is_given(const struct selection *selection)
{
	return selection->inputs || selection->events || selection->metrics;
}

/* The table of the names in -e, -M and the input files; with none, of all that was counted. */
static bool add_names(const struct selection *selection, const struct run_gpu *gpu,
		      GPtrArray *panels, GError **error)
{
	g_autofree char *events = selection->events ? g_strjoinv(",", selection->events) : NULL;
	g_autofree char *metrics = selection->metrics ? g_strjoinv(",", selection->metrics) : NULL;
	g_autofree char *both = g_strconcat(events ?: "", ",", metrics, NULL);
	g_auto(GStrv) typed = split_names(frame_string(gpu->counts, both));
	struct panel_table *table = panel_add_name_table(panels, NAMES_TABLE, "Events and metrics");
	g_autoptr(GHashTable) formulas = string_map_new();
	g_autoptr(GHashTable) seen = string_set_new();
	g_autoptr(GPtrArray) derived = panel_new_list();

	if (!selection_is_given(selection))
		add_counted(table, seen, gpu);
	for (char **name = typed; *name; name++) {
		if (!*g_strstrip(*name))
			continue;
		if (show_other_name(derived, gpu, *name, error)) {
			if (*error)
				return false;
			continue;
		}
		if (strchr(*name, '=') && !is_perf_spelling(*name) ?
			    !add_formula(table, formulas, gpu->catalog, *name, error) :
			    !add_typed(table, seen, gpu, *name, error))
			return false;
	}
	for_each_item(const struct request_name, name, selection->request->names)
		if (name->gpu == REQUEST_ANY_GPU || name->gpu == (int)gpu->number)
			add_once(table, seen, name->name);
	if (!table->rows->len)
		g_ptr_array_set_size(panels, panels->len - 1);
	if (derived->len)
		g_ptr_array_add(panels, g_ptr_array_steal_index(derived, 0));
	return true;
}

GPtrArray *selection_panels(const struct selection *selection, const struct run_gpu *gpu,
			    GPtrArray *owned, GError **error)
{
	unsigned int before = owned->len;
	GPtrArray *panels;

	if (!add_names(selection, gpu, owned, error))
		return NULL;
	panels = g_ptr_array_new();
	for_each_item(struct panel, panel, selection->request->panels)
		g_ptr_array_add(panels, panel);
	for (unsigned int i = before; i < owned->len; i++)
		g_ptr_array_add(panels, owned->pdata[i]);
	return panels;
}

bool selection_read(struct selection *selection, GError **error)
{
	struct request *request = request_new();

	selection->request = request;
	if (selection->norm_name && !norm_parse(selection->norm_name, &selection->norm, error))
		usage_error("--norm: %s", (*error)->message);
	for (char **path = selection->inputs; path && *path; path++)
		if (!request_read(request, *path, error))
			return false;
	if (!selection_is_given(selection))
		request_add_builtin_panels(request);
	show_notes(request->notes);
	show_notes(request->filter_notes);
	if (request->gpus->len)
		complain("an input's 'gpu:' line is for counting; here --gpu picks GPUs");
	return true;
}
