// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "other-names.h"

#include <catalog/rules.h>
#include <eval/groups.h>
#include <string.h>

#include "options.h"

static bool is_of_every_group(const struct panel_row *row)
{
	return !strcmp(row->name, ROW_DISPATCHES) || !strcmp(row->name, ROW_DURATION);
}

/* Returns whether it has set an error that says where to find @name. */
static bool is_elsewhere(const char *name, GError **error)
{
	bool is_verdict = !g_ascii_strcasecmp(name, "Verdict") ||
			  !g_ascii_strcasecmp(name, "Finding");

	for (const struct rule_figure *figure = catalog_figures; figure->name; figure++)
		is_verdict |= !g_ascii_strcasecmp(name, figure->name);
	if (is_verdict)
		return !set_error(
			error,
			"%s is part of a kernel's verdict: run record, and then report -i verdicts --json",
			name);
	return is_cpu_event(name) &&
	       !set_error(
		       error,
		       "%s is a CPU event: only stat -e counts it, for a command; report shows it if given no names",
		       name);
}

bool count_other_name(const struct measure_options *options, const struct run_gpu *gpu,
		      const char *name, struct catalog_entry *metric, GError **error)
{
	g_autoptr(GPtrArray) rows = derived_rows(gpu);
	const struct panel_row *row = derived_find(rows, name);
	const struct inputs *inputs = options->data;
	g_autofree char *formula = NULL;

	if (!row)
		return is_elsewhere(name, error);
	/* record notes them anyway, and needs something to count. */
	if (options->by_dispatch && is_of_every_group(row)) {
		*metric = (struct catalog_entry){ .name = WAVES_EVENT,
						  .unit = "",
						  .formula = WAVES_EVENT };
		return true;
	}
	/* A dispatch's formula is another than that of a period, and report knows it. */
	formula = options->by_dispatch ? NULL : derived_plain_formula(gpu, row);
	if (formula) {
		*metric = (struct catalog_entry){ .name = run_string(gpu->run, row->name),
						  .unit = run_string(gpu->run, row->unit),
						  .formula = run_string(gpu->run, formula) };
	} else if (inputs) {
		derived_pick(inputs->request->panels, row->name);
		if (row->reason)
			add_note(gpu->run->notes, "%s has no value: %s", row->name, row->reason);
	} else if (row->reason) {
		set_error(error, "%s has no value: %s", row->name, row->reason);
	} else {
		set_error(error, "%s is no plain formula: stat, record, report and diff take it",
			  row->name);
	}
	return true;
}

bool show_other_name(GPtrArray *panels, const struct run_gpu *gpu, const char *name, GError **error)
{
	g_autoptr(GPtrArray) rows = NULL;
	const struct panel_row *row;
	struct catalog_match match;

	if (run_formula(gpu, name) ||
	    (gpu->catalog && catalog_lookup(gpu->catalog, name, &match, NULL)))
		return false;
	rows = derived_rows(gpu);
	row = derived_find(rows, name);
	/* Another tool's file, or a user's formula, may have the same name. */
	if (frame_find(gpu->counts, name, NULL, NULL))
		return false;
	if (row)
		derived_pick(panels, row->name);
	return row || is_elsewhere(name, error);
}

bool wants_groups(GPtrArray *panels, const struct run_gpu *gpu, enum label by)
{
	bool wanted = by != BY_NOTHING;

	for (unsigned int i = panels->len; frame_has_dispatches(gpu->counts) && i--;) {
		const struct panel *panel = panels->pdata[i];
		struct panel_table *table = panel->tables->len ? panel->tables->pdata[0] : NULL;

		if (!table || table->source != TABLE_DERIVED)
			continue;
		wanted |= !!derived_find(table->rows, ROW_DISPATCHES);
		for (unsigned int j = table->rows->len; wanted && j--;)
			if (is_of_every_group(table->rows->pdata[j]))
				g_ptr_array_remove_index(table->rows, j);
		if (!table->rows->len)
			g_ptr_array_remove_index(panels, i);
	}
	return wanted;
}

GArray *list_other_names(struct run *run, const struct gpu *gpu, const struct catalog *catalog)
{
	static const char *const no_groups[] = { NULL };
	GArray *entries = g_array_new(false, false, sizeof(struct catalog_entry));
	struct run_gpu *results = run_add_gpu(run, gpu);
	g_autoptr(GPtrArray) rows = NULL;

	results->catalog = catalog;
	rows = derived_rows(results);
	for_each_item(const struct panel_row, row, rows) {
		struct catalog_entry entry = { .name = run_string(run, row->name),
					       .kind = CATALOG_METRIC,
					       .description = run_string(run, row->description),
					       .unit = run_string(run, row->unit),
					       .groups = no_groups };
		struct catalog_match match;

		if (!catalog_lookup(catalog, row->name, &match, NULL))
			g_array_append_val(entries, entry);
	}
	return entries;
}
