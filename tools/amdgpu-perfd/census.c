// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Decides which queues are closed for counting, and adds up for each GPU how long it had one. */
#include <string.h>
#include <sys/param.h>

#include "census.h"
#include "client.h"
#include "log.h"
#include "presence.h"

/* Without probes, nothing announces a process that has a /dev/kfd of its own. */
#define POLL_NS (20 * NSEC_PER_MSEC)

/* Nothing announces a new queue either, and events that are disabled cause no look. */
#define OBSERVER_POLL_NS NSEC_PER_SEC

static struct {
	bool is_running;
	uint64_t updated_ns;
	uint64_t deadline_ns;
} census = { .deadline_ns = NEVER };

static void (*observer)(bool is_complete);

/* For each GPU, from the start of its first closed queue to the end of its last, in one update. */
static struct span {
	uint64_t from_ns;
	uint64_t to_ns;
} spans[MAX_GPUS];

static uint64_t gpus_with_lock(enum gate_lock at_least)
{
	uint64_t set = 0;

	for_each_gpu(gpu)
		if (gpu->lock >= at_least)
			set |= gpu_bit(gpu);
	return set;
}

/*
 * The GPUs that are held with any of @flags. One whose gate is the ioctl is left out until
 * the lock is taken, since taking it may open the queues that are closed now.
 */
static uint64_t gpus_in_session(uint32_t flags)
{
	uint64_t set = 0;

	for_each_gpu(gpu)
		if (gpu->session & flags && gpu->task.device.has_kfd &&
		    (!gpu->task.ioctl_gate || gpu->lock != GATE_UNLOCKED))
			set |= gpu_bit(gpu);
	return set;
}

/* The GPUs on which a queue of the client is closed, given what the probes say of it. */
static uint64_t where_closed(const struct client *client, uint32_t flags)
{
	uint64_t opened = gpus_with_lock(GATE_OPENED_OLD) & ~client->early;
	/* Bad news that could no longer be checked is believed. */
	bool by_library = client->declared == DECLARED_OPEN && !(client->events & WATCH_BAD_NEWS);

	if (client->declared == DECLARED_WORKER)
		return 0;
	if (flags & AMDGPU_PERF_QUEUE_OPEN || (by_library && !(flags & AMDGPU_PERF_QUEUE_SHUT)))
		opened |= ~(gpus_with_lock(GATE_CLOSED_OLD) & client->early);
	return ~opened;
}

static void add_span(uint64_t set, uint64_t from_ns, uint64_t to_ns)
{
	for_each_gpu(gpu) {
		struct span *span = &spans[gpu - gpus];

		if (!(set & gpu_bit(gpu)))
			continue;
		span->from_ns = MIN(span->from_ns, MAX(from_ns, census.updated_ns));
		span->to_ns = MAX(span->to_ns, MAX(to_ns, span->from_ns + 1));
	}
}

static void judge_probed_queue(const struct amdgpu_perf_queue *queue, uint64_t now)
{
	struct client *client = client_find(queue->pid);
	uint64_t closed;

	if (!client || !is_compute_queue(queue))
		return;
	closed = where_closed(client, queue->flags) & gpus_with_kfd_id(queue->gpu_id);
	add_span(closed, queue->begun_ns, queue->ended_ns ?: now);
	client->missed |= closed;
	if (!queue->ended_ns)
		client->still_missed |= closed;
}

/* Returns whether the status has changed. A full list loses its oldest entry. */
static bool list_missed(struct gpu_status *status, const struct missed_process *process)
{
	struct missed_process *entry = status->missed, *oldest = entry;

	for (; entry < status->missed + status->nr_missed && entry->pid != process->pid; entry++)
		if (entry->until_ns < oldest->until_ns)
			oldest = entry;

	if (entry < status->missed + status->nr_missed) {
		if (entry->until_ns == NEVER && process->until_ns == NEVER)
			return false;
	} else if (status->nr_missed < GPU_STATUS_MAX_MISSED) {
		status->nr_missed++;
	} else {
		if (oldest->until_ns == NEVER)
			return false;
		entry = oldest;
	}
	*entry = *process;
	return true;
}

/* Names the client in the log and in the status of the GPUs in @set. Returns those that change. */
static uint64_t report(struct client *client, uint64_t set, uint64_t now)
{
	struct missed_process process = { .pid = client->pid };
	char text[MISSED_MESSAGE_SIZE];
	uint64_t changed = 0;

	set &= gpus_in_session(AMDGPU_PERF_REQUEST_HOLD | AMDGPU_PERF_REQUEST_GATE);
	memcpy(process.name, client->name, sizeof(process.name));
	for_each_gpu(gpu) {
		if (!(set & gpu_bit(gpu)))
			continue;
		process.certain = client->missed & gpu_bit(gpu);
		process.until_ns = client->still_missed & gpu_bit(gpu) ? NEVER : now;
		process.has_probes = !strcmp(gpu->status.gate, GATE_NAME_PROBES);
		if (list_missed(&gpu->status, &process))
			changed |= gpu_bit(gpu);

		if (client->is_logged || !(gpu->session & AMDGPU_PERF_REQUEST_GATE))
			continue;
		process.certain = client->missed;
		say("%s", missed_message(&process, text));
		client->is_logged = true;
	}
	return changed;
}

/* Returns the GPUs whose status has changed. Nothing says when a queue in sysfs came or went. */
static uint64_t judge_client(struct client *client, uint64_t now)
{
	uint64_t closed = where_closed(client, 0), doubtful = 0;

	/* What came and went before the first look is no concern of any event. */
	if (census.updated_ns && may_have_hidden_queues(client))
		doubtful = closed;
	add_span((closed & client->unlisted) | doubtful, 0, now);
	client->missed |= closed & client->unlisted;
	client->still_missed |= closed & client->still_unlisted;
	return report(client, client->missed | doubtful, now);
}

static uint64_t gpus_with_span(void)
{
	uint64_t set = 0;

	for_each_gpu(gpu)
		if (spans[gpu - gpus].to_ns)
			set |= gpu_bit(gpu);
	return set;
}

static void charge(struct gpu *gpu, uint64_t now)
{
	const struct span *span = &spans[gpu - gpus];
	uint64_t elapsed = now - census.updated_ns, closed = 0;
	uint64_t others = gpus_in_session(AMDGPU_PERF_REQUEST_GATE) & ~gpu_bit(gpu);

	if (span->to_ns && gpu->task.device.has_kfd)
		closed = MIN(span->to_ns - span->from_ns, elapsed);
	gpu->census.closed_ns += closed;
	gpu->census.clear_ns += elapsed - closed;
	if (others & gpus_with_span())
		gpu->census.elsewhere_ns += elapsed;
}

static void account(uint64_t now)
{
	static struct client stranger;
	uint64_t changed = 0;

	for (unsigned int i = 0; i < MAX_GPUS; i++)
		spans[i] = (struct span){ .from_ns = NEVER };
	for_each_client(client) {
		client->missed = 0;
		client->still_missed = 0;
	}

	for_each_probed_queue(queue)
		judge_probed_queue(queue, now);
	for_each_client(client)
		changed |= judge_client(client, now);
	stranger.is_logged &= census.updated_ns != 0;
	if (clients.had_stranger && census.updated_ns) {
		add_span(where_closed(&stranger, 0), 0, now);
		changed |= report(&stranger, where_closed(&stranger, 0), now);
	}

	for_each_gpu(gpu) {
		if (census.updated_ns)
			charge(gpu, now);
		if (gpu->bridge >= 0 && gpu_name_gate(gpu, clients.list.generations))
			changed |= gpu_bit(gpu);
		if (changed & gpu_bit(gpu))
			gpu_publish(gpu);
	}
}

static uint64_t next_look(uint64_t now)
{
	if (clients.is_changing && gpus_in_session(AMDGPU_PERF_REQUEST_GATE))
		return now + NSEC_PER_MSEC;
	if (!probes_are_exact())
		return now + POLL_NS;
	return observer ? now + OBSERVER_POLL_NS : NEVER;
}

static bool is_complete(void)
{
	for_each_client(client)
		if (client->declared != DECLARED_WORKER && may_have_hidden_queues(client))
			return false;
	return probes_are_exact() && !clients.had_stranger;
}

void census_update(void)
{
	uint64_t looked_ns = clients.looked_ns, now;

	if (!census.is_running)
		return;
	clients_look();
	now = monotonic_ns();
	account(now);
	presence_update(looked_ns, now);
	if (observer)
		observer(is_complete());
	clients_forget_dead();
	census.updated_ns = now;
	census.deadline_ns = next_look(now);
}

/* Without events, no process is being missed any longer. */
static void close_missed(struct gpu *gpu)
{
	bool changed = false;

	for (unsigned int i = 0; i < gpu->status.nr_missed; i++) {
		if (gpu->status.missed[i].until_ns == NEVER) {
			gpu->status.missed[i].until_ns = monotonic_ns();
			changed = true;
		}
	}
	if (changed)
		gpu_publish(gpu);
}

void census_follow_sessions(void)
{
	bool needed = observer;

	for_each_gpu(gpu) {
		needed |= gpu->session && gpu->task.device.has_kfd;
		if (!(gpu->session & AMDGPU_PERF_REQUEST_GATE))
			gpu->lock = GATE_UNLOCKED;
		if (!gpu->session)
			close_missed(gpu);
	}
	if (needed == census.is_running)
		return;

	census = (typeof(census)){ .deadline_ns = NEVER, .is_running = needed };
	if (needed) {
		clients_start();
		return;
	}
	clients_stop();
	for_each_gpu(gpu)
		presence_reset(gpu);
}

void census_observe(void (*wanted)(bool is_complete))
{
	observer = wanted;
	census_follow_sessions();
}

void census_set_lock(struct gpu *gpu, enum gate_lock lock)
{
	if (!lock || gpu->lock)
		return;
	gpu->lock = lock;
	for_each_client(client)
		client->early &= ~gpu_bit(gpu);
	if (lock == GATE_OPENED_OLD)
		return;

	census_update();
	for_each_client(client)
		client->early |= client->gpus & gpu_bit(gpu);
}

int census_fd(void)
{
	return clients.watch;
}

uint64_t census_deadline(void)
{
	return census.deadline_ns;
}

/* A queue that is just being created could be on any GPU. */
bool census_is_alone(const struct gpu *gpu)
{
	for_each_client(client)
		if (!client->is_dead && client->declared != DECLARED_WORKER &&
		    (client->gpus & gpu_bit(gpu) || client->nr_coming || client->is_stale))
			return false;
	return true;
}
