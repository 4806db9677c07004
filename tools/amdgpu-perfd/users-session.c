// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Checks and answers a user's requests. Nothing in them is trusted. */
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <util/util.h>

#include "users-session.h"

#define HELLO_TIMEOUT_MS 10000
#define LONGEST_WAIT_US	 10000

#define ALLOWED_CONFIG                                                                  \
	(AMDGPU_PERF_CONFIG_EVENT | AMDGPU_PERF_CONFIG_ACCUM | AMDGPU_PERF_CONFIG_MAX | \
	 AMDGPU_PERF_CONFIG_MIN | AMDGPU_PERF_CONFIG_YIELD)

#define for_each_leader(event, session, wanted)                         \
	for (const struct session_event *event = (session)->events;     \
	     event < (session)->events + (session)->nr_events; event++) \
		if (event->size && ((wanted) == USERS_ALL_PASSES || (wanted) == event->pass))

static int greet(struct session *session, const struct users_request *request, const int *fds)
{
	if (request->hello.version != USERS_VERSION || !request->hello.nr_events)
		return EPROTO;
	if (request->hello.nr_events > USERS_MAX_EVENTS)
		return USERS_TOO_MANY;
	session->gpu = request->hello.gpu;
	session->question.nr_events = request->hello.nr_events;
	return events_check_access(session->gpu, fds, session->question.address) ?:
		       events_ask(session);
}

static bool is_word(const char *text, size_t size)
{
	return *text && memchr(text, '\0', size) &&
	       !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789")];
}

static int open_event(struct session *session, const struct users_request *request)
{
	struct session_event *leader = &session->events[session->leader];
	uint64_t config[ARRAY_SIZE(request->open.config)];
	bool joins = request->open.joins;
	int error, fd;

	memcpy(config, request->open.config, sizeof(config));
	if (!is_word(request->open.block, sizeof(request->open.block)) ||
	    request->open.joins > !!session->nr_events || config[0] & ~ALLOWED_CONFIG)
		return EPROTO;
	if (session->nr_events == session->question.nr_events)
		return USERS_TOO_MANY;

	/* Those who need no daemon get the counters first. */
	config[0] |= AMDGPU_PERF_CONFIG_NOWAIT;
	if (!(config[0] & AMDGPU_PERF_CONFIG_YIELD))
		config[0] |= 1ULL << AMDGPU_PERF_CONFIG_YIELD_SHIFT;
	error = events_open(session, request->open.block, config, joins ? leader->fd : -1, &fd);
	if (error)
		return error;

	if (!joins)
		session->leader = session->nr_events;
	session->events[session->nr_events++] = (struct session_event){ fd, request->pass, 0 };
	session->events[session->leader].size++;
	return 0;
}

static int switch_groups(const struct session *session, int32_t pass, bool on)
{
	int error = 0;

	for_each_leader(event, session, pass)
		error = error ?: events_switch(event->fd, on);
	return error;
}

/* The question comes last, so that its answer covers every sample that is in these counts. */
static int read_groups(const struct session *session, int32_t pass, struct users_reply *reply)
{
	int error = 0;

	for_each_leader(event, session, pass) {
		unsigned int nr_words = USERS_GROUP_WORDS + event->size;

		error = error ?: events_read(event->fd, reply->words + reply->nr_words, nr_words);
		reply->nr_words += nr_words;
	}
	return error ?: events_ask(session);
}

static int carry_out(struct session *session, const struct users_request *request, const int *fds,
		     struct users_reply *reply)
{
	if (!session->question.nr_events)
		return request->op == USERS_HELLO ? greet(session, request, fds) : EPROTO;
	if (fds[0] >= 0)
		return EPROTO;

	switch (request->op) {
	case USERS_OPEN:
		return open_event(session, request);
	case USERS_ENABLE:
	case USERS_DISABLE:
		return switch_groups(session, request->pass, request->op == USERS_ENABLE);
	case USERS_SYNC:
		if (!session->nr_events)
			return EPROTO;
		reply->words[reply->nr_words++] = events_sync(session->gpu);
		return 0;
	case USERS_READ:
		return read_groups(session, request->pass, reply);
	default:
		return EPROTO;
	}
}

void session_end(struct session *session, int error)
{
	session->error = session->error ?: error;
	while (session->nr_events)
		events_close(session->events[--session->nr_events].fd);
}

void session_handle(struct session *session, const struct users_request *request, size_t size,
		    const int fds[USERS_NR_FDS], struct users_reply *reply)
{
	int error = session->error;

	reply->nr_words = 0;
	if (!error)
		error = size == sizeof(*request) ? carry_out(session, request, fds, reply) : EPROTO;
	reply->error = error;
	if (error) {
		reply->nr_words = 0;
		session_end(session, error);
	}
}

uint64_t session_delay_ns(struct session *session, uint64_t now)
{
	session->paid_ns = MAX(session->paid_ns, now - MIN(now, NSEC_PER_SEC)) +
			   NSEC_PER_SEC / SESSION_REQUESTS_PER_SECOND;
	return session->paid_ns - MIN(session->paid_ns, now);
}

void cut_waits_short(bool on)
{
	struct timeval period = { .tv_usec = on ? LONGEST_WAIT_US : 0 };

	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
}

/* Returns whether the client is still there, and takes its replies. */
static bool serve_request(struct session *session, int client, struct users_reply *reply)
{
	uint64_t delay_ns = session_delay_ns(session, monotonic_ns());
	struct users_request request;
	int fds[USERS_NR_FDS];
	ssize_t size;

	if (delay_ns)
		usleep(howmany(delay_ns, NSEC_PER_USEC));
	cut_waits_short(true);
	size = users_receive(client, &request, sizeof(request), fds);
	cut_waits_short(false);
	if (size <= 0)
		return false;
	session_handle(session, &request, size, fds, reply);
	if (session->error)
		return true;
	/* These can only be the two devices of USERS_HELLO. Any others go with the process. */
	for (unsigned int i = 0; i < USERS_NR_FDS; i++)
		if (fds[i] >= 0)
			close(fds[i]);
	return !users_send(client, reply, users_reply_size(reply), NULL, 0);
}

void session_serve(int client, int link)
{
	static struct users_reply reply;
	static struct session session;
	struct pollfd fds[] = { { link, POLLIN, 0 }, { client, POLLIN, 0 } };
	bool is_there = true;

	session.link = link;
	while (is_there && !session.error) {
		int timeout_ms = session.question.nr_events ? -1 : HELLO_TIMEOUT_MS;

		if (TEMP_FAILURE_RETRY(poll(fds, ARRAY_SIZE(fds), timeout_ms)) <= 0)
			session_end(&session, ETIMEDOUT);
		else if (fds[0].revents)
			session_end(&session, events_ask(&session) ?: ENODEV);
		else
			is_there = serve_request(&session, client, &reply);
	}
	/* The client hears of the end only when all that it had is free again. */
	session_end(&session, 0);
	close(link);
	reply.error = session.error;
	reply.nr_words = 0;
	if (reply.error)
		users_send(client, &reply, users_reply_size(&reply), NULL, 0);
}
