// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Compares perf's metrics with the catalog's evaluator.
 *
 *   test-metrics plan
 *	Prints lines "CHIP METRICS". Each metric of each chip in the machine is in
 *	one, and a line's events fit the counters together unless it has one metric.
 *   test-metrics load CHIP METRICS SEED
 *	Prints a script that makes their events happen a random number of times.
 *   test-metrics check CHIP METRICS SEED <JSON
 *	Reads the output of perf stat -j for that script, and prints each metric
 *	whose value is not the evaluator's.
 */
#include <catalog/definitions.h>
#include <catalog/expr.h>
#include <err.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "load.h"

/* How long a load lasts if its events have to take turns. */
#define MULTIPLEXED_SECONDS 3

/* Metrics that are counted in one run. */
struct batch {
	const struct catalog *catalog;
	GPtrArray *names;
	/* A set of struct catalog_entry, one for each id. */
	GHashTable *events;
};

static GPtrArray *gpus;
static unsigned int seed;
/* The lines that perf printed, and whether any has an estimate. */
static json_t *rows;
static bool scaled;

static struct batch *batch_new(const struct catalog *catalog)
{
	struct batch batch = { catalog, g_ptr_array_new(), g_hash_table_new(NULL, NULL) };

	return g_memdup2(&batch, sizeof(batch));
}

static GHashTable *events_of(const struct catalog *catalog, const char *metric)
{
	g_autoptr(Formula) formula = formula_new(catalog, metric, NULL);
	GHashTable *events = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) counters = NULL;

	if (formula)
		counters = formula_counters(formula, &(struct formula_gpu){}, NULL);
	for (unsigned int i = 0; counters && i < counters->len; i++) {
		const struct catalog_entry *event =
			g_array_index(counters, struct formula_counter, i).event;

		g_hash_table_add(events,
				 (void *)catalog_event_by_id(catalog, event->block, event->id));
	}
	return events;
}

static void include(void *event, __attribute__((unused)) void *value, void *events)
{
	g_hash_table_add(events, event);
}

static bool fit(const struct catalog *catalog, GHashTable *events)
{
	g_autofree const struct catalog_entry **all = (void *)g_hash_table_get_keys_as_array(events,
											     NULL);
	unsigned int slots[AMDGPU_PERF_MAX_BLOCKS] = {};

	for (const struct catalog_entry **event = all; *event; event++) {
		unsigned int *used = &slots[(*event)->block - catalog_chip(catalog)->blocks];

		*used += (*event)->kind == CATALOG_LEVEL ? 2 : 1;
		if (*used > (*event)->block->nr_slots)
			return false;
	}
	return true;
}

static bool batch_add(struct batch *batch, const char *metric, bool force)
{
	g_autoptr(GHashTable) events = events_of(batch->catalog, metric);

	g_hash_table_foreach(batch->events, include, events);
	if (!force && !fit(batch->catalog, events))
		return false;
	g_hash_table_foreach(events, include, batch->events);
	g_ptr_array_add(batch->names, (void *)metric);
	return true;
}

static struct batch *batch_of(const struct amdgpu_perf_chip *chip, char **metrics)
{
	struct batch *batch = batch_new(catalog_new(chip));

	for (; *metrics; metrics++)
		batch_add(batch, *metrics, true);
	return batch;
}

static void plan_chip(const struct amdgpu_perf_chip *chip)
{
	const struct catalog *catalog = catalog_new(chip);
	const GPtrArray *entries = catalog_entries(catalog);
	g_autoptr(GPtrArray) batches = g_ptr_array_new();

	for (unsigned int i = 0; i < entries->len; i++) {
		const struct catalog_entry *entry = entries->pdata[i];
		unsigned int j = 0;

		/* perf has only one of two names that differ in case: not the synonym. */
		if (!entry->formula || (expr_is_name(entry->formula) &&
					catalog_get_any_case(catalog, entry->name)->next))
			continue;
		while (j < batches->len && !batch_add(batches->pdata[j], entry->name, false))
			j++;
		if (j == batches->len) {
			g_ptr_array_add(batches, batch_new(catalog));
			batch_add(batches->pdata[j], entry->name, true);
		}
	}
	for (unsigned int i = 0; i < batches->len; i++) {
		const struct batch *batch = batches->pdata[i];
		g_autofree char *list = NULL;

		g_ptr_array_add(batch->names, NULL);
		list = g_strjoinv(",", (char **)batch->names->pdata);
		printf("%s %s\n", chip->name, list);
	}
}

static void plan(void)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gpu *gpu = gpus->pdata[i];

		if (g_hash_table_add(seen, (void *)gpu->chip))
			plan_chip(gpu->chip);
	}
}

/* Other chips get a load too, which must stay out of the result, unless counts are estimates. */
static void print_load(const struct amdgpu_perf_chip *chip, char **metrics)
{
	const struct batch *own = batch_of(chip, metrics);
	bool exact = fit(own->catalog, own->events);

	for (unsigned int i = 0; i < gpus->len; i++) {
		const struct gpu *gpu = gpus->pdata[i];
		const struct batch *batch = gpu->chip == chip ? own : batch_of(gpu->chip, metrics);
		g_autofree const struct catalog_entry **events =
			(void *)g_hash_table_get_keys_as_array(batch->events, NULL);

		if (!*events || (!exact && batch != own))
			continue;
		printf("feed %u --seconds %d", gpu->number, exact ? 0 : MULTIPLEXED_SECONDS);
		for (const struct catalog_entry **event = events; *event; event++) {
			const char *block = (*event)->block->name;
			struct load load = load_of(seed, gpu, *event);
			unsigned int first = 0;

			while (!gpu_pmu(gpu, block)->live[first])
				first++;
			printf(" %s:%u=%d %s:%u@%u=%d", block, (*event)->id, load.each, block,
			       (*event)->id, first, load.extra);
		}
		puts(" &");
	}
	puts("wait");
}

static void layout(void *gpu, const struct amdgpu_perf_block *block, struct formula_layout *out)
{
	const struct pmu *pmu = gpu_pmu(gpu, block->name);

	out->shape = pmu->shape;
	memcpy(out->live, pmu->live, pmu->size);
}

static bool loaded_count(void *gpu, const struct formula_counter *counter, double *value,
			 __attribute__((unused)) GError **error)
{
	unsigned int live = gpu_pmu(gpu, counter->event->block->name)->nr_live;

	*value = load_count(load_of(seed, gpu, counter->event), live, counter->reduction);
	return true;
}

static const char *text_of(const json_t *row, const char *key)
{
	return json_string_value(json_object_get(row, key)) ?: "";
}

static double number_of(const json_t *row, const char *key)
{
	char *end;
	double value = strtod(text_of(row, key), &end);

	return end == text_of(row, key) ? NAN : value;
}

/* perf prints a sum over the GPUs, so each is given an equal share. Other chips count 0. */
static bool printed_count(void *data, const struct formula_counter *counter, double *value,
			  GError **error)
{
	const struct gpu *gpu = data;
	g_autofree char *name = g_strdup_printf("/%s%s/", counter->event->name,
						counter->reduction == FORMULA_MAX ? ",max" : "");
	unsigned int peers = 0;
	json_t *row;
	size_t i;

	for (i = 0; i < gpus->len; i++)
		peers += ((struct gpu *)gpus->pdata[i])->chip == gpu->chip;
	*value = 0;
	json_array_foreach(rows, i, row)
		if (g_str_has_suffix(text_of(row, "event"), name) &&
		    number_of(row, "counter-value") > 0)
			*value += number_of(row, "counter-value") / peers;
	return *value > 0 || set_error(error, "perf printed no count of %s", name);
}

/* A label is "UNIT  NAME", and has " [CHIP]" after that if another chip has the metric too. */
static double printed_metric(const char *name, const struct amdgpu_perf_chip *chip)
{
	g_autofree char *plain = g_strdup_printf(" %s", name);
	g_autofree char *marked = g_strdup_printf(" %s [%s]", name, chip->name);
	unsigned int found = 0;
	double value = NAN;
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row) {
		g_autofree char *label = g_strconcat(" ", text_of(row, "metric-unit"), NULL);

		if (g_str_has_suffix(label, plain) || g_str_has_suffix(label, marked)) {
			value = number_of(row, "metric-value");
			found++;
		}
	}
	return found == 1 ? value : NAN;
}

static bool agrees(const struct batch *batch, const char *name, double seconds, GError **error)
{
	const struct amdgpu_perf_chip *chip = catalog_chip(batch->catalog);
	g_autofree struct formula_gpu *sources = g_new(struct formula_gpu, gpus->len);
	g_autoptr(Formula) formula = formula_new(batch->catalog, name, error);
	bool exact = !scaled || fit(batch->catalog, batch->events);
	double got = printed_metric(name, chip), expected;
	unsigned int count = 0;

	for (unsigned int i = 0; i < gpus->len; i++)
		if (((struct gpu *)gpus->pdata[i])->chip == chip)
			sources[count++] =
				(struct formula_gpu){ layout, exact ? loaded_count : printed_count,
						      gpus->pdata[i], seconds };
	if (!formula || !formula_eval(formula, sources, count, &expected, error))
		return false;
	/* perf prints six decimals. */
	return fabs(got - expected) <= 6e-7 + 1e-12 * fabs(expected) ||
	       set_error(error, "perf has %f, the evaluator %f", got, expected);
}

/* Each of perf's groups has a duration_time of its own, and the output does not say whose. */
static bool check_metric(const struct batch *batch, const char *name)
{
	g_autoptr(GError) error = NULL;
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row)
		if (!strcmp(text_of(row, "event"), "duration_time") &&
		    agrees(batch, name, number_of(row, "counter-value") / 1e9, NULL))
			return true;
	if (agrees(batch, name, 0, &error))
		return true;
	printf("%s: %s\n", name, error->message);
	return false;
}

static int check(const struct amdgpu_perf_chip *chip, char **metrics)
{
	const struct batch *batch = batch_of(chip, metrics);
	char line[4096];
	int wrong = 0;

	rows = json_array();
	while (fgets(line, sizeof(line), stdin)) {
		json_t *row = json_loads(line, 0, NULL);
		const json_t *share = json_object_get(row, "pcnt-running");

		scaled |= share && json_number_value(share) < 100;
		json_array_append_new(rows, row);
	}
	for (; *metrics; metrics++)
		wrong |= !check_metric(batch, *metrics);
	return wrong;
}

int main(int argc, char **argv)
{
	const struct amdgpu_perf_chip *chip;
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) metrics = NULL;

	gpus = gpus_find(&error);
	if (!gpus)
		errx(1, "%s", error->message);
	if (argc == 2 && !strcmp(argv[1], "plan")) {
		plan();
		return 0;
	}
	if (argc != 5 || (strcmp(argv[1], "load") && strcmp(argv[1], "check")))
		errx(2, "usage: test-metrics plan | test-metrics load|check CHIP METRICS SEED");
	chip = catalog_find_chip(argv[2], &error);
	if (!chip)
		errx(2, "%s", error->message);
	metrics = g_strsplit(argv[3], ",", -1);
	seed = atoi(argv[4]);
	if (!strcmp(argv[1], "check"))
		return check(chip, metrics);
	print_load(chip, metrics);
	return 0;
}
