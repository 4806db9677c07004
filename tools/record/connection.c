// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "connection.h"
#include "protocol.h"
#include "runtime.h"

/* If the application closes a descriptor this high, it seldom gets the number again. */
#define HIGH_FD		512
/* poll() does not notice that a descriptor is closed. */
#define LONGEST_POLL_NS (250 * NS_PER_MS)

void complain(const char *problem, const char *cause)
{
	dprintf(STDERR_FILENO, "amdgpu-perf: %s (%d): %s: %s\n", program_invocation_short_name,
		getpid(), problem, cause);
}

static const char *connect_to_tool(int fd)
{
	const char *name = secure_getenv(RECORD_SOCKET) ?: "";
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = strlen(name);
	struct ucred peer;
	socklen_t size = sizeof(peer);

	if (!length || length >= sizeof(address.sun_path))
		return RECORD_SOCKET " is not the name of a socket";
	memcpy(address.sun_path + 1, name, length);
	length += offsetof(struct sockaddr_un, sun_path) + 1;
	if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, length)))
		return "amdgpu-perf record has ended, or is in another network namespace";
	/* Once the tool has ended, anyone can take its name. The peer gets the program's code. */
	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) ||
	    (peer.uid && peer.uid != geteuid()))
		return "amdgpu-perf record was started by another user";
	return NULL;
}

const char *connection_open(struct connection *connection)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), high;
	struct stat status;
	const char *failure;

	if (fd < 0)
		return strerror(errno);
	high = fcntl(fd, F_DUPFD_CLOEXEC, HIGH_FD);
	if (high >= 0) {
		close(fd);
		fd = high;
	}
	failure = fstat(fd, &status) ? strerror(errno) : connect_to_tool(fd);
	if (failure)
		close(fd);
	else
		*connection = (struct connection){ true, fd, status.st_dev, status.st_ino };
	return failure;
}

static bool is_ours(const struct connection *connection)
{
	struct stat status;

	return connection->is_open && !fstat(connection->fd, &status) &&
	       status.st_ino == connection->inode && status.st_dev == connection->device;
}

static bool is_usable(const struct connection *connection)
{
	static bool has_complained;

	if (is_ours(connection))
		return true;
	if (connection->is_open && !__atomic_exchange_n(&has_complained, true, __ATOMIC_RELAXED))
		complain("later dispatches are not counted",
			 "the program has closed the connection to amdgpu-perf record");
	return false;
}

bool connection_send(struct connection *connection, const void *message, size_t size, int fd)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(fd))];
	} control = { .bytes = {} };
	struct iovec data = { (void *)message, size };
	struct msghdr header = { .msg_iov = &data, .msg_iovlen = 1 };

	if (fd >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(fd));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
		header.msg_control = &control;
		header.msg_controllen = sizeof(control);
	}
	return is_usable(connection) &&
	       TEMP_FAILURE_RETRY(sendmsg(connection->fd, &header, MSG_NOSIGNAL)) > 0;
}

ssize_t connection_receive(struct connection *connection, void *message, size_t size,
			   int64_t timeout_ns)
{
	struct timespec timeout = { 0,
				    timeout_ns < LONGEST_POLL_NS ? timeout_ns : LONGEST_POLL_NS };
	struct pollfd wanted = { .fd = connection->fd, .events = POLLIN };
	ssize_t received;

	ppoll(&wanted, 1, &timeout, NULL);
	if (!is_usable(connection))
		return -1;
	received = recv(connection->fd, message, size, MSG_DONTWAIT);
	if (received < 0 && (errno == EAGAIN || errno == EINTR))
		return 0;
	return received ?: -1;
}

bool connection_ask(struct connection *connection, const void *request, size_t size, int fd,
		    uint32_t type, void *answer, size_t answer_size)
{
	ssize_t received = connection_send(connection, request, size, fd) ? 0 : -1;

	while (!received)
		received = connection_receive(connection, answer, answer_size, INT64_MAX);
	return received == (ssize_t)answer_size && !memcmp(answer, &type, sizeof(type));
}

void connection_shut_down(struct connection *connection)
{
	if (is_ours(connection))
		shutdown(connection->fd, SHUT_RDWR);
}

void connection_close(struct connection *connection)
{
	if (is_ours(connection))
		close(connection->fd);
	connection->is_open = false;
}
