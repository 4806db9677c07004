// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The thread of one GPU. It lets the held dispatches of all processes run one at a time, each
 * between two samples. Kernels may be waiting for each other, so when one has kept another
 * waiting past the limit, the others run beside it, and none of them gets counts.
 */
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "holds.h"

#define LOOK_NS		(100 * NSEC_PER_MSEC)
#define MAX_EMPTY_TRIES 3

#define NOT_PAUSED "a kernel that was not held, such as a cooperative one, may have run beside it"

/* Free-running counts go on while a dispatch is held. This finds out which, and by how much. */
static void measure_empty_window(struct holds *holds, struct set *set)
{
	struct recorded_gpu *gpu = holds->gpu;
	struct window window = { .set = set };

	if (set->empty_ns || set->nr_tries == MAX_EMPTY_TRIES || holds->is_disturbed ||
	    neighbours_text(gpu->neighbours))
		return;
	set->nr_tries++;
	window_open(gpu->sets, &window);
	window_close(gpu->sets, &window);
	for (unsigned int i = 0; i < set->events->len; i++)
		if (window.reason || set_count(set, i)->reason || set_count(set, 0)->count)
			return;
	for (unsigned int i = 0; i < set->events->len; i++)
		set_event(set, i)->empty = set_count(set, i)->count;
	set->empty_ns = window.ns;
}

static void let_all_go(struct holds *holds)
{
	while (holds->waiting.head)
		queue_go(holds, holds->waiting.head->data);
}

static void await_kernel(struct holds *holds, struct queue *queue, struct window *window)
{
	uint64_t look_ns = monotonic_ns() + LOOK_NS;

	while (queue->list == &holds->running) {
		uint64_t now = monotonic_ns();

		if (now >= look_ns) {
			neighbours_look(holds->gpu->neighbours);
			look_ns = now + LOOK_NS;
		}
		/* It may be waiting for a dispatch that is paused, so those go on too. */
		if (now >= queue->deadline_ns) {
			window->is_open_to_others = true;
			if (holds->waiting.head)
				window->reason = RAN_TOGETHER;
			links_resume(holds);
			let_all_go(holds);
		}
		if (!links_listen(holds, window->is_open_to_others ?
						 look_ns :
						 MIN(look_ns, queue->deadline_ns)))
			break;
	}
}

static void count(struct holds *holds, struct queue *queue, struct set *set)
{
	struct recorded_gpu *gpu = holds->gpu;
	struct window window = { .set = set };
	struct launch launch;

	holds->counted = queue;
	links_pause(holds);
	neighbours_begin(gpu->neighbours);
	measure_empty_window(holds, set);
	window_open(gpu->sets, &window);
	if (queue->list)
		queue_go(holds, queue);
	await_kernel(holds, queue, &window);
	window_close(gpu->sets, &window);
	holds->counted = NULL;

	/* The application goes on while the row is written. */
	launch = queue->launch;
	links_resume(holds);
	if (launch.done.type)
		queue_leave(queue);
	neighbours_look(gpu->neighbours);
	links_await_resumed(holds);
	if (!launch.done.type || launch.done.abandoned)
		return;
	window.doubt = holds->is_disturbed ? NOT_PAUSED : NULL;
	row_write(gpu, &launch, &window);

	if (window.is_open_to_others && (window.reason || window.doubt))
		g_atomic_int_inc(&launch.kernel->name->delays);
	else
		g_atomic_int_set(&launch.kernel->name->delays, 0);
}

/* Returns when to look again, if nothing happens before. */
static uint64_t start_next(struct holds *holds)
{
	struct queue *next = g_queue_peek_head(&holds->waiting);
	const struct queue *oldest = g_queue_peek_head(&holds->running);
	struct set *set;

	if (!next)
		return NEVER;
	if (oldest && monotonic_ns() < oldest->deadline_ns)
		return oldest->deadline_ns;
	set = oldest ? NULL : row_choose_set(holds->gpu, &next->launch);
	if (set)
		count(holds, next, set);
	else
		let_all_go(holds);
	return 0;
}

static void *run(void *data)
{
	struct holds *holds = data;

	while (links_listen(holds, start_next(holds)))
		links_close(holds, false);
	links_close(holds, true);
	return NULL;
}

struct holds *holds_start(struct recorded_gpu *gpu)
{
	struct holds *holds = g_new0(struct holds, 1);

	holds->gpu = gpu;
	holds->wake = eventfd(0, EFD_CLOEXEC);
	holds->newcomers = g_async_queue_new();
	holds->links = g_ptr_array_new_with_free_func(g_free);
	holds->fds = g_array_new(false, false, sizeof(struct pollfd));
	holds->thread = g_thread_new("record-gpu", run, holds);
	return holds;
}

void holds_stop(struct holds *holds)
{
	g_atomic_int_set(&holds->stops, true);
	eventfd_write(holds->wake, 1);
	g_thread_join(holds->thread);
	close(holds->wake);
	g_async_queue_unref(holds->newcomers);
	g_ptr_array_unref(holds->links);
	g_array_unref(holds->fds);
	g_free(holds);
}
