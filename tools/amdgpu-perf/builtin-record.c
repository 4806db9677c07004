// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf record: counts each kernel that a command launches. */
#include <inttypes.h>
#include <record/protocol.h>
#include <recorder/recorder.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "file-names.h"
#include "options.h"
#include "workload.h"

#define DEFAULT_FOLDER	   "amdgpu-perf.run"
#define DEFAULT_HOLD_LIMIT 5
#define MAX_HOLD_LIMIT	   86400
#define PROGRESS_NS	   (250 * NSEC_PER_MSEC)
#define ERASE_LINE	   "\r\033[K"

struct record_options {
	struct count_options count;
	char **inputs;
	char **kernels;
	char *dispatches;
	double hold_limit;
	char *output;
};

/* @shown is how many dispatches the progress line has on the screen, if any. */
struct record_run {
	struct record_options options;
	struct inputs inputs;
	struct measure *measure;
	struct recorder *recorder;
	struct workload workload;
	uint64_t shown;
};

static char **parse(int argc, char **argv, struct record_options *to)
{
	const GOptionEntry entries[] = {
		COUNT_OPTIONS(to->count),
		{ "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &to->inputs,
		  "Read a rocprof input, an Omniperf panel or a LIKWID group", "FILE" },
		{ "kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &to->kernels,
		  "Only the kernels whose name holds TEXT", "TEXT" },
		{ "dispatch", 0, 0, G_OPTION_ARG_STRING, &to->dispatches,
		  "Only each process's dispatch N, or those from N up to END", "N[:[END]]" },
		{ "replay", 0, 0, G_OPTION_ARG_NONE, &to->count.measure.replay,
		  "Run the command once for each set, so that every dispatch gets all", NULL },
		{ "hold-limit", 0, 0, G_OPTION_ARG_DOUBLE, &to->hold_limit,
		  "How long a kernel may keep others waiting (5)", "SECONDS" },
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &to->output,
		  "Write to this folder, not to " DEFAULT_FOLDER, "DIR" },
		{},
	};
	char **command = parse_options(argc, argv, entries, "[--] COMMAND...", true);

	if (!command[0])
		usage_error("name the command to run");
	if (!(to->hold_limit > 0 && to->hold_limit <= MAX_HOLD_LIMIT))
		usage_error("--hold-limit takes seconds, above 0 and up to %d", MAX_HOLD_LIMIT);
	if (to->output && !*to->output)
		usage_error("-o needs the name of a folder");
	expand_file_name("-o", &to->output);
	return command;
}

static void erase_progress(struct record_run *record)
{
	if (record->shown)
		fputs(ERASE_LINE, stderr);
	record->shown = 0;
}

/* The cursor goes back to the start, so that the command's own output replaces the line. */
static void show_progress(struct record_run *record)
{
	struct recorder_progress progress = recorder_progress(record->recorder);

	if (progress.in_pass == record->shown || tcgetpgrp(STDERR_FILENO) != getpgrp() ||
	    !g_strcmp0(g_getenv("TERM"), "dumb"))
		return;
	fprintf(stderr,
		ERASE_LINE "amdgpu-perf: %" PRIu64 " dispatches of %u kernels, %" PRIu64
			   " marked\r",
		progress.in_pass, progress.kernels, progress.marked);
	record->shown = progress.in_pass;
}

static void show_notes_so_far(struct record_run *record)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(recorder_lock(record->recorder));

	if (record->measure->nr_told < record->measure->run->notes->len)
		erase_progress(record);
	show_new_notes(record->measure);
}

static bool run_pass(struct record_run *record, unsigned int pass, GError **error)
{
	bool started;

	if (!workload_prepare(&record->workload, error))
		return false;
	if ((!pass && !recorder_open(record->recorder)) ||
	    !recorder_start(record->recorder, pass, error)) {
		workload_cancel(&record->workload);
		return false;
	}
	show_notes_so_far(record);
	started = workload_start(&record->workload, error);
	while (started && !workload_wait(&record->workload, monotonic_ns() + PROGRESS_NS)) {
		show_notes_so_far(record);
		show_progress(record);
	}
	recorder_stop(record->recorder);
	erase_progress(record);
	return started;
}

static bool run_passes(struct record_run *record, GError **error)
{
	unsigned int nr_passes = record->measure->nr_passes;
	const char *problem = NULL;
	int first_status = 0;

	for (unsigned int pass = 0; pass < nr_passes && !problem; pass++) {
		if (nr_passes > 1)
			complain("run %u of %u", pass + 1, nr_passes);
		if (!run_pass(record, pass, error))
			return false;
		if (!pass)
			first_status = record->workload.status;
		problem = workload_why_not_again(&record->workload, first_status);
		if (problem && nr_passes > 1)
			add_note(record->measure->run->notes, "run %u of %u %s, so it was the last",
				 pass + 1, nr_passes, problem);
	}
	return true;
}

static void tell_result(const struct record_run *record, const char *folder)
{
	struct recorder_progress progress = recorder_progress(record->recorder);
	g_autofree char *quoted = shell_words((char *[]){ (char *)folder, NULL });

	if (progress.dispatches)
		complain("recorded %" PRIu64
			 " dispatch%s of %u kernel%s; see: amdgpu-perf report --from %s",
			 progress.dispatches, progress.dispatches == 1 ? "" : "es",
			 progress.kernels, progress.kernels == 1 ? "" : "s", quoted);
}

static bool record_command(struct record_run *record, char **command, GError **error)
{
	const struct recorder_options how = {
		.folder = record->options.output ?: DEFAULT_FOLDER,
		.filter = &record->inputs.request->filter,
		.hold_limit_ns = record->options.hold_limit * NSEC_PER_SEC,
	};
	struct measure *measure = record->measure;
	bool done;

	record->recorder = recorder_new(measure, &how, error);
	if (!record->recorder)
		return false;
	set_run_command(measure->run, command);
	workload_init(&record->workload, command);
	if (measure->nr_passes > 1)
		workload_keep_input(&record->workload, measure->run->notes);
	g_setenv(RECORD_SOCKET, recorder_socket(record->recorder), true);
	if (!workload_load_library(RECORD_LIBRARY))
		add_note(
			measure->run->notes,
			"ROCTx ranges are not seen: LD_PRELOAD cannot hold the path of " RECORD_LIBRARY
			", which has a space or a colon");

	done = run_passes(record, error);
	done = recorder_close(record->recorder, done, *error ? NULL : error) && done;
	show_new_notes(measure);
	if (done)
		tell_result(record, how.folder);
	recorder_free(record->recorder);
	return done;
}

static bool plan(struct record_run *record, GError **error)
{
	struct record_options *options = &record->options;
	struct request *request = record->inputs.request;

	if (!ask_inputs(record->measure, &options->count, options->inputs, &record->inputs, error))
		return false;
	if (!record->measure->asks->len && !request->panels->len)
		request_add_default_needs(request);
	for (char **text = options->kernels; text && *text; text++)
		dispatch_filter_add_text(&request->filter, *text);
	if (options->dispatches &&
	    !dispatch_filter_set_range(&request->filter, options->dispatches, error))
		usage_error("--dispatch: %s", (*error)->message);
	options->count.measure.by_dispatch = true;
	options->count.measure.has_command = true;
	return measure_plan(record->measure, error);
}

int cmd_record(int argc, char **argv)
{
	struct record_run record = { .options.hold_limit = DEFAULT_HOLD_LIMIT };
	char **command = parse(argc, argv, &record.options);
	g_autoptr(Measure) measure = measure_from(&record.options.count);
	g_autoptr(GError) error = NULL;
	bool done;

	record.measure = measure;
	record.inputs.request = request_new();
	done = plan(&record, &error) && record_command(&record, command, &error);
	show_new_notes(measure);
	if (error)
		fail(error);
	request_free(record.inputs.request);
	return workload_exit(&record.workload) ?: done ? EXIT_SUCCESS : EXIT_FAILURE;
}
