// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <math.h>
#include <string.h>

#include "noise.h"

/* Launch sizes that were counted at least twice must make up this much of a result. */
#define LEAST_SHARE 0.9

/* The rows of one kernel and launch size. @squares is the sum of squared distances from @mean. */
struct sample {
	double key[3];
	double nr_rows;
	double nr_values;
	double mean;
	double squares;
};

static guint hash_sample(const void *data)
{
	const double *key = data;

	return (g_double_hash(key) * 31 + g_double_hash(key + 1)) * 31 + g_double_hash(key + 2);
}

static gboolean same_sample(const void *first, const void *second)
{
	return !memcmp(first, second, sizeof(((struct sample *)NULL)->key));
}

/* @samples owns them, in the order of the rows. */
static void take_samples(const struct frame *frame, const double *numbers, GPtrArray *samples)
{
	const struct column *keys[] = { frame->label_ids[LABEL_KERNEL],
					frame_find(frame, "Grid_Size", NULL, NULL),
					frame_find(frame, "Workgroup_Size", NULL, NULL) };
	g_autoptr(GHashTable) by_key = g_hash_table_new(hash_sample, same_sample);

	for (size_t row = 0; row < frame->nr_rows; row++) {
		struct sample wanted = {}, *sample;
		double step;

		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			wanted.key[i] = keys[i] ? fmax(column_get(keys[i], row), 0) : 0;
		sample = g_hash_table_lookup(by_key, &wanted);
		if (!sample) {
			sample = g_memdup2(&wanted, sizeof(wanted));
			g_hash_table_add(by_key, sample);
			g_ptr_array_add(samples, sample);
		}
		sample->nr_rows++;
		if (!isfinite(numbers[row]))
			continue;
		step = numbers[row] - sample->mean;
		sample->mean += step / ++sample->nr_values;
		sample->squares += step * (numbers[row] - sample->mean);
	}
}

static struct noise noise_of(const GPtrArray *samples)
{
	double sum = 0, size = 0, known_size = 0, variance = 0, weights = 0, freedom = 0;

	for_each_item(const struct sample, sample, samples) {
		double part = sample->nr_rows * sample->mean, spare = sample->nr_values - 1, own;

		sum += part;
		size += fabs(part);
		if (spare < 1)
			continue;
		own = pow(sample->nr_rows, 2) * sample->squares / spare / sample->nr_values;
		known_size += fabs(part);
		variance += own;
		weights += own * own / spare;
		freedom += spare;
	}
	if (!freedom || !(known_size >= LEAST_SHARE * size) || !isfinite(weights) ||
	    (variance && !sum))
		return (struct noise){};
	if (!weights)
		return (struct noise){ 0, freedom };
	return (struct noise){ sqrt(variance) / fabs(sum), variance * variance / weights };
}

/* The spread of the rows says little about their largest or their median. */
static bool is_sum_or_mean(const struct calc *calc)
{
	for_each_element(const struct calc_step, step, calc->steps)
		if (step->op == CALC_QUANTILE ||
		    (step->op == CALC_DOWN && step->reduce != calc_mean &&
		     step->reduce != calc_sum))
			return false;
	return true;
}

struct noise eval_noise(const struct scope *scope, const struct calc *calc)
{
	g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(g_free);
	g_autofree double *numbers = NULL;
	struct scope each = *scope;

	each.each_row = true;
	if (!frame_has_dispatches(each.frame))
		each.frame = scope->gpu->repeats;
	if (each.frame->nr_rows > 1 && is_sum_or_mean(calc))
		numbers = eval_formula(&each, calc).rows;
	if (numbers)
		take_samples(each.frame, numbers, samples);
	return noise_of(samples);
}

/* Student's t for 95% on both sides. Past the table, the formula is within 0.5% of it. */
static double student(double freedom)
{
	static const double few[] = { 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23 };
	double whole = fmax(floor(freedom + 1e-6), 1);

	return whole <= ARRAY_SIZE(few) ? few[(int)whole - 1] : 1.96 + 2.7 / whole;
}

double noise_margin(double first, struct noise of_first, double second, struct noise of_second)
{
	double a = first * of_first.error, b = second * of_second.error, both = hypot(a, b);

	if (!of_first.freedom || !of_second.freedom || !isfinite(both))
		return NAN;
	if (!both)
		return 0;
	return both * student(1 / (pow(a / both, 4) / of_first.freedom +
				   pow(b / both, 4) / of_second.freedom));
}
