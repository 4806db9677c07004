// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The processes that have or lately had compute queues on a GPU. The counters add up the work
 * of them all, so a tool needs this list to say whose work a count is.
 */
#include <linux/ctype.h>
#include <linux/pid.h>
#include <linux/seq_file.h>
#include <linux/timekeeping.h>

#include "processes.h"

/* From here on, each queue that exists is added, and then the list begins. */
void amdgpu_perf_processes_forget(struct amdgpu_perf_processes *processes)
{
	mutex_lock(&processes->lock);
	processes->partitions = 0;
	processes->queues = 0;
	processes->unlisted = 0;
	processes->count = 0;
	mutex_unlock(&processes->lock);
}

void amdgpu_perf_processes_begin(struct amdgpu_perf_processes *processes, unsigned int partitions)
{
	mutex_lock(&processes->lock);
	processes->partitions = partitions;
	processes->known_ns = ktime_get_ns();
	mutex_unlock(&processes->lock);
}

static struct amdgpu_perf_process *find_present(struct amdgpu_perf_processes *processes, pid_t pid)
{
	for (unsigned int i = processes->count; i--;)
		if (processes->list[i].pid == pid && processes->list[i].queues)
			return &processes->list[i];
	return NULL;
}

/* Drops the entry that ended first. Returns false if none has ended. */
static bool make_room(struct amdgpu_perf_processes *processes)
{
	struct amdgpu_perf_process *first = processes->list, *end = first + processes->count;

	for (struct amdgpu_perf_process *entry = first; entry < end; entry++)
		if (entry->to_ns < first->to_ns)
			first = entry;
	if (first->queues)
		return false;
	processes->known_ns = max(processes->known_ns, first->to_ns + 1);
	memmove(first, first + 1, (end - first - 1) * sizeof(*first));
	processes->count--;
	return true;
}

static void describe(struct amdgpu_perf_process *entry, struct task_struct *task)
{
	*entry = (struct amdgpu_perf_process){
		.pid = task_tgid_nr(task),
		.to_ns = U64_MAX,
		.seen_ns = ktime_get_ns(),
	};
	get_task_comm(entry->name, task);
	for (char *c = entry->name; *c; c++)
		if (!isascii(*c) || !isprint(*c))
			*c = '?';

	rcu_read_lock();
	for (unsigned int i = 0; i < ARRAY_SIZE(entry->ancestors); i++) {
		if (!pid_alive(task) || task_tgid_nr(task) <= 1)
			break;
		task = rcu_dereference(task->real_parent);
		entry->ancestors[i] = task_tgid_nr(task);
	}
	rcu_read_unlock();
}

void amdgpu_perf_processes_add_queue(struct amdgpu_perf_processes *processes,
				     struct task_struct *task, unsigned int partition)
{
	struct amdgpu_perf_process *entry;

	mutex_lock(&processes->lock);
	entry = find_present(processes, task_tgid_nr(task));
	if (!entry && (processes->count < ARRAY_SIZE(processes->list) || make_room(processes))) {
		entry = &processes->list[processes->count++];
		describe(entry, task);
		/* Of a queue that is older than the list, only its process's age is known. */
		entry->from_ns = processes->partitions ? entry->seen_ns : task->start_time;
	}
	if (entry) {
		entry->queues++;
		entry->partitions |= BIT(partition);
	} else {
		processes->unlisted++;
	}
	WRITE_ONCE(processes->queues, processes->queues + 1);
	mutex_unlock(&processes->lock);
}

void amdgpu_perf_processes_remove_queue(struct amdgpu_perf_processes *processes,
					struct task_struct *task)
{
	struct amdgpu_perf_process *entry;

	mutex_lock(&processes->lock);
	entry = find_present(processes, task_tgid_nr(task));
	if (!entry) {
		processes->unlisted--;
		processes->known_ns = ktime_get_ns() + 1;
	} else if (!--entry->queues) {
		entry->to_ns = ktime_get_ns();
	}
	WRITE_ONCE(processes->queues, processes->queues - 1);
	mutex_unlock(&processes->lock);
}

static void show_process(const struct amdgpu_perf_process *entry, struct seq_file *file)
{
	seq_printf(file, "process %d 1 %#x %llu %llu 0 %llu %d", entry->pid, entry->partitions,
		   entry->from_ns, entry->to_ns, entry->seen_ns, entry->ancestors[0]);
	for (unsigned int i = 1; i < ARRAY_SIZE(entry->ancestors) && entry->ancestors[i]; i++)
		seq_printf(file, ",%d", entry->ancestors[i]);
	seq_printf(file, " %s\n", entry->name);
}

/* Documentation/ABI/testing/procfs-driver-amdgpu_perf has the format. */
void amdgpu_perf_processes_show(struct amdgpu_perf_processes *processes, struct seq_file *file)
{
	mutex_lock(&processes->lock);
	seq_printf(file, "partitions %u\n", processes->partitions ?: 1);
	for (unsigned int i = 0; i < processes->count; i++)
		show_process(&processes->list[i], file);
	seq_printf(file, "known %llu\n",
		   processes->partitions && !processes->unlisted ? processes->known_ns : U64_MAX);
	mutex_unlock(&processes->lock);
}
