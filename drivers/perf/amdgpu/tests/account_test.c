// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Every event here is enabled at time 0, so the core's running time is the time. */
#include <kunit/test.h>

#include "../account.h"
#include "../transport.h"

static u64 running(struct amdgpu_perf_account *account, u64 now)
{
	amdgpu_perf_account_report(account, now, now, 1, false);
	return account->running_ns;
}

static struct amdgpu_perf_account opened_at(u64 when)
{
	struct amdgpu_perf_account account = {};

	amdgpu_perf_account_enable(&account, 0, true);
	amdgpu_perf_account_open(&account, when);
	return account;
}

/* Disables at @now; the last sample comes a little later. Returns the running time. */
static u64 finish_with(struct amdgpu_perf_account *account, u64 now, u64 count)
{
	amdgpu_perf_account_disable(account, now);
	if (account->live)
		amdgpu_perf_account_sample(account, now + 30);
	amdgpu_perf_account_close(account);
	amdgpu_perf_account_report(account, now + 40, now, count, false);
	return account->running_ns;
}

static u64 finish(struct amdgpu_perf_account *account, u64 now)
{
	return finish_with(account, now, 1);
}

static void census(struct amdgpu_perf_account *account, u64 clear, u64 closed, u64 elsewhere)
{
	struct amdgpu_perf_census change = { clear, closed, elsewhere };

	amdgpu_perf_account_census(account, &change);
}

static void the_waits_at_both_ends_are_no_loss(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(30);

	amdgpu_perf_account_sample(&account, 400);
	KUNIT_EXPECT_EQ(test, running(&account, 500), 500);
	KUNIT_EXPECT_EQ(test, finish(&account, 1000), 1000);
}

static void a_start_that_nobody_waited_for_is(struct kunit *test)
{
	struct amdgpu_perf_account account = {};

	amdgpu_perf_account_enable(&account, 0, false);
	amdgpu_perf_account_open(&account, 30);
	finish(&account, 1000);
	KUNIT_EXPECT_EQ(test, account.running_ns, 970);
}

static void nothing_runs_before_its_first_sample(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(30);

	KUNIT_EXPECT_EQ(test, running(&account, 50), 0);
	amdgpu_perf_account_sample(&account, 90);
	KUNIT_EXPECT_EQ(test, running(&account, 100), 100);
}

static void a_period_without_a_sample_is_left_to_the_next(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	amdgpu_perf_account_sample(&account, 90);
	KUNIT_EXPECT_EQ(test, running(&account, 100), 100);
	KUNIT_EXPECT_EQ(test, running(&account, 200), 100);
	amdgpu_perf_account_sample(&account, 290);
	KUNIT_EXPECT_EQ(test, running(&account, 300), 300);
}

static void gaps_come_off(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	amdgpu_perf_account_sample(&account, 100);
	amdgpu_perf_account_close(&account);
	amdgpu_perf_account_open(&account, 300);
	amdgpu_perf_account_sample(&account, 400);
	amdgpu_perf_account_close(&account);
	finish(&account, 600);
	KUNIT_EXPECT_EQ(test, account.running_ns, 200);
}

static void an_outage_stops_the_clock(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	amdgpu_perf_account_sample(&account, 90);
	KUNIT_EXPECT_EQ(test, running(&account, 100), 100);
	amdgpu_perf_account_report(&account, 200, 200, 0, true);
	KUNIT_EXPECT_EQ(test, account.running_ns, 100);

	amdgpu_perf_account_close(&account);
	KUNIT_EXPECT_EQ(test, running(&account, 300), 100);
	amdgpu_perf_account_open(&account, 390);
	finish(&account, 1000);
	KUNIT_EXPECT_EQ(test, account.running_ns, 700);
}

static void a_slow_sample_loses_nothing(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	amdgpu_perf_account_sample(&account, 100);
	amdgpu_perf_account_report(&account, 500, 500, 1, true);
	KUNIT_EXPECT_EQ(test, account.running_ns, 100);
	amdgpu_perf_account_sample(&account, 550);
	KUNIT_EXPECT_EQ(test, running(&account, 600), 600);
}

static void enabling_again_drops_an_unfinished_window(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	amdgpu_perf_account_sample(&account, 60);
	amdgpu_perf_account_disable(&account, 100);
	amdgpu_perf_account_enable(&account, 500, true);
	KUNIT_EXPECT_FALSE(test, account.live);
	KUNIT_EXPECT_EQ(test, account.lost_ns, 40);
}

static void a_closed_queue_throughout_leaves_nothing_counted(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	census(&account, 0, 990, 0);
	KUNIT_EXPECT_EQ(test, finish_with(&account, 1000, 9), 0);
}

static void a_zero_that_a_closed_queue_may_explain_is_not_counted(struct kunit *test)
{
	struct amdgpu_perf_account here = opened_at(0), idle = opened_at(0), busy = opened_at(0);

	census(&here, 999, 1, 0);
	KUNIT_EXPECT_EQ(test, finish_with(&here, 1000, 0), 0);
	census(&idle, 1000, 0, 1000);
	KUNIT_EXPECT_EQ(test, finish_with(&idle, 1000, 0), 0);
	census(&busy, 1000, 0, 1000);
	KUNIT_EXPECT_EQ(test, finish_with(&busy, 1000, 9), 1000);
}

static void blind_periods_stay_lost(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	census(&account, 0, 50, 0);
	amdgpu_perf_account_sample(&account, 90);
	KUNIT_EXPECT_EQ(test, running(&account, 100), 0);
	KUNIT_EXPECT_EQ(test, running(&account, 150), 0);
	census(&account, 10, 0, 0);
	amdgpu_perf_account_sample(&account, 190);
	KUNIT_EXPECT_EQ(test, running(&account, 200), 50);
}

static void the_time_of_a_closed_queue_comes_off_and_shows(struct kunit *test)
{
	struct amdgpu_perf_account long_one = opened_at(0), brief = opened_at(0);

	census(&long_one, 700, 300, 0);
	KUNIT_EXPECT_EQ(test, finish(&long_one, 1000), 700);
	census(&brief, 6399, 1, 0);
	KUNIT_EXPECT_EQ(test, finish(&brief, 6400), 6300);
}

/* The second interval has the counts of two, and so would seem to have run for all its time. */
static void a_late_sample_does_not_hide_a_closed_queue(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	census(&account, 630, 10, 0);
	KUNIT_EXPECT_EQ(test, running(&account, 640), 0);
	amdgpu_perf_account_sample(&account, 1200);
	KUNIT_EXPECT_EQ(test, running(&account, 1280), 630);
}

static void a_transport_without_a_census_gives_no_zero(struct kunit *test)
{
	static const struct amdgpu_perf_transport_ops ops = {};
	struct amdgpu_perf_transport transport = { &ops };
	struct amdgpu_perf_account account = {};
	struct amdgpu_perf_census census;

	amdgpu_perf_account_enable(&account, 0, true);
	amdgpu_perf_account_open(&account, 0);
	KUNIT_EXPECT_FALSE(test, amdgpu_perf_take_census(&transport, 1000, &census));
	amdgpu_perf_account_census(&account, &census);
	amdgpu_perf_account_sample(&account, 1000);
	amdgpu_perf_account_report(&account, 1000, 1000, 0, false);
	KUNIT_EXPECT_EQ(test, account.running_ns, 0);
}

static struct kunit_case account_cases[] = {
	KUNIT_CASE(the_waits_at_both_ends_are_no_loss),
	KUNIT_CASE(a_start_that_nobody_waited_for_is),
	KUNIT_CASE(nothing_runs_before_its_first_sample),
	KUNIT_CASE(a_period_without_a_sample_is_left_to_the_next),
	KUNIT_CASE(gaps_come_off),
	KUNIT_CASE(an_outage_stops_the_clock),
	KUNIT_CASE(a_slow_sample_loses_nothing),
	KUNIT_CASE(enabling_again_drops_an_unfinished_window),
	KUNIT_CASE(a_closed_queue_throughout_leaves_nothing_counted),
	KUNIT_CASE(a_zero_that_a_closed_queue_may_explain_is_not_counted),
	KUNIT_CASE(blind_periods_stay_lost),
	KUNIT_CASE(the_time_of_a_closed_queue_comes_off_and_shows),
	KUNIT_CASE(a_late_sample_does_not_hide_a_closed_queue),
	KUNIT_CASE(a_transport_without_a_census_gives_no_zero),
	{},
};

static struct kunit_suite account_suite = {
	.name = "amdgpu_perf_accounting",
	.test_cases = account_cases,
};

kunit_test_suite(account_suite);
