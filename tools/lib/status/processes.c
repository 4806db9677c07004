// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Writes and reads a GPU's list of processes. amdgpu-perfd(8) describes the file. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <linux/magic.h>

#include "processes.h"

#define KTHREADD_PID 2

static const char *file_path(char path[PATH_MAX], const char *dir, const char *pci_address)
{
	snprintf(path, PATH_MAX, "%s/" GPU_PROCESSES_FILE "%s", dir, pci_address);
	return path;
}

static void write_process(FILE *file, const struct gpu_process *process)
{
	const struct lineage *lineage = &process->lineage;

	fprintf(file, "process %d %d %#x %" PRIu64 " %" PRIu64 " %u %" PRIu64 " %d", process->pid,
		process->certain, process->partitions, process->from_ns, process->to_ns,
		lineage->slurm_job, lineage->seen_ns, lineage->ancestors[0]);
	for (unsigned int i = 1; i < PROCESS_MAX_ANCESTORS && lineage->ancestors[i]; i++)
		fprintf(file, ",%d", lineage->ancestors[i]);
	fprintf(file, " %s\n", process->name);
}

int gpu_processes_write(const char *dir, const char *pci_address,
			const struct gpu_processes *processes)
{
	char path[PATH_MAX];
	FILE *file = status_draft_open(dir);

	if (!file)
		return -errno;
	fprintf(file, "namespace %" PRIu64 "\n", processes->pid_namespace);
	fprintf(file, "partitions %u\n", processes->nr_partitions);
	for_each_gpu_process(const struct gpu_process, process, processes)
		write_process(file, process);
	/* Last, so that a file that is cut short claims nothing. */
	fprintf(file, "known %" PRIu64 "\n", processes->known_ns);
	return status_draft_publish(file, dir, file_path(path, dir, pci_address));
}

void gpu_processes_remove(const char *dir, const char *pci_address)
{
	char path[PATH_MAX];

	unlink(file_path(path, dir, pci_address));
}

static bool parse_process(char *text, struct gpu_process *process)
{
	struct lineage *lineage = &process->lineage;
	int certain, length = 0;

	*process = (struct gpu_process){};
	if (sscanf(text, "%d %d %x %" SCNu64 " %" SCNu64 " %u %" SCNu64 "%n", &process->pid,
		   &certain, &process->partitions, &process->from_ns, &process->to_ns,
		   &lineage->slurm_job, &lineage->seen_ns, &length) != 7 ||
	    process->pid <= 0 || process->from_ns > process->to_ns || text[length] != ' ')
		return false;
	process->certain = certain;
	text += length;
	for (unsigned int i = 0; i < PROCESS_MAX_ANCESTORS && (!i || *text == ','); i++)
		lineage->ancestors[i] = strtol(text + 1, &text, 10);
	snprintf(process->name, sizeof(process->name), "%s", text + !!*text);
	return *text == ' ' || !*text;
}

static void parse(FILE *file, struct gpu_processes *processes)
{
	bool is_sound = true;
	char line[1024];

	while (fgets(line, sizeof(line), file)) {
		char *rest = line, *end = strchr(line, '\n');
		const char *key;

		if (!end) {
			is_sound = false;
			break;
		}
		*end = '\0';
		key = strsep(&rest, " ");
		if (!rest)
			continue;
		if (!strcmp(key, "known"))
			is_sound &= sscanf(rest, "%" SCNu64, &processes->known_ns) == 1;
		else if (!strcmp(key, "namespace"))
			processes->pid_namespace = strtoull(rest, NULL, 10);
		else if (!strcmp(key, "partitions"))
			processes->nr_partitions = strtoul(rest, NULL, 10) % 32 ?: 1;
		else if (strcmp(key, "process"))
			continue;
		else if (processes->count < GPU_MAX_PROCESSES &&
			 parse_process(rest, &processes->list[processes->count]))
			processes->count++;
		else
			is_sound = false;
	}
	if (!is_sound)
		processes->known_ns = UINT64_MAX;
}

void process_reader_close(struct process_reader *reader)
{
	if (reader->file)
		fclose(reader->file);
	reader->file = NULL;
}

static int open_list(struct process_reader *reader, const char *pci_address)
{
	char path[PATH_MAX];
	struct statfs where;

	process_reader_close(reader);
	/* fopen() allocates even when it fails. */
	if (statfs(file_path(path, gpu_status_dir(), pci_address), &where) || access(path, R_OK))
		return -errno;
	reader->is_live = where.f_type == PROC_SUPER_MAGIC;
	reader->file = fopen(path, "re");
	return reader->file ? 0 : -errno;
}

int process_reader_update(struct process_reader *reader, const char *pci_address)
{
	struct gpu_processes *processes = &reader->processes;
	struct stat status;
	int err = 0;

	/* The daemon never writes to a file again, but renames a new one over it. */
	if (reader->file && !reader->is_live && !fstat(fileno(reader->file), &status) &&
	    status.st_nlink)
		return 0;
	processes->known_ns = UINT64_MAX;
	processes->pid_namespace = HOST_PID_NAMESPACE;
	processes->nr_partitions = 1;
	processes->count = 0;
	/* The flush empties the stream's buffer. After an unbind, the old file fails. */
	if (!reader->file || !reader->is_live || fflush(reader->file) ||
	    fseek(reader->file, 0, SEEK_SET))
		err = open_list(reader, pci_address);
	if (!err)
		parse(reader->file, processes);
	return err;
}

bool lineage_is_whole(const struct lineage *lineage)
{
	for (unsigned int i = 0; i < PROCESS_MAX_ANCESTORS && lineage->ancestors[i]; i++)
		if (lineage->ancestors[i] <= KTHREADD_PID)
			return true;
	return false;
}

uint64_t own_pid_namespace(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) ? HOST_PID_NAMESPACE : status.st_ino;
}

const char *process_text(const char *name, pid_t pid, char text[PROCESS_TEXT_SIZE])
{
	snprintf(text, PROCESS_TEXT_SIZE, "%.15s (pid %d)", *name ? name : "a process", pid);
	return text;
}
