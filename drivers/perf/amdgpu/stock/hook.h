/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tracepoints that the kernel does not export, found by name. */
#ifndef AMDGPU_PERF_HOOK_H
#define AMDGPU_PERF_HOOK_H

#include <linux/string.h>
#include <linux/tracepoint.h>

#ifdef CONFIG_TRACEPOINTS
struct amdgpu_perf_search {
	const char *name;
	struct tracepoint *found;
};

static inline void amdgpu_perf_match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct amdgpu_perf_search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

/* Returns the tracepoint, or NULL if @function could not be put on it. */
static inline struct tracepoint *amdgpu_perf_hook_tracepoint(const char *name, void *function)
{
	struct amdgpu_perf_search search = { name };

	for_each_kernel_tracepoint(amdgpu_perf_match_tracepoint, &search);
	if (!search.found || tracepoint_probe_register(search.found, function, NULL))
		return NULL;
	return search.found;
}

static inline void amdgpu_perf_unhook_tracepoint(struct tracepoint *tracepoint, void *function)
{
	if (tracepoint)
		tracepoint_probe_unregister(tracepoint, function, NULL);
}
#else
static inline struct tracepoint *amdgpu_perf_hook_tracepoint(const char *name, void *function)
{
	return NULL;
}

static inline void amdgpu_perf_unhook_tracepoint(struct tracepoint *tracepoint, void *function)
{
}
#endif

#endif /* AMDGPU_PERF_HOOK_H */
