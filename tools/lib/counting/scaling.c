// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Says why counts are scaled, and whether those that took turns are fair estimates of the run. */
#include <inttypes.h>
#include <kfd/sysfs.h>
#include <status/processes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure.h"

/* Ten turns on the counters. Less says little about an uneven job. */
#define TRUSTED_NS     NSEC_PER_SEC
/* Copies of one event may differ by this share, and rare events by chance alone. */
#define TRUSTED_SPREAD 0.1
#define RARE_COUNT     1000

#define TRY_REPLAY "\n--replay runs the command once a pass and counts everything exactly."

static bool note_few_turns(const struct device *device)
{
	uint64_t least = TRUSTED_NS;

	for_each_item(const struct group, group, device->plan->groups) {
		const struct counter *leader = group->counters->pdata[0];

		if (group->turns > 1 && leader->total.enabled && !leader->sync_error &&
		    !(group->gated && device->results->missed[PERIOD_WHOLE]))
			least = MIN(least, leader->total.running);
	}
	if (least < TRUSTED_NS)
		add_note(
			device->measure->run->notes,
			"events took turns on the counters, some for only %.2f s in all, which is too little to trust." TRY_REPLAY,
			(double)least / NSEC_PER_SEC);
	return least < TRUSTED_NS;
}

/* An event that several ratios share is in several groups, and so is estimated more than once. */
static bool note_uneven_load(const struct run_gpu *gpu)
{
	for_each_item(const struct column, column, gpu->counts->columns) {
		const struct column *first = frame_find(gpu->counts, column->name, NULL, NULL);
		const struct value *a = column_value(first, 0), *b = column_value(column, 0);
		uint64_t low = MIN(a->count, b->count), high = MAX(a->count, b->count);

		if (!a->is_count || !b->is_count || a->reason || b->reason || high < RARE_COUNT ||
		    high - low <= high * TRUSTED_SPREAD || strcmp(first->name, column->name))
			continue;
		add_note(
			gpu->run->notes,
			"the load was too uneven to trust scaled values: on GPU %u, %s came out as %" PRIu64
			" and as %" PRIu64 " in different turns." TRY_REPLAY,
			gpu->number, column->name, low, high);
		return true;
	}
	return false;
}

void device_find_rivals(struct device *device)
{
	g_autofree char *clients = pmu_read_file(device->gpu->pmus, "clients", NULL);
	g_auto(GStrv) pids = g_strsplit(clients ?: "", " ", -1);
	g_autoptr(GString) names = g_string_new(NULL);

	for (char **pid = pids; *pid; pid++) {
		char name[16], text[PROCESS_TEXT_SIZE];
		pid_t id = atoi(*pid);

		if (id == getpid())
			continue;
		read_process_name(name, sizeof(name), id);
		g_string_append_printf(names, "%s%s", names->len ? ", " : "",
				       id ? process_text(name, id, text) : "a process");
	}
	if (names->len) {
		g_free(device->rivals);
		device->rivals = g_strdup(names->str);
	}
}

bool device_note_rivals(const struct device *device)
{
	if (device->rivals)
		add_note(device->measure->run->notes,
			 "GPU %u: the counters were shared with %s, so some values are not whole",
			 device->gpu->number, device->rivals);
	return device->rivals;
}

/* Closed queues and a GPU that is gone have notes of their own. */
static void note_lost_time(const struct device *device)
{
	const struct measure *measure = device->measure;

	for_each_item(const struct group, group, device->plan->groups) {
		const struct counter *leader = group->counters->pdata[0];

		if (leader->total.running >= leader->total.enabled || leader->sync_error ||
		    (group->gated && device->results->missed[PERIOD_WHOLE]))
			continue;
		if (!device_note_rivals(device) && measure->options->replay)
			add_note(
				measure->run->notes,
				"GPU %u: some values are not whole, as another reader or a fault had the counters for part of a run",
				device->gpu->number);
	}
}

void measure_judge_scaling(struct measure *measure)
{
	for_each_item(const struct device, device, measure->devices)
		note_lost_time(device);
	for_each_item(const struct device, device, measure->devices)
		if (measure->options->replay || note_few_turns(device) ||
		    note_uneven_load(device->results))
			return;
}
