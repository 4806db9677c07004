// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The census of KFD's queues, as the probes report them. While the daemon follows
 * it, a queue that has ended stays listed until the daemon has seen it once. So no queue
 * is too brief to be noticed.
 */
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/spinlock.h>
#include <linux/timekeeping.h>

#include "queues.h"

/* A probe's handler cannot allocate, so the table has a fixed size. Oldest first. */
static struct entry {
	const void *context;
	struct amdgpu_perf_queue queue;
} entries[AMDGPU_PERF_MAX_QUEUES];

static DEFINE_RAW_SPINLOCK(entries_lock);
static unsigned int nr_entries;
static bool is_followed;
static atomic_t nr_missed;

#define for_each_entry(entry) \
	for (struct entry *entry = entries; entry < entries + nr_entries; entry++)

static void drop_ended(void)
{
	unsigned int kept = 0;

	for_each_entry(entry)
		if (!entry->queue.ended_ns)
			entries[kept++] = *entry;
	nr_entries = kept;
}

/* Something has happened that the census does not show. Safe in any context. */
void amdgpu_perf_queues_miss(void)
{
	atomic_inc(&nr_missed);
}

static bool is_worth_listing(const struct amdgpu_perf_queue *queue)
{
	/* A process that opens /dev/kfd again and again must not fill the table. */
	if (queue->flags & AMDGPU_PERF_QUEUE_NONE)
		for_each_entry(entry)
			if (entry->queue.pid == queue->pid && entry->queue.flags == queue->flags)
				return false;
	return is_followed || !queue->ended_ns;
}

void amdgpu_perf_queues_add(const void *context, const struct amdgpu_perf_queue *queue)
{
	raw_spin_lock(&entries_lock);
	if (is_worth_listing(queue)) {
		if (nr_entries < AMDGPU_PERF_MAX_QUEUES)
			entries[nr_entries++] = (struct entry){ context, *queue };
		else
			amdgpu_perf_queues_miss();
	}
	raw_spin_unlock(&entries_lock);
}

void amdgpu_perf_queues_end(const void *context, u32 id)
{
	u64 now = ktime_get_ns();

	raw_spin_lock(&entries_lock);
	for_each_entry(entry) {
		if (entry->queue.ended_ns || (context && entry->context != context) ||
		    (id != AMDGPU_PERF_ALL_QUEUES && entry->queue.id != id))
			continue;
		entry->queue.ended_ns = now;
		/* Another thread may already have been given the same id for a new queue. */
		if (id != AMDGPU_PERF_ALL_QUEUES)
			break;
	}
	if (!is_followed)
		drop_ended();
	raw_spin_unlock(&entries_lock);
}

/* A profiler has had KFD close the queues of a GPU. Which GPU is not known. */
void amdgpu_perf_queues_shut(void)
{
	raw_spin_lock(&entries_lock);
	for_each_entry(entry)
		if (!entry->queue.ended_ns)
			entry->queue.flags = (entry->queue.flags & ~AMDGPU_PERF_QUEUE_OPEN) |
					     AMDGPU_PERF_QUEUE_SHUT;
	raw_spin_unlock(&entries_lock);
}

/* Starts or stops keeping ended queues. Returns false if nothing changes: there is one follower. */
bool amdgpu_perf_queues_follow(bool follow)
{
	u64 now = ktime_get_ns();
	bool changes;

	raw_spin_lock(&entries_lock);
	changes = follow != is_followed;
	if (changes) {
		is_followed = follow;
		/* A process that exited while kprobes were switched off is still listed. */
		rcu_read_lock();
		for_each_entry(entry)
			if (!find_pid_ns(entry->queue.pid, &init_pid_ns))
				entry->queue.ended_ns = now;
		rcu_read_unlock();
		drop_ended();
	}
	raw_spin_unlock(&entries_lock);
	return changes;
}

/* Adds the census to the @list->nr_queues that @queues has, and forgets those that have ended. */
void amdgpu_perf_queues_take(struct amdgpu_perf_queue_list *list, struct amdgpu_perf_queue *queues)
{
	raw_spin_lock(&entries_lock);
	for_each_entry(entry) {
		if (list->nr_queues < AMDGPU_PERF_MAX_QUEUES)
			queues[list->nr_queues++] = entry->queue;
		else
			amdgpu_perf_queues_miss();
	}
	drop_ended();
	raw_spin_unlock(&entries_lock);
	list->missed += atomic_read(&nr_missed);
}
