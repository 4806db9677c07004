// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded into perf in place of the kernel's events. The file $FAKE_COUNTS has
 * lines "TYPE CONFIG CONFIG2 COUNT"; opening any other event fails. It knows no groups.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define MAX_ROWS 20000

static struct row {
	unsigned long long type, config, config2, count;
} rows[MAX_ROWS];
static unsigned int nr_rows;

/* Not from <unistd.h> and <sys/ioctl.h>, so that the arguments need no va_list. */
long syscall(long number, void *a, long b, long c, long d, long e, long f);
int ioctl(int fd, unsigned long request, void *argument);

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

long syscall(long number, void *a, long b, long c, long d, long e, long f)
{
	const struct perf_event_attr *attr = a;

	if (number != SYS_perf_event_open)
		return ((typeof(&syscall))dlsym(RTLD_NEXT, "syscall"))(number, a, b, c, d, e, f);
	if (!nr_rows)
		read_rows();
	for (const struct row *row = rows; row < rows + nr_rows; row++)
		if (row->type == attr->type && row->config == attr->config &&
		    row->config2 == attr->config2)
			return counter(row->count);
	errno = EINVAL;
	return -1;
}

int ioctl(int fd, unsigned long request, void *argument)
{
	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)
		return 0;
	return ((typeof(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
}
