/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * --allow-users. Three kinds of process share the work, so that no user can hold up the bridge:
 *
 *	the daemon	users.c: says from the census whether a session may go on
 *	a listener	users-listener.c: accepts connections, within limits
 *	a session	users-session.c: reads one client's requests, and holds its events
 *
 * Each session has a link to the daemon, which never reads what a user has written.
 */
#ifndef PERFD_USERS_H
#define PERFD_USERS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include <kfd/topology.h>

/* Of all users together. */
#define USERS_MAX_SESSIONS 512

/*
 * What a session sends on its link: may it have these events, or give out what it has just
 * read of them? The answer is an int, 0 or an errno. An errno is final, and may come unasked.
 */
struct users_question {
	char address[PCI_ADDRESS_SIZE];
	uint32_t nr_events;
};

/* Creates the socket, or without @allow removes one that was left. False if that fails. */
bool users_start(bool allow);
void users_stop(void);

/* users_serve() is due when this descriptor is readable, or at this time. */
int users_fd(void);
uint64_t users_deadline(void);
void users_serve(void);

/* The listener. It gets its socket from @daemon, and sends back each session's user and link. */
__attribute__((noreturn)) void users_listen(int daemon);

/*
 * users-owners.c: whether the census's latest look lets @uid count on a set of GPUs. Returns
 * 0, USERS_OTHER_USER, USERS_UNSURE, or EAGAIN if only a later look can speak for @until_ns.
 */
int users_judge(uid_t uid, uint64_t set, uint64_t until_ns, bool is_complete);

#endif /* PERFD_USERS_H */
