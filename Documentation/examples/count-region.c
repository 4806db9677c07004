// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Counts the L2 hits of GPU 0 in one region of a program, with libperf.
 *
 *	cc -o count-region count-region.c -lperf
 *	./count-region 'COMMAND BEFORE' 'COMMAND IN THE REGION' 'COMMAND AFTER'
 *
 * The three commands stand for a program's own phases.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <perf/cpumap.h>
#include <perf/evsel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PMU "/sys/bus/event_source/devices/amdgpu_tcc_0/"

static unsigned int read_number(const char *path, const char *format)
{
	FILE *file = fopen(path, "r");
	unsigned int number;

	if (!file || fscanf(file, format, &number) != 1) {
		perror(path);
		exit(1);
	}
	fclose(file);
	return number;
}

static void phase(const char *command)
{
	if (system(command))
		exit(1);
}

int main(int argc, char **argv)
{
	/* Types and event ids differ between boots and chips: always take them from sysfs. */
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = read_number(PMU "type", "%u"),
		.config = read_number(PMU "events/TCC_HIT", "event=%i"),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
	};
	struct perf_evsel *hits = perf_evsel__new(&attr);
	struct perf_counts_values counts;
	char cpu[16];
	int error;

	if (argc != 4) {
		fprintf(stderr, "usage: %s BEFORE REGION AFTER\n", argv[0]);
		return 2;
	}
	snprintf(cpu, sizeof(cpu), "%u", read_number(PMU "cpumask", "%u"));
	error = perf_evsel__open(hits, perf_cpu_map__new(cpu), NULL);
	if (error) {
		fprintf(stderr, "cannot open TCC_HIT: %s\n", strerror(-error));
		return 1;
	}

	phase(argv[1]);
	/* Enable and disable from the thread that opened: both then wait for the GPU. */
	perf_evsel__enable(hits);
	phase(argv[2]);
	perf_evsel__disable(hits);
	phase(argv[3]);

	if (perf_evsel__read(hits, 0, 0, &counts) || !counts.run) {
		fprintf(stderr, "TCC_HIT was not counted\n");
		return 1;
	}
	printf("%" PRIu64 " L2 hits, counted for %.0f%% of the region\n", counts.val,
	       100.0 * counts.run / counts.ena);
	perf_evsel__close(hits);
	perf_evsel__delete(hits);
	return 0;
}
