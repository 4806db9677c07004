// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf report: evaluates panels and metrics on a saved run or a dump. */
#include <import/rank-files.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "other-names.h"
#include "report-input.h"

#define KERNELS_TABLE 1
/* What a report shows of dispatches unless it is asked for all. */
#define BRIEF_KERNELS 10
#define BRIEF_NAMES   40
#define MIN_WIDTH     40
#define MAX_WIDTH     160

struct options {
	char **paths;
	/* The run, if there is just one. */
	const char *from;
	struct load_options load;
	struct selection selection;
	char *by_name;
	enum label by;
	char *html;
	gboolean json;
	gboolean csv;
	gboolean all;
};

static bool has_values(const struct frame *frame)
{
	for_each_item(const struct column, column, frame->columns)
		if (column->nr_values && !frame_is_attribute(column->name))
			return true;
	return frame_find(frame, FRAME_END, NULL, NULL);
}

static bool wants_ranking(const struct options *options, const struct run_gpu *gpu)
{
	bool is_asked = false;

	for_each_item(const struct panel, panel, options->selection.request->panels)
		for_each_item(const struct panel_table, table, panel->tables)
			is_asked |= table->source == TABLE_VERDICTS;
	if (options->csv || !frame_has_dispatches(gpu->counts) || !has_values(gpu->counts))
		return false;
	return is_asked || (!selection_is_given(&options->selection) &&
			    (options->by == BY_NOTHING || options->by == LABEL_KERNEL));
}

static bool is_brief(const struct options *options)
{
	return !selection_is_given(&options->selection) && options->by == BY_NOTHING &&
	       !options->all && !options->json && !options->html && !options->csv;
}

/* Of the table of all that was counted, this keeps what "record" was given, or a small dump's. */
static void add_brief_names(struct report *report, const struct run_gpu *gpu, GPtrArray *names)
{
	struct panel *panel = names->len ? names->pdata[0] : NULL;
	struct panel_table *table = panel ? panel->tables->pdata[0] : NULL;

	if (table && !gpu->run->imported) {
		g_ptr_array_set_size(table->rows, 0);
		for_each_item(const struct run_property, asked, gpu->asked)
			panel_add_name(table->rows, asked->name);
	}
	if (!table || !table->rows->len || (gpu->run->imported && table->rows->len > BRIEF_NAMES))
		return;
	report_add(report, gpu, names, NORM_DEFAULT);
	report_add_unattributed(report, gpu, BY_NOTHING);
}

static unsigned int terminal_width(void)
{
	unsigned long columns = strtoul(g_getenv("COLUMNS") ?: "", NULL, 10);
	struct winsize size;

	if (!columns && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size))
		columns = size.ws_col;
	return CLAMP(columns ?: REPORT_WIDTH, MIN_WIDTH, MAX_WIDTH);
}

static bool add_gpu(const struct options *options, struct report *report, const struct run_gpu *gpu,
		    GError **error)
{
	const struct selection *selection = &options->selection;
	g_autoptr(GPtrArray) owned = panel_new_list();
	g_autoptr(GPtrArray) panels = selection_panels(selection, gpu, owned, error);
	bool is_default = !selection_is_given(selection);

	if (!panels)
		return false;
	if (!gpu->catalog && is_default)
		complain("GPU %u: to see metrics too, name its chip with --chip", gpu->number);
	if (wants_ranking(options, gpu))
		g_ptr_array_add(report->rankings, ranking_new(gpu, RANKING_ALL));
	if (is_brief(options) && report_ranking(report, gpu)) {
		add_brief_names(report, gpu, owned);
		return true;
	}
	if (wants_groups(panels, gpu, options->by))
		report_add_groups(report, gpu, options->by, panels, selection->norm);
	else
		report_add(report, gpu, panels, selection->norm);

	/* A trace has no counters, so all there is to show is its kernels and their times. */
	if (options->by == BY_NOTHING && is_default && !owned->len && !options->csv &&
	    frame_has_dispatches(gpu->counts) && frame_find(gpu->counts, FRAME_END, NULL, NULL)) {
		panel_add_table(panel_add(owned, "Kernels", NULL), KERNELS_TABLE, NULL, CALC_NAME)
			->listing = g_strdup("pmc_kernel_top.csv");
		report_add(report, gpu, owned, selection->norm);
	}
	if (options->by != BY_NOTHING || !options->csv)
		report_add_unattributed(report, gpu, options->by);
	return true;
}

static bool write_html(const struct report *report, const char *path, GError **error)
{
	FILE *out = open_page(path, error);

	if (out)
		report_print_html(report, out);
	return out && close_page(out, path, error);
}

static bool print(const struct options *options, const struct run *run, GError **error)
{
	bool is_default = !selection_is_given(&options->selection);
	struct report *report = report_new(run, PERIOD_WHOLE,
					   (options->html ? REPORT_TIME_LINES : 0) |
						   (options->csv ? REPORT_WIDE : 0) |
						   (is_default ? REPORT_ONLY_MEASURED : 0));
	bool ok = true;

	if (!options->json)
		report->flags |= REPORT_TOTALS;
	report->width = terminal_width();
	if (!options->all)
		report->nr_ranked = BRIEF_KERNELS;
	for (unsigned int i = 0; ok && i < run->gpus->len; i++)
		ok = add_gpu(options, report, run->gpus->pdata[i], error);
	if (ok && is_default && !report->sheets->len && !report->rankings->len && !options->csv)
		ok = text_error(error, options->from, 0,
				"no counter in it has a value; name one with -e to see why");
	if (ok && options->json)
		report_print_json(report, -1, stdout);
	if (ok && options->html)
		ok = write_html(report, options->html, error);
	else if (ok && options->csv)
		report_print_csv(report, stdout);
	else if (ok && !options->json)
		report_print_text(report, stdout);
	if (ok && is_default && !options->csv && (options->json || !options->html))
		print_cpu_counts(run, options->json ? FORMAT_JSON : FORMAT_TABLE, stdout);
	if (ok && is_brief(options) && report->rankings->len)
		puts("\nMore: --all, --kernel TEXT, --by kernel, -i roofline, --html FILE");
	report_free(report);
	return ok;
}

static bool report_run(struct options *options, GError **error)
{
	struct run *run = input_load(options->from, &options->load, error);
	bool ok = run && check_by(run, options->from, options->by, error);

	if (ok && options->selection.request->filter_notes->len && run_has_dispatches(run))
		complain("to pick from this %s, use --kernel and --dispatch",
			 run->imported ? "dump" : "run");
	ok = ok && print(options, run, error);
	g_clear_pointer(&run, run_free);
	return ok;
}

static bool report_ranks(const struct options *options, const GPtrArray *paths, GError **error)
{
	const struct job_options job = { &options->load, &options->selection, options->by,
					 options->json ? FORMAT_JSON :
					 options->csv  ? FORMAT_CSV :
							 FORMAT_TABLE,
					 options->all };
	const char *refused = options->html		   ? "--html" :
			      options->load.time	   ? "--time" :
			      options->load.gpus	   ? "--gpu" :
			      options->by == LABEL_PROCESS ? "--by process" :
							     NULL;

	if (refused)
		usage_error("%s takes a single run, such as %s, and here there are %u", refused,
			    (char *)paths->pdata[0], paths->len);
	return report_job(paths, &job, error);
}

static bool report(struct options *options, char **operands, GError **error)
{
	g_autoptr(GPtrArray) paths = string_list_new();
	g_autoptr(GPtrArray) notes = string_list_new();
	char **lists[] = { options->paths, operands };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		for (char **path = lists[i]; *path; path++)
			if (!find_rank_files(*path, STDOUT_FILENO, paths, notes, error))
				return false;
	show_notes(notes);
	options->from = paths->pdata[0];
	return paths->len == 1 ? report_run(options, error) : report_ranks(options, paths, error);
}

int cmd_report(int argc, char **argv)
{
	static struct options options;
	const GOptionEntry entries[] = {
		{ "from", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.paths,
		  "A saved run or a dump; several, or a folder of runs, are a job", "PATH" },
		{ "by", 0, 0, G_OPTION_ARG_STRING, &options.by_name,
		  "Show each kernel, region or process, with totals", "WHAT" },
		{ "all", 0, 0, G_OPTION_ARG_NONE, &options.all,
		  "Rank every kernel, and show every count", NULL },
		SELECTION_OPTIONS(options.selection),
		LOAD_OPTIONS(options.load),
		JSON_OPTION(options.json),
		{ "csv", 0, 0, G_OPTION_ARG_NONE, &options.csv,
		  "Print one wide table, with a line for each dispatch or group", NULL },
		HTML_OPTION(options.html),
		{}
	};
	char **operands = parse_options(argc, argv, entries, "--from PATH...", false);
	g_autoptr(GError) error = NULL;
	bool ok;

	/* A shell's pattern after --from gives operands, but so may one after -i. */
	if (*operands && (!options.paths ||
			  g_regex_match_simple("\\.(ya?ml|txt|xml)$", *operands, G_REGEX_RAW, 0)))
		usage_error("unexpected '%s'; inputs go after -i, and counts after --from",
			    *operands);
	if (!options.paths)
		usage_error("name a saved run or a dump with --from");
	if (options.json && !g_strcmp0(options.html, "-"))
		usage_error("--json and --html - both write to standard output");
	if (options.csv && (options.json || options.html))
		usage_error("--csv goes with neither --json nor --html");
	options.by = parse_by(options.by_name);
	ok = selection_read(&options.selection, &error) && report(&options, operands, &error);
	request_free(options.selection.request);
	return ok ? EXIT_SUCCESS : fail(error);
}
