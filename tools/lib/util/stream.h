/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A file that is written row by row, and that must be whole after each. */
#ifndef UTIL_STREAM_H
#define UTIL_STREAM_H

#include <stdio.h>

#include "text.h"

/* @buffer is so large that a row leaves in one write. @cause is the errno of the first failure. */
struct stream {
	FILE *file;
	char *path;
	char *buffer;
	int cause;
};

bool stream_open(struct stream *stream, const char *folder, const char *name, GError **error);
/* The rest fail if any write has failed, and leave an @error that is set as it is. */
bool stream_flush(struct stream *stream, GError **error);
/* Writes at once, and leaves the buffer and the position alone. */
bool stream_write_at(struct stream *stream, const void *bytes, size_t size, off_t offset,
		     GError **error);
/* Also for a zeroed stream, or one that did not open. */
bool stream_close(struct stream *stream, GError **error);

#endif /* UTIL_STREAM_H */
