// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* perf's event and metric files: CHIP/sys/amdgpu-BLOCK.json and CHIP/sys/metrics.json. */
#include <jansson.h>

#include "generator.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static void save(const char *folder, const struct catalog *catalog, const char *topic,
		 const json_t *list)
{
	g_autofree char *sys = g_build_filename(folder, catalog_chip(catalog)->name, "sys", NULL);
	g_autofree char *path = g_strdup_printf("%s/%s.json", sys, topic);
	g_autofree char *text = json_dumps(list, JSON_INDENT(4));
	g_autofree char *lines = g_strconcat(text, "\n", NULL);
	g_autoptr(GError) error = NULL;

	if (!json_array_size(list))
		return;
	g_mkdir_with_parents(sys, 0777);
	if (!g_file_set_contents_full(path, lines, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error))
		report(error);
}

static void write_events(const char *folder, const struct catalog *catalog,
			 const struct amdgpu_perf_block *block)
{
	g_autofree char *pmu = catalog_pmu_name(block);
	g_autofree char *topic = g_strdelimit(g_strdup(pmu), "_", '-');
	g_autoptr(json_t) list = json_array();

	for_each_item(const struct catalog_entry, entry, catalog_entries(catalog)) {
		const struct catalog_entry *event = aliased_event(catalog, entry);

		if (!event || event->block != block)
			continue;
		json_array_append_new(list,
				      json_pack("{s:s, s:o, s:s*, s:s, s:s, s:s}", "EventName",
						entry->name, "EventCode",
						json_sprintf("0x%x", event->id), "Filter",
						event->kind == CATALOG_LEVEL ? "accum=1" : NULL,
						"BriefDescription", entry->description, "Unit", pmu,
						"Compat", catalog_chip(catalog)->name));
	}
	save(folder, catalog, topic, list);
}

static void write_metrics(const char *folder, const struct catalog *catalog)
{
	g_autoptr(json_t) list = json_array();

	for_each_item(const struct catalog_entry, entry, catalog_entries(catalog)) {
		g_autofree char *groups = g_strjoinv(";", (char **)entry->groups);
		g_autofree char *expression = perf_expression(catalog, entry, NULL);

		if (!expression)
			continue;
		json_array_append_new(list,
				      json_pack("{s:s, s:s, s:s, s:o*, s:s, s:s}", "MetricName",
						entry->name, "MetricExpr", expression,
						"MetricGroup", *groups ? groups : UNGROUPED,
						"ScaleUnit",
						*entry->unit ? json_sprintf("1%s", entry->unit) :
							       NULL,
						"BriefDescription", entry->description, "Compat",
						catalog_chip(catalog)->name));
	}
	save(folder, catalog, "metrics", list);
}

char *perf_expression(const struct catalog *catalog, const struct catalog_entry *entry,
		      GError **error)
{
	g_autoptr(Formula) formula = NULL;

	if (!entry->formula)
		return NULL;
	if (is_clashing_synonym(catalog, entry)) {
		set_error(error, "perf ignores letter case, so use %s", entry->formula);
		return NULL;
	}
	formula = formula_new(catalog, entry->name, error);
	return formula_print_perf(formula, error);
}

void write_perf_json(const char *folder, const GPtrArray *catalogs)
{
	for_each_item(const struct catalog, catalog, catalogs) {
		const struct amdgpu_perf_chip *chip = catalog_chip(catalog);

		for (unsigned int i = 0; i < chip->nr_blocks; i++)
			write_events(folder, catalog, &chip->blocks[i]);
		write_metrics(folder, catalog);
	}
}
