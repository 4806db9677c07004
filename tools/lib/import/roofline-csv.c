// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reads the peaks that Omniperf or rocprofiler-compute measured: a row for each device. */
#include <math.h>
#include <string.h>

#include "dump.h"
#include "readers.h"

#define MAX_COLUMNS 512

/* @peaks has, for each row, the device's number and then a peak or NaN for each of @names. */
struct table {
	struct lines *lines;
	GPtrArray *names;
	int device;
	GArray *peaks;
};

/* The others are the bounds of a confidence interval, such as HBMBwLow. */
static bool is_peak(const char *name)
{
	return g_regex_match_simple("^\\w{1,32}(Bw|ops|F6F4)\\z", name,
				    G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_header(const struct record *record)
{
	for (unsigned int i = 0; i < record->count; i++)
		if (is_peak(record->fields[i]) && g_ascii_isalpha(*record->fields[i]) &&
		    record->count > 1)
			return true;
	return false;
}

static bool read_header(void *data, const struct record *record, GError **error)
{
	struct table *table = data;

	if (record->count > MAX_COLUMNS)
		return lines_error(table->lines, error, "more than %d columns", MAX_COLUMNS);
	for (unsigned int i = 0; i < record->count; i++) {
		const char *name = record->fields[i];

		for_each_item(const char, earlier, table->names)
			if (is_peak(name) && !g_ascii_strcasecmp(name, earlier))
				return lines_error(table->lines, error, "%s stands twice", name);
		if (!g_ascii_strncasecmp(name, "dev", strlen("dev")) && table->device < 0)
			table->device = i;
		g_ptr_array_add(table->names, g_strdup(name));
	}
	return true;
}

static unsigned int nr_rows(const struct table *table)
{
	return table->peaks->len / (table->names->len + 1);
}

static bool read_row(void *data, const struct record *record, GError **error)
{
	struct table *table = data;
	double number = nr_rows(table);

	if (nr_rows(table) == RUN_MAX_GPUS)
		return lines_error(table->lines, error, "more than %d devices", RUN_MAX_GPUS);
	if (table->device >= 0 &&
	    (record_number(record, record->fields[table->device], &number) || !(number >= 0)))
		return lines_error(table->lines, error, "the device '%.40s' is not a number",
				   record->fields[table->device]);
	g_array_append_val(table->peaks, number);
	for (unsigned int i = 0; i < record->count; i++) {
		const char *name = table->names->pdata[i], *fault = NULL;

		number = NAN;
		if (is_peak(name))
			fault = record_number(record, record->fields[i], &number);
		if (fault || number < 0)
			return lines_error(table->lines, error, "%s is '%.40s', %s", name,
					   record->fields[i], fault ?: "below 0");
		g_array_append_val(table->peaks, number);
	}
	return true;
}

/* A benchmark that was skipped leaves zeros. */
static bool has_peak(const struct table *table, const double *row)
{
	for (unsigned int i = 0; i < table->names->len; i++)
		if (row[i + 1] > 0)
			return true;
	return false;
}

/* Dumps number GPUs in several ways, so one without a row takes the first, as Omniperf does. */
static const double *row_of(const struct table *table, const struct run_gpu *gpu)
{
	const double *found = NULL;

	for (unsigned int i = 0; i < nr_rows(table); i++) {
		const double *row = &g_array_index(table->peaks, double,
						   i *(table->names->len + 1));

		if (has_peak(table, row) && (!found || *row == gpu->number))
			found = row;
	}
	return found;
}

static void set_peaks(const struct table *table, const double *row, struct run_gpu *gpu)
{
	g_autofree char *source = g_strdup_printf("roofline.csv, device %.0f", *row);

	run_set_property(gpu, RUN_MEASURED_IN, source);
	for (unsigned int i = 0; i < table->names->len; i++) {
		g_autofree char *name = g_strconcat(table->names->pdata[i], RUN_MEASURED_PEAK,
						    NULL);
		char text[G_ASCII_DTOSTR_BUF_SIZE];

		if (row[i + 1] > 0)
			run_set_property(gpu, name,
					 g_ascii_formatd(text, sizeof(text), "%.15g", row[i + 1]));
	}
}

bool dump_read_roofs(struct dump *dump, struct lines *lines, GError **error)
{
	static const struct table_reader reader = { is_header, read_header, read_row,
						    "HBMBw or FP32Flops" };
	g_autoptr(GArray) peaks = g_array_new(false, false, sizeof(double));
	g_autoptr(GPtrArray) names = string_list_new();
	struct table table = { lines, names, -1, peaks };

	if (!lines_read_table(lines, &reader, &table, error))
		return false;
	for_each_item(struct run_gpu, gpu, dump->run->gpus) {
		const double *row = row_of(&table, gpu);

		if (!row)
			return text_error(error, lines->path, 0, "has no peak above 0");
		set_peaks(&table, row, gpu);
	}
	return true;
}

/* The counts are good without it, so a bad file is only left out. */
void dump_find_roofs(struct dump *dump, const char *path)
{
	g_autofree char *folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) :
									  g_path_get_dirname(path);
	g_autoptr(GPtrArray) paths = list_folder(folder, "roofline\\.csv(\\.gz)?", NULL);
	g_autoptr(GError) error = NULL;
	g_autoptr(Lines) lines = NULL;

	if (!paths || !paths->len)
		return;
	lines = lines_open(paths->pdata[0], &error);
	if (!lines || !dump_read_roofs(dump, lines, &error))
		add_note(dump->run->notes, "%s; the chip's peaks stand in for this file",
			 error->message);
}
