// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* From readings to values: exact, scaled with their coverage, or absent with a reason. */
#include <errno.h>
#include <math.h>
#include <users/protocol.h>

#include "job.h"

static bool lacks_pass(const struct measure *measure, const struct counter *counter)
{
	return measure->options->replay && counter->group->pass >= measure->pass_ns->len;
}

static bool was_never_enabled(const struct measure *measure, const struct counter *counter)
{
	unsigned int pass = measure->options->replay ? counter->group->pass : 0;

	return pass < measure->pass_ns->len && !g_array_index(measure->pass_ns, uint64_t, pass);
}

static bool takes_turns(const struct measure *measure, const struct group *group)
{
	return !measure->options->replay && group->turns > 1;
}

const char *sync_error_text(int error)
{
	switch (error) {
	case ENODEV:
		return "the GPU or amdgpu-perfd is gone";
	case EBUSY:
		return "another profiler has the counters";
	case USERS_OTHER_USER:
		return VALUE_ENDED "another user arrived on the GPU";
	case USERS_UNSURE:
		return VALUE_ENDED "amdgpu-perfd could no longer tell who has queues on the GPU";
	default:
		return "the GPU does not answer";
	}
}

static const char *why_not_counted(const struct device *device, const struct counter *counter,
				   enum period period)
{
	const struct measure *measure = device->measure;

	if (measure->discarded && counter->group->pass == measure->pass_ns->len)
		return measure->discarded;
	if (lacks_pass(measure, counter))
		return "its pass was not run";
	if (!counter->total.enabled && device->open_error)
		return device->open_error;
	if (was_never_enabled(measure, counter))
		return "counting was never enabled";
	if (counter->sync_error)
		return sync_error_text(counter->sync_error);
	if (device->results->missed[period] && counter->group->gated)
		return "the GPU ran queues that are closed to counting";
	if (takes_turns(measure, counter->group))
		return "the time was too short for it to get a turn on the counters";
	return "the counters were taken, or the GPU was away or ran only closed queues";
}

struct value counter_value(const struct device *device, const struct counter *counter,
			   enum period period)
{
	struct reading reading = period == PERIOD_WHOLE ? counter->total : counter->recent;
	const char *missed = counter->group->gated ? device->results->missed[period] : NULL;
	struct value value = { .is_count = true, .count = reading.count };
	bool full;

	if (period == PERIOD_WHOLE)
		reading.enabled += device->late_ns;
	value.reading = reading;
	full = reading.running == reading.enabled;
	/*
	 * Without a last sample, a count that claims to be whole cannot be. And a closed queue
	 * costs running time that says nothing about the work missed, so such a count is never
	 * scaled, and is shown even with no running time left. If it also took turns on the
	 * counters, it is of no use.
	 */
	if (!reading.enabled || (!reading.running && !(missed && reading.count)) ||
	    (full && counter->sync_error) ||
	    (!full && missed && takes_turns(device->measure, counter->group)) ||
	    lacks_pass(device->measure, counter)) {
		value.reason = why_not_counted(device, counter, period);
		return value;
	}
	/* After a late sample an interval has more than its own time, and is no more exact. */
	value.coverage = (double)MIN(reading.running, reading.enabled) /
			 MAX(reading.running, reading.enabled);
	if (!full && !missed)
		value.count = fminl(roundl((long double)reading.count * reading.enabled /
					   reading.running),
				    UINT64_MAX);
	value.number = value.count;
	value.missed = counter->spec.gated || !full ? missed : NULL;
	return value;
}

static struct value input_value(const struct device *device, const struct input *input,
				enum period period, const struct group **group)
{
	const struct counter *counter = event_set_counter(input->set, &input->spec);
	bool largest = input->spec.config & AMDGPU_PERF_CONFIG_MAX;
	struct spec one = input->spec;
	struct value best = {};

	if (counter) {
		*group = counter->group;
		return counter_value(device, counter, period);
	}

	/* An extreme whose instances were counted one by one. */
	one.config &= ~SPEC_EXTREME;
	for (unsigned int flat = 0; flat < one.pmu->size && !best.reason; flat++) {
		struct value value;

		if (!spec_selects(&input->spec, flat))
			continue;
		spec_select(&one, flat);
		counter = event_set_counter(input->set, &one);
		*group = counter->group;
		value = counter_value(device, counter, period);
		if (!best.is_count || value.reason || largest == (value.count > best.count))
			best = value;
	}
	return best;
}

uint64_t measure_duration_ns(const struct measure *measure)
{
	uint64_t sum = 0;

	for_each_element(const uint64_t, ns, measure->pass_ns)
		sum += *ns;
	return sum / MAX(measure->pass_ns->len, 1);
}

/* A count stands for the length of its own pass, or the time between its own two readings. */
static void write_input(const struct device *device, const struct input *input, enum period period)
{
	struct frame *frame = run_frame(device->results, period);
	const struct measure *measure = device->measure;
	const struct group *group = NULL;
	struct value value = input_value(device, input, period, &group);
	int number = group->pass;

	/* Counts with the same number were taken over the same time. */
	if (!measure->options->replay)
		number = group->pass * AMDGPU_PERF_MAX_BLOCKS + (group->pmu - device->gpu->pmus);
	else
		check_same_work(device, group->pass, &value);
	if (!value.reason)
		value.others = presence_others(device, &input->spec, period);
	value = frame_add_value(frame, input->name, number, value);
	if (period == PERIOD_RECENT)
		frame_add_duration(frame, number, value.reading.enabled);
	else if (measure->options->replay && group->pass < measure->pass_ns->len)
		frame_add_duration(frame, number,
				   g_array_index(measure->pass_ns, uint64_t, group->pass));
	if (input->item)
		input->item->values[period] = value;
}

void measure_write(struct measure *measure, enum period period)
{
	uint64_t end = measure_duration_ns(measure);

	for_each_item(const struct device, device, measure->devices) {
		struct frame *frame = frame_new();

		frame_free(run_frame(device->results, period));
		run_frame(device->results, period) = frame;
		frame->keeps_values = true;
		frame_add_period(frame, period == PERIOD_WHOLE ? 0 : end - measure->recent_ns, end);
		for_each_element(const struct input, input, device->inputs)
			write_input(device, input, period);
		device->results->is_up = !device->open_error && !device->plan->sync_error;
	}
}
