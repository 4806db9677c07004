// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Takes one GPU through the test, and names the assumption that is to blame if it cannot go on. */
#include <errno.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>

#include <kfd/sysfs.h>

#include "advice.h"
#include "builtin.h"
#include "selftest-checks.h"

#define FEW_WAVES 3

/* An idle RDNA core would power down in a tenth of a second. */
#define NAP_US		500000
#define MOST_CARRY_NAPS 20

/* A wrong high half adds a multiple of 2^32. No gauge's own count comes near that, or these. */
#define JUMP		  (1ULL << 31)
#define MOST_EVENTS_AN_NS 4

static void read_status(struct test *test)
{
	gpu_status_read(gpu_status_dir(), test->gpu->pci_address, &test->status);
}

bool load_failed(enum assumption assumption, int err)
{
	settle(assumption, VERDICT_FAILS, NULL, "%s",
	       err == -ETIMEDOUT ? "the waves do not end" :
	       err == -ECANCELED ? "the GPU was reset, or had a memory fault" :
				   g_strerror(-err));
	return false;
}

/* A hang or a reset can show as any error, so the load is tried first. */
bool counting_failed(struct test *test, const char *what, int error)
{
	g_autofree char *text = g_strdup_printf("cannot %s: %s", what, g_strerror(error));
	g_autofree char *advice = open_advice(error, test->gpu->number);
	int err = load_run(&test->load, FEW_WAVES);

	if (err)
		return load_failed(ASSUME_NO_HANG, err);
	if (error == EBUSY && test->has_sampled)
		settle(ASSUME_STATE_KEPT, VERDICT_FAILS, NULL,
		       "the counters were cleared or changed, by the GPU or by another profiler");
	else if (error == EBUSY)
		settle(ASSUME_ONE_PROFILER, VERDICT_FAILS, NULL, "%s", text);
	else if (error == ETIMEDOUT)
		settle(ASSUME_ANSWERS, VERDICT_FAILS, NULL, "%s", text);
	else if (error == EIO)
		settle(ASSUME_ACCESS, VERDICT_FAILS, NULL, "%s", text);
	else
		selftest_say("FAIL", "%s", text);
	/* The advice can name processes, so it stays out of the report. */
	if (advice)
		complain("%s", advice);
	return false;
}

bool test_open(struct test *test, struct plan *plan, int pass)
{
	g_autoptr(GError) error = NULL;

	if (!plan_open(plan, pass, &error))
		return counting_failed(test, "open events",
				       error->domain == COUNTING_ERROR ? error->code : ENODEV);
	plan_enable(plan);
	return true;
}

bool test_sample(struct test *test, struct plan *plan)
{
	if (plan_sync(plan))
		return counting_failed(test, "sample the counters", plan->sync_error);
	plan_read(plan);
	test->has_sampled = true;
	return true;
}

static bool run(struct test *test, uint32_t waves)
{
	int err = waves ? load_run(&test->load, waves) : 0;

	return !err || load_failed(ASSUME_NO_HANG, err);
}

/* Between two samples of running events, all blocks have counted over the same time. */
bool test_measure(struct test *test, struct plan *plan, bool open, uint32_t waves)
{
	int err = load_set_gate(&test->load, open);

	if (err)
		return load_failed(ASSUME_NO_HANG, err);
	return test_sample(test, plan) && run(test, waves) && test_sample(test, plan);
}

static bool is_believable(const char *block, uint64_t count, uint64_t ns)
{
	if (count < JUMP + MOST_EVENTS_AN_NS * ns)
		return true;
	settle(ASSUME_HIGH_HALF, VERDICT_FAILS, block, "a counter has jumped by %#" PRIx64, count);
	return false;
}

static bool has_no_jump(const struct test *test, enum window window)
{
	for_each_gauge(gauge, &test->gauges) {
		uint64_t ns = event_set_counter(test->gauges.set, &gauge->spec)->recent.enabled;

		for_each_instance(flat, gauge->spec.pmu)
			if (!is_believable(block_of(gauge), gauge->units[flat][window], ns))
				return false;
	}
	return true;
}

static bool lost_time(const char *block)
{
	settle(ASSUME_STATE_KEPT, VERDICT_FAILS, block,
	       "events lost time to a fault, or to someone else's events");
	return false;
}

/* The module tries these itself, and goes on without a check that does not work. */
static void ask_module(enum assumption assumption, const struct pmu *pmu, const char *file,
		       const char *block)
{
	g_autofree char *state = pmu_read_file(pmu, file, NULL);

	if (!g_strcmp0(state, "on"))
		settle_plainly(assumption, VERDICT_HOLDS, block);
	else if (!g_strcmp0(state, "off"))
		settle(assumption, VERDICT_HARMLESS, block, "the module does without this check");
	else if (!g_strcmp0(state, "partial"))
		settle(assumption, VERDICT_FAILS, block,
		       "only some do, and the module does not count on the others");
	else
		settle(assumption, VERDICT_UNKNOWN, block, "the module has not tried it");
}

/* The clock loses time only together with all other events. */
static bool has_run_throughout(const struct test *test)
{
	if (test->gauges.of[CLOCK].has_lost_time)
		return lost_time(NULL);
	for_each_gauge(gauge, &test->gauges) {
		if (!gauge->has_lost_time)
			continue;
		if (test->has_company)
			settle(ASSUME_IDLE, VERDICT_FAILS, NULL,
			       "gated events lose time, as another process has a closed queue");
		else
			lost_time(block_of(gauge));
		return false;
	}
	return true;
}

/* A full counter makes the module restart them all, again and again. */
static bool has_no_full_counter(const struct test *test)
{
	const struct gauge *waves = &test->gauges.of[WAVES];

	if (waves->spec.pmu->block->slots[0].hi || test->has_company || waves->lacks_counter ||
	    event_set_counter(test->gauges.set, &waves->spec)->total.running ||
	    !event_set_counter(test->gauges.set, &test->gauges.of[CLOCK].spec)->total.running)
		return true;
	settle(ASSUME_NARROW_EMPTY, VERDICT_FAILS, block_of(waves), "no sample of it is usable");
	return false;
}

static bool take(struct test *test, enum window window, uint32_t waves)
{
	gauges_take(&test->gauges, window, (uint64_t)waves * test->load.nr_queues);
	return has_no_jump(test, window) && has_no_full_counter(test) && has_run_throughout(test);
}

static bool measure(struct test *test, enum window window, uint32_t waves)
{
	return test_measure(test, test->gauges.plan, window != WINDOW_CLOSED, waves) &&
	       take(test, window, waves);
}

static bool measure_as_created(struct test *test)
{
	struct plan *plan = test->gauges.plan;

	return test_sample(test, plan) && run(test, MANY_WAVES) && test_sample(test, plan) &&
	       take(test, WINDOW_AS_CREATED, MANY_WAVES);
}

static bool measure_idle(struct test *test)
{
	g_usleep(NAP_US);
	return test_sample(test, test->gauges.plan) && take(test, WINDOW_IDLE, 0);
}

static bool measure_disabled(struct test *test)
{
	struct plan *plan = test->gauges.plan;

	plan_disable(plan);
	if (!test_sample(test, plan) || !run(test, MANY_WAVES))
		return false;
	plan_enable(plan);
	if (!test_sample(test, plan))
		return false;
	gauges_take(&test->gauges, WINDOW_DISABLED, MANY_WAVES * test->load.nr_queues);
	return true;
}

/* The last three differ, so that two instances do not agree in all of them by chance. */
static bool measure_all(struct test *test)
{
	return measure_as_created(test) && measure(test, WINDOW_CLOSED, MANY_WAVES) &&
	       measure(test, WINDOW_EMPTY, 0) && measure_idle(test) &&
	       measure(test, WINDOW_FEW, FEW_WAVES) && measure_disabled(test) &&
	       measure(test, WINDOW_MANY, MANY_WAVES) &&
	       measure(test, WINDOW_MORE, 2 * MANY_WAVES + 1) &&
	       measure(test, WINDOW_MOST, 3 * MANY_WAVES + 2);
}

/* The clock's low half carries after two seconds or so. */
static bool watch_carry(struct test *test, struct plan *plan, const struct counter *clock)
{
	if (!test_open(test, plan, ALL_PASSES) || !test_sample(test, plan))
		return false;
	for (int i = 0; i < MOST_CARRY_NAPS && clock->total.count <= UINT32_MAX; i++) {
		g_usleep(NAP_US);
		if (!test_sample(test, plan) ||
		    !is_believable("GRBM", clock->recent.count, clock->recent.enabled))
			return false;
		if (clock->recent.running < clock->recent.enabled)
			return lost_time(NULL);
		if (!clock->recent.count)
			break;
	}
	if (clock->total.count <= UINT32_MAX) {
		settle(ASSUME_HIGH_HALF, VERDICT_UNKNOWN, NULL,
		       "no counter has jumped, but the idle GPU's clock does not reach 2^32");
		return true;
	}
	settle(ASSUME_HIGH_HALF, VERDICT_HOLDS, "GRBM",
	       "GRBM_COUNT has passed 2^32, at %" PRIu64 " MHz",
	       clock->total.count * 1000 / MAX(clock->total.enabled, 1));
	settle(ASSUME_HIGH_HALF, VERDICT_UNKNOWN, NULL,
	       "the other blocks have not jumped, but do not count that far");
	return true;
}

static bool check_carry(struct test *test)
{
	struct spec clock = test->gauges.of[CLOCK].spec;
	struct plan *plan = plan_new(test->gpu);
	struct event_set *set = plan_add_set(plan);
	bool done;

	spec_select(&clock, 0);
	event_set_add(set, &clock);
	plan_solve(plan, false);
	done = watch_carry(test, plan, event_set_counter(set, &clock));
	plan_free(plan);
	return done;
}

static void judge_route(struct test *test)
{
	const struct gpu *gpu = test->gpu;
	bool has_narrow = false;

	for (const struct pmu *pmu = gpu->pmus; pmu < gpu->pmus + gpu->chip->nr_blocks; pmu++) {
		if (!pmu->block->slots[0].hi)
			settle_plainly(ASSUME_NARROW_EMPTY, VERDICT_HOLDS, pmu->block->name);
		has_narrow |= !pmu->block->slots[0].hi;
	}
	if (has_narrow)
		settle(ASSUME_NARROW_EMPTY, VERDICT_UNKNOWN, NULL,
		       "they were empty, but the test cannot fill them first");
	else
		settle(ASSUME_NARROW_EMPTY, VERDICT_MOOT, NULL, "this chip has none");

	if (!strcmp(test->status.route, "queue") || !strcmp(test->status.route, "ring")) {
		settle(ASSUME_DEBUGFS, VERDICT_MOOT, NULL, "the route is %s", test->status.route);
		if (*test->status.clock)
			settle(ASSUME_GPU_CLOCK, VERDICT_HARMLESS, NULL,
			       "the host's clock is used");
		else
			settle_plainly(ASSUME_GPU_CLOCK, VERDICT_HOLDS, NULL);
	} else if (!strcmp(test->status.route, "debugfs")) {
		settle(ASSUME_GPU_CLOCK, VERDICT_MOOT, NULL, "the route is debugfs");
		if (has_failure() || !has_verdict(ASSUME_EXACT, VERDICT_HOLDS))
			settle(ASSUME_DEBUGFS, VERDICT_UNKNOWN, NULL,
			       "compare this run with one on the queue route");
		else
			settle_plainly(ASSUME_DEBUGFS, VERDICT_HOLDS, NULL);
	} else {
		settle(ASSUME_DEBUGFS, VERDICT_UNKNOWN, NULL, "the daemon's status is missing");
		settle(ASSUME_GPU_CLOCK, VERDICT_UNKNOWN, NULL, "the daemon's status is missing");
	}
}

/* The module tries a slot when it is first used, so this comes after every event has been. */
static void judge_read_backs(const struct test *test)
{
	const struct gpu *gpu = test->gpu;
	char verify[8];

	read_text(verify, sizeof(verify), MODULE_PARAMETERS "verify");
	if (*verify == 'N') {
		settle(ASSUME_CONTROL_READS, VERDICT_UNKNOWN, NULL, "the parameter verify is off");
		settle(ASSUME_SELECTS_READ, VERDICT_UNKNOWN, NULL, "the parameter verify is off");
	} else {
		ask_module(ASSUME_CONTROL_READS, gpu->pmus, "control_check", NULL);
		for (unsigned int i = 0; i < gpu->chip->nr_blocks; i++)
			ask_module(ASSUME_SELECTS_READ, &gpu->pmus[i], "select_check",
				   gpu->chip->blocks[i].name);
	}
	if (has_verdict(ASSUME_CONTROL_READS, VERDICT_HOLDS))
		settle_plainly(ASSUME_ONE_PROFILER, VERDICT_HOLDS, NULL);
	else
		settle(ASSUME_ONE_PROFILER, VERDICT_UNKNOWN, NULL,
		       "only the control register would show one that was running");
}

static void look_for_company(struct test *test)
{
	g_autoptr(GArray) pids = processes_on_gpu(test->gpu->pci_address);
	g_autofree char *names = name_processes(pids);

	if (!names || test->has_company)
		return;
	test->has_company = true;
	settle(ASSUME_IDLE, VERDICT_HARMLESS, NULL,
	       "other processes have queues, and their work is counted too");
	complain("GPU %u should be idle, but is used by %s", test->gpu->number, names);
}

/* What is known is printed before each step, in case that takes the machine down. */
static bool run_checks(struct test *test)
{
	static const enum assumption by_getting_through[] = {
		ASSUME_ACCESS,
		ASSUME_ANSWERS,
		ASSUME_NO_HANG,
		ASSUME_STATE_KEPT,
	};
	bool measured;

	findings_print();
	if (!test_open(test, test->gauges.plan, ALL_PASSES))
		return false;
	measured = measure_all(test);
	gauges_record(&test->gauges);
	if (!measured)
		return false;

	/* They stay open, so that the module keeps the GPU. */
	plan_disable(test->gauges.plan);
	look_for_company(test);
	if (!test->has_company)
		settle_plainly(ASSUME_IDLE, VERDICT_HOLDS, NULL);
	read_status(test);
	judge_gate(test);
	judge_blocks(test);
	judge_route(test);
	findings_print();

	if (!try_held_dispatch(test) || !check_carry(test) || !try_gate_on_events(test))
		return false;
	judge_read_backs(test);
	for (size_t i = 0; i < ARRAY_SIZE(by_getting_through); i++)
		settle_plainly(by_getting_through[i], VERDICT_HOLDS, NULL);
	return true;
}

static enum outcome test_gpu(struct test *test)
{
	int err = load_create(&test->load, test->gpu->pci_address, true);
	bool done;

	if (err == -EOPNOTSUPP) {
		selftest_say("skip", "known work needs a GPU of gfx9 or later that KFD drives");
		return OUTCOME_SKIPPED;
	}
	if (err == -EACCES || err == -EPERM) {
		selftest_say("FAIL", "cannot create a queue: %s", g_strerror(-err));
		complain(
			"run it as root, or join the group that owns /dev/kfd and /dev/dri/renderD*");
		return OUTCOME_FAILED;
	}
	if (err) {
		settle(ASSUME_LOAD_RUNS, VERDICT_FAILS, NULL, "cannot create a queue: %s",
		       g_strerror(-err));
		complain("see amdgpu-perf doctor");
		return OUTCOME_FAILED;
	}
	/* Before any counter is touched, so that neither is blamed for the other. */
	err = load_run(&test->load, MANY_WAVES);
	if (err) {
		load_failed(ASSUME_LOAD_RUNS, err);
		return OUTCOME_FAILED;
	}
	settle_plainly(ASSUME_LOAD_RUNS, VERDICT_HOLDS, NULL);
	look_for_company(test);

	gauges_init(&test->gauges, test->gpu, test->catalog,
		    kfd_node_generation(&test->load.queues[0].node));
	done = run_checks(test);
	gauges_free(&test->gauges);
	return done && !has_failure() ? OUTCOME_PASSED : OUTCOME_FAILED;
}

static sigjmp_buf queue_gone;

static void on_bus_error(int number __maybe_unused)
{
	siglongjmp(queue_gone, 1);
}

/* A reset takes the queues' mappings away, and the next submission then gets SIGBUS. */
static enum outcome test_until_reset(struct test *test)
{
	if (sigsetjmp(queue_gone, true)) {
		load_failed(test->gauges.plan ? ASSUME_NO_HANG : ASSUME_LOAD_RUNS, -ECANCELED);
		return OUTCOME_FAILED;
	}
	signal(SIGBUS, on_bus_error);
	return test_gpu(test);
}

enum outcome selftest_gpu(const struct gpu *gpu, struct results *results)
{
	g_autoptr(Catalog) catalog = catalog_new(gpu->chip);
	struct test test = { .gpu = gpu, .catalog = catalog };
	enum outcome outcome;

	findings_begin(results);
	outcome = test_until_reset(&test);
	findings_end("the test did not get that far");
	return outcome;
}
