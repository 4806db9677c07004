// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* From the command line to a measurement, and from its notes to the user. */
#include "advice.h"
#include "options.h"
#include "other-names.h"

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
	options->measure.other_name = count_other_name;
	ask_lists(measure, options->events);
	if (options->takes_cpu_events)
		options->cpu_events = cpu_events_take(measure);
	ask_lists(measure, options->metrics);
	return measure;
}

static GPtrArray *panel_needs(const struct run_gpu *gpu, void *data)
{
	const struct inputs *inputs = data;

	return eval_needs(inputs->request->panels, inputs->norm, gpu);
}

bool ask_inputs(struct measure *measure, struct count_options *options, char **paths,
		struct inputs *inputs, GError **error)
{
	const struct request_name *previous = NULL;
	struct request *request = inputs->request;

	for (; paths && *paths; paths++)
		if (!request_read(request, *paths, error))
			return false;
	for_each_item(const char, note, request->notes)
		add_note(measure->run->notes, "%s", note);
	for_each_item(const struct request_name, name, request->names) {
		struct ask *ask = measure_ask(measure, name->name);

		ask->after = name->after;
		ask->where = name->where;
		ask->gpu = name->gpu == REQUEST_ANY_GPU ? ANY_GPU : name->gpu;
		ask->joins = previous && previous->pass == name->pass;
		ask->optional = true;
		previous = name;
	}
	options->measure.input_gpus = request->gpus->len ? request->gpus : NULL;
	options->measure.needs = panel_needs;
	options->measure.data = inputs;
	return true;
}

void set_run_command(struct run *run, char **command)
{
	g_autofree char *words = shell_words(command);
	g_autofree char *line = printable(words);
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autofree char *date = g_date_time_format(now, "%FT%T%:z");
	g_autofree char *boot_id = NULL;

	if (g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot_id, NULL, NULL))
		run->boot_id = run_string(run, g_strstrip(boot_id));
	run->command = command[0] ? run_string(run, line) : NULL;
	run->host = run_string(run, g_get_host_name());
	run->date = run_string(run, date);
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
