// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Judges whether counts that took turns on the counters are fair estimates of the run. */
#include <inttypes.h>

#include "measure.h"

/* Ten turns on the counters. Less says little about an uneven job. */
#define TRUSTED_NS     NSEC_PER_SEC
/* Copies of one event may differ by this share, and rare events by chance alone. */
#define TRUSTED_SPREAD 0.1
#define RARE_COUNT     1000

#define TRY_REPLAY "\n--replay runs the command once a pass and counts everything exactly."

static bool took_turns(const struct device *device, const struct group *group)
{
	const struct counter *leader = group->counters->pdata[0];

	return group->turns > 1 && leader->total.enabled && !leader->sync_error &&
	       !(group->gated && device->results->missed[PERIOD_WHOLE]);
}

static bool note_few_turns(const struct device *device)
{
	const GPtrArray *groups = device->plan->groups;
	uint64_t least = TRUSTED_NS;

	for_each_item(const struct group, group, groups)
		if (took_turns(device, group))
			least = MIN(least,
				    ((struct counter *)group->counters->pdata[0])->total.running);
	if (least < TRUSTED_NS)
		add_note(
			device->measure->run->notes,
			"events took turns on the counters, some for only %.2f s in all, which is too little to trust." TRY_REPLAY,
			(double)least / NSEC_PER_SEC);
	return least < TRUSTED_NS;
}

static bool note_if_apart(const struct device *device, const struct counter *first,
			  const struct counter *second)
{
	struct value a = counter_value(device, first, PERIOD_WHOLE);
	struct value b = counter_value(device, second, PERIOD_WHOLE);
	uint64_t low = MIN(a.count, b.count), high = MAX(a.count, b.count);

	if (a.reason || b.reason || high < RARE_COUNT || high - low <= high * TRUSTED_SPREAD)
		return false;
	add_note(
		device->measure->run->notes,
		"the load was too uneven to trust scaled values: on GPU %u, %s came out as %" PRIu64
		" and as %" PRIu64 " in different turns." TRY_REPLAY,
		device->gpu->number, first->spec.alias ?: "one event", low, high);
	return true;
}

/* An event that several ratios share is in several groups, and so is estimated more than once. */
static bool note_uneven_load(const struct device *device)
{
	g_autoptr(GHashTable) firsts = g_hash_table_new(spec_hash, spec_equal);
	const GPtrArray *groups = device->plan->groups;

	for_each_item(const struct group, group, groups) {
		for (unsigned int j = 0; took_turns(device, group) && j < group->counters->len;
		     j++) {
			struct counter *counter = group->counters->pdata[j];
			const struct counter *first = g_hash_table_lookup(firsts, &counter->spec);

			if (!first)
				g_hash_table_insert(firsts, &counter->spec, counter);
			else if (note_if_apart(device, first, counter))
				return true;
		}
	}
	return false;
}

void measure_judge_scaling(struct measure *measure)
{
	for_each_item(const struct device, device, measure->devices)
		if (measure->options->replay || note_few_turns(device) || note_uneven_load(device))
			return;
}
