// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Counts on after the command has ended, and keeps that out of the command's own values. */
#include "measure.h"

struct kept_counter {
	struct counter *place;
	struct counter counter;
};

static GArray *keep_counters(const struct measure *measure)
{
	GArray *kept = g_array_new(false, false, sizeof(struct kept_counter));

	for_each_item(const struct device, device, measure->devices)
		for_each_item(const struct group, group, device->plan->groups)
			for_each_item(struct counter, counter, group->counters)
				g_array_append_val(kept,
						   ((struct kept_counter){ counter, *counter }));
	return kept;
}

static bool had_others(const struct run_census *census)
{
	if (census->processes)
		for_each_element(const struct run_process, process, census->processes)
			if (!process->is_own)
				return true;
	return false;
}

void measure_extend(struct measure *measure, void (*wait)(void *data), void *data)
{
	g_autoptr(GArray) kept = keep_counters(measure);
	struct run_span *span = &g_array_index(measure->run->counted, struct run_span, 0);
	uint64_t *elapsed = &g_array_index(measure->pass_ns, uint64_t, 0);
	uint64_t own_end = span->to_ns, own_ns = *elapsed;

	wait(data);
	/* This one lets the daemon see that the last queues are gone, before the period ends. */
	measure_sample(measure);
	measure_pause(measure);
	measure_write(measure, PERIOD_WHOLE);
	for_each_item(struct run_gpu, gpu, measure->run->gpus) {
		if (had_others(&gpu->census)) {
			frame_replace(&gpu->extended, gpu->counts);
			gpu->counts = frame_new();
		}
	}

	for_each_element(const struct kept_counter, one, kept)
		*one->place = one->counter;
	span->to_ns = own_end;
	*elapsed = own_ns;
}
