// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds the files of a saved run or a dump, and the description of a dump's GPUs. */
#include <run/frame.h>
#include <string.h>

#include "dump.h"
#include "readers.h"

#define SAVED_RUN	 "run.jsonl"
#define OMNIPERF_COUNTS	 "pmc_perf.csv"
#define ROCPROFV3_COUNTS "*counter_collection.csv"
/* rocprofv3 writes to FOLDER/PASS/HOST/. */
#define MAX_FOLDER_DEPTH 2

struct properties {
	struct run *run;
	struct lines *lines;
	GPtrArray *names;
	int node;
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
	g_autofree char *note = NULL;
	double value;

	if (run_property_is_number(name))
		fault = record_number(record, record->fields[i], &value);
	run_set_property(gpu, name, fault ? "" : record->fields[i]);
	if (!fault)
		return;
	note = g_strdup_printf("%s:%u: %s of GPU %u is '%.40s', %s", properties->lines->path,
			       properties->lines->number, name, gpu->number, record->fields[i],
			       fault);
	g_ptr_array_add(properties->run->notes, g_utf8_make_valid(note, -1));
}

/* sysinfo.csv has one row for all GPUs, agent_info.csv one for each. */
static bool read_values(void *data, const struct record *record, GError **error)
{
	struct properties *properties = data;
	const GPtrArray *gpus = properties->run->gpus;

	if (properties->lines->number > 4 * RUN_MAX_GPUS)
		return lines_error(properties->lines, error, "more than %d lines",
				   4 * RUN_MAX_GPUS);
	for (unsigned int i = 0; i < gpus->len; i++) {
		struct run_gpu *gpu = gpus->pdata[i];

		if (gpu->properties->len ||
		    (properties->node >= 0 &&
		     g_ascii_strtoull(record->fields[properties->node], NULL, 10) != gpu->number))
			continue;
		for (unsigned int j = 0; j < record->count; j++)
			set_property(properties, gpu, record, j);
	}
	return true;
}

bool dump_read_properties(struct run *run, struct lines *lines, GError **error)
{
	static const struct table_reader reader = { is_header, read_names, read_values,
						    "gpu_soc, gpu_arch or Node_Id" };
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	struct properties properties = { run, lines, names, -1 };

	return lines_read_table(lines, &reader, &properties, error);
}

static bool read_properties_in(struct run *run, const char *folder, GError **error)
{
	static const char *const patterns[] = { "sysinfo.csv", "*agent_info.csv" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		g_autoptr(GPtrArray) paths = list_folder(folder, patterns[i], NULL);

		for (unsigned int j = 0; paths && j < paths->len; j++) {
			g_autoptr(Lines) lines = lines_open(paths->pdata[j], error);

			if (!lines || !dump_read_properties(run, lines, error))
				return false;
		}
	}
	return true;
}

static bool read_counts(struct dump *dump, const char *path, GError **error)
{
	g_autoptr(Lines) lines = lines_open(path, error);

	return lines && dump_read_counts(dump, lines, error);
}

/* Omniperf counts each level event in a pass of its own, and names the file after it. */
static bool read_levels(struct dump *dump, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) paths = list_folder(folder, "sq*_level*.csv", error);
	bool ok = paths;

	for (unsigned int i = 0; ok && i < paths->len; i++) {
		g_autofree char *file = g_path_get_basename(paths->pdata[i]);
		g_autofree char *level = g_ascii_strup(file, strlen(file) - strlen(".csv"));

		dump->level = level;
		ok = read_counts(dump, paths->pdata[i], error);
		dump->level = NULL;
	}
	return ok;
}

static bool read_file(struct dump *dump, const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autoptr(Lines) lines = lines_open(path, error);

	if (!lines || !lines_next_content(lines, error))
		return !*error && text_error(error, path, 0, "the file is empty");
	lines->again = true;
	if (lines->text->str[strspn(lines->text->str, " \t")] == '{') {
		dump->run->imported = false;
		return saved_run_read(dump->run, lines, error);
	}
	return dump_read_counts(dump, lines, error) &&
	       (g_ascii_strcasecmp(name, OMNIPERF_COUNTS) || read_levels(dump, folder, error)) &&
	       read_properties_in(dump->run, folder, error);
}

/* Each folder is a pass, and each file in it a process. */
static bool read_passes(struct dump *dump, const char *folder, int depth, int *budget,
			GError **error)
{
	g_autoptr(GPtrArray) files = list_folder(folder, ROCPROFV3_COUNTS, error);
	g_autoptr(GPtrArray) entries = NULL;

	if (!files)
		return false;
	*budget -= files->len + 1;
	if (*budget < 0)
		return text_error(error, folder, 0, "more than %d files and folders",
				  REQUEST_MAX_FILES);
	for (dump->process = 0; dump->process < files->len; dump->process++)
		if (!read_counts(dump, files->pdata[dump->process], error))
			return false;
	if (files->len) {
		dump->pass++;
		return read_properties_in(dump->run, folder, error);
	}

	entries = depth < MAX_FOLDER_DEPTH ? list_folder(folder, "*", error) : NULL;
	for (unsigned int i = 0; entries && i < entries->len; i++)
		if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR) &&
		    !read_passes(dump, entries->pdata[i], depth + 1, budget, error))
			return false;
	return !*error;
}

static bool read_folder(struct dump *dump, const char *folder, GError **error)
{
	/* The last two are for a folder with a single file of the kind, whatever its name. */
	static const char *const patterns[] = { OMNIPERF_COUNTS, SAVED_RUN, ROCPROFV3_COUNTS,
						"results.csv",	 "*.csv",   "*.json*" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		g_autoptr(GPtrArray) paths = NULL;
		int budget = REQUEST_MAX_FILES;

		if (!strcmp(patterns[i], ROCPROFV3_COUNTS)) {
			if (!read_passes(dump, folder, 0, &budget, error) || dump->pass)
				return !*error;
			continue;
		}
		paths = list_folder(folder, patterns[i], error);
		if (!paths)
			return false;
		if (paths->len == 1)
			return read_file(dump, paths->pdata[0], error);
	}
	return text_error(error, folder, 0,
			  "has no " OMNIPERF_COUNTS ", " ROCPROFV3_COUNTS " or " SAVED_RUN
			  "; name the file to read");
}

static bool read_path(struct dump *dump, const char *path, GError **error)
{
	const struct run_filter *filter = dump->filter;
	bool filtered = filter->kernels || filter->first || filter->end;

	if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(dump, path, error))
		return false;
	if (filtered && !dump->run->imported)
		return text_error(
			error, path, 0,
			"a saved run counts whole GPUs, and has no dispatches to pick from");
	return dump->run->gpus->len ||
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
	return run;
}
