/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A GPU, or a partition of one, and the process's queues on it. */
#ifndef RECORD_AGENT_H
#define RECORD_AGENT_H

#include <pthread.h>

#include <kfd/packets.h>
#include <rocr/hsa.h>

#include "connection.h"
#include "fifo.h"
#include "protocol.h"
#include "ranges.h"

/* KFD allows a process fewer. */
#define MAX_QUEUES 1024

/* How far the first of a queue's held dispatches has come. */
enum stage {
	STAGE_QUEUED,
	STAGE_ARRIVED,
	STAGE_RUNNING,
	STAGE_DONE,
};

/**
 * struct queue - a queue whose packets we rewrite
 * @agent: its agent, whose lock covers the rest
 * @hsa: the application's handle; NULL from the start of its destruction
 * @is_taken: not free for another queue. The signals are kept for that one.
 * @is_destroyed: the GPU will do no more with it
 * @number: for the tool
 * @users: of a counted queue, which several share; otherwise 0
 * @priority: of a counted queue
 * @progress: the GPU takes 1 when a held dispatch arrives, and 1 when its kernel ends
 * @seen: the value of @progress that has been dealt with
 * @go: 0 lets the held kernel start
 * @leave: 0 lets the queue go on after it
 * @started: the GPU takes 1 when a dispatch that is not held gets through the agent's gate
 * @finished: and 1 when that has ended
 * @started_at_pause: the value of @started when PAUSED was sent
 * @stage: of the first in @held
 * @held: a struct held for each held dispatch that has not left
 * @launches: a struct launch for the packets that the handler has yet to see
 * @hidden: a packet that ROCr must not see yet, or NULL
 * @hidden_header: its header
 * @hidden_index: its index
 * @output: the handler's buffer, which ROCr's lock of the queue covers
 * @output_size: its length
 */
struct queue {
	struct agent *agent;
	struct hsa_queue *hsa;
	bool is_taken;
	bool is_destroyed;
	uint32_t number;
	unsigned int users;
	uint32_t priority;
	hsa_handle progress;
	int64_t seen;
	hsa_handle go;
	hsa_handle leave;
	hsa_handle started;
	hsa_handle finished;
	int64_t started_at_pause;
	enum stage stage;
	struct fifo held;
	struct fifo launches;
	struct aql_packet *hidden;
	uint32_t hidden_header;
	uint64_t hidden_index;
	struct aql_packet *output;
	size_t output_size;
};

/* A queue that we can only look at: the cooperative one, or one of the runtime's own. */
struct plain_queue {
	struct plain_queue *next;
	const struct hsa_queue *hsa;
	unsigned int users;
	uint64_t read_at_pause;
};

enum pause_state {
	PAUSE_NONE,
	PAUSE_WAITING,
	PAUSE_ANSWERED,
};

/**
 * struct agent - an agent that has had a queue
 * @next: the next agent
 * @handle: ROCr's
 * @chip: its name
 * @is_wanted: the tool has accepted it; otherwise the rest is unused
 * @lock: for the rest. The handler takes it within ROCr's lock of a queue.
 * @ringing: held while the watcher rings a doorbell, which @lock must not be
 * @connection: to the tool
 * @is_connected: the tool is still there
 * @is_stopping: the watcher is to end
 * @reader: the thread that waits for the tool
 * @watcher: the thread that waits for the GPU
 * @wake: not 0 makes the watcher look again
 * @gate: 0 lets the dispatches start that are not held
 * @pause: the state of @request
 * @request: the last PAUSE, whose @disturbed collects what has happened since
 * @pause_ns: when it came
 * @plain_queues: a list
 * @nr_queues: only grows, so that @queues can be searched without the lock
 * @queues: taken or not
 */
struct agent {
	struct agent *next;
	hsa_handle handle;
	char chip[HSA_AGENT_NAME_SIZE];
	bool is_wanted;
	pthread_mutex_t lock;
	pthread_mutex_t ringing;
	struct connection connection;
	bool is_connected;
	bool is_stopping;
	pthread_t reader;
	pthread_t watcher;
	hsa_handle wake;
	hsa_handle gate;
	enum pause_state pause;
	struct record_pause request;
	int64_t pause_ns;
	struct plain_queue *plain_queues;
	unsigned int nr_queues;
	struct queue *queues[MAX_QUEUES];
};

/* Only grows while the runtime is up, so it can be read without a lock. */
extern struct agent *agents;

#define for_each_agent(agent)                                                         \
	for (struct agent *agent = __atomic_load_n(&agents, __ATOMIC_ACQUIRE); agent; \
	     agent = agent->next)

static inline unsigned int agent_nr_queues(const struct agent *agent)
{
	return __atomic_load_n(&agent->nr_queues, __ATOMIC_ACQUIRE);
}

/* agent.c */

/* Connects it to the tool the first time. NULL if it is to be left alone. */
struct agent *agent_get(hsa_handle handle);

/* The GPU interrupts the host for a signal only if it is to be @awaited. Returns 0 on failure. */
hsa_handle agent_new_signal(const struct agent *agent, int64_t value, bool awaited);
void agent_free_signal(hsa_handle signal);

/* Call it with the lock. If it fails, the reader soon finds the connection ended. */
void agent_send(struct agent *agent, const void *message, size_t size);

/* Reports what the GPUs have done, without waiting for the watchers. */
void agents_flush(void);

void agents_stop(void);
void agents_after_fork(void);

/* queue.c */

struct queue *queue_new(struct agent *agent, struct hsa_queue *hsa);

/* NULL if it is not one of ours. */
struct queue *queue_find(const struct hsa_queue *hsa);

/* Waits for the held dispatches, for as long as they make progress. */
void queue_drain(struct queue *queue);

/* Call these before and after the runtime destroys it. */
void queue_close(struct queue *queue);
void queue_destroyed(struct queue *queue);

void queue_free(struct queue *queue);

/* The others need the agent's lock. */

/* @size is that of @arrived up to the end of its text. @signal is the application's, or 0. */
bool queue_hold(struct queue *queue, const struct record_arrived *arrived, size_t size,
		hsa_handle signal);

/* Deals with what the GPU has done. Without the tool, it also lets the queue go on. */
void queue_advance(struct queue *queue);

/* Takes a GO or a LEAVE. */
void queue_release(struct queue *queue, enum record_type type);

/* pause.c. The first three need the agent's lock. */

void pause_begin(struct agent *agent, const struct record_pause *request);

/* Sends PAUSED if it is time. Returns how long it may be until the next call. */
int64_t pause_poll(struct agent *agent);

void pause_end(struct agent *agent, const struct record_pause *request);

/* Call these around an upload of code, which ROCr may do with a kernel on its own queue. */
void upload_begin(void);
void upload_end(void);

void plain_queue_add(struct agent *agent, const struct hsa_queue *hsa);

/* Call it before the runtime destroys any queue. */
void plain_queue_remove(const struct hsa_queue *hsa);

/* create.c */

void hook_queues(void **core, struct hsa_table *amd);

/* launch.c */

/* Who launched the packets from @first up to @end, and where. */
struct launch {
	uint64_t first;
	uint64_t end;
	uint32_t tid;
	char region[];
};

void hook_write_indices(void **core);

/* Drops the launches before @index. Call it with the agent's lock. */
const struct launch *launch_find(struct queue *queue, uint64_t index);

/* packets.c */

/* The handler of an intercept queue. Its data is the struct queue. */
hsa_interceptor packets_rewrite;

/* Gives ROCr the packet that was hidden from it, if any. Call it without the agent's lock. */
void packets_reveal(struct queue *queue);

#endif /* RECORD_AGENT_H */
