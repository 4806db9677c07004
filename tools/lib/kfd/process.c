// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "process.h"

#define QUEUE_TYPE_COMPUTE "0"
#define RECORD		   "/memfd:" DECLARATION_PREFIX

struct queue_search {
	char folder[sizeof(KFD_CLIENTS) + 24];
	void (*found)(uint32_t id, uint32_t gpu_id, void *data);
	void *data;
	unsigned int count;
};

static void read_queue(unsigned int id, void *data)
{
	struct queue_search *search = data;
	char type[8], gpu_id[16];

	if (!read_text(type, sizeof(type), "%s/%u/type", search->folder, id) ||
	    !read_text(gpu_id, sizeof(gpu_id), "%s/%u/gpuid", search->folder, id))
		return;
	search->count++;
	if (!strcmp(type, QUEUE_TYPE_COMPUTE))
		search->found(id, strtoul(gpu_id, NULL, 10), search->data);
}

unsigned int process_queues(pid_t pid, void (*found)(uint32_t id, uint32_t gpu_id, void *data),
			    void *data)
{
	struct queue_search search = { .found = found, .data = data };

	snprintf(search.folder, sizeof(search.folder), KFD_CLIENTS "/%d/queues", pid);
	visit_numbers_in(search.folder, read_queue, &search);
	return search.count;
}

pid_t process_parent(pid_t pid)
{
	const char *after_name;
	char text[256];
	pid_t parent;

	read_text(text, sizeof(text), "/proc/%d/stat", pid);
	after_name = strrchr(text, ')');
	return after_name && sscanf(after_name, ") %*c %d", &parent) == 1 ? parent : 0;
}

static bool has_memory(pid_t pid, pid_t thread)
{
	char size[4];

	return read_text(size, sizeof(size), "/proc/%d/task/%d/statm", pid, thread) && *size != '0';
}

pid_t process_live_thread(pid_t pid)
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

static int read_declaration(pid_t pid, pid_t thread)
{
	int highest = DECLARED_NOTHING;
	char line[512];
	FILE *maps;

	snprintf(line, sizeof(line), "/proc/%d/task/%d/maps", pid, thread);
	maps = fopen(line, "re");
	if (!maps)
		return -errno;
	while (fgets(line, sizeof(line), maps)) {
		const char *record = strstr(line, RECORD);
		int value = record ? record[strlen(RECORD)] - '0' : 0;

		if (value <= DECLARED_WORKER)
			highest = MAX(highest, value);
	}
	fclose(maps);
	return highest;
}

/* An exit cuts the list of mappings short, so life is checked after it is read. */
int process_declaration(pid_t pid)
{
	for (pid_t thread; (thread = process_live_thread(pid));) {
		int declaration = read_declaration(pid, thread);

		if (has_memory(pid, thread))
			return declaration;
	}
	return -ESRCH;
}
