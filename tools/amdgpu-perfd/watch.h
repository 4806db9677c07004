/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Ways to notice what KFD's clients do between two looks at them. */
#ifndef PERFD_WATCH_H
#define PERFD_WATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* What a process did to /dev/kfd; see kfd/declare.h. */
#define WATCH_OPENED	(1U << 0)
#define WATCH_CLOSED	(1U << 1)
#define WATCH_GOOD_NEWS (1U << 2)
#define WATCH_BAD_NEWS	(1U << 3)

/* Returns a descriptor that watches /dev/kfd, or -1. */
int watch_open(void);

/* Also watches the node that a process sees, which is another if it is in a container. */
void watch_process(int fd, pid_t pid);

/* Returns whether there was anything. A pid of 0 says that events were lost. */
bool watch_drain(int fd, void (*handle)(pid_t pid, unsigned int events));

/*
 * Once a directory of sysfs has been given a timestamp, the kernel renews it
 * whenever an entry comes or goes. That shows an entry that did both.
 */
struct stamp {
	bool is_kept;
	uint64_t modified_ns;
	nlink_t links;
};

enum change {
	UNCHANGED,
	/* Or it is not known to be unchanged. */
	CHANGED,
	/* It has as many subdirectories as before, so one came and one went. */
	CHANGED_AND_BACK,
};

/* Compares the directory with *@stamp, which starts zeroed, and updates that. */
enum change watch_directory(const char *path, struct stamp *stamp);

#endif /* PERFD_WATCH_H */
