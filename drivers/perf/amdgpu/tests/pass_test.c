// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The worker's passes, on a GPU with one instance of one block, whose counters have 32 bits. */
#include <kunit/test.h>
#include <linux/vmalloc.h>

#include "../event.c"
#include "../lock.c"
#include "../pass.c"
#include "../schedule.c"

#define SELECT	0x100
#define COUNTER 0x200

/* The GPU lacks the second counter: its registers read as 0. */
static const struct amdgpu_perf_slot two_slots[] = {
	{ .select = SELECT, .lo = COUNTER },
	{ .select = SELECT + 1, .lo = COUNTER + 1 },
};

static const struct amdgpu_perf_block narrow = {
	.name = "SQ",
	.instances = 1,
	.nr_slots = ARRAY_SIZE(two_slots),
	.slots = two_slots,
};

static const struct amdgpu_perf_chip chip = { .name = "test", .nr_blocks = 1, .blocks = &narrow };

/* The GPU's registers. */
static u32 control, selected, counter;

u32 amdgpu_perf_session_prepare(struct amdgpu_perf_gpu *gpu, bool urgent)
{
	return AMDGPU_PERF_SESSION_HOLD;
}

int amdgpu_perf_session_run(struct amdgpu_perf_gpu *gpu, u32 flags,
			    struct amdgpu_perf_outcome *outcome, struct amdgpu_perf_census *change)
{
	struct amdgpu_perf_batch *batch = gpu->batch;
	u32 *word = batch->words;

	for (struct amdgpu_perf_op *op = batch->ops; op < batch->ops + batch->nr_ops; op++) {
		u32 *reg = op->reg == COUNTER ? &counter : op->reg == SELECT ? &selected : &control;
		u32 nothing = 0;

		if (op->reg == SELECT + 1 || op->reg == COUNTER + 1)
			reg = &nothing;
		if (op->type == AMDGPU_PERF_OP_READ)
			*word++ = *reg;
		else if (op->type == AMDGPU_PERF_OP_TIME)
			word += 2;
		else if (op->type == AMDGPU_PERF_OP_WRITE)
			*reg = op->value;
		if (!control)
			counter = 0;
	}
	*outcome = amdgpu_perf_batch_decode(batch, ktime_get_ns());
	outcome->sampled_ns = ktime_get_ns();
	outcome->started_ns = outcome->sampled_ns;
	return 0;
}

void amdgpu_perf_core_settle(struct amdgpu_perf_event *event)
{
}

u64 amdgpu_perf_core_sample_due(const struct amdgpu_perf_event *event)
{
	return AMDGPU_PERF_NEVER;
}

u64 amdgpu_perf_rested_ns(const struct amdgpu_perf_gpu *gpu)
{
	return 0;
}

bool amdgpu_perf_may_be_summed(const struct perf_event *perf)
{
	return false;
}

static int make_gpu(struct kunit *test)
{
	static struct amdgpu_perf_instance instance;
	struct amdgpu_perf_batch *batch = vzalloc(sizeof(*batch));
	static struct amdgpu_perf_gpu gpu;

	if (!batch)
		return -ENOMEM;
	memset(&gpu, 0, sizeof(gpu));
	memset(&instance, 0, sizeof(instance));
	amdgpu_perf_verify = true;
	batch->chip = &chip;
	batch->topology = &gpu.topology;
	batch->counters[0].block = &narrow;
	batch->counters[0].shape = (struct amdgpu_perf_shape){ 1, 1, 1, 1 };
	batch->counters[0].instances = &instance;

	mutex_init(&gpu.mutex);
	raw_spin_lock_init(&gpu.lock);
	gpu.chip = &chip;
	gpu.pmus_end = gpu.pmus + 1;
	gpu.topology.xccs = 1;
	gpu.batch = batch;
	gpu.session = AMDGPU_PERF_SESSION_HOLD;
	gpu.rotate_ns = AMDGPU_PERF_NEVER;
	gpu.pmus[0].gpu = &gpu;
	gpu.pmus[0].counters = &batch->counters[0];
	INIT_LIST_HEAD(&gpu.pmus[0].events);
	test->priv = &gpu;
	return 0;
}

static void free_batch(struct kunit *test)
{
	struct amdgpu_perf_gpu *gpu = test->priv;

	if (gpu)
		vfree(gpu->batch);
}

/* Passes follow each other until there is nothing left to do at once. */
static void run_passes(struct kunit *test, bool sample)
{
	struct amdgpu_perf_gpu *gpu = test->priv;

	/* However slow this test runs, no periodic sample is due. */
	gpu->sampled_ns = ktime_get_ns();
	while (!amdgpu_perf_pass(gpu, sample, false))
		sample = false;
}

static struct amdgpu_perf_event *enable(struct kunit *test, u16 id, u64 group)
{
	struct amdgpu_perf_gpu *gpu = test->priv;
	struct amdgpu_perf_event *event;

	event = kunit_kzalloc(test, struct_size(event, sources, 1), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, event);
	event->perf = kunit_kzalloc(test, sizeof(*event->perf), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, event->perf);
	event->pmu = gpu->pmus;
	event->key.id = id;
	event->nr_sources = 1;
	event->group = group;
	event->epoch = 1;
	list_add_tail(&event->node, &event->pmu->events);
	amdgpu_perf_account_enable(&event->account, ktime_get_ns(), true);
	return event;
}

/* These events all count the same thing, and so share the first counter. */
static struct amdgpu_perf_event *start(struct kunit *test)
{
	struct amdgpu_perf_gpu *gpu = test->priv;
	struct amdgpu_perf_event *event = enable(test, 4, ++gpu->last_group);

	run_passes(test, false);
	return event;
}

static void stop(struct kunit *test, struct amdgpu_perf_event *event)
{
	amdgpu_perf_account_disable(&event->account, ktime_get_ns());
	run_passes(test, false);
}

static void events_that_share_a_counter_keep_their_own_counts(struct kunit *test)
{
	struct amdgpu_perf_event *first = start(test), *second;

	counter += 1000;
	second = start(test);
	counter += 20;
	stop(test, second);
	counter += 3;
	stop(test, first);
	KUNIT_EXPECT_EQ(test, first->pending, 1023);
	KUNIT_EXPECT_EQ(test, second->pending, 20);
	KUNIT_EXPECT_EQ(test, first->account.lost_ns + second->account.lost_ns, 0);
}

/* Of 4,500,000,000, the counter shows 205,032,704. What was counted before is kept. */
static void expect_wrap_is_lost(struct kunit *test, struct amdgpu_perf_event *event)
{
	stop(test, event);
	KUNIT_EXPECT_EQ(test, event->pending, 2000000000);
	KUNIT_EXPECT_GT(test, event->account.lost_ns, 0);
}

static void count_until_wrap(struct kunit *test)
{
	counter += 2000000000;
	run_passes(test, true);
	counter += 2500000000U;
}

static void a_wrap_seen_as_another_event_starts_is_lost_time(struct kunit *test)
{
	struct amdgpu_perf_event *event = start(test);

	count_until_wrap(test);
	start(test);
	expect_wrap_is_lost(test, event);
}

static void a_wrap_seen_as_another_event_stops_is_lost_time(struct kunit *test)
{
	struct amdgpu_perf_event *event = start(test), *other = start(test);

	count_until_wrap(test);
	stop(test, other);
	expect_wrap_is_lost(test, event);
}

static void a_half_full_counter_is_cleared_and_loses_no_count(struct kunit *test)
{
	struct amdgpu_perf_event *event = start(test);

	for (unsigned int i = 0; i < 3; i++) {
		counter += 3000000000U;
		run_passes(test, true);
		KUNIT_EXPECT_EQ(test, counter, 0);
	}
	stop(test, event);
	KUNIT_EXPECT_EQ(test, event->pending, 9000000000);
}

static void a_missing_counter_gives_no_count(struct kunit *test)
{
	struct amdgpu_perf_gpu *gpu = test->priv;
	struct amdgpu_perf_counters *counters = gpu->pmus->counters;
	struct amdgpu_perf_event *event;

	counters->tried = 1;
	counters->check = AMDGPU_PERF_CHECK_PARTIAL;
	counters->instances->mute = 1;
	event = start(test);
	KUNIT_EXPECT_FALSE(test, event->account.live);
	counter += 5;
	run_passes(test, true);
	stop(test, event);
	amdgpu_perf_account_report(&event->account, ktime_get_ns(), NSEC_PER_SEC, 0, false);
	KUNIT_EXPECT_EQ(test, event->pending, 0);
	KUNIT_EXPECT_EQ(test, event->account.running_ns, 0);
}

static void a_missing_counter_stops_its_whole_group(struct kunit *test)
{
	struct amdgpu_perf_event *leader = enable(test, 4, 1), *sibling = enable(test, 5, 1);
	struct amdgpu_perf_event *alone = enable(test, 4, 2);
	struct amdgpu_perf_gpu *gpu = test->priv;

	run_passes(test, false);
	KUNIT_EXPECT_EQ(test, gpu->pmus->counters->check, AMDGPU_PERF_CHECK_PARTIAL);
	KUNIT_EXPECT_FALSE(test, sibling->account.live);
	KUNIT_EXPECT_FALSE(test, leader->account.live);
	KUNIT_EXPECT_TRUE(test, alone->account.live);

	amdgpu_perf_verify = false;
	run_passes(test, true);
	KUNIT_EXPECT_TRUE(test, leader->account.live && sibling->account.live);
}

static void checks_that_are_turned_on_during_a_run_get_their_trial(struct kunit *test)
{
	struct amdgpu_perf_gpu *gpu = test->priv;
	struct amdgpu_perf_event *event;

	amdgpu_perf_verify = false;
	event = start(test);
	counter += 7;
	KUNIT_EXPECT_EQ(test, gpu->batch->control_check, AMDGPU_PERF_CHECK_UNTRIED);
	amdgpu_perf_verify = true;
	run_passes(test, true);
	KUNIT_EXPECT_EQ(test, gpu->batch->control_check, AMDGPU_PERF_CHECK_ON);
	KUNIT_EXPECT_EQ(test, gpu->pmus->counters->check, AMDGPU_PERF_CHECK_ON);
	stop(test, event);
	KUNIT_EXPECT_EQ(test, event->pending, 7);
}

static void an_event_that_yields_restarts_nobody(struct kunit *test)
{
	struct amdgpu_perf_event *user = enable(test, 4, 1), *same, *other;
	struct amdgpu_perf_gpu *gpu = test->priv;

	amdgpu_perf_verify = false;
	user->rank = AMDGPU_PERF_PLAIN_RANK;
	run_passes(test, false);
	counter += 7;

	same = enable(test, 4, 2);
	other = enable(test, 5, 3);
	same->rank = AMDGPU_PERF_PLAIN_RANK + 1;
	other->rank = same->rank;
	enable(test, 6, 4)->rank = same->rank;
	run_passes(test, false);
	KUNIT_EXPECT_EQ(test, counter, 7);
	KUNIT_EXPECT_EQ(test, gpu->rotate_ns, AMDGPU_PERF_NEVER);
	KUNIT_EXPECT_TRUE(test, same->account.live);
	KUNIT_EXPECT_FALSE(test, other->account.live);

	stop(test, user);
	KUNIT_EXPECT_EQ(test, user->pending, 7);
	KUNIT_EXPECT_EQ(test, user->account.lost_ns, 0);
	KUNIT_EXPECT_TRUE(test, other->account.live);
	KUNIT_EXPECT_NE(test, gpu->rotate_ns, AMDGPU_PERF_NEVER);
}

static struct kunit_case pass_cases[] = {
	KUNIT_CASE(events_that_share_a_counter_keep_their_own_counts),
	KUNIT_CASE(a_wrap_seen_as_another_event_starts_is_lost_time),
	KUNIT_CASE(a_wrap_seen_as_another_event_stops_is_lost_time),
	KUNIT_CASE(a_half_full_counter_is_cleared_and_loses_no_count),
	KUNIT_CASE(a_missing_counter_gives_no_count),
	KUNIT_CASE(a_missing_counter_stops_its_whole_group),
	KUNIT_CASE(checks_that_are_turned_on_during_a_run_get_their_trial),
	KUNIT_CASE(an_event_that_yields_restarts_nobody),
	{},
};

static struct kunit_suite pass_suite = {
	.name = "amdgpu_perf_pass",
	.init = make_gpu,
	.exit = free_batch,
	.test_cases = pass_cases,
};

kunit_test_suite(pass_suite);
