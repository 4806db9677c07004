// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf report, when it is given the runs of several ranks. */
#include <report/job.h>
#include <string.h>

#include "report-input.h"

#define BRIEF_RANKS 16
#define BRIEF_NOTES 10

/* Ranks whose runs are in one folder go by the names that they have there. */
static size_t common_folder(const GPtrArray *paths)
{
	const char *first = paths->pdata[0];
	size_t length = 0;

	for (size_t i = 0; first[i] && first[i + 1]; i++) {
		for_each_item(const char, path, paths)
			if (path[i] != first[i] || !path[i + 1])
				return length;
		length = first[i] == '/' ? i + 1 : length;
	}
	return length;
}

static bool load_ranks(struct ranks *ranks, const GPtrArray *paths, struct load_options load,
		       GError **error)
{
	g_autoptr(GHashTable) catalogs = NULL;
	size_t skipped = common_folder(paths);

	load.is_rank = true;
	for_each_item(const char, path, paths) {
		struct run *run = input_load(path, &load, error);

		if (!run)
			return false;
		catalogs = catalogs ?: g_hash_table_ref(run->catalogs);
		load.catalogs = catalogs;
		if (run->gpus->len && !check_by(run, path, ranks->by, error)) {
			run_free(run);
			return false;
		}
		if (!ranks_add(ranks, path + skipped, run, error))
			return false;
	}
	return true;
}

struct shared_note {
	const char *text;
	const struct rank *first;
	unsigned int nr_ranks;
};

/* A note that many ranks have is shown once. */
static void show_rank_notes(const struct ranks *ranks, unsigned int most)
{
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	for_each_item(const char, text, ranks->notes)
		g_ptr_array_add(notes, g_memdup2(&(struct shared_note){ .text = text },
						 sizeof(struct shared_note)));
	for_each_item(const struct rank, rank, ranks->list) {
		for_each_item(char, text, rank->run->notes) {
			struct shared_note *note = g_hash_table_lookup(by_text, text);

			if (!note) {
				note = g_new(struct shared_note, 1);
				*note = (struct shared_note){ text, rank, 0 };
				g_hash_table_insert(by_text, text, note);
				g_ptr_array_add(notes, note);
			}
			note->nr_ranks++;
		}
	}
	for (unsigned int i = 0; i < MIN(notes->len, most); i++) {
		const struct shared_note *note = notes->pdata[i];

		if (note->nr_ranks > 1)
			complain("%s and %u more: %s", note->first->name, note->nr_ranks - 1,
				 note->text);
		else if (note->first)
			complain("%s: %s", note->first->name, note->text);
		else
			complain("%s", note->text);
	}
	if (notes->len > most)
		complain("--all shows %u more notes", notes->len - most);
}

/* GPUs that have this in common have the same rows. */
static char *describe_counts(const struct run_gpu *gpu)
{
	GString *text = g_string_new(run_property(gpu, "gpu_arch"));

	for_each_item(const struct run_property, asked, gpu->asked)
		g_string_append_printf(text, "\n%s", asked->name);
	for_each_item(const struct column, column, gpu->counts->columns)
		g_string_append_printf(text, "\n%s", column->name);
	return g_string_free(text, false);
}

static bool add_rows(struct job_report *report, const struct selection *selection, GError **error)
{
	g_autoptr(GHashTable) seen = string_set_new();

	for_each_item(const struct job_gpu, used, report->ranks->gpus) {
		for_each_element(const struct gpu_use, use, used->uses) {
			g_autoptr(GPtrArray) owned = panel_new_list();
			g_autoptr(GPtrArray) panels = NULL;

			if (!g_hash_table_add(seen, describe_counts(use->gpu)))
				continue;
			panels = selection_panels(selection, use->gpu, owned, error);
			if (!panels || !job_report_add(report, use->gpu, panels,
						       !selection_is_given(selection), error))
				return false;
		}
	}
	return true;
}

bool report_job(const GPtrArray *paths, const struct job_options *options, GError **error)
{
	struct output output = { stdout, .format = options->format };
	g_autoptr(Ranks) ranks = ranks_new(options->by);
	g_autoptr(JobReport) report = NULL;
	bool ok = load_ranks(ranks, paths, *options->load, error) && ranks_finish(ranks, error);

	show_rank_notes(ranks, options->all ? G_MAXUINT : BRIEF_NOTES);
	if (!ok)
		return false;
	report = job_report_new(ranks);
	if (!add_rows(report, options->selection, error))
		return false;
	if (options->format == FORMAT_TABLE)
		job_print_text(report, options->all ? G_MAXUINT : BRIEF_RANKS, stdout);
	else
		job_print_records(report, &output);
	return true;
}
