// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "image.h"
#include "runtime.h"
#include "tool.h"

#define FILE_SCHEME "file://"

/* The runtime's name for an image in a file is file://PATH or file://PATH#offset=N&size=N. */
static int open_origin(hsa_handle code, off_t *offset)
{
	char uri[PATH_MAX] = "", *from = uri + strlen(FILE_SCHEME), *to = uri;
	uint32_t length;

	if (rocr.loader.code_info(code, HSA_CODE_URI_LENGTH, &length) || length >= sizeof(uri) ||
	    rocr.loader.code_info(code, HSA_CODE_URI, uri) ||
	    strncmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)))
		return -1;
	while (*from && *from != '#') {
		if (from[0] == '%' && from[1] && from[2]) {
			*to++ = strtoul((char[]){ from[1], from[2], 0 }, NULL, 16);
			from += 3;
		} else {
			*to++ = *from++;
		}
	}
	*to = 0;
	from = strstr(from, "offset=");
	*offset = from ? strtoll(from + strlen("offset="), NULL, 0) : 0;
	return open(uri, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* Libraries load hundreds of megabytes that never run. A mapping of them costs no memory. */
static bool map_origin(struct image *image, hsa_handle code, const char *loaded, size_t size)
{
	char start[4096], *mapping = MAP_FAILED;
	ssize_t compared = size < sizeof(start) ? size : sizeof(start);
	off_t offset, skipped;
	int fd = open_origin(code, &offset);

	if (fd < 0)
		return false;
	skipped = offset % getpagesize();
	if (pread(fd, start, compared, offset) == compared && !memcmp(start, loaded, compared))
		mapping = mmap(NULL, skipped + size, PROT_READ, MAP_PRIVATE, fd, offset - skipped);
	close(fd);
	if (mapping == MAP_FAILED)
		return false;
	*image = (struct image){ mapping + skipped, size, mapping };
	return true;
}

void image_keep(struct image *image, hsa_handle code)
{
	const char *loaded = NULL;
	uint64_t size = 0;

	*image = (struct image){};
	if (rocr.loader.code_info(code, HSA_CODE_MEMORY, &loaded) ||
	    rocr.loader.code_info(code, HSA_CODE_MEMORY_SIZE, &size) || !loaded || !size ||
	    map_origin(image, code, loaded, size))
		return;
	image->bytes = malloc(size);
	if (image->bytes) {
		memcpy(image->bytes, loaded, size);
		image->size = size;
	}
}

/* If a mapped file has become shorter, write() fails where our own access would crash. */
static bool write_image(const struct image *image, int fd)
{
	struct rlimit limit;

	/* Past that limit, SIGXFSZ would end the application. */
	if (getrlimit(RLIMIT_FSIZE, &limit) || image->size > limit.rlim_cur)
		return false;
	for (size_t done = 0; done < image->size;) {
		ssize_t written = write(fd, image->bytes + done, image->size - done);

		if (written <= 0)
			return false;
		done += written;
	}
	return true;
}

uint32_t image_send(struct image *image)
{
	struct record_code_object message = { .type = RECORD_CODE_OBJECT, .size = image->size };
	/* The C library of a container may be older than its wrapper. */
	int fd = image->size ? syscall(SYS_memfd_create, "code-object", MFD_CLOEXEC) : -1;
	uint32_t id = 0;

	if (fd >= 0) {
		if (write_image(image, fd))
			id = tool_ask(&message, sizeof(message), fd).id;
		close(fd);
	}
	image_drop(image);
	return id;
}

void image_drop(struct image *image)
{
	if (image->mapping)
		munmap(image->mapping, image->bytes - image->mapping + image->size);
	else
		free(image->bytes);
	*image = (struct image){};
}
