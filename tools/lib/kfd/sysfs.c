// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sysfs.h"

bool read_text(char *text, size_t size, const char *path_format, ...)
{
	char path[PATH_MAX];
	ssize_t length;
	va_list args;
	int fd;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);

	*text = '\0';
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, text, size - 1);
	close(fd);
	if (length <= 0)
		return false;
	text[length - (text[length - 1] == '\n')] = '\0';
	return true;
}

void visit_numbers_in(const char *folder, void (*found)(unsigned int number, void *data),
		      void *data)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct dirent64 buffer[16], *entry;
	long size;

	if (fd < 0)
		return;
	while ((size = syscall(SYS_getdents64, fd, buffer, sizeof(buffer))) > 0) {
		for (long at = 0; at < size; at += entry->d_reclen) {
			entry = (struct dirent64 *)((char *)buffer + at);
			if (isdigit((unsigned char)*entry->d_name))
				found(strtoul(entry->d_name, NULL, 10), data);
		}
	}
	close(fd);
}

void copy_process_name(char *name, size_t size, const char *raw)
{
	snprintf(name, size, "%s", raw);
	for (; *name; name++)
		if (*name < ' ' || *name > '~')
			*name = '?';
}

void read_process_name(char *name, size_t size, int pid)
{
	char raw[32];

	read_text(raw, sizeof(raw), "/proc/%d/comm", pid);
	copy_process_name(name, size, raw);
}
