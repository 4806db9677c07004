// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf diff: compares two saved runs or dumps. */
#include <report/diff.h>
#include <stdlib.h>

#include "report-input.h"

#define EXIT_PAST_THRESHOLD 2
#define EXIT_NOT_CHECKED    3

#define MAX_FAILURES 20

struct options {
	char **paths;
	struct load_options load;
	struct selection selection;
	char *by_name;
	char **thresholds;
	struct diff_options diff;
	char *html;
	gboolean json;
};

/* Each side is also asked for what only the other has counted, and says why it lacks that. */
static bool add_pair(const struct options *options, struct diff *diff, const struct diff_pair *pair,
		     GError **error)
{
	g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) owned = panel_new_list();
	g_autoptr(GPtrArray) all = g_ptr_array_new();

	for (enum side side = 0; side < NR_SIDES; side++) {
		g_autoptr(GPtrArray) panels = NULL;

		if (!pair->gpus[side])
			continue;
		panels = selection_panels(&options->selection, pair->gpus[side], owned, error);
		if (!panels) {
			g_prefix_error(error, "%s: ", options->paths[side]);
			return false;
		}
		for_each_item(struct panel, panel, panels)
			if (g_hash_table_add(known, panel))
				g_ptr_array_add(all, panel);
	}
	diff_add(diff, pair, all);
	return true;
}

static int show_check(const struct diff *diff)
{
	const GPtrArray *failures = diff->failures;

	fflush(stdout);
	for (unsigned int i = 0; i < MIN(failures->len, MAX_FAILURES); i++)
		complain("%s", (char *)failures->pdata[i]);
	if (failures->len > MAX_FAILURES)
		complain("%u more values did not pass", failures->len - MAX_FAILURES);
	return diff->check == CHECK_FAILED  ? EXIT_PAST_THRESHOLD :
	       diff->check == CHECK_UNKNOWN ? EXIT_NOT_CHECKED :
					      EXIT_SUCCESS;
}

static bool write_html(const struct options *options, const struct diff *diff, GError **error)
{
	FILE *out = open_page(options->html, error);

	if (out)
		diff_print_html(diff, options->paths, out);
	return out && close_page(out, options->html, error);
}

static int compare(struct options *options, struct run *const *runs)
{
	g_autoptr(Diff) diff = diff_new(runs[BEFORE], runs[AFTER], &options->diff);
	g_autoptr(GError) error = NULL;

	show_notes(diff->notes);
	for_each_element(const struct diff_pair, pair, diff->pairs)
		if (!add_pair(options, diff, pair, &error))
			return fail(error);
	diff_finish(diff);
	if (options->html && !write_html(options, diff, &error))
		return fail(error);
	if (options->json)
		diff_print_json(diff, stdout);
	else if (!options->html)
		diff_print_text(diff, stdout);
	if (!options->json && !options->html && options->diff.is_default && !options->by_name &&
	    run_has_dispatches(runs[BEFORE]) && run_has_dispatches(runs[AFTER]))
		puts("--by kernel compares each kernel.");
	return show_check(diff);
}

static int load_and_compare(struct options *options)
{
	struct run *runs[NR_SIDES] = {};
	g_autoptr(GError) error = NULL;
	bool ok = selection_read(&options->selection, &error);
	int status;

	options->diff.norm = options->selection.norm;
	for (enum side side = 0; ok && side < NR_SIDES; side++) {
		const char *path = options->paths[side];

		runs[side] = input_load(path, &options->load, &error);
		ok = runs[side] && check_by(runs[side], path, options->diff.by, &error);
	}
	status = ok ? compare(options, runs) : fail(error);
	for (enum side side = 0; side < NR_SIDES; side++)
		g_clear_pointer(&runs[side], run_free);
	request_free(options->selection.request);
	return status;
}

int cmd_diff(int argc, char **argv)
{
	static struct options options = { .load.is_one_of_several = true };
	const GOptionEntry entries[] = {
		{ "by", 0, 0, G_OPTION_ARG_STRING, &options.by_name,
		  "Compare each kernel or region", "WHAT" },
		SELECTION_OPTIONS(options.selection),
		{ "threshold", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &options.thresholds,
		  "Fail if a value changes by more, as with Duration=+5", "[NAME=][+|-]PERCENT" },
		LOAD_OPTIONS(options.load),
		JSON_OPTION(options.json),
		HTML_OPTION(options.html),
		{}
	};
	g_autoptr(GArray) limits = g_array_new(false, false, sizeof(struct diff_limit));
	g_autoptr(GError) error = NULL;

	options.paths = parse_options(argc, argv, entries, "BEFORE AFTER", false);
	if (g_strv_length(options.paths) != NR_SIDES)
		usage_error("name two saved runs or dumps");
	if (options.json && !g_strcmp0(options.html, "-"))
		usage_error("--json and --html - both write to standard output");
	for (char **text = options.thresholds; text && *text; text++) {
		struct diff_limit limit;

		if (!diff_limit_parse(*text, &limit, &error))
			usage_error("--threshold: %s", error->message);
		g_array_append_val(limits, limit);
	}
	options.diff.by = parse_by(options.by_name);
	if (options.diff.by == LABEL_PROCESS)
		usage_error("--by takes kernel or region: two runs share no process");
	options.diff.is_default = !selection_is_given(&options.selection);
	options.diff.limits = limits;
	return load_and_compare(&options);
}
