// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A packed file. The input is read as one, and it must come back unchanged once it is packed. */
#include <util/gzip.h>
#include <zlib.h>

#include "reports.h"

/* The unpacked bytes, or NULL. */
static GString *unpack(const char *path)
{
	const char *fault = NULL;
	FILE *file = gzip_open(fopen(path, "re"), &fault);
	GString *bytes = g_string_new(NULL);
	char chunk[BUFSIZ];
	size_t size;

	while ((size = fread(chunk, 1, sizeof(chunk), file)))
		g_string_append_len(bytes, chunk, size);
	g_assert(!ferror(file) == !fault);
	fclose(file);
	if (!fault)
		return bytes;
	g_string_free(bytes, true);
	return NULL;
}

/* Adds a packed part to the file. */
static void pack(const char *path, const uint8_t *data, size_t size)
{
	gzFile file = gzopen(path, "ab1");

	g_assert(gzwrite(file, data, size) == (int)size && gzclose(file) == Z_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = file_of(data, size);
	g_autoptr(GString) again = NULL, cut = NULL;
	size_t first = size ? data[0] % size : 0;
	GString *as_is = unpack(path);

	if (as_is)
		g_string_free(as_is, true);
	path = file_of(data, 0);
	pack(path, data, first);
	pack(path, data + first, size - first);
	again = unpack(path);
	g_assert(again && again->len == size && !memcmp(again->str, data, size));

	/* A file that is cut gives an error, or at the end of a part what came before. */
	g_assert(!truncate(path, size % 39 + 1));
	cut = unpack(path);
	g_assert(!cut || (cut->len <= size && !memcmp(cut->str, data, cut->len)));
	return 0;
}
