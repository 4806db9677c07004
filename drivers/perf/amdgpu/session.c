// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Taking a GPU's counters, noticing that they are lost, and giving them back.
 * All of this runs in the GPU's worker.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "driver.h"

#define RETRY_NS       NSEC_PER_SEC
/* A profiler that keeps coming back is waited for ever longer, up to this. */
#define MAX_BACKOFF_NS (64 * NSEC_PER_SEC)

static void set_state(struct amdgpu_perf_gpu *gpu, u32 session, int error)
{
	amdgpu_perf_lock(gpu);
	WRITE_ONCE(gpu->session, session);
	WRITE_ONCE(gpu->error, error);
	amdgpu_perf_unlock(gpu);
}

/* Ends every window at its last good sample. Waiters go once their events are settled. */
static int fail(struct amdgpu_perf_gpu *gpu, int error, const char *why)
{
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;

	mutex_lock(&gpu->mutex);
	if (error != gpu->error && gpu->nr_events)
		pr_warn_ratelimited("GPU %u (%s) is not being counted: %s (%d)\n", gpu->number,
				    gpu->address, why, error);

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		pmu->counters->layout.used = 0;
		list_for_each_entry(event, &pmu->events, node) {
			bool unsettled;

			amdgpu_perf_lock(gpu);
			unsettled = event->account.live && !event->account.on;
			amdgpu_perf_account_close(&event->account);
			amdgpu_perf_unlock(gpu);
			if (unsettled)
				amdgpu_perf_core_settle(event);
		}
	}

	amdgpu_perf_lock(gpu);
	/* Nobody waits any longer, not even for an event that was enabled just now. */
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++)
		list_for_each_entry(event, &pmu->events, node)
			amdgpu_perf_account_close(&event->account);
	WRITE_ONCE(gpu->session, 0);
	WRITE_ONCE(gpu->error, error);
	amdgpu_perf_unlock(gpu);
	mutex_unlock(&gpu->mutex);

	wake_up_all(&gpu->waiters);
	gpu->retry_ns = ktime_get_ns() + RETRY_NS;
	return error;
}

/* What the transport said beside the words of a batch. */
struct reply {
	struct amdgpu_perf_census census;
	bool alone;
};

static int call_transport(struct amdgpu_perf_gpu *gpu, u32 flags, struct reply *reply)
{
	const struct amdgpu_perf_work work = { gpu->batch->ops, gpu->batch->nr_ops };
	struct amdgpu_perf_transport *transport = gpu->transport;
	int err = 0;

	gpu->held = flags;
	if (!flags)
		return transport->ops->release(transport, &work);

	if (flags != gpu->session)
		err = transport->ops->hold(transport, flags & AMDGPU_PERF_SESSION_GATE);
	err = err ?: transport->ops->run(transport, &work, gpu->batch->words);
	if (!err)
		reply->alone = amdgpu_perf_take_census(transport, ktime_get_ns(), &reply->census);
	return err;
}

/* Runs the GPU's batch in a session with @flags, or without any as the last of one. */
static int transmit(struct amdgpu_perf_gpu *gpu, u32 flags, struct reply *reply)
{
	int err = -ENODEV;

	if (WARN_ON_ONCE(gpu->batch->overflow))
		return -E2BIG;

	down_read(&gpu->transport_lock);
	if (gpu->transport && gpu->generation == gpu->seen_generation)
		err = call_transport(gpu, flags, reply);
	up_read(&gpu->transport_lock);
	return err;
}

static void publish_check(struct amdgpu_perf_gpu *gpu, enum amdgpu_perf_check *known,
			  enum amdgpu_perf_check found, const char *name, const char *part)
{
	if (found == *known)
		return;
	if (found == AMDGPU_PERF_CHECK_OFF)
		pr_warn("GPU %u (%s): %s%s cannot be read back, so that check for other profilers is off\n",
			gpu->number, gpu->address, name, part);
	else if (found == AMDGPU_PERF_CHECK_ON && *known != AMDGPU_PERF_CHECK_UNTRIED)
		pr_info("GPU %u (%s): %s%s can be read back now, so that check is on again\n",
			gpu->number, gpu->address, name, part);
	WRITE_ONCE(*known, found);
}

static void name_missing_counters(const struct amdgpu_perf_pmu *pmu)
{
	const struct amdgpu_perf_counters *counters = pmu->counters;
	unsigned int slots = 0, instances = 0, first = 0, flat;

	for_each_set_bit(flat, pmu->live, amdgpu_perf_shape_size(&counters->shape)) {
		unsigned int mute = counters->instances[flat].mute & (BIT(counters->tried) - 1);

		slots |= mute;
		if (mute && !instances++)
			first = flat;
	}
	pr_warn("%s: slots %#x seem to be missing in %u instances, from number %u on; events that need them are not counted\n",
		pmu->name, slots, instances, first);
}

static void publish_checks(struct amdgpu_perf_gpu *gpu)
{
	struct amdgpu_perf_pmu *pmu;

	publish_check(gpu, &gpu->control_check, gpu->batch->control_check, "CP_PERFMON_CNTL", "");
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++) {
		enum amdgpu_perf_check found = pmu->counters->check;

		if (found == AMDGPU_PERF_CHECK_PARTIAL && found != pmu->select_check)
			name_missing_counters(pmu);
		publish_check(gpu, &pmu->select_check, found, pmu->counters->block->name,
			      "'s selects");
	}
}

static int run(struct amdgpu_perf_gpu *gpu, u32 flags, struct amdgpu_perf_outcome *outcome,
	       struct reply *reply)
{
	int err = transmit(gpu, flags, reply);

	if (err)
		return fail(gpu, err, amdgpu_perf_transport_explain(err));

	*outcome = amdgpu_perf_batch_decode(gpu->batch, ktime_get_ns());
	if (outcome->worst == AMDGPU_PERF_READING_NONSENSE)
		return fail(gpu, -EIO, "its registers read as all ones");
	publish_checks(gpu);
	return 0;
}

/*
 * Someone else has had the counters: another profiler, or a reset. They are
 * left as that someone left them, so where the sample that found this out has
 * restarted stopped counters, they are stopped again.
 */
static int yield_counters(struct amdgpu_perf_gpu *gpu, const struct amdgpu_perf_outcome *outcome)
{
	/*
	 * Counters that only went backwards may still be ours, and then nobody
	 * else will ever stop them. They are taken for ours unless it recurs.
	 */
	bool ours = !outcome->stopped && !outcome->foreign && !gpu->backoff_ns;
	unsigned long stopped = outcome->stopped;
	struct reply reply;
	unsigned int xcc;

	fail(gpu, -EBUSY, "another profiler or a reset has changed its counters");
	gpu->backoff_ns = clamp_t(u64, 2 * gpu->backoff_ns, RETRY_NS, MAX_BACKOFF_NS);
	gpu->retry_ns = ktime_get_ns() + gpu->backoff_ns;

	/* A start in the same batch has already replaced whatever they had programmed. */
	amdgpu_perf_batch_clear(gpu->batch);
	if (outcome->started_ns)
		amdgpu_perf_batch_stop(gpu->batch, AMDGPU_PERF_BROADCAST);
	else
		for_each_set_bit(xcc, &stopped, gpu->topology.xccs)
			amdgpu_perf_batch_stop(gpu->batch, xcc);
	gpu->started = gpu->batch->nr_ops ? transmit(gpu, AMDGPU_PERF_SESSION_HOLD, &reply) : ours;
	return -EBUSY;
}

static u64 growth(u64 *total, u64 now)
{
	u64 step = now > *total ? now - *total : 0;

	*total = now;
	return step;
}

/* Runs the GPU's batch. If it fails, or cannot be believed, the session is over. */
int amdgpu_perf_session_run(struct amdgpu_perf_gpu *gpu, u32 flags,
			    struct amdgpu_perf_outcome *outcome, struct amdgpu_perf_census *change)
{
	struct reply reply;
	int err = run(gpu, flags, outcome, &reply);

	if (err)
		return err;
	if (outcome->stopped || outcome->foreign || outcome->worst == AMDGPU_PERF_READING_CLEARED)
		return yield_counters(gpu, outcome);

	change->clear_ns = growth(&gpu->census.clear_ns, reply.census.clear_ns);
	change->closed_ns = growth(&gpu->census.closed_ns, reply.census.closed_ns);
	change->elsewhere_ns = growth(&gpu->census.elsewhere_ns, reply.census.elsewhere_ns);
	if (ktime_get_ns() > gpu->retry_ns + MAX_BACKOFF_NS)
		gpu->backoff_ns = 0;
	set_state(gpu, flags, 0);
	return 0;
}

/* Between one transport and the next, anything may have happened to the GPU. */
static void follow_transport(struct amdgpu_perf_gpu *gpu)
{
	unsigned int generation = READ_ONCE(gpu->generation);

	if (generation == gpu->seen_generation)
		return;
	gpu->seen_generation = generation;
	gpu->held = false;
	amdgpu_perf_batch_forget_trials(gpu->batch, true);
	if (gpu->session)
		fail(gpu, -ENODEV, amdgpu_perf_transport_explain(-ENODEV));
	gpu->retry_ns = 0;
}

static bool begin(struct amdgpu_perf_gpu *gpu, u32 flags, bool force)
{
	struct amdgpu_perf_outcome outcome;
	struct reply reply;

	amdgpu_perf_batch_clear(gpu->batch);
	if (READ_ONCE(amdgpu_perf_verify))
		amdgpu_perf_batch_probe(gpu->batch);
	if (run(gpu, flags, &outcome, &reply))
		return false;

	/* Counters that a profiler left running when it died are nobody's. */
	gpu->started |= force;
	if (outcome.running && !gpu->started && !reply.alone) {
		fail(gpu, -EBUSY, "another profiler is using its counters");
		return false;
	}
	/* Another profiler could spoil a trial, and so turn off the check that would notice it. */
	amdgpu_perf_batch_forget_trials(gpu->batch, reply.alone);

	if (gpu->error)
		pr_info_ratelimited("GPU %u (%s) is being counted again\n", gpu->number,
				    gpu->address);
	gpu->census = reply.census;
	set_state(gpu, flags, 0);
	return true;
}

/* If the GPU cannot be reached now, its counters are stopped when a transport comes. */
static void end(struct amdgpu_perf_gpu *gpu)
{
	struct reply reply;
	struct amdgpu_perf_pmu *pmu;

	/* An event that opens from here on waits for a new session. */
	set_state(gpu, 0, gpu->error);
	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++)
		pmu->counters->layout.used = 0;

	if (gpu->held || (gpu->started && !gpu->retry_ns)) {
		amdgpu_perf_batch_clear(gpu->batch);
		if (gpu->started)
			amdgpu_perf_batch_stop(gpu->batch, AMDGPU_PERF_BROADCAST);
		if (!transmit(gpu, 0, &reply))
			gpu->started = false;
		gpu->retry_ns = ktime_get_ns();
	}
	gpu->backoff_ns = 0;
	set_state(gpu, 0, 0);
}

/* This begins a session. If no event wants it, its end stops the counters. */
static void follow_takeover(struct amdgpu_perf_gpu *gpu, u32 flags)
{
	bool wanted;

	amdgpu_perf_lock(gpu);
	wanted = gpu->takeover_wanted;
	gpu->takeover_wanted = false;
	amdgpu_perf_unlock(gpu);
	if (!wanted)
		return;

	gpu->backoff_ns = 0;
	/* Within a session, the other profiler may have changed the selects unnoticed. */
	if (gpu->session)
		gpu->must_restart = true;
	else if (begin(gpu, flags, true))
		pr_notice("GPU %u (%s): its counters were taken over, as asked\n", gpu->number,
			  gpu->address);
	WRITE_ONCE(gpu->takeover_error, gpu->error);
}

/* Takes the counters from whoever has left them running. */
int amdgpu_perf_session_take_over(struct amdgpu_perf_gpu *gpu)
{
	amdgpu_perf_lock(gpu);
	gpu->takeover_wanted = true;
	amdgpu_perf_unlock(gpu);
	return amdgpu_perf_wait(gpu, amdgpu_perf_request(gpu, false), true) ?:
		       READ_ONCE(gpu->takeover_error);
}

/**
 * amdgpu_perf_session_prepare() - hold the GPU for as long as it has open events
 * @gpu: the GPU
 * @urgent: do not wait out the pause that follows a fault
 *
 * Return: the AMDGPU_PERF_SESSION_* to count with, or 0 if there is nothing to do now.
 */
u32 amdgpu_perf_session_prepare(struct amdgpu_perf_gpu *gpu, bool urgent)
{
	u32 flags = AMDGPU_PERF_SESSION_HOLD;

	follow_transport(gpu);
	follow_takeover(gpu, flags);
	if (!READ_ONCE(gpu->nr_events)) {
		end(gpu);
		return 0;
	}

	if (READ_ONCE(gpu->nr_gated))
		flags |= AMDGPU_PERF_SESSION_GATE;
	if (gpu->session)
		return flags;
	return (urgent || ktime_get_ns() >= gpu->retry_ns) && begin(gpu, flags, false) ? flags : 0;
}
