// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <perf/cpumap.h>
#include <perf/evlist.h>
#include <perf/threadmap.h>
#include <stdio.h>
#include <unistd.h>

#include "../faults/events.h"
#include "client.h"

/* libperf does not tell an event's descriptor: it is the lowest that was free. */
static struct perf_evsel *owners[1024];

char *client_read_file(const char *block, const char *file)
{
	g_autofree char *path = g_strdup_printf("/sys/bus/event_source/devices/amdgpu_%s_0/%s",
						block, file);
	g_autoptr(GError) error = NULL;
	char *text;

	g_file_get_contents(path, &text, NULL, &error);
	g_assert_no_error(error);
	return g_strstrip(text);
}

/* A disabled event that reports both its times. */
struct perf_event_attr client_attr(const char *block, uint64_t config)
{
	g_autofree char *type = client_read_file(block, "type");

	return (struct perf_event_attr){
		.type = atoi(type),
		.size = sizeof(struct perf_event_attr),
		.config = config,
		.disabled = 1,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

static void follow(struct perf_evsel *evsel, struct perf_evsel *leader)
{
	struct perf_evlist *group = perf_evlist__new();

	perf_evlist__add(group, leader);
	perf_evlist__add(group, evsel);
	perf_evlist__set_leader(group);
	perf_evlist__remove(group, evsel);
	perf_evlist__remove(group, leader);
	perf_evlist__delete(group);
}

/* Returns 0 or a positive errno. A @pid of -1 counts for the whole machine. */
int client_try_open(struct perf_event_attr attr, struct perf_evsel *leader, int pid,
		    struct perf_evsel **evsel)
{
	g_autofree char *mask = client_read_file("grbm", "cpumask");
	struct perf_thread_map *threads = perf_thread_map__new_dummy();
	struct perf_cpu_map *cpus = perf_cpu_map__new(mask);
	int fd = dup(STDOUT_FILENO), err;

	close(fd);
	g_assert_cmpint(fd, <, G_N_ELEMENTS(owners));
	attr.disabled = attr.disabled && !leader;
	*evsel = perf_evsel__new(&attr);
	if (leader)
		follow(*evsel, leader);
	perf_thread_map__set_pid(threads, 0, pid);
	err = -perf_evsel__open(*evsel, cpus, threads);
	perf_thread_map__put(threads);
	perf_cpu_map__put(cpus);
	if (err)
		g_clear_pointer(evsel, perf_evsel__delete);
	owners[fd] = *evsel;
	return err;
}

struct perf_evsel *client_open(struct perf_event_attr attr, struct perf_evsel *leader)
{
	struct perf_evsel *evsel;

	g_assert_cmpint(client_try_open(attr, leader, -1, &evsel), ==, 0);
	return evsel;
}

void client_close(struct perf_evsel *evsel)
{
	owners[client_fd(evsel)] = NULL;
	perf_evsel__close(evsel);
	perf_evsel__delete(evsel);
}

int client_fd(struct perf_evsel *evsel)
{
	int fd = 0;

	while (owners[fd] != evsel)
		fd++;
	return fd;
}

struct perf_counts_values client_read(struct perf_evsel *evsel)
{
	struct perf_counts_values values;

	g_assert_cmpint(perf_evsel__read(evsel, 0, 0, &values), ==, 0);
	return values;
}

void client_sync(void)
{
	g_assert_cmpint(pmu_sync(0), ==, 0);
}

/* Returns once the load, in gpu-load's words, has happened. */
void client_load(const char *format, ...)
{
	static FILE *to, *from;
	char answer[64];
	va_list arguments;

	if (!to) {
		g_auto(GStrv) command = g_strsplit("gpu-load --stdin", " ", -1);
		int in, out;

		g_assert_true(g_spawn_async_with_pipes(NULL, command, NULL, G_SPAWN_SEARCH_PATH,
						       NULL, NULL, NULL, &in, &out, NULL, NULL));
		to = fdopen(in, "w");
		from = fdopen(out, "r");
		g_assert_cmpstr(fgets(answer, sizeof(answer), from), ==, "ready\n");
	}
	va_start(arguments, format);
	vfprintf(to, format, arguments);
	va_end(arguments);
	fputc('\n', to);
	fflush(to);
	g_assert_cmpstr(fgets(answer, sizeof(answer), from), ==, "ok\n");
}

/* One of the figures of "gpu-ctl stats --all". */
uint64_t client_statistic(const char *name)
{
	g_autofree char *text = NULL;
	g_auto(GStrv) words = NULL;

	g_assert_true(
		g_spawn_command_line_sync("gpu-ctl --gpu 0 stats --all", &text, NULL, NULL, NULL));
	words = g_strsplit_set(text, " =\n", -1);
	for (char **word = words; *word; word++)
		if (g_str_equal(*word, name))
			return g_ascii_strtoull(word[1], NULL, 10);
	g_error("gpu-ctl has no figure called %s", name);
}
