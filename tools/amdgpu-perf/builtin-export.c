// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf export: keeps counting, and hands each sample to a monitoring system. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control.h"
#include "options.h"

#define DEFAULT_INTERVAL_MS 1000
#define KEPT_NOTES	    1024
#define RESCAN_NS	    (5 * NSEC_PER_SEC)

struct export_options {
	struct count_options names;
	char *prometheus;
	gboolean influx;
	gboolean clustercockpit;
	int interval_ms;
	int count;
};

static void parse(int argc, char **argv, struct export_options *to)
{
	const GOptionEntry entries[] = {
		{ "prometheus", 0, 0, G_OPTION_ARG_FILENAME, &to->prometheus,
		  "Keep replacing this file, for node_exporter", "FILE" },
		{ "influx", 0, 0, G_OPTION_ARG_NONE, &to->influx, "Print InfluxDB line protocol",
		  NULL },
		{ "clustercockpit", 0, 0, G_OPTION_ARG_NONE, &to->clustercockpit,
		  "The same, naming the host and the GPUs as ClusterCockpit does", NULL },
		COUNT_OPTIONS(to->names),
		INTERVAL_OPTION(to->interval_ms, "The time between samples; by default 1000"),
		{ "slurm-jobs", 0, 0, G_OPTION_ARG_NONE, &to->names.measure.slurm_jobs,
		  "Label each GPU's values with the Slurm jobs on it", NULL },
		{ "count", 0, 0, G_OPTION_ARG_INT, &to->count, "End after this many intervals",
		  "N" },
		{},
	};
	char **operands = parse_options(argc, argv, entries, NULL, false);
	struct stat file;

	if (operands[0])
		usage_error("export takes no operand such as '%s'", operands[0]);
	to->influx |= to->clustercockpit;
	if (!to->prometheus && !to->influx)
		usage_error("say where to: --prometheus FILE, --influx, or both");
	if (to->count < 0)
		usage_error("--count cannot be negative");
	check_interval(to->interval_ms);
	/* Renaming over it would do away with /dev/null or /dev/stdout. */
	if (to->prometheus && !lstat(to->prometheus, &file) && !S_ISREG(file.st_mode))
		usage_error("%s would be replaced, so it must be a regular file", to->prometheus);
}

static bool publish(const struct export_options *options, struct measure *measure,
		    bool interval_ended, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);

	measure_write(measure, PERIOD_WHOLE);
	update_run(measure, PERIOD_RECENT);
	if (options->influx) {
		format_influx(measure->run, interval_ended, options->clustercockpit, text);
		fputs(text->str, stdout);
		fflush(stdout);
	}
	if (!options->prometheus)
		return true;
	format_prometheus(measure->run, interval_ended, g_string_truncate(text, 0));
	return g_file_set_contents(options->prometheus, text->str, text->len, error);
}

/* A GPU that is away may come back, but nobody will grant us more rights. */
static bool may_open_later(const struct measure *measure)
{
	for_each_item(const struct device, device, measure->devices)
		if (!device->open_is_hopeless)
			return true;
	return false;
}

/* The latest notes are kept so that none is repeated, but they must not fill the memory. */
static void forget_old_notes(struct measure *measure)
{
	if (measure->nr_told > KEPT_NOTES) {
		g_ptr_array_remove_range(measure->run->notes, 0, measure->nr_told - KEPT_NOTES);
		measure->nr_told = KEPT_NOTES;
	}
}

/* Telegraf asks for a stop by closing a pipe. /dev/null, a file and a terminal ask for nothing. */
static void watch_input(const struct export_options *options, struct control *input)
{
	struct stat file;
	bool is_pipe = !fstat(STDIN_FILENO, &file) && S_ISFIFO(file.st_mode) && !input_has_ended();

	control_open(input, is_pipe && options->influx && !options->count ? "fd:0" : NULL, NULL);
}

/* Returns whether it is time to stop. */
static bool wait_until(uint64_t deadline, struct control *input, struct workload *signals)
{
	bool is_watched = input->commands >= 0;

	do {
		if (control_wait(input, signals, deadline))
			return true;
		g_strfreev(control_read(input));
		if (is_watched && input->commands < 0)
			return true;
	} while (monotonic_ns() < deadline);
	return false;
}

/* Returns whether the last sample was written. */
static bool keep_exporting(const struct export_options *options, struct measure *measure,
			   struct workload *signals)
{
	uint64_t interval = options->interval_ms * NSEC_PER_MSEC, scanned = monotonic_ns();
	bool ending = false, failing = false;
	struct control input;

	watch_input(options, &input);
	for (uint64_t done = 1; !ending; done++) {
		g_autoptr(GError) error = NULL;

		ending = wait_until(next_deadline(measure->started_ns, interval), &input,
				    signals) ||
			 done == (uint64_t)options->count;
		if (ending)
			measure_stop(measure);
		else
			measure_sample(measure);
		/* A full disk may pass; the totals would not survive our ending. */
		if (!publish(options, measure, true, &error) && !failing)
			fail(error);
		failing = error;
		ending |= ferror(stdout);

		if (!ending && monotonic_ns() - scanned > RESCAN_NS) {
			measure_add_gpus(measure, NULL);
			scanned = monotonic_ns();
		}
		if (!ending)
			measure_open(measure, 0);
		show_new_notes(measure);
		forget_old_notes(measure);
	}
	control_close(&input);
	return !failing;
}

int cmd_export(int argc, char **argv)
{
	struct export_options options = { .interval_ms = DEFAULT_INTERVAL_MS };
	g_autoptr(Measure) measure = NULL;
	g_autoptr(GError) error = NULL;
	char *no_command = NULL;
	struct workload signals;
	bool going;

	parse(argc, argv, &options);
	options.names.measure.gives_way = true;
	measure = measure_from(&options.names);
	if (!measure->asks->len)
		ask_overview(measure);
	going = measure_plan(measure, &error) &&
		(measure_open(measure, 0) || may_open_later(measure));
	show_new_notes(measure);
	if (!going)
		return error ? fail(error) : EXIT_FAILURE;

	workload_init(&signals, &no_command);
	/* The first output says that counting has begun. */
	measure_start(measure);
	measure_sample(measure);
	if (!publish(&options, measure, false, &error))
		return fail(error);
	return keep_exporting(&options, measure, &signals) ? EXIT_SUCCESS : EXIT_FAILURE;
}
