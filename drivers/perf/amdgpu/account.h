/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_ACCOUNT_H
#define AMDGPU_PERF_ACCOUNT_H

#include <linux/limits.h>

#include "ops.h"

/* In place of a time. */
#define AMDGPU_PERF_NEVER U64_MAX

/**
 * struct amdgpu_perf_account - how much of an event's time was really counted
 * @on: the event is enabled
 * @live: a window is open: the event has a baseline on running counters
 * @awaited: whoever enabled the event is waiting for its first window to open
 * @proven: a sample of the open window has come in
 * @blind: the last period got no running time, and there has been no census since
 * @off_ns: when the event was disabled
 * @known_ns: all time up to here has been either counted or added to @lost_ns
 * @lost_ns: enabled time that was not counted
 * @running_ns: the running time last reported
 * @scheduled_ns: the core's own running time at that report
 * @period: what has been learnt since that report
 *
 * A window is a stretch of time in which the hardware counted the event. A
 * period is the time between two reports to perf.
 */
struct amdgpu_perf_account {
	bool on;
	bool live;
	bool awaited;
	bool proven;
	bool blind;
	u64 off_ns;
	u64 known_ns;
	u64 lost_ns;
	u64 running_ns;
	u64 scheduled_ns;
	struct {
		bool sampled;
		bool clear;
		bool closed;
		bool elsewhere;
		u64 closed_ns;
	} period;
};

void amdgpu_perf_account_enable(struct amdgpu_perf_account *account, u64 now, bool awaited);
void amdgpu_perf_account_disable(struct amdgpu_perf_account *account, u64 now);
void amdgpu_perf_account_open(struct amdgpu_perf_account *account, u64 when);
void amdgpu_perf_account_sample(struct amdgpu_perf_account *account, u64 when);
void amdgpu_perf_account_close(struct amdgpu_perf_account *account);
void amdgpu_perf_account_census(struct amdgpu_perf_account *account,
				const struct amdgpu_perf_census *change);
void amdgpu_perf_account_report(struct amdgpu_perf_account *account, u64 now, u64 scheduled_ns,
				u64 count, bool overdue);

#endif /* AMDGPU_PERF_ACCOUNT_H */
