// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf stat: counts events, metrics and panels around a command. */
#include <errno.h>
#include <report/fields.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "builtin.h"
#include "stat-output.h"
#include "workload.h"

struct stat_options {
	struct measure_options measure;
	int interval_ms;
	gboolean summary;
	gboolean per_gpu;
	gboolean sum;
	gboolean json;
	gboolean csv;
	gboolean replay;
	gboolean dry_run;
	char *output;
	char *save;
	char *norm;
};

struct stat_run {
	const struct stat_options *options;
	struct measure *measure;
	struct output output;
	struct workload workload;
	/* With --save; its GPUs are in the order of the devices. */
	struct run *saved;
};

static char **parse(int argc, char **argv, struct stat_options *to)
{
	const GOptionEntry entries[] = {
		MEASURE_OPTIONS(to->measure),
		{ "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &to->measure.inputs,
		  "Read a rocprof input, an Omniperf panel or a LIKWID group", "FILE" },
		{ "norm", 0, 0, G_OPTION_ARG_FILENAME, &to->norm,
		  "Give panels' counts per_wave, per_cycle, per_second or per_kernel", "UNIT" },
		INTERVAL_OPTION(to->interval_ms, "Print values for every interval of this length"),
		{ "summary", 0, 0, G_OPTION_ARG_NONE, &to->summary,
		  "With -I, end with the values of the whole run", NULL },
		{ "replay", 0, 0, G_OPTION_ARG_NONE, &to->replay,
		  "Run the command once a pass, so that no count is scaled", NULL },
		{ "per-gpu", 0, 0, G_OPTION_ARG_NONE, &to->per_gpu,
		  "Give each GPU's values, as JSON and CSV do", NULL },
		{ "sum", 0, 0, G_OPTION_ARG_NONE, &to->sum,
		  "Give one value for all GPUs, as the table does", NULL },
		JSON_OPTION(to->json),
		{ "csv", 0, 0, G_OPTION_ARG_NONE, &to->csv, "Print CSV", NULL },
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &to->output,
		  "Write the results here, not to standard output", "FILE" },
		{ "save", 0, 0, G_OPTION_ARG_FILENAME, &to->save,
		  "Save the run for amdgpu-perf report", "FILE" },
		{ "dry-run", 'n', 0, G_OPTION_ARG_NONE, &to->dry_run,
		  "Print the plan and the same as a perf command; run nothing", NULL },
		{ "chip", 0, 0, G_OPTION_ARG_FILENAME, &to->measure.chip,
		  "With --dry-run, plan for this chip and need no GPU", "CHIP" },
		G_OPTION_ENTRY_NULL,
	};
	char **command = parse_options(argc, argv, entries, "[--] [COMMAND...]", true);

	if (to->interval_ms != NO_INTERVAL)
		check_interval(to->interval_ms);
	else
		to->interval_ms = 0;
	if (to->json && to->csv)
		usage_error("--json and --csv exclude each other");
	if (to->per_gpu && to->sum)
		usage_error("--per-gpu and --sum exclude each other");
	if (to->replay && to->interval_ms)
		usage_error("--replay and -I exclude each other: the runs have no common time");
	if (to->replay && !command[0] && !to->dry_run)
		usage_error("--replay needs a command to run");
	if (to->measure.chip && !to->dry_run)
		usage_error("--chip goes with --dry-run");
	return command;
}

static void save_period(struct stat_run *stat, enum period period)
{
	for (unsigned int i = 0; stat->saved && i < stat->saved->gpus->len; i++) {
		const struct run_gpu *gpu = stat->saved->gpus->pdata[i];

		device_record(stat->measure->devices->pdata[i], period,
			      period == PERIOD_WHOLE ? gpu->counts : gpu->intervals);
	}
}

static void end_interval(struct stat_run *stat)
{
	print_results(&stat->output, stat->measure, PERIOD_RECENT);
	save_period(stat, PERIOD_RECENT);
	measure_tell(stat->measure);
}

static bool run_pass(struct stat_run *stat, unsigned int pass, GError **error)
{
	uint64_t interval = stat->options->interval_ms * NSEC_PER_MSEC;
	struct measure *measure = stat->measure;

	if (!workload_prepare(&stat->workload, error))
		return false;
	if (!measure_open(measure, pass) && !pass) {
		workload_cancel(&stat->workload);
		return false;
	}
	measure_tell(measure);
	measure_start(measure);
	if (!workload_start(&stat->workload, error))
		return false;
	while (!workload_wait(&stat->workload,
			      interval ? next_deadline(measure->started_ns, interval) :
					 NO_DEADLINE)) {
		measure_sample(measure);
		end_interval(stat);
	}
	measure_stop(measure);
	if (interval)
		end_interval(stat);
	return true;
}

/* Replay relies on every run doing the same, so it ends at the first that ends otherwise. */
static bool run_passes(struct stat_run *stat, GError **error)
{
	const struct workload *workload = &stat->workload;
	struct measure *measure = stat->measure;
	int first_status = 0;
	bool interrupted;

	for (unsigned int pass = 0; pass < measure->nr_passes; pass++) {
		if (measure->nr_passes > 1)
			complain("run %u of %u", pass + 1, measure->nr_passes);
		if (!run_pass(stat, pass, error))
			return false;
		if (!pass)
			first_status = workload->status;
		interrupted = workload->signal || WIFSIGNALED(workload->status);
		if (measure->nr_passes == 1 || (!interrupted && workload->status == first_status))
			continue;
		measure_note(measure, "run %u of %u %s, so its counts %s", pass + 1,
			     measure->nr_passes,
			     interrupted ? "was interrupted" :
					   "ended with another status than the first",
			     pass ? "are left out" : "may be short");
		if (pass)
			measure_discard_pass(
				measure,
				interrupted ? "its pass was interrupted" :
					      "its pass ended with another status than the first");
		break;
	}
	return true;
}

static bool save(struct stat_run *stat, GError **error)
{
	const GPtrArray *notes = stat->measure->notes;

	save_period(stat, PERIOD_WHOLE);
	for (unsigned int i = 0; i < notes->len; i++)
		g_ptr_array_add(stat->saved->notes, g_strdup(notes->pdata[i]));
	return run_save(stat->saved, stat->options->save, error);
}

static bool count(struct stat_run *stat, char **command, GError **error)
{
	const struct stat_options *options = stat->options;
	struct measure *measure = stat->measure;

	if (options->save) {
		g_autofree char *words = shell_words(command);
		g_autofree char *line = printable(words);

		stat->saved = run_new(command[0] ? line : NULL);
		for (unsigned int i = 0; i < measure->devices->len; i++)
			run_add_gpu(stat->saved,
				    ((struct device *)measure->devices->pdata[i])->gpu);
		/* Better to find now than after the run that the file cannot be written. */
		if (!run_save(stat->saved, options->save, error))
			return false;
	}
	workload_init(&stat->workload, command);
	if (!command[0])
		complain("counting until interrupted");
	if (!run_passes(stat, error))
		return false;

	if (!options->interval_ms || options->summary) {
		print_results(&stat->output, measure, PERIOD_WHOLE);
		print_footer(&stat->output, measure);
		fflush(stat->output.file);
	}
	measure_judge_scaling(measure);
	return !options->save || save(stat, error);
}

static bool cannot_write(const char *path, GError **error)
{
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot write %s: %s",
		    path, g_strerror(errno));
	return false;
}

static bool plan_and_count(struct stat_run *stat, char **command, GError **error)
{
	const struct stat_options *options = stat->options;
	struct measure *measure = stat->measure;
	struct output *output = &stat->output;

	if (!measure->asks->len && !options->measure.inputs)
		request_add_builtin_panels(measure->request);
	measure->replay = options->replay;
	measure->both_periods = options->interval_ms && (options->summary || options->save);
	if (options->norm && !report_parse_norm(options->norm, &measure->norm, error))
		return false;
	if (!measure_plan(measure, error))
		return false;
	measure_tell(measure);

	output->format = options->json ? FORMAT_JSON : options->csv ? FORMAT_CSV : FORMAT_TABLE;
	output->sum = options->sum || (output->format == FORMAT_TABLE && !options->per_gpu);
	output->file = options->output ? fopen(options->output, "we") : stdout;
	if (!output->file)
		return cannot_write(options->output, error);
	if (options->dry_run)
		print_plan(output, measure, command, options->interval_ms);
	else if (!count(stat, command, error))
		return false;
	if (options->output && (ferror(output->file) || fclose(output->file)))
		return cannot_write(options->output, error);
	return true;
}

int cmd_stat(int argc, char **argv)
{
	struct stat_options options = { .interval_ms = NO_INTERVAL };
	char **command = parse(argc, argv, &options);
	g_autoptr(GError) error = NULL;
	g_autoptr(Measure) measure = measure_new(&options.measure, &error);
	struct stat_run stat = { .options = &options, .measure = measure };
	bool done;

	if (!measure)
		return fail(error);
	done = plan_and_count(&stat, command, &error);
	measure_tell(measure);
	if (error)
		fail(error);
	g_clear_pointer(&stat.saved, run_free);
	return workload_exit(&stat.workload) ?: done ? EXIT_SUCCESS : EXIT_FAILURE;
}
