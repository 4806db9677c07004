// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A status file has lines of a key, a space and a value. Readers skip keys that they don't know. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <util/util.h>

#include "status.h"

#define DRAFT "%s/.draft"

#define FIELD(name) #name, offsetof(struct gpu_status, name), sizeof(((struct gpu_status *)0)->name)

static const struct field {
	const char *key;
	size_t offset;
	size_t size;
} fields[] = {
	{ FIELD(chip) },  { FIELD(route) },   { FIELD(gate) },	 { FIELD(partition) },
	{ FIELD(clock) }, { FIELD(problem) }, { FIELD(worker) },
};

static void parse_line(struct gpu_status *status, const char *key, const char *value)
{
	struct missed_process process = {};
	int certain;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (!strcmp(key, fields[i].key))
			snprintf((char *)status + fields[i].offset, fields[i].size, "%s", value);

	if (strcmp(key, "missed") || status->nr_missed == GPU_STATUS_MAX_MISSED)
		return;
	if (sscanf(value, "%d %d %" SCNu64 "%*c%15[^\n]", &process.pid, &certain, &process.until_ns,
		   process.name) >= 3) {
		process.certain = certain;
		process.has_probes = !strcmp(status->gate, GATE_NAME_PROBES);
		status->missed[status->nr_missed++] = process;
	}
}

int gpu_status_read(const char *dir, const char *pci_address, struct gpu_status *status)
{
	char path[PATH_MAX], line[256];
	FILE *file;

	*status = (struct gpu_status){};
	snprintf(path, sizeof(path), "%s/%s", dir, pci_address);
	file = fopen(path, "re");
	if (!file)
		return -errno;
	while (fgets(line, sizeof(line), file)) {
		char *rest = line;
		const char *key = strsep(&rest, " ");

		if (rest)
			parse_line(status, key, strsep(&rest, "\n"));
	}
	fclose(file);
	return 0;
}

const char *gpu_status_dir(void)
{
	return getenv("AMDGPU_PERF_STATUS_DIR") ?:
		       driver_is_in_tree()	? KERNEL_STATUS_DIR :
						  GPU_STATUS_DIR;
}

FILE *status_draft_open(const char *dir)
{
	char draft[PATH_MAX];

	snprintf(draft, sizeof(draft), DRAFT, dir);
	return fopen(draft, "we");
}

int status_draft_publish(FILE *file, const char *dir, const char *path)
{
	bool has_failed = ferror(file);
	char draft[PATH_MAX];

	snprintf(draft, sizeof(draft), DRAFT, dir);
	return fclose(file) || has_failed || rename(draft, path) ? -errno : 0;
}

int gpu_status_write(const char *dir, const char *pci_address, const struct gpu_status *status)
{
	FILE *file = status_draft_open(dir);
	char path[PATH_MAX];

	if (!file)
		return -errno;
	snprintf(path, sizeof(path), "%s/%s", dir, pci_address);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		const char *value = (const char *)status + fields[i].offset;

		if (*value)
			fprintf(file, "%s %s\n", fields[i].key, value);
	}
	for (unsigned int i = 0; i < status->nr_missed; i++) {
		const struct missed_process *process = &status->missed[i];

		fprintf(file, "missed %d %d %" PRIu64 " %s\n", process->pid, process->certain,
			process->until_ns, process->name);
	}
	return status_draft_publish(file, dir, path);
}

bool gpu_status_needs_library(const char *dir)
{
	bool any = false, needs = false;
	DIR *files = opendir(dir);
	struct gpu_status status;
	struct dirent *entry;

	while (files && (entry = readdir(files))) {
		if (!isxdigit((unsigned char)*entry->d_name) ||
		    gpu_status_read(dir, entry->d_name, &status))
			continue;
		any = true;
		needs |= !strcmp(status.gate, GATE_NAME_LIBRARY);
	}
	if (files)
		closedir(files);
	return needs || !any;
}

const char *missed_cause(const struct missed_process *process, char text[MISSED_MESSAGE_SIZE])
{
	if (!process->pid)
		return "a process may have come and gone unseen, so gated events may miss its work";
	snprintf(
		text, MISSED_MESSAGE_SIZE,
		"process %d (%s) %s a queue that is closed for counting, so gated events miss its work",
		process->pid, *process->name ? process->name : "name unknown",
		process->certain ? "had" : "may have had");
	return text;
}

const char *missed_cure(const struct missed_process *process)
{
	if (process->has_probes)
		return "start it again: the probes open only the queues that are created while they work";
	return process->pid ? GATE_CURE : "bind-mount /dev/kfd into each container, and " GATE_CURE;
}

const char *missed_message(const struct missed_process *process, char text[MISSED_MESSAGE_SIZE])
{
	char cause[MISSED_MESSAGE_SIZE];

	snprintf(text, MISSED_MESSAGE_SIZE, "%.140s; %s", missed_cause(process, cause),
		 missed_cure(process));
	return text;
}
