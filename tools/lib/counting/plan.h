/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A plan packs the events wanted on one GPU into groups and passes that fit its
 * hardware counters. Events are added in sets that should be counted over the same
 * time, such as the inputs of one formula.
 *
 *	plan = plan_new(gpu);
 *	set = plan_add_set(plan);
 *	event_set_add(set, &spec);
 *	plan_solve(plan, false);
 *	plan_open(plan, ALL_PASSES, &error);
 *	plan_enable(plan);  plan_sync(plan);
 *	...
 *	plan_disable(plan);  plan_sync(plan);  plan_read(plan);
 *	event_set_counter(set, &spec)->total.count
 */
#ifndef COUNTING_PLAN_H
#define COUNTING_PLAN_H

#include <errno.h>

#include "gpu.h"

/**
 * struct spec - what one perf event counts
 * @pmu: its PMU
 * @config: the event id with AMDGPU_PERF_CONFIG_ACCUM, _MAX or _MIN
 * @config1: the instances of a bank, or 0 for all
 * @config2: the banks, or 0 for all
 * @alias: its name in the PMU's events directory, or NULL
 * @gated: it counts only queues that are open for counting
 *
 * The last two are no part of its identity.
 */
struct spec {
	const struct pmu *pmu;
	uint64_t config;
	uint64_t config1;
	uint64_t config2;
	const char *alias;
	bool gated;
};

#define SPEC_EXTREME (AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN)

/* Specs of one block with the same id share a hardware counter. */
#define spec_id(spec) ((spec)->config & (AMDGPU_PERF_CONFIG_EVENT | AMDGPU_PERF_CONFIG_ACCUM))

/* For hash tables of specs. */
guint spec_hash(const void *key);
gboolean spec_equal(const void *first, const void *second);

struct spec spec_of(const struct gpu *gpu, const struct formula_counter *counter);

/* Narrows @spec to one flat instance. */
void spec_select(struct spec *spec, unsigned int flat);
bool spec_selects(const struct spec *spec, unsigned int flat);
bool spec_selects_xcc(const struct spec *spec, unsigned int xcc);

/* Applies one of perf's terms, such as inst3, se_mask=0x3, event=17 or max. */
bool spec_parse_term(struct spec *spec, const char *term, GError **error);

/* perf's spelling, such as amdgpu_tcc_0/TCC_HIT,inst3/; @numbered keeps the _0. */
char *spec_spell(const struct spec *spec, bool numbered);

/**
 * struct counter - an event of a group
 * @spec: what it counts
 * @group: its group
 * @total: since it was opened
 * @recent: between the last two plan_read()
 * @sync_error: why these may lack the latest events, or 0
 */
struct counter {
	struct spec spec;
	struct group *group;
	struct reading total;
	struct reading recent;
	int sync_error;
};

/**
 * struct group - events of one PMU that count together
 * @plan: its plan
 * @pmu: the PMU
 * @pass: the run of the command that it belongs to, if the plan is for replay
 * @slots: the hardware counters that it takes
 * @turns: the number of groups that its block has
 * @gated: one of its events is, so queues that are closed to counting cost all of them running time
 * @ids: each distinct spec_id(), as unsigned int
 * @counters: each struct counter, the leader first
 * @by_spec: the same, for looking up
 * @is_open: it is open, here or in the daemon
 * @evlist: while it is open here
 * @values: room for what a read of it gives
 */
struct group {
	const struct plan *plan;
	const struct pmu *pmu;
	unsigned int pass;
	unsigned int slots;
	unsigned int turns;
	bool gated;
	GArray *ids;
	GPtrArray *counters;
	GHashTable *by_spec;
	bool is_open;
	struct perf_evlist *evlist;
	struct group_values *values;
};

/**
 * struct plan - the groups of one GPU
 * @gpu: the GPU
 * @sets: each struct event_set
 * @groups: each struct group, by block and then by pass
 * @nr_passes: the number of runs that would count everything exactly
 * @sync_error: the errno of the last plan_sync(), or 0
 * @common: if it has a PMU, plan_solve() puts this event in every pass
 * @terms: more bits for the config of every event
 * @pinned: its groups get the counters before those that are not, and never take turns
 * @remote: the connection to amdgpu-perfd, while that holds the groups; it pins none
 */
struct plan {
	const struct gpu *gpu;
	GPtrArray *sets;
	GPtrArray *groups;
	unsigned int nr_passes;
	int sync_error;
	struct spec common;
	uint64_t terms;
	bool pinned;
	struct remote *remote;
};

struct plan *plan_new(const struct gpu *gpu);
void plan_free(struct plan *plan);

/* The plan owns its sets. Adding a spec twice is adding it once. */
struct event_set *plan_add_set(struct plan *plan);
void event_set_add(struct event_set *set, const struct spec *spec);

/*
 * Makes the groups anew. A set's events of one block share a group unless they
 * outnumber its counters; with @replay its blocks share a pass as well.
 */
void plan_solve(struct plan *plan, bool replay);

/* The counter that serves @spec for this set, or NULL if the set never asked for it. */
const struct counter *event_set_counter(const struct event_set *set, const struct spec *spec);

/* The counter of @plan->common in a pass. */
const struct counter *plan_common_counter(const struct plan *plan, unsigned int pass);

#define ALL_PASSES (-1)

static inline bool is_permission_error(int error)
{
	return error == EACCES || error == EPERM;
}

/*
 * Opens the groups of a pass, disabled, or none. If the user may not, amdgpu-perfd is asked to.
 * The error's code is perf_event_open's errno, or one of users/protocol.h.
 */
bool plan_open(struct plan *plan, int pass, GError **error);
void plan_close(struct plan *plan);
bool plan_is_open(const struct plan *plan);
/* The daemon counts no more for it. A read then empties its counters, and leaves the reason. */
bool plan_has_ended(const struct plan *plan);

/* These return at once, and have taken effect after plan_sync(). */
void plan_enable(struct plan *plan);
void plan_disable(struct plan *plan);
void plan_switch_pass(struct plan *plan, int pass, bool on);

/* Waits for the GPU and takes a fresh sample. Returns and keeps 0 or an errno. */
int plan_sync(struct plan *plan);

/* Brings the readings of the open counters up to the last sample. */
void plan_read(struct plan *plan);
void plan_read_pass(struct plan *plan, int pass);

#endif /* COUNTING_PLAN_H */
