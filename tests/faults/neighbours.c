// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Our events beside the rest of perf: BPF programs that read them, and siblings that sample. */
#include <errno.h>
#include <linux/bpf.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <util/util.h>

#include "events.h"
#include "load.h"

#define TCC_CYCLE 1
#define TCC_HIT	  17
#define CHANNELS  32

static int open_tcc(uint64_t id, int leader)
{
	int fd = event_open(event_attr(pmu_number("tcc", 0, "type"), id), leader);

	g_assert_cmpint(fd, >=, 0);
	return fd;
}

static void assert_counts_exactly(int fd)
{
	struct reading reading;

	load_now(0, (char *[]){ "TCC:17=10", NULL });
	g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));
	g_assert_true(event_read(fd, &reading));
	g_assert_cmpuint(reading.count, ==, 10 * CHANNELS);
	g_assert_cmpuint(reading.running, ==, reading.enabled);
}

static int bpf(int command, union bpf_attr attr)
{
	return syscall(SYS_bpf, command, &attr, sizeof(attr));
}

/* Zeroed in full, since the kernel checks the bytes that a command does not use. */
#define BPF(command, ...)                           \
	({                                          \
		static const union bpf_attr zeroes; \
		union bpf_attr attr = zeroes;       \
		__VA_ARGS__;                        \
		bpf(command, attr);                 \
	})

static int new_map(int type, unsigned int value_size)
{
	int map = BPF(BPF_MAP_CREATE, attr.map_type = type, attr.key_size = sizeof(int),
		      attr.value_size = value_size, attr.max_entries = 1);

	g_assert_no_errno(map);
	return map;
}

/* A program that calls bpf_perf_event_read_value() on @event, into the map *@results. */
static int new_reader(int event, int *results)
{
	int events = new_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int)), key = 0, program;
	int values = *results = new_map(BPF_MAP_TYPE_ARRAY, sizeof(struct reading));
	char log[4096] = "";
	const struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_1, BPF_PSEUDO_MAP_FD, 0, events },
		{},
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_2, 0, 0, 0 },
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_3, BPF_PSEUDO_MAP_VALUE, 0, values },
		{},
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_4, 0, 0, sizeof(struct reading) },
		{ BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_perf_event_read_value },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};

	g_assert_no_errno(BPF(BPF_MAP_UPDATE_ELEM, attr.map_fd = events, attr.key = (uintptr_t)&key,
			      attr.value = (uintptr_t)&event));
	program = BPF(BPF_PROG_LOAD, attr.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT,
		      attr.insns = (uintptr_t)code, attr.insn_cnt = G_N_ELEMENTS(code),
		      attr.license = (uintptr_t) "GPL", attr.log_level = 1,
		      attr.log_buf = (uintptr_t)log, attr.log_size = sizeof(log));
	if (program < 0 && strstr(log, "cannot use helper")) {
		puts("SKIP this kernel does not give a tracepoint's program that helper");
		exit(EXIT_SUCCESS);
	}
	if (program < 0)
		g_error("the program is refused: %s\n%s", g_strerror(errno), log);
	return program;
}

static struct reading read_by_bpf(int program, int results)
{
	struct reading reading;
	int key = 0;

	g_assert_no_errno(BPF(BPF_PROG_TEST_RUN, attr.test.prog_fd = program));
	g_assert_no_errno(BPF(BPF_MAP_LOOKUP_ELEM, attr.map_fd = results,
			      attr.key = (uintptr_t)&key, attr.value = (uintptr_t)&reading));
	g_assert_cmpuint(reading.enabled, >, 0);
	return reading;
}

static void test_bpf_sees_turns(void)
{
	int fds[12], results, program;
	struct reading reading;

	for (unsigned int i = 0; i < G_N_ELEMENTS(fds); i++)
		fds[i] = open_tcc(TCC_HIT + i, -1);
	for (unsigned int i = 0; i < G_N_ELEMENTS(fds); i++)
		g_assert_no_errno(ioctl(fds[i], PERF_EVENT_IOC_ENABLE, 0));
	program = new_reader(fds[11], &results);

	/* Twelve events on four counters run a third of the time. */
	for (int i = 0; i < 2; i++) {
		g_usleep(3 * G_USEC_PER_SEC);
		reading = read_by_bpf(program, results);
		g_assert_cmpfloat((double)reading.running / reading.enabled, <, 0.5);
		g_assert_cmpuint(reading.running, >, 0);
	}
}

static void test_bpf_sees_whole_run(void)
{
	int fd = open_tcc(TCC_HIT, -1), results, program = new_reader(fd, &results);
	struct reading reading;

	g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
	load_now(0, (char *[]){ "TCC:17=7", NULL });
	g_assert_cmpint(pmu_sync(0), ==, 0);
	reading = read_by_bpf(program, results);
	g_assert_cmpuint(reading.count, ==, 7 * CHANNELS);
	g_assert_cmpuint(reading.running, ==, reading.enabled);
}

/* The module wakes its worker with an IPI, under the lock that a read takes. */
static void test_bpf_under_our_lock(void)
{
	int fd = open_tcc(TCC_HIT, -1), results, program = new_reader(fd, &results), link;
	const char *tracepoint = "ipi_send_cpu";

	g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
	link = BPF(BPF_RAW_TRACEPOINT_OPEN, attr.raw_tracepoint.name = (uintptr_t)tracepoint,
		   attr.raw_tracepoint.prog_fd = program);
	if (link < 0) {
		g_test_skip("this kernel has no tracepoint under that lock");
		return;
	}
	for (int i = 0; i < 10; i++)
		g_assert_cmpint(pmu_sync(0), ==, 0);
	assert_counts_exactly(fd);
}

/* Returns the sampler's buffer. */
static struct perf_event_mmap_page *add_sampler(int leader, bool reads_group)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
	void *buffer;
	int fd;

	attr.sample_period = NSEC_PER_MSEC;
	attr.sample_type = reads_group ? PERF_SAMPLE_READ : PERF_SAMPLE_TIME;
	attr.read_format |= PERF_FORMAT_GROUP;
	fd = event_open(attr, leader);
	g_assert_cmpint(fd, >=, 0);
	buffer = mmap(NULL, 9 * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	g_assert_true(buffer != MAP_FAILED);
	return buffer;
}

/* neighbours.sh has set a limit on samples that the sibling passes at once. */
static void test_throttled_sibling(void)
{
	int other = open_tcc(TCC_HIT, -1), fd = open_tcc(TCC_HIT, -1);
	struct perf_event_mmap_page *buffer = add_sampler(fd, false);

	g_assert_no_errno(ioctl(other, PERF_EVENT_IOC_ENABLE, 0));
	g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
	g_usleep(G_USEC_PER_SEC);
	g_assert_cmpuint(buffer->data_head, >, 0);
	/* Another event of the PMU ends, which is when a stop would take effect. */
	g_assert_no_errno(ioctl(other, PERF_EVENT_IOC_DISABLE, 0));
	assert_counts_exactly(fd);
}

static void test_no_samples_of_counts(void)
{
	int fd = open_tcc(TCC_HIT, -1);
	struct perf_event_mmap_page *buffer = add_sampler(fd, true);
	struct reading reading;

	g_assert_no_errno(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
	g_usleep(G_USEC_PER_SEC / 2);
	g_assert_true(event_read(fd, &reading));
	g_assert_cmpuint(buffer->data_head, ==, 0);
	g_assert_cmpuint(reading.running, ==, 0);
}

/* The sibling is the first gated event, of which the daemon must hear, and cannot. */
static void test_sibling_does_not_wait(void)
{
	int leader = open_tcc(TCC_CYCLE, -1), sibling;

	g_assert_cmpint(system("kill -STOP $(rig-daemon pid)"), ==, 0);
	sibling = event_open(event_attr(pmu_number("tcc", 0, "type"), TCC_HIT), leader);
	g_assert_cmpint(system("kill -CONT $(rig-daemon pid)"), ==, 0);
	g_assert_cmpint(sibling, >=, 0);
	g_assert_no_errno(ioctl(leader, PERF_EVENT_IOC_ENABLE, 0));
	assert_counts_exactly(sibling);
}

int main(int argc, char **argv)
{
	cpu_set_t cpus;

	g_test_init(&argc, &argv, NULL);
	/* A BPF program reads only the events of its own CPU. */
	CPU_ZERO(&cpus);
	CPU_SET(pmu_number("tcc", 0, "cpumask"), &cpus);
	g_assert_no_errno(sched_setaffinity(0, sizeof(cpus), &cpus));

	g_test_add_func("/bpf-sees-turns", test_bpf_sees_turns);
	g_test_add_func("/bpf-sees-whole-run", test_bpf_sees_whole_run);
	g_test_add_func("/bpf-under-our-lock", test_bpf_under_our_lock);
	g_test_add_func("/throttled-sibling", test_throttled_sibling);
	g_test_add_func("/no-samples-of-counts", test_no_samples_of_counts);
	g_test_add_func("/sibling-does-not-wait", test_sibling_does_not_wait);
	return g_test_run();
}
