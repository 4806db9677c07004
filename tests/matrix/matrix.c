// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Prints the manual's support matrix. The catalog gives its rows, and test results its cells. */
#include <catalog/formula.h>
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <util/util.h>

#include "evidence.h"

#define CELL_WIDTH 7

/* Gives what a chip has in a row, or NULL if it lacks the thing. */
typedef char *cell_maker(const struct catalog *catalog, const char *row);

static GPtrArray *catalogs;

static const char *chip_of(const struct catalog *catalog)
{
	return catalog_chip(catalog)->name;
}

static char *mark(enum verdict verdict, const char *passed)
{
	return g_strdup(verdict == PASSED ? passed : verdict == FAILED ? "FAIL" : "?");
}

static const struct catalog_entry *entry_named(const struct catalog *catalog, const char *name)
{
	struct catalog_match match;

	if (!catalog_lookup(catalog, name, &match, NULL) || strcmp(match.entry->name, name))
		return NULL;
	return match.entry;
}

static enum verdict event_verdict(const struct catalog *catalog, const struct catalog_entry *event)
{
	if (evidence(chip_of(catalog), "sweep", event->block->name) == FAILED)
		return FAILED;
	return evidence(chip_of(catalog), "event", event->name);
}

static enum verdict metric_verdict(const struct catalog *catalog,
				   const struct catalog_entry *metric)
{
	g_autoptr(Formula) formula = formula_new(catalog, metric->name, NULL);
	g_autoptr(GArray) counters = formula_counters(formula, &(struct formula_gpu){}, NULL);
	/* One that needs no counter, such as CU_NUM, needs the GPU's units to be known. */
	enum verdict all = evidence(chip_of(catalog), "event", NULL) ? PASSED : UNTESTED;

	for (unsigned int i = 0; i < counters->len && all != FAILED; i++) {
		const struct catalog_entry *event =
			g_array_index(counters, struct formula_counter, i).event;

		if (event_verdict(catalog, event) != PASSED)
			all = event_verdict(catalog, event);
	}
	return all;
}

static enum verdict entry_verdict(const struct catalog *catalog, const struct catalog_entry *entry)
{
	return entry->formula ? metric_verdict(catalog, entry) : event_verdict(catalog, entry);
}

static char *event_cell(const struct catalog *catalog, const char *name)
{
	const struct catalog_entry *entry = entry_named(catalog, name);
	g_autofree char *id = NULL;

	if (!entry || entry->formula)
		return NULL;
	id = g_strdup_printf("%u", entry->id);
	return mark(event_verdict(catalog, entry), id);
}

static char *metric_cell(const struct catalog *catalog, const char *name)
{
	const struct catalog_entry *entry = entry_named(catalog, name);

	return entry && entry->formula ? mark(metric_verdict(catalog, entry), "yes") : NULL;
}

static char *block_cell(const struct catalog *catalog, const char *name)
{
	enum verdict queue = evidence(chip_of(catalog), "queue", name);
	enum verdict debugfs = evidence(chip_of(catalog), "debugfs", name);

	if (!catalog_find_block(catalog_chip(catalog), name))
		return NULL;
	return mark(MAX(queue, debugfs), queue && debugfs ? "both" : queue ? "queue" : "debugfs");
}

/* "PASSED/ALL", of the events or of the metrics. */
static char *tally(const struct catalog *catalog, bool metrics)
{
	const GPtrArray *entries = catalog_entries(catalog);
	unsigned int passed = 0, all = 0;

	for (unsigned int i = 0; i < entries->len; i++) {
		const struct catalog_entry *entry = entries->pdata[i];

		if (!!entry->formula != metrics)
			continue;
		all++;
		passed += entry_verdict(catalog, entry) == PASSED;
	}
	return g_strdup_printf("%u/%u", passed, all);
}

static bool has_queues(const struct amdgpu_perf_chip *chip)
{
	return !g_str_has_prefix(chip->name, "gfx8");
}

static bool has_partitions(const struct amdgpu_perf_chip *chip)
{
	return chip->xccs > 1;
}

static bool has_shader_arrays(const struct amdgpu_perf_chip *chip)
{
	return chip->sas > 1;
}

static const struct summary_row {
	const char *title;
	const char *topic;
	const char *subject;
	bool (*applies)(const struct amdgpu_perf_chip *chip);
} summary[] = {
	{ "AMD's traces", .topic = "trace" },
	{ "Published ids", .topic = "ids" },
	{ "Queue route", "queue", NULL, has_queues },
	{ "Debugfs route", .topic = "debugfs" },
	{ "SPX", "partition", "SPX", has_partitions },
	{ "DPX", "partition", "DPX", has_partitions },
	{ "QPX", "partition", "QPX", has_partitions },
	{ "CPX", "partition", "CPX", has_partitions },
	{ "Stable power state", "power", NULL, has_shader_arrays },
	{ .title = "Events" },
	{ .title = "Metrics" },
};

static char *summary_cell(const struct catalog *catalog, const char *title)
{
	const struct summary_row *row = summary;

	while (strcmp(row->title, title))
		row++;
	if (!row->topic)
		return tally(catalog, !strcmp(title, "Metrics"));
	if (row->applies && !row->applies(catalog_chip(catalog)))
		return NULL;
	return mark(evidence(chip_of(catalog), row->topic, row->subject), "yes");
}

static char *chip_cell(const struct catalog *catalog, const char *row __maybe_unused)
{
	return g_strdup(chip_of(catalog));
}

static char *rule_cell(const struct catalog *catalog __maybe_unused, const char *row __maybe_unused)
{
	return g_strnfill(CELL_WIDTH, '=');
}

static void print_row(const char *name, int width, cell_maker *make)
{
	g_autoptr(GString) line = g_string_new(NULL);

	g_string_printf(line, "%-*s", width, name);
	for (unsigned int i = 0; i < catalogs->len; i++) {
		g_autofree char *cell = make(catalogs->pdata[i], name);

		g_string_append_printf(line, " %-*s", CELL_WIDTH, cell ?: "");
	}
	puts(g_strchomp(line->str));
}

static void print_table(const char *title, const GPtrArray *rows, cell_maker *make)
{
	size_t width = strlen(title);
	g_autofree char *rule = NULL;

	for (unsigned int i = 0; i < rows->len; i++)
		width = MAX(width, strlen(rows->pdata[i]));
	rule = g_strnfill(width, '=');
	print_row(rule, width, rule_cell);
	print_row(title, width, chip_cell);
	print_row(rule, width, rule_cell);
	for (unsigned int i = 0; i < rows->len; i++)
		print_row(rows->pdata[i], width, make);
	print_row(rule, width, rule_cell);
}

static void add_row(GPtrArray *rows, const char *name)
{
	if (!g_ptr_array_find_with_equal_func(rows, name, g_str_equal, NULL))
		g_ptr_array_add(rows, (char *)name);
}

static int by_name(const void *a, const void *b)
{
	return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

static void list_rows(GPtrArray *blocks, GPtrArray *events, GPtrArray *metrics)
{
	for (unsigned int n = 0; n < catalogs->len; n++) {
		const struct amdgpu_perf_chip *chip = catalog_chip(catalogs->pdata[n]);
		const GPtrArray *entries = catalog_entries(catalogs->pdata[n]);

		for (unsigned int i = 0; i < chip->nr_blocks; i++)
			add_row(blocks, chip->blocks[i].name);
		for (unsigned int i = 0; i < entries->len; i++) {
			const struct catalog_entry *entry = entries->pdata[i];

			add_row(entry->formula ? metrics : events, entry->name);
		}
	}
	g_ptr_array_sort(events, by_name);
	g_ptr_array_sort(metrics, by_name);
}

static const char summary_text[] =
	".. SPDX-License-"
	"Identifier: GPL-2.0-only OR MIT\n"
	".. Written by \"make matrix\" from test results. Do not edit.\n"
	"\n"
	"==============\n"
	"Support matrix\n"
	"==============\n"
	"\n"
	"**No chip has been tested on silicon.** The first row below rests on AMD's\n"
	"traces, and everything else on the emulated GPU under the stock amdgpu.\n"
	"``make test-all matrix`` makes this page. A cell is empty where the chip lacks\n"
	"the thing, ``?`` where no test has run, and ``FAIL`` where one has failed.\n"
	":doc:`chips` says which product is which chip.\n"
	"\n"
	"Summary\n"
	"=======\n"
	"\n"
	"\"AMD's traces\" means that the module writes what aqlprofile writes, but for the\n"
	"differences in :doc:`../dev/sequences`; gfx803's traces are from Mesa. The\n"
	"last two rows sum up the tables below.\n";

static const char blocks_text[] =
	"\nBlocks\n======\n\n"
	"The routes by which each counter of the block counted exactly, on single\n"
	"instances and on all. By debugfs, the TA, TD and TCP of gfx942 and gfx950 were\n"
	"tested only with one counter, on single instances.\n";

static const char events_text[] = "\nEvents\n======\n\n"
				  "The id under which the event counted a random load exactly.\n";

static const char metrics_text[] =
	"\nMetrics\n=======\n\n"
	"Whether every event that the metric needs counted exactly. :doc:`metrics` tells\n"
	"how the formulas relate to AMD's.\n";

int main(int argc, char **argv)
{
	g_autoptr(GPtrArray) topics = g_ptr_array_new(), blocks = g_ptr_array_new();
	g_autoptr(GPtrArray) events = g_ptr_array_new(), metrics = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	if (argc < 2)
		errx(2, "usage: matrix RESULTS.tsv...");
	for (int i = 1; i < argc; i++)
		if (!evidence_read(argv[i], &error))
			errx(1, "%s", error->message);

	catalogs = g_ptr_array_new();
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++)
		g_ptr_array_add(catalogs, catalog_new(chip));
	for (size_t i = 0; i < ARRAY_SIZE(summary); i++)
		add_row(topics, summary[i].title);
	list_rows(blocks, events, metrics);

	puts(summary_text);
	print_table("Chip", topics, summary_cell);
	puts(blocks_text);
	print_table("Block", blocks, block_cell);
	puts(events_text);
	print_table("Event", events, event_cell);
	puts(metrics_text);
	print_table("Metric", metrics, metric_cell);
	if (fflush(stdout))
		err(1, "standard output");
	return 0;
}
