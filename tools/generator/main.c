// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdlib.h>
#include <string.h>

#include "generator.h"

static const struct {
	const char *name;
	void (*write)(FILE *out, const GPtrArray *catalogs);
} outputs[] = {
	{ "builtin", write_builtin },
	{ "driver", write_driver },
};

/* This program is what makes them. */
const struct catalog_builtin catalog_builtins[] = { {} };

static GHashTable *mistakes;

void report(const GError *error)
{
	if (g_hash_table_add(mistakes, g_strdup(error->message)))
		fprintf(stderr, "%s\n", error->message);
}

void mistake(const char *file, unsigned int line, const char *format, ...)
{
	g_autoptr(GError) error = NULL;
	va_list args;

	va_start(args, format);
	error = g_error_new_valist(TEXT_ERROR, 0, format, args);
	va_end(args);
	g_prefix_error(&error, "%s:%u: ", file, line);
	report(error);
}

static int generate(const char *path, void (*write)(FILE *out, const GPtrArray *catalogs))
{
	g_autoptr(Definitions) all = definitions_new(true);
	g_autoptr(GPtrArray) catalogs = NULL;
	g_autoptr(GError) error = NULL;
	g_autofree char *text = text_read_file(path, TEXT_MAX_BYTES, &error);
	const struct catalog *catalog;

	if (!text || !definitions_read_xml(all, path, text, &error)) {
		report(error);
		return EXIT_FAILURE;
	}
	catalogs = resolve(all);
	for_each_item(catalog, catalogs)
		check(catalog);
	if (g_hash_table_size(mistakes))
		return EXIT_FAILURE;
	write(stdout, catalogs);
	if (!fflush(stdout) && !ferror(stdout))
		return EXIT_SUCCESS;
	perror("generator: standard output");
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	mistakes = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; argc == 3 && i < ARRAY_SIZE(outputs); i++)
		if (!strcmp(argv[1], outputs[i].name))
			return generate(argv[2], outputs[i].write);

	fputs("usage: generator OUTPUT CATALOG.xml\nOUTPUT is one of:", stderr);
	for (size_t i = 0; i < ARRAY_SIZE(outputs); i++)
		fprintf(stderr, " %s", outputs[i].name);
	fputc('\n', stderr);
	return 2;
}
