// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The daemon's end of the links to users' sessions. Every look of the census judges them all. */
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <users/protocol.h>
#include <util/util.h>

#include "census.h"
#include "log.h"
#include "users.h"

/* The module takes 8192, so a quarter is left for those who need no daemon. */
#define MAX_EVENTS_PER_GPU (2 * USERS_MAX_EVENTS)

#define RESTART_NS NSEC_PER_SEC

enum state {
	FREE,
	/* It has not named a GPU yet. */
	NEW,
	/* The next look also finds queues that were gone before it came, and does not count. */
	JOINING,
	WATCHED,
	/* It has been told to close its events. */
	ENDED,
};

/**
 * struct link - to one session
 * @state: how far it has come
 * @socket: the link
 * @uid: its client's user
 * @gpu: its GPU, unless it is NEW
 * @binding: that GPU's, which tells whether the entry still stands for it
 * @nr_events: how many it may open
 * @asked_ns: when its unanswered question came, or 0
 */
static struct link {
	enum state state;
	int socket;
	uid_t uid;
	const struct gpu *gpu;
	ino_t binding;
	unsigned int nr_events;
	uint64_t asked_ns;
} links[USERS_MAX_SESSIONS];

static struct {
	int socket;
	int epoll;
	int listener;
	uint64_t restart_ns;
	uint64_t rested_ns;
	bool is_observing;
	bool is_asked;
} users = { .socket = -1, .epoll = -1, .listener = -1, .restart_ns = NEVER };

#define for_each_link(each)                                                       \
	for (struct link *each = links; each < links + ARRAY_SIZE(links); each++) \
		if (each->state != FREE)

static bool is_observed(const struct link *link)
{
	return link->state == JOINING || link->state == WATCHED;
}

static void answer(struct link *link, int error)
{
	users_send(link->socket, &error, sizeof(error), NULL, 0);
	link->asked_ns = 0;
	if (error)
		link->state = ENDED;
}

static void judge(struct link *link, bool is_complete)
{
	int error = ENODEV;

	if (link->gpu->task.device.binding == link->binding)
		error = users_judge(link->uid, gpu_bit(link->gpu), link->asked_ns, is_complete);
	if (error ? error != EAGAIN : link->asked_ns != 0)
		answer(link, error);
}

static void after_look(bool is_complete)
{
	users.is_asked = false;
	for_each_link(link) {
		if (link->state == JOINING)
			link->state = WATCHED;
		else if (link->state == WATCHED)
			judge(link, is_complete);
		users.is_asked |= link->asked_ns != 0;
	}
}

static bool has_room(const struct link *link, uint64_t nr_events)
{
	uint64_t of_user = nr_events, of_all = nr_events;

	for_each_link(other) {
		if (other->gpu != link->gpu)
			continue;
		of_all += other->nr_events;
		of_user += other->uid == link->uid ? other->nr_events : 0;
	}
	return of_user <= USERS_MAX_EVENTS && of_all <= MAX_EVENTS_PER_GPU;
}

static int admit(struct link *link, const struct users_question *question)
{
	for_each_gpu(gpu)
		if (gpu->bridge >= 0 && gpu->task.device.has_kfd &&
		    !strncmp(gpu->task.device.address, question->address, PCI_ADDRESS_SIZE))
			link->gpu = gpu;
	if (!link->gpu)
		return ENODEV;
	if (!has_room(link, question->nr_events))
		return USERS_TOO_MANY;
	link->binding = link->gpu->task.device.binding;
	link->nr_events = question->nr_events;
	link->state = JOINING;
	return 0;
}

/* The data of the listener's entry is NULL. */
static bool watch(int fd, struct link *link)
{
	return !epoll_ctl(users.epoll, EPOLL_CTL_ADD, fd,
			  &(struct epoll_event){ EPOLLIN, { link } });
}

/* A child that has just been forked may have a copy, which would keep the entry. */
static void hang_up(int fd)
{
	epoll_ctl(users.epoll, EPOLL_CTL_DEL, fd, NULL);
	close(fd);
}

static void hear_session(struct link *link)
{
	struct users_question question;
	int error;

	if (recv(link->socket, &question, sizeof(question), MSG_DONTWAIT) != sizeof(question)) {
		hang_up(link->socket);
		*link = (struct link){};
		return;
	}
	error = link->state == NEW ? admit(link, &question) : 0;
	if (error) {
		answer(link, error);
	} else if (link->state != ENDED) {
		link->asked_ns = monotonic_ns();
		users.is_asked = true;
	}
}

static void hear_listener(void)
{
	struct link *link = links;
	int fds[USERS_NR_FDS];
	uid_t uid;

	if (users_receive(users.listener, &uid, sizeof(uid), fds) != sizeof(uid)) {
		say("the process that listens for users has died");
		hang_up(users.listener);
		users.listener = -1;
		users.restart_ns = monotonic_ns() + RESTART_NS;
		return;
	}
	while (link < links + ARRAY_SIZE(links) && link->state != FREE)
		link++;
	if (link < links + ARRAY_SIZE(links) && watch(fds[0], link))
		*link = (struct link){ .state = NEW, .socket = fds[0], .uid = uid };
	else
		close(fds[0]);
}

static void start_listener(void)
{
	int pair[2];
	pid_t pid;

	users.restart_ns = monotonic_ns() + RESTART_NS;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
		return;
	pid = fork();
	if (!pid)
		users_listen(pair[1]);
	close(pair[1]);
	if (pid < 0 || users_send(pair[0], "", 1, &users.socket, 1) || !watch(pair[0], NULL)) {
		close(pair[0]);
		return;
	}
	users.listener = pair[0];
	users.restart_ns = NEVER;
}

/* One look answers all questions. Users get looks for half of the daemon's time at most. */
static void look(void)
{
	uint64_t begun_ns = monotonic_ns();

	if (!users.is_asked || begun_ns < users.rested_ns)
		return;
	census_update();
	users.rested_ns = 2 * monotonic_ns() - begun_ns;
}

void users_serve(void)
{
	struct epoll_event events[32];
	int count = epoll_wait(users.epoll, events, ARRAY_SIZE(events), 0);
	bool needs_census = false;

	for (int i = 0; i < count; i++) {
		if (events[i].data.ptr)
			hear_session(events[i].data.ptr);
		else
			hear_listener();
	}
	if (users.restart_ns <= monotonic_ns())
		start_listener();

	for_each_link(link)
		needs_census |= is_observed(link);
	if (needs_census != users.is_observing)
		census_observe(needs_census ? after_look : NULL);
	users.is_observing = needs_census;
	users.is_asked &= needs_census;
	look();
}

int users_fd(void)
{
	return users.epoll;
}

uint64_t users_deadline(void)
{
	return MIN(users.restart_ns, users.is_asked ? users.rested_ns : NEVER);
}

bool users_start(bool allow)
{
	static const struct sockaddr_un address = { AF_UNIX, USERS_SOCKET };

	unlink(USERS_SOCKET);
	if (!allow)
		return true;
	mkdir(GPU_STATUS_DIR, 0755);
	users.epoll = epoll_create1(EPOLL_CLOEXEC);
	users.socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (users.epoll < 0 || users.socket < 0 ||
	    bind(users.socket, (const struct sockaddr *)&address, sizeof(address)) ||
	    listen(users.socket, USERS_MAX_CONNECTIONS) || chmod(USERS_SOCKET, 0666)) {
		say("cannot listen on " USERS_SOCKET ": %m");
		return false;
	}
	start_listener();
	say("users may count on the GPUs that they have to themselves");
	return true;
}

/* The listener and the sessions end when their links do. */
void users_stop(void)
{
	if (users.socket >= 0)
		unlink(USERS_SOCKET);
}
