// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the project's own definitions must meet, beyond being readable. */
#include <string.h>

#include "generator.h"

#define complain(entry, format, ...) \
	mistake((entry)->file, (entry)->line, "%s: " format, (entry)->name, ##__VA_ARGS__)

bool is_clashing_synonym(const struct catalog *catalog, const struct catalog_entry *entry)
{
	return entry->formula && expr_is_name(entry->formula) &&
	       catalog_get_any_case(catalog, entry->name)->next;
}

/* Neither perf nor libpfm4 tells such names apart. */
static void check_case(const struct catalog *catalog, const struct catalog_entry *entry)
{
	for (const GSList *link = catalog_get_any_case(catalog, entry->name); link->data != entry;
	     link = link->next) {
		const struct catalog_entry *other = link->data;

		if (is_clashing_synonym(catalog, entry) == is_clashing_synonym(catalog, other))
			complain(entry, "differs only in case from %s at %s:%u", other->name,
				 other->file, other->line);
	}
}

static void check_event(const struct catalog *catalog, const struct catalog_entry *entry)
{
	const struct amdgpu_perf_block *block = entry->block;
	const struct catalog_entry *first = catalog_event_by_id(catalog, block, entry->id);
	bool accumulates = block->accumulator && entry->id == block->accumulator;

	if (first->kind != entry->kind || first->gated != entry->gated ||
	    first->per_wave != entry->per_wave)
		complain(entry, "has the id of %s, but another kind, rate or gating", first->name);
	if (accumulates ?
		    entry->kind != CATALOG_ACCUMULATOR :
		    entry->kind == CATALOG_ACCUMULATOR && g_str_has_suffix(entry->name, "_HIRES"))
		complain(entry, "the driver has %u as the accumulator of %s on %s",
			 block->accumulator, block->name, catalog_chip(catalog)->name);
}

static void check_metric(const struct catalog *catalog, const struct catalog_entry *entry)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Formula) formula = formula_new(catalog, entry->name, &error);
	g_autoptr(GArray) counters = NULL;

	if (!formula) {
		report(error);
		return;
	}
	counters = formula_counters(formula, &(struct formula_gpu){}, &error);
	if (!counters)
		complain(entry, "%s", error->message);
	if (!*entry->unit && !expr_reduced_counter(formula->root))
		complain(entry, "has no unit");
	for (const char *const *group = entry->groups; *group; group++)
		if (!expr_is_name(*group) || catalog_get_any_case(catalog, *group))
			complain(entry, "the group \"%s\" needs a name, and one of its own",
				 *group);
}

void check(const struct catalog *catalog)
{
	for_each_item(const struct catalog_entry, entry, catalog_entries(catalog)) {
		if (!*entry->description)
			complain(entry, "has no description");
		check_case(catalog, entry);
		if (entry->formula)
			check_metric(catalog, entry);
		else
			check_event(catalog, entry);
	}
}
