// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <signal.h>
#include <stdlib.h>

#include "agent.h"
#include "runtime.h"
#include "tool.h"

struct agent *agents;

static pthread_mutex_t agents_lock = PTHREAD_MUTEX_INITIALIZER;

hsa_handle agent_new_signal(const struct agent *agent, int64_t value, bool awaited)
{
	hsa_handle signal;

	return rocr.signal_create(value, !awaited, awaited ? NULL : &agent->handle, &signal) ?
		       0 :
		       signal;
}

void agent_free_signal(hsa_handle signal)
{
	if (signal)
		rocr.signal_destroy(signal);
}

void agent_send(struct agent *agent, const void *message, size_t size)
{
	if (agent->is_connected && !connection_send(&agent->connection, message, size, -1))
		connection_shut_down(&agent->connection);
}

static void advance_queues(struct agent *agent)
{
	for (unsigned int i = 0; i < agent->nr_queues; i++)
		queue_advance(agent->queues[i]);
}

union message {
	uint32_t type;
	struct record_release release;
	struct record_pause pause;
};

/* False if it is not from a tool that we understand. */
static bool obey(struct agent *agent, const union message *message, size_t size)
{
	switch (message->type) {
	case RECORD_GO:
	case RECORD_LEAVE:
		if (size != sizeof(message->release))
			return false;
		for (unsigned int i = 0; i < agent->nr_queues; i++) {
			if (agent->queues[i]->number == message->release.queue)
				queue_release(agent->queues[i], message->type);
		}
		return true;
	case RECORD_PAUSE:
	case RECORD_RESUME:
		if (size != sizeof(message->pause))
			return false;
		(message->type == RECORD_PAUSE ? pause_begin : pause_end)(agent, &message->pause);
		return true;
	default:
		return false;
	}
}

static void *read_tool(void *data)
{
	struct agent *agent = data;
	ssize_t size;

	pthread_mutex_lock(&agent->lock);
	for (union message message = {};;) {
		int64_t timeout_ns = pause_poll(agent);

		pthread_mutex_unlock(&agent->lock);
		size = connection_receive(&agent->connection, &message, sizeof(message),
					  timeout_ns);
		pthread_mutex_lock(&agent->lock);
		if (size < 0 || agent->is_stopping || (size && !obey(agent, &message, size)))
			break;
	}
	__atomic_store_n(&agent->is_connected, false, __ATOMIC_RELAXED);
	connection_close(&agent->connection);
	rocr.signal_store(agent->gate, 0);
	advance_queues(agent);
	pthread_mutex_unlock(&agent->lock);
	return NULL;
}

/* It outlives the connection: the packets that are queued still need it. */
static void *watch_gpu(void *data)
{
	hsa_handle signals[1 + MAX_QUEUES];
	int conditions[1 + MAX_QUEUES];
	int64_t values[1 + MAX_QUEUES], value;
	struct agent *agent = data;

	signals[0] = agent->wake;
	values[0] = 0;
	for (unsigned int i = 0; i <= MAX_QUEUES; i++)
		conditions[i] = HSA_NOT_EQUAL;
	for (bool is_stopping = false;;) {
		unsigned int count = 1;

		pthread_mutex_lock(&agent->lock);
		is_stopping = agent->is_stopping;
		if (rocr.signal_load(agent->wake))
			rocr.signal_store(agent->wake, 0);
		advance_queues(agent);
		for (unsigned int i = 0; i < agent->nr_queues; i++) {
			if (agent->queues[i]->is_destroyed)
				continue;
			signals[count] = agent->queues[i]->progress;
			values[count++] = agent->queues[i]->seen;
		}
		pthread_mutex_unlock(&agent->lock);
		if (is_stopping)
			return NULL;

		for (unsigned int i = 0; rocr.mishandles_full_ring && i < agent_nr_queues(agent);
		     i++)
			packets_reveal(agent->queues[i]);
		rocr.wait_any(count, signals, conditions, values, rocr.frequency, HSA_WAIT_BLOCKED,
			      &value);
	}
}

/* The application's signal handlers must not run in it. */
static bool start_thread(pthread_t *thread, void *(*function)(void *), struct agent *agent)
{
	sigset_t all, before;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(thread, NULL, function, agent);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!error)
		pthread_setname_np(*thread, "amdgpu-perf");
	return !error;
}

static void stop_watcher(struct agent *agent)
{
	pthread_mutex_lock(&agent->lock);
	agent->is_stopping = true;
	connection_shut_down(&agent->connection);
	rocr.signal_store(agent->wake, 1);
	pthread_mutex_unlock(&agent->lock);
	pthread_join(agent->watcher, NULL);
}

static bool start(struct agent *agent)
{
	agent->is_connected = true;
	agent->wake = agent_new_signal(agent, 0, true);
	agent->gate = agent_new_signal(agent, 0, false);
	if (agent->wake && agent->gate && start_thread(&agent->watcher, watch_gpu, agent)) {
		if (start_thread(&agent->reader, read_tool, agent))
			return true;
		stop_watcher(agent);
	}
	agent_free_signal(agent->wake);
	agent_free_signal(agent->gate);
	tool_note("a GPU's dispatches are not counted, for lack of signals or threads");
	return false;
}

static bool attach(struct agent *agent)
{
	struct record_attach request = { .type = RECORD_ATTACH, .process = welcome.process };
	struct record_answer answer;
	const char *failure;
	uint32_t device;

	if (rocr.agent_info(agent->handle, HSA_AGENT_DEVICE, &device) || device != HSA_DEVICE_GPU)
		return false;
	rocr.agent_info(agent->handle, HSA_AGENT_NAME, agent->chip);
	rocr.agent_info(agent->handle, HSA_AGENT_DOMAIN, &request.pci_domain);
	rocr.agent_info(agent->handle, HSA_AGENT_BDF, &request.pci_bdf);

	failure = connection_open(&agent->connection);
	if (failure)
		complain("a GPU's dispatches are not counted", failure);
	else if (connection_ask(&agent->connection, &request, sizeof(request), -1, RECORD_ANSWER,
				&answer, sizeof(answer)) &&
		 answer.wanted && start(agent))
		return true;
	connection_close(&agent->connection);
	return false;
}

struct agent *agent_get(hsa_handle handle)
{
	struct agent *agent;

	pthread_mutex_lock(&agents_lock);
	agent = agents;
	while (agent && agent->handle != handle)
		agent = agent->next;
	if (!agent) {
		agent = calloc(1, sizeof(*agent));
		if (agent) {
			agent->next = agents;
			agent->handle = handle;
			pthread_mutex_init(&agent->lock, NULL);
			pthread_mutex_init(&agent->ringing, NULL);
			/* First, so that a child of fork() finds the connection and closes it. */
			__atomic_store_n(&agents, agent, __ATOMIC_RELEASE);
			agent->is_wanted = attach(agent);
		}
	}
	pthread_mutex_unlock(&agents_lock);
	return agent && agent->is_wanted ? agent : NULL;
}

void agents_flush(void)
{
	for_each_agent(agent) {
		struct timespec limit;

		/* exit() may come from a signal handler, in a thread that has the lock. */
		clock_gettime(CLOCK_REALTIME, &limit);
		limit.tv_sec++;
		if (pthread_mutex_timedlock(&agent->lock, &limit))
			continue;
		advance_queues(agent);
		pthread_mutex_unlock(&agent->lock);
	}
}

static void stop(struct agent *agent)
{
	bool is_in_use = false;

	for (unsigned int i = 0; i < agent->nr_queues; i++) {
		if (agent->queues[i]->hsa)
			queue_drain(agent->queues[i]);
	}
	stop_watcher(agent);
	pthread_join(agent->reader, NULL);

	/* ROCr leaves the application's queues running, and may still call their handlers. */
	for (unsigned int i = 0; i < agent->nr_queues; i++) {
		if (!agent->queues[i]->hsa) {
			queue_free(agent->queues[i]);
			continue;
		}
		rocr.signal_store(agent->queues[i]->go, 0);
		rocr.signal_store(agent->queues[i]->leave, 0);
		is_in_use = true;
	}
	for (struct plain_queue *plain = agent->plain_queues, *next; plain; plain = next) {
		next = plain->next;
		free(plain);
	}
	agent_free_signal(agent->wake);
	if (!is_in_use) {
		agent_free_signal(agent->gate);
		free(agent);
	}
}

void agents_stop(void)
{
	struct agent *agent = __atomic_exchange_n(&agents, NULL, __ATOMIC_ACQ_REL);

	for (struct agent *next; agent; agent = next) {
		next = agent->next;
		if (agent->is_wanted)
			stop(agent);
		else
			free(agent);
	}
}

void agents_after_fork(void)
{
	for_each_agent(agent) {
		connection_close(&agent->connection);
		agent->is_connected = false;
		agent->is_stopping = true;
	}
	agents = NULL;
	pthread_mutex_init(&agents_lock, NULL);
}
