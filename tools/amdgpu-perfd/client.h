/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The processes that have KFD open, and what sysfs, procfs and the probes show of each. */
#ifndef PERFD_CLIENT_H
#define PERFD_CLIENT_H

#include <amdgpu/stock/bridge.h>

#include <kfd/process.h>

#include "lineage.h"
#include "watch.h"

/* KFD's limit on the queues of a process. */
#define MAX_QUEUE_IDS 1024

/**
 * struct client - one process
 * @next: in the list, newest first
 * @pid: its id
 * @name: its command name, if it lived long enough
 * @lineage: its ancestors and its Slurm job
 * @inode: of its directory in KFD_CLIENTS, once that has been seen
 * @declared: what it has said of its queues
 * @events: WATCH_* events since its declaration was last read
 * @is_new: it came after the first look
 * @is_listed: its directory is there, or it is too new to tell
 * @is_dead: it has exited, or is exiting
 * @is_settled: its exit has been accounted for; the entry stays while the directory does
 * @is_logged: the log has named it
 * @is_stale: its queues must be read again even if their directory looks the same
 * @queues: the stamp of that directory
 * @change: what the latest look found of it
 * @gpu_ids: by queue id, KFD's id of the GPU of each compute queue in sysfs
 * @gpus: the GPUs of those queues
 * @is_probed: the probes have reported something of it
 * @has_probed_lineage: @lineage is from them
 * @news: bit 0 is set if they did so at this look, bit 1 if at the one before
 * @nr_coming: the queues that it is creating just now
 * @probed_ids: which queue ids they have listed at this look
 * @has_closed: they have listed a queue that they did not open
 * @unlisted: the GPUs on which it has, or had at the look before, a queue that they do not list
 * @still_unlisted: those on which it has one now
 * @early: GPUs on which it had queues that the ioctl gate did not open
 * @missed: GPUs on which it has had a closed queue since the look before
 * @still_missed: those on which it has one now
 */
struct client {
	struct client *next;
	pid_t pid;
	char name[16];
	struct lineage lineage;
	ino_t inode;
	enum declaration declared;
	unsigned int events;
	bool is_new;
	bool is_listed;
	bool is_dead;
	bool is_settled;
	bool is_logged;

	bool is_stale;
	struct stamp queues;
	enum change change;
	uint32_t gpu_ids[MAX_QUEUE_IDS];
	uint64_t gpus;

	bool is_probed;
	bool has_probed_lineage;
	unsigned int news;
	unsigned int nr_coming;
	bool probed_ids[MAX_QUEUE_IDS];
	bool has_closed;
	uint64_t unlisted;
	uint64_t still_unlisted;

	uint64_t early;
	uint64_t missed;
	uint64_t still_missed;
};

/**
 * struct clients - what one look has found
 * @first: the processes
 * @list: the state of the probes
 * @queues: the queues that they know of
 * @had_stranger: a process may have come and gone, and who it was is not known
 * @is_changing: something has happened that this look may not show yet
 * @looked_ns: when the look began; 0 before the first
 * @watch: a descriptor that is readable when it is time to look again, or -1
 */
struct clients {
	struct client *first;
	struct amdgpu_perf_queue_list list;
	struct amdgpu_perf_queue queues[AMDGPU_PERF_MAX_QUEUES];
	bool had_stranger;
	bool is_changing;
	uint64_t looked_ns;
	int watch;
};

extern struct clients clients;

#define for_each_client(client) \
	for (struct client *client = clients.first; client; client = client->next)

#define for_each_probed_queue(queue)                                 \
	for (const struct amdgpu_perf_queue *queue = clients.queues; \
	     queue < clients.queues + clients.list.nr_queues; queue++)

static inline bool probes_are_exact(void)
{
	return clients.list.flags & AMDGPU_PERF_LIST_EXACT;
}

static inline bool is_compute_queue(const struct amdgpu_perf_queue *queue)
{
	return !(queue->flags &
		 (AMDGPU_PERF_QUEUE_COPIES | AMDGPU_PERF_QUEUE_COMING | AMDGPU_PERF_QUEUE_NONE));
}

void clients_start(void);
void clients_stop(void);
void clients_look(void);
/* Call it once the look has been accounted for. */
void clients_forget_dead(void);
struct client *client_find(pid_t pid);
/* Whether it may have had a queue, on any GPU, that neither the probes nor sysfs have shown. */
bool may_have_hidden_queues(const struct client *client);

#endif /* PERFD_CLIENT_H */
