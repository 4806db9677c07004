// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which set of events counts a dispatch. The sets take turns over the launches that are alike:
 * those of one kernel and size in one process. Where sizes differ, they also take turns over
 * the kernel. After the first round their order is random, so that a program with a rhythm of
 * its own does not always show the same phase to the same set.
 */
#include <string.h>

#include "internal.h"

/* A turn that gave no counts weighs less, so that the set soon gets another. */
#define WEIGHT_COUNTED 2
#define WEIGHT_FAILED  1

/* For a whole kernel, all but @name is 0. */
struct likeness {
	uint32_t name;
	uint32_t process;
	uint32_t grid[3];
	uint32_t workgroup[3];
};

struct tally {
	struct likeness key;
	uint64_t weights[];
};

/* @alike and @kernel are the tallies of the launch in hand. */
struct turns {
	unsigned int nr_sets;
	GHashTable *tallies;
	GRand *random;
	struct tally *alike;
	struct tally *kernel;
};

static guint hash_likeness(const void *key)
{
	guint hash = 0;

	for (size_t i = 0; i < sizeof(struct likeness) / sizeof(uint32_t); i++)
		hash = hash * 1000003 + ((const uint32_t *)key)[i];
	return hash;
}

static gboolean same_likeness(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct likeness));
}

struct turns *turns_new(unsigned int nr_sets)
{
	struct turns *turns = g_new0(struct turns, 1);

	turns->nr_sets = nr_sets;
	turns->tallies = g_hash_table_new_full(hash_likeness, same_likeness, g_free, NULL);
	turns->random = g_rand_new_with_seed(nr_sets);
	return turns;
}

void turns_free(struct turns *turns)
{
	g_rand_free(turns->random);
	g_hash_table_unref(turns->tallies);
	g_free(turns);
}

static struct tally *tally_of(struct turns *turns, const struct likeness *key)
{
	struct tally *tally = g_hash_table_lookup(turns->tallies, key);

	if (!tally) {
		tally = g_malloc0(sizeof(*tally) + turns->nr_sets * sizeof(*tally->weights));
		tally->key = *key;
		g_hash_table_add(turns->tallies, tally);
	}
	return tally;
}

/* Negative if set @a is more in need of a turn than set @b. */
static int64_t compare_need(const struct turns *turns, unsigned int a, unsigned int b)
{
	return turns->alike->weights[a] - turns->alike->weights[b] ?:
		       turns->kernel->weights[a] - turns->kernel->weights[b];
}

static void find_tallies(struct turns *turns, const struct launch *launch)
{
	struct likeness key = { .name = launch->kernel->name->number };

	turns->kernel = tally_of(turns, &key);
	if (turns->nr_sets > 1) {
		key.process = launch->process->number;
		memcpy(key.grid, launch->arrived.grid, sizeof(key.grid));
		memcpy(key.workgroup, launch->arrived.workgroup, sizeof(key.workgroup));
	}
	turns->alike = tally_of(turns, &key);
}

unsigned int turns_choose(struct turns *turns, const struct launch *launch)
{
	unsigned int best = 0, nr_equal = 1;

	find_tallies(turns, launch);
	for (unsigned int set = 1; set < turns->nr_sets; set++) {
		int64_t order = compare_need(turns, set, best);

		if (order < 0)
			nr_equal = 1;
		if (order < 0 || (!order && turns->kernel->weights[set] &&
				  !g_rand_int_range(turns->random, 0, ++nr_equal)))
			best = set;
	}
	return best;
}

void turns_settle(struct turns *turns, const struct launch *launch, unsigned int set, bool counted)
{
	find_tallies(turns, launch);
	turns->alike->weights[set] += counted ? WEIGHT_COUNTED : WEIGHT_FAILED;
	turns->kernel->weights[set] += counted ? WEIGHT_COUNTED : WEIGHT_FAILED;
}

bool turns_lack_a_set(const struct turns *turns, const struct kernel_name *name)
{
	const struct tally *tally = g_hash_table_lookup(turns->tallies,
							&(struct likeness){ .name = name->number });

	for (unsigned int set = 0; tally && set < turns->nr_sets; set++)
		if (!tally->weights[set])
			return true;
	return false;
}
