// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <glib.h>
#include <stdbool.h>
#include <zlib.h>

#include "gzip.h"

/*
 * A dump that repeats a very long kernel name on each line shrinks to about 1/150 of its size.
 * A file that is made to fill the memory shrinks to 1/1000.
 */
#define FREE_MIB  16
#define MAX_RATIO 300
#define TOO_LARGE                                                              \
	"unpacks to more than " G_STRINGIFY(FREE_MIB) " MiB and " G_STRINGIFY( \
		MAX_RATIO) " times its size; if it is a dump, unpack it first"

/* Added to zlib's window size, this asks for gzip's header and checksum. */
#define GZIP_FORMAT 16

/**
 * struct gzip - a file being unpacked
 * @packed: the file
 * @fault: see gzip_open()
 * @stream: zlib's state
 * @complete: the last byte read was the end of a packed part; "cat" may have joined several
 * @nr_packed: bytes read so far
 * @nr_unpacked: bytes that they gave
 * @buffer: of packed bytes
 */
struct gzip {
	FILE *packed;
	const char **fault;
	z_stream stream;
	bool complete;
	guint64 nr_packed;
	guint64 nr_unpacked;
	unsigned char buffer[BUFSIZ];
};

static ssize_t fail(struct gzip *gzip, const char *fault)
{
	*gzip->fault = ferror(gzip->packed) ? NULL : fault;
	return -1;
}

static ssize_t gzip_read(void *cookie, char *bytes, size_t size)
{
	struct gzip *gzip = cookie;
	z_stream *stream = &gzip->stream;

	stream->next_out = (unsigned char *)bytes;
	stream->avail_out = size;
	while (stream->avail_out == size) {
		int status;

		if (!stream->avail_in) {
			stream->next_in = gzip->buffer;
			stream->avail_in = fread(gzip->buffer, 1, BUFSIZ, gzip->packed);
			gzip->nr_packed += stream->avail_in;
		}
		if (gzip->complete && !stream->avail_in)
			return ferror(gzip->packed) ? -1 : 0;
		if (gzip->complete)
			inflateReset(stream);
		status = inflate(stream, Z_NO_FLUSH);
		gzip->complete = status == Z_STREAM_END;
		if (status != Z_OK && !gzip->complete)
			return fail(gzip, status == Z_BUF_ERROR ? "the gzip file is cut short" :
								  "the gzip file is damaged");
	}
	gzip->nr_unpacked += size - stream->avail_out;
	if (gzip->nr_unpacked > MAX(FREE_MIB << 20, gzip->nr_packed * MAX_RATIO))
		return fail(gzip, TOO_LARGE);
	return size - stream->avail_out;
}

static int gzip_close(void *cookie)
{
	g_autofree struct gzip *gzip = cookie;

	inflateEnd(&gzip->stream);
	return fclose(gzip->packed);
}

FILE *gzip_open(FILE *packed, const char **fault)
{
	static const cookie_io_functions_t functions = { .read = gzip_read, .close = gzip_close };
	struct gzip *gzip = g_new0(struct gzip, 1);
	FILE *unpacked = fopencookie(gzip, "r", functions);

	gzip->packed = packed;
	gzip->fault = fault;
	if (!unpacked || inflateInit2(&gzip->stream, MAX_WBITS + GZIP_FORMAT) != Z_OK)
		g_error("out of memory");
	return unpacked;
}
