/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One process that has KFD open, as sysfs and procfs show it. */
#ifndef PERFD_CLIENT_H
#define PERFD_CLIENT_H

#include <kfd/process.h>

#include "watch.h"

/**
 * struct client - what the census knows of a process
 * @next: in the census's list
 * @pid: its id
 * @name: its command name, if it lived long enough
 * @inode: of its directory in KFD_CLIENTS, once that has been seen
 * @found_ns: when the census first heard of it
 * @declared: what it has said of its queues
 * @events: WATCH_* events since it was last looked at alive
 * @is_witnessed: it was alive at some time during this census
 * @is_listed: its directory is there, or it is too new to tell
 * @is_dead: it has exited, or is exiting
 * @is_settled: its exit has been accounted for; the entry stays while the directory does
 * @is_logged: the log has named it
 * @is_stale: its queues must be read again even if their directory looks the same
 * @queues: the stamp of that directory
 * @change: what the latest look found of it
 * @gpus: where it has compute queues
 * @previous_gpus: where it had at the look before
 * @had_queues: it has ever been seen with one
 * @early: GPUs on which it had queues that the ioctl gate did not open
 */
struct client {
	struct client *next;
	pid_t pid;
	char name[16];
	ino_t inode;
	uint64_t found_ns;
	enum declaration declared;
	unsigned int events;
	bool is_witnessed;
	bool is_listed;
	bool is_dead;
	bool is_settled;
	bool is_logged;
	bool is_stale;
	struct stamp queues;
	enum change change;
	uint64_t gpus;
	uint64_t previous_gpus;
	bool had_queues;
	uint64_t early;
};

/* Finds out where its queues are now, whether it lives, and what it has declared. */
void client_look(struct client *client);

/* Forgets which KFD ids belong to which entries of gpus[]. */
void client_forget_gpus(void);

#endif /* PERFD_CLIENT_H */
