// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Keeping the dispatches that are not held away from one that is being counted. */
#include <stdlib.h>
#include <unistd.h>

#include "agent.h"
#include "runtime.h"

/* Their ends raise no interrupt, which would slow them all down. */
#define SHORTEST_POLL_NS 20000
#define LONGEST_POLL_NS	 NS_PER_MS

/* The counted kernel may be waiting for the thread that uploads. */
#define UPLOAD_LIMIT_NS (2 * NS_PER_S)

static unsigned int nr_uploads;

/* A queue that waits at a barrier runs nothing. */
static bool is_busy(const struct plain_queue *plain)
{
	const struct aql_packet *ring = plain->hsa->ring;
	uint64_t read = rocr.load_read_index(plain->hsa);

	return read < rocr.load_write_index(plain->hsa) &&
	       !aql_is_barrier(
		       __atomic_load_n(&ring[read % plain->hsa->slots].header, __ATOMIC_RELAXED));
}

/* Notes how far each queue has come, and says whether any is running something. */
static bool take_stock(struct agent *agent)
{
	bool is_running = false;

	for (unsigned int i = 0; i < agent->nr_queues; i++) {
		struct queue *queue = agent->queues[i];

		queue->started_at_pause = rocr.signal_load(queue->started);
		is_running |= rocr.signal_load(queue->finished) != queue->started_at_pause;
	}
	for (struct plain_queue *plain = agent->plain_queues; plain; plain = plain->next) {
		plain->read_at_pause = rocr.load_read_index(plain->hsa);
		is_running |= is_busy(plain);
	}
	return is_running;
}

static bool has_run(const struct plain_queue *plain)
{
	return is_busy(plain) || rocr.load_read_index(plain->hsa) != plain->read_at_pause;
}

void pause_begin(struct agent *agent, const struct record_pause *request)
{
	rocr.signal_store(agent->gate, 1);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	agent->request = *request;
	agent->pause = PAUSE_WAITING;
	agent->pause_ns = now_ns();
}

int64_t pause_poll(struct agent *agent)
{
	bool is_uploading;
	int64_t waited;

	if (agent->pause != PAUSE_WAITING)
		return INT64_MAX;
	waited = now_ns() - agent->pause_ns;
	is_uploading = __atomic_load_n(&nr_uploads, __ATOMIC_SEQ_CST);
	agent->request.disturbed = take_stock(agent);
	if ((agent->request.disturbed || is_uploading) &&
	    waited < agent->request.limit_ms * NS_PER_MS)
		return waited / 4 < LONGEST_POLL_NS ? SHORTEST_POLL_NS + waited / 4 :
						      LONGEST_POLL_NS;
	agent->pause = PAUSE_ANSWERED;
	agent->request.type = RECORD_PAUSED;
	agent_send(agent, &agent->request, sizeof(agent->request));
	return INT64_MAX;
}

/* A dispatch may have been just through the gate when it closed. That shows here. */
void pause_end(struct agent *agent, const struct record_pause *request)
{
	struct record_pause answer = {
		.type = RECORD_RESUMED,
		.serial = request->serial,
		.disturbed = agent->pause != PAUSE_ANSWERED || agent->request.disturbed,
	};

	for (unsigned int i = 0; i < agent->nr_queues; i++)
		answer.disturbed |= rocr.signal_load(agent->queues[i]->started) !=
				    agent->queues[i]->started_at_pause;
	for (struct plain_queue *plain = agent->plain_queues; plain; plain = plain->next)
		answer.disturbed |= has_run(plain);
	agent->pause = PAUSE_NONE;
	rocr.signal_store(agent->gate, 0);
	agent_send(agent, &answer, sizeof(answer));
}

static bool is_counting(struct agent *agent)
{
	bool is_paused;

	pthread_mutex_lock(&agent->lock);
	is_paused = agent->is_connected && agent->pause == PAUSE_ANSWERED;
	pthread_mutex_unlock(&agent->lock);
	return is_paused;
}

/* HIP loads a kernel at its first launch, which is often while the one before it is counted. */
void upload_begin(void)
{
	int64_t deadline = now_ns() + UPLOAD_LIMIT_NS;

	__atomic_add_fetch(&nr_uploads, 1, __ATOMIC_SEQ_CST);
	for_each_agent(agent) {
		while (is_counting(agent) && now_ns() < deadline)
			usleep(200);
	}
}

void upload_end(void)
{
	__atomic_sub_fetch(&nr_uploads, 1, __ATOMIC_SEQ_CST);
}

static struct plain_queue **find_plain(struct agent *agent, const struct hsa_queue *hsa)
{
	struct plain_queue **place = &agent->plain_queues;

	while (*place && (*place)->hsa != hsa)
		place = &(*place)->next;
	return place;
}

void plain_queue_add(struct agent *agent, const struct hsa_queue *hsa)
{
	struct plain_queue **place;

	pthread_mutex_lock(&agent->lock);
	place = find_plain(agent, hsa);
	if (!*place)
		*place = calloc(1, sizeof(**place));
	if (*place) {
		(*place)->hsa = hsa;
		(*place)->users++;
	}
	pthread_mutex_unlock(&agent->lock);
}

void plain_queue_remove(const struct hsa_queue *hsa)
{
	for_each_agent(agent) {
		struct plain_queue **place, *plain;

		pthread_mutex_lock(&agent->lock);
		place = find_plain(agent, hsa);
		plain = *place;
		if (plain && !--plain->users) {
			agent->request.disturbed |= has_run(plain);
			*place = plain->next;
			free(plain);
		}
		pthread_mutex_unlock(&agent->lock);
	}
}
