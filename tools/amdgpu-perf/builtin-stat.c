// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf stat: counts events, metrics and panels around a command. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "control.h"
#include "file-names.h"
#include "options.h"
#include "siblings.h"

#define NO_INTERVAL G_MININT
#define MAX_REPEATS 1000

struct stat_options {
	struct count_options count;
	char **inputs;
	int interval_ms;
	int delay_ms;
	int repeat;
	char *control;
	gboolean summary;
	gboolean per_gpu;
	gboolean sum;
	gboolean json;
	gboolean csv;
	gboolean dry_run;
	char *output;
	char *save;
	char *norm;
	/* Its files may become part of the report of a job. */
	bool is_rank;
};

struct stat_run {
	struct stat_options *options;
	struct inputs inputs;
	struct measure *measure;
	struct cpu_events *cpu;
	struct output output;
	struct workload workload;
	struct control control;
	/* When --delay ends, or NO_DEADLINE. */
	uint64_t enable_ns;
	/* The wait status of the very first run, once there has been one; else -1. */
	int first_status;
	unsigned int nr_repeats;
	bool stopped;
	bool has_bad_command;
};

static char **parse(int argc, char **argv, struct stat_options *to)
{
	const GOptionEntry entries[] = {
		COUNT_OPTIONS(to->count),
		{ "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &to->inputs,
		  "Read a rocprof input, an Omniperf panel or a LIKWID group", "FILE" },
		{ "norm", 0, 0, G_OPTION_ARG_FILENAME, &to->norm,
		  "Give panels' counts per_wave, per_cycle, per_second or per_kernel", "UNIT" },
		INTERVAL_OPTION(to->interval_ms, "Print values for every interval of this length"),
		{ "summary", 0, 0, G_OPTION_ARG_NONE, &to->summary,
		  "With -I, end with the values of the whole run", NULL },
		{ "delay", 'D', 0, G_OPTION_ARG_INT, &to->delay_ms,
		  "Start counting this long after the command; with -1, when --control says so",
		  "MS" },
		{ "control", 0, 0, G_OPTION_ARG_FILENAME, &to->control,
		  "Take enable, disable, ping and stop from fifo:CTL[,ACK] or fd:N[,M]", "WHERE" },
		{ "replay", 0, 0, G_OPTION_ARG_NONE, &to->count.measure.replay,
		  "Run the command once a pass, so that no count is scaled", NULL },
		{ "repeat", 'r', 0, G_OPTION_ARG_INT, &to->repeat,
		  "Measure this many times, and give the mean and the deviation", "N" },
		{ "slurm-job", 0, 0, G_OPTION_ARG_INT, &to->count.measure.slurm_job,
		  "Take this Slurm job's processes for the command's", "ID" },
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
		{ "chip", 0, 0, G_OPTION_ARG_FILENAME, &to->count.measure.chip,
		  "With --dry-run, plan for this chip and need no GPU", "CHIP" },
		{},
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
	if (to->count.measure.replay && to->interval_ms)
		usage_error("--replay and -I exclude each other: the runs have no common time");
	if (to->count.measure.replay && !command[0] && !to->dry_run)
		usage_error("--replay needs a command to run");
	if (to->repeat < 1 || to->repeat > MAX_REPEATS)
		usage_error("--repeat takes 1 to %d", MAX_REPEATS);
	if (to->repeat > 1 && to->interval_ms)
		usage_error("--repeat and -I exclude each other: the runs have no common time");
	if (to->repeat > 1 && !command[0] && !to->dry_run)
		usage_error("--repeat needs a command to run");
	if (to->delay_ms < -1)
		usage_error("--delay takes milliseconds, or -1");
	if (to->delay_ms < 0 && !to->control)
		usage_error("with --delay=-1 nothing is counted, unless --control enables it");
	if (to->count.measure.replay && to->delay_ms > 0)
		usage_error(
			"--replay and --delay exclude each other: each run would leave out other work; use --control with --delay=-1");
	if (to->count.measure.chip && !to->dry_run)
		usage_error("--chip goes with --dry-run");
	if (to->count.measure.slurm_job < 0 || (to->count.measure.slurm_job && !command[0]))
		usage_error("--slurm-job takes the id of a job, and needs a command to wait for");
	to->is_rank = gpus_are_job(to->count.measure.gpus);
	to->is_rank |= expand_file_name("-o", &to->output);
	to->is_rank |= expand_file_name("--save", &to->save);
	return command;
}

static void show_period(struct stat_run *stat, enum period period)
{
	/* A panel may ask for the current clocks. */
	for_each_item(const struct device, device, stat->measure->devices)
		if (stat->inputs.request->panels->len)
			gpu_read_clocks(device->gpu, device->results);
	print_period(&stat->output, stat->measure->run, period, stat->inputs.request->panels,
		     stat->inputs.norm);
	fflush(stat->output.file);
}

static void end_interval(struct stat_run *stat)
{
	update_run(stat->measure, PERIOD_RECENT);
	cpu_events_write(stat->cpu, PERIOD_RECENT);
	if (stat->options->save)
		cpu_events_keep_interval(stat->cpu);
	show_period(stat, PERIOD_RECENT);
	for_each_item(const struct run_gpu, gpu, stat->measure->run->gpus)
		if (stat->options->save)
			frame_append(gpu->intervals, gpu->recent);
	show_new_notes(stat->measure);
}

static void set_counting(struct stat_run *stat, bool on)
{
	stat->enable_ns = NO_DEADLINE;
	if (on != stat->measure->paused)
		return;
	if (on) {
		measure_resume(stat->measure);
		cpu_events_switch(stat->cpu, true);
		return;
	}
	cpu_events_switch(stat->cpu, false);
	measure_pause(stat->measure);
	if (stat->options->interval_ms)
		end_interval(stat);
}

static void obey(struct stat_run *stat, const char *command)
{
	GPtrArray *notes = stat->measure->run->notes;

	if (!strcmp(command, "enable") && stat->stopped) {
		add_note(notes, "--control: 'enable' is ignored after 'stop'");
	} else if (!strcmp(command, "enable")) {
		set_counting(stat, true);
	} else if (!strcmp(command, "disable") || !strcmp(command, "stop")) {
		set_counting(stat, false);
		stat->stopped |= !strcmp(command, "stop");
	} else if (strcmp(command, "ping") && !stat->has_bad_command) {
		g_autofree char *text = printable(command);

		add_note(
			notes,
			"--control: '%.40s' is ignored; the commands are enable, disable, ping and stop",
			text);
		stat->has_bad_command = true;
	}
}

static void take_commands(struct stat_run *stat)
{
	g_auto(GStrv) commands = control_read(&stat->control);

	for (char **command = commands; *command; command++) {
		if (*g_strstrip(*command)) {
			obey(stat, *command);
			control_ack(&stat->control);
		}
	}
	show_new_notes(stat->measure);
}

static void wait_for_end(struct stat_run *stat)
{
	uint64_t interval = stat->options->interval_ms * NSEC_PER_MSEC;
	struct measure *measure = stat->measure;
	uint64_t due = interval;

	for (bool ended = false; !ended;) {
		/* Intervals are of the time that is counted, whose start moves with each pause. */
		uint64_t deadline = measure->paused ? stat->enable_ns :
				    interval	    ? measure->started_ns + due :
						      NO_DEADLINE;

		ended = control_wait(&stat->control, &stat->workload, deadline);
		if (!ended && monotonic_ns() >= deadline) {
			if (measure->paused) {
				set_counting(stat, true);
			} else {
				cpu_events_sample(stat->cpu);
				measure_sample(measure);
				end_interval(stat);
				due = next_deadline(measure->started_ns, interval) -
				      measure->started_ns;
			}
		}
		take_commands(stat);
		ended |= stat->stopped && !stat->workload.pid;
	}
}

static bool saves_within_json(const struct stat_options *options)
{
	return options->is_rank && options->json && options->output;
}

/* A rank that has failed ends at once, so that the launcher can stop the job. */
static void wait_for_siblings(struct stat_run *stat)
{
	const struct stat_options *options = stat->options;
	struct measure *measure = stat->measure;

	if (!options->is_rank || !(options->save || saves_within_json(options)) || !measure->job ||
	    measure->paused || measure->run->counted->len != 1 || measure->nr_passes != 1 ||
	    options->repeat != 1 || stat->workload.status || stat->workload.signal ||
	    !siblings_are_running())
		return;
	measure_sample(measure);
	if (options->interval_ms)
		end_interval(stat);
	count_for_siblings(measure, &stat->workload);
}

static bool run_pass(struct stat_run *stat, unsigned int pass, GError **error)
{
	int delay_ms = stat->options->delay_ms;
	struct measure *measure = stat->measure;

	if (!workload_prepare(&stat->workload, error))
		return false;
	if (stat->workload.pid)
		measure_follow_command(measure, stat->workload.pid, stat->workload.earlier);
	if (!measure_open(measure, pass) && stat->first_status < 0) {
		workload_cancel(&stat->workload);
		return false;
	}
	show_new_notes(measure);
	stat->stopped = false;
	cpu_events_open(stat->cpu, stat->workload.pid, !delay_ms);
	measure_start_paused(measure);
	set_counting(stat, !delay_ms);
	if (!workload_start(&stat->workload, error))
		return false;
	if (delay_ms > 0)
		stat->enable_ns = monotonic_ns() + delay_ms * NSEC_PER_MSEC;
	wait_for_end(stat);
	wait_for_siblings(stat);
	set_counting(stat, false);
	measure_stop(measure);
	return true;
}

/* Replay relies on every run doing the same, so it ends at the first that ends otherwise. */
static bool run_passes(struct stat_run *stat, GError **error)
{
	const struct workload *workload = &stat->workload;
	struct measure *measure = stat->measure;
	bool interrupted;

	for (unsigned int pass = 0; pass < measure->nr_passes; pass++) {
		if (measure->nr_passes > 1)
			complain("run %u of %u", pass + 1, measure->nr_passes);
		if (!run_pass(stat, pass, error))
			return false;
		if (stat->first_status < 0)
			stat->first_status = workload->status;
		interrupted = workload->signal || WIFSIGNALED(workload->status);
		if (measure->nr_passes == 1 ||
		    (!interrupted && workload->status == stat->first_status))
			continue;
		/* The whole of a later repeat is left out. */
		if (stat->nr_repeats)
			break;
		add_note(measure->run->notes, "run %u of %u %s, so its counts %s", pass + 1,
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

/* Repeats end likewise. Afterwards the measurement has the mean of those that are kept. */
static bool run_repeats(struct stat_run *stat, GError **error)
{
	const struct workload *workload = &stat->workload;
	unsigned int wanted = stat->options->repeat;
	struct measure *measure = stat->measure;
	bool done = true;

	stat->first_status = -1;
	if (wanted == 1)
		return run_passes(stat, error);
	for (; stat->nr_repeats < wanted; stat->nr_repeats++) {
		done = run_passes(stat, error);
		if (!done)
			break;
		if (workload->signal || WIFSIGNALED(workload->status) ||
		    workload->status != stat->first_status) {
			add_note(
				measure->run->notes,
				"repeat %u of %u was interrupted or ended with another status, so its counts %s",
				stat->nr_repeats + 1, wanted,
				stat->nr_repeats ? "are left out" : "may be short");
			break;
		}
		update_run(measure, PERIOD_WHOLE);
		cpu_events_write(stat->cpu, PERIOD_WHOLE);
		cpu_events_keep_run(stat->cpu);
		measure_keep_run(measure);
	}
	if (stat->nr_repeats)
		measure_take_mean(measure);
	return done;
}

/* The end of a table: how long it took, and what its marks mean. */
static void print_footer(const struct stat_run *stat)
{
	const struct measure *measure = stat->measure;
	const struct output *output = &stat->output;
	unsigned int runs = measure->pass_ns->len * MAX(stat->nr_repeats, 1);

	fprintf(output->file, "\n%.6f seconds",
		(double)measure_duration_ns(measure) / NSEC_PER_SEC);
	if (stat->options->delay_ms || stat->options->control)
		fputs(" with counting enabled", output->file);
	if (runs > 1)
		fprintf(output->file, ", the mean of %u runs", runs);
	fputs(output->scaled ? ". A scaled value is an estimate from the time that was counted.\n" :
			       "\n",
	      output->file);
	fflush(output->file);
}

static void show_whole(struct stat_run *stat)
{
	const struct stat_options *options = stat->options;
	const struct measure *measure = stat->measure;

	if (measure->devices->len && (!options->interval_ms || options->summary)) {
		show_period(stat, PERIOD_WHOLE);
		if (stat->output.format == FORMAT_TABLE)
			print_footer(stat);
	}
}

static void show_whole_with_run(struct stat_run *stat)
{
	FILE *file = stat->output.file;
	char *lines;
	size_t size;

	stat->output.file = open_memstream(&lines, &size);
	if (!stat->output.file)
		g_error("out of memory");
	show_whole(stat);
	fclose(stat->output.file);
	stat->output.file = file;
	run_save_within(stat->measure->run, lines, file);
	free(lines);
}

static bool count(struct stat_run *stat, char **command, GError **error)
{
	const struct stat_options *options = stat->options;
	struct measure *measure = stat->measure;

	set_run_command(measure->run, command);
	/* Better to find now than after the run that the file cannot be written. */
	if (options->save && !run_save(measure->run, options->save, error))
		return false;
	workload_init(&stat->workload, command);
	workload_adopt_orphans(&stat->workload);
	if (!command[0])
		complain("counting until interrupted");
	if (measure->nr_passes > 1 || options->repeat > 1)
		workload_keep_input(&stat->workload, measure->run->notes);
	if (!run_repeats(stat, error))
		return false;

	measure_finish_job(measure);
	update_run(measure, PERIOD_WHOLE);
	/* What makes the values doubtful comes before them. */
	if (!measure_duration_ns(measure))
		add_note(measure->run->notes, "counting was never enabled");
	measure_judge_scaling(measure);
	show_new_notes(measure);
	cpu_events_write(stat->cpu, PERIOD_WHOLE);
	if (saves_within_json(options))
		show_whole_with_run(stat);
	else
		show_whole(stat);
	return !options->save || run_save(measure->run, options->save, error);
}

static bool cannot_write(const char *path, GError **error)
{
	return set_error(error, "cannot write %s: %s", path, g_strerror(errno));
}

static void show_plan(struct stat_run *stat, char **command)
{
	const struct stat_options *options = stat->options;
	g_autofree char *control = shell_words((char *[]){ options->control, NULL });
	g_autoptr(GString) words = g_string_new(NULL);

	if (options->interval_ms)
		g_string_append_printf(words, " -I %d", options->interval_ms);
	if (options->repeat > 1)
		g_string_append_printf(words, " -r %d", options->repeat);
	if (options->delay_ms)
		g_string_append_printf(words, " -D %d", options->delay_ms);
	if (options->control)
		g_string_append_printf(words, " --control %s", control);
	print_plan(&stat->output, stat->measure, command, words->str);
}

static bool plan_and_count(struct stat_run *stat, char **command, GError **error)
{
	struct measure_options *how = &stat->options->count.measure;
	const struct stat_options *options = stat->options;
	struct measure *measure = stat->measure;
	struct output *output = &stat->output;

	if (measure->run->cpu_counts->len && options->dry_run)
		add_note(measure->run->notes, "the plan leaves out the CPU events");
	else if (measure->run->cpu_counts->len && !command[0])
		usage_error("a CPU event is counted for a command: name one to run");
	/* First, so that no file of our own is taken for fd:N. */
	if (!control_open(&stat->control, options->dry_run ? NULL : options->control, error))
		return false;
	if (!ask_inputs(measure, &stat->options->count, options->inputs, &stat->inputs, error) ||
	    (options->norm && !norm_parse(options->norm, &stat->inputs.norm, error)))
		return false;
	for_each_item(const char, note, stat->inputs.request->filter_notes)
		add_note(measure->run->notes, "%s", note);
	if (!measure->asks->len && !options->inputs)
		request_add_builtin_panels(stat->inputs.request);
	how->has_command = command[0];
	how->both_periods = options->interval_ms && (options->summary || options->save);
	if (!measure_plan(measure, error))
		return false;
	show_new_notes(measure);

	output->format = options->json ? FORMAT_JSON : options->csv ? FORMAT_CSV : FORMAT_TABLE;
	output->sum = options->sum || (output->format == FORMAT_TABLE && !options->per_gpu);
	output->keeps_others_apart = !options->sum;
	output->only_job = gpus_are_job(how->gpus);
	output->file = options->output ? fopen(options->output, "we") : stdout;
	if (!output->file)
		return cannot_write(options->output, error);
	if (options->dry_run)
		show_plan(stat, command);
	else if (!count(stat, command, error))
		return false;
	if (options->output && (ferror(output->file) || fclose(output->file)))
		return cannot_write(options->output, error);
	return true;
}

int cmd_stat(int argc, char **argv)
{
	struct stat_options options = { .interval_ms = NO_INTERVAL,
					.repeat = 1,
					.count.takes_cpu_events = true };
	char **command = parse(argc, argv, &options);
	g_autoptr(GError) error = NULL;
	g_autoptr(Measure) measure = measure_from(&options.count);
	struct stat_run stat = { &options,
				 { .request = request_new() },
				 .measure = measure,
				 .cpu = options.count.cpu_events };
	bool done = plan_and_count(&stat, command, &error);

	show_new_notes(measure);
	if (error)
		fail(error);
	control_close(&stat.control);
	cpu_events_free(stat.cpu);
	g_clear_pointer(&stat.workload.earlier, g_hash_table_unref);
	request_free(stat.inputs.request);
	return workload_exit(&stat.workload) ?: done ? EXIT_SUCCESS : EXIT_FAILURE;
}
