// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdio.h>
#include <string.h>

#include "process.h"
#include "slurm.h"

/*
 * The paths are like /slurm/uid_1000/job_7/step_0 with cgroups of version 1, and like
 * /system.slice/slurmstepd.scope/job_7/step_0/user/task_0 with version 2. Users can give any
 * name to the groups within their own slice or job.
 */
uint32_t slurm_job_of_cgroups(char *text)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		const char *slurm = strstr(line, "slurm"),
			   *job = slurm ? strstr(slurm, "/job_") : NULL;
		const char *step = strstr(line, "/step_");
		unsigned int id;

		if (job && !(step && step < job) && !strstr(line, "/user.slice/") &&
		    sscanf(job, "/job_%u", &id) == 1)
			return id;
	}
	return 0;
}

/*
 * slurmstepd shows its job to ps. That serves where cgroups are not used, or not so named.
 * The title is read last: it is in the process's memory, for which we could wait for ever.
 */
static uint32_t job_of_step_daemon(pid_t pid)
{
	static const char name[] = "Name:\tslurmstepd\n";
	const char *uids;
	char text[512];
	unsigned int id;

	read_text(text, sizeof(text), "/proc/%d/status", pid);
	uids = strstr(text, "\nUid:\t");
	if (strncmp(text, name, strlen(name)) || !uids || uids[strlen("\nUid:\t")] != '0')
		return 0;
	read_text(text, sizeof(text), "/proc/%d/cmdline", pid);
	return sscanf(text, "slurmstepd: [%u.", &id) == 1 ? id : 0;
}

/* For a process that is gone, the cgroups of its nearest ancestor that is not. */
uint32_t slurm_job_of(pid_t pid, const pid_t *ancestors, unsigned int room)
{
	uint32_t job = 0;
	char text[4096];

	for (unsigned int i = 0; !job && pid > 1; pid = i < room ? ancestors[i++] : 0) {
		/* With version 1, a process that has exited shows the root group. */
		if (!read_text(text, sizeof(text), "/proc/%d/cgroup", pid))
			continue;
		job = slurm_job_of_cgroups(text);
		if (process_live_thread(pid))
			break;
	}
	for (unsigned int i = 0; !job && i < room && ancestors[i] > 1; i++)
		job = job_of_step_daemon(ancestors[i]);
	return job;
}
