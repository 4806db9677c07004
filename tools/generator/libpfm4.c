// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libpfm4's lib/events/amdgpu_events.h: a table for each block of each chip. */
#include "generator.h"

static unsigned int write_events(FILE *out, const struct catalog *catalog,
				 const struct amdgpu_perf_block *block, const char *table)
{
	unsigned int count = 0;

	for_each_item(const struct catalog_entry, entry, catalog_entries(catalog)) {
		const struct catalog_entry *event = aliased_event(catalog, entry);

		if (!event || event->block != block)
			continue;
		if (!count++)
			fprintf(out, "\nstatic const struct amdgpu_event %s[] = {\n", table);
		fprintf(out, "\t{ .name = \"%s\",\n\t  .desc = ", entry->name);
		print_string(out, entry->description);
		fprintf(out, ",\n\t  .code = 0x%llx,\n\t},\n",
			event->id | (event->kind == CATALOG_LEVEL ? AMDGPU_PERF_CONFIG_ACCUM : 0));
	}
	if (count)
		fputs("};\n", out);
	return count;
}

static void write_block(FILE *out, GString *index, const struct catalog *catalog,
			const struct amdgpu_perf_block *block)
{
	const struct amdgpu_perf_chip *chip = catalog_chip(catalog);
	g_autofree char *lower = g_ascii_strdown(block->name, -1);
	g_autofree char *table = g_strdup_printf("amdgpu_%s_%s_pe", chip->name, lower);
	unsigned int count = write_events(out, catalog, block, table);

	if (count)
		g_string_append_printf(
			index,
			"\t{ \"%s\", \"%s\", \"AMD GPU %s (%s) %s\", %u,\n\t  %s%s%s, %s, %u },\n",
			chip->name, lower, chip->name, chip->products, block->name, block->nr_slots,
			"AMDGPU_XCC | AMDGPU_INST",
			block->scope >= AMDGPU_PERF_PER_SE ? " | AMDGPU_SE" : "",
			block->scope >= AMDGPU_PERF_PER_SA ? " | AMDGPU_SA" : "", table, count);
}

void write_libpfm4(FILE *out, const GPtrArray *catalogs)
{
	g_autoptr(GString) index = g_string_new(NULL);

	fprintf(out, "/* %s */\n/* %s */\n", SPDX_TAG, GENERATED);
	for_each_item(const struct catalog, catalog, catalogs)
		for (unsigned int i = 0; i < catalog_chip(catalog)->nr_blocks; i++)
			write_block(out, index, catalog, &catalog_chip(catalog)->blocks[i]);
	fprintf(out, "\nstatic const struct amdgpu_table amdgpu_tables[] = {\n%s};\n", index->str);
}
