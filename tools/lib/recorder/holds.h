/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What holds.c, which decides what runs on a GPU, shares with links.c, which tells the library. */
#ifndef RECORDER_HOLDS_H
#define RECORDER_HOLDS_H

#include "sets.h"

#define NEVER UINT64_MAX

#define RAN_TOGETHER \
	"it ran beside another kernel, as one had kept the other waiting past --hold-limit"

/**
 * struct link - the connection of one agent of one process
 * @fd: its socket, or -1 once it has hung up
 * @process: the process
 * @queues: each struct queue that has had a dispatch
 * @serial: of the latest PAUSE
 * @awaited: the type of the answer that it owes, or 0
 * @is_paused: it was sent PAUSE, and no RESUME yet
 * @delays: how many times in a row it could not pause
 */
struct link {
	int fd;
	const struct process *process;
	GPtrArray *queues;
	uint32_t serial;
	uint32_t awaited;
	bool is_paused;
	int delays;
};

/**
 * struct queue - a queue of the application, and the one dispatch that it is held at
 * @link: its connection, or NULL if it is at no dispatch, and free for another queue
 * @launch: the dispatch
 * @list: the holds' list that it is in, or NULL once the dispatch has ended
 * @node: its place there
 * @deadline_ns: once it runs, when the others stop waiting for it
 */
struct queue {
	struct link *link;
	struct launch launch;
	GQueue *list;
	GList node;
	uint64_t deadline_ns;
};

/**
 * struct holds - the dispatches of one GPU
 * @gpu: the GPU
 * @thread: the thread
 * @wake: an eventfd, for the next two
 * @newcomers: each struct link that the server has handed over
 * @stops: the command has ended
 * @links: each struct link
 * @fds: room for poll()
 * @waiting: each struct queue whose dispatch has arrived, oldest first
 * @running: each whose dispatch was let go
 * @counted: the one that the open window is for, or NULL
 * @is_pausing: the links are paused, so that newcomers must wait
 * @is_disturbed: something that is not held may have run since the pause began
 */
struct holds {
	struct recorded_gpu *gpu;
	GThread *thread;
	int wake;
	GAsyncQueue *newcomers;
	int stops;
	GPtrArray *links;
	GArray *fds;
	GQueue waiting;
	GQueue running;
	struct queue *counted;
	bool is_pausing;
	bool is_disturbed;
};

/* Handles the messages that come first, or none by @deadline_ns. False once the command ends. */
bool links_listen(struct holds *holds, uint64_t deadline_ns);
/* Frees those that have hung up, or @all. No dispatch may be @counted. */
void links_close(struct holds *holds, bool all);

void queue_go(struct holds *holds, struct queue *queue);
void queue_leave(struct queue *queue);

/* Has each process keep the dispatches that it does not hold off the GPU. */
void links_pause(struct holds *holds);
void links_resume(struct holds *holds);
/* Waits until each has said whether the pause held. */
void links_await_resumed(struct holds *holds);

#endif /* RECORDER_HOLDS_H */
