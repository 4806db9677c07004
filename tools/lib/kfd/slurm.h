/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The Slurm job of a process. Only what procfs shows to everyone is used. */
#ifndef KFD_SLURM_H
#define KFD_SLURM_H

#include <stdint.h>
#include <sys/types.h>

/* Its id, or 0. @ancestors has @room entries: the parent first, and zeros at the end. */
uint32_t slurm_job_of(pid_t pid, const pid_t *ancestors, unsigned int room);

/* The job in the text of /proc/PID/cgroup, or 0. */
uint32_t slurm_job_of_cgroups(char *text);

#endif /* KFD_SLURM_H */
