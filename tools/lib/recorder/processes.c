// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The command's processes, and which of them are the same in the passes of a replay. */
#include <kfd/process.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"

#define MAX_ANCESTORS 1000

/* Anyone can find the socket. The command may change its user, so descent is enough too. */
bool process_may_connect(pid_t pid, uid_t uid)
{
	if (uid == geteuid())
		return true;
	for (unsigned int i = 0; i < MAX_ANCESTORS && pid > 0 && pid != getpid(); i++)
		pid = process_parent(pid);
	return pid == getpid();
}

/* The strings of a file of /proc, a line each; with @pattern, only those that match it. */
static char *read_strings(pid_t pid, const char *file, const char *pattern)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);
	g_autoptr(GRegex) regex = g_regex_new(pattern ?: "", G_REGEX_RAW, 0, NULL);
	GString *lines = g_string_new(NULL);
	g_autofree char *bytes = NULL;
	size_t size = 0;

	g_file_get_contents(path, &bytes, &size, NULL);
	for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
		if (g_regex_match(regex, bytes + at, 0, NULL))
			g_string_append_printf(lines, "%s\n", bytes + at);
	return g_string_free(lines, false);
}

/* Processes that are alike in all this are matched in the order of their start. */
static const struct process *claim_first(struct recorder *recorder, const struct process *process)
{
	struct process *best = NULL;

	for_each_item(struct process, first, recorder->processes) {
		if (first->first != first || first->claimed_in == recorder->pass ||
		    strcmp(first->role, process->role))
			continue;
		best = best ?: first;
		if (!strcmp(first->arguments, process->arguments)) {
			best = first;
			break;
		}
	}
	if (best)
		best->claimed_in = recorder->pass;
	return best;
}

struct process *process_add(struct recorder *recorder, pid_t pid)
{
	struct process *process = g_new0(struct process, 1);

	process->number = recorder->processes->len + 1;
	process->pid = pid;
	read_process_name(process->name, sizeof(process->name), pid);
	if (recorder->replay) {
		g_autofree char *variables =
			read_strings(pid, "environ",
				     "^(\\w*_)?(RANK|RANKID|PROCID|VISIBLE_DEVICES)=");

		process->role = g_strconcat(process->name, "\n", variables, NULL);
		process->arguments = read_strings(pid, "cmdline", NULL);
		process->first = recorder->pass ? claim_first(recorder, process) : process;
	}
	g_ptr_array_add(recorder->processes, process);
	return process;
}

void process_free(void *data)
{
	struct process *process = data;

	g_free(process->role);
	g_free(process->arguments);
	g_free(process);
}

/* KFD lists the queues of a process for a moment after it has exited, so the gone ones count. */
bool process_is_ours(const struct recorder *recorder, pid_t pid)
{
	for (unsigned int i = recorder->processes->len; i--;) {
		const struct process *process = recorder->processes->pdata[i];
		char size[4];

		if (process->pid != pid)
			continue;
		if (process->is_gone)
			return !read_text(size, sizeof(size), "/proc/%d/statm", pid) ||
			       *size == '0';
		return process->is_attached || !process->has_complained;
	}
	return false;
}
