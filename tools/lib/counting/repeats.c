// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Repeats a measurement: each run's values are kept, and the readings become their mean. */
#include <math.h>

#include "measure.h"

/* Of one counter over the runs so far. If one run had no reading, the mean has none. */
struct reading_sum {
	long double count;
	long double enabled;
	long double running;
	bool has_gap;
	int sync_error;
};

/**
 * struct repeats - the runs that have been kept
 * @nr_runs: how many
 * @sums: the struct reading_sum of each struct counter
 * @pass_ns: the sum of each pass's lengths
 */
struct repeats {
	unsigned int nr_runs;
	GHashTable *sums;
	GArray *pass_ns;
};

#define for_each_counter(counter, measure)                                     \
	for_each_item(const struct device, device, (measure)->devices)         \
		for_each_item(const struct group, group, device->plan->groups) \
			for_each_item(struct counter, counter, group->counters)

static struct repeats *repeats_of(struct measure *measure)
{
	if (!measure->repeats) {
		measure->repeats = g_new0(struct repeats, 1);
		measure->repeats->sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		measure->repeats->pass_ns = g_array_new(false, true, sizeof(uint64_t));
		g_array_set_size(measure->repeats->pass_ns, measure->pass_ns->len);
	}
	return measure->repeats;
}

static void add_reading(struct repeats *repeats, struct counter *counter)
{
	struct reading_sum *sum = g_hash_table_lookup(repeats->sums, counter);

	if (!sum) {
		sum = g_new0(struct reading_sum, 1);
		g_hash_table_insert(repeats->sums, counter, sum);
	}
	sum->count += counter->total.count;
	sum->enabled += counter->total.enabled;
	sum->running += counter->total.running;
	sum->has_gap |= !counter->total.enabled;
	sum->sync_error = sum->sync_error ?: counter->sync_error;
}

void measure_keep_run(struct measure *measure)
{
	struct repeats *repeats = repeats_of(measure);

	repeats->nr_runs++;
	for_each_item(struct run_gpu, gpu, measure->run->gpus)
		frame_append(gpu->repeats, gpu->counts);
	for_each_item(struct item, item, measure->run->items) {
		const struct value *value = &item->values[PERIOD_WHOLE];
		double number = value->reason ? NAN : value->number;

		item->repeats = item->repeats ?: g_array_new(false, false, sizeof(double));
		g_array_append_val(item->repeats, number);
	}
	for (unsigned int pass = 0; pass < repeats->pass_ns->len; pass++)
		g_array_index(repeats->pass_ns, uint64_t, pass) += g_array_index(measure->pass_ns,
										 uint64_t, pass);
	for_each_counter(counter, measure) {
		add_reading(repeats, counter);
		counter->total = (struct reading){};
		counter->sync_error = 0;
	}
	g_array_set_size(measure->pass_ns, 0);
	measure->started_ns = 0;
}

void measure_take_mean(struct measure *measure)
{
	g_autofree struct repeats *repeats = g_steal_pointer(&measure->repeats);
	unsigned int runs = repeats->nr_runs;

	for_each_counter(counter, measure) {
		const struct reading_sum *sum = g_hash_table_lookup(repeats->sums, counter);

		counter->sync_error = sum->sync_error;
		counter->total = (struct reading){};
		if (!sum->has_gap)
			counter->total = (struct reading){ roundl(sum->count / runs),
							   ceill(sum->enabled / runs),
							   ceill(sum->running / runs) };
	}
	for_each_element(uint64_t, ns, repeats->pass_ns)
		*ns /= runs;
	g_array_unref(measure->pass_ns);
	measure->pass_ns = repeats->pass_ns;
	measure->discarded = NULL;
	g_hash_table_unref(repeats->sums);
}
