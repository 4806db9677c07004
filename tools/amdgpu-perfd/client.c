// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <kfd/sysfs.h>

#include "client.h"
#include "gpu.h"

#define QUEUE_TYPE_COMPUTE "0"
#define RECORD		   "/memfd:" DECLARATION_PREFIX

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

/* A queue's directory is counted before it is shown, and shown before its files are. */
static void read_queues(struct client *client, const char *path)
{
	DIR *dir = opendir(path);
	struct dirent *entry;
	nlink_t links = 2;
	char type[8], id[16];

	client->gpus = 0;
	while (dir && (entry = readdir(dir))) {
		if (*entry->d_name == '.' ||
		    !read_text(type, sizeof(type), "%s/%s/type", path, entry->d_name) ||
		    !read_text(id, sizeof(id), "%s/%s/gpuid", path, entry->d_name))
			continue;
		links++;
		if (!strcmp(type, QUEUE_TYPE_COMPUTE))
			client->gpus |= gpu_of(strtoul(id, NULL, 10));
	}
	if (dir)
		closedir(dir);
	client->had_queues |= client->gpus != 0;
	client->is_stale = client->queues.is_kept && links != client->queues.links;
}

static bool has_memory(pid_t pid, pid_t thread)
{
	char size[4];

	return read_text(size, sizeof(size), "/proc/%d/task/%d/statm", pid, thread) && *size != '0';
}

/* The first thread may exit long before the others. 0 if all have. */
static pid_t live_thread(pid_t pid)
{
	struct dirent *entry;
	pid_t thread = 0;
	char path[32];
	DIR *dir;

	if (has_memory(pid, pid))
		return pid;
	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	dir = opendir(path);
	if (!dir)
		return 0;
	while (!thread && (entry = readdir(dir)))
		if (has_memory(pid, atoi(entry->d_name)))
			thread = atoi(entry->d_name);
	closedir(dir);
	return thread;
}

static enum declaration read_declaration(pid_t pid, pid_t thread)
{
	int highest = DECLARED_NOTHING;
	char line[512];
	FILE *maps;

	snprintf(line, sizeof(line), "/proc/%d/task/%d/maps", pid, thread);
	maps = fopen(line, "re");
	if (!maps)
		return highest;
	while (fgets(line, sizeof(line), maps)) {
		const char *record = strstr(line, RECORD);
		int value = record ? record[strlen(RECORD)] - '0' : 0;

		if (value <= DECLARED_WORKER)
			highest = MAX(highest, value);
	}
	fclose(maps);
	return highest;
}

/*
 * The order matters. A process declares before it creates a queue, so the
 * declaration is read after the queues; and an exit cuts the list of mappings
 * short, so life is checked after that.
 */
void client_look(struct client *client)
{
	char path[sizeof(KFD_CLIENTS) + 24];
	pid_t thread;

	snprintf(path, sizeof(path), KFD_CLIENTS "/%d/queues", client->pid);
	client->change = watch_directory(path, &client->queues);
	if (client->change == UNCHANGED && !client->events && !client->is_stale)
		return;
	read_queues(client, path);

	thread = live_thread(client->pid);
	if (client->declared == DECLARED_NOTHING || client->events & WATCH_BAD_NEWS) {
		while (thread) {
			enum declaration found = read_declaration(client->pid, thread);

			client->declared = MAX(client->declared, found);
			if (has_memory(client->pid, thread))
				break;
			thread = live_thread(client->pid);
		}
	}
	client->is_dead = !thread;
	if (thread) {
		client->is_witnessed = true;
		client->events = 0;
	}
}
