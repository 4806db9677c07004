// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * test-abi CHIP L2-BLOCK HIT-ID MISS-ID CHANNELS SEQUENCERS
 *
 * The perf ABI through libperf: apply a known load, read, compare.
 */
#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../faults/events.h"
#include "client.h"

enum {
	TCC_CYCLE = 1,
	TCC_HIT = 17,
	SQ_ACCUM_PREV = 1,
	SQ_WAVES = 4,
	SQ_LEVEL_WAVES = 5,
	SQ_ACCUM_PREV_HIRES = 185,
	CHANNELS = 32,
	ENGINES = 8,
	TA_BUSY = 15,
	LIVE_CUS = 104,
};

/* The GPU's L2 cache: its block, as a PMU and a load name it, and its two events. */
static const char *l2, *l2_load;
static unsigned int hit, miss;
static uint64_t channels, sequencers;

#define SE(n)  (1ULL << (AMDGPU_PERF_CONFIG2_SE_SHIFT + (n)))
#define XCC(n) (1ULL << (AMDGPU_PERF_CONFIG2_XCC_SHIFT + (n)))

#define assert_exact(evsel, count)                                     \
	do {                                                           \
		struct perf_counts_values values = client_read(evsel); \
		g_assert_cmpuint(values.val, ==, (count));             \
		g_assert_cmpuint(values.run, ==, values.ena);          \
		g_assert_cmpuint(values.run, >, 0);                    \
	} while (0)

static struct perf_evsel *open_event(const char *block, uint64_t config, struct perf_evsel *leader)
{
	return client_open(client_attr(block, config), leader);
}

static struct perf_event_attr narrowed(const char *block, uint64_t config, uint64_t instances,
				       uint64_t config2)
{
	struct perf_event_attr attr = client_attr(block, config);

	attr.config1 = instances;
	attr.config2 = config2;
	return attr;
}

static int refusal(struct perf_event_attr attr, struct perf_evsel *leader)
{
	g_autoptr(evsel_t) evsel = NULL;

	return client_try_open(attr, leader, -1, &evsel);
}

/* HIT and MISS in @load stand for the L2's events. */
static void load_l2(const char *load)
{
	g_autofree char *hits = g_strdup_printf("%s:%u", l2_load, hit);
	g_autofree char *misses = g_strdup_printf("%s:%u", l2_load, miss);
	g_autoptr(GString) text = g_string_new(load);

	g_string_replace(text, "HIT", hits, 0);
	g_string_replace(text, "MISS", misses, 0);
	client_load("%s", text->str);
}

static void count_load(struct perf_evsel *evsel, const char *load)
{
	g_assert_cmpint(perf_evsel__enable(evsel), ==, 0);
	load_l2(load);
	g_assert_cmpint(perf_evsel__disable(evsel), ==, 0);
}

static void test_enable_disable(void)
{
	g_autoptr(evsel_t) hits = open_event(l2, hit, NULL);
	uint64_t total = 0;

	g_assert_cmpuint(client_read(hits).ena, ==, 0);
	for (int round = 0; round < 6; round++) {
		unsigned int count = g_test_rand_int();
		g_autofree char *text = g_strdup_printf("HIT=%u", count);
		cpu_set_t cpus = {};

		/* From the event's own CPU, and by IPI from the other. */
		CPU_SET(round % 2, &cpus);
		g_assert_no_errno(sched_setaffinity(0, sizeof(cpus), &cpus));
		load_l2("HIT=1000");
		perf_evsel__enable(hits);
		load_l2(text);
		perf_evsel__disable(hits);
		total += (uint64_t)channels * count;
		assert_exact(hits, total);
	}
}

static void test_open_enabled(void)
{
	struct perf_event_attr attr = client_attr(l2, hit);
	g_autoptr(evsel_t) hits = NULL;

	attr.disabled = 0;
	hits = client_open(attr, NULL);
	load_l2("HIT=7");
	perf_evsel__disable(hits);
	assert_exact(hits, channels * 7);
}

static void *count_in_thread(void *hits)
{
	cpu_set_t cpus = {};

	CPU_SET(1, &cpus);
	g_assert_no_errno(sched_setaffinity(0, sizeof(cpus), &cpus));
	count_load(hits, "HIT=11");
	assert_exact(hits, channels * 11);
	return NULL;
}

static void test_other_thread(void)
{
	g_autoptr(evsel_t) hits = open_event(l2, hit, NULL);

	g_thread_join(g_thread_new("caller", count_in_thread, hits));
}

static void test_reset(void)
{
	g_autoptr(evsel_t) hits = open_event(l2, hit, NULL);

	count_load(hits, "HIT=5");
	g_assert_no_errno(ioctl(client_fd(hits), PERF_EVENT_IOC_RESET, 0));
	assert_exact(hits, 0);
	count_load(hits, "HIT=3");
	assert_exact(hits, channels * 3);
}

static void test_sync(void)
{
	g_autoptr(evsel_t) hits = open_event(l2, hit | AMDGPU_PERF_CONFIG_NOWAIT, NULL);

	perf_evsel__enable(hits);
	client_sync();
	load_l2("HIT=2");
	client_sync();
	assert_exact(hits, channels * 2);
	load_l2("HIT=4");
	perf_evsel__disable(hits);
	client_sync();
	assert_exact(hits, channels * 6);
}

/* With the perf core's patches, a running event needs no sync before it is read or reset. */
static void test_reads_wait(void)
{
	g_autoptr(evsel_t) hits = NULL, other = NULL;

	if (access(PMUS "amdgpu_grbm_0/format/sync", F_OK)) {
		g_test_skip("a stock kernel's read cannot wait");
		return;
	}
	hits = open_event(l2, hit, NULL);
	other = open_event(l2, hit, NULL);
	perf_evsel__enable(hits);
	perf_evsel__enable(other);
	load_l2("HIT=2");
	assert_exact(hits, channels * 2);
	load_l2("HIT=3");
	g_assert_no_errno(ioctl(client_fd(other), PERF_EVENT_IOC_RESET, 0));
	load_l2("HIT=4");
	g_usleep(2000);
	assert_exact(hits, channels * 9);
	assert_exact(other, channels * 4);
}

static void test_group_read(void)
{
	struct perf_event_attr attr = client_attr(l2, hit);
	g_autoptr(evsel_t) hits = NULL, misses = NULL;
	struct {
		uint64_t nr, enabled, running;
		struct {
			uint64_t value, id;
		} events[2];
	} group;
	uint64_t id;

	attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	hits = client_open(attr, NULL);
	attr.config = miss;
	misses = client_open(attr, hits);
	count_load(hits, "HIT=9 MISS=2");

	g_assert_cmpint(read(client_fd(hits), &group, sizeof(group)), ==, sizeof(group));
	g_assert_no_errno(ioctl(client_fd(misses), PERF_EVENT_IOC_ID, &id));
	g_assert_cmpuint(group.nr, ==, 2);
	g_assert_cmpuint(group.running, ==, group.enabled);
	g_assert_cmpuint(group.events[0].value, ==, channels * 9);
	g_assert_cmpuint(group.events[1].value, ==, channels * 2);
	g_assert_cmpuint(group.events[1].id, ==, id);
}

static void test_bare_read(void)
{
	struct perf_event_attr attr = client_attr(l2, hit);
	g_autoptr(evsel_t) hits = NULL;
	uint64_t words[4];

	attr.read_format = 0;
	hits = client_open(attr, NULL);
	count_load(hits, "HIT=1");
	g_assert_cmpint(read(client_fd(hits), words, sizeof(words)), ==, sizeof(words[0]));
	g_assert_cmpuint(words[0], ==, channels);
}

static void test_two_clients(void)
{
	g_autoptr(evsel_t) all = open_event(l2, hit, NULL), one = NULL;

	perf_evsel__enable(all);
	load_l2("HIT=100");
	one = client_open(narrowed(l2, hit, 1 << 7, XCC(0)), NULL);
	perf_evsel__enable(one);
	load_l2("HIT=20");
	perf_evsel__disable(all);
	load_l2("HIT=3");
	perf_evsel__disable(one);
	assert_exact(all, channels * 120);
	assert_exact(one, 23);
}

static void test_new_event_leaves_a_gap(void)
{
	g_autoptr(evsel_t) hits = open_event(l2, hit, NULL), waves = NULL;
	struct perf_counts_values first;

	perf_evsel__enable(hits);
	load_l2("HIT=100");
	waves = open_event("sq", SQ_WAVES, NULL);
	count_load(waves, "HIT=20 SQ:4=6");
	perf_evsel__disable(hits);

	assert_exact(waves, sequencers * 6);
	first = client_read(hits);
	g_assert_cmpuint(first.val, ==, channels * 120);
	g_assert_cmpuint(first.run, <, first.ena);
}

static void test_no_gap_beside_a_bystander(void)
{
	g_autoptr(evsel_t) bystander = open_event(l2, hit, NULL), hits = NULL, waves = NULL;

	perf_evsel__enable(bystander);
	hits = open_event(l2, hit, NULL);
	waves = open_event("sq", SQ_WAVES, NULL);
	perf_evsel__enable(hits);
	count_load(waves, "HIT=20 SQ:4=6");
	perf_evsel__disable(hits);

	assert_exact(hits, channels * 20);
	assert_exact(waves, sequencers * 6);
}

static void test_shared_slots(void)
{
	struct perf_evsel *channels[CHANNELS];

	for (int i = 0; i < CHANNELS; i++)
		channels[i] = client_open(narrowed("tcc", TCC_HIT, 1U << i, 0),
					  i ? *channels : NULL);
	count_load(*channels, "TCC:17=1 TCC:17@31=5");
	for (int i = CHANNELS - 1; i >= 0; i--) {
		assert_exact(channels[i], i == 31 ? 6 : 1);
		client_close(channels[i]);
	}
}

/* Two groups of three take turns whole, around a pinned event that keeps its slot. */
static void test_groups_take_turns(void)
{
	struct perf_event_attr attr = client_attr("tcc", TCC_CYCLE);
	struct perf_evsel *events[6];
	g_autoptr(evsel_t) pinned = NULL;

	for (int i = 0; i < 6; i++)
		events[i] = open_event("tcc", 12 + i, i % 3 ? events[i - i % 3] : NULL);
	attr.pinned = 1;
	pinned = client_open(attr, NULL);

	perf_evsel__enable(events[0]);
	perf_evsel__enable(events[3]);
	perf_evsel__enable(pinned);
	for (int i = 0; i < 20; i++) {
		client_load("TCC:1=1 TCC:12=1 TCC:13=1 TCC:14=1 TCC:15=1 TCC:16=1 TCC:17=1");
		g_usleep(70000);
	}
	perf_evsel__disable(pinned);
	perf_evsel__disable(events[0]);
	perf_evsel__disable(events[3]);

	g_assert_cmpuint(client_read(events[0]).val + client_read(events[3]).val, <=,
			 client_read(pinned).val);
	for (int i = 5; i >= 0; i--) {
		struct perf_counts_values values = client_read(events[i]);

		g_assert_cmpuint(values.val, >, 0);
		g_assert_cmpuint(values.val, ==, client_read(events[i - i % 3]).val);
		g_assert_cmpuint(values.run, <, values.ena * 3 / 4);
		client_close(events[i]);
	}
}

static void test_instances(void)
{
	g_autoptr(evsel_t) all = open_event("ta", TA_BUSY, NULL);
	g_autoptr(evsel_t) engine = client_open(narrowed("sq", SQ_WAVES, 0, SE(3) | XCC(0)), NULL);
	g_autoptr(evsel_t) most = open_event("tcc", TCC_HIT | AMDGPU_PERF_CONFIG_MAX, NULL);
	g_autoptr(evsel_t) least = open_event("tcc", TCC_HIT | AMDGPU_PERF_CONFIG_MIN, most);
	g_autoptr(evsel_t) cus = open_event("ta", AMDGPU_PERF_CONFIG_POPULATION, NULL);

	perf_evsel__enable(cus);
	perf_evsel__enable(engine);
	perf_evsel__enable(most);
	count_load(all, "TA:15=10 SQ:4=1 SQ:4@3=40 TCC:17=2 TCC:17@9=50");
	perf_evsel__disable(most);
	perf_evsel__disable(engine);
	perf_evsel__disable(cus);

	assert_exact(all, LIVE_CUS * 10);
	assert_exact(engine, 41);
	assert_exact(most, 52);
	assert_exact(least, 2);
	assert_exact(cus, LIVE_CUS);
}

/* Eight of the 112 compute units are fused off. */
static void test_harvested(void)
{
	int refused = 0;

	for (int se = 0; se < ENGINES; se++)
		for (int cu = 0; cu < 14; cu++)
			refused += refusal(narrowed("ta", AMDGPU_PERF_CONFIG_POPULATION, 1 << cu,
						    SE(se)),
					   NULL) == EINVAL;
	g_assert_cmpint(refused, ==, 8);
}

static void test_level(void)
{
	g_autoptr(evsel_t) waves = open_event("sq", SQ_WAVES, NULL);
	g_autoptr(evsel_t) level = open_event("sq", SQ_LEVEL_WAVES | AMDGPU_PERF_CONFIG_ACCUM,
					      waves);
	g_autoptr(evsel_t) hires = open_event("sq", SQ_ACCUM_PREV_HIRES, waves);
	g_autoptr(evsel_t) lowres = open_event("sq", SQ_ACCUM_PREV, waves);

	count_load(waves, "SQ:4=3 SQ:5=400");
	assert_exact(waves, ENGINES * 3);
	assert_exact(level, ENGINES * 400);
	assert_exact(hires, ENGINES * 400);
	assert_exact(lowres, ENGINES * 100);
}

static void test_wrap(void)
{
	g_autoptr(evsel_t) hits = client_open(narrowed(l2, hit, 1, XCC(0)), NULL);

	count_load(hits, "HIT@0=4294967290");
	count_load(hits, "HIT@0=10");
	assert_exact(hits, 4294967300);

	/* This leaves the hardware's counter 16 short of 2^64. */
	count_load(hits, "HIT@0=18446744069414584300");
	g_assert_no_errno(ioctl(client_fd(hits), PERF_EVENT_IOC_RESET, 0));
	count_load(hits, "HIT@0=100");
	assert_exact(hits, 100);
}

static void test_invalid_configs(void)
{
	const uint64_t accum = AMDGPU_PERF_CONFIG_ACCUM;
	const struct perf_event_attr invalid[] = {
		client_attr("tcc", 0x3ff),
		client_attr("grbm", 64),
		client_attr("tcc", TCC_HIT | 1ULL << 40),
		client_attr("tcc", TCC_HIT | accum),
		client_attr("tcc", TCC_HIT | AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN),
		client_attr("tcc", TCC_HIT | AMDGPU_PERF_CONFIG_POPULATION),
		client_attr("sq", SQ_WAVES | accum),
		client_attr("sq", SQ_LEVEL_WAVES),
		client_attr("sq", SQ_ACCUM_PREV_HIRES),
		narrowed("tcc", TCC_HIT, 1ULL << 32, 0),
		narrowed("tcc", TCC_HIT, 0, SE(0)),
		narrowed("tcc", TCC_HIT, 0, XCC(1)),
		narrowed("tca", 1, 1 << 2 | 1, 0),
		narrowed("sq", SQ_WAVES, 0, SE(8)),
		narrowed("sq", SQ_WAVES, 0, 2 << AMDGPU_PERF_CONFIG2_SA_SHIFT),
	};
	uint64_t reads = client_statistic("reads");

	for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
		if (refusal(invalid[i], NULL) != EINVAL)
			g_error("config %zu is not refused with EINVAL", i);
	g_assert_cmpuint(client_statistic("reads"), ==, reads);
}

static void test_invalid_groups(void)
{
	g_autoptr(evsel_t) first = open_event("grbm", 0, NULL);
	g_autoptr(evsel_t) second = open_event("grbm", 2, first);

	g_assert_cmpint(refusal(client_attr("grbm", 3), first), ==, EINVAL);
	g_assert_cmpint(refusal(client_attr("grbm", 2), first), ==, 0);
	g_assert_cmpint(refusal(client_attr(l2, hit), first), ==, EINVAL);
}

static void test_no_sampling_or_tasks(void)
{
	struct perf_event_attr attr = client_attr(l2, hit);
	g_autoptr(evsel_t) evsel = NULL;

	g_assert_cmpint(client_try_open(attr, NULL, getpid(), &evsel), ==, EINVAL);
	attr.exclude_kernel = 1;
	g_assert_cmpint(refusal(attr, NULL), ==, EINVAL);
	attr.exclude_kernel = 0;
	attr.sample_period = 1000;
	g_assert_cmpint(refusal(attr, NULL), ==, EINVAL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_assert_cmpint(argc, ==, 7);
	l2_load = argv[2];
	l2 = g_ascii_strdown(l2_load, -1);
	hit = atoi(argv[3]);
	miss = atoi(argv[4]);
	channels = atoi(argv[5]);
	sequencers = atoi(argv[6]);
	client_load("GRBM:2=1");

	g_test_add_func("/abi/enable-disable", test_enable_disable);
	g_test_add_func("/abi/open-enabled", test_open_enabled);
	g_test_add_func("/abi/other-thread", test_other_thread);
	g_test_add_func("/abi/reset", test_reset);
	g_test_add_func("/abi/sync", test_sync);
	g_test_add_func("/abi/reads-wait", test_reads_wait);
	g_test_add_func("/abi/group-read", test_group_read);
	g_test_add_func("/abi/bare-read", test_bare_read);
	g_test_add_func("/abi/two-clients", test_two_clients);
	g_test_add_func("/abi/new-event-leaves-a-gap", test_new_event_leaves_a_gap);
	g_test_add_func("/abi/no-gap-beside-a-bystander", test_no_gap_beside_a_bystander);
	g_test_add_func("/abi/wrap", test_wrap);
	g_test_add_func("/abi/invalid-groups", test_invalid_groups);
	g_test_add_func("/abi/no-sampling-or-tasks", test_no_sampling_or_tasks);
	if (strcmp(argv[1], "gfx90a"))
		return g_test_run();

	/* These know the units and events of an MI200. */
	g_test_add_func("/abi/shared-slots", test_shared_slots);
	g_test_add_func("/abi/groups-take-turns", test_groups_take_turns);
	g_test_add_func("/abi/instances", test_instances);
	g_test_add_func("/abi/harvested", test_harvested);
	g_test_add_func("/abi/level", test_level);
	g_test_add_func("/abi/invalid-configs", test_invalid_configs);
	return g_test_run();
}
