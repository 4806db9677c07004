// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdlib.h>
#include <string.h>

#include "generator.h"

/* Each writes to standard output, or into a folder. @convert reads a file beside the catalog. */
static const struct output {
	const char *name;
	void (*write)(FILE *out, const GPtrArray *catalogs);
	void (*fill)(const char *folder, const GPtrArray *catalogs);
	void (*convert)(FILE *out, const GPtrArray *catalogs, const char *source_folder);
} outputs[] = {
	{ "builtin", .write = write_builtin },	   { "driver", .write = write_driver },
	{ "libpfm4", .write = write_libpfm4 },	   { "perf-json", .fill = write_perf_json },
	{ "reference", .write = write_reference }, { "rules", .convert = write_rules },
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

static int generate(const struct output *output, const char *path, const char *folder)
{
	g_autoptr(Definitions) all = definitions_new(true);
	g_autoptr(GPtrArray) catalogs = NULL;
	g_autoptr(GError) error = NULL;
	g_autofree char *source_folder = g_path_get_dirname(path);
	g_autofree char *text = text_read_file(path, TEXT_MAX_BYTES, &error);

	if (!text || !definitions_read_xml(all, path, text, &error)) {
		report(error);
		return EXIT_FAILURE;
	}
	catalogs = resolve(all);
	for_each_item(const struct catalog, catalog, catalogs)
		check(catalog);
	if (g_hash_table_size(mistakes))
		return EXIT_FAILURE;
	if (folder)
		output->fill(folder, catalogs);
	else if (output->convert)
		output->convert(stdout, catalogs, source_folder);
	else
		output->write(stdout, catalogs);
	if (fflush(stdout) || ferror(stdout)) {
		perror("generator: standard output");
		return EXIT_FAILURE;
	}
	return g_hash_table_size(mistakes) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	mistakes = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; i < ARRAY_SIZE(outputs); i++)
		if (argc == (outputs[i].fill ? 4 : 3) && !strcmp(argv[1], outputs[i].name))
			return generate(&outputs[i], argv[2], argv[3]);

	for (size_t i = 0; i < ARRAY_SIZE(outputs); i++)
		fprintf(stderr, "%-6s generator %s CATALOG.xml%s\n",
			i ? "" : "usage:", outputs[i].name, outputs[i].fill ? " FOLDER" : "");
	return 2;
}
