/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The processes that have or lately had compute queues on a GPU, as its file lists them. */
#ifndef STATUS_PROCESSES_H
#define STATUS_PROCESSES_H

#include <stdio.h>

#include "status.h"

#define GPU_PROCESSES_FILE    "processes-"
#define GPU_MAX_PROCESSES     1024
#define PROCESS_MAX_ANCESTORS 32

/* The kernel gives the first PID namespace this inode. KFD uses the ids of that one. */
#define HOST_PID_NAMESPACE 0xeffffffcU

#define ALL_PARTITIONS UINT32_MAX

/* Stands among the names of processes when some are missing from the list. */
#define UNKNOWN_PROCESSES "processes that are not known"

/**
 * struct lineage - where a process comes from
 * @seen_ns: when @ancestors was true, by CLOCK_MONOTONIC; a pid may since have been used again
 * @slurm_job: the id of its Slurm job, or 0
 * @ancestors: its parent, the parent of that, and so on; the unused entries are 0
 */
struct lineage {
	uint64_t seen_ns;
	uint32_t slurm_job;
	pid_t ancestors[PROCESS_MAX_ANCESTORS];
};

/**
 * struct gpu_process - a time in which a process had compute queues on a GPU
 * @pid: its id
 * @certain: it was seen with a queue here; otherwise it only may have had one
 * @partitions: bit N is set if it had one on partition N
 * @from_ns: no later than its first queue, by CLOCK_MONOTONIC
 * @to_ns: no earlier than the end of its last; UINT64_MAX while it has one
 * @lineage: where it comes from
 * @name: its command name in printable ASCII, or empty
 */
struct gpu_process {
	pid_t pid;
	bool certain;
	uint32_t partitions;
	uint64_t from_ns;
	uint64_t to_ns;
	struct lineage lineage;
	char name[16];
};

/**
 * struct gpu_processes - those of one GPU
 * @known_ns: none is missing that had a queue at this time or later; UINT64_MAX if any may be
 * @pid_namespace: the inode of the one that the ids belong to
 * @nr_partitions: of the GPU; 1 if it is whole
 * @count: the length of @list
 * @list: oldest first
 */
struct gpu_processes {
	uint64_t known_ns;
	uint64_t pid_namespace;
	unsigned int nr_partitions;
	unsigned int count;
	struct gpu_process list[GPU_MAX_PROCESSES];
};

#define for_each_gpu_process(type, process, processes)                                            \
	for (type *process = (processes)->list; process < (processes)->list + (processes)->count; \
	     process++)

/**
 * struct process_reader - follows a GPU's file; all zero at first
 * @file: the version that was read, kept open to see when it is replaced
 * @is_live: it is the kernel's, which is never replaced but says something new at each read
 * @processes: what it says
 */
struct process_reader {
	FILE *file;
	bool is_live;
	struct gpu_processes processes;
};

/*
 * Brings the list up to date, without allocating memory if it has not changed. It has all that
 * happened before the latest sample of the GPU's counters. Returns 0 or a negative errno, and
 * then leaves a list of which nothing is known.
 */
int process_reader_update(struct process_reader *reader, const char *pci_address);
void process_reader_close(struct process_reader *reader);

/* Returns 0 or a negative errno. */
int gpu_processes_write(const char *dir, const char *pci_address,
			const struct gpu_processes *processes);
void gpu_processes_remove(const char *dir, const char *pci_address);

/* Whether the ancestors go back to the first processes of the machine. */
bool lineage_is_whole(const struct lineage *lineage);

/* Its inode, which outside a container is HOST_PID_NAMESPACE. */
uint64_t own_pid_namespace(void);

/* "NAME (pid N)", which is how every message names a process. */
#define PROCESS_TEXT_SIZE 40
const char *process_text(const char *name, pid_t pid, char text[PROCESS_TEXT_SIZE]);

#endif /* STATUS_PROCESSES_H */
