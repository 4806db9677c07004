// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finds, for a dispatch of a later pass, its row from the first. Queues race, so the order of
 * rows differs. But each process launches its kernels in an order of its own, which does not.
 */
#include <string.h>

#include "sets.h"

struct row_key {
	uint32_t process;
	uint32_t name;
	uint64_t iteration;
};

struct first_row {
	struct row_key key;
	struct dispatch row;
	bool was_found;
	bool is_marked;
};

/* @nr_extra dispatches of this pass had no row. */
struct replay {
	GHashTable *rows;
	GStringChunk *regions;
	uint64_t nr_extra;
};

static guint hash_key(const void *data)
{
	const struct row_key *key = data;

	return (key->process * 1000003 + key->name) * 1000003 + key->iteration;
}

static gboolean same_key(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct row_key));
}

static struct row_key key_of(const struct launch *launch)
{
	const struct process *first = launch->process->first;

	return (struct row_key){ first ? first->number : 0, launch->kernel->name->number,
				 launch->arrived.iteration };
}

struct replay *replay_new(void)
{
	struct replay *replay = g_new0(struct replay, 1);

	replay->rows = g_hash_table_new_full(hash_key, same_key, g_free, NULL);
	replay->regions = g_string_chunk_new(4096);
	return replay;
}

void replay_free(struct replay *replay)
{
	g_string_chunk_free(replay->regions);
	g_hash_table_unref(replay->rows);
	g_free(replay);
}

void replay_keep(struct replay *replay, const struct launch *launch, const struct dispatch *row)
{
	struct first_row *first = g_new0(struct first_row, 1);

	first->key = key_of(launch);
	first->row = *row;
	first->row.is_repeat = true;
	first->row.region = keep_text(replay->regions, row->region);
	g_hash_table_add(replay->rows, first);
}

static struct first_row *first_of(const struct replay *replay, const struct launch *launch)
{
	struct row_key key = key_of(launch);

	return g_hash_table_lookup(replay->rows, &key);
}

const struct dispatch *replay_find(struct replay *replay, const struct launch *launch,
				   const struct run_gpu *gpu)
{
	const struct record_arrived *arrived = &launch->arrived;
	struct first_row *first = first_of(replay, launch);

	if (!first || first->was_found || first->row.gpu != gpu ||
	    memcmp(first->row.grid, arrived->grid, sizeof(arrived->grid)) ||
	    memcmp(first->row.workgroup, arrived->workgroup, sizeof(arrived->workgroup))) {
		replay->nr_extra++;
		return NULL;
	}
	first->was_found = true;
	return &first->row;
}

bool replay_region_differs(const struct replay *replay, const struct launch *launch)
{
	const struct first_row *first = first_of(replay, launch);
	g_autofree char *region = g_utf8_make_valid(launch->arrived.region, -1);

	return first && strcmp(first->row.region ?: "", region);
}

bool replay_mark(struct replay *replay, const struct launch *launch)
{
	struct first_row *first = first_of(replay, launch);
	bool was_marked = first->is_marked;

	first->is_marked = true;
	return !was_marked;
}

static bool has_pass(GPtrArray *gpus, const struct run_gpu *results, unsigned int pass)
{
	for_each_item(const struct recorded_gpu, gpu, gpus)
		if (gpu->device->results == results)
			return pass < gpu->sets->list->len;
	return false;
}

uint64_t replay_end_pass(struct replay *replay, GPtrArray *gpus, unsigned int pass)
{
	uint64_t count = replay->nr_extra;
	GHashTableIter iterator;
	struct first_row *first;

	g_hash_table_iter_init(&iterator, replay->rows);
	while (g_hash_table_iter_next(&iterator, (void **)&first, NULL)) {
		count += !first->was_found && has_pass(gpus, first->row.gpu, pass);
		first->was_found = false;
	}
	replay->nr_extra = 0;
	return count;
}
