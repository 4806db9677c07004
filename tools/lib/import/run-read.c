// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds the files of a saved run or a dump, and the description of a dump's GPUs. */
#include <run/frame.h>
#include <string.h>
#include <util/array.h>

#include "dump.h"
#include "rank-files.h"
#include "readers.h"

#define CSV		   "\\.csv(\\.gz)?"
#define LEVEL		   "sqc?_\\w*level\\w*?"
#define MAIN_FILE	   "pmc_perf" CSV
/* rocprofv3 writes to FOLDER/PASS/HOST/. */
#define MAX_DEPTH	   2
#define MAX_PROPERTY_LINES (4 * RUN_MAX_GPUS)
#define SINGLE		   (-1)

/*
 * What a folder may hold; the first kind that it has is read. All files of a kind are passes or
 * processes, and may be up to @depth folders down. A SINGLE kind is taken only if there is one.
 */
static const struct {
	const char *pattern;
	int depth;
} kinds[] = {
	{ MAIN_FILE, SINGLE },
	{ "run\\.jsonl", SINGLE },
	{ "(results_)?(pmc_perf_\\d+|(pmc_perf_)?" LEVEL ")(?<!_trace)" CSV, 0 },
	{ ".*(?<!spm_)counter_collection(_trace)?" CSV, MAX_DEPTH },
	{ "results" CSV, SINGLE },
	{ ".*" CSV, SINGLE },
	{ ".*\\.db", MAX_DEPTH },
	{ ".*kernel_trace" CSV, MAX_DEPTH },
	{ ".*\\.json.*", SINGLE },
};

/* @node and @type are the fields of an agent's number and type, or -1. */
struct properties {
	struct dump *dump;
	struct lines *lines;
	GPtrArray *names;
	int node;
	int type;
	unsigned int nr_gpus;
};

static int find_field(const struct record *record, const char *name)
{
	for (unsigned int i = 0; i < record->count; i++)
		if (!g_ascii_strcasecmp(record->fields[i], name))
			return i;
	return -1;
}

static bool is_header(const struct record *record)
{
	static const char *const marks[] = { "gpu_soc", "gpu_arch", "numCU", "cu_per_gpu",
					     "Node_Id" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (find_field(record, marks[i]) >= 0)
			return true;
	return false;
}

static bool read_names(void *data, const struct record *record, GError **error)
{
	struct properties *properties = data;

	if (record->count > RUN_MAX_PROPERTIES)
		return lines_error(properties->lines, error, "more than %d columns",
				   RUN_MAX_PROPERTIES);
	properties->node = find_field(record, "Logical_Node_Id");
	if (properties->node < 0)
		properties->node = find_field(record, "Node_Id");
	properties->type = find_field(record, "Agent_Type");
	for (unsigned int i = 0; i < record->count; i++) {
		const char *name = record->fields[i];
		bool is_chip = properties->node >= 0 && !g_ascii_strcasecmp(name, "Name");

		g_ptr_array_add(properties->names, g_strdup(is_chip ? "gpu_arch" : name));
	}
	return true;
}

/* Most reports need few properties, so a bad one is left out with a note. */
static void set_property(const struct properties *properties, struct run_gpu *gpu,
			 const struct record *record, unsigned int i)
{
	const char *name = properties->names->pdata[i], *fault = NULL;
	double value;

	if (run_property_is_number(name))
		fault = record_number(record, record->fields[i], &value);
	run_set_property(gpu, name, fault ? "" : record->fields[i]);
	if (fault)
		dump_note(properties->dump, properties->lines, "%s of GPU %u is '%.40s', %s", name,
			  gpu->number, record->fields[i], fault);
}

/* sysinfo.csv has one row for all GPUs, agent_info.csv one for each CPU and GPU. */
static bool read_values(void *data, const struct record *record, GError **error)
{
	struct properties *properties = data;
	guint64 number = properties->nr_gpus;

	if (properties->lines->number > MAX_PROPERTY_LINES)
		return lines_error(properties->lines, error, "more than %d lines",
				   MAX_PROPERTY_LINES);
	if (properties->type >= 0 && !g_ascii_strcasecmp(record->fields[properties->type], "CPU"))
		return true;
	properties->nr_gpus++;
	if (properties->node >= 0 && !properties->dump->counts_only_gpus)
		number = g_ascii_strtoull(record->fields[properties->node], NULL, 10);
	for_each_item(struct run_gpu, gpu, properties->dump->run->gpus)
		if (!gpu->properties->len && (properties->node < 0 || number == gpu->number))
			for (unsigned int i = 0; i < record->count; i++)
				set_property(properties, gpu, record, i);
	return true;
}

bool dump_read_properties(struct dump *dump, table_source *source, struct lines *lines,
			  GError **error)
{
	static const struct table_reader reader = { is_header, read_names, read_values,
						    "gpu_soc, gpu_arch or Node_Id" };
	g_autoptr(GPtrArray) names = string_list_new();

	return source(lines, &reader, &(struct properties){ dump, lines, .names = names }, error);
}

/* The second of each pair of names is Omniperf 1's. */
static void take_origin(struct run *run, const struct run_gpu *gpu)
{
	run->command = run->command ?: run_property(gpu, "command");
	run->host = run->host ?: run_property(gpu, "hostname") ?: run_property(gpu, "host_name");
	run->date = run->date ?: run_property(gpu, "timestamp") ?: run_property(gpu, "date");
}

static bool read_properties_in(struct dump *dump, const char *folder, GError **error)
{
	static const char *const patterns[] = { "sysinfo" CSV, ".*agent_info" CSV };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		g_autoptr(GPtrArray) paths = list_folder(folder, patterns[i], NULL);

		for (unsigned int j = 0; paths && j < paths->len; j++) {
			g_autoptr(Lines) lines = lines_open(paths->pdata[j], error);

			if (!lines || !dump_read_properties(dump, lines_read_table, lines, error))
				return false;
		}
	}
	for_each_item(const struct run_gpu, gpu, dump->run->gpus)
		take_origin(dump->run, gpu);
	return true;
}

static bool read_counts(struct dump *dump, const char *path, GError **error)
{
	g_autoptr(Lines) lines = NULL;

	if (rocpd_is_database(path))
		return rocpd_read(dump, path, error);
	lines = lines_open(path, error);
	return lines && dump_read_counts(dump, lines_read_table, lines, error);
}

char *dump_level_of(const char *path)
{
	g_autoptr(GRegex) regex = g_regex_new("(" LEVEL ")(_accum)?" CSV "$",
					      G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_auto(GStrv) pieces = g_regex_split(regex, path, 0);

	return pieces[0] && pieces[1] ? g_ascii_strup(pieces[1], -1) : NULL;
}

/* Omniperf counts each level event in a pass of its own, and names the file after it. */
static bool read_levels(struct dump *dump, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) paths = list_folder(folder, LEVEL "(?<!_trace)" CSV, error);
	bool ok = paths;

	for (unsigned int i = 0; ok && i < paths->len; i++) {
		g_autofree char *level = dump_level_of(paths->pdata[i]);

		dump->level = level;
		ok = read_counts(dump, paths->pdata[i], error);
		dump->level = NULL;
	}
	return ok;
}

static bool read_file(struct dump *dump, const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(Lines) lines = NULL;

	if (rocpd_is_database(path))
		return rocpd_read(dump, path, error) && read_properties_in(dump, folder, error);
	lines = lines_open(path, error);
	if (!lines || !lines_next_content(lines, error))
		return !*error && text_error(error, path, 0, "the file is empty");
	lines->again = true;
	if (lines->text->str[strspn(lines->text->str, " \t")] == '{') {
		dump->run->imported = false;
		return saved_run_read(dump->run, lines, dump->filter, error);
	}
	if (is_stat_table(lines->text->str))
		return text_error(error, path, 0,
				  "this is a table that stat printed; " SAVE_ADVICE);
	return dump_read_counts(dump, lines_read_table, lines, error) &&
	       (!g_regex_match_simple("(^|/)" MAIN_FILE "$", path, G_REGEX_CASELESS | G_REGEX_RAW,
				      0) ||
		read_levels(dump, folder, error)) &&
	       read_properties_in(dump, folder, error);
}

/* Reads the files that match in @folder, or else in its folders, and counts them in @nr_read. */
static bool read_all(struct dump *dump, const char *folder, const char *pattern, int depth,
		     unsigned int *nr_read, unsigned int *nr_seen, GError **error)
{
	g_autoptr(GPtrArray) files = list_folder(folder, pattern, error);
	g_autoptr(GPtrArray) entries = NULL;

	if (!files)
		return false;
	*nr_read += files->len;
	*nr_seen += files->len + 1;
	if (*nr_seen > REQUEST_MAX_FILES)
		return text_error(error, folder, 0, "more than %d files and folders",
				  REQUEST_MAX_FILES);
	for_each_item(const char, path, files)
		if (!read_counts(dump, path, error))
			return false;
	if (files->len)
		return read_properties_in(dump, folder, error);

	entries = depth ? list_folder(folder, ".*", error) : NULL;
	for (unsigned int i = 0; entries && i < entries->len; i++)
		if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR) &&
		    !read_all(dump, entries->pdata[i], pattern, depth - 1, nr_read, nr_seen, error))
			return false;
	return !*error;
}

static bool read_folder(struct dump *dump, const char *folder, GError **error)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		unsigned int nr_read = 0, nr_seen = 0;
		g_autoptr(GPtrArray) paths = NULL;

		if (kinds[i].depth == SINGLE)
			paths = list_folder(folder, kinds[i].pattern, error);
		else
			read_all(dump, folder, kinds[i].pattern, kinds[i].depth, &nr_read, &nr_seen,
				 error);
		if (*error || nr_read)
			return !*error;
		if (paths && paths->len == 1)
			return read_file(dump, paths->pdata[0], error);
	}
	return text_error(
		error, folder, 0,
		"has no pmc_perf.csv, results_pmc_perf_*.csv, *counter_collection.csv, *.db or run.jsonl; name the file to read");
}

static bool read_path(struct dump *dump, const char *path, GError **error)
{
	const struct run_filter *filter = dump->filter;
	bool filtered = filter->kernels || filter->first || filter->end;

	if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(dump, path, error))
		return false;
	for_each_item(const struct run_gpu, gpu, dump->run->gpus)
		if (filtered && !dump->run->imported && !frame_has_dispatches(gpu->counts))
			return text_error(
				error, path, 0,
				"a run of stat counts whole GPUs, and has no dispatches to pick from");
	/* A job has no roofline, and looking beside each rank would read their folder each time. */
	if (!filter->is_rank)
		dump_find_roofs(dump, path);
	return dump->run->gpus->len || filter->is_rank ||
	       text_error(error, path, 0, filtered ? "no dispatch matches" : "holds no counts");
}

struct run *run_read(const char *path, const struct run_filter *filter, GError **error)
{
	static const struct run_filter everything;
	struct run *run = run_new(NULL);
	GError *cause = NULL;
	struct dump dump;

	dump_init(&dump, run, filter ?: &everything);
	if (!read_path(&dump, path, &cause)) {
		g_propagate_error(error, cause);
		g_clear_pointer(&run, run_free);
	}
	dump_clear(&dump);
	if (run && !run->imported)
		for_each_item(struct run_gpu, gpu, run->gpus)
			if (frame_has_dispatches(gpu->counts))
				frame_join_groups(gpu->counts);
	return run;
}
