// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdbool.h>
#include <zlib.h>

#include "table.h"

static char *read_text(const char *path)
{
	GString *text = g_string_new(NULL);
	gzFile file = gzopen(path, "r");
	char buffer[4096];
	int size;

	if (!file)
		g_error("%s: %s", path, g_strerror(errno));
	while ((size = gzread(file, buffer, sizeof(buffer))) > 0)
		g_string_append_len(text, buffer, size);
	if (gzclose(file) != Z_OK || size < 0)
		g_error("%s is damaged", path);
	return g_string_free(text, false);
}

GPtrArray *reference_rows(const char *name, unsigned int columns)
{
	g_autofree char *path = g_build_filename("tests/reference", name, NULL);
	g_autofree char *text = read_text(path);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

	for (unsigned int i = 0; lines[i]; i++) {
		char **fields;

		if (!i || lines[i][0] == '#')
			continue;
		fields = g_strsplit(lines[i], "\t", -1);
		if (g_strv_length(fields) != columns)
			g_error("%s:%u: not %u fields", path, i + 1, columns);
		g_ptr_array_add(rows, fields);
	}
	if (!rows->len)
		g_error("%s is empty", path);
	return rows;
}
