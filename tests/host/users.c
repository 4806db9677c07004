// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perfd --allow-users without a GPU: a session's answers, and who may count when. */
#include <glib.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <util/util.h>

#include "../daemon/fake-events.h"
#include "client.h"
#include "gpu.h"

#define ME    1000
#define OTHER 1001

static const int proof[USERS_NR_FDS] = { STDIN_FILENO, STDIN_FILENO }, no_fds[] = { -1, -1 };
static struct session session;
static struct users_reply reply;

static struct users_request hello(unsigned int gpu, unsigned int nr_events)
{
	return (struct users_request){ USERS_HELLO, .hello = { USERS_VERSION, gpu, nr_events } };
}

static struct users_request event(int pass, bool joins, uint64_t count)
{
	return (struct users_request){ USERS_OPEN, pass, .open = { "tcc", joins, { 17, count } } };
}

static struct users_request order(enum users_op op, int pass)
{
	return (struct users_request){ .op = op, .pass = pass };
}

static int ask_with(struct users_request request, size_t size, const int *fds)
{
	session_handle(&session, &request, size, fds, &reply);
	return reply.error;
}

static int ask(struct users_request request)
{
	return ask_with(request, sizeof(request), request.op == USERS_HELLO ? proof : no_fds);
}

static void begin(void)
{
	session = (struct session){};
	fake = (struct fake_events){};
}

static void begin_with_event(unsigned int nr_events)
{
	begin();
	g_assert_cmpint(ask(hello(FAKE_GPU, nr_events)) || ask(event(0, false, 7)), ==, 0);
}

static void assert_ended(int error)
{
	g_assert_cmpint(reply.error, ==, error);
	g_assert_cmpuint(reply.nr_words + fake.nr_open, ==, 0);
	fake.verdict = 0;
	g_assert_cmpint(ask(order(USERS_READ, 0)), ==, error);
	g_assert_cmpint(ask(hello(FAKE_GPU, 1)), ==, error);
}

static void test_groups_and_passes(void)
{
	static const uint64_t all[] = { 2, 0, 0, 7, 8, 1, 1, 1, 9 };

	begin_with_event(3);
	g_assert_cmpint(ask(event(0, true, 8)) || ask(event(1, false, 9)), ==, 0);
	g_assert_cmpint(ask(order(USERS_ENABLE, USERS_ALL_PASSES)), ==, 0);
	g_assert_cmpint(ask(order(USERS_DISABLE, 0)), ==, 0);
	g_assert_cmpint(ask(order(USERS_READ, USERS_ALL_PASSES)), ==, 0);
	g_assert_cmpmem(reply.words, reply.nr_words * sizeof(*all), all, sizeof(all));
	g_assert_cmpint(ask(order(USERS_READ, 1)), ==, 0);
	g_assert_cmpmem(reply.words, reply.nr_words * sizeof(*all), all + 5, 4 * sizeof(*all));

	fake.sync_error = EBUSY;
	g_assert_cmpint(ask(order(USERS_SYNC, 0)), ==, 0);
	g_assert_cmpuint(reply.words[0], ==, EBUSY);
	g_assert_cmpuint(fake.nr_open, ==, 3);
}

static void test_events_always_yield(void)
{
	struct users_request request = event(0, false, 0);

	begin_with_event(2);
	g_assert_cmphex(fake.events[0].config[0], ==,
			17 | AMDGPU_PERF_CONFIG_NOWAIT | 1ULL << AMDGPU_PERF_CONFIG_YIELD_SHIFT);
	request.open.config[0] = 2ULL << AMDGPU_PERF_CONFIG_YIELD_SHIFT;
	g_assert_cmpint(ask(request), ==, 0);
	g_assert_cmphex(fake.events[1].config[0] & AMDGPU_PERF_CONFIG_YIELD, ==,
			request.open.config[0]);
}

static void test_the_check_follows_the_read(void)
{
	begin_with_event(1);
	fake.verdict_after_read = USERS_OTHER_USER;
	ask(order(USERS_READ, 0));
	assert_ended(USERS_OTHER_USER);
}

static void test_admission(void)
{
	struct users_request request = hello(FAKE_GPU, 1);

	for (enum users_op op = USERS_OPEN; op <= USERS_READ; op++) {
		begin();
		ask(order(op, 0));
		assert_ended(EPROTO);
	}
	begin();
	ask_with(request, sizeof(request), no_fds);
	assert_ended(USERS_NO_ACCESS);
	begin();
	ask(hello(FAKE_GPU + 1, 1));
	assert_ended(USERS_NO_ACCESS);
	begin();
	fake.verdict = USERS_OTHER_USER;
	ask(request);
	assert_ended(USERS_OTHER_USER);
	begin();
	request.hello.version++;
	ask(request);
	assert_ended(EPROTO);
}

static void test_malformed_requests(void)
{
	const struct users_request bad[] = {
		hello(FAKE_GPU, 1),
		order(0, 0),
		order(USERS_READ + 1, 0),
		{ USERS_OPEN, .open = { "" } },
		{ USERS_OPEN, .open = { "tcc_0/../cp" } },
		{ USERS_OPEN,
		  .open = { { 't', 'c', 'c', 't', 'c', 'c', 't', 'c', 'c', 't', 'c', 'c' } } },
		{ USERS_OPEN, .open = { "tcc", 2 } },
		{ USERS_OPEN, .open = { "tcc", 0, { 1ULL << 40 } } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		begin_with_event(2);
		ask_with(bad[i], sizeof(*bad), no_fds);
		assert_ended(EPROTO);
	}
	for (int change = -1; change <= 1; change++) {
		begin_with_event(1);
		ask_with(order(USERS_READ, 0), sizeof(*bad) + change, change ? no_fds : proof);
		assert_ended(EPROTO);
	}
	begin();
	ask(hello(FAKE_GPU, 1));
	ask(event(0, true, 0));
	assert_ended(EPROTO);
}

static void test_limit_on_events(void)
{
	begin();
	ask(hello(FAKE_GPU, USERS_MAX_EVENTS + 1));
	assert_ended(USERS_TOO_MANY);

	begin_with_event(USERS_MAX_EVENTS);
	while (fake.nr_open < USERS_MAX_EVENTS)
		g_assert_cmpint(ask(event(0, false, 0)), ==, 0);
	g_assert_cmpint(ask(order(USERS_READ, 0)), ==, 0);
	g_assert_cmpuint(users_reply_size(&reply), ==, sizeof(reply));
	ask(event(0, false, 0));
	assert_ended(USERS_TOO_MANY);
}

static void test_limit_on_rate(void)
{
	uint64_t start = 1000 * NSEC_PER_SEC, now = start;

	begin();
	for (int i = 0; i < SESSION_REQUESTS_PER_SECOND; i++)
		g_assert_cmpuint(session_delay_ns(&session, now), ==, 0);
	for (int i = 0; i < 3 * SESSION_REQUESTS_PER_SECOND; i++)
		now += session_delay_ns(&session, now);
	g_assert_cmpuint(now - start, ==, 3 * NSEC_PER_SEC);
}

/* A session in a process of its own. Once @link is readable, its daemon says @verdict. */
static int start_session(int *link, int verdict)
{
	int client[2], daemon[2];

	g_assert_cmpint(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, client) ||
				socketpair(AF_UNIX, SOCK_SEQPACKET, 0, daemon),
			==, 0);
	if (!fork()) {
		close(client[0]);
		begin();
		fake.verdict_after_read = verdict;
		signal(SIGALRM, SIG_IGN);
		session_serve(client[1], daemon[1]);
		_exit(fake.nr_open);
	}
	close(client[1]);
	close(daemon[1]);
	*link = daemon[0];
	g_assert_cmpint(users_call(*client, (struct users_request[]){ hello(FAKE_GPU, 1) }, proof,
				   &reply),
			==, 0);
	g_assert_cmpint(users_call(*client, (struct users_request[]){ event(0, false, 7) }, NULL,
				   &reply),
			==, 0);
	return client[0];
}

static void assert_session_exits(int link)
{
	int status;

	g_assert_cmpint(wait(&status), >, 0);
	g_assert_cmpint(status, ==, 0);
	close(link);
}

static void test_ends_of_a_connection(void)
{
	struct users_request read = order(USERS_READ, 0);
	static char large[65536];
	int link, client;

	/* The reason waits for a client that was not asking. */
	client = start_session(&link, 0);
	g_assert_cmpint(users_call(client, &read, NULL, &reply), ==, 0);
	g_assert_cmpuint(reply.words[USERS_GROUP_WORDS], ==, 7);
	shutdown(link, SHUT_WR);
	assert_session_exits(link);
	g_assert_cmpint(users_call(client, &read, NULL, &reply), ==, ENODEV);
	g_assert_cmpint(reply.error, ==, ENODEV);
	close(client);

	/* It is not lost behind requests that were never read. */
	client = start_session(&link, USERS_OTHER_USER);
	for (int i = 0; i < 3; i++)
		users_send(client, &read, sizeof(read), NULL, 0);
	assert_session_exits(link);
	g_assert_cmpint(users_call(client, &read, NULL, &reply), ==, USERS_OTHER_USER);
	close(client);

	client = start_session(&link, 0);
	memcpy(large, &read, sizeof(read));
	g_assert_cmpint(users_send(client, large, sizeof(large), NULL, 0), ==, 0);
	assert_session_exits(link);
	g_assert_cmpint(users_call(client, &read, NULL, &reply), ==, EPROTO);
	close(client);

	/* A client that takes no replies loses its events. */
	client = start_session(&link, 0);
	while (send(client, &read, sizeof(read), MSG_NOSIGNAL) > 0)
		;
	assert_session_exits(link);
	close(client);
}

struct clients clients;
static struct client process = { .pid = 7 };

struct client *client_find(pid_t pid)
{
	return pid == process.pid ? &process : NULL;
}

/* Ids 1 and 2 are partitions of the first GPU. */
uint64_t gpus_with_kfd_id(uint32_t id)
{
	return id <= 2 ? 1 : id == 3 ? 2 : ALL_GPUS;
}

/* For the first GPU, about a sample taken at time 100. */
static int judge(struct amdgpu_perf_queue queue)
{
	clients.first = &process;
	clients.queues[0] = (struct amdgpu_perf_queue){ .uid = ME, .gpu_id = 1 };
	clients.queues[1] = queue;
	clients.queues[1].pid = process.pid;
	clients.list.nr_queues = 2;
	return users_judge(ME, 1, 100, true);
}

#define assert_judged(verdict, ...) \
	g_assert_cmpint(judge((struct amdgpu_perf_queue){ __VA_ARGS__ }), ==, verdict)

static void test_owners(void)
{
	assert_judged(0, .uid = ME, .gpu_id = 2);
	assert_judged(0, .uid = OTHER, .gpu_id = 3);
	assert_judged(0, .uid = OTHER, .flags = AMDGPU_PERF_QUEUE_NONE);
	assert_judged(USERS_OTHER_USER, .uid = OTHER, .gpu_id = 2);
	assert_judged(USERS_OTHER_USER, .uid = OTHER, .gpu_id = 1, .ended_ns = 1);
	assert_judged(USERS_OTHER_USER, .uid = OTHER, .gpu_id = 99);
	assert_judged(USERS_OTHER_USER, .uid = OTHER, .gpu_id = 1,
		      .flags = AMDGPU_PERF_QUEUE_COPIES);
	assert_judged(USERS_OTHER_USER, .uid = 0, .gpu_id = 1);
	assert_judged(USERS_OTHER_USER, .uid = -1, .gpu_id = 1);

	assert_judged(EAGAIN, .uid = OTHER, .flags = AMDGPU_PERF_QUEUE_COMING, .begun_ns = 99);
	assert_judged(0, .uid = OTHER, .flags = AMDGPU_PERF_QUEUE_COMING, .begun_ns = 101);
	assert_judged(0, .uid = ME, .flags = AMDGPU_PERF_QUEUE_COMING, .begun_ns = 99);

	process.declared = DECLARED_WORKER;
	assert_judged(0, .uid = 0, .gpu_id = 1);
	assert_judged(USERS_OTHER_USER, .uid = OTHER, .gpu_id = 1);

	process = (struct client){ .pid = 7, .unlisted = 2 };
	assert_judged(0, .uid = ME);
	g_assert_cmpint(users_judge(ME, 1, 100, false), ==, USERS_UNSURE);
	process.unlisted = 1;
	assert_judged(USERS_UNSURE, .uid = ME);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/session/groups-and-passes", test_groups_and_passes);
	g_test_add_func("/session/events-always-yield", test_events_always_yield);
	g_test_add_func("/session/the-check-follows-the-read", test_the_check_follows_the_read);
	g_test_add_func("/session/admission", test_admission);
	g_test_add_func("/session/malformed-requests", test_malformed_requests);
	g_test_add_func("/session/limit-on-events", test_limit_on_events);
	g_test_add_func("/session/limit-on-rate", test_limit_on_rate);
	g_test_add_func("/session/ends-of-a-connection", test_ends_of_a_connection);
	g_test_add_func("/census/owners", test_owners);
	return g_test_run();
}
