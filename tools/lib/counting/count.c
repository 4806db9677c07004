// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Opens, switches and reads the groups of a plan, with libperf. */
#include <errno.h>
#include <libperf/evsel-fd.h>
#include <linux/perf_event.h>
#include <perf/cpumap.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <sys/resource.h>
#include <unistd.h>

#include "plan.h"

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
			.config = counter->spec.config | AMDGPU_PERF_CONFIG_NOWAIT,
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

bool plan_open(struct plan *plan, int pass, GError **error)
{
	g_autofree char *cpumask = pmu_read_file(plan->gpu->pmus, "cpumask", error);

	if (!cpumask)
		return false;
	allow_many_files();
	for_each_item(struct group, group, plan->groups) {
		int code = is_in(group, pass) ? open_group(group, cpumask) : 0;

		if (code) {
			const struct counter *leader = group->counters->pdata[0];
			g_autofree char *name = spec_spell(&leader->spec, true);

			g_set_error(error, COUNTING_ERROR, code, "cannot open %s%s: %s", name,
				    group->counters->len > 1 ? " and its group" : "",
				    g_strerror(code));
			plan_close(plan);
			return false;
		}
	}
	return true;
}

void plan_close(struct plan *plan)
{
	for_each_item(struct group, group, plan->groups)
		g_clear_pointer(&group->evlist, perf_evlist__delete);
}

void plan_switch_pass(struct plan *plan, int pass, bool on)
{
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
		if (group->evlist)
			return true;
	return false;
}

int plan_sync(struct plan *plan)
{
	plan->sync_error = plan_is_open(plan) ? gpu_sync(plan->gpu) : 0;
	return plan->sync_error;
}

/* The module takes lost time back out of the running time, which may so step backwards. */
static uint64_t growth(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

/* In one call: between two, a new sample could come in and skew a ratio. */
static void read_group(struct group *group)
{
	struct group_values *now = group->values;
	ssize_t size = values_size(group);
	bool done = read(evsel_fd(perf_evlist__next(group->evlist, NULL)), now, size) == size;

	for (unsigned int i = 0; i < group->counters->len; i++) {
		struct counter *counter = group->counters->pdata[i];

		counter->sync_error = done ? group->plan->sync_error : EIO;
		if (!done) {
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

void plan_read_pass(struct plan *plan, int pass)
{
	for_each_item(struct group, group, plan->groups)
		if (group->evlist && is_in(group, pass))
			read_group(group);
}

void plan_read(struct plan *plan)
{
	plan_read_pass(plan, ALL_PASSES);
}
