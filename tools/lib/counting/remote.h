/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A plan's groups held by amdgpu-perfd, for a user who may not open perf events. */
#ifndef COUNTING_REMOTE_H
#define COUNTING_REMOTE_H

#include "plan.h"

/* Whether the kernel lets this user count, and whether the daemon counts for those it does not. */
bool may_open_events(void);
bool remote_is_offered(void);

/* If the user needs the daemon and can open only some of @gpus, removes the others. */
void remote_keep_own_gpus(GPtrArray *gpus);

/* NULL if the daemon does not count for users. Every other failure is kept for remote_error(). */
struct remote *remote_new(const struct gpu *gpu, unsigned int nr_events);
/* Returns when the events are closed. */
void remote_free(struct remote *remote);

/* Why the daemon counts no more for it, or 0. The calls below then do nothing. */
int remote_error(const struct remote *remote);

/* Returns remote_error(). */
int remote_open(struct remote *remote, const struct group *group);
void remote_switch(struct remote *remote, int pass, bool on);
/* 0 or an errno, as gpu_sync(). */
int remote_sync(struct remote *remote);
/* What read() gives for each group of the pass, one after the other: @size bytes, or NULL. */
const void *remote_read(struct remote *remote, int pass, size_t size);

/* For an error of the daemon's own, why it does not begin to count; otherwise NULL. */
const char *remote_refusal_text(int error);

#endif /* COUNTING_REMOTE_H */
