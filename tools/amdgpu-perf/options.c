// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* From the command line to a measurement, and from its notes to the user. */
#include "advice.h"
#include "options.h"

#define MIN_INTERVAL_MS 10

void check_interval(int ms)
{
	if (ms < MIN_INTERVAL_MS)
		usage_error("-I takes milliseconds, at least %d", MIN_INTERVAL_MS);
}

static void ask_lists(struct measure *measure, char **lists)
{
	for (; lists && *lists; lists++)
		if (!measure_ask_list(measure, *lists))
			usage_error("a list of events or metrics is empty");
}

struct measure *measure_from(struct count_options *options)
{
	struct measure *measure = measure_new(&options->measure);

	options->measure.advise = open_advice;
	ask_lists(measure, options->events);
	ask_lists(measure, options->metrics);
	return measure;
}

void ask_overview(struct measure *measure)
{
	static const char *const names[] = { "GPUBusy", "OccupancyPercent", "L2CacheHit",
					     "HBM_Read_Bandwidth", "HBM_Write_Bandwidth" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct ask *ask = measure_ask(measure, names[i]);

		ask->optional = true;
		ask->per_instance = false;
	}
}

void update_run(struct measure *measure, enum period period)
{
	measure_write(measure, period);
	eval_items(measure->run, period);
}

void show_notes(const GPtrArray *notes)
{
	for_each_item(const char, note, notes)
		complain("%s", note);
}

void show_new_notes(struct measure *measure)
{
	while (measure->nr_told < measure->run->notes->len)
		complain("%s", (char *)measure->run->notes->pdata[measure->nr_told++]);
}
