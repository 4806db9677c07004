/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A process that has KFD open, as others see it in sysfs and procfs. */
#ifndef KFD_PROCESS_H
#define KFD_PROCESS_H

#include <sys/types.h>

#include "declare.h"
#include "sysfs.h"

#define KFD_CLIENTS KFD_SYSFS "/proc"

/* Calls @found for each compute queue. Returns how many queues of all kinds there are. */
unsigned int process_queues(pid_t pid, void (*found)(uint32_t id, uint32_t gpu_id, void *data),
			    void *data);

/* 0 if the process is gone, or has no parent. */
pid_t process_parent(pid_t pid);

/* The first thread may exit long before the others. 0 if all have. */
pid_t process_live_thread(pid_t pid);

/*
 * The highest enum declaration that the process has left, or a negative errno:
 * -ESRCH if it has exited, -EACCES if it is another user's.
 */
int process_declaration(pid_t pid);

#endif /* KFD_PROCESS_H */
