// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The module's probes list every queue that they have seen. Sysfs shows the others: those
 * that are older than the probes, and all of them on a kernel without any. Events on /dev/kfd
 * tell of processes that came and went between two looks.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "client.h"
#include "gpu.h"
#include "log.h"

struct clients clients = { .watch = -1 };

static struct stamp directory;
static int bridge = -1;

static struct client *add_client(pid_t pid)
{
	struct client *client = calloc(1, sizeof(*client));

	if (!client) {
		clients.had_stranger = true;
		return NULL;
	}
	client->next = clients.first;
	client->pid = pid;
	client->is_new = clients.looked_ns;
	client->is_listed = true;
	client->is_stale = true;
	for_each_gpu(gpu)
		if (gpu->worker == pid)
			client->declared = DECLARED_WORKER;
	read_process_name(client->name, sizeof(client->name), pid);
	if (client->declared != DECLARED_WORKER)
		lineage_read(&client->lineage, pid);
	clients.first = client;
	return client;
}

struct client *client_find(pid_t pid)
{
	for_each_client(client)
		if (client->pid == pid)
			return client;
	return NULL;
}

/* After exec(), a process that opens /dev/kfd again is a new client with the same pid. */
static struct client *find_or_add(pid_t pid, bool has_opened)
{
	struct client *client = client_find(pid);

	if (client && !(client->is_settled && has_opened))
		return client;
	clients.is_changing = true;
	return add_client(pid);
}

static void take_events(pid_t pid, unsigned int events)
{
	/* A child that only closes an inherited descriptor is no client. */
	struct client *client = pid && events & WATCH_OPENED ? find_or_add(pid, true) :
							       client_find(pid);

	clients.is_changing = true;
	clients.had_stranger |= !pid;
	if (!client)
		return;
	client->events |= events;
	if (events & WATCH_GOOD_NEWS)
		client->declared = MAX(client->declared, DECLARED_OPEN);
}

/* Returns whether the directory is new. A pid gets another after exec(). */
static bool list_client(pid_t pid, ino_t inode)
{
	struct client *client = clients.first;

	while (client && (client->pid != pid || (client->inode && client->inode != inode)))
		client = client->next;
	client = client ?: add_client(pid);
	if (!client)
		return true;
	client->is_listed = true;
	if (client->inode)
		return false;
	client->inode = inode;
	watch_process(clients.watch, pid);
	return true;
}

/* Returns whether a process is known to have come or gone. */
static bool list_clients(void)
{
	DIR *dir = opendir(KFD_CLIENTS);
	struct dirent *entry;
	nlink_t links = 2;
	bool changed = false;

	for_each_client(client)
		client->is_listed = false;
	while (dir && (entry = readdir(dir))) {
		if (atoi(entry->d_name) > 0) {
			changed |= list_client(atoi(entry->d_name), entry->d_ino);
			links++;
		}
	}
	if (dir)
		closedir(dir);
	for_each_client(client)
		changed |= !client->is_listed;
	clients.is_changing = directory.is_kept && links != directory.links;
	return changed;
}

static void add_sysfs_queue(uint32_t id, uint32_t gpu_id, void *data)
{
	struct client *client = data;

	client->gpu_ids[id % MAX_QUEUE_IDS] = gpu_id;
	client->gpus |= gpus_with_kfd_id(gpu_id);
}

static void read_sysfs_queues(struct client *client)
{
	char path[sizeof(KFD_CLIENTS) + 24];
	nlink_t links;

	snprintf(path, sizeof(path), KFD_CLIENTS "/%d/queues", client->pid);
	client->change = watch_directory(path, &client->queues);
	if (client->change == UNCHANGED && !client->is_stale)
		return;

	memset(client->gpu_ids, 0, sizeof(client->gpu_ids));
	client->gpus = 0;
	links = 2 + process_queues(client->pid, add_sysfs_queue, client);
	/* A queue's directory is counted before it is shown, and shown before its files are. */
	client->is_stale = client->queues.is_kept && links != client->queues.links;
}

static void begin_look(struct client *client)
{
	client->change = UNCHANGED;
	client->news = client->news << 1 & 2;
	client->nr_coming = 0;
	client->has_closed = false;
	memset(client->probed_ids, 0, sizeof(client->probed_ids));

	client->is_dead |= !client->is_listed;
	if (client->is_dead || client->declared == DECLARED_WORKER)
		return;
	read_sysfs_queues(client);
	if (client->change != UNCHANGED || client->events)
		client->is_dead = !process_live_thread(client->pid);
}

/* Returns whether anything has happened since @since_ns. */
static bool ask_probes(uint64_t since_ns)
{
	uint32_t missed = clients.list.missed;
	bool any_news = false;

	clients.list.queues = (uintptr_t)clients.queues;
	if (ioctl(bridge, AMDGPU_PERF_IOC_LIST_QUEUES, &clients.list))
		clients.list = (struct amdgpu_perf_queue_list){};
	clients.had_stranger |= since_ns && clients.list.missed != missed;

	for_each_probed_queue(queue) {
		struct client *client = find_or_add(queue->pid,
						    queue->flags & AMDGPU_PERF_QUEUE_NONE);
		bool is_coming = queue->flags & AMDGPU_PERF_QUEUE_COMING;
		bool is_news = is_coming || queue->ended_ns || queue->begun_ns >= since_ns;

		any_news |= is_news;
		if (!client)
			continue;
		if (*queue->name)
			copy_process_name(client->name, sizeof(client->name), queue->name);
		if (!is_coming && !client->has_probed_lineage &&
		    client->declared != DECLARED_WORKER) {
			lineage_take(&client->lineage, queue);
			client->has_probed_lineage = true;
		}
		client->is_probed = true;
		client->news |= is_news;
		client->nr_coming += is_coming;
		if (is_compute_queue(queue)) {
			client->probed_ids[queue->id % MAX_QUEUE_IDS] = true;
			client->has_closed |= !(queue->flags & AMDGPU_PERF_QUEUE_OPEN);
		}
	}
	return any_news;
}

/* Sysfs was read first, so the probes list each of its queues that they saw being created. */
static void find_unlisted(struct client *client)
{
	unsigned int count = 0;
	uint64_t gpus = 0;

	for (unsigned int id = 0; !client->is_dead && id < MAX_QUEUE_IDS; id++) {
		if (client->gpu_ids[id] && !client->probed_ids[id]) {
			gpus |= gpus_with_kfd_id(client->gpu_ids[id]);
			count++;
		}
	}
	if (count <= client->nr_coming)
		gpus &= client->still_unlisted;
	/* When a process exits, the probes see its queues end a while before sysfs does. */
	if (gpus & ~client->still_unlisted && client->change == UNCHANGED &&
	    !process_live_thread(client->pid)) {
		client->is_dead = true;
		gpus = 0;
	}
	client->unlisted = client->still_unlisted | gpus;
	client->still_unlisted = gpus;
}

/* A process declares before it creates a queue, so this is read after the queues. */
static void read_declaration(struct client *client)
{
	bool has_changed = client->change != UNCHANGED || client->news || client->events;
	bool matters = !probes_are_exact() || client->has_closed || client->unlisted;
	int found;

	if (client->is_dead || !matters)
		return;
	if ((client->declared == DECLARED_NOTHING && has_changed) ||
	    client->events & WATCH_BAD_NEWS) {
		found = process_declaration(client->pid);
		client->declared = MAX((int)client->declared, found);
		if (found == -ESRCH)
			return;
	}
	client->events = 0;
}

/*
 * A process is taken for gone only if it was heard of before the listing that
 * lacks it, and is judged only when all that it said before the look is in.
 */
void clients_look(void)
{
	uint64_t now = monotonic_ns();
	enum change change = watch_directory(KFD_CLIENTS, &directory);
	bool was_changing = clients.is_changing, is_unexplained = false;

	clients.had_stranger = false;
	watch_drain(clients.watch, take_events);
	if (change != UNCHANGED || clients.is_changing)
		is_unexplained = !list_clients() && !was_changing && change == CHANGED_AND_BACK;

	for_each_client(client)
		begin_look(client);
	if (!ask_probes(clients.looked_ns))
		clients.had_stranger |= is_unexplained;
	for_each_client(client) {
		find_unlisted(client);
		read_declaration(client);
	}
	watch_drain(clients.watch, take_events);
	clients.looked_ns = now;
}

bool may_have_hidden_queues(const struct client *client)
{
	if (client->is_settled)
		return false;
	if (!probes_are_exact())
		return client->is_dead || client->change == CHANGED_AND_BACK ||
		       (client->change == CHANGED && client->unlisted);
	if (client->is_dead)
		return client->is_new && !client->is_probed;
	return client->change == CHANGED_AND_BACK && !client->news;
}

void clients_forget_dead(void)
{
	struct client **link = &clients.first, *client;

	while ((client = *link)) {
		client->is_settled = client->is_dead;
		if (client->is_listed) {
			link = &client->next;
		} else {
			*link = client->next;
			free(client);
		}
	}
}

void clients_start(void)
{
	static bool has_warned;

	gpus_forget_kfd_ids();
	/* From the first call on, the module keeps for us what comes and goes. */
	bridge = open(BRIDGE, O_RDWR | O_CLOEXEC);
	ask_probes(0);
	clients.watch = watch_open();
	if (clients.watch < 0 && !has_warned)
		say("cannot watch " KFD_DEVICE ": %m");
	has_warned |= clients.watch < 0;
}

void clients_stop(void)
{
	for_each_client(client)
		client->is_listed = false;
	clients_forget_dead();
	if (clients.watch >= 0)
		close(clients.watch);
	if (bridge >= 0)
		close(bridge);
	clients.watch = -1;
	bridge = -1;
	clients.looked_ns = 0;
	directory = (struct stamp){};
}
