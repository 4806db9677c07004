// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The processes whose dispatches nobody holds, and that have a compute queue on a GPU. The daemon's
 * list has even the briefest. Where that cannot be read, KFD shows every user's in sysfs, and
 * one that comes and goes between two looks is found by its waves.
 */
#include <counting/job.h>
#include <kfd/process.h>
#include <kfd/topology.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define MAX_NAMED 8
/* No process creates a queue, launches a kernel and is gone again in much less. */
#define FRESH_NS  (2 * NSEC_PER_MSEC)

struct pids {
	unsigned int count;
	pid_t first[MAX_NAMED];
};

/**
 * struct neighbours - those of one GPU
 * @gpu: the GPU
 * @nodes: its partitions
 * @nr_nodes: how many there are
 * @in_container: our process ids are not KFD's, so that processes can only be counted
 * @worker: the daemon's process on this GPU; -1 if that is not known, and 0 without a daemon
 * @is_here: the process that is being looked at has a queue on the GPU
 * @latest: those of the latest look at sysfs
 * @looked_ns: when that was
 * @seen: those of all looks since the beginning
 * @begun_ns: when that was
 * @is_lacking: the daemon has lost track of some since then
 * @is_early: @seen is from a list older than the beginning, whose processes may have left
 * @named: those that @text is about
 * @text: their names
 */
struct neighbours {
	struct recorded_gpu *gpu;
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	unsigned int nr_nodes;
	bool in_container;
	pid_t worker;
	bool is_here;
	struct pids latest;
	uint64_t looked_ns;
	struct pids seen;
	uint64_t begun_ns;
	bool is_lacking;
	bool is_early;
	struct pids named;
	GString *text;
};

static void find_worker(struct neighbours *neighbours)
{
	struct gpu_status status;

	gpu_status_read(gpu_status_dir(), neighbours->gpu->device->gpu->pci_address, &status);
	neighbours->worker = driver_is_in_tree() ? 0 : atoi(status.worker) ?: -1;
}

struct neighbours *neighbours_new(struct recorded_gpu *gpu)
{
	struct neighbours *neighbours = g_new0(struct neighbours, 1);

	neighbours->gpu = gpu;
	neighbours->nr_nodes = kfd_nodes_of(gpu->device->gpu->pci_address, neighbours->nodes);
	neighbours->in_container = own_pid_namespace() != HOST_PID_NAMESPACE;
	neighbours->text = g_string_new(NULL);
	find_worker(neighbours);
	return neighbours;
}

void neighbours_free(struct neighbours *neighbours)
{
	g_string_free(neighbours->text, true);
	g_free(neighbours);
}

static void add_pid(struct pids *pids, pid_t pid)
{
	for (unsigned int i = 0; i < MIN(pids->count, MAX_NAMED); i++)
		if (pids->first[i] == pid)
			return;
	if (pids->count < MAX_NAMED)
		pids->first[pids->count] = pid;
	pids->count++;
}

static void see_queue(uint32_t id __maybe_unused, uint32_t gpu_id, void *data)
{
	struct neighbours *neighbours = data;

	for (unsigned int i = 0; i < neighbours->nr_nodes; i++)
		neighbours->is_here |= neighbours->nodes[i].gpu_id == gpu_id;
}

static bool is_ours(const struct neighbours *neighbours, pid_t pid)
{
	struct recorder *recorder = neighbours->gpu->recorder;
	bool found;

	g_mutex_lock(&recorder->lock);
	found = !neighbours->in_container && process_is_ours(recorder, pid);
	g_mutex_unlock(&recorder->lock);
	return found;
}

static void see_process(unsigned int number, void *data)
{
	struct neighbours *neighbours = data;
	pid_t pid = number;

	if (pid == neighbours->worker)
		return;
	neighbours->is_here = false;
	if (!is_ours(neighbours, pid))
		process_queues(pid, see_queue, neighbours);
	if (neighbours->is_here)
		add_pid(&neighbours->latest, pid);
}

/* How many of the processes with a queue here are expected, although their ids are not known. */
static unsigned int count_expected(const struct neighbours *neighbours)
{
	return (neighbours->worker < 0) +
	       (neighbours->in_container ? holds_count_processes(neighbours->gpu->holds) : 0);
}

static void list_processes(struct neighbours *neighbours)
{
	neighbours->latest = (struct pids){};
	visit_numbers_in(KFD_CLIENTS, see_process, neighbours);
	if (neighbours->latest.count <= count_expected(neighbours))
		neighbours->latest = (struct pids){};
}

static void look_at_sysfs(struct neighbours *neighbours)
{
	struct pids before = neighbours->latest;
	pid_t worker = neighbours->worker;

	list_processes(neighbours);
	/* A newcomer may be the daemon's new worker. */
	if (neighbours->latest.count && memcmp(&before, &neighbours->latest, sizeof(before)))
		find_worker(neighbours);
	if (neighbours->worker != worker)
		list_processes(neighbours);
	for (unsigned int i = 0; i < MIN(neighbours->latest.count, MAX_NAMED); i++)
		add_pid(&neighbours->seen, neighbours->latest.first[i]);
	neighbours->seen.count = MAX(neighbours->seen.count, neighbours->latest.count);
	neighbours->looked_ns = monotonic_ns();
}

static struct process_reader *reader_of(const struct neighbours *neighbours)
{
	return &neighbours->gpu->device->presence->reader;
}

/* Returns whether the daemon's list serves. Each sample of the counters brings it up to date. */
static bool look_at_list(struct neighbours *neighbours)
{
	struct process_reader *reader = reader_of(neighbours);

	if (neighbours->in_container ||
	    process_reader_update(reader, neighbours->gpu->device->gpu->pci_address) ||
	    reader->processes.known_ns == UINT64_MAX)
		return false;
	for_each_gpu_process(const struct gpu_process, process, &reader->processes)
		if (process->to_ns >= neighbours->begun_ns && !is_ours(neighbours, process->pid))
			add_pid(&neighbours->seen, process->pid);
	neighbours->is_lacking |= reader->processes.known_ns > neighbours->begun_ns;
	return true;
}

void neighbours_look(struct neighbours *neighbours)
{
	if (neighbours->is_early)
		neighbours->seen = (struct pids){};
	neighbours->is_early = false;
	if (!look_at_list(neighbours))
		look_at_sysfs(neighbours);
}

void neighbours_begin(struct neighbours *neighbours)
{
	neighbours->begun_ns = monotonic_ns();
	neighbours->seen = (struct pids){};
	neighbours->is_lacking = false;
	neighbours->is_early = look_at_list(neighbours);
	if (neighbours->is_early)
		return;
	if (neighbours->begun_ns - neighbours->looked_ns > FRESH_NS)
		look_at_sysfs(neighbours);
	neighbours->seen = neighbours->latest;
}

static void append_name(struct neighbours *neighbours, pid_t pid)
{
	char name[16], text[PROCESS_TEXT_SIZE];

	read_process_name(name, sizeof(name), pid);
	for_each_gpu_process(const struct gpu_process, process, &reader_of(neighbours)->processes)
		if (process->pid == pid)
			memcpy(name, process->name, sizeof(name));
	g_string_append_printf(neighbours->text, "%s%s", neighbours->text->len ? ", " : "",
			       process_text(name, pid, text));
}

const char *neighbours_text(struct neighbours *neighbours)
{
	const struct pids *seen = &neighbours->seen;
	GString *text = neighbours->text;

	if (!seen->count)
		return neighbours->is_lacking ? UNKNOWN_PROCESSES : NULL;
	if (neighbours->in_container)
		return "a process that cannot be named from within this container";
	if (!memcmp(seen, &neighbours->named, sizeof(*seen)))
		return text->str;

	neighbours->named = *seen;
	g_string_truncate(text, 0);
	for (unsigned int i = 0; i < MIN(seen->count, MAX_NAMED); i++)
		append_name(neighbours, seen->first[i]);
	if (seen->count > MAX_NAMED)
		g_string_append(text, " and more");
	return text->str;
}
