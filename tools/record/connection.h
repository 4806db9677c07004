/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A connection to the tool, which the application may close or inherit by fork(). */
#ifndef RECORD_CONNECTION_H
#define RECORD_CONNECTION_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct connection {
	bool is_open;
	int fd;
	dev_t device;
	ino_t inode;
};

/* Returns NULL, or why it failed. */
const char *connection_open(struct connection *connection);

/* Sends @fd along, unless it is -1. */
bool connection_send(struct connection *connection, const void *message, size_t size, int fd);

/* Returns the size of the message, 0 if none came in time, or -1 if the connection has ended. */
ssize_t connection_receive(struct connection *connection, void *message, size_t size,
			   int64_t timeout_ns);

/* Sends a request, and waits for its answer, which must have this @type and @answer_size. */
bool connection_ask(struct connection *connection, const void *request, size_t size, int fd,
		    uint32_t type, void *answer, size_t answer_size);

/* Ends the connection and wakes its reader, but keeps the descriptor. */
void connection_shut_down(struct connection *connection);

void connection_close(struct connection *connection);

/* For what the tool cannot be told. */
void complain(const char *problem, const char *cause);

#endif /* RECORD_CONNECTION_H */
