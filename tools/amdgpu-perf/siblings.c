// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A job's count for a shared GPU is exact only if one rank has counted all the work on it. The
 * rank that started first has the beginning, but may not be the last to end. So each waits for
 * the others, which costs no time, because the launcher waits for them too.
 */
#include <counting/job.h>
#include <kfd/process.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "siblings.h"

#define MAX_WAIT_S 30
#define POLL_NS	   (100 * NSEC_PER_MSEC)

/* A batch script has Slurm's too, so that comes after those of the launchers that it may run. */
static const char *const rank_variables[] = {
	"OMPI_COMM_WORLD_RANK", "PMI_RANK",   "PMIX_RANK",   "PALS_RANKID",
	"FLUX_TASK_RANK",	"LOCAL_RANK", "SLURM_PROCID"
};

/* @found has the pid of each sibling whose command is running. */
struct search {
	pid_t launcher;
	struct stat program;
	GArray *found;
};

static bool has_in_environment(pid_t pid, const char *entry)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
	g_autofree char *text = NULL;
	size_t size;

	if (!g_file_get_contents(path, &text, &size, NULL))
		return false;
	for (const char *next = text; next < text + size; next += strlen(next) + 1)
		if (!strcmp(next, entry))
			return true;
	return false;
}

/* Our parent, or else the process above the scripts that belong to our rank. */
static pid_t find_launcher(void)
{
	g_autofree char *entry = NULL;
	pid_t pid = getppid();

	for (size_t i = 0; !entry && i < ARRAY_SIZE(rank_variables); i++)
		if (g_getenv(rank_variables[i]))
			entry = g_strjoin("=", rank_variables[i], g_getenv(rank_variables[i]),
					  NULL);
	while (entry && pid > 1 && has_in_environment(pid, entry))
		pid = process_parent(pid);
	return pid;
}

static bool descends_from(pid_t pid, pid_t ancestor)
{
	for (unsigned int i = 0; i < PROCESS_MAX_ANCESTORS && pid > 1; i++) {
		if (pid == ancestor)
			return true;
		pid = process_parent(pid);
	}
	return false;
}

static void see_process(unsigned int number, void *data)
{
	struct search *search = data;
	char path[32], children[16];
	pid_t pid = number;
	struct stat program;

	g_snprintf(path, sizeof(path), "/proc/%d/exe", pid);
	if (stat(path, &program) || program.st_dev != search->program.st_dev ||
	    program.st_ino != search->program.st_ino || descends_from(getpid(), pid) ||
	    !(getpgid(pid) == getpgrp() || descends_from(pid, search->launcher)))
		return;
	if (read_text(children, sizeof(children), "/proc/%d/task/%d/children", pid, pid) &&
	    *children)
		g_array_append_val(search->found, pid);
}

static GArray *find_siblings(void)
{
	struct search search = { find_launcher(),
				 .found = g_array_new(false, false, sizeof(pid_t)) };

	if (!stat("/proc/self/exe", &search.program))
		visit_numbers_in("/proc", see_process, &search);
	return search.found;
}

bool siblings_are_running(void)
{
	g_autoptr(GArray) siblings = find_siblings();

	return siblings->len;
}

static bool has_used(pid_t sibling, const struct device *device)
{
	for_each_gpu_process(const struct gpu_process, process, &device->presence->reader.processes)
		for (unsigned int i = 0; i < PROCESS_MAX_ANCESTORS; i++)
			if (process->lineage.ancestors[i] == sibling)
				return true;
	return false;
}

/* A command that has no queue yet may still come to any GPU. */
static bool may_share(const struct measure *measure, pid_t sibling)
{
	bool we_used_any = false, it_used_any = false;

	for_each_item(const struct device, device, measure->devices) {
		bool is_ours = device->results->census.job_use == JOB_USE_YES;
		bool is_its = has_used(sibling, device);

		if (is_ours && is_its)
			return true;
		we_used_any |= is_ours;
		it_used_any |= is_its;
	}
	return we_used_any && !it_used_any;
}

static bool must_wait(const struct measure *measure)
{
	g_autoptr(GArray) siblings = find_siblings();

	for_each_element(const pid_t, sibling, siblings)
		if (may_share(measure, *sibling))
			return true;
	return false;
}

struct waiter {
	struct measure *measure;
	struct workload *workload;
};

static void wait_for_siblings(void *data)
{
	uint64_t end = monotonic_ns() + MAX_WAIT_S * NSEC_PER_SEC;
	const struct waiter *waiter = data;

	while (monotonic_ns() < end && must_wait(waiter->measure) &&
	       !workload_wait(waiter->workload, monotonic_ns() + POLL_NS))
		measure_sample(waiter->measure);
}

void count_for_siblings(struct measure *measure, struct workload *workload)
{
	measure_extend(measure, wait_for_siblings, &(struct waiter){ measure, workload });
}
