// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * For LD_PRELOAD: adds a byte to $ALLOCATIONS, by default /run/allocations, for each
 * allocation, the C library's too. The byte is the first letter of the function.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

/* A worker closes the descriptors that it inherits, so none is kept. */
static void note(char letter)
{
	int saved = errno;
	int fd = open(getenv("ALLOCATIONS") ?: "/run/allocations",
		      O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);

	if (write(fd, &letter, 1) != 1)
		abort();
	close(fd);
	errno = saved;
}

void *malloc(size_t size)
{
	note('m');
	return libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	note('c');
	return libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
	note('r');
	return libc_realloc(memory, size);
}
