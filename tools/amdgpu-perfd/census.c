// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Sysfs shows who has queues now. Events on /dev/kfd say when to look, and tell
 * of processes that came and went; the timestamps of sysfs tell of queues that
 * did, and of processes that have a /dev/kfd of their own.
 */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include <kfd/sysfs.h>

#include "census.h"
#include "client.h"
#include "log.h"

#define ALL_GPUS UINT64_MAX

/*
 * Nothing announces the queues of a process without the library. To learn when
 * it has any, the census looks often while it is young, and ever more rarely.
 */
#define SHORTEST_PAUSE_NS (20 * NSEC_PER_MSEC)
#define PAUSE_PER_AGE	  16
#define LONGEST_PAUSE_NS  NSEC_PER_SEC

static struct {
	bool is_running;
	int watch;
	struct client *clients;
	struct stamp directory;
	/* Something has happened that the list of clients may not show yet. */
	bool is_stirred;
	/* A process came and went, and who it was is not known. */
	bool had_stranger;
	bool is_stranger_logged;
	uint64_t updated_ns;
	uint64_t deadline_ns;
} census = { .watch = -1, .deadline_ns = NEVER };

#define for_each_client(client) \
	for (struct client *client = census.clients; client; client = client->next)

static struct client *add_client(pid_t pid)
{
	struct client *client = malloc(sizeof(*client));

	if (!client) {
		census.had_stranger = true;
		return NULL;
	}
	*client = (struct client){
		.next = census.clients,
		.pid = pid,
		.found_ns = monotonic_ns(),
		.is_listed = true,
		.is_stale = true,
	};
	for_each_gpu(gpu)
		if (gpu->worker == pid)
			client->declared = DECLARED_WORKER;
	read_process_name(client->name, sizeof(client->name), pid);
	census.clients = client;
	return client;
}

static void take_events(pid_t pid, unsigned int events)
{
	struct client *client = census.clients;

	census.is_stirred = true;
	census.had_stranger |= !pid;
	while (client && (client->pid != pid || client->is_settled))
		client = client->next;
	/* A child that closes an inherited descriptor is no client. */
	if (!client && pid && events & WATCH_OPENED)
		client = add_client(pid);
	if (!client)
		return;
	client->is_witnessed |= events & WATCH_OPENED;
	client->events |= events;
	if (events & WATCH_GOOD_NEWS)
		client->declared = MAX(client->declared, DECLARED_OPEN);
}

/* Returns whether the directory is new. A pid gets another after exec(). */
static bool list_client(pid_t pid, ino_t inode)
{
	struct client *client = census.clients;

	while (client && (client->pid != pid || (client->inode && client->inode != inode)))
		client = client->next;
	if (!client) {
		client = add_client(pid);
		if (!client)
			return true;
		/* What the first look finds dead had done its work before. */
		client->is_witnessed = census.updated_ns;
	}
	client->is_listed = true;
	if (client->inode)
		return false;
	client->inode = inode;
	watch_process(census.watch, pid);
	return true;
}

/* Returns whether a process is known to have come or gone. */
static bool list_clients(void)
{
	DIR *dir = opendir(KFD_CLIENTS);
	struct dirent *entry;
	nlink_t links = 2;
	bool changed = false;

	for_each_client(client)
		client->is_listed = false;
	while (dir && (entry = readdir(dir))) {
		if (atoi(entry->d_name) > 0) {
			changed |= list_client(atoi(entry->d_name), entry->d_ino);
			links++;
		}
	}
	if (dir)
		closedir(dir);
	for_each_client(client)
		changed |= !client->is_listed;
	census.is_stirred = census.directory.is_kept && links != census.directory.links;
	return changed;
}

/*
 * A process is taken for gone only if it was heard of before the listing that
 * lacks it, and is judged only when all that it said before the look is in.
 */
static void look(void)
{
	enum change change = watch_directory(KFD_CLIENTS, &census.directory);
	bool was_unsettled = census.is_stirred;

	watch_drain(census.watch, take_events);
	if ((change != UNCHANGED || census.is_stirred) && !list_clients() && !was_unsettled)
		census.had_stranger |= change == CHANGED_AND_BACK;

	for_each_client(client) {
		client->previous_gpus = client->gpus;
		if (!client->is_listed)
			client->is_dead = true;
		else if (!client->is_dead && client->declared != DECLARED_WORKER)
			client_look(client);
	}
	watch_drain(census.watch, take_events);
}

/* Sets of GPUs: where a process's queues were since the previous update, and what they were like. */
struct verdict {
	uint64_t open;
	uint64_t closed;
	/* Where it was seen, rather than just may have been. */
	uint64_t seen;
};

static uint64_t gpus_with_lock(enum gate_lock at_least)
{
	uint64_t set = 0;

	for_each_gpu(gpu)
		if (gpu->lock >= at_least)
			set |= gpu_bit(gpu);
	return set;
}

/* Until the ioctl's lock is taken, they have not begun, and it may yet open every queue. */
static uint64_t gpus_with_gated_events(void)
{
	uint64_t set = 0;

	for_each_gpu(gpu)
		if (gpu->session & AMDGPU_PERF_REQUEST_GATE && gpu->task.device.has_kfd &&
		    (!gpu->task.ioctl_gate || gpu->lock != GATE_UNLOCKED))
			set |= gpu_bit(gpu);
	return set;
}

static bool may_have_hidden_queues(const struct client *client, bool is_open)
{
	if (client->change == CHANGED_AND_BACK)
		return true;
	if (!client->is_dead)
		return false;
	return !is_open || (client->events & WATCH_GOOD_NEWS && !client->had_queues);
}

static struct verdict judge(const struct client *client)
{
	enum declaration declared = client->declared;
	struct verdict verdict = { .seen = client->gpus | client->previous_gpus };
	uint64_t where = verdict.seen, opened;

	if (client->is_settled || !client->is_witnessed || declared == DECLARED_WORKER)
		return (struct verdict){};
	if (client->is_dead && client->events & WATCH_BAD_NEWS && declared == DECLARED_OPEN)
		declared = DECLARED_CLOSED;
	if (may_have_hidden_queues(client, declared == DECLARED_OPEN))
		where = ALL_GPUS;

	opened = gpus_with_lock(GATE_OPENED_OLD) & ~client->early;
	if (declared == DECLARED_OPEN)
		opened |= ~(gpus_with_lock(GATE_CLOSED_OLD) & client->early);
	verdict.open = declared == DECLARED_PARTLY_OPEN ? where : where & opened;
	verdict.closed = where & ~opened;
	/* perf adds up all GPUs, and would print an idle one's zero as the total. */
	if (verdict.closed)
		verdict.closed = verdict.closed & gpus_with_gated_events() ? ALL_GPUS : ~opened;
	return verdict;
}

static void log_missed(const struct missed_process *process)
{
	char text[MISSED_MESSAGE_SIZE];

	say("%s", missed_message(process, text));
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

/* Returns the GPUs whose status has changed. */
static uint64_t report(struct client *client, const struct verdict *verdict, uint64_t now)
{
	struct missed_process process = { .pid = client->pid };
	uint64_t missed = verdict->closed & gpus_with_gated_events(), changed = 0;

	if (!missed)
		return 0;
	memcpy(process.name, client->name, sizeof(process.name));
	process.certain = verdict->seen;
	process.until_ns = !client->is_dead && client->gpus ? NEVER : now;
	if (!client->is_logged)
		log_missed(&process);
	client->is_logged = true;

	for_each_gpu(gpu) {
		if (missed & gpu_bit(gpu) && list_missed(&gpu->status, &process))
			changed |= gpu_bit(gpu);
	}
	return changed;
}

/* Where no queue was seen, a total gets one nanosecond a reply: it shows, but scales nothing. */
static void charge(struct gpu *gpu, const struct verdict *all, uint64_t elapsed)
{
	bool open = all->open & gpu_bit(gpu), closed = all->closed & gpu_bit(gpu);
	const struct amdgpu_perf_census *told;

	if (!gpu->task.device.has_kfd || !gpu->session)
		return;
	told = &gpu->task.exchange->reply.census;
	if (!(all->seen & gpu_bit(gpu)))
		elapsed = 0;
	if (open && closed)
		gpu->census.mixed_ns = MAX(gpu->census.mixed_ns + elapsed, told->mixed_ns + 1);
	else if (open)
		gpu->census.open_ns = MAX(gpu->census.open_ns + elapsed, told->open_ns + 1);
	else if (closed)
		gpu->census.closed_ns = MAX(gpu->census.closed_ns + elapsed, told->closed_ns + 1);
}

static void account(uint64_t now)
{
	uint64_t elapsed = census.updated_ns ? now - census.updated_ns : 0, changed = 0;
	struct client stranger = {
		.next = census.clients,
		.is_witnessed = census.had_stranger,
		.is_dead = true,
		.is_logged = census.is_stranger_logged,
	};
	struct verdict all = {};

	for (struct client *client = &stranger; client; client = client->next) {
		struct verdict verdict = judge(client);

		all.open |= verdict.open;
		all.closed |= verdict.closed;
		all.seen |= verdict.seen;
		changed |= report(client, &verdict, now);
		client->change = UNCHANGED;
	}
	census.is_stranger_logged = stranger.is_logged;
	census.had_stranger = false;

	for_each_gpu(gpu) {
		charge(gpu, &all, elapsed);
		if (changed & gpu_bit(gpu))
			gpu_publish(gpu);
	}
}

static void sweep(void)
{
	struct client **link = &census.clients, *client;

	while ((client = *link)) {
		client->is_settled = client->is_dead;
		if (client->is_listed && census.is_running) {
			link = &client->next;
		} else {
			*link = client->next;
			free(client);
		}
	}
}

static uint64_t next_look(uint64_t now)
{
	uint64_t pause = NEVER;

	if (!gpus_with_gated_events())
		return NEVER;
	if (census.is_stirred || census.watch < 0)
		return now + SHORTEST_PAUSE_NS / (census.is_stirred ? 20 : 1);
	for_each_client(client)
		if (!client->is_dead && client->declared != DECLARED_WORKER &&
		    (client->declared != DECLARED_OPEN || client->is_stale))
			pause = MIN(pause, (now - client->found_ns) / PAUSE_PER_AGE);
	return pause > LONGEST_PAUSE_NS ? NEVER : now + MAX(pause, SHORTEST_PAUSE_NS);
}

void census_update(void)
{
	uint64_t now;

	if (!census.is_running)
		return;
	look();
	now = monotonic_ns();
	account(now);
	sweep();
	census.updated_ns = now;
	census.deadline_ns = next_look(now);
}

/* Without gated events, no process is being missed any longer. */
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
	static bool has_warned;
	bool needed = false;

	for_each_gpu(gpu) {
		needed |= gpu->session && gpu->task.device.has_kfd;
		if (!(gpu->session & AMDGPU_PERF_REQUEST_GATE)) {
			gpu->lock = GATE_UNLOCKED;
			close_missed(gpu);
		}
	}
	if (needed == census.is_running)
		return;

	census.is_running = false;
	sweep();
	if (census.watch >= 0)
		close(census.watch);
	census = (typeof(census)){ .watch = -1, .deadline_ns = NEVER, .is_running = needed };
	if (!needed)
		return;

	census.watch = watch_open();
	if (census.watch < 0 && !has_warned)
		say("cannot watch " KFD_DEVICE " (%m), so the census polls");
	has_warned |= census.watch < 0;
	client_forget_gpus();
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
	return census.watch;
}

uint64_t census_deadline(void)
{
	return census.deadline_ns;
}

bool census_is_alone(void)
{
	for_each_client(client)
		if (!client->is_dead && client->declared != DECLARED_WORKER)
			return false;
	return true;
}
