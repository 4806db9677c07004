// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The life of a held dispatch. A queue runs its packets in order, so one set of signals serves
 * them all: each barrier is closed again while the queue waits at the other.
 */
#include <stdlib.h>
#include <unistd.h>

#include "agent.h"
#include "runtime.h"

/* For the signals that only count down. */
#define COUNTER_START	   (1LL << 62)
#define DRAIN_LIMIT_NS	   (2 * NS_PER_S)
#define CLOCK_TRIES	   3
#define CLOCK_TOLERANCE_NS 5000

struct held {
	hsa_handle signal;
	size_t size;
	/* A struct record_arrived, up to the end of its text. */
	char message[];
};

void queue_free(struct queue *queue)
{
	agent_free_signal(queue->progress);
	agent_free_signal(queue->go);
	agent_free_signal(queue->leave);
	agent_free_signal(queue->started);
	agent_free_signal(queue->finished);
	free(queue);
}

static struct queue *find_free(struct agent *agent)
{
	struct queue *queue;

	for (unsigned int i = 0; i < agent->nr_queues; i++) {
		if (!agent->queues[i]->is_taken)
			return agent->queues[i];
	}
	queue = agent->nr_queues < MAX_QUEUES ? calloc(1, sizeof(*queue)) : NULL;
	if (!queue)
		return NULL;
	queue->agent = agent;
	queue->started_at_pause = COUNTER_START;
	queue->progress = agent_new_signal(agent, COUNTER_START, true);
	queue->go = agent_new_signal(agent, 1, false);
	queue->leave = agent_new_signal(agent, 1, false);
	queue->started = agent_new_signal(agent, COUNTER_START, false);
	queue->finished = agent_new_signal(agent, COUNTER_START, false);
	if (!queue->progress || !queue->go || !queue->leave || !queue->started ||
	    !queue->finished) {
		queue_free(queue);
		return NULL;
	}
	agent->queues[agent->nr_queues] = queue;
	__atomic_store_n(&agent->nr_queues, agent->nr_queues + 1, __ATOMIC_RELEASE);
	return queue;
}

struct queue *queue_new(struct agent *agent, struct hsa_queue *hsa)
{
	static uint32_t last_number;
	struct queue *queue;

	pthread_mutex_lock(&agent->lock);
	queue = find_free(agent);
	if (queue) {
		queue->is_taken = true;
		queue->is_destroyed = false;
		queue->number = __atomic_add_fetch(&last_number, 1, __ATOMIC_RELAXED);
		queue->seen = rocr.signal_load(queue->progress);
		rocr.signal_store(queue->go, 1);
		__atomic_store_n(&queue->hsa, hsa, __ATOMIC_RELEASE);
		rocr.signal_store(agent->wake, 1);
	}
	pthread_mutex_unlock(&agent->lock);
	return queue;
}

struct queue *queue_find(const struct hsa_queue *hsa)
{
	for_each_agent(agent) {
		for (unsigned int i = 0; hsa && i < agent_nr_queues(agent); i++) {
			if (__atomic_load_n(&agent->queues[i]->hsa, __ATOMIC_ACQUIRE) == hsa)
				return agent->queues[i];
		}
	}
	return NULL;
}

bool queue_hold(struct queue *queue, const struct record_arrived *arrived, size_t size,
		hsa_handle signal)
{
	struct held *held = fifo_push(&queue->held, sizeof(*held) + size);

	if (!held)
		return false;
	held->signal = signal;
	held->size = size;
	memcpy(held->message, arrived, size);
	return true;
}

static struct hsa_signal *signal_data(hsa_handle signal)
{
	return (struct hsa_signal *)(uintptr_t)signal;
}

/* Reads ROCr's clock, and returns the time of that on CLOCK_MONOTONIC. */
static int64_t read_clocks(uint64_t *ticks)
{
	int64_t before, after;
	int tries = 0;

	do {
		before = now_ns();
		if (rocr.system_info(HSA_SYSTEM_TIME, ticks))
			return 0;
		after = now_ns();
	} while (after - before > CLOCK_TOLERANCE_NS && ++tries < CLOCK_TRIES);
	return before + (after - before) / 2;
}

static void get_times(const struct queue *queue, struct record_done *done)
{
	const struct hsa_signal *stamps = signal_data(queue->progress);
	double ns_per_tick = (double)NS_PER_S / rocr.frequency;
	uint64_t times[2], ticks;
	int64_t now;

	if (!stamps->start || stamps->end < stamps->start ||
	    rocr.dispatch_time(queue->agent->handle, queue->progress, times))
		return;
	now = read_clocks(&ticks);
	if (!now)
		return;
	done->start_ns = now - (int64_t)((int64_t)(ticks - times[0]) * ns_per_tick);
	done->end_ns = now - (int64_t)((int64_t)(ticks - times[1]) * ns_per_tick);
}

static void go(struct queue *queue)
{
	struct hsa_signal *stamps = signal_data(queue->progress);

	/* These are from the barrier. */
	stamps->start = 0;
	stamps->end = 0;
	queue->stage = STAGE_RUNNING;
	rocr.signal_store(queue->leave, 1);
	rocr.signal_store(queue->go, 0);
}

static void report_done(struct queue *queue, bool is_abandoned)
{
	struct record_done done = { .type = RECORD_DONE,
				    .queue = queue->number,
				    .abandoned = is_abandoned };

	if (!is_abandoned && queue->agent->is_connected)
		get_times(queue, &done);
	queue->stage = STAGE_DONE;
	agent_send(queue->agent, &done, sizeof(done));
	rocr.signal_store(queue->go, 1);
}

/* If the last barrier completed the application's signal, it would put its own times there. */
static void leave(struct queue *queue)
{
	const struct held *held = fifo_first(&queue->held);

	if (held && held->signal) {
		signal_data(held->signal)->start = signal_data(queue->progress)->start;
		signal_data(held->signal)->end = signal_data(queue->progress)->end;
		rocr.signal_subtract(held->signal, 1);
	}
	if (held)
		fifo_pop(&queue->held);
	queue->stage = STAGE_QUEUED;
	queue->is_taken = !queue->is_destroyed;
	rocr.signal_store(queue->leave, 0);
}

static bool take_progress(struct queue *queue)
{
	if (queue->is_destroyed || rocr.signal_load(queue->progress) == queue->seen)
		return false;
	queue->seen--;
	return true;
}

void queue_advance(struct queue *queue)
{
	const struct held *held = fifo_first(&queue->held);
	struct agent *agent = queue->agent;

	if (queue->stage == STAGE_QUEUED && held && take_progress(queue)) {
		queue->stage = STAGE_ARRIVED;
		agent_send(agent, held->message, held->size);
	}
	if (queue->stage == STAGE_ARRIVED && !agent->is_connected)
		go(queue);
	if (queue->stage == STAGE_RUNNING && (queue->is_destroyed || take_progress(queue)))
		report_done(queue, queue->is_destroyed);
	if (queue->stage == STAGE_DONE && !agent->is_connected)
		leave(queue);
}

void queue_release(struct queue *queue, enum record_type type)
{
	if (type == RECORD_GO && queue->stage == STAGE_ARRIVED)
		go(queue);
	else if (type == RECORD_LEAVE && queue->stage == STAGE_DONE)
		leave(queue);
	if (queue->is_destroyed)
		queue_advance(queue);
}

/* Without us the work might have ended by now, and the application may count on that. */
void queue_drain(struct queue *queue)
{
	int64_t last_state = 0, deadline = 0;

	for (;;) {
		uint64_t read = rocr.load_read_index(queue->hsa);
		bool is_empty = read >= rocr.load_write_index(queue->hsa);
		int64_t state;

		pthread_mutex_lock(&queue->agent->lock);
		is_empty &= !fifo_first(&queue->held);
		state = queue->seen - read;
		pthread_mutex_unlock(&queue->agent->lock);
		if (state != last_state)
			deadline = now_ns() + DRAIN_LIMIT_NS;
		last_state = state;
		if (is_empty || now_ns() > deadline)
			return;
		usleep(1000);
	}
}

void queue_close(struct queue *queue)
{
	pthread_mutex_lock(&queue->agent->ringing);
	pthread_mutex_lock(&queue->agent->lock);
	__atomic_store_n(&queue->hsa, NULL, __ATOMIC_RELAXED);
	queue->users = 0;
	pthread_mutex_unlock(&queue->agent->lock);
	pthread_mutex_unlock(&queue->agent->ringing);
}

/* A dispatch that the tool knows of keeps the queue taken until its LEAVE. */
void queue_destroyed(struct queue *queue)
{
	pthread_mutex_lock(&queue->agent->lock);
	queue_advance(queue);
	queue->is_destroyed = true;
	queue->hidden = NULL;
	fifo_clear(&queue->held);
	fifo_clear(&queue->launches);
	free(queue->output);
	queue->output = NULL;
	queue->output_size = 0;
	rocr.signal_store(queue->finished, rocr.signal_load(queue->started));
	queue_advance(queue);
	queue->is_taken = queue->stage != STAGE_QUEUED;
	pthread_mutex_unlock(&queue->agent->lock);
}
