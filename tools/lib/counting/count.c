// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Opens, switches and reads the groups of a plan, with libperf or through the daemon. */
#include <errno.h>
#include <libperf/evsel-fd.h>
#include <linux/perf_event.h>
#include <perf/cpumap.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <sys/resource.h>
#include <unistd.h>

#include "remote.h"

struct group_values {
	uint64_t nr;
	uint64_t enabled;
	uint64_t running;
	uint64_t counts[];
};

static size_t values_size(const struct group *group)
{
	return sizeof(struct group_values) + group->counters->len * sizeof(uint64_t);
}

static bool is_in(const struct group *group, int pass)
{
	return pass == ALL_PASSES || pass == (int)group->pass;
}

/* Each event is a file, and a request for every instance opens thousands. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static int open_group(struct group *group, const char *cpumask)
{
	struct perf_thread_map *threads = perf_thread_map__new_dummy();
	struct perf_cpu_map *cpus = perf_cpu_map__new(cpumask);

	group->values = group->values ?: g_malloc(values_size(group));
	group->evlist = perf_evlist__new();
	if (!threads || !cpus || !group->evlist)
		return ENOMEM;
	for_each_item(const struct counter, counter, group->counters) {
		struct perf_event_attr attr = {
			.type = group->pmu->type,
			.size = PERF_ATTR_SIZE_VER1,
			.config = counter->spec.config | group->plan->terms |
				  AMDGPU_PERF_CONFIG_NOWAIT,
			.config1 = counter->spec.config1,
			.config2 = counter->spec.config2,
			.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				       PERF_FORMAT_TOTAL_TIME_RUNNING,
			.disabled = counter == group->counters->pdata[0],
			.pinned = counter == group->counters->pdata[0] && group->plan->pinned,
		};
		struct perf_evsel *evsel = perf_evsel__new(&attr);

		if (!evsel)
			return ENOMEM;
		perf_evlist__add(group->evlist, evsel);
	}
	perf_evlist__set_leader(group->evlist);
	perf_evlist__set_maps(group->evlist, cpus, threads);
	perf_cpu_map__put(cpus);
	perf_thread_map__put(threads);
	return -perf_evlist__open(group->evlist);
}

static bool open_remote(struct plan *plan, int pass)
{
	unsigned int nr_events = 0;

	for_each_item(const struct group, group, plan->groups)
		nr_events += is_in(group, pass) ? group->counters->len : 0;
	plan->remote = remote_new(plan->gpu, nr_events);
	return plan->remote;
}

/* Returns 0, or an errno and the group that has met it. */
static int open_groups(struct plan *plan, int pass, const char *cpumask,
		       const struct group **failed)
{
	for_each_item(struct group, group, plan->groups) {
		int code;

		if (!is_in(group, pass))
			continue;
		code = plan->remote ? remote_open(plan->remote, group) : open_group(group, cpumask);
		if (code) {
			*failed = group;
			plan_close(plan);
			return code;
		}
		group->is_open = true;
	}
	return 0;
}

bool plan_open(struct plan *plan, int pass, GError **error)
{
	g_autofree char *cpumask = pmu_read_file(plan->gpu->pmus, "cpumask", error);
	g_autofree char *name = NULL;
	const struct group *failed;
	int code;

	if (!cpumask)
		return false;
	allow_many_files();
	code = open_groups(plan, pass, cpumask, &failed);
	if (is_permission_error(code) && open_remote(plan, pass))
		code = open_groups(plan, pass, cpumask, &failed);
	if (!code)
		return true;

	name = spec_spell(&((const struct counter *)failed->counters->pdata[0])->spec, true);
	if (remote_refusal_text(code))
		g_set_error(error, COUNTING_ERROR, code, "cannot count on GPU %u: %s",
			    plan->gpu->number, remote_refusal_text(code));
	else
		g_set_error(error, COUNTING_ERROR, code, "cannot open %s%s: %s", name,
			    failed->counters->len > 1 ? " and its group" : "", g_strerror(code));
	return false;
}

void plan_close(struct plan *plan)
{
	g_clear_pointer(&plan->remote, remote_free);
	for_each_item(struct group, group, plan->groups) {
		g_clear_pointer(&group->evlist, perf_evlist__delete);
		group->is_open = false;
	}
}

void plan_switch_pass(struct plan *plan, int pass, bool on)
{
	if (plan->remote)
		remote_switch(plan->remote, pass, on);
	for_each_item(struct group, group, plan->groups)
		if (group->evlist && is_in(group, pass))
			(on ? perf_evsel__enable :
			      perf_evsel__disable)(perf_evlist__next(group->evlist, NULL));
}

void plan_enable(struct plan *plan)
{
	plan_switch_pass(plan, ALL_PASSES, true);
}

void plan_disable(struct plan *plan)
{
	plan_switch_pass(plan, ALL_PASSES, false);
}

bool plan_is_open(const struct plan *plan)
{
	for_each_item(const struct group, group, plan->groups)
		if (group->is_open)
			return true;
	return false;
}

bool plan_has_ended(const struct plan *plan)
{
	return plan->remote && remote_error(plan->remote);
}

int plan_sync(struct plan *plan)
{
	if (plan->remote)
		plan->sync_error = remote_sync(plan->remote);
	else
		plan->sync_error = plan_is_open(plan) ? gpu_sync(plan->gpu) : 0;
	return plan->sync_error;
}

/* The module takes lost time back out of the running time, which may so step backwards. */
static uint64_t growth(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

static void take_values(struct group *group, const struct group_values *now)
{
	for (unsigned int i = 0; i < group->counters->len; i++) {
		struct counter *counter = group->counters->pdata[i];

		counter->sync_error = now ? group->plan->sync_error : EIO;
		if (!now) {
			counter->recent = (struct reading){};
			continue;
		}
		counter->recent = (struct reading){
			.count = now->counts[i] - counter->total.count,
			.enabled = growth(now->enabled, counter->total.enabled),
			.running = growth(now->running, counter->total.running),
		};
		counter->total = (struct reading){ now->counts[i], now->enabled, now->running };
	}
}

/* In one call: between two, a new sample could come in and skew a ratio. */
static void read_group(struct group *group)
{
	int fd = evsel_fd(perf_evlist__next(group->evlist, NULL));
	ssize_t size = values_size(group);

	take_values(group, read(fd, group->values, size) == size ? group->values : NULL);
}

/* A total that stops short of the run must neither pass for it nor be scaled up to it. */
static void empty_group(struct group *group, int error)
{
	for_each_item(struct counter, counter, group->counters) {
		counter->total = (struct reading){};
		counter->recent = (struct reading){};
		counter->sync_error = error;
	}
}

static void read_remote(struct plan *plan, int pass)
{
	const char *values;
	size_t size = 0;

	for_each_item(const struct group, group, plan->groups)
		size += group->is_open && is_in(group, pass) ? values_size(group) : 0;
	values = remote_read(plan->remote, pass, size);
	plan->sync_error = remote_error(plan->remote) ?: plan->sync_error;
	for_each_item(struct group, group, plan->groups) {
		if (!group->is_open || !is_in(group, pass))
			continue;
		if (values) {
			take_values(group, (const struct group_values *)values);
			values += values_size(group);
		} else {
			empty_group(group, plan->sync_error);
		}
	}
}

void plan_read_pass(struct plan *plan, int pass)
{
	if (plan->remote)
		read_remote(plan, pass);
	for_each_item(struct group, group, plan->groups)
		if (group->evlist && is_in(group, pass))
			read_group(group);
}

void plan_read(struct plan *plan)
{
	plan_read_pass(plan, ALL_PASSES);
}
