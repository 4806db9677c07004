// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Gathers what was asked for, chooses the GPUs and plans for each. */
#include <string.h>

#include "job.h"

/* Cuts rocprofv3's ":device=N" off @text, and returns N or ANY_GPU. */
static int take_device(char *text)
{
	static const char qualifier[] = ":device=";
	char *at = strcasestr(text, qualifier);
	guint64 number;

	if (!at || !g_ascii_string_to_unsigned(at + strlen(qualifier), 10, 0, MAX_GPU_NUMBER,
					       &number, NULL))
		return ANY_GPU;
	*at = '\0';
	return number;
}

struct ask *measure_ask(struct measure *measure, const char *text)
{
	struct ask *ask = g_new0(struct ask, 1);
	g_autofree char *name = g_strstrip(g_strdup(text));

	ask->gpu = take_device(name);
	ask->text = run_string(measure->run, name);
	ask->per_instance = measure->options->per_instance;
	g_ptr_array_add(measure->asks, ask);
	return ask;
}

bool measure_ask_list(struct measure *measure, const char *text)
{
	g_auto(GStrv) names = split_names(text);
	unsigned int before = measure->asks->len;
	const struct ask *previous = NULL;

	for (char **name = names; *name; name++) {
		struct ask *ask = **name ? measure_ask(measure, *name) : NULL;

		if (ask && previous) {
			ask->after = previous->text;
			ask->joins = true;
		}
		previous = ask;
	}
	return measure->asks->len > before;
}

static void device_free(void *data)
{
	struct device *device = data;

	g_array_unref(device->inputs);
	presence_free(device->presence);
	plan_free(device->plan);
	gpu_free(device->gpu);
	g_free(device->open_error);
	g_free(device->rivals);
	g_free(device);
}

struct measure *measure_new(const struct measure_options *options)
{
	struct measure *measure = g_new0(struct measure, 1);

	measure->options = options;
	measure->run = run_new(NULL);
	measure->asks = g_ptr_array_new_with_free_func(g_free);
	measure->devices = g_ptr_array_new_with_free_func(device_free);
	measure->pass_ns = g_array_new(false, true, sizeof(uint64_t));
	measure->nr_passes = 1;
	return measure;
}

void measure_free(struct measure *measure)
{
	g_ptr_array_unref(measure->devices);
	g_free(measure->job);
	g_ptr_array_unref(measure->asks);
	g_array_unref(measure->pass_ns);
	run_free(measure->run);
	g_free(measure);
}

static bool has_device(const struct measure *measure, unsigned int number)
{
	for_each_item(const struct device, device, measure->devices)
		if (device->gpu->number == number)
			return true;
	return false;
}

/* The "gpu:" lines of input files choose GPUs unless the command line does. */
static bool is_wanted(const struct measure_options *options, const struct gpu *gpu)
{
	if (!options->input_gpus || options->gpus || options->chip)
		return true;
	for_each_element(const unsigned int, number, options->input_gpus)
		if (*number == gpu->number)
			return true;
	return false;
}

static int by_name_then_gpu(const void *first, const void *second, void *ranks)
{
	const struct item *a = *(struct item *const *)first, *b = *(struct item *const *)second;
	int rank_a = GPOINTER_TO_INT(g_hash_table_lookup(ranks, a));
	int rank_b = GPOINTER_TO_INT(g_hash_table_lookup(ranks, b));

	/* The sort is stable, and so keeps the order of the GPUs. */
	return rank_a - rank_b ?: a->instance - b->instance;
}

/* A name ranks by where it first appears, on any GPU. */
static void order_items(struct run *run)
{
	g_autoptr(GHashTable) firsts = string_set_new();
	g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);

	g_ptr_array_set_size(run->items, 0);
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		for_each_item(struct item, item, gpu->items) {
			char *key = g_strconcat(item->stem, "\n", item->of, NULL);
			void *rank = g_hash_table_lookup(firsts, key) ?:
					     GINT_TO_POINTER(g_hash_table_size(firsts) + 1);

			g_hash_table_insert(firsts, key, rank);
			g_hash_table_insert(ranks, item, rank);
			g_ptr_array_add(run->items, item);
		}
	}
	g_ptr_array_sort_with_data(run->items, by_name_then_gpu, ranks);
}

static bool count_waves_in_every_pass(struct device *device, GError **error)
{
	g_autoptr(Formula) formula = formula_new(device->results->catalog, WAVES_EVENT, error);
	g_autoptr(GArray) counters = formula ? run_counters(device->results, formula, error) : NULL;

	if (!counters)
		return false;
	if (counters->len != 1)
		return set_error(error, "the definitions must leave " WAVES_EVENT " an event");
	device->plan->common = spec_of(device->gpu, (struct formula_counter *)counters->data);
	return true;
}

static bool solve(struct device *device, GError **error)
{
	const struct measure_options *options = device->measure->options;
	g_autofree char *yield = pmu_read_file(device->gpu->pmus, "format/yield", NULL);
	struct plan *plan = device->plan;

	plan->pinned = options->by_dispatch;
	/* After an upgrade, the module that is loaded may not have the term yet. */
	plan->terms = options->gives_way && yield ? AMDGPU_PERF_CONFIG_YIELD : 0;
	plan_solve(plan, options->replay);
	if (!options->by_dispatch && !(options->replay && plan->nr_passes > 1))
		return true;
	if (!count_waves_in_every_pass(device, error))
		return false;
	plan_solve(plan, true);
	return true;
}

/* Takes @gpu. */
static bool add_device(struct measure *measure, struct gpu *gpu, GError **error)
{
	struct device *device = g_new0(struct device, 1);
	bool done;

	device->measure = measure;
	device->gpu = gpu;
	device->results = run_add_gpu(measure->run, gpu);
	device->plan = plan_new(gpu);
	device->presence = presence_new();
	device->inputs = g_array_new(false, false, sizeof(struct input));
	g_ptr_array_add(measure->devices, device);
	done = run_load_catalog(device->results, measure->options->definitions, measure->run->notes,
				error) &&
	       device_resolve(device, error) && solve(device, error);
	if (measure->options->replay)
		measure->nr_passes = MAX(measure->nr_passes, device->plan->nr_passes);
	return done;
}

bool measure_add_gpus(struct measure *measure, GError **error)
{
	const struct measure_options *options = measure->options;
	/* Which GPUs the command uses is known only when it has run. */
	char **lists = options->has_command && gpus_are_job(options->gpus) ? NULL : options->gpus;
	g_autoptr(GPtrArray) gpus = gpus_select(lists, options->chip, error);
	bool done = gpus;

	while (done && gpus->len) {
		struct gpu *gpu = g_ptr_array_steal_index(gpus, 0);

		if (has_device(measure, gpu->number) || !is_wanted(options, gpu))
			gpu_free(gpu);
		else
			done = add_device(measure, gpu, error);
	}
	order_items(measure->run);
	return done;
}

void measure_remove_device(struct measure *measure, unsigned int index)
{
	struct run_gpu *results = ((struct device *)measure->devices->pdata[index])->results;

	g_ptr_array_remove_index(measure->devices, index);
	g_ptr_array_remove(measure->run->gpus, results);
	order_items(measure->run);
}

static bool check_asks(struct measure *measure, GError **error)
{
	bool chosen = measure->options->chip || measure->options->gpus;

	for_each_item(const struct ask, ask, measure->asks) {
		if (ask->resolved)
			continue;
		if (!ask->optional && ask->error)
			return set_error(error, "%s", ask->error);
		if (!ask->optional)
			return set_error(error, "%s is on no GPU of this measurement%s", ask->text,
					 chosen ? "; name its GPU with --gpu" : "");
		if (ask->where && ask->error)
			add_note(measure->run->notes, "%s: %s", ask->where, ask->error);
		else if (ask->where)
			add_note(measure->run->notes, "%s: %s is for GPU %d, which is not measured",
				 ask->where, ask->text, ask->gpu);
	}
	return true;
}

bool measure_plan(struct measure *measure, GError **error)
{
	const struct measure_options *options = measure->options;
	GPtrArray *notes = measure->run->notes;

	if (!measure_add_gpus(measure, error))
		return false;
	if (options->input_gpus && (options->gpus || options->chip))
		add_note(notes, "the gpu: line of the input gives way to %s",
			 options->gpus ? "--gpu" : "--chip");
	else if (options->input_gpus)
		for_each_element(const unsigned int, number, options->input_gpus)
			if (!has_device(measure, *number))
				add_note(notes, "a gpu: line names GPU %u, which is not here",
					 *number);
	if (measure->devices->len && !check_asks(measure, error))
		return false;
	for_each_item(const struct device, device, measure->devices)
		if (device->plan->groups->len)
			return true;
	return set_error(error, "there is nothing to count");
}
