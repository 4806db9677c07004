// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded in place of perf_event_open(), so that the tool's arithmetic and output
 * can be tested on any machine. $FAKE_PERF has words TYPE:ID=COUNT[@PERCENT]: each
 * read of that event finds COUNT more, seen in PERCENT of one more second.
 * With TYPE:ID=COUNT+STEP, each time that it is opened adds STEP to COUNT.
 * TYPE:ID=!ERRNO makes the open fail, and TYPE:ID=?ERRNO only the first time.
 * Other events count nothing. An event can be read $FAKE_READS times, by default 160.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/amdgpu_perf.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <util/util.h>

#define NR_READS    160
#define MAX_MEMBERS 256

/* The group that is being opened. Its times are those of its least counted member. */
static struct {
	unsigned int nr;
	unsigned int percent;
	uint64_t counts[MAX_MEMBERS];
} group;

/* Fills the leader's file with what reads of the group will find. */
static void write_reads(int leader)
{
	size_t size = (3 + group.nr) * sizeof(uint64_t);
	uint64_t nr_reads = atoi(getenv("FAKE_READS") ?: "0") ?: NR_READS;

	for (uint64_t n = 1; n <= nr_reads; n++) {
		uint64_t values[3 + MAX_MEMBERS] = { group.nr, n * NSEC_PER_SEC,
						     n * NSEC_PER_SEC / 100 * group.percent };

		for (unsigned int i = 0; i < group.nr; i++)
			values[3 + i] = n * group.counts[i];
		if (pwrite(leader, values, size, (n - 1) * size) != (ssize_t)size)
			abort();
	}
}

static int fake_open(const struct perf_event_attr *attr, int leader)
{
	static unsigned long long stepped;
	static bool failed;
	unsigned long long count = 0, step;
	unsigned int percent = 100;
	const char *word;
	char key[32];
	int fd, length;

	length = snprintf(key, sizeof(key), "%u:%llu=", attr->type,
			  attr->config & AMDGPU_PERF_CONFIG_EVENT);
	word = strstr(getenv("FAKE_PERF") ?: "", key);
	if (word && word[length] == '?' && failed)
		word = NULL;
	if (word && (word[length] == '!' || word[length] == '?')) {
		failed = true;
		errno = atoi(word + length + 1);
		return -1;
	}
	if (word && sscanf(word + length, "%llu@%u", &count, &percent) < 1)
		abort();
	if (word && sscanf(word + length, "%*u+%llu", &step) == 1) {
		count += stepped;
		stepped += step;
	}
	if (leader < 0)
		group.nr = 0;
	if (group.nr == MAX_MEMBERS || !(attr->read_format & PERF_FORMAT_GROUP))
		abort();
	if (leader < 0 || percent < group.percent)
		group.percent = percent;
	group.counts[group.nr++] = count;
	fd = memfd_create("fake-perf", 0);
	if (fd >= 0)
		write_reads(leader < 0 ? fd : leader);
	return fd;
}

long syscall(long number, ...)
{
	long (*real)(long number, ...) = dlsym(RTLD_NEXT, "syscall");
	va_list list;
	long args[6];

	va_start(list, number);
	for (size_t i = 0; i < ARRAY_SIZE(args); i++)
		args[i] = va_arg(list, long);
	va_end(list);
	/* An event of a process is the CPU's, and stays real. */
	if (number == SYS_perf_event_open && (pid_t)args[1] <= 0)
		return fake_open((const struct perf_event_attr *)args[0], args[3]);
	return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}
