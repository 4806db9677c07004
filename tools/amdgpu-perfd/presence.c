// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <string.h>
#include <sys/param.h>

#include "client.h"
#include "log.h"
#include "presence.h"

/**
 * struct presence - who has been on one GPU
 * @processes: what is published
 * @has_changed: the file is out of date
 * @is_seen: for each of the processes, whether this look has found a queue that it still has
 * @ended_ns: and the latest end that it has found of one
 * @mode: the partition mode that @nodes are of
 * @nodes: the GPU's partitions
 */
static struct presence {
	struct gpu_processes processes;
	bool has_changed;
	bool is_seen[GPU_MAX_PROCESSES];
	uint64_t ended_ns[GPU_MAX_PROCESSES];
	char mode[sizeof(gpus->status.partition)];
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
} presences[MAX_GPUS];

/* If the new list cannot be written, no list is better than an old one. */
static void publish(const struct gpu *gpu)
{
	struct presence *presence = &presences[gpu - gpus];
	const char *address = gpu->task.device.address;
	static bool has_warned;
	int err = gpu_processes_write(GPU_STATUS_DIR, address, &presence->processes);

	presence->has_changed = err;
	if (err)
		gpu_processes_remove(GPU_STATUS_DIR, address);
	if (err && !has_warned)
		say("%s: cannot list its processes in " GPU_STATUS_DIR ": %s", address,
		    strerror(-err));
	has_warned = err;
}

void presence_reset(const struct gpu *gpu)
{
	struct presence *presence = &presences[gpu - gpus];

	presence->processes.known_ns = gpu->task.device.has_kfd ? NEVER : 0;
	presence->processes.pid_namespace = HOST_PID_NAMESPACE;
	presence->processes.nr_partitions = 1;
	presence->processes.count = 0;
	*presence->mode = '\0';
	publish(gpu);
}

static void read_partitions(const struct gpu *gpu)
{
	struct presence *presence = &presences[gpu - gpus];

	memcpy(presence->mode, gpu->status.partition, sizeof(presence->mode));
	presence->processes.nr_partitions =
		kfd_nodes_of(gpu->task.device.address, presence->nodes) ?: 1;
	presence->has_changed = true;
}

static uint32_t every_partition(const struct gpu *gpu)
{
	return (1U << presences[gpu - gpus].processes.nr_partitions) - 1;
}

static uint32_t partitions_with_kfd_id(const struct gpu *gpu, uint32_t id)
{
	const struct presence *presence = &presences[gpu - gpus];

	for (unsigned int i = 0; *presence->mode && i < presence->processes.nr_partitions; i++)
		if (presence->nodes[i].gpu_id == id)
			return 1U << i;
	return every_partition(gpu);
}

static void lose_track_until(struct presence *presence, uint64_t ns)
{
	presence->processes.known_ns = MAX(presence->processes.known_ns, ns + 1);
	presence->has_changed = true;
}

/* Drops the entry that ended first. Returns false if none has ended. */
static bool make_room(struct presence *presence)
{
	struct gpu_processes *processes = &presence->processes;
	unsigned int first = 0, after;

	for (unsigned int i = 0; i < processes->count; i++)
		if (processes->list[i].to_ns < processes->list[first].to_ns)
			first = i;
	if (processes->list[first].to_ns == NEVER)
		return false;
	lose_track_until(presence, processes->list[first].to_ns);
	after = --processes->count - first;
	memmove(&processes->list[first], &processes->list[first + 1],
		after * sizeof(*processes->list));
	memmove(&presence->is_seen[first], &presence->is_seen[first + 1], after * sizeof(bool));
	memmove(&presence->ended_ns[first], &presence->ended_ns[first + 1],
		after * sizeof(uint64_t));
	return true;
}

/* The entry of a process stays open until the end of a look that finds no queue of it. */
static struct gpu_process *open_entry(struct presence *presence, const struct client *client,
				      const struct gpu_process *sight)
{
	struct gpu_processes *processes = &presence->processes;
	unsigned int index = processes->count;

	while (index--) {
		struct gpu_process *entry = &processes->list[index];

		if (entry->pid == client->pid && entry->to_ns == NEVER &&
		    entry->certain == sight->certain)
			return entry;
	}
	if (processes->count == GPU_MAX_PROCESSES && !make_room(presence))
		return NULL;
	index = processes->count++;
	processes->list[index] = (struct gpu_process){ .pid = client->pid,
						       .certain = sight->certain,
						       .from_ns = sight->from_ns,
						       .to_ns = NEVER,
						       .lineage = client->lineage };
	presence->is_seen[index] = false;
	presence->ended_ns[index] = 0;
	presence->has_changed = true;
	return &processes->list[index];
}

static void add_sight(const struct gpu *gpu, const struct client *client, struct gpu_process sight)
{
	struct presence *presence = &presences[gpu - gpus];
	struct gpu_process *entry = open_entry(presence, client, &sight);
	unsigned int index;

	if (!entry) {
		lose_track_until(presence, monotonic_ns());
		return;
	}
	presence->has_changed |= sight.partitions & ~entry->partitions ||
				 sight.from_ns < entry->from_ns ||
				 strcmp(entry->name, client->name);
	entry->partitions |= sight.partitions;
	entry->from_ns = MIN(entry->from_ns, sight.from_ns);
	memcpy(entry->name, client->name, sizeof(entry->name));

	index = entry - presence->processes.list;
	if (sight.to_ns == NEVER)
		presence->is_seen[index] = true;
	else
		presence->ended_ns[index] = MAX(presence->ended_ns[index], sight.to_ns);
}

static void add_queue(const struct client *client, uint32_t gpu_id, uint64_t from_ns,
		      uint64_t to_ns)
{
	uint64_t set = gpus_with_kfd_id(gpu_id);

	for_each_gpu(gpu)
		if (set & gpu_bit(gpu) && gpu->task.device.has_kfd)
			add_sight(gpu, client,
				  (struct gpu_process){
					  .certain = set != ALL_GPUS,
					  .partitions = partitions_with_kfd_id(gpu, gpu_id),
					  .from_ns = from_ns,
					  .to_ns = to_ns,
				  });
}

/* Nothing says when a queue in sysfs came, nor where a hidden one was. */
static void add_unlisted(const struct client *client, uint64_t before_ns, uint64_t now)
{
	for (unsigned int id = 0; client->still_unlisted && id < MAX_QUEUE_IDS; id++)
		if (client->gpu_ids[id] && !client->probed_ids[id] &&
		    gpus_with_kfd_id(client->gpu_ids[id]) & client->still_unlisted)
			add_queue(client, client->gpu_ids[id], before_ns, NEVER);
	if (!before_ns || !may_have_hidden_queues(client))
		return;
	for_each_gpu(gpu)
		if (gpu->task.device.has_kfd)
			add_sight(gpu, client,
				  (struct gpu_process){ .partitions = every_partition(gpu),
							.from_ns = before_ns,
							.to_ns = now });
}

static void close_unseen(struct presence *presence, uint64_t now, bool ends_are_exact)
{
	for (unsigned int i = 0; i < presence->processes.count; i++) {
		struct gpu_process *entry = &presence->processes.list[i];
		const struct client *client;

		if (entry->to_ns == NEVER && !presence->is_seen[i]) {
			client = client_find(entry->pid);
			entry->to_ns = ends_are_exact && client && !client->unlisted ?
					       presence->ended_ns[i] ?: now :
					       now;
			presence->has_changed = true;
		}
		presence->is_seen[i] = false;
		presence->ended_ns[i] = 0;
	}
}

void presence_update(uint64_t before_ns, uint64_t now)
{
	for_each_gpu(gpu) {
		struct presence *presence = &presences[gpu - gpus];

		if (strcmp(presence->mode, gpu->status.partition))
			read_partitions(gpu);
		if (gpu->task.device.has_kfd &&
		    (presence->processes.known_ns == NEVER || clients.had_stranger)) {
			presence->processes.known_ns = now;
			presence->has_changed = true;
		}
	}

	for_each_probed_queue(queue) {
		const struct client *client = client_find(queue->pid);

		if (client && client->declared != DECLARED_WORKER && is_compute_queue(queue))
			add_queue(client, queue->gpu_id, queue->begun_ns, queue->ended_ns ?: NEVER);
	}
	for_each_client(client)
		if (client->declared != DECLARED_WORKER)
			add_unlisted(client, before_ns, now);

	for_each_gpu(gpu) {
		close_unseen(&presences[gpu - gpus], now, probes_are_exact());
		if (presences[gpu - gpus].has_changed)
			publish(gpu);
	}
}
