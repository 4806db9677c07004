// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded in place of perf_event_open(), so that the tool's arithmetic and output
 * can be tested on any machine. $FAKE_PERF has words TYPE:ID=COUNT[@PERCENT]: each
 * read of that event finds COUNT more, seen in PERCENT of one more second.
 * TYPE:ID=!ERRNO makes the open fail. Other events count nothing.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/amdgpu_perf.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <util/util.h>

#define NR_READS 160

static int fake_open(const struct perf_event_attr *attr)
{
	unsigned long long count = 0;
	uint64_t reads[NR_READS][3];
	unsigned int percent = 100;
	const char *word;
	char key[32];
	int fd, length;

	length = snprintf(key, sizeof(key), "%u:%llu=", attr->type,
			  attr->config & AMDGPU_PERF_CONFIG_EVENT);
	word = strstr(getenv("FAKE_PERF") ?: "", key);
	if (word && word[length] == '!') {
		errno = atoi(word + length + 1);
		return -1;
	}
	if (word && sscanf(word + length, "%llu@%u", &count, &percent) < 1)
		abort();
	for (uint64_t n = 1; n <= NR_READS; n++) {
		reads[n - 1][0] = n * count;
		reads[n - 1][1] = n * NSEC_PER_SEC;
		reads[n - 1][2] = n * NSEC_PER_SEC / 100 * percent;
	}
	fd = memfd_create("fake-perf", 0);
	if (fd >= 0 && pwrite(fd, reads, sizeof(reads), 0) != sizeof(reads))
		abort();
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
	if (number == SYS_perf_event_open)
		return fake_open((const struct perf_event_attr *)args[0]);
	return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}
