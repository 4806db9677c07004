// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What --definitions reads: ROCm's XML and rocprofiler-sdk's counter YAML. */
#include <catalog/definitions.h>
#include <string.h>
#include <util/text.h>

#include "fuzz.h"

/* A file can include this one's neighbours. */
#define PATH "tests/fuzz/seeds/definitions/input"

/* So that no input makes the reader open a file outside the seeds. */
static bool includes_elsewhere(const char *text)
{
	for (const char *at = text; (at = strstr(at, "#include")); at++)
		if (at[strcspn(at, "/\n")] == '/')
			return true;
	return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = text_decode(PATH, (const char *)data, size, NULL);
	g_autoptr(Definitions) all = definitions_new(false);
	g_autoptr(Catalog) catalog = NULL;
	g_autoptr(GError) error = NULL;
	const GPtrArray *notes;

	if (!text || includes_elsewhere(text))
		return 0;
	if (!definitions_read(all, PATH, text, &error)) {
		g_assert(g_str_has_prefix(error->message, "tests/fuzz/seeds/definitions/"));
		g_assert(g_utf8_validate(error->message, -1, NULL));
		return 0;
	}
	/* This chip has the fewest built-in entries, and takes its family's section too. */
	catalog = catalog_new(catalog_find_chip("gfx900", NULL));
	catalog_add_definitions(catalog, g_steal_pointer(&all));
	notes = catalog_notes(catalog);
	for (unsigned int i = 0; i < notes->len; i++)
		g_assert(g_utf8_validate(notes->pdata[i], -1, NULL));
	return 0;
}
