// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"

unsigned int pmu_number(const char *block, unsigned int gpu, const char *file)
{
	g_autofree char *path = g_strdup_printf(PMUS "amdgpu_%s_%u/%s", block, gpu, file);
	g_autoptr(GError) error = NULL;
	g_autofree char *text = NULL;

	g_file_get_contents(path, &text, NULL, &error);
	g_assert_no_error(error);
	return atoi(text);
}

int pmu_sync(unsigned int gpu)
{
	g_autofree char *path = g_strdup_printf(PMUS "amdgpu_grbm_%u/sync", gpu);
	int fd = open(path, O_RDONLY), err;
	char text[sizeof(struct reading)];

	/* With the perf core's patches, an event takes the place of the file. */
	if (fd < 0)
		fd = event_open(event_attr(pmu_number("grbm", gpu, "type"),
					   AMDGPU_PERF_CONFIG_POPULATION | AMDGPU_PERF_CONFIG_SYNC),
				-1);
	g_assert_no_errno(fd);
	err = read(fd, text, sizeof(text)) < 0 ? errno : 0;
	close(fd);
	return err;
}

struct perf_event_attr event_attr(unsigned int type, uint64_t config)
{
	return (struct perf_event_attr){
		.type = type,
		.size = sizeof(struct perf_event_attr),
		.config = config,
		.disabled = 1,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

int event_open(struct perf_event_attr attr, int leader)
{
	int fd;

	attr.disabled = attr.disabled && leader < 0;
	fd = syscall(SYS_perf_event_open, &attr, -1, 0, leader, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

bool event_read(int fd, struct reading *reading)
{
	ssize_t size = read(fd, reading, sizeof(*reading));

	g_assert_no_errno(size);
	return size == sizeof(*reading);
}
