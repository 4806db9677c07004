// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A dump's CSV files. The input is read as each of them, and twice, as passes are. */
#include "reports.h"

static bool read_counts(struct dump *dump, const char *path)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Lines) lines = lines_open(path, &error);
	bool ok = lines && dump_read_counts(dump, lines_read_table, lines, &error);

	g_assert(ok == !error);
	return ok;
}

static bool read_properties(struct dump *dump, const char *path)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Lines) lines = lines_open(path, &error);

	return lines && dump_read_properties(dump, lines_read_table, lines, &error);
}

static bool read_roofs(struct dump *dump, const char *path)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Lines) lines = lines_open(path, &error);

	return lines && dump_read_roofs(dump, lines, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct run_filter everything;
	const char *path = file_of(data, size);
	struct run *run = run_new(NULL);
	struct dump dump;
	bool ok;

	dump_init(&dump, run, &everything);
	if (read_counts(&dump, path)) {
		dump.level = size % 2 ? "SQ_LEVEL_WAVES" : NULL;
		ok = read_counts(&dump, path) &&
		     read_properties(&dump, FIXTURES "dump/sysinfo.csv");
	} else {
		/* Not counts, so perhaps properties or roofs. */
		dump_clear(&dump);
		run_free(run);
		run = run_new(NULL);
		dump_init(&dump, run, &everything);
		ok = read_counts(&dump, FIXTURES "dump/pmc_perf.csv") &&
		     (read_properties(&dump, path) ||
		      (read_properties(&dump, FIXTURES "dump/sysinfo.csv") &&
		       read_roofs(&dump, path)));
	}
	if (ok)
		report_all_ways(sample_request(), run, size);
	dump_clear(&dump);
	run_free(run);
	return 0;
}
