/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_PROCESSES_H
#define AMDGPU_PERF_PROCESSES_H

#include <linux/mutex.h>
#include <linux/sched.h>

#define AMDGPU_PERF_MAX_PROCESSES 1024
#define AMDGPU_PERF_MAX_FOREBEARS 32

struct seq_file;

/**
 * struct amdgpu_perf_process - a time in which a process had compute queues on a GPU
 * @pid: its id, in the initial namespace
 * @queues: how many it has now
 * @partitions: bit N is set if it had one on partition N
 * @from_ns: no later than its first queue
 * @to_ns: the end of its last, or U64_MAX
 * @seen_ns: when @name and @ancestors were noted
 * @name: its command name, in printable ASCII
 * @ancestors: its parent, the parent of that, and so on; then zeros
 */
struct amdgpu_perf_process {
	pid_t pid;
	unsigned int queues;
	u32 partitions;
	u64 from_ns;
	u64 to_ns;
	u64 seen_ns;
	char name[TASK_COMM_LEN];
	pid_t ancestors[AMDGPU_PERF_MAX_FOREBEARS];
};

/**
 * struct amdgpu_perf_processes - who has been on a GPU since it was last held
 * @lock: guards the rest; nothing is allocated under it
 * @partitions: how many the GPU has, or 0 while the list is not being kept
 * @known_ns: none is missing that had a queue at this time or later
 * @queues: all compute queues that the GPU has now
 * @unlisted: those of them whose processes found no room in @list
 * @count: the length of @list
 * @list: oldest first
 */
struct amdgpu_perf_processes {
	struct mutex lock; /* see above */
	unsigned int partitions;
	u64 known_ns;
	unsigned int queues;
	unsigned int unlisted;
	unsigned int count;
	struct amdgpu_perf_process list[AMDGPU_PERF_MAX_PROCESSES];
};

void amdgpu_perf_processes_forget(struct amdgpu_perf_processes *processes);
void amdgpu_perf_processes_begin(struct amdgpu_perf_processes *processes, unsigned int partitions);
void amdgpu_perf_processes_add_queue(struct amdgpu_perf_processes *processes,
				     struct task_struct *task, unsigned int partition);
void amdgpu_perf_processes_remove_queue(struct amdgpu_perf_processes *processes,
					struct task_struct *task);
void amdgpu_perf_processes_show(struct amdgpu_perf_processes *processes, struct seq_file *file);

#endif /* AMDGPU_PERF_PROCESSES_H */
