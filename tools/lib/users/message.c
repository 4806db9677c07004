// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Messages with descriptors, for both ends of the users' socket. */
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "protocol.h"

/* Longer than the module lets a sync take. */
#define PATIENCE_SECONDS 120

union control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(USERS_NR_FDS * sizeof(int))];
};

int users_connect(void)
{
	static const struct sockaddr_un address = { AF_UNIX, USERS_SOCKET };
	static const struct timeval patience = { .tv_sec = PATIENCE_SECONDS };
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), error;

	if (fd < 0)
		return -errno;
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (!TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)&address, sizeof(address))))
		return fd;
	error = errno == EAGAIN ? ETIMEDOUT : errno;
	close(fd);
	return -error;
}

int users_send(int socket, const void *message, size_t size, const int *fds, unsigned int nr_fds)
{
	struct iovec data = { (void *)message, size };
	struct msghdr header = { .msg_iov = &data, .msg_iovlen = 1 };
	union control control = { .bytes = {} };

	if (nr_fds) {
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		control.header.cmsg_len = CMSG_LEN(nr_fds * sizeof(*fds));
		memcpy(control.bytes + CMSG_LEN(0), fds, nr_fds * sizeof(*fds));
		header.msg_control = &control;
		header.msg_controllen = CMSG_SPACE(nr_fds * sizeof(*fds));
	}
	return sendmsg(socket, &header, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 ? errno : 0;
}

ssize_t users_receive(int socket, void *message, size_t size, int fds[USERS_NR_FDS])
{
	struct iovec data = { message, size };
	union control control = { .bytes = {} };
	/* The kernel closes the descriptors for which there is no room. */
	struct msghdr header = { .msg_iov = &data,
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = CMSG_LEN(USERS_NR_FDS * sizeof(*fds)) };
	ssize_t length = recvmsg(socket, &header, MSG_TRUNC | MSG_CMSG_CLOEXEC);

	memset(fds, -1, USERS_NR_FDS * sizeof(*fds));
	if (length < 0)
		return -errno;
	if (header.msg_controllen && control.header.cmsg_type == SCM_RIGHTS)
		memcpy(fds, control.bytes + CMSG_LEN(0), control.header.cmsg_len - CMSG_LEN(0));
	return length;
}

int users_call(int socket, const struct users_request *request, const int *fds,
	       struct users_reply *reply)
{
	int error = users_send(socket, request, sizeof(*request), fds, fds ? USERS_NR_FDS : 0);
	ssize_t size;

	/* A daemon that has hung up has left a reply that says why. A reset is reported once. */
	if (error && error != EPIPE && error != ECONNRESET)
		return error;
	do {
		size = recv(socket, reply, sizeof(*reply), 0);
	} while (size < 0 && (errno == EINTR || errno == ECONNRESET));

	if (size <= 0)
		return size && errno == EAGAIN ? ETIMEDOUT : ENODEV;
	if ((size_t)size < offsetof(struct users_reply, words) ||
	    (size_t)size != users_reply_size(reply))
		return EPROTO;
	return reply->error;
}
