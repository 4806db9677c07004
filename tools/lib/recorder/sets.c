// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Makes the sets from a GPU's plan, and counts one of them between two samples. */
#include <errno.h>
#include <eval/eval.h>
#include <string.h>

#include "sets.h"

/* WAVES_EVENT is in every set, and has a group of its own. */
#define WAVES_GROUP 0

/* See enable_set(). */
#define IDLE_NS (800 * NSEC_PER_MSEC)
#define SLOW_NS (40 * NSEC_PER_MSEC)

/* How long the first dispatch that meets a fault waits for its end. */
#define FAULT_NS (10 * NSEC_PER_SEC)
#define RETRY_US 100000

#define LOST_TIME \
	"the counters were taken or restarted while it ran, or the GPU ran queues that are closed to counting"

static void add_event(struct set *set, struct run_gpu *gpu, const char *name, int group,
		      const struct counter *counter)
{
	struct set_event event = { counter, .column = frame_column(set->frame, name, NULL, group) };
	struct dispatch_count count = { name, .group = group };

	for_each_element(const struct dispatch_count, other, set->counts)
		if (!strcmp(other->name, name))
			return;
	g_array_append_val(set->events, event);
	g_array_append_val(set->counts, count);
	frame_column(gpu->counts, name, NULL, group);
}

static void add_metric(struct set *set, const struct item *item)
{
	struct binding *binding = binding_new(item->gpu, set->frame, item->formula);
	struct dispatch_count count = { item->name, set->number + 1, .is_metric = true };

	if (binding_reason(binding)) {
		binding_free(binding);
		return;
	}
	g_ptr_array_add(set->metrics, binding);
	g_array_append_val(set->counts, count);
}

static struct set *set_new(const struct device *device, unsigned int pass)
{
	struct set *set = g_new0(struct set, 1);

	set->number = pass;
	set->events = g_array_new(false, false, sizeof(struct set_event));
	set->metrics = g_ptr_array_new_with_free_func((GDestroyNotify)binding_free);
	set->counts = g_array_new(false, false, sizeof(struct dispatch_count));
	set->frame = frame_new();
	set->frame->nr_rows = 1;
	set->start = frame_column(set->frame, FRAME_START, NULL, FRAME_NO_GROUP);
	set->end = frame_column(set->frame, FRAME_END, NULL, FRAME_NO_GROUP);

	add_event(set, device->results, WAVES_EVENT, WAVES_GROUP,
		  plan_common_counter(device->plan, pass));
	for_each_element(const struct input, input, device->inputs) {
		const struct counter *counter = event_set_counter(input->set, &input->spec);

		if (counter->group->pass == pass)
			add_event(set, device->results, input->name, pass + 1, counter);
	}
	for_each_item(const struct item, item, device->results->items)
		if (item->formula)
			add_metric(set, item);
	return set;
}

static void set_free(void *data)
{
	struct set *set = data;

	g_array_unref(set->events);
	g_ptr_array_unref(set->metrics);
	g_array_unref(set->counts);
	frame_free(set->frame);
	g_free(set);
}

/* The events that count all the time share their counters with the same ones of the first set. */
static void plan_steady(struct sets *sets)
{
	const struct set *first = sets->list->pdata[0];

	sets->steady = plan_new(sets->device->gpu);
	sets->steady->pinned = true;
	sets->steady_set = plan_add_set(sets->steady);
	for (unsigned int i = 0; i < (sets->list->len == 1 ? first->events->len : 1); i++)
		if (!(set_event(first, i)->counter->spec.config & SPEC_EXTREME))
			event_set_add(sets->steady_set, &set_event(first, i)->counter->spec);
	plan_solve(sets->steady, true);
}

struct sets *sets_new(struct device *device)
{
	struct sets *sets = g_new0(struct sets, 1);

	sets->device = device;
	sets->list = g_ptr_array_new_with_free_func(set_free);
	for (unsigned int pass = 0; pass < device->plan->nr_passes; pass++)
		g_ptr_array_add(sets->list, set_new(device, pass));
	plan_steady(sets);
	return sets;
}

void sets_free(struct sets *sets)
{
	plan_free(sets->steady);
	g_ptr_array_unref(sets->list);
	g_free(sets);
}

void sets_begin(struct sets *sets)
{
	if (plan_open(sets->steady, ALL_PASSES, NULL)) {
		plan_enable(sets->steady);
		plan_sync(sets->steady);
	}
}

/* Nothing is scaled: the time that is lost is mostly that of changing sets, when nothing runs. */
static struct value count_outside(const struct sets *sets, unsigned int i,
				  const struct counter *steady)
{
	struct value value = { .is_count = true, .reading = steady->total };
	uint64_t inside = 0;

	for_each_item(const struct set, set, sets->list)
		inside += set_event(set, i)->sum;
	if (steady->sync_error || !steady->total.running || steady->total.count < inside) {
		value.reason =
			steady->sync_error ?
				sync_error_text(steady->sync_error) :
				"the counters were taken or the GPU was away for part of the run";
		return value;
	}
	value.count = steady->total.count - inside;
	value.number = value.count;
	value.coverage = MIN((double)steady->total.running / steady->total.enabled, 1);
	return value;
}

void sets_end(struct sets *sets, struct recording *recording)
{
	const struct set *first = sets->list->pdata[0];

	plan_disable(sets->steady);
	plan_sync(sets->steady);
	plan_read(sets->steady);
	plan_close(sets->steady);
	for (unsigned int i = 0; recording && i < (sets->list->len == 1 ? first->events->len : 1);
	     i++) {
		const struct counter *steady =
			event_set_counter(sets->steady_set, &set_event(first, i)->counter->spec);

		if (steady)
			recording_add_unattributed(recording, sets->device->results,
						   set_count(first, i)->name,
						   count_outside(sets, i, steady));
	}
}

/*
 * If the module samples when only some groups of a set are enabled, it restarts the counters
 * for those and again for the rest, and the first ones lose time. It samples by itself after a
 * second without a sample, and 50 ms after an enabling.
 */
static void enable_set(struct sets *sets, const struct set *set)
{
	struct plan *plan = sets->device->plan;
	uint64_t begun_ns;

	if (sets->list->len > 1 && monotonic_ns() - sets->closed_ns > IDLE_NS)
		plan_sync(plan);
	begun_ns = monotonic_ns();
	plan_switch_pass(plan, set->number, true);
	if (!set->had_fault && (sets->list->len == 1 || monotonic_ns() - begun_ns < SLOW_NS))
		return;

	/* A window that is thrown away puts the selects in place, and takes what a fault has left. */
	plan_sync(plan);
	plan_switch_pass(plan, set->number, false);
	plan_sync(plan);
	plan_read_pass(plan, set->number);
	plan_switch_pass(plan, set->number, true);
}

static bool may_pass(int error)
{
	return error == ETIMEDOUT || error == EIO || error == EBUSY || error == ENODEV;
}

/* Uncounted dispatches are quick, so a whole program could slip through a short fault. */
static void await_gpu(struct sets *sets, struct set *set)
{
	uint64_t deadline_ns = monotonic_ns() + FAULT_NS;
	struct plan *plan = sets->device->plan;

	plan_switch_pass(plan, set->number, false);
	while (may_pass(plan_sync(plan)) && monotonic_ns() < deadline_ns)
		g_usleep(RETRY_US);
	set->had_fault = true;
	enable_set(sets, set);
}

void window_open(struct sets *sets, const struct window *window)
{
	bool was_working = !sets->open_error;

	enable_set(sets, window->set);
	sets->open_error = plan_sync(sets->device->plan);
	if (was_working && may_pass(sets->open_error)) {
		await_gpu(sets, window->set);
		sets->open_error = plan_sync(sets->device->plan);
	}
	sets->opened_ns = monotonic_ns();
}

void window_close(struct sets *sets, struct window *window)
{
	struct plan *plan = sets->device->plan;
	struct set *set = window->set;
	bool has_lost = false;

	plan_switch_pass(plan, set->number, false);
	plan_sync(plan);
	sets->closed_ns = monotonic_ns();
	window->ns = sets->closed_ns - sets->opened_ns;
	plan_read_pass(plan, set->number);
	set->had_fault = sets->open_error || plan->sync_error;

	for (unsigned int i = 0; i < set->events->len; i++) {
		const struct counter *counter = set_event(set, i)->counter;
		struct dispatch_count *count = set_count(set, i);
		int error = sets->open_error ?: counter->sync_error;

		set_event(set, i)->sum += counter->recent.count;
		count->count = counter->recent.count;
		count->doubt = NULL;
		count->reason = NULL;
		if (error)
			count->reason = sync_error_text(error);
		else if (!counter->recent.running ||
			 counter->recent.running != counter->recent.enabled)
			count->reason = LOST_TIME;
		has_lost |= count->reason != NULL;
	}
	if (has_lost && !sets->device->rivals)
		device_find_rivals(sets->device);
}

void set_compute(struct set *set, uint64_t start_ns, uint64_t end_ns)
{
	if (!set->metrics->len)
		return;
	column_set(set->start, 0, start_ns);
	column_set(set->end, 0, end_ns);
	for (unsigned int i = 0; i < set->events->len; i++) {
		const struct dispatch_count *count = set_count(set, i);
		struct value value = { count->count, .reason = count->reason, .coverage = 1,
				       .doubt = count->doubt };

		column_set_cell(set_event(set, i)->column, 0, &value);
	}
	for (unsigned int i = 0; i < set->metrics->len; i++) {
		struct dispatch_count *metric = set_count(set, set->events->len + i);
		struct value value = binding_value(set->metrics->pdata[i], 0);

		metric->number = value.number;
		metric->reason = value.reason;
		metric->doubt = value.doubt;
	}
}
