// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs known work on one GPU, and holds the counts against it and against each other. */
#include <errno.h>
#include <inttypes.h>

#include <catalog/catalog.h>
#include <counting/plan.h>

#include "advice.h"
#include "builtin.h"
#include "selftest-load.h"
#include "selftest.h"

/* A prime, and more than any GPU has room for at once. */
#define MANY_WAVES 100003
#define FEW_WAVES  3

/* Blocks are latched a few cycles apart, and requests may be in flight then. */
#define SLACK_CYCLES   64
#define SLACK_REQUESTS 16
#define CLOCK_PERCENT  5

enum role {
	WAVES,
	CLOCK,
	BUSY,
	SQ_CLOCK,
	SQ_BUSY,
	L2_CLOCK,
	L2_REQUESTS,
	L2_HITS,
	L2_MISSES,
	NR_ROLES
};

/* A chip may have either name, or neither. */
static const struct {
	const char *names[2];
	bool by_instance;
} roles[NR_ROLES] = {
	[WAVES] = { { "SQ_WAVES" }, true },
	[CLOCK] = { { "GRBM_COUNT" }, true },
	[BUSY] = { { "GRBM_GUI_ACTIVE" }, false },
	[SQ_CLOCK] = { { "SQ_CYCLES" }, true },
	[SQ_BUSY] = { { "SQ_BUSY_CYCLES" }, false },
	[L2_CLOCK] = { { "TCC_CYCLE" }, true },
	[L2_REQUESTS] = { { "TCC_REQ", "GL2C_REQ" }, false },
	[L2_HITS] = { { "TCC_HIT", "GL2C_HIT" }, false },
	[L2_MISSES] = { { "TCC_MISS", "GL2C_MISS" }, true },
};

struct test {
	const struct gpu *gpu;
	struct load load;
	struct plan *plan;
	struct event_set *set;
	/* One without a PMU is not on this chip. */
	struct spec specs[NR_ROLES];
	bool has_lost_time;
	bool has_failed;
};

#define for_each_instance(flat, pmu)                            \
	for (unsigned int flat = 0; flat < (pmu)->size; flat++) \
		if ((pmu)->live[flat])

static __printf(3, 4) void check(struct test *test, bool holds, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	selftest_say(holds ? "ok" : "FAIL", text);
	test->has_failed |= !holds;
}

static struct spec instance_of(struct spec spec, unsigned int flat)
{
	spec_select(&spec, flat);
	return spec;
}

static void plan_role(struct test *test, const struct catalog *catalog, enum role role)
{
	struct spec *spec = &test->specs[role];
	struct catalog_match match;

	for (size_t i = 0; i < ARRAY_SIZE(roles[role].names) && roles[role].names[i]; i++) {
		if (catalog_lookup(catalog, roles[role].names[i], &match, NULL) &&
		    match.entry->kind == CATALOG_EVENT)
			*spec = (struct spec){
				.pmu = gpu_pmu(test->gpu, match.entry->block->name),
				.config = match.entry->id,
				.alias = match.entry->name,
				.gated = match.entry->gated,
			};
	}
	if (!spec->pmu)
		return;
	event_set_add(test->set, spec);
	if (!roles[role].by_instance)
		return;
	for_each_instance(flat, spec->pmu) {
		struct spec one = instance_of(*spec, flat);

		event_set_add(test->set, &one);
	}
}

static bool has(const struct test *test, enum role role)
{
	return test->specs[role].pmu;
}

static const char *name_of(const struct test *test, enum role role)
{
	return test->specs[role].alias;
}

static uint64_t count_of(const struct test *test, enum role role)
{
	return event_set_counter(test->set, &test->specs[role])->recent.count;
}

static uint64_t count_at(const struct test *test, enum role role, unsigned int flat)
{
	struct spec one = instance_of(test->specs[role], flat);

	return event_set_counter(test->set, &one)->recent.count;
}

static uint64_t mean_of(const struct test *test, enum role role)
{
	return count_of(test, role) / MAX(test->specs[role].pmu->nr_live, 1);
}

static uint64_t distance(uint64_t a, uint64_t b)
{
	return MAX(a, b) - MIN(a, b);
}

/* The advice can name processes, so it stays out of the report. */
static bool give_up(struct test *test, const char *what, int error)
{
	g_autofree char *advice = open_advice(error, test->gpu->number);

	check(test, false, "cannot %s: %s", what, g_strerror(error));
	if (advice)
		complain("%s", advice);
	return false;
}

static bool sample(struct test *test)
{
	if (plan_sync(test->plan))
		return give_up(test, "sample the counters", test->plan->sync_error);
	plan_read(test->plan);
	return true;
}

static bool run(struct test *test, uint32_t waves)
{
	int err = waves ? load_run(&test->load, waves) : 0;

	return !err || give_up(test, "run waves", -err);
}

/* Between two samples of running events, all blocks have counted over the same time. */
static bool measure(struct test *test, uint32_t waves)
{
	if (!sample(test) || !run(test, waves) || !sample(test))
		return false;
	for (enum role role = 0; role < NR_ROLES; role++) {
		const struct counter *counter = event_set_counter(test->set, &test->specs[role]);

		test->has_lost_time |= counter && counter->recent.running < counter->recent.enabled;
	}
	return true;
}

static bool note_gate(struct test *test)
{
	g_autofree char *note = NULL;

	if (!measure(test, MANY_WAVES))
		return false;
	note = g_strdup_printf("before it opens its queue: %" PRIu64 " of %u waves, %" PRIu64
			       " L2 accesses",
			       count_of(test, WAVES), MANY_WAVES * test->load.nr_queues,
			       count_of(test, L2_HITS) + count_of(test, L2_MISSES));
	selftest_say("note", note);
	return true;
}

static bool open_queues(struct test *test)
{
	int err = load_open(&test->load);

	return !err || give_up(test, "open the queue for counting", -err);
}

static bool check_waves(struct test *test, uint32_t waves)
{
	uint64_t total = waves * test->load.nr_queues;

	if (!measure(test, waves))
		return false;
	check(test, count_of(test, WAVES) == total, "SQ_WAVES is %" PRIu64 " for %" PRIu64 " waves",
	      count_of(test, WAVES), total);
	return true;
}

static bool check_disabled(struct test *test)
{
	plan_disable(test->plan);
	if (!sample(test) || !run(test, MANY_WAVES))
		return false;
	plan_enable(test->plan);
	if (!sample(test))
		return false;
	check(test, !count_of(test, WAVES),
	      "SQ_WAVES is %" PRIu64 " for waves while it is disabled", count_of(test, WAVES));
	return true;
}

static void check_busy(struct test *test, enum role busy, enum role clock)
{
	uint64_t cycles, limit;

	if (!has(test, busy))
		return;
	cycles = mean_of(test, busy);
	limit = mean_of(test, clock);
	check(test, cycles && cycles <= limit + SLACK_CYCLES,
	      "%s is %" PRIu64 " an instance, in %" PRIu64 " of %s", name_of(test, busy), cycles,
	      limit, name_of(test, clock));
}

/* Each instance runs on the clock of its XCC, so one that was not programmed stands out. */
static void check_clock(struct test *test, enum role role)
{
	const struct pmu *pmu = test->specs[role].pmu;
	uint64_t worst = 0, worst_clock = 0;

	if (!pmu)
		return;
	for_each_instance(flat, pmu) {
		uint64_t clock = count_at(test, CLOCK, amdgpu_perf_place_of(&pmu->shape, flat).xcc);
		uint64_t cycles = count_at(test, role, flat);

		if (distance(cycles, clock) >= distance(worst, worst_clock)) {
			worst = cycles;
			worst_clock = clock;
		}
	}
	check(test,
	      distance(worst, worst_clock) <= worst_clock * CLOCK_PERCENT / 100 + SLACK_CYCLES,
	      "%s is %" PRIu64 " on the instance that is furthest off, in %" PRIu64 " of %s",
	      name_of(test, role), worst, worst_clock, name_of(test, CLOCK));
}

static void check_l2(struct test *test)
{
	uint64_t hits = count_of(test, L2_HITS), misses = count_of(test, L2_MISSES), requests;

	check(test, hits + misses, "%s is %" PRIu64 " and %s is %" PRIu64, name_of(test, L2_HITS),
	      hits, name_of(test, L2_MISSES), misses);
	if (!has(test, L2_REQUESTS))
		return;
	requests = count_of(test, L2_REQUESTS);
	check(test, distance(hits + misses, requests) <= SLACK_REQUESTS + requests / 1000,
	      "%s is %" PRIu64 " for %" PRIu64 " hits and misses", name_of(test, L2_REQUESTS),
	      requests, hits + misses);
}

static void check_sum(struct test *test, enum role role)
{
	const struct pmu *pmu = test->specs[role].pmu;
	unsigned int active = 0;
	uint64_t sum = 0;

	for_each_instance(flat, pmu) {
		sum += count_at(test, role, flat);
		active += count_at(test, role, flat) > 0;
	}
	check(test, sum == count_of(test, role),
	      "%s is %" PRIu64 ", and %u of %u instances add up to %" PRIu64, name_of(test, role),
	      count_of(test, role), active, pmu->nr_live, sum);
}

static void check_invariants(struct test *test)
{
	check_busy(test, BUSY, CLOCK);
	check_busy(test, SQ_BUSY, has(test, SQ_CLOCK) ? SQ_CLOCK : CLOCK);
	check_clock(test, SQ_CLOCK);
	check_clock(test, L2_CLOCK);
	check_l2(test);
	check_sum(test, WAVES);
	check_sum(test, L2_MISSES);
}

static void run_checks(struct test *test)
{
	g_autoptr(GError) error = NULL;

	if (!plan_open(test->plan, ALL_PASSES, &error)) {
		give_up(test, "open events",
			error->domain == COUNTING_ERROR ? error->code : ENODEV);
		return;
	}
	plan_enable(test->plan);
	if (!note_gate(test) || !open_queues(test) || !check_waves(test, 0) ||
	    !check_waves(test, FEW_WAVES) || !check_disabled(test) ||
	    !check_waves(test, MANY_WAVES))
		return;
	check_invariants(test);
	check(test, !test->has_lost_time, "%s",
	      test->has_lost_time ? "events lost time to a fault, or to others' events" :
				    "every event ran all the time");
}

static void note_company(const struct gpu *gpu)
{
	g_autoptr(GArray) pids = processes_on_gpu(gpu->pci_address);
	g_autofree char *names = name_processes(pids);

	if (!names)
		return;
	selftest_say("note", "other processes have queues, and their work is counted too");
	complain("GPU %u should be idle, but is used by %s", gpu->number, names);
}

enum outcome selftest_gpu(const struct gpu *gpu)
{
	g_autoptr(Catalog) catalog = catalog_new(gpu->chip);
	struct test test = { .gpu = gpu };
	int err = -load_create(&test.load, gpu->pci_address, true);

	if (err == EOPNOTSUPP) {
		selftest_say("skip", "known work needs a GPU of gfx9 or later that KFD drives");
		return OUTCOME_SKIPPED;
	}
	if (err) {
		check(&test, false, "cannot create a queue: %s", g_strerror(err));
		complain(
			err == EACCES || err == EPERM ?
				"run it as root, or join the group that owns /dev/kfd and /dev/dri/renderD*" :
				"see amdgpu-perf doctor");
		return OUTCOME_FAILED;
	}
	note_company(gpu);

	test.plan = plan_new(gpu);
	test.set = plan_add_set(test.plan);
	for (enum role role = 0; role < NR_ROLES; role++)
		plan_role(&test, catalog, role);
	plan_solve(test.plan, false);
	run_checks(&test);
	plan_free(test.plan);
	return test.has_failed ? OUTCOME_FAILED : OUTCOME_PASSED;
}
