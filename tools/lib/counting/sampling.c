// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Counts on all the GPUs of a measurement at once, and keeps its time. */
#include <errno.h>
#include <string.h>
#include <users/protocol.h>

#include "job.h"

static bool may_pass(int error)
{
	return error == ENODEV || error == ETIMEDOUT || error == EBUSY ||
	       error == USERS_OTHER_USER || error == USERS_UNSURE;
}

/* The kernel's refusal is the same on every GPU, so it is told once. */
static bool is_refused_elsewhere(const struct device *device)
{
	for_each_item(const struct device, other, device->measure->devices)
		if (other != device && other->is_refused)
			return true;
	return false;
}

static void open_device(struct device *device, int pass)
{
	struct measure *measure = device->measure;
	g_autoptr(GError) error = NULL;
	g_autofree char *advice = NULL;

	if (plan_open(device->plan, measure->options->replay ? pass : ALL_PASSES, &error)) {
		if (!measure->options->replay)
			g_clear_pointer(&device->open_error, g_free);
		return;
	}
	if (error->domain == COUNTING_ERROR && measure->options->advise)
		advice = measure->options->advise(error->code, device->gpu->number);
	device->open_is_hopeless = !may_pass(error->code);
	device->is_refused = error->domain == COUNTING_ERROR && is_permission_error(error->code);
	g_free(device->open_error);
	device->open_error = g_strdup(error->message);
	if (!device->is_refused || !is_refused_elsewhere(device))
		add_note(measure->run->notes, "%s%s%s", error->message, advice ? "\n" : "",
			 advice ?: "");
}

bool measure_open(struct measure *measure, int pass)
{
	bool any = false;

	for_each_item(struct device, device, measure->devices) {
		if (plan_has_ended(device->plan))
			plan_close(device->plan);
		if (!plan_is_open(device->plan)) {
			open_device(device, pass);
			/* A GPU that comes late joins in at once. */
			if (measure->started_ns && !measure->options->replay) {
				plan_enable(device->plan);
				device->late_ns = monotonic_ns() - measure->started_ns;
			}
		}
		any |= plan_is_open(device->plan);
	}
	return any;
}

static uint64_t *elapsed_ns(const struct measure *measure)
{
	return &g_array_index(measure->pass_ns, uint64_t, measure->pass_ns->len - 1);
}

void measure_start_paused(struct measure *measure)
{
	g_array_set_size(measure->pass_ns, measure->pass_ns->len + 1);
	measure->paused = true;
}

void measure_resume(struct measure *measure)
{
	struct run_span span;

	measure->switched_ns = monotonic_ns();
	for_each_item(struct device, device, measure->devices)
		plan_enable(device->plan);
	/* A failure is kept in the plan, and comes out as the reason for a missing value. */
	for_each_item(struct device, device, measure->devices) {
		plan_sync(device->plan);
		device_find_rivals(device);
	}
	span.from_ns = monotonic_ns();
	span.to_ns = span.from_ns;
	g_array_append_val(measure->run->counted, span);
	measure->started_ns = span.from_ns - *elapsed_ns(measure);
	measure->paused = false;
}

void measure_start(struct measure *measure)
{
	measure_start_paused(measure);
	measure_resume(measure);
}

static bool counts_gated_event(const struct device *device)
{
	for_each_item(const struct group, group, device->plan->groups)
		if (group->is_open && group->gated)
			return true;
	return false;
}

static void add_missed(char **list, const struct missed_process *process)
{
	g_autofree char *old = *list;
	char text[PROCESS_TEXT_SIZE];
	const char *name = process->pid ? process_text(process->name, process->pid, text) :
					  "a short process";

	*list = old && strstr(old, name) ? g_steal_pointer(&old) :
					   g_strconcat(old ?: "", old ? ", " : "", name, NULL);
}

static void find_missed(struct device *device, uint64_t since_ns)
{
	char **missed = device->results->missed;
	struct gpu_status status;

	g_clear_pointer(&missed[PERIOD_RECENT], g_free);
	if (!counts_gated_event(device) ||
	    gpu_status_read(gpu_status_dir(), device->gpu->pci_address, &status))
		return;
	for (unsigned int i = 0; i < status.nr_missed; i++) {
		const struct missed_process *process = &status.missed[i];
		char text[MISSED_MESSAGE_SIZE];

		if (process->until_ns < since_ns)
			continue;
		add_missed(&missed[PERIOD_RECENT], process);
		if (add_note(device->measure->run->notes, "GPU %u: %s", device->gpu->number,
			     missed_message(process, text)) &&
		    strlen(missed[PERIOD_WHOLE] ?: "") < MISSED_MESSAGE_SIZE)
			add_missed(&missed[PERIOD_WHOLE], process);
	}
}

static void read_until(struct measure *measure, uint64_t now)
{
	GArray *counted = measure->run->counted;
	uint64_t *elapsed = elapsed_ns(measure);
	struct run_span outer = { .from_ns = measure->switched_ns };

	measure->recent_ns = now - measure->started_ns - *elapsed;
	*elapsed += measure->recent_ns;
	for_each_item(struct device, device, measure->devices) {
		plan_sync(device->plan);
		plan_read(device->plan);
		device_find_rivals(device);
		find_missed(device, now - measure->recent_ns);
	}
	outer.to_ns = monotonic_ns();
	for_each_item(struct device, device, measure->devices)
		presence_read(device, now - measure->recent_ns, outer);
	g_array_index(counted, struct run_span, counted->len - 1).to_ns = now;
	measure->switched_ns = now;
}

void measure_sample(struct measure *measure)
{
	read_until(measure, monotonic_ns());
}

void measure_pause(struct measure *measure)
{
	uint64_t now = monotonic_ns();

	for_each_item(struct device, device, measure->devices)
		plan_disable(device->plan);
	read_until(measure, now);
	measure->paused = true;
}

void measure_stop(struct measure *measure)
{
	if (!measure->paused)
		measure_pause(measure);
	for_each_item(struct device, device, measure->devices)
		plan_close(device->plan);
}

void measure_discard_pass(struct measure *measure, const char *reason)
{
	g_array_set_size(measure->pass_ns, measure->pass_ns->len - 1);
	measure->discarded = reason;
}
