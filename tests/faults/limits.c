// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What one user can allocate on GPU 0, and make it do. perf_event_paranoid must be 0. */
#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "events.h"

#define PER_GPU	 8192
#define PER_USER 4096
#define USER	 1000
#define NOBODY	 65534
#define TCC_HIT	 17

static struct perf_event_attr hits;

/* Capabilities go with the effective id, and come back with root's. */
static void become(uid_t user)
{
	g_assert_no_errno(seteuid(0));
	g_assert_no_errno(seteuid(user));
}

static void gpu_ctl(const char *command)
{
	g_autofree char *line = g_strconcat("gpu-ctl --gpu 0 ", command, NULL);
	int status;

	g_assert_true(g_spawn_command_line_sync(line, NULL, NULL, &status, NULL));
	g_assert_cmpint(status, ==, 0);
}

static unsigned int samples(void)
{
	g_autofree char *text = NULL;

	g_assert_true(g_spawn_command_line_sync("gpu-ctl --gpu 0 stats", &text, NULL, NULL, NULL));
	return atoi(strstr(text, "samples=") + strlen("samples="));
}

static unsigned int open_until_full(uid_t user, unsigned int most)
{
	unsigned int count = 0;
	int fd = 0;

	become(user);
	while (count < most && (fd = event_open(hits, -1)) >= 0)
		count++;
	if (fd < 0)
		g_assert_cmpint(fd, ==, -ENOSPC);
	return count;
}

static void test_events_per_user(void)
{
	struct rlimit files = { 2 * PER_GPU, 2 * PER_GPU };
	int first;

	g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &files));
	first = event_open(hits, -1);
	g_assert_cmpint(first, >=, 0);
	g_assert_cmpuint(open_until_full(USER, PER_GPU), ==, PER_USER);
	g_assert_cmpuint(open_until_full(NOBODY, 10), ==, 10);
	g_assert_cmpuint(open_until_full(0, PER_GPU), ==, PER_GPU - PER_USER - 11);
	closefrom(first + 1);
	g_assert_cmpuint(open_until_full(USER, 1), ==, 1);
	become(0);
	closefrom(first);
}

/* Each batch is made to take 40 ms, so that their number gives the GPU's busy time. */
static void test_busy_half_the_time(void)
{
	int fd = event_open(hits, -1);
	int64_t begun = g_get_monotonic_time();
	unsigned int before = samples(), busy_ms;

	gpu_ctl("slow 40");
	for (int i = 0; i < 50; i++) {
		g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
		g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));
	}
	gpu_ctl("clear");
	busy_ms = (samples() - before) * 40;
	g_assert_cmpuint(busy_ms, >=, 99 * 40);
	g_assert_cmpuint(2 * busy_ms, <=, (g_get_monotonic_time() - begun) / 1000 + 1200);
	close(fd);
}

static void test_stranger_cannot_hurry(void)
{
	struct perf_event_attr attr = hits;
	int64_t begun;
	int fd;

	attr.config |= AMDGPU_PERF_CONFIG_NOWAIT;
	attr.disabled = 0;
	fd = event_open(attr, -1);
	g_assert_cmpint(pmu_sync(0), ==, 0);
	become(NOBODY);
	begun = g_get_monotonic_time();
	for (int i = 0; i < 3; i++)
		g_assert_cmpint(pmu_sync(0), ==, 0);
	g_assert_cmpint(g_get_monotonic_time() - begun, >=, G_USEC_PER_SEC);
	become(0);
	close(fd);
}

/*
 * The module raises an IPI while it holds its lock, and a sibling takes a sample of that.
 * If the sample would read the group's counts, the group must not run at all.
 */
static void test_sampling_sibling(const void *reads_group)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_TRACEPOINT, 0);
	size_t size = 17 * sysconf(_SC_PAGESIZE);
	struct perf_event_mmap_page *ring;
	g_autofree char *id = NULL;
	struct reading reading;
	int leader, sampler;

	if (!g_file_get_contents("/sys/kernel/tracing/events/ipi/ipi_send_cpu/id", &id, NULL,
				 NULL)) {
		g_test_skip("the kernel has no ipi_send_cpu tracepoint");
		return;
	}
	attr.config = atoi(id);
	attr.sample_period = 1;
	attr.sample_type = PERF_SAMPLE_READ;
	attr.read_format = reads_group ? PERF_FORMAT_GROUP : 0;
	leader = event_open(hits, -1);
	sampler = event_open(attr, leader);
	g_assert_cmpint(sampler, >=, 0);
	ring = mmap(NULL, size, PROT_READ, MAP_SHARED, sampler, 0);
	g_assert_true(ring != MAP_FAILED);

	g_assert_no_errno(ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
	for (int i = 0; i < 20; i++) {
		g_usleep(20000);
		g_assert_true(event_read(leader, &reading));
	}
	if (reads_group) {
		g_assert_cmpuint(ring->data_head, ==, 0);
		g_assert_cmpuint(reading.running, ==, 0);
	} else {
		g_assert_cmpuint(ring->data_head, >, 0);
		g_assert_cmpuint(reading.running, >, 0);
	}
	munmap(ring, size);
	close(sampler);
	close(leader);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	hits = event_attr(pmu_number("tcc", 0, "type"), TCC_HIT);

	g_test_add_func("/limits/events-per-user", test_events_per_user);
	g_test_add_func("/limits/busy-half-the-time", test_busy_half_the_time);
	g_test_add_func("/limits/stranger-cannot-hurry", test_stranger_cannot_hurry);
	g_test_add_data_func("/limits/sampling-sibling", NULL, test_sampling_sibling);
	g_test_add_data_func("/limits/sibling-that-reads-group", "yes", test_sampling_sibling);
	return g_test_run();
}
