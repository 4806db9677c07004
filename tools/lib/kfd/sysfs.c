// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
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
