// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Accepts users' connections, and starts a session for each that is within the limits. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <util/util.h>

#include "users-session.h"
#include "users.h"
#include "worker.h"

#define DAEMON_FD 3

/* A connection counts for at least this long, which limits how fast a user can make them. */
#define LEAST_LIFE_NS (250 * NSEC_PER_MSEC)

static struct connection {
	pid_t session;
	uid_t uid;
	uint64_t until_ns;
} connections[USERS_MAX_SESSIONS];

#define for_each_connection(connection)                   \
	for (struct connection *connection = connections; \
	     connection < connections + ARRAY_SIZE(connections); connection++)

static void reap_sessions(void)
{
	pid_t pid;

	while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
		for_each_connection(connection)
			if (connection->session == pid)
				connection->session = 0;
}

static struct connection *find_room(uid_t uid, uint64_t now)
{
	struct connection *unused = NULL;
	unsigned int of_user = 0;

	for_each_connection(connection) {
		if (connection->session || now < connection->until_ns)
			of_user += connection->uid == uid;
		else
			unused = connection;
	}
	return of_user < USERS_MAX_CONNECTIONS ? unused : NULL;
}

/* Returns its pid, or -1. */
static pid_t start_session(int listening, int client, uid_t uid)
{
	int link[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, link))
		return -1;
	pid = users_send(DAEMON_FD, &uid, sizeof(uid), link, 1) ? -1 : 0;
	close(link[0]);
	pid = pid ?: fork();
	if (!pid) {
		close(DAEMON_FD);
		close(listening);
		prctl(PR_SET_NAME, "perfd-session");
		session_serve(client, link[1]);
		_exit(EXIT_SUCCESS);
	}
	close(link[1]);
	return pid;
}

static void accept_one(int listening)
{
	static const uint32_t refusal[] = { USERS_TOO_MANY, 0 };
	int client = accept(listening, NULL, NULL);
	uint64_t now = monotonic_ns();
	struct connection *room = NULL;
	struct ucred peer;
	pid_t pid;

	if (client < 0)
		return;
	if (!getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }))
		room = find_room(peer.uid, now);
	pid = room ? start_session(listening, client, peer.uid) : -1;
	if (pid > 0)
		*room = (struct connection){ pid, peer.uid, now + LEAST_LIFE_NS };
	else
		users_send(client, refusal, sizeof(refusal), NULL, 0);
	cut_waits_short(true);
	close(client);
	cut_waits_short(false);
}

static void interrupt(int signal __maybe_unused)
{
}

void users_listen(int daemon)
{
	struct sigaction action = { .sa_handler = interrupt };
	struct pollfd fds[] = { { DAEMON_FD, POLLIN, 0 }, { -1, POLLIN, 0 } };
	int received[USERS_NR_FDS];
	struct rlimit files;
	char byte;

	/* A bridge file that stayed open here would keep its GPU from the next daemon. */
	if (dup2(daemon, DAEMON_FD) < 0 || !close_above(DAEMON_FD) ||
	    users_receive(DAEMON_FD, &byte, 1, received) != 1)
		_exit(EXIT_FAILURE);
	fds[1].fd = received[0];
	prctl(PR_SET_NAME, "perfd-listener");
	if (!getrlimit(RLIMIT_NOFILE, &files))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
	sigaction(SIGALRM, &action, NULL);
	sigaction(SIGCHLD, &action, NULL);
	sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);

	while (!fds[0].revents) {
		int ready = poll(fds, ARRAY_SIZE(fds), -1);

		reap_sessions();
		if (ready > 0 && fds[1].revents)
			accept_one(fds[1].fd);
	}
	_exit(EXIT_SUCCESS);
}
