// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded into perf in place of the kernel's events. The file $FAKE_COUNTS has
 * lines "TYPE CONFIG CONFIG2 COUNT"; opening any other event fails. It knows no groups.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_ROWS 20000

static struct row {
	unsigned long long type, config, config2, count;
} rows[MAX_ROWS];
static unsigned int nr_rows;

static void read_rows(void)
{
	FILE *in = fopen(getenv("FAKE_COUNTS"), "r");
	struct row row;

	if (!in)
		abort();
	while (fscanf(in, "%llu %llu %llu %llu", &row.type, &row.config, &row.config2,
		      &row.count) == 4) {
		if (nr_rows == MAX_ROWS)
			abort();
		rows[nr_rows++] = row;
	}
	fclose(in);
}

/* A file whose first read gives the count, the time enabled and the time running. */
static int counter(unsigned long long count)
{
	const unsigned long long values[] = { count, 1000, 1000, 0, 0 };
	int fd = memfd_create("fake-counts", MFD_CLOEXEC);
	FILE *out = fd < 0 ? NULL : fdopen(fd, "w");

	if (!out)
		return -1;
	fwrite(values, sizeof(values), 1, out);
	rewind(out);
	return fd;
}

static int open_event(const struct perf_event_attr *attr)
{
	if (!nr_rows)
		read_rows();
	for (const struct row *row = rows; row < rows + nr_rows; row++)
		if (row->type == attr->type && row->config == attr->config &&
		    row->config2 == attr->config2)
			return counter(row->count);
	errno = EINVAL;
	return -1;
}

long syscall(long number, ...)
{
	typeof(&syscall) next = dlsym(RTLD_NEXT, "syscall");
	void *words[6];
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(args, void *);
	va_end(args);
	if (number == SYS_perf_event_open)
		return open_event(words[0]);
	return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* perf stat needs no ioctl but those that switch events, which have nothing to do here. */
int ioctl(__attribute__((unused)) int fd, unsigned long request, ...)
{
	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)
		return 0;
	errno = ENOTTY;
	return -1;
}
