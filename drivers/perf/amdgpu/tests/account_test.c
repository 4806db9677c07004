// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Every event here is enabled at time 0, so the core's running time is the time. */
#include <kunit/test.h>

#include "../account.h"

static u64 running(struct amdgpu_perf_account *account, u64 now)
{
	amdgpu_perf_account_report(account, now, now, false);
	return account->running_ns;
}

static struct amdgpu_perf_account opened_at(u64 when)
{
	struct amdgpu_perf_account account = {};

	amdgpu_perf_account_enable(&account, 0, true);
	amdgpu_perf_account_open(&account, when);
	return account;
}

/* Disables at @now; the last sample comes a little later. */
static bool finish(struct amdgpu_perf_account *account, u64 now)
{
	amdgpu_perf_account_disable(account, now);
	if (account->live)
		amdgpu_perf_account_sample(account, now + 30);
	amdgpu_perf_account_close(account);
	return amdgpu_perf_account_report(account, now + 40, now, false);
}

static void census(struct amdgpu_perf_account *account, u64 open, u64 closed, u64 mixed)
{
	struct amdgpu_perf_census change = { open, closed, mixed };

	amdgpu_perf_account_census(account, &change);
}

static void the_waits_at_both_ends_are_no_loss(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(30);

	amdgpu_perf_account_sample(&account, 400);
	KUNIT_EXPECT_EQ(test, running(&account, 500), 500);
	KUNIT_EXPECT_TRUE(test, finish(&account, 1000));
	KUNIT_EXPECT_EQ(test, account.running_ns, 1000);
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
	amdgpu_perf_account_report(&account, 200, 200, true);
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
	amdgpu_perf_account_report(&account, 500, 500, true);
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

static void closed_queues_alone_are_not_counted(struct kunit *test)
{
	struct amdgpu_perf_account account = opened_at(0);

	amdgpu_perf_account_sample(&account, 500);
	census(&account, 0, 1, 0);
	KUNIT_EXPECT_FALSE(test, finish(&account, 1000));
	KUNIT_EXPECT_EQ(test, account.running_ns, 0);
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

static void closed_queues_in_turn_come_off_but_bystanders_do_not(struct kunit *test)
{
	struct amdgpu_perf_account in_turn = opened_at(0), together = opened_at(0);

	census(&in_turn, 200, 300, 0);
	KUNIT_EXPECT_TRUE(test, finish(&in_turn, 1000));
	KUNIT_EXPECT_EQ(test, in_turn.running_ns, 700);

	census(&together, 0, 800, 200);
	KUNIT_EXPECT_TRUE(test, finish(&together, 1000));
	KUNIT_EXPECT_EQ(test, together.running_ns, 1000);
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
	KUNIT_CASE(closed_queues_alone_are_not_counted),
	KUNIT_CASE(blind_periods_stay_lost),
	KUNIT_CASE(closed_queues_in_turn_come_off_but_bystanders_do_not),
	{},
};

static struct kunit_suite account_suite = {
	.name = "amdgpu_perf_accounting",
	.test_cases = account_cases,
};

kunit_test_suite(account_suite);
