// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One pass of a GPU's worker: see what the events want, send the GPU at most
 * one batch for all its blocks, and credit the events with the result.
 */
#include <linux/moduleparam.h>

#include "driver.h"

bool amdgpu_perf_verify = true;
module_param_named(verify, amdgpu_perf_verify, bool, 0644);
MODULE_PARM_DESC(verify, "Read back control registers to notice resets and other profilers");

struct pass {
	u32 flags;
	/* Every live event is sampled, not only those that start or stop. */
	bool full;
	bool restart;
	bool submitted;
	/* Events after this rank may not cause a restart. */
	unsigned int leading;
	u64 begun_ns;
	struct amdgpu_perf_outcome outcome;
	struct amdgpu_perf_census census;
};

static int slot_of(const struct amdgpu_perf_event *event)
{
	return amdgpu_perf_layout_find(&event->pmu->counters->layout, event->key);
}

/* The shortest time in which the event's counter can fill, if that is a concern. */
static u64 fill_ns(const struct amdgpu_perf_event *event)
{
	if (event->pmu->counters->block->slots[0].hi)
		return AMDGPU_PERF_NEVER;
	return amdgpu_perf_counter_fill_ns(event->flags & AMDGPU_PERF_PER_WAVE);
}

/* When all events must next be sampled. Both of the GPU's locks are held. */
static u64 sample_due(struct amdgpu_perf_gpu *gpu)
{
	u64 rested = amdgpu_perf_rested_ns(gpu);
	u64 due = AMDGPU_PERF_NEVER;
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			if (!event->account.live)
				continue;
			due = min(due, gpu->sampled_ns + min_t(u64, AMDGPU_PERF_SAMPLE_PERIOD_NS,
							       fill_ns(event) / 3));
			due = min(due, max(rested, amdgpu_perf_core_sample_due(event)));
		}
	}
	return due;
}

/* Notes the events' state, for the pass to work from while perf goes on changing it. */
static void take_roles(struct amdgpu_perf_gpu *gpu, struct pass *pass)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;

	amdgpu_perf_lock(gpu);
	pass->begun_ns = ktime_get_ns();
	pass->full |= pass->begun_ns >= sample_due(gpu);
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			event->role.epoch = event->epoch;
			event->role.on = event->account.on;
			event->role.live = event->account.live;
		}
	}
	amdgpu_perf_unlock(gpu);
}

/*
 * An event that starts on someone else's counter needs no restart itself. But if
 * another that was just opened will, it is done now, so that their run has no gap.
 */
static bool restart_ahead(struct amdgpu_perf_gpu *gpu, const struct pass *pass)
{
	bool starting = false, coming = false;
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			if (event->rank > pass->leading)
				continue;
			starting |= event->role.scheduled && !event->role.live;
			coming |= !event->role.epoch && slot_of(event) < 0 &&
				  amdgpu_perf_layout_find(&pmu->counters->next, event->key) >= 0;
		}
	}
	return starting && coming;
}

static void schedule_events(struct amdgpu_perf_gpu *gpu, struct pass *pass)
{
	bool rotate = pass->begun_ns >= gpu->rotate_ns;
	u64 interval = AMDGPU_PERF_NEVER;
	struct amdgpu_perf_pmu *pmu;

	pass->leading = amdgpu_perf_leading_rank(gpu);
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		if (rotate && pmu->multiplexed)
			amdgpu_perf_rotate(pmu);
		pass->restart |= amdgpu_perf_schedule(pmu, pass->leading);
		if (pmu->multiplexed)
			interval = min_t(u64, interval,
					 READ_ONCE(pmu->pmu.hrtimer_interval_ms) * NSEC_PER_MSEC);
	}

	if (interval == AMDGPU_PERF_NEVER)
		gpu->rotate_ns = AMDGPU_PERF_NEVER;
	else if (rotate || gpu->rotate_ns == AMDGPU_PERF_NEVER)
		gpu->rotate_ns = pass->begun_ns + max(interval, 2 * gpu->latency_ns);
}

/* Whether the event needs a last count or a baseline from this pass. */
static bool starts_or_stops(const struct amdgpu_perf_event *event, const struct pass *pass)
{
	return event->role.live ? !event->role.scheduled : event->role.scheduled && !pass->restart;
}

/*
 * Only the first reading after a wrap of a 32-bit counter can tell of it. So when one
 * event reads such counters, all that count on its block are sampled, and hear of it too.
 */
static bool must_sample_all(struct amdgpu_perf_pmu *pmu, const struct pass *pass)
{
	struct amdgpu_perf_event *event;

	list_for_each_entry(event, &pmu->events, node)
		if (fill_ns(event) != AMDGPU_PERF_NEVER && starts_or_stops(event, pass))
			return true;
	return pass->full;
}

/* Returns whether the event needs its counters read, for a count or for a baseline. */
static bool want_sample(struct amdgpu_perf_event *event, const struct pass *pass, bool all)
{
	struct amdgpu_perf_counters *counters = event->pmu->counters;
	struct amdgpu_perf_role *role = &event->role;
	int slot = slot_of(event);

	role->sampled = ((all && role->live) || starts_or_stops(event, pass)) &&
			!WARN_ON_ONCE(slot < 0);
	if (!role->sampled)
		return false;

	if (role->live && fill_ns(event) != AMDGPU_PERF_NEVER)
		counters->lap_ns = min(counters->lap_ns,
				       event->pmu->gpu->sampled_ns + fill_ns(event));
	for (unsigned int i = 0; i < event->nr_sources; i++)
		counters->instances[event->sources[i].flat].wanted |= BIT(slot);
	return true;
}

static void plan(struct amdgpu_perf_gpu *gpu, struct pass *pass)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;
	bool sample = false, others = false, verify = READ_ONCE(amdgpu_perf_verify);

	take_roles(gpu, pass);
	schedule_events(gpu, pass);
	pass->restart |= gpu->must_restart || restart_ahead(gpu, pass);
	pass->restart |= verify && amdgpu_perf_batch_runs_untried(gpu->batch);
	pass->full |= pass->restart;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		bool all;

		if (!pass->restart)
			amdgpu_perf_schedule_in_place(pmu, pass->leading);
		all = must_sample_all(pmu, pass);
		pmu->counters->lap_ns = AMDGPU_PERF_NEVER;
		list_for_each_entry(event, &pmu->events, node) {
			sample |= want_sample(event, pass, all);
			others |= event->role.live && !event->role.sampled;
		}
	}
	pass->full = !others;

	amdgpu_perf_batch_clear(gpu->batch);
	if (sample)
		amdgpu_perf_batch_sample(gpu->batch, verify, pass->restart);
	if (pass->restart) {
		amdgpu_perf_batch_start(gpu->batch, verify);
		gpu->started = true;
	}
}

/* Ends or extends the event's window with the sample. Returns whether it must be settled. */
static bool credit(struct amdgpu_perf_event *event, const struct pass *pass)
{
	bool good = event->pmu->counters->worst < AMDGPU_PERF_READING_FULL;
	struct amdgpu_perf_account *account = &event->account;
	const struct amdgpu_perf_role *role = &event->role;

	if (event->gated && pass->submitted && (role->live || role->on) && !account->awaited) {
		struct amdgpu_perf_census census = pass->census;

		/* Another GPU matters only if perf would print this one's zero as their sum. */
		if (!amdgpu_perf_may_be_summed(event->perf))
			census.elsewhere_ns = 0;
		amdgpu_perf_account_census(account, &census);
	}
	if (!role->live || !role->sampled || !account->live)
		return false;

	if (good) {
		amdgpu_perf_event_collect(event, slot_of(event));
		amdgpu_perf_account_sample(account, pass->outcome.sampled_ns);
	}
	if (good && role->scheduled && !pass->restart)
		return false;
	amdgpu_perf_account_close(account);
	return !account->on;
}

/* Whether each of the event's counters seems to be there. A missing one would give a false zero. */
static bool has_all_counters(const struct amdgpu_perf_event *event)
{
	const struct amdgpu_perf_counters *counters = event->pmu->counters;
	int slot = slot_of(event);
	unsigned int slots;

	if (slot < 0)
		return true;
	slots = event->key.accumulator ? BIT(slot) | BIT(slot) >> 1 : BIT(slot);
	for (unsigned int i = 0; i < event->nr_sources; i++)
		if (counters->instances[event->sources[i].flat].mute & slots)
			return false;
	return true;
}

/* A group is read with its leader's times, so no member may run unless all can. */
static bool group_has_all_counters(const struct amdgpu_perf_event *event)
{
	const struct amdgpu_perf_event *member;

	if (event->pmu->counters->check != AMDGPU_PERF_CHECK_PARTIAL ||
	    !READ_ONCE(amdgpu_perf_verify))
		return true;
	list_for_each_entry(member, &event->pmu->events, node)
		if (member->group == event->group && !has_all_counters(member))
			return false;
	return true;
}

static void open_window(struct amdgpu_perf_event *event, const struct pass *pass)
{
	bool good = event->pmu->counters->worst < AMDGPU_PERF_READING_FULL;
	struct amdgpu_perf_account *account = &event->account;
	const struct amdgpu_perf_role *role = &event->role;

	if (!role->on || !account->on || account->live)
		return;

	if (role->scheduled && (pass->restart || (role->sampled && good)) &&
	    group_has_all_counters(event)) {
		amdgpu_perf_event_rebase(event, slot_of(event));
		amdgpu_perf_account_open(account, pass->restart ? pass->outcome.started_ns :
								  pass->outcome.sampled_ns);
	} else {
		amdgpu_perf_account_close(account);
	}
}

static void apply(struct amdgpu_perf_gpu *gpu, const struct pass *pass)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			bool settle;

			amdgpu_perf_lock(gpu);
			settle = event->role.epoch == event->epoch && credit(event, pass);
			amdgpu_perf_unlock(gpu);
			if (settle)
				amdgpu_perf_core_settle(event);
		}
	}

	if (pass->restart)
		amdgpu_perf_batch_started(gpu->batch);

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		list_for_each_entry(event, &pmu->events, node) {
			amdgpu_perf_lock(gpu);
			if (event->role.epoch == event->epoch)
				open_window(event, pass);
			amdgpu_perf_unlock(gpu);
		}
	}
}

static int submit(struct amdgpu_perf_gpu *gpu, struct pass *pass)
{
	struct amdgpu_perf_outcome *outcome = &pass->outcome;
	int err;

	amdgpu_perf_lock(gpu);
	gpu->submitted_ns = pass->begun_ns;
	amdgpu_perf_unlock(gpu);

	err = amdgpu_perf_session_run(gpu, pass->flags, outcome, &pass->census);
	pass->submitted = true;

	amdgpu_perf_lock(gpu);
	gpu->ended_ns = ktime_get_ns();
	gpu->submitted_ns = 0;
	if (!err && pass->full) {
		gpu->sampled_ns = pass->begun_ns;
		gpu->latency_ns = (3 * gpu->latency_ns + gpu->ended_ns - pass->begun_ns) / 4;
	}
	amdgpu_perf_unlock(gpu);

	/* The transport's times are believed only as far as they lie within the batch's. */
	outcome->sampled_ns = clamp(outcome->sampled_ns, pass->begun_ns, gpu->ended_ns);
	outcome->started_ns = clamp(outcome->started_ns, outcome->sampled_ns + 1,
				    gpu->ended_ns + 1);
	gpu->must_restart = !err && !pass->restart && outcome->worst != AMDGPU_PERF_READING_GOOD;
	return err;
}

/* Returns when the next pass is due, if nobody asks for one. */
u64 amdgpu_perf_pass(struct amdgpu_perf_gpu *gpu, bool sample, bool probe)
{
	struct pass pass = { .full = sample };
	u64 due;

	pass.flags = amdgpu_perf_session_prepare(gpu, probe);
	if (!pass.flags)
		return gpu->error && READ_ONCE(gpu->transport) ? gpu->retry_ns : AMDGPU_PERF_NEVER;

	mutex_lock(&gpu->mutex);
	plan(gpu, &pass);
	mutex_unlock(&gpu->mutex);

	if ((gpu->batch->nr_ops || pass.flags != gpu->session) && submit(gpu, &pass))
		return gpu->retry_ns;

	mutex_lock(&gpu->mutex);
	apply(gpu, &pass);
	amdgpu_perf_lock(gpu);
	due = gpu->must_restart ? 0 : min(sample_due(gpu), gpu->rotate_ns);
	amdgpu_perf_unlock(gpu);
	mutex_unlock(&gpu->mutex);
	return due;
}
