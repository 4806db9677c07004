// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "text.h"

bool set_error(GError **error, const char *format, ...)
{
	va_list args;

	if (!error)
		return false;
	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(TEXT_ERROR, 0, format, args));
	va_end(args);
	return false;
}

bool add_note(GPtrArray *notes, const char *format, ...)
{
	g_autofree char *text = NULL, *note = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	note = g_utf8_make_valid(text, -1);
	if (g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
		return false;
	g_ptr_array_add(notes, g_steal_pointer(&note));
	return true;
}

const char *keep_text(GStringChunk *strings, const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? g_string_chunk_insert_const(strings, valid) : NULL;
}

bool text_error(GError **error, const char *file, unsigned int line, const char *format, ...)
{
	g_autofree char *cause = NULL;
	va_list args;

	va_start(args, format);
	cause = g_strdup_vprintf(format, args);
	va_end(args);
	return line ? set_error(error, "%s:%u: %s", file, line, cause) :
		      set_error(error, "%s: %s", file, cause);
}

static gboolean starts_with(const char *bytes, size_t size, const char *mark)
{
	return size >= strlen(mark) && !memcmp(bytes, mark, strlen(mark));
}

char *text_decode(const char *name, const char *bytes, size_t size, GError **error)
{
	g_autofree char *converted = NULL;
	unsigned int line = 1;
	const char *end;
	gboolean valid;
	GString *text;

	if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff")) {
		converted = g_convert(bytes, size, "UTF-8", "UTF-16", NULL, &size, NULL);
		if (!converted) {
			text_error(error, name, 0, "starts like UTF-16 text, but is not");
			return NULL;
		}
		bytes = converted;
	} else if (starts_with(bytes, size, "\xef\xbb\xbf")) {
		bytes += 3;
		size -= 3;
	}

	valid = g_utf8_validate_len(bytes, size, &end);
	text = g_string_sized_new(size);
	for (const char *c = bytes; c < end; c++) {
		if (*c == '\r' && c + 1 < end && c[1] == '\n')
			continue;
		line += *c == '\r' || *c == '\n';
		g_string_append_c(text, *c == '\r' ? '\n' : *c);
	}
	if (!valid)
		text_error(error, name, line, "byte 0x%02x is not text; save the file as UTF-8",
			   (unsigned char)*end);
	return g_string_free(text, !valid);
}

char *text_read_file(const char *path, size_t max_bytes, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	FILE *file = fopen(path, "re");
	char chunk[BUFSIZ];
	int cause = errno;
	size_t size;

	if (file) {
		while (bytes->len <= max_bytes && (size = fread(chunk, 1, sizeof(chunk), file)))
			g_string_append_len(bytes, chunk, size);
		cause = ferror(file) ? errno : 0;
		fclose(file);
	}
	if (cause)
		text_error(error, path, 0, "%s", g_strerror(cause));
	else if (bytes->len > max_bytes)
		text_error(error, path, 0, "larger than the limit of %zu KiB", max_bytes >> 10);
	else
		return text_decode(path, bytes->str, bytes->len, error);
	return NULL;
}
