/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Users' text files, and errors that name a place in one. */
#ifndef UTIL_TEXT_H
#define UTIL_TEXT_H

#include <glib.h>
#include <stdbool.h>
#include <util/array.h>
#include <util/util.h>

#define TEXT_MAX_BYTES (16 << 20)

#define TEXT_ERROR g_quark_from_static_string("text-error")

/* Sets @error and returns false. */
bool set_error(GError **error, const char *format, ...) __printf(2, 3);

/* Adds to a list of strings that owns them, unless it is there. Returns whether it is new. */
bool add_note(GPtrArray *notes, const char *format, ...) __printf(2, 3);

/* A copy of @text, made valid UTF-8, that lives as long as @strings. NULL gives NULL. */
const char *keep_text(GStringChunk *strings, const char *text);

/* Sets @error to "FILE:LINE: cause", or "FILE: cause" for line 0, and returns false. */
bool text_error(GError **error, const char *file, unsigned int line, const char *format, ...)
	__printf(4, 5);

/*
 * Both return valid UTF-8 with "\n" line ends and no byte order mark, to be
 * g_free()d. They take UTF-8, and UTF-16 that has a mark. @path may be a pipe.
 */
char *text_read_file(const char *path, size_t max_bytes, GError **error);
char *text_decode(const char *name, const char *bytes, size_t size, GError **error);

#endif /* UTIL_TEXT_H */
