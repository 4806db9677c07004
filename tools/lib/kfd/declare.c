// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "declare.h"
#include "sysfs.h"

static void leave_record(enum declaration declaration)
{
	static unsigned int recorded;
	char name[sizeof(DECLARATION_PREFIX) + 8];
	int fd;

	if (__atomic_fetch_or(&recorded, 1U << declaration, __ATOMIC_RELAXED) >> declaration & 1)
		return;
	snprintf(name, sizeof(name), DECLARATION_PREFIX "%c", '0' + declaration);
	/* The C library of a container may be older than its wrapper. */
	fd = syscall(SYS_memfd_create, name, MFD_CLOEXEC);
	if (fd < 0)
		return;
	mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
	close(fd);
}

void declare_queues(enum declaration declaration)
{
	int saved = errno, fd;

	leave_record(declaration);
	if (declaration == DECLARED_OPEN) {
		utimensat(AT_FDCWD, KFD_DEVICE, NULL, 0);
	} else if (declaration != DECLARED_WORKER) {
		fd = open(KFD_DEVICE, O_RDONLY | O_CLOEXEC);
		if (fd >= 0)
			close(fd);
	}
	errno = saved;
}
