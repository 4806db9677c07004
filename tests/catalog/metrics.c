// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Compares perf's metrics with the catalog's evaluator, on a machine whose GPUs
 * are all of one chip.
 *
 *   test-metrics plan
 *	Prints lines "SECONDS METRICS LOAD": every metric is in one, and their
 *	events fit the counters together if SECONDS is 0. The COUNTs of LOAD are
 *	left for the caller to add.
 *   test-metrics check METRICS <JSON
 *	Evaluates those on the counts in the output of perf stat -j, and prints
 *	each whose value there is another.
 */
#include <catalog/definitions.h>
#include <catalog/expr.h>
#include <counting/gpu.h>
#include <err.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static GPtrArray *gpus;
static Catalog *catalog;
/* What perf printed, as text, by the name of the event or metric. */
static GHashTable *printed;

static void layout(void *data, const struct amdgpu_perf_block *block, struct formula_layout *out)
{
	const struct pmu *pmu = gpu_pmu(data, block->name);

	out->shape = pmu->shape;
	memcpy(out->live, pmu->live, pmu->size);
}

struct batch {
	GString *metrics;
	/* "BLOCK:ID" */
	GHashTable *events;
	unsigned int slots[AMDGPU_PERF_MAX_BLOCKS];
	bool overfull;
};

/* Adds the metric if it fits, or if it is the first. */
static bool add_metric(struct batch *batch, const char *name, const GArray *counters)
{
	g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
	struct batch grown = *batch;
	GHashTableIter iter;
	void *event;

	for (unsigned int i = 0; i < counters->len; i++) {
		const struct formula_counter *counter = &g_array_index(counters, typeof(*counter), i);
		const struct amdgpu_perf_block *block = counter->event->block;
		g_autofree char *key = g_strdup_printf("%s:%u", block->name, counter->event->id);
		unsigned int *slots = &grown.slots[block - catalog_chip(catalog)->blocks];

		if (!g_hash_table_contains(batch->events, key) &&
		    g_hash_table_add(added, (char *)g_intern_string(key)))
			*slots += 1 + counter->accum;
		grown.overfull |= *slots > block->nr_slots;
	}
	if (grown.overfull && batch->metrics->len)
		return false;
	*batch = grown;
	g_string_append_printf(batch->metrics, "%s%s", batch->metrics->len ? "," : "", name);
	for (g_hash_table_iter_init(&iter, added); g_hash_table_iter_next(&iter, &event, NULL);)
		g_hash_table_add(batch->events, event);
	return true;
}

static int plan(void)
{
	g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(struct batch));
	const GPtrArray *entries = catalog_entries(catalog);

	for (unsigned int i = 0; i < entries->len; i++) {
		const struct catalog_entry *entry = entries->pdata[i];
		g_autoptr(Formula) formula = formula_new(catalog, entry->name, NULL);
		g_autoptr(GArray) counters = NULL;

		/* perf has only one of two names that differ in case: not the synonym. */
		if (!entry->formula || (expr_is_name(entry->formula) &&
					catalog_get_any_case(catalog, entry->name)->next))
			continue;
		counters = formula_counters(formula, &(struct formula_gpu){}, NULL);
		for (unsigned int j = 0;; j++) {
			if (j == batches->len)
				g_array_append_vals(batches, &(struct batch){
					.metrics = g_string_new(NULL),
					.events = g_hash_table_new(g_str_hash, g_str_equal),
				}, 1);
			if (add_metric(&g_array_index(batches, struct batch, j), entry->name, counters))
				break;
		}
	}
	for (unsigned int i = 0; i < batches->len; i++) {
		const struct batch *batch = &g_array_index(batches, struct batch, i);
		g_autofree void **events = g_hash_table_get_keys_as_array(batch->events, NULL);
		g_autofree char *load = g_strjoinv(" ", (char **)events);

		printf("%d %s %s\n", batch->overfull ? 2 : 0, batch->metrics->str, load);
	}
	return 0;
}

static double printed_value(const char *name)
{
	const char *text = g_hash_table_lookup(printed, name);
	char *end;
	double value = strtod(text ?: "", &end);

	return text && end != text ? value : NAN;
}

/* What perf printed as a sum over the GPUs is given to the first. */
static bool count(void *data, const struct formula_counter *counter, double *value, GError **error)
{
	static const char *const flags[] = { [FORMULA_SUM] = "",
					     [FORMULA_MAX] = ",max",
					     [FORMULA_MIN] = ",min" };
	const struct gpu *gpu = data;
	g_autofree char *pmu = catalog_pmu_name(counter->event->block);
	g_autofree char *terms = g_strconcat(counter->event->name, flags[counter->reduction], NULL);
	g_autofree char *own = g_strdup_printf("%s_%u/%s/", pmu, gpu->number, terms);
	g_autofree char *all = g_strdup_printf("%s/%s/", pmu, terms);

	*value = printed_value(own);
	if (isnan(*value))
		*value = gpu == gpus->pdata[0] ? printed_value(all) : 0;
	return !isnan(*value) || expr_error(error, "perf printed no count of %s", all);
}

static void remember(const char *name, const char *value)
{
	if (name && value && *value)
		g_hash_table_insert(printed, g_strdup(name), g_strdup(value));
}

static void read_perf_output(void)
{
	char line[4096];

	printed = g_hash_table_new(g_str_hash, g_str_equal);
	while (fgets(line, sizeof(line), stdin)) {
		json_t *row = json_loads(line, 0, NULL);
		const char *label = json_string_value(json_object_get(row, "metric-unit"));

		remember(json_string_value(json_object_get(row, "event")),
			 json_string_value(json_object_get(row, "counter-value")));
		/* The label is the unit and the name. */
		remember(label && strchr(label, ' ') ? strrchr(label, ' ') + 1 : label,
			 json_string_value(json_object_get(row, "metric-value")));
		json_decref(row);
	}
}

static int check(const char *list)
{
	g_autofree struct formula_gpu *sources = g_new(struct formula_gpu, gpus->len);
	g_auto(GStrv) names = g_strsplit(list, ",", -1);
	int wrong = 0;

	read_perf_output();
	for (unsigned int i = 0; i < gpus->len; i++)
		sources[i] = (struct formula_gpu){ layout, count, gpus->pdata[i],
						   printed_value("duration_time") / 1e9 };
	for (char **name = names; *name; name++) {
		g_autoptr(Formula) formula = formula_new(catalog, *name, NULL);
		double got = printed_value(*name), expected;
		g_autoptr(GError) error = NULL;

		/* perf prints six decimals. */
		if (!formula_eval(formula, sources, gpus->len, &expected, &error))
			printf("%s: %s\n", *name, error->message);
		else if (!(fabs(got - expected) <= 6e-7 + 1e-12 * fabs(expected)))
			printf("%s: perf has %f, the evaluator %f\n", *name, got, expected);
		else
			continue;
		wrong = 1;
	}
	return wrong;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;

	gpus = gpus_find(&error);
	if (!gpus)
		errx(1, "%s", error->message);
	catalog = catalog_new(((struct gpu *)gpus->pdata[0])->chip);
	if (argc == 2 && !strcmp(argv[1], "plan"))
		return plan();
	if (argc == 3 && !strcmp(argv[1], "check"))
		return check(argv[2]);
	errx(2, "usage: test-metrics plan | test-metrics check METRICS");
}
