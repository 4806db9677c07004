/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The commands of --control, in the protocol of perf stat. */
#ifndef AMDGPU_PERF_CONTROL_H
#define AMDGPU_PERF_CONTROL_H

#include "workload.h"

/**
 * struct control - where commands come from; a descriptor is -1 if there is none
 * @commands: is read until it ends
 * @acks: is told when each has been carried out
 * @unread: what has come and is not yet taken
 */
struct control {
	int commands;
	int acks;
	GString *unread;
};

/* @spec is fd:N[,M] or fifo:CTL[,ACK]. With NULL, no command ever comes. */
bool control_open(struct control *control, const char *spec, GError **error);
void control_close(struct control *control);

/* Like workload_wait(), but also returns false when there is something to control_read(). */
bool control_wait(struct control *control, struct workload *workload, uint64_t deadline);

/* Some of the commands that have come, perhaps none. It does not wait. */
char **control_read(struct control *control);
void control_ack(struct control *control);

#endif /* AMDGPU_PERF_CONTROL_H */
