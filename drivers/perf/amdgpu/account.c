// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An event's running time. The perf core takes all the time that an event is
 * scheduled as running; what the hardware did not count comes off here. An
 * event that lost nothing keeps the core's figure, so perf does not scale it.
 */
#include <linux/minmax.h>
#include <linux/string.h>

#include "account.h"

static u64 excess(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

/* No time passes for a disabled event. */
static u64 clip(const struct amdgpu_perf_account *account, u64 when)
{
	return account->on ? when : min(when, account->off_ns);
}

static void advance(struct amdgpu_perf_account *account, u64 when, bool counted)
{
	u64 step = excess(clip(account, when), account->known_ns);

	account->known_ns += step;
	if (!counted)
		account->lost_ns += step;
}

void amdgpu_perf_account_enable(struct amdgpu_perf_account *account, u64 now, bool awaited)
{
	/* A window that is still open would take in the time of being disabled. */
	amdgpu_perf_account_close(account);
	advance(account, now, false);

	account->on = true;
	account->awaited = awaited;
	account->blind = false;
	account->known_ns = now;
}

/* An open window stays open, for one last sample. */
void amdgpu_perf_account_disable(struct amdgpu_perf_account *account, u64 now)
{
	account->on = false;
	account->awaited = false;
	account->off_ns = now;
}

/* The wait for a first window is no loss, as the work to be measured waits too. */
void amdgpu_perf_account_open(struct amdgpu_perf_account *account, u64 when)
{
	advance(account, when, account->awaited);
	account->awaited = false;
	account->live = true;
}

void amdgpu_perf_account_sample(struct amdgpu_perf_account *account, u64 when)
{
	advance(account, when, true);
	account->proven = true;
	account->period.sampled = true;
}

/* Ends the window at its last sample, or gives up on the one that is awaited. */
void amdgpu_perf_account_close(struct amdgpu_perf_account *account)
{
	account->live = false;
	account->proven = false;
	account->awaited = false;
}

/* For gated events: whose queues have been on the GPU since the last call. */
void amdgpu_perf_account_census(struct amdgpu_perf_account *account,
				const struct amdgpu_perf_census *change)
{
	account->blind = false;
	account->period.open |= change->open_ns || change->mixed_ns;
	account->period.closed |= change->closed_ns > 0;
	account->period.mixed |= change->mixed_ns > 0;
	/* A single nanosecond is a suspicion, not a time to scale by. */
	if (account->live && change->closed_ns > 1)
		account->period.closed_ns += change->closed_ns;
}

/**
 * amdgpu_perf_account_report() - end a period and bring running_ns up to date
 * @account: the account
 * @now: the time
 * @scheduled_ns: the running time by the perf core's reckoning
 * @overdue: a sample has been asked for and is long in coming
 *
 * Return: false if the period was blind, and its counts must be dropped. That
 * is a period with closed queues and no open one. Its idle time does not count
 * as running either, or perf would scale a zero and print it.
 */
bool amdgpu_perf_account_report(struct amdgpu_perf_account *account, u64 now, u64 scheduled_ns,
				bool overdue)
{
	/* The time since a good sample is taken on trust: the next one will cover it. */
	bool trusted = account->on && account->proven && !overdue;
	u64 doubtful = trusted ? 0 : excess(clip(account, now), account->known_ns);

	account->blind |= account->period.closed && !account->period.open;
	if (account->blind) {
		advance(account, now, false);
		account->lost_ns = excess(scheduled_ns, account->running_ns);
	} else {
		/* Beside an open queue, a closed one is a bystander: nothing to scale for. */
		if (!account->period.mixed)
			account->lost_ns += account->period.closed_ns;
		/* A period without a sample has no count, and must not look like a zero. */
		if (account->period.sampled)
			account->running_ns =
				max(account->running_ns,
				    excess(scheduled_ns, account->lost_ns + doubtful));
	}
	memset(&account->period, 0, sizeof(account->period));
	return !account->blind;
}
