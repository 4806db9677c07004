// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* One GPU's end of the messages in record/protocol.h. */
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "holds.h"

/* Each time in a row that the limit is reached for one cause, it is an eighth as long. */
#define LIMIT_SHIFT    3
#define MAX_DELAYS     8
#define LEAST_LIMIT_NS (10 * NSEC_PER_MSEC)
/* A process that takes this much longer to answer is taken to be stopped. */
#define ANSWER_NS      (5 * NSEC_PER_SEC)

static uint64_t limit_ns(const struct holds *holds, int delays)
{
	uint64_t limit = holds->gpu->recorder->options->hold_limit_ns;

	return MAX(limit >> LIMIT_SHIFT * MIN(delays, MAX_DELAYS), MIN(limit, LEAST_LIMIT_NS));
}

static void move(struct queue *queue, GQueue *list)
{
	if (queue->list)
		g_queue_unlink(queue->list, &queue->node);
	if (list)
		g_queue_push_tail_link(list, &queue->node);
	queue->list = list;
}

static void hang_up(struct holds *holds, struct link *link)
{
	for_each_item(struct queue, queue, link->queues) {
		if (queue->list == &holds->running)
			recorder_note(
				holds->gpu->recorder,
				"%s (pid %d) ended while this kernel ran, which has no row: %s",
				link->process->name, link->process->pid,
				queue->launch.kernel->name->text);
		move(queue, NULL);
	}
	if (link->fd >= 0)
		close(link->fd);
	link->fd = -1;
	link->awaited = 0;
	link->is_paused = false;
}

/* A link that cannot be written to is hung up on when it is next read. */
static void tell(struct link *link, const void *message, size_t size)
{
	if (link->fd >= 0 && !send_message(link->fd, message, size))
		shutdown(link->fd, SHUT_RDWR);
}

static void release(const struct queue *queue, uint32_t type)
{
	struct record_release message = { type, queue->launch.arrived.queue };

	tell(queue->link, &message, sizeof(message));
}

void queue_go(struct holds *holds, struct queue *queue)
{
	int delays = g_atomic_int_get(&queue->launch.kernel->name->delays);

	queue->deadline_ns = monotonic_ns() + limit_ns(holds, delays);
	move(queue, &holds->running);
	release(queue, RECORD_GO);
}

static struct queue *find_queue(struct link *link, uint32_t number)
{
	struct queue *idle = NULL;

	for_each_item(struct queue, queue, link->queues) {
		if (queue->launch.arrived.queue == number)
			return queue;
		idle = queue->link ? idle : queue;
	}
	if (!idle) {
		idle = g_new0(struct queue, 1);
		idle->node.data = idle;
		g_ptr_array_add(link->queues, idle);
	}
	return idle;
}

void queue_leave(struct queue *queue)
{
	release(queue, RECORD_LEAVE);
	queue->link = NULL;
}

static bool arrive(struct holds *holds, struct link *link, const struct record_arrived *message)
{
	struct recorder *recorder = holds->gpu->recorder;
	struct queue *queue = find_queue(link, message->queue);
	struct known_kernel *kernel;

	g_mutex_lock(&recorder->lock);
	kernel = kernels_find(recorder->kernels, message->kernel);
	g_mutex_unlock(&recorder->lock);
	if (!kernel || queue->link)
		return false;
	queue->link = link;
	queue->launch = (struct launch){ link->process, kernel, .arrived = *message };
	move(queue, &holds->waiting);
	return true;
}

static bool finish(struct holds *holds, struct link *link, const struct record_done *message)
{
	struct queue *queue = find_queue(link, message->queue);

	if (queue->list != &holds->running)
		return false;
	queue->launch.done = *message;
	move(queue, NULL);
	if (message->abandoned)
		recorder_note(
			holds->gpu->recorder,
			"%s (pid %d) destroyed the queue of this kernel, which has no row: %s",
			link->process->name, link->process->pid, queue->launch.kernel->name->text);
	if (queue == holds->counted)
		return true;
	if (!message->abandoned)
		row_write_uncounted(holds->gpu, &queue->launch, RAN_TOGETHER);
	queue_leave(queue);
	return true;
}

static void take_answer(struct holds *holds, struct link *link, const struct record_pause *message)
{
	if (message->serial != link->serial)
		return;
	if (message->type == link->awaited)
		link->awaited = 0;
	holds->is_disturbed |= message->disturbed;
	if (message->type == RECORD_PAUSED)
		link->delays = message->disturbed ? link->delays + 1 : 0;
}

static bool read_message(struct holds *holds, struct link *link)
{
	union {
		uint32_t type;
		struct record_arrived arrived;
		struct record_done done;
		struct record_pause pause;
	} message = {};

	if (recv(link->fd, &message, sizeof(message), MSG_DONTWAIT) <= 0)
		return false;
	switch (message.type) {
	case RECORD_ARRIVED:
		message.arrived.region[RECORD_MAX_REGION - 1] = '\0';
		return arrive(holds, link, &message.arrived);
	case RECORD_DONE:
		return finish(holds, link, &message.done);
	case RECORD_PAUSED:
	case RECORD_RESUMED:
		take_answer(holds, link, &message.pause);
		return true;
	default:
		return false;
	}
}

static void admit_newcomers(struct holds *holds)
{
	struct record_answer answer = { RECORD_ANSWER, .wanted = true };
	struct link *link;

	while (!holds->is_pausing && (link = g_async_queue_try_pop(holds->newcomers))) {
		g_ptr_array_add(holds->links, link);
		tell(link, &answer, sizeof(answer));
	}
}

bool links_listen(struct holds *holds, uint64_t deadline_ns)
{
	uint64_t left = deadline_ns - MIN(deadline_ns, monotonic_ns());
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };
	struct link **links;
	struct pollfd *fds;
	unsigned int count;
	eventfd_t ignored;

	if (g_atomic_int_get(&holds->stops))
		return false;
	admit_newcomers(holds);
	links = (struct link **)holds->links->pdata;
	count = holds->links->len;
	fds = (struct pollfd *)g_array_set_size(holds->fds, count + 1)->data;
	for (unsigned int i = 0; i < count; i++)
		fds[i] = (struct pollfd){ links[i]->fd, POLLIN, 0 };
	fds[count] = (struct pollfd){ holds->wake, POLLIN, 0 };
	ppoll(fds, count + 1, deadline_ns == NEVER ? NULL : &timeout, NULL);

	for (unsigned int i = 0; i < count; i++)
		if (fds[i].revents && !read_message(holds, links[i]))
			hang_up(holds, links[i]);
	if (fds[count].revents)
		eventfd_read(holds->wake, &ignored);
	return true;
}

static bool is_answer_owed(const struct holds *holds, uint32_t type)
{
	for_each_item(const struct link, link, holds->links)
		if (link->awaited == type && link->delays <= MAX_DELAYS)
			return true;
	return false;
}

/* The command may end so soon after its last answer that this is still unread. */
static void read_last_answers(struct holds *holds, uint32_t type)
{
	for_each_item(struct link, link, holds->links)
		while (link->awaited == type && read_message(holds, link))
			;
}

/* A process that fails to answer is not waited for again until it has. */
static void await_answers(struct holds *holds, uint32_t type, uint64_t deadline_ns)
{
	while (is_answer_owed(holds, type) && monotonic_ns() < deadline_ns) {
		if (!links_listen(holds, deadline_ns)) {
			read_last_answers(holds, type);
			return;
		}
	}
	for_each_item(struct link, link, holds->links) {
		if (link->awaited == type) {
			link->delays = MAX_DELAYS + 1;
			holds->is_disturbed = true;
		}
	}
}

void links_pause(struct holds *holds)
{
	uint64_t longest = 0;

	holds->is_pausing = true;
	holds->is_disturbed = false;
	for_each_item(struct link, link, holds->links) {
		uint64_t limit = limit_ns(holds, link->delays);
		struct record_pause message = { RECORD_PAUSE, link->serial + 1,
						limit / NSEC_PER_MSEC, false };

		holds->is_disturbed |= link->awaited;
		if (link->fd < 0 || link->awaited)
			continue;
		link->serial++;
		link->awaited = RECORD_PAUSED;
		link->is_paused = true;
		link->delays = MIN(link->delays, MAX_DELAYS);
		tell(link, &message, sizeof(message));
		longest = MAX(longest, limit);
	}
	await_answers(holds, RECORD_PAUSED, monotonic_ns() + longest + ANSWER_NS);
}

void links_resume(struct holds *holds)
{
	holds->is_pausing = false;
	for_each_item(struct link, link, holds->links) {
		struct record_pause message = { RECORD_RESUME, link->serial, 0, false };

		if (link->is_paused) {
			link->is_paused = false;
			link->awaited = RECORD_RESUMED;
			tell(link, &message, sizeof(message));
		}
	}
}

void links_await_resumed(struct holds *holds)
{
	await_answers(holds, RECORD_RESUMED, monotonic_ns() + ANSWER_NS);
}

/* Its kernel has not ended with it, so hang_up() is to say nothing of that. */
static void let_outlive(struct holds *holds, struct link *link)
{
	recorder_note(holds->gpu->recorder,
		      "%s (pid %d) outlived the command, so its later dispatches have no rows",
		      link->process->name, link->process->pid);
	for_each_item(struct queue, queue, link->queues)
		move(queue, NULL);
}

void links_close(struct holds *holds, bool all)
{
	struct link *link;

	while (all && (link = g_async_queue_try_pop(holds->newcomers)))
		g_ptr_array_add(holds->links, link);
	for (unsigned int i = holds->links->len; i--;) {
		link = holds->links->pdata[i];
		if (link->fd >= 0 && !all)
			continue;
		if (link->fd >= 0 && !poll(&(struct pollfd){ link->fd, POLLRDHUP, 0 }, 1, 0))
			let_outlive(holds, link);
		hang_up(holds, link);
		g_ptr_array_unref(link->queues);
		g_ptr_array_remove_index(holds->links, i);
	}
}

void holds_adopt(struct holds *holds, int fd, const struct process *process)
{
	struct link *link = g_new0(struct link, 1);

	link->fd = fd;
	link->process = process;
	link->queues = g_ptr_array_new_with_free_func(g_free);
	g_async_queue_push(holds->newcomers, link);
	eventfd_write(holds->wake, 1);
}

unsigned int holds_count_processes(const struct holds *holds)
{
	struct link **links = (struct link **)holds->links->pdata;
	unsigned int count = 0;

	for (unsigned int i = 0; i < holds->links->len; i++) {
		unsigned int first = 0;

		while (links[first]->process != links[i]->process)
			first++;
		count += first == i;
	}
	return count;
}
