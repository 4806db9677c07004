// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Those measurements of tests/bench that need a client of their own. Each prints one figure. */
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <util/util.h>

#include "client.h"

#define TCC_HIT	    17
#define ROUNDS	    201
#define MAX_READERS 64

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare);
	return values[count / 2];
}

static void sleep_until(uint64_t ns)
{
	struct timespec time = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

static struct perf_evsel *start(struct perf_event_attr attr)
{
	struct perf_evsel *evsel = client_open(attr, NULL);

	g_assert_cmpint(perf_evsel__enable(evsel), ==, 0);
	return evsel;
}

static double time_reads(struct perf_evsel *evsel)
{
	uint64_t begin = monotonic_ns();

	for (int i = 0; i < 20; i++)
		client_read(evsel);
	return monotonic_ns() - begin;
}

/* The time of a read() over that of a software event's, on the events' own CPU. */
static double read_ratio(void)
{
	struct perf_event_attr attr = client_attr("tcc", TCC_HIT);
	g_autofree char *mask = client_read_file("grbm", "cpumask");
	g_autoptr(evsel_t) ours = start(attr);
	g_autoptr(evsel_t) software = NULL;
	double ratios[ROUNDS];
	cpu_set_t cpus;

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_CPU_CLOCK;
	software = start(attr);
	CPU_ZERO(&cpus);
	CPU_SET(atoi(mask), &cpus);
	g_assert_no_errno(sched_setaffinity(0, sizeof(cpus), &cpus));
	for (int i = 0; i < ROUNDS; i++)
		ratios[i] = time_reads(ours) / time_reads(software);
	return median(ratios, ROUNDS);
}

/* The best time of many, once the probe has had time to come or go. */
static double time_system_calls(void)
{
	uint64_t best = UINT64_MAX;

	usleep(300000);
	for (int round = 0; round < ROUNDS; round++) {
		uint64_t begin = monotonic_ns();

		for (int i = 0; i < 200; i++)
			syscall(SYS_getppid);
		best = MIN(best, monotonic_ns() - begin);
	}
	return best;
}

/* The time of an empty system call while an event is open, over that without. */
static double system_call_ratio(void)
{
	double ratios[5];

	for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
		double without = time_system_calls();
		g_autoptr(evsel_t) evsel = start(client_attr("tcc", TCC_HIT));

		ratios[i] = time_system_calls() / without;
	}
	return median(ratios, G_N_ELEMENTS(ratios));
}

/* Samples a second, for readers that each read every 100 ms, evenly out of step. */
static double sample_rate(int readers)
{
	struct perf_evsel *evsels[MAX_READERS];
	uint64_t next, begin = 0, samples = 0;

	g_assert_true(readers > 0 && readers <= MAX_READERS);
	for (int i = 0; i < readers; i++)
		evsels[i] = start(client_attr("tcc", TCC_HIT));
	next = monotonic_ns();
	for (int round = 0; round < 50; round++) {
		if (round == 10) {
			samples = client_statistic("samples");
			begin = monotonic_ns();
		}
		for (int i = 0; i < readers; i++) {
			sleep_until(next += 100 * NSEC_PER_MSEC / readers);
			client_read(evsels[i]);
		}
	}
	next = monotonic_ns();
	return (double)(client_statistic("samples") - samples) * NSEC_PER_SEC / (next - begin);
}

/*
 * The median age of what a reader gets every 10 ms, in intervals. The caller's
 * load is one hit a nanosecond on channel 0, so a count is a time. A sample that
 * sync asked for is no older than the call, which sets that clock: if anything,
 * the ages come out too high.
 */
static double age(void)
{
	g_autoptr(evsel_t) evsel = start(client_attr("tcc", TCC_HIT));
	int64_t zero = INT64_MIN;
	double ages[ROUNDS];
	uint64_t next;

	while (!client_read(evsel).val)
		client_sync();
	for (int i = 0; i < 20; i++) {
		usleep(30000);
		next = monotonic_ns();
		client_sync();
		zero = MAX(zero, (int64_t)(next - client_read(evsel).val));
	}
	next = monotonic_ns();
	for (int i = 0; i < ROUNDS; i++) {
		int64_t count;

		sleep_until(next += 10 * NSEC_PER_MSEC);
		count = client_read(evsel).val;
		ages[i] = ((int64_t)monotonic_ns() - zero - count) / (10.0 * NSEC_PER_MSEC);
	}
	return median(ages, ROUNDS);
}

int main(int argc, char **argv)
{
	double figure;

	if (argc == 2 && g_str_equal(argv[1], "read"))
		figure = read_ratio();
	else if (argc == 2 && g_str_equal(argv[1], "system-call"))
		figure = system_call_ratio();
	else if (argc == 2 && g_str_equal(argv[1], "age"))
		figure = age();
	else if (argc == 3 && g_str_equal(argv[1], "readers"))
		figure = sample_rate(atoi(argv[2]));
	else
		g_error("usage: test-cost read | system-call | age | readers N");
	printf("%.2f\n", figure);
	return 0;
}
