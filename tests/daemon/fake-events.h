/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* In place of users-events.c. It aborts if a session does what it must never do. */
#ifndef DAEMON_FAKE_EVENTS_H
#define DAEMON_FAKE_EVENTS_H

#include <users-session.h>

/* The only GPU that can be opened. */
#define FAKE_GPU 1

/**
 * struct fake_events - starts zeroed
 * @verdict: what the daemon answers
 * @verdict_after_read: if set, the next read makes this the verdict
 * @sync_error: what a sync gives
 * @is_admitted: access was proved, and the daemon has agreed
 * @is_unchecked: something was read that the daemon has not allowed since
 * @nr_open: how many events are open
 * @events: by descriptor; each counts its config1
 */
extern struct fake_events {
	int verdict;
	int verdict_after_read;
	int sync_error;
	bool is_admitted;
	bool is_unchecked;
	unsigned int nr_open;
	struct fake_event {
		uint64_t config[3];
		int leader;
		bool is_on;
	} events[USERS_MAX_EVENTS];
} fake;

#endif /* DAEMON_FAKE_EVENTS_H */
