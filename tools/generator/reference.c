// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The reference of all events and metrics, as reStructuredText. */
#include <string.h>

#include "generator.h"

static void heading(FILE *out, char rule, const char *text)
{
	g_autofree char *line = g_strnfill(strlen(text), rule);

	fprintf(out, "\n%s\n%s\n", text, line);
}

static void write_entry(FILE *out, const struct catalog_entry *entry)
{
	fprintf(out, "\n``%s``\n   ", entry->name);
	for (const char *c = entry->description; *c; c++)
		fprintf(out, "%s%c", strchr("\\*`|_", *c) ? "\\" : "", *c);
	fputs("\n\n", out);
}

static void write_event(FILE *out, const struct catalog_entry *entry)
{
	static const char *const kinds[] = {
		[CATALOG_EVENT] = "",
		[CATALOG_LEVEL] = ", a level (takes two counters)",
		[CATALOG_ACCUMULATOR] = ", only in a group after a level",
	};

	write_entry(out, entry);
	fprintf(out, "   Id %u%s%s.\n", entry->id, kinds[entry->kind],
		entry->gated ? ", gated" : "");
}

static void write_block(FILE *out, const struct catalog *catalog,
			const struct amdgpu_perf_block *block)
{
	g_autofree char *title = g_strdup_printf("%s events of %s", block->name,
						 catalog_chip(catalog)->name);
	g_autofree char *pmu = catalog_pmu_name(block);

	heading(out, '~', title);
	fprintf(out, "\nThe PMU is ``%s``. It has %u counters and takes ids up to %u.\n", pmu,
		block->nr_slots, block->max_event);
	for_each_item(const struct catalog_entry, entry, catalog_entries(catalog))
		if (entry->block == block)
			write_event(out, entry);
}

static void write_metric(FILE *out, const struct catalog *catalog,
			 const struct catalog_entry *entry)
{
	g_autofree char *groups = g_strjoinv(", ", (char **)entry->groups);
	g_autoptr(GError) error = NULL;
	g_autofree char *expression = perf_expression(catalog, entry, &error);

	write_entry(out, entry);
	fprintf(out, "   :Formula: ``%s``\n", entry->formula);
	if (*entry->unit)
		fprintf(out, "   :Unit: %s\n", entry->unit);
	fprintf(out, "   :Groups: %s\n", *groups ? groups : UNGROUPED " (in perf)");
	if (!expression)
		fprintf(out, "   :Not in perf: %s\n", error->message);
}

void write_reference(FILE *out, const GPtrArray *catalogs)
{
	fprintf(out, ".. %s\n.. %s\n", SPDX_TAG, GENERATED);
	heading(out, '=', "Events and metrics of each chip");
	fputs("\nA gated event counts only the work of queues that are open for counting.\n"
	      "\n.. contents::\n   :depth: 2\n",
	      out);
	for_each_item(const struct catalog, catalog, catalogs) {
		const struct amdgpu_perf_chip *chip = catalog_chip(catalog);
		g_autofree char *title = g_strdup_printf("%s: %s", chip->name, chip->products);
		g_autofree char *metrics = g_strdup_printf("Metrics of %s", chip->name);

		heading(out, '-', title);
		for (unsigned int i = 0; i < chip->nr_blocks; i++)
			write_block(out, catalog, &chip->blocks[i]);
		heading(out, '~', metrics);
		for_each_item(const struct catalog_entry, entry, catalog_entries(catalog))
			if (entry->formula)
				write_metric(out, catalog, entry);
	}
}
