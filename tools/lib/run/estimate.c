// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <util/array.h>

#include "estimate.h"

/* A long double holds every count of 64 bits. */
struct sum {
	long double amount;
	uint64_t nr_counted;
};

/* @kernel is the caller's number, and @place counts the kernels from 0. */
struct launch_size {
	unsigned int kernel;
	uint64_t grid;
	uint64_t workgroup;
	unsigned int place;
	struct estimate *estimate;
	uint64_t nr_dispatches;
	struct sum sums[];
};

/**
 * struct estimate - sums of some columns
 * @nr_columns: how many
 * @marks: for each, the marks of its values and the first reason
 * @sizes: each struct launch_size, in the order of adding
 * @by_key: the same, as a set
 * @places: the place of each kernel, plus 1
 */
struct estimate {
	unsigned int nr_columns;
	struct value *marks;
	GPtrArray *sizes;
	GHashTable *by_key;
	GHashTable *places;
};

static guint hash_size(const void *data)
{
	const struct launch_size *size = data;

	return (size->kernel * 1000003U + g_int64_hash(&size->grid)) * 1000003U + size->workgroup;
}

static gboolean same_size(const void *first, const void *second)
{
	const struct launch_size *a = first, *b = second;

	return a->kernel == b->kernel && a->grid == b->grid && a->workgroup == b->workgroup;
}

struct estimate *estimate_new(unsigned int nr_columns)
{
	struct estimate *estimate = g_new(struct estimate, 1);

	estimate->nr_columns = nr_columns;
	estimate->marks = g_new(struct value, nr_columns);
	for (unsigned int i = 0; i < nr_columns; i++)
		estimate->marks[i] = (struct value){ .coverage = 1, .is_count = true };
	estimate->sizes = g_ptr_array_new_with_free_func(g_free);
	estimate->by_key = g_hash_table_new(hash_size, same_size);
	estimate->places = g_hash_table_new(NULL, NULL);
	return estimate;
}

void estimate_free(struct estimate *estimate)
{
	g_hash_table_unref(estimate->places);
	g_hash_table_unref(estimate->by_key);
	g_ptr_array_unref(estimate->sizes);
	g_free(estimate->marks);
	g_free(estimate);
}

struct launch_size *estimate_size(struct estimate *estimate, unsigned int kernel, uint64_t grid,
				  uint64_t workgroup)
{
	struct launch_size key = { kernel, grid, workgroup, .estimate = estimate };
	struct launch_size *size = g_hash_table_lookup(estimate->by_key, &key);
	void *number = GUINT_TO_POINTER(kernel);

	if (size)
		return size;
	if (!g_hash_table_contains(estimate->places, number))
		g_hash_table_insert(estimate->places, number,
				    GUINT_TO_POINTER(g_hash_table_size(estimate->places) + 1));
	size = g_malloc0(sizeof(*size) + estimate->nr_columns * sizeof(*size->sums));
	*size = key;
	size->place = GPOINTER_TO_UINT(g_hash_table_lookup(estimate->places, number)) - 1;
	g_ptr_array_add(estimate->sizes, size);
	g_hash_table_add(estimate->by_key, size);
	return size;
}

void estimate_add_dispatch(struct launch_size *size)
{
	size->nr_dispatches++;
}

void estimate_add_value(struct launch_size *size, unsigned int column, const struct value *value)
{
	struct value *marks = &size->estimate->marks[column];
	struct sum *sum = &size->sums[column];

	if (value->reason) {
		if (!marks->reason || value_has_ended(value))
			marks->reason = value->reason;
		return;
	}
	sum->amount += value->is_count ? (long double)value->count : value->number;
	sum->nr_counted++;
	marks->is_count &= value->is_count;
	value_depend_on(marks, value);
}

/* @amount stands for @known work-items, and @unknown more have no count. */
struct share {
	long double amount;
	long double known;
	long double unknown;
};

static void spread(struct share *share)
{
	if (!share->known || !share->unknown)
		return;
	share->amount += share->amount * share->unknown / share->known;
	share->known += share->unknown;
	share->unknown = 0;
}

struct value estimate_total(const struct estimate *estimate, unsigned int column)
{
	unsigned int nr_kernels = g_hash_table_size(estimate->places);
	g_autofree struct share *kernels = g_new0(struct share, nr_kernels);
	struct value value = estimate->marks[column];
	uint64_t nr_dispatches = 0, nr_counted = 0;
	struct share all = {};

	for_each_item(const struct launch_size, size, estimate->sizes) {
		long double work_items = (long double)MAX(size->grid, 1) * size->nr_dispatches;
		const struct sum *sum = &size->sums[column];
		struct share *kernel = &kernels[size->place];

		nr_dispatches += size->nr_dispatches;
		nr_counted += MIN(sum->nr_counted, size->nr_dispatches);
		if (sum->nr_counted == size->nr_dispatches)
			kernel->amount += sum->amount;
		else if (sum->nr_counted)
			kernel->amount += sum->amount * size->nr_dispatches / sum->nr_counted;
		*(sum->nr_counted ? &kernel->known : &kernel->unknown) += work_items;
	}
	if (!nr_counted || value_has_ended(&value))
		return (struct value){ .reason = value.reason ?: ESTIMATE_TOO_SELDOM };

	for (unsigned int i = 0; i < nr_kernels; i++) {
		spread(&kernels[i]);
		all.amount += kernels[i].amount;
		all.known += kernels[i].known;
		all.unknown += kernels[i].unknown;
	}
	spread(&all);
	value.reason = NULL;
	value.number = all.amount;
	value.coverage *= (double)nr_counted / nr_dispatches;
	value.is_count &= nr_counted == nr_dispatches && all.amount <= UINT64_MAX;
	value.count = value.is_count ? all.amount : 0;
	return value;
}
