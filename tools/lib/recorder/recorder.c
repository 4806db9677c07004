// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Starts and stops the parts of a recording, and says at its end what the rows lack. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "sets.h"

#define MAX_NAMED	5
#define MAX_NAME_LENGTH 100

static void free_gpu(void *data)
{
	struct recorded_gpu *gpu = data;

	neighbours_free(gpu->neighbours);
	turns_free(gpu->turns);
	sets_free(gpu->sets);
	g_array_unref(gpu->uncounted);
	g_free(gpu);
}

struct recorder *recorder_new(struct measure *measure, const struct recorder_options *options,
			      GError **error)
{
	struct recorder *recorder = g_new0(struct recorder, 1);

	recorder->server = server_new(recorder, error);
	if (!recorder->server) {
		g_free(recorder);
		return NULL;
	}
	recorder->measure = measure;
	recorder->options = options;
	recorder->folder_fd = -1;
	recorder->gpus = g_ptr_array_new_with_free_func(free_gpu);
	recorder->processes = g_ptr_array_new_with_free_func(process_free);
	recorder->kernels = kernels_new();
	recorder->replay = measure->nr_passes > 1 ? replay_new() : NULL;
	g_mutex_init(&recorder->lock);
	return recorder;
}

void recorder_free(struct recorder *recorder)
{
	server_free(recorder->server);
	if (recorder->folder_fd >= 0)
		close(recorder->folder_fd);
	g_ptr_array_unref(recorder->gpus);
	g_ptr_array_unref(recorder->processes);
	kernels_free(recorder->kernels);
	g_clear_pointer(&recorder->replay, replay_free);
	g_clear_error(&recorder->error);
	g_free(recorder->first_mark);
	g_mutex_clear(&recorder->lock);
	g_free(recorder);
}

const char *recorder_socket(const struct recorder *recorder)
{
	return server_name(recorder->server);
}

GMutex *recorder_lock(struct recorder *recorder)
{
	return &recorder->lock;
}

struct recorder_progress recorder_progress(struct recorder *recorder)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recorder->lock);

	return recorder->progress;
}

bool recorder_open(struct recorder *recorder)
{
	measure_open(recorder->measure, ALL_PASSES);
	for_each_item(struct device, device, recorder->measure->devices) {
		struct recorded_gpu *gpu;

		if (!plan_is_open(device->plan))
			continue;
		gpu = g_new0(struct recorded_gpu, 1);
		gpu->recorder = recorder;
		gpu->device = device;
		gpu->sets = sets_new(device);
		gpu->turns = turns_new(gpu->sets->list->len);
		gpu->neighbours = neighbours_new(gpu);
		gpu->uncounted = g_array_new(false, false, sizeof(struct dispatch_count));
		g_ptr_array_add(recorder->gpus, gpu);
	}
	return recorder->gpus->len;
}

/* A launcher may start one tool for each rank. A file system without locks is used as it is. */
static bool claim_folder(struct recorder *recorder, const char *folder, GError **error)
{
	if (g_mkdir_with_parents(folder, 0777))
		return text_error(error, folder, 0, "%s", g_strerror(errno));
	recorder->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (flock(recorder->folder_fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return text_error(
			error, folder, 0,
			"another record is writing here; put record before the launcher, or give each its own -o");
	return true;
}

/* As with perf record, the files of the run before are kept, under names that end in .old. */
static bool keep_old_files(const char *folder, GError **error)
{
	static const char *const files[] = { "run.jsonl", "perf.data", "counter_collection.csv",
					     "agent_info.csv" };

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		g_autofree char *path = g_build_filename(folder, files[i], NULL);
		g_autofree char *old = g_strconcat(path, ".old", NULL);

		if (rename(path, old) && errno != ENOENT)
			return text_error(error, path, 0, "%s", g_strerror(errno));
	}
	return true;
}

static bool begin_files(struct recorder *recorder, GError **error)
{
	const char *folder = recorder->options->folder;

	if (!claim_folder(recorder, folder, error) || !keep_old_files(folder, error))
		return false;
	for_each_item(const struct recorded_gpu, gpu, recorder->gpus)
		gpu_read_clocks(gpu->device->gpu, gpu->device->results);
	recorder->recording = recording_open(folder, recorder->measure->run, error);
	if (!recorder->recording)
		return false;
	for_each_item(const struct recorded_gpu, gpu, recorder->gpus)
		sets_begin(gpu->sets);
	recorder->started_ns = monotonic_ns();
	return true;
}

bool recorder_start(struct recorder *recorder, unsigned int pass, GError **error)
{
	if (!pass && !begin_files(recorder, error))
		return false;
	recorder->pass = pass;
	recorder->progress.in_pass = 0;
	for_each_item(struct recorded_gpu, gpu, recorder->gpus)
		gpu->holds = holds_start(gpu);
	server_start(recorder->server);
	return true;
}

void recorder_stop(struct recorder *recorder)
{
	uint64_t unmatched;

	server_stop(recorder->server);
	for_each_item(struct recorded_gpu, gpu, recorder->gpus) {
		g_clear_pointer(&gpu->holds, holds_stop);
		if (!recorder->pass)
			sets_end(gpu->sets, gpu->nr_rows ? recorder->recording : NULL);
	}
	unmatched = recorder->pass ?
			    replay_end_pass(recorder->replay, recorder->gpus, recorder->pass) :
			    0;
	if (unmatched)
		add_note(recorder->measure->run->notes,
			 "run %u did not launch what the first did: %" PRIu64
			 " dispatches have no match, and lack its counts",
			 recorder->pass + 1, unmatched);
}

static bool ran_too_seldom(const struct recorder *recorder, const struct kernel_name *name)
{
	for_each_item(const struct recorded_gpu, gpu, recorder->gpus)
		if (turns_lack_a_set(gpu->turns, name))
			return true;
	return false;
}

static bool is_short(const struct recorder *recorder __maybe_unused, const struct kernel_name *name)
{
	return name->is_short;
}

/* A line for each of the first kernels that pass @test, or NULL if none does. */
static char *list_kernels(const struct recorder *recorder,
			  bool (*test)(const struct recorder *recorder,
				       const struct kernel_name *name))
{
	GString *list = g_string_new(NULL);
	unsigned int count = 0;

	for_each_item(const struct kernel_name, name, kernels_names(recorder->kernels)) {
		g_autofree char *start = NULL;

		if (!name->nr_rows || !test(recorder, name) || count++ >= MAX_NAMED)
			continue;
		start = g_utf8_substring(name->text, 0,
					 MIN(g_utf8_strlen(name->text, -1), MAX_NAME_LENGTH));
		g_string_append_printf(list, "\n  %s%s (%" PRIu64 " dispatch%s)", start,
				       strcmp(start, name->text) ? "..." : "", name->nr_rows,
				       name->nr_rows == 1 ? "" : "es");
	}
	if (count > MAX_NAMED)
		g_string_append_printf(list, "\n  and %u more", count - MAX_NAMED);
	return g_string_free(list, !count);
}

static void note_kernels(const struct recorder *recorder)
{
	g_autofree char *seldom = list_kernels(recorder, ran_too_seldom);
	g_autofree char *brief = list_kernels(recorder, is_short);
	GPtrArray *notes = recorder->measure->run->notes;
	unsigned int nr_sets = 0;
	uint64_t empty_ns = 0;

	for_each_item(const struct recorded_gpu, gpu, recorder->gpus) {
		nr_sets = MAX(nr_sets, gpu->nr_rows ? gpu->sets->list->len : 0);
		for_each_item(const struct set, set, gpu->sets->list)
			empty_ns = MAX(empty_ns, set->empty_ns);
	}
	if (seldom)
		add_note(
			notes,
			"these kernels ran too seldom for all %u sets of events to get a turn; --replay completes them:%s",
			nr_sets, seldom);
	if (brief)
		add_note(
			notes,
			"these kernels are short beside an empty window of %.3f ms, so counts that go on while they are held are marked:%s",
			(double)empty_ns / NSEC_PER_MSEC, brief);
}

static void note_rows(const struct recorder *recorder)
{
	const struct recorder_progress *progress = &recorder->progress;
	GPtrArray *notes = recorder->measure->run->notes;

	if (!recorder->processes->len)
		add_note(
			notes,
			"no process of the command loaded " RECORD_LIBRARY
			" into ROCr: it used no GPU, or runs in a container or with an environment of its own");
	else if (!progress->dispatches)
		add_note(notes, "the command launched no kernel that was to be counted");
	for_each_item(const struct device, device, recorder->measure->devices)
		device_note_rivals(device);
	if (progress->marked)
		add_note(
			notes,
			"%" PRIu64
			" dispatch%s marked values, which perf.data and counter_collection.csv leave out. The first: %s",
			progress->marked, progress->marked == 1 ? " has" : "es have",
			recorder->first_mark);
}

bool recorder_close(struct recorder *recorder, bool has_run, GError **error)
{
	if (!recorder->recording)
		return true;
	if (has_run)
		note_rows(recorder);
	note_kernels(recorder);
	recording_close(g_steal_pointer(&recorder->recording),
			recorder->error ? NULL : &recorder->error);
	if (!recorder->error)
		return true;
	g_propagate_error(error, g_steal_pointer(&recorder->error));
	return false;
}
