/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * How ordinary users count through amdgpu-perfd --allow-users. The daemon holds the events,
 * since a user who had their descriptors could go on reading when another user has arrived.
 *
 * A connection counts on one GPU. Each request gets one reply. A reply with an error is the
 * last, and may come unasked. A client that shuts its end down gets the end of the file once
 * its events are closed.
 */
#ifndef USERS_PROTOCOL_H
#define USERS_PROTOCOL_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <status/status.h>

/* SOCK_SEQPACKET. */
#define USERS_SOCKET  GPU_STATUS_DIR "/users.socket"
#define USERS_VERSION 1

/* What one user can have: connections, and over all of them, events on one GPU. */
#define USERS_MAX_CONNECTIONS 64
#define USERS_MAX_EVENTS      3072

/* These errors have a meaning of their own. EPROTO is for a malformed request. */
#define USERS_OTHER_USER EUSERS
#define USERS_UNSURE	 ENODATA
#define USERS_NO_ACCESS	 ENOKEY
#define USERS_TOO_MANY	 EDQUOT

#define USERS_ALL_PASSES (-1)

enum users_op {
	/* First and once, with descriptors of /dev/kfd and a render node of the GPU. */
	USERS_HELLO = 1,
	/* Opens one event. A group starts disabled. */
	USERS_OPEN,
	USERS_ENABLE,
	USERS_DISABLE,
	/* Yields one word: the errno of reading the sync file, or 0. */
	USERS_SYNC,
	/* Yields for each group its size, its enabled and running times, and its counts. */
	USERS_READ,
};

#define USERS_NR_FDS	  2
#define USERS_GROUP_WORDS 3

/**
 * struct users_request - every request has this size
 * @op: an enum users_op
 * @pass: the client's number for the groups that it switches and reads together
 * @hello: the argument of USERS_HELLO
 * @hello.version: USERS_VERSION
 * @hello.gpu: the N of amdgpu_<block>_<N>
 * @hello.nr_events: how many will be opened, at most
 * @open: the argument of USERS_OPEN
 * @open.block: as in the name of its PMU, ending in a zero
 * @open.joins: 1 to join the latest group, 0 to lead a new one
 * @open.config: config, config1 and config2
 */
struct users_request {
	uint32_t op;
	int32_t pass;
	union {
		struct {
			uint32_t version;
			uint32_t gpu;
			uint32_t nr_events;
		} hello;
		struct {
			char block[12];
			uint32_t joins;
			uint64_t config[3];
		} open;
	};
};

/* Only @nr_words of @words are sent. */
struct users_reply {
	uint32_t error;
	uint32_t nr_words;
	uint64_t words[(USERS_GROUP_WORDS + 1) * USERS_MAX_EVENTS];
};

static inline size_t users_reply_size(const struct users_reply *reply)
{
	return offsetof(struct users_reply, words) + reply->nr_words * sizeof(*reply->words);
}

/* Returns a connection to USERS_SOCKET, or a negative errno. */
int users_connect(void);

/* Sends a message with up to USERS_NR_FDS descriptors, without waiting. 0 or an errno. */
int users_send(int socket, const void *message, size_t size, const int *fds, unsigned int nr_fds);

/*
 * Returns the message's whole size, even if that is more than @size; 0 at the end of the
 * file; or a negative errno. Each of @fds that did not come with it is -1.
 */
ssize_t users_receive(int socket, void *message, size_t size, int fds[USERS_NR_FDS]);

/* Sends a request and waits for its reply. Returns the reply's error, or another errno. */
int users_call(int socket, const struct users_request *request, const int *fds,
	       struct users_reply *reply);

#endif /* USERS_PROTOCOL_H */
