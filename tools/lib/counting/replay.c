// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A replay puts the counts of several runs side by side. Their waves show whether it may. */
#include <inttypes.h>

#include "measure.h"

/* Beyond this share, the run is taken to have done something else altogether. */
#define MOST_DIFFERENCE 0.1

/* False if they were not counted exactly, and so say nothing. */
static bool count_waves(const struct device *device, unsigned int pass, uint64_t *waves)
{
	struct value value = counter_value(device, plan_common_counter(device->plan, pass),
					   PERIOD_WHOLE);

	*waves = value.count;
	return !value.reason && value.coverage == 1;
}

void check_same_work(const struct device *device, unsigned int pass, struct value *value)
{
	struct run *run = device->measure->run;
	g_autofree char *text = NULL;
	uint64_t first, own;

	if (!pass || value->reason)
		return;
	if (!count_waves(device, 0, &first) || !count_waves(device, pass, &own)) {
		add_note(
			run->notes,
			"GPU %u: whether all runs did the same work is not known, as their waves were not counted exactly",
			device->gpu->number);
		return;
	}
	if (own == first)
		return;
	text = g_strdup_printf("run %u did other work than the first: %" PRIu64
			       " waves, not %" PRIu64,
			       pass + 1, own, first);
	add_note(run->notes, "GPU %u: %s", device->gpu->number, text);
	if (MAX(own, first) - MIN(own, first) > first * MOST_DIFFERENCE)
		*value = (struct value){ .reason = run_string(run, text) };
	else
		value->doubt = run_string(run, text);
}
