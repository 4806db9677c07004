// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The processes whose dispatches nobody holds, and that have a compute queue on a GPU. KFD shows
 * every user's in sysfs. One that comes and goes between two looks is found by its waves.
 */
#include <kfd/process.h>
#include <kfd/topology.h>
#include <status/status.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "internal.h"

#define MAX_NAMED 8
/* No process creates a queue, launches a kernel and is gone again in much less. */
#define FRESH_NS  (2 * NSEC_PER_MSEC)

/* The kernel gives the first PID namespace this inode. KFD uses the ids of that one. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU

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
 * @worker: the daemon's process on this GPU; -1 if its status cannot be read
 * @is_here: the process that is being looked at has a queue on the GPU
 * @latest: those of the latest look
 * @looked_ns: when that was
 * @seen: those of all looks since the beginning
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
	struct pids named;
	GString *text;
};

static void find_worker(struct neighbours *neighbours)
{
	struct gpu_status status;

	gpu_status_read(GPU_STATUS_DIR, neighbours->gpu->device->gpu->pci_address, &status);
	neighbours->worker = atoi(status.worker) ?: -1;
}

struct neighbours *neighbours_new(struct recorded_gpu *gpu)
{
	struct neighbours *neighbours = g_new0(struct neighbours, 1);
	struct stat status;

	neighbours->gpu = gpu;
	neighbours->nr_nodes = kfd_nodes_of(gpu->device->gpu->pci_address, neighbours->nodes);
	neighbours->in_container = !stat("/proc/self/ns/pid", &status) &&
				   status.st_ino != INITIAL_PID_NAMESPACE;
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

static void see_process(unsigned int number, void *data)
{
	struct neighbours *neighbours = data;
	struct recorder *recorder = neighbours->gpu->recorder;
	pid_t pid = number;
	bool is_ours;

	if (pid == neighbours->worker)
		return;
	g_mutex_lock(&recorder->lock);
	is_ours = !neighbours->in_container && process_is_ours(recorder, pid);
	g_mutex_unlock(&recorder->lock);
	neighbours->is_here = false;
	if (!is_ours)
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
	for_each_number_in(KFD_CLIENTS, see_process, neighbours);
	if (neighbours->latest.count <= count_expected(neighbours))
		neighbours->latest = (struct pids){};
}

void neighbours_look(struct neighbours *neighbours)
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

void neighbours_begin(struct neighbours *neighbours)
{
	if (monotonic_ns() - neighbours->looked_ns > FRESH_NS)
		neighbours_look(neighbours);
	neighbours->seen = neighbours->latest;
}

const char *neighbours_text(struct neighbours *neighbours)
{
	const struct pids *seen = &neighbours->seen;
	GString *text = neighbours->text;

	if (!seen->count)
		return NULL;
	if (neighbours->in_container)
		return "a process that cannot be named from within this container";
	if (!memcmp(seen, &neighbours->named, sizeof(*seen)))
		return text->str;

	neighbours->named = *seen;
	g_string_truncate(text, 0);
	for (unsigned int i = 0; i < MIN(seen->count, MAX_NAMED); i++) {
		char name[16];

		read_process_name(name, sizeof(name), seen->first[i]);
		g_string_append_printf(text, "%s%s (pid %d)", i ? ", " : "",
				       *name ? name : "a process", seen->first[i]);
	}
	if (seen->count > MAX_NAMED)
		g_string_append(text, " and more");
	return text->str;
}
