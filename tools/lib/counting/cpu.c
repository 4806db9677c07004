// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "cpu.h"

#include <linux/perf_event.h>
#include <math.h>
#include <run/cpu-count.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define USER_ONLY ":u"

/* What is left of an event that may not count in the kernel. */
enum in_user_mode {
	USER_PART,
	USER_ALL,
	USER_NOTHING,
};

#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id

static const struct kind {
	const char *names[2];
	uint32_t type;
	uint64_t config;
	enum in_user_mode in_user_mode;
} kinds[] = {
	{ { "task-clock" }, SOFTWARE(TASK_CLOCK), USER_ALL },
	{ { "cpu-clock" }, SOFTWARE(CPU_CLOCK), USER_ALL },
	{ { "page-faults", "faults" }, SOFTWARE(PAGE_FAULTS), USER_PART },
	{ { "minor-faults" }, SOFTWARE(PAGE_FAULTS_MIN), USER_PART },
	{ { "major-faults" }, SOFTWARE(PAGE_FAULTS_MAJ), USER_PART },
	{ { "alignment-faults" }, SOFTWARE(ALIGNMENT_FAULTS), USER_PART },
	{ { "emulation-faults" }, SOFTWARE(EMULATION_FAULTS), USER_PART },
	{ { "context-switches", "cs" }, SOFTWARE(CONTEXT_SWITCHES), USER_NOTHING },
	{ { "cpu-migrations", "migrations" }, SOFTWARE(CPU_MIGRATIONS), USER_NOTHING },
	{ { "cpu-cycles", "cycles" }, HARDWARE(CPU_CYCLES), USER_PART },
	/* "instructions", as perf calls it, is a group of GPU metrics. */
	{ { "cpu-instructions" }, HARDWARE(INSTRUCTIONS), USER_PART },
	{ { "cache-references" }, HARDWARE(CACHE_REFERENCES), USER_PART },
	{ { "cache-misses" }, HARDWARE(CACHE_MISSES), USER_PART },
	{ { "branch-instructions", "branches" }, HARDWARE(BRANCH_INSTRUCTIONS), USER_PART },
	{ { "branch-misses" }, HARDWARE(BRANCH_MISSES), USER_PART },
	{ { "bus-cycles" }, HARDWARE(BUS_CYCLES), USER_PART },
	{ { "stalled-cycles-frontend" }, HARDWARE(STALLED_CYCLES_FRONTEND), USER_PART },
	{ { "stalled-cycles-backend" }, HARDWARE(STALLED_CYCLES_BACKEND), USER_PART },
	{ { "ref-cycles" }, HARDWARE(REF_CPU_CYCLES), USER_PART },
};

/**
 * struct cpu_event - one that was asked for
 * @kind: which
 * @count: its part of the run
 * @user_only: it leaves the kernel out
 * @fd: of the latest pass, or -1
 * @reason: why some pass has no reading, or NULL
 * @passes: the struct reading of each
 * @recent: between the last two samples
 * @kept: the sum of the values of the runs that were kept, with their least coverage
 */
struct cpu_event {
	const struct kind *kind;
	struct cpu_count *count;
	bool user_only;
	int fd;
	const char *reason;
	GArray *passes;
	struct reading recent;
	struct value kept;
};

/* With @awaits_exec, the kernel will switch them on. */
struct cpu_events {
	struct measure *measure;
	GArray *list;
	bool awaits_exec;
};

static const struct kind *find_kind(const char *name)
{
	size_t length = strlen(name) - (g_str_has_suffix(name, USER_ONLY) ? strlen(USER_ONLY) : 0);
	g_autofree char *stem = g_strndup(name, length);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcmp(stem, kinds[i].names[0]) || !g_strcmp0(stem, kinds[i].names[1]))
			return &kinds[i];
	return NULL;
}

bool is_cpu_event(const char *name)
{
	return find_kind(name);
}

static bool is_clock(const struct kind *kind)
{
	return kind->in_user_mode == USER_ALL;
}

static void add_event(struct cpu_events *events, const struct kind *kind, const char *name)
{
	struct cpu_event event = { kind, .user_only = g_str_has_suffix(name, USER_ONLY), .fd = -1,
				   .kept.coverage = 1 };

	for_each_element(const struct cpu_event, other, events->list)
		if (!strcmp(other->count->item.name, name))
			return;
	event.count = run_add_cpu_count(events->measure->run, name, is_clock(kind) ? "msec" : "");
	event.passes = g_array_new(false, true, sizeof(struct reading));
	g_array_append_val(events->list, event);
}

struct cpu_events *cpu_events_take(struct measure *measure)
{
	struct cpu_events *events = g_new0(struct cpu_events, 1);
	GPtrArray *asks = measure->asks;

	events->measure = measure;
	events->list = g_array_new(false, false, sizeof(struct cpu_event));
	for (unsigned int i = 0; i < asks->len;) {
		const struct ask *ask = asks->pdata[i];
		const struct kind *kind = find_kind(ask->text);

		if (!kind) {
			i++;
			continue;
		}
		add_event(events, kind, ask->text);
		if (i + 1 < asks->len)
			((struct ask *)asks->pdata[i + 1])->joins &= ask->joins;
		g_ptr_array_remove_index(asks, i);
	}
	return events;
}

static void close_event(struct cpu_event *event)
{
	if (event->fd >= 0)
		close(event->fd);
	event->fd = -1;
}

void cpu_events_free(struct cpu_events *events)
{
	for_each_element(struct cpu_event, event, events->list) {
		close_event(event);
		g_array_unref(event->passes);
	}
	g_array_unref(events->list);
	g_free(events);
}

/* Returns 0 or an errno. */
static int try_open(struct cpu_event *event, pid_t pid, bool from_exec, bool user_only)
{
	struct perf_event_attr attr = {
		.type = event->kind->type,
		.size = PERF_ATTR_SIZE_VER1,
		.config = event->kind->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = true,
		.inherit = true,
		.enable_on_exec = from_exec,
		.exclude_kernel = user_only,
		.exclude_hv = user_only,
	};

	event->fd = syscall(SYS_perf_event_open, &attr, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	return event->fd < 0 ? errno : 0;
}

/* Returns why it cannot. As in perf, a count without the kernel's part is renamed. */
static const char *open_event(struct run *run, struct cpu_event *event, pid_t pid, bool from_exec)
{
	enum in_user_mode in_user_mode = event->kind->in_user_mode;
	struct item *item = &event->count->item;
	int code;

	if (event->user_only && in_user_mode == USER_NOTHING)
		return "it happens only in the kernel, which :u leaves out";
	code = try_open(event, pid, from_exec, event->user_only);
	if (is_permission_error(code) && in_user_mode == USER_NOTHING)
		return "it happens in the kernel, where counting takes a perf_event_paranoid below 2";
	if (is_permission_error(code) && !event->user_only) {
		g_autofree char *name = g_strconcat(item->name, USER_ONLY, NULL);

		code = try_open(event, pid, from_exec, true);
		event->user_only = !code;
		if (!code && in_user_mode == USER_PART)
			item->name = run_string(run, name);
	}
	if (is_permission_error(code))
		return "not permitted; it takes a perf_event_paranoid below 3";
	if (code == ENOENT || code == EOPNOTSUPP || code == ENODEV)
		return "this CPU does not count it";
	return code ? g_strerror(code) : NULL;
}

void cpu_events_open(struct cpu_events *events, pid_t pid, bool from_exec)
{
	unsigned int pass = events->measure->pass_ns->len;

	events->awaits_exec = from_exec;
	for_each_element(struct cpu_event, event, events->list) {
		close_event(event);
		g_array_set_size(event->passes, pass);
		g_array_set_size(event->passes, pass + 1);
		if (!event->reason)
			event->reason = open_event(events->measure->run, event, pid, from_exec);
	}
}

void cpu_events_sample(struct cpu_events *events)
{
	for_each_element(struct cpu_event, event, events->list) {
		struct reading now, *total;

		if (event->fd < 0)
			continue;
		if (read(event->fd, &now, sizeof(now)) != sizeof(now)) {
			event->reason = "it could not be read";
			continue;
		}
		total = &g_array_index(event->passes, struct reading, event->passes->len - 1);
		event->recent = (struct reading){ now.count - total->count,
						  now.enabled - total->enabled,
						  now.running - total->running };
		*total = now;
	}
}

void cpu_events_switch(struct cpu_events *events, bool on)
{
	for_each_element(struct cpu_event, event, events->list)
		if (event->fd >= 0 && !(on && events->awaits_exec) &&
		    ioctl(event->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
			event->reason = "it could not be switched";
	events->awaits_exec = false;
	if (!on)
		cpu_events_sample(events);
}

/* The kernel's times run only while the command does, so a count with none is truly 0. */
static struct value mean_value(const struct cpu_event *event, const struct reading *readings,
			       unsigned int count)
{
	struct value value = { .coverage = 1 };

	if (event->reason)
		return (struct value){ .reason = event->reason };
	for (unsigned int i = 0; i < count; i++) {
		const struct reading *reading = &readings[i];
		double share = reading->running < reading->enabled ?
				       (double)reading->running / reading->enabled :
				       1;

		if (!share)
			return (struct value){ .reason = "it got no turn on the CPU's counters" };
		value.number += reading->count / share;
		value.coverage = MIN(value.coverage, share);
	}
	value.number /= count;
	value.number = is_clock(event->kind) ? value.number / NSEC_PER_MSEC : round(value.number);
	return value;
}

static struct value whole_value(const struct measure *measure, const struct cpu_event *event)
{
	const GArray *repeats = event->count->item.repeats;
	struct value value = event->kept;

	if (!measure_duration_ns(measure))
		return (struct value){ .reason = "counting was never enabled" };
	if (!repeats || measure->repeats)
		return mean_value(event, (const struct reading *)event->passes->data,
				  MIN(event->passes->len, measure->pass_ns->len));
	if (value.reason)
		return (struct value){ .reason = value.reason };
	value.number /= repeats->len;
	value.number = is_clock(event->kind) ? value.number : round(value.number);
	return value;
}

void cpu_events_write(struct cpu_events *events, enum period period)
{
	for_each_element(struct cpu_event, event, events->list)
		event->count->item.values[period] = period == PERIOD_WHOLE ?
							    whole_value(events->measure, event) :
							    mean_value(event, &event->recent, 1);
}

void cpu_events_keep_run(struct cpu_events *events)
{
	for_each_element(struct cpu_event, event, events->list) {
		struct item *item = &event->count->item;
		const struct value *value = &item->values[PERIOD_WHOLE];
		double number = value->reason ? NAN : value->number;

		item->repeats = item->repeats ?: g_array_new(false, false, sizeof(double));
		g_array_append_val(item->repeats, number);
		event->kept.number += value->number;
		event->kept.reason = event->kept.reason ?: value->reason;
		value_depend_on(&event->kept, value);
	}
}

void cpu_events_keep_interval(struct cpu_events *events)
{
	for_each_element(struct cpu_event, event, events->list)
		g_array_append_val(event->count->intervals,
				   event->count->item.values[PERIOD_RECENT]);
}
