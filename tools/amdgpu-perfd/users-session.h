/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One user's connection, and the events that are held for it. */
#ifndef PERFD_USERS_SESSION_H
#define PERFD_USERS_SESSION_H

#include <users/protocol.h>

#include "users.h"

/* A dispatch of amdgpu-perf record takes five. More than this many in a second are delayed. */
#define SESSION_REQUESTS_PER_SECOND 20000

/* @size is the size of the group that it leads, or 0. */
struct session_event {
	int fd;
	int32_t pass;
	unsigned int size;
};

/**
 * struct session - starts zeroed but for @link
 * @link: to the daemon
 * @error: why it has ended, or 0
 * @gpu: the number of its GPU
 * @question: that GPU's address, and how many events it may have; none before USERS_HELLO
 * @paid_ns: by when its requests so far were within the rate
 * @leader: the index of the event that leads the latest group
 * @nr_events: how many are open
 * @events: those
 */
struct session {
	int link;
	int error;
	unsigned int gpu;
	struct users_question question;
	uint64_t paid_ns;
	unsigned int leader;
	unsigned int nr_events;
	struct session_event events[USERS_MAX_EVENTS];
};

/* Serves a client until either is done, and closes @link. The caller handles SIGALRM. */
void session_serve(int client, int link);

/* Answers a message of any @size, of which @request has the start. An error ends the session. */
void session_handle(struct session *session, const struct users_request *request, size_t size,
		    const int fds[USERS_NR_FDS], struct users_reply *reply);
/* Closes its events. From then on every request gets @error. */
void session_end(struct session *session, int error);
/* Counts a request, and returns how long it has to wait. */
uint64_t session_delay_ns(struct session *session, uint64_t now);

/*
 * Closing a file that a user has sent can wait for as long as they like, as a lingering socket
 * does. While this is on, SIGALRM keeps interrupting such waits.
 */
void cut_waits_short(bool on);

/* users-events.c: what a session needs of the system. Each returns 0 or an errno. */

/* Finds the GPU's address, if @fds prove that their sender can use it. */
int events_check_access(unsigned int gpu, const int fds[USERS_NR_FDS],
			char address[PCI_ADDRESS_SIZE]);
/* Asks the daemon. Its answer holds for all that was read before the call. */
int events_ask(const struct session *session);
/* @block is a plain word. With a @leader of -1 the event leads a new group. */
int events_open(const struct session *session, const char *block, const uint64_t config[3],
		int leader, int *fd);
int events_switch(int leader, bool on);
int events_sync(unsigned int gpu);
int events_read(int leader, uint64_t *words, unsigned int nr_words);
void events_close(int fd);

#endif /* PERFD_USERS_SESSION_H */
