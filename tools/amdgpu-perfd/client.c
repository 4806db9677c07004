// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "client.h"
#include "gpu.h"

static struct {
	uint32_t id;
	uint64_t gpu;
} known_ids[MAX_GPUS * AMDGPU_PERF_MAX_XCCS];
static unsigned int nr_known_ids;

void client_forget_gpus(void)
{
	nr_known_ids = 0;
}

/* The set is empty for a GPU that we do not serve. */
static uint64_t gpu_of(uint32_t id)
{
	struct kfd_node node;
	uint64_t found = 0;

	for (unsigned int i = 0; i < nr_known_ids; i++)
		if (known_ids[i].id == id)
			return known_ids[i].gpu;

	for (unsigned int index = 0; !found && kfd_next_node(&index, &node);) {
		for_each_gpu(gpu)
			if (node.gpu_id == id &&
			    !strcmp(node.pci_address, gpu->task.device.address))
				found = gpu_bit(gpu);
	}
	if (nr_known_ids < ARRAY_SIZE(known_ids)) {
		known_ids[nr_known_ids].id = id;
		known_ids[nr_known_ids++].gpu = found;
	}
	return found;
}

static void add_queue(uint32_t gpu_id, void *gpus)
{
	*(uint64_t *)gpus |= gpu_of(gpu_id);
}

/* A queue's directory is counted before it is shown, and shown before its files are. */
static void read_queues(struct client *client)
{
	nlink_t links;

	client->gpus = 0;
	links = 2 + process_queues(client->pid, add_queue, &client->gpus);
	client->had_queues |= client->gpus != 0;
	client->is_stale = client->queues.is_kept && links != client->queues.links;
}

/* A process declares before it creates a queue, so the declaration is read after the queues. */
void client_look(struct client *client)
{
	char path[sizeof(KFD_CLIENTS) + 24];

	snprintf(path, sizeof(path), KFD_CLIENTS "/%d/queues", client->pid);
	client->change = watch_directory(path, &client->queues);
	if (client->change == UNCHANGED && !client->events && !client->is_stale)
		return;
	read_queues(client);

	if (client->declared == DECLARED_NOTHING || client->events & WATCH_BAD_NEWS) {
		int found = process_declaration(client->pid);

		client->declared = MAX((int)client->declared, found);
		client->is_dead = found == -ESRCH;
	} else {
		client->is_dead = !process_live_thread(client->pid);
	}
	if (!client->is_dead) {
		client->is_witnessed = true;
		client->events = 0;
	}
}
