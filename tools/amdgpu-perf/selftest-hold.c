// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Tries what record does: holds a dispatch at a barrier, and counts in a window around it. */
#include <inttypes.h>
#include <stdlib.h>

#include "selftest-checks.h"

#define NR_WINDOWS_TRIED 7
#define NR_DISPATCHES	 3
#define WORKGROUPS	 1009
/* record marks a count of which the hold may be a tenth. */
#define HOLD_PARTS	 10

struct hold_test {
	struct test *test;
	struct plan *plan;
	struct event_set *set;
};

struct held_window {
	uint64_t ns;
	uint64_t clock;
	uint64_t busy;
	uint64_t waves;
	bool has_lost_time;
};

static uint64_t count_of(const struct hold_test *hold, enum role role, struct held_window *window)
{
	const struct gauge *gauge = &hold->test->gauges.of[role];
	struct reading reading = event_set_counter(hold->set, &gauge->spec)->recent;

	window->has_lost_time |= reading.running < reading.enabled;
	/* Each XCC has clocks of its own. */
	return role == WAVES ? reading.count : reading.count / gauge->spec.pmu->nr_live;
}

/* Returns whether the GPU gave both samples. With @release, the held dispatch runs in between. */
static bool count_window(struct hold_test *hold, bool release, struct held_window *window,
			 int *load_error)
{
	struct plan *plan = hold->plan;
	uint64_t start;

	plan_enable(plan);
	if (plan_sync(plan))
		return false;
	start = monotonic_ns();
	if (release)
		*load_error = load_release(&hold->test->load);
	plan_disable(plan);
	if (plan_sync(plan))
		return false;
	*window = (struct held_window){ .ns = monotonic_ns() - start };
	plan_read(plan);
	window->clock = count_of(hold, CLOCK, window);
	window->busy = count_of(hold, BUSY, window);
	window->waves = count_of(hold, WAVES, window);
	return true;
}

static int by_length(const void *first, const void *second)
{
	const struct held_window *a = first, *b = second;

	return (a->ns > b->ns) - (a->ns < b->ns);
}

static void judge_empty(const struct hold_test *hold, struct held_window *windows)
{
	const struct held_window *middle = &windows[NR_WINDOWS_TRIED / 2];

	qsort(windows, NR_WINDOWS_TRIED, sizeof(*windows), by_length);
	for (unsigned int i = 0; i < NR_WINDOWS_TRIED; i++)
		selftest_record("empty window: %" PRIu64 " ns, GRBM_COUNT %" PRIu64
				", GRBM_GUI_ACTIVE %" PRIu64,
				windows[i].ns, windows[i].clock, windows[i].busy);
	selftest_say("note", "record's empty window takes %.3f ms; kernels under %.2f ms are short",
		     (double)middle->ns / NSEC_PER_MSEC,
		     (double)middle->ns * HOLD_PARTS / NSEC_PER_MSEC);
	if (middle->has_lost_time || (hold->test->has_company && middle->busy))
		settle(ASSUME_HOLD_UNSEEN, VERDICT_UNKNOWN, NULL, "the GPU had other users");
	else if (middle->clock || middle->busy)
		settle(ASSUME_HOLD_UNSEEN, VERDICT_HARMLESS, NULL,
		       "GRBM_COUNT is %" PRIu64 " and GRBM_GUI_ACTIVE %" PRIu64
		       " in an empty window, so record marks such counts of short kernels",
		       middle->clock, middle->busy);
	else
		settle_plainly(ASSUME_HOLD_UNSEEN, VERDICT_HOLDS, NULL);
}

static void judge_waves(const struct hold_test *hold, uint64_t least)
{
	const struct gauges *gauges = &hold->test->gauges;
	uint64_t expected = (uint64_t)WORKGROUPS * HELD_GROUP_WAVES * hold->test->load.nr_queues;

	if (has_verdict(ASSUME_BARRIER_HOLDS, VERDICT_FAILS))
		settle(ASSUME_DISPATCH_WAVES, VERDICT_UNKNOWN, NULL, "the dispatch was not held");
	else if (least != expected &&
		 (hold->test->has_company ||
		  gauges->of[WAVES].sums[WINDOW_MANY] != gauges->waves[WINDOW_MANY]))
		settle(ASSUME_DISPATCH_WAVES, VERDICT_UNKNOWN, NULL,
		       "SQ_WAVES is not exact, or has others' work");
	else
		settle(ASSUME_DISPATCH_WAVES, least == expected ? VERDICT_HOLDS : VERDICT_HARMLESS,
		       NULL, "SQ_WAVES is %" PRIu64 " for %" PRIu64 " waves in workgroups of %d",
		       least, expected, HELD_GROUP_SIZE);
}

static bool try_holds(struct hold_test *hold)
{
	struct held_window empty[NR_WINDOWS_TRIED], full;
	struct load *load = &hold->test->load;
	uint64_t least = UINT64_MAX;
	bool sampled = true, held = true;
	int err = 0;

	for (unsigned int i = 0; i < NR_DISPATCHES && sampled && !err; i++) {
		load_hold(load, WORKGROUPS);
		for (unsigned int j = 0; !i && j < NR_WINDOWS_TRIED && sampled; j++)
			sampled = count_window(hold, false, &empty[j], &err);
		held = held && load_is_held(load);
		sampled = sampled && count_window(hold, true, &full, &err);
		if (sampled)
			least = MIN(least, full.waves);
		else if (!err)
			err = load_release(load);
	}
	if (err)
		return load_failed(ASSUME_NO_HANG, err);
	if (!sampled)
		return counting_failed(hold->test, "sample the counters", hold->plan->sync_error);

	if (held) {
		settle_plainly(ASSUME_BARRIER_HOLDS, VERDICT_HOLDS, NULL);
		judge_empty(hold, empty);
	} else {
		settle(ASSUME_BARRIER_HOLDS, VERDICT_FAILS, NULL,
		       "the dispatch ran before it was released");
		settle(ASSUME_HOLD_UNSEEN, VERDICT_UNKNOWN, NULL, "the dispatch was not held");
	}
	judge_waves(hold, least);
	return true;
}

bool try_held_dispatch(struct test *test)
{
	static const enum role roles[] = { CLOCK, BUSY, WAVES };
	struct hold_test hold = { test, plan_new(test->gpu), NULL };
	bool done;

	hold.set = plan_add_set(hold.plan);
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++)
		event_set_add(hold.set, &test->gauges.of[roles[i]].spec);
	plan_solve(hold.plan, false);
	/* This first window has the module's start in it, and is thrown away. */
	done = test_open(test, hold.plan, ALL_PASSES) && test_measure(test, hold.plan, true, 0);
	plan_disable(hold.plan);
	done = done && test_sample(test, hold.plan) && try_holds(&hold);
	plan_free(hold.plan);
	return done;
}
