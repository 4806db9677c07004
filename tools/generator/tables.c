// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The outputs that are C: for the driver and for the catalog library. */
#include <stdlib.h>

#include "generator.h"

const struct catalog_entry *aliased_event(const struct catalog *catalog,
					  const struct catalog_entry *entry)
{
	return entry->block ? entry : catalog_summed_event(catalog, entry);
}

void print_string(FILE *out, const char *text)
{
	g_autofree char *escaped = text ? g_strescape(text, NULL) : NULL;

	if (text)
		fprintf(out, "\"%s\"", escaped);
	else
		fputs("NULL", out);
}

typedef void row_writer(FILE *out, const struct catalog *catalog,
			const struct catalog_entry *entry);

static char *rows_of(const struct catalog *catalog, row_writer *write_row)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for_each_item(const struct catalog_entry, entry, catalog_entries(catalog))
		write_row(out, catalog, entry);
	fclose(out);
	return text;
}

/* An array for each chip, which chips with the same rows share, and an index of those. */
static void write_tables(FILE *out, const GPtrArray *catalogs, const char *header,
			 const char *row_type, const char *index_type, row_writer *write_row)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
	g_autoptr(GString) index = g_string_new(NULL);

	fprintf(out, "// %s\n/* %s */\n#include %s\n", SPDX_TAG, GENERATED, header);
	for_each_item(const struct catalog, catalog, catalogs) {
		const char *chip = catalog_chip(catalog)->name;
		char *rows = rows_of(catalog, write_row);
		const char *name = g_hash_table_lookup(names, rows) ?: chip;

		if (name == chip)
			fprintf(out, "\nstatic const struct %s %s[] = {\n%s};\n", row_type, name,
				rows);
		g_hash_table_insert(names, rows, (char *)name);
		g_string_append_printf(index, "\t{ \"%1$s\", %2$s, ARRAY_SIZE(%2$s) },\n", chip,
				       name);
	}
	fprintf(out, "\nconst struct %1$s %1$ss[] = {\n%2$s\t{}\n};\n", index_type, index->str);
}

static void write_alias(FILE *out, const struct catalog *catalog, const struct catalog_entry *entry)
{
	const struct catalog_entry *event = aliased_event(catalog, entry);
	g_autofree char *name = g_ascii_strup(entry->name, -1);

	if (event)
		fprintf(out, "\t{ \"%s\", \"%s\", %u,%s%s%s%s%s },\n", event->block->name, name,
			event->id, event->per_wave || event->kind != CATALOG_EVENT ? "\n\t  " : " ",
			event->gated ? "AMDGPU_PERF_GATED" : "0",
			event->kind == CATALOG_LEVEL ? " | AMDGPU_PERF_LEVEL" : "",
			event->kind == CATALOG_ACCUMULATOR ? " | AMDGPU_PERF_ACCUMULATOR" : "",
			event->per_wave ? " | AMDGPU_PERF_PER_WAVE" : "");
}

void write_driver(FILE *out, const GPtrArray *catalogs)
{
	write_tables(out, catalogs, "\"catalog.h\"", "amdgpu_perf_alias", "amdgpu_perf_catalog",
		     write_alias);
}

static void write_definition(FILE *out, const struct catalog *catalog __maybe_unused,
			     const struct catalog_entry *entry)
{
	static const char *const kinds[CATALOG_METRIC + 1] = {
		[CATALOG_LEVEL] = "level",
		[CATALOG_ACCUMULATOR] = "accumulator",
	};
	g_autofree char *groups = g_strjoinv(",", (char **)entry->groups);
	g_autofree char *id = g_strdup_printf("%u", entry->id);
	const char *attributes[ATTRIBUTES] = {
		[ATTRIBUTE_NAME] = entry->name,
		[ATTRIBUTE_BLOCK] = entry->block ? entry->block->name : NULL,
		[ATTRIBUTE_EVENT] = entry->block ? id : NULL,
		[ATTRIBUTE_EXPR] = entry->formula,
		[ATTRIBUTE_DESCR] = entry->description,
		[ATTRIBUTE_UNIT] = *entry->unit ? entry->unit : NULL,
		[ATTRIBUTE_GROUP] = *groups ? groups : NULL,
		[ATTRIBUTE_GATED] = entry->block && !entry->gated ? "no" : NULL,
		[ATTRIBUTE_KIND] = kinds[entry->kind],
		[ATTRIBUTE_RATE] = entry->per_wave ? "wave" : NULL,
	};

	fputs("\t{ { ", out);
	for (unsigned int i = 0; i < ATTRIBUTES; i++) {
		print_string(out, attributes[i]);
		fputs(", ", out);
	}
	fputs("}, ", out);
	print_string(out, entry->file);
	fprintf(out, ", .line = %u },\n", entry->line);
}

void write_builtin(FILE *out, const GPtrArray *catalogs)
{
	write_tables(out, catalogs, "<catalog/definitions.h>", "definition", "catalog_builtin",
		     write_definition);
}
