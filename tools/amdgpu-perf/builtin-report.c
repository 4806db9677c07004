// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf report: evaluates panels and metrics on a saved run or a dump. */
#include <errno.h>
#include <import/readers.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"

#define KERNELS_TABLE 1
#define NAMES_TABLE   10

struct options {
	char *from;
	char **inputs;
	char **events;
	char **metrics;
	char **definitions;
	char **settings;
	char **kernels;
	char *dispatches;
	char *gpus;
	char *chip;
	char *norm;
	char *html;
	gboolean json;
};

/**
 * struct job - one report being made
 * @options: the command line
 * @request: the input files
 * @run: the counts
 * @norm: of --norm
 */
struct job {
	struct options options;
	struct request *request;
	struct run *run;
	enum norm norm;
};

static uint64_t parse_number(const char *option, const char *text)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL))
		usage_error("%s takes whole numbers, not '%s'", option, text);
	return number;
}

/* rocprof's forms: 3, 3: and 3:9, which ends before 9. */
static struct run_filter parse_filter(const struct options *options)
{
	struct run_filter filter = { .kernels = options->kernels };
	g_auto(GStrv) ends = g_strsplit(options->dispatches ?: "0:", ":", 2);

	filter.first = parse_number("--dispatch", ends[0] ?: "");
	if (ends[1] && !*ends[1])
		return filter;
	filter.end = ends[1] ? parse_number("--dispatch", ends[1]) : filter.first + 1;
	if (filter.end <= filter.first)
		usage_error("--dispatch %s is empty: the end is left out", options->dispatches);
	return filter;
}

static bool pick_gpus(struct job *job, GError **error)
{
	g_auto(GStrv) words = split_words(job->options.gpus ?: "", ", ");
	g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) present = g_string_new(NULL);
	GPtrArray *gpus = job->run->gpus;

	if (job->request->gpus->len)
		complain("an input's 'gpu:' line is for counting; here --gpu picks GPUs");
	if (!*words)
		return true;
	for (char **word = words; *word; word++)
		g_hash_table_add(wanted, GUINT_TO_POINTER(parse_number("--gpu", *word)));
	for (unsigned int i = 0; i < gpus->len;) {
		unsigned int number = ((struct run_gpu *)gpus->pdata[i])->number;

		g_string_append_printf(present, " %u", number);
		if (g_hash_table_contains(wanted, GUINT_TO_POINTER(number)))
			i++;
		else
			g_ptr_array_remove_index(gpus, i);
	}
	return gpus->len == g_hash_table_size(wanted) ||
	       text_error(error, job->options.from, 0, "its GPUs are:%s", present->str);
}

static bool set_properties(const struct job *job, struct run_gpu *gpu, GError **error)
{
	const struct options *options = &job->options;

	for (char **setting = options->settings; setting && *setting; setting++) {
		g_auto(GStrv) parts = g_strsplit(*setting + (**setting == '$'), "=", 2);

		if (g_strv_length(parts) == 2)
			run_set_property(gpu, parts[0], parts[1]);
		if (g_strv_length(parts) != 2 || !(run_number(gpu, parts[0]) > 0))
			usage_error("--set takes NAME=NUMBER, not '%s'", *setting);
	}
	if (options->chip) {
		const struct amdgpu_perf_chip *chip = catalog_find_product(options->chip, NULL,
									   error);

		if (!chip)
			return false;
		if (run_chip(gpu) && run_chip(gpu) != chip)
			return text_error(error, options->from, 0, "is of a %s, not a %s",
					  run_chip(gpu)->name, chip->name);
		run_set_property(gpu, "gpu_arch", chip->name);
	}
	return true;
}

static void add_once(struct panel_table *table, GHashTable *seen, const char *name)
{
	if (g_hash_table_add(seen, g_strdup(name)))
		panel_add_name(table->rows, name);
}

static bool add_formula(struct panel_table *table, GHashTable *taken, const struct catalog *catalog,
			const char *text, GError **error)
{
	unsigned int before = g_hash_table_size(taken);
	g_autofree char *name = NULL;

	if (!catalog)
		return text_error(error, text, 0,
				  "to compute a formula, name the chip with --chip");
	name = claim_formula_name(catalog, taken, text, error);
	if (g_hash_table_size(taken) > before)
		/* In brackets, it is never taken for a column. */
		g_ptr_array_add(panel_add_row(table->rows, name)->cells,
				g_strdup_printf("(%s)", strchr(text, '=') + 1));
	return name;
}

/* A name of the command line is a column, or else must be the catalog's. */
static bool add_typed(struct panel_table *table, GHashTable *seen, const struct run_gpu *gpu,
		      const char *name, GError **error)
{
	const struct catalog *catalog = gpu->catalog;
	g_autoptr(GPtrArray) group = NULL;
	g_autoptr(Formula) formula = NULL;

	/* It may be for another GPU of the run, so its absence is only its cell's reason. */
	if (catalog && !is_perf_spelling(name) && !frame_find(gpu->counts, name, NULL, NULL) &&
	    !run_formula(gpu, name)) {
		group = catalog_group(catalog, name);
		formula = formula_new(catalog, name, group->len ? NULL : error);
		for (unsigned int i = 0; !formula && i < group->len; i++)
			add_once(table, seen, ((struct catalog_entry *)group->pdata[i])->name);
		if (!formula)
			return group->len;
	}
	add_once(table, seen, name);
	return true;
}

static void add_counted(struct panel_table *table, GHashTable *seen, const struct run_gpu *gpu)
{
	for_each_item(const struct run_property, asked, gpu->asked)
		if (asked->text || !frame_find(gpu->counts, asked->name, NULL, NULL))
			add_once(table, seen, asked->name);
	for_each_item(const struct column, column, gpu->counts->columns) {
		g_autofree char *stem = g_strndup(column->name, strcspn(column->name, "["));
		struct catalog_match match;

		if (column->level || frame_is_attribute(column->name))
			continue;
		/* Instances are listed where nothing else stands for them. */
		if (column->name[strlen(stem)] && frame_find(gpu->counts, stem, NULL, NULL))
			continue;
		if (!gpu->run->imported || column->is_count ||
		    (gpu->catalog && catalog_lookup(gpu->catalog, column->name, &match, NULL)))
			add_once(table, seen, column->name);
	}
}

static bool has_selection(const struct options *options)
{
	return options->inputs || options->events || options->metrics;
}

/* The table of the names in -e, -M and the input files; with none, of all that was counted. */
static bool add_names(const struct job *job, const struct run_gpu *gpu, GPtrArray *panels,
		      GError **error)
{
	const struct options *options = &job->options;
	g_autofree char *events = options->events ? g_strjoinv(",", options->events) : NULL;
	g_autofree char *metrics = options->metrics ? g_strjoinv(",", options->metrics) : NULL;
	g_autofree char *both = g_strconcat(events ?: "", ",", metrics, NULL);
	g_auto(GStrv) typed = split_names(frame_string(gpu->counts, both));
	struct panel_table *table = panel_add_name_table(panels, NAMES_TABLE, "Events and metrics");
	g_autoptr(GHashTable) formulas = string_map_new();
	g_autoptr(GHashTable) seen = string_set_new();

	if (!has_selection(options))
		add_counted(table, seen, gpu);
	for (char **name = typed; *name; name++) {
		if (!*g_strstrip(*name))
			continue;
		if (strchr(*name, '=') && !is_perf_spelling(*name) ?
			    !add_formula(table, formulas, gpu->catalog, *name, error) :
			    !add_typed(table, seen, gpu, *name, error))
			return false;
	}
	for_each_item(const struct request_name, name, job->request->names)
		if (name->gpu == REQUEST_ANY_GPU || name->gpu == (int)gpu->number)
			add_once(table, seen, name->name);
	if (!table->rows->len)
		g_ptr_array_set_size(panels, 0);
	/* A trace has no counters, so all there is to show is its kernels and their times. */
	if (!panels->len && !has_selection(options) && frame_has_dispatches(gpu->counts) &&
	    frame_find(gpu->counts, FRAME_END, NULL, NULL))
		panel_add_table(panel_add(panels, "Kernels", NULL), KERNELS_TABLE, NULL, CALC_NAME)
			->listing = g_strdup("pmc_kernel_top.csv");
	return true;
}

static bool add_gpu(struct job *job, struct report *report, struct run_gpu *gpu, GError **error)
{
	g_autoptr(GPtrArray) notes = string_list_new();
	g_autoptr(GPtrArray) names = panel_new_list();

	if (!set_properties(job, gpu, error) ||
	    !run_load_catalog(gpu, job->options.definitions, notes, error))
		return false;
	show_notes(notes);
	if (!add_names(job, gpu, names, error))
		return false;
	if (!gpu->catalog && !has_selection(&job->options))
		complain("GPU %u: to see metrics too, name its chip with --chip", gpu->number);
	report_add(report, gpu, job->request->panels, job->norm);
	report_add(report, gpu, names, job->norm);
	return true;
}

static bool write_html(const struct report *report, const char *path, GError **error)
{
	FILE *out = strcmp(path, "-") ? fopen(path, "we") : stdout;
	bool failed = !out;

	if (out)
		report_print_html(report, out);
	if (out && out != stdout) {
		failed = ferror(out);
		failed |= !!fclose(out);
	}
	return !failed || text_error(error, path, 0, "%s", g_strerror(errno));
}

static bool print(struct job *job, GError **error)
{
	const struct options *options = &job->options;
	struct report *report =
		report_new(job->run, PERIOD_WHOLE,
			   (options->html ? REPORT_TIME_LINES : 0) |
				   (has_selection(options) ? 0 : REPORT_ONLY_MEASURED));
	bool ok = true;

	for (unsigned int i = 0; ok && i < job->run->gpus->len; i++)
		ok = add_gpu(job, report, job->run->gpus->pdata[i], error);
	if (ok && !has_selection(options) && !report->sheets->len)
		ok = text_error(error, options->from, 0,
				"no counter in it has a value; name one with -e to see why");
	if (ok && options->json)
		report_print_json(report, -1, stdout);
	if (ok && options->html)
		ok = write_html(report, options->html, error);
	else if (ok && !options->json)
		report_print_text(report, stdout);
	report_free(report);
	return ok;
}

static bool run_job(struct job *job, GError **error)
{
	const struct options *options = &job->options;
	struct run_filter filter = parse_filter(options);

	if (options->norm && !norm_parse(options->norm, &job->norm, error))
		usage_error("--norm: %s", (*error)->message);
	for (char **path = options->inputs; path && *path; path++)
		if (!request_read(job->request, *path, error))
			return false;
	if (!has_selection(options))
		request_add_builtin_panels(job->request);
	show_notes(job->request->notes);
	show_notes(job->request->filter_notes);

	job->run = run_read(options->from, &filter, error);
	if (!job->run || !pick_gpus(job, error))
		return false;
	show_notes(job->run->notes);
	if (job->request->filter_notes->len && job->run->imported)
		complain("to pick from this dump, use --kernel and --dispatch");
	return print(job, error);
}

int cmd_report(int argc, char **argv)
{
	static struct job job;
	struct options *options = &job.options;
	const GOptionEntry entries[] = {
		{ "from", 0, 0, G_OPTION_ARG_FILENAME, &options->from,
		  "A saved run, or a dump's folder or CSV file", "PATH" },
		{ "input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->inputs,
		  "A panel, a folder of them, a LIKWID group or a rocprof input", "FILE" },
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->events, "Events to show",
		  "EVENTS" },
		{ "metrics", 'M', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->metrics,
		  "Metrics, groups of metrics, or NAME=FORMULA", "METRICS" },
		{ "definitions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->definitions,
		  "More definitions, in ROCm's XML or counter YAML", "FILE" },
		{ "chip", 0, 0, G_OPTION_ARG_STRING, &options->chip,
		  "The chip of a dump that does not say", "CHIP" },
		{ "set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->settings,
		  "A property of the GPU, such as max_sclk=1700", "NAME=NUMBER" },
		{ "norm", 0, 0, G_OPTION_ARG_STRING, &options->norm,
		  "per_wave, per_cycle, per_second or per_kernel", "UNIT" },
		{ "gpu", 'g', 0, G_OPTION_ARG_STRING, &options->gpus, "Only these GPUs", "N,..." },
		{ "kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->kernels,
		  "Only a dump's kernels whose name holds TEXT", "TEXT" },
		{ "dispatch", 0, 0, G_OPTION_ARG_STRING, &options->dispatches,
		  "Only a dump's dispatch N, or those from N up to END", "N[:[END]]" },
		JSON_OPTION(options->json),
		{ "html", 0, 0, G_OPTION_ARG_FILENAME, &options->html,
		  "Write one self-contained page; - is standard output", "FILE" },
		{}
	};
	char **operands = parse_options(argc, argv, entries, "--from PATH", false);
	g_autoptr(GError) error = NULL;
	bool ok;

	if (*operands)
		usage_error("unexpected '%s'; inputs go after -i, and counts after --from",
			    *operands);
	if (!options->from)
		usage_error("name a saved run or a dump with --from");
	if (options->json && !g_strcmp0(options->html, "-"))
		usage_error("--json and --html - both write to standard output");

	job.request = request_new();
	ok = run_job(&job, &error);
	g_clear_pointer(&job.run, run_free);
	request_free(job.request);
	return ok ? EXIT_SUCCESS : fail(error);
}
