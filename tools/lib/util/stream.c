// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "stream.h"

#define BUFFER_BYTES (1 << 20)

static bool fail(struct stream *stream, GError **error)
{
	stream->cause = stream->cause ?: errno;
	return error && !*error &&
	       text_error(error, stream->path, 0, "%s", g_strerror(stream->cause));
}

bool stream_open(struct stream *stream, const char *folder, const char *name, GError **error)
{
	stream->path = g_build_filename(folder, name, NULL);
	stream->file = fopen(stream->path, "we");
	if (!stream->file)
		return fail(stream, error);
	stream->buffer = g_malloc(BUFFER_BYTES);
	setvbuf(stream->file, stream->buffer, _IOFBF, BUFFER_BYTES);
	return true;
}

bool stream_flush(struct stream *stream, GError **error)
{
	if (!stream->cause && !ferror(stream->file) && !fflush(stream->file))
		return true;
	/* What was written after a failure would follow half a row. */
	__fpurge(stream->file);
	return fail(stream, error);
}

bool stream_write_at(struct stream *stream, const void *bytes, size_t size, off_t offset,
		     GError **error)
{
	/* A short write sets no errno. */
	errno = ENOSPC;
	return (!stream->cause &&
		pwrite(fileno(stream->file), bytes, size, offset) == (ssize_t)size) ||
	       fail(stream, error);
}

bool stream_close(struct stream *stream, GError **error)
{
	bool ok = !stream->file || stream_flush(stream, error);

	if (stream->file && fclose(stream->file))
		ok = fail(stream, error);
	g_free(stream->buffer);
	g_free(stream->path);
	return ok;
}
