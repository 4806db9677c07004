// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Sorts the counts of a job's ranks by kernel or region, by rank and by GPU. */
#include <inttypes.h>
#include <string.h>

#include "ranks.h"

static void free_rank(void *data)
{
	struct rank *rank = data;

	g_ptr_array_unref(rank->gpus);
	run_free(rank->run);
	g_free(rank->name);
	g_free(rank);
}

static void free_gpu(void *data)
{
	struct job_gpu *gpu = data;

	g_array_unref(gpu->uses);
	g_free(gpu);
}

static void clear_part(void *part)
{
	pool_free(((struct job_part *)part)->pool);
}

static GArray *new_parts(void)
{
	GArray *parts = g_array_new(false, false, sizeof(struct job_part));

	g_array_set_clear_func(parts, clear_part);
	return parts;
}

static void free_group(void *data)
{
	struct job_group *group = data;

	g_array_unref(group->ranks);
	g_array_unref(group->gpus);
	g_hash_table_unref(group->by_gpu);
	pool_free(group->whole);
	g_free(group->name);
	g_free(group);
}

struct ranks *ranks_new(enum label by)
{
	struct ranks ranks = {
		.by = by,
		.list = g_ptr_array_new_with_free_func(free_rank),
		.gpus = g_ptr_array_new_with_free_func(free_gpu),
		.groups = g_ptr_array_new_with_free_func(free_group),
		.notes = string_list_new(),
		.frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free),
		.gpus_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.groups_by_name = g_hash_table_new(g_str_hash, g_str_equal),
		.fingerprints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};

	return g_memdup2(&ranks, sizeof(ranks));
}

void ranks_free(struct ranks *ranks)
{
	g_hash_table_unref(ranks->fingerprints);
	g_hash_table_unref(ranks->groups_by_name);
	g_hash_table_unref(ranks->gpus_by_key);
	g_ptr_array_unref(ranks->groups);
	g_ptr_array_unref(ranks->frames);
	g_ptr_array_unref(ranks->gpus);
	g_ptr_array_unref(ranks->list);
	g_ptr_array_unref(ranks->notes);
	g_free(ranks);
}

/* The same for a copy of the file, and for what one stat wrote to both -o and --save. */
static char *fingerprint(const struct run *run)
{
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%s\n%s\n%s\n%s\n%" PRIu64, run->host ?: "", run->boot_id ?: "",
			run->date ?: "", run->command ?: "", run->origin_ns);
	for_each_element(const struct run_span, span, run->counted)
		g_string_append_printf(text, " %" PRIu64, span->from_ns);
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		const struct frame *frame = gpu->counts;

		g_string_append_printf(text, "\n%u %s %zu %s", gpu->number,
				       run_property(gpu, "pci_address") ?: "", frame->nr_rows,
				       frame_label(frame, LABEL_PROCESS, 0) ?: "");
		for_each_item(const struct column, column, frame->columns)
			g_string_append_printf(text, " %a %a", column_get(column, 0),
					       column_get(column, frame->nr_rows - 1));
	}
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, text->len);
}

static struct job_group *group_of(struct ranks *ranks, const char *name)
{
	struct job_group *group = g_hash_table_lookup(ranks->groups_by_name, name ?: "");

	if (group)
		return group;
	group = g_new(struct job_group, 1);
	*group = (struct job_group){ g_strdup(name), new_parts(), new_parts(), pool_new(),
				     .by_gpu = g_hash_table_new(NULL, NULL) };
	g_hash_table_insert(ranks->groups_by_name, group->name ?: "", group);
	g_ptr_array_add(ranks->groups, group);
	return group;
}

/* A dump that does not say where its GPU is shares it with no other. */
static struct job_gpu *add_use(struct ranks *ranks, struct rank *rank, const struct run_gpu *gpu)
{
	const char *address = run_property(gpu, "pci_address");
	char *key = address ? g_strjoin("\n", rank->run->host ?: "", rank->run->boot_id ?: "",
					address, NULL) :
			      g_strdup_printf("%p", gpu);
	struct job_gpu *used = g_hash_table_lookup(ranks->gpus_by_key, key);
	struct gpu_use use = { rank, gpu };

	if (!used) {
		used = g_new(struct job_gpu, 1);
		*used = (struct job_gpu){ gpu, .uses = g_array_new(false, false, sizeof(use)) };
		g_ptr_array_add(ranks->gpus, used);
	}
	g_hash_table_insert(ranks->gpus_by_key, key, used);
	g_array_append_val(used->uses, use);
	g_ptr_array_add(rank->gpus, used);
	return used;
}

static struct pool *add_part(GArray *parts, const struct rank *rank, const struct job_gpu *gpu)
{
	struct job_part part = { rank, gpu, pool_new() };

	g_array_append_val(parts, part);
	return part.pool;
}

static struct pool *rank_pool(struct job_group *group, const struct rank *rank)
{
	GArray *parts = group->ranks;

	if (parts->len && g_array_index(parts, struct job_part, parts->len - 1).rank == rank)
		return g_array_index(parts, struct job_part, parts->len - 1).pool;
	return add_part(parts, rank, NULL);
}

static struct pool *gpu_pool(struct job_group *group, struct job_gpu *gpu)
{
	unsigned int place = GPOINTER_TO_UINT(g_hash_table_lookup(group->by_gpu, gpu));

	if (place)
		return g_array_index(group->gpus, struct job_part, place - 1).pool;
	g_hash_table_insert(group->by_gpu, gpu, GUINT_TO_POINTER(group->gpus->len + 1));
	return add_part(group->gpus, NULL, gpu);
}

static void mark_cut_short(const struct frame *totals, const struct rank *rank)
{
	const char *doubt = frame_printf(totals, "%s is cut short, so dispatches may be missing",
					 rank->name);

	for_each_item(struct column, column, totals->columns) {
		struct value cell = column_cell(column, 0);

		cell.doubt = cell.doubt ?: doubt;
		if (column->nr_values)
			column_set_cell(column, 0, &cell);
	}
}

static void add_dispatches(struct ranks *ranks, struct rank *rank, const struct run_gpu *gpu)
{
	g_autoptr(Grouping) grouping = grouping_new(gpu, ranks->by);
	struct job_gpu *used = add_use(ranks, rank, gpu);

	for_each_item(struct dispatch_group, from, grouping->groups) {
		struct job_group *group = group_of(ranks,
						   ranks->by == BY_NOTHING ? NULL : from->name);
		struct pool *pools[] = { rank_pool(group, rank), gpu_pool(group, used) };
		const struct frame *totals = group_totals(from);

		g_ptr_array_add(ranks->frames, g_steal_pointer(&from->totals));
		group_release(from);
		if (rank->run->is_cut_short)
			mark_cut_short(totals, rank);
		for (size_t i = 0; i < ARRAY_SIZE(pools); i++) {
			pool_add(pools[i], gpu, totals);
			pools[i]->nr_dispatches += from->rows->len;
		}
		group->ns += from->ns;
	}
}

/* One for each process. They show what was counted, and who the rank is on this GPU. */
static void keep_first_dispatches(struct run_gpu *gpu)
{
	g_autoptr(GArray) rows = g_array_new(false, false, sizeof(size_t));
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (size_t row = 0; row < gpu->counts->nr_rows; row++)
		if (g_hash_table_add(seen, (char *)frame_label(gpu->counts, LABEL_PROCESS, row)))
			g_array_append_val(rows, row);
	frame_replace(&gpu->counts, frame_subset(gpu->counts, rows));
}

static void note_unattributed(const struct run_gpu *gpu)
{
	for_each_item(const struct column, column, gpu->unattributed->columns)
		if (!frame_is_attribute(column->name) && column_get(column, 0) > 0)
			add_note(
				gpu->run->notes,
				"work outside any dispatch is left out; the rank's own report has it");
}

bool ranks_add(struct ranks *ranks, const char *name, struct run *run, GError **error)
{
	char *print = fingerprint(run);
	const char *twin = g_hash_table_lookup(ranks->fingerprints, print);
	struct rank *rank;

	if (twin) {
		g_ptr_array_add(ranks->notes,
				g_strdup_printf("%s is the same run as %s, and is counted once",
						name, twin));
		run_free(run);
		g_free(print);
		return true;
	}
	rank = g_new(struct rank, 1);
	*rank = (struct rank){ g_utf8_make_valid(name, -1), run, g_ptr_array_new() };
	g_ptr_array_add(ranks->list, rank);
	g_hash_table_insert(ranks->fingerprints, print, rank->name);
	if (!run->gpus->len)
		return true;
	if (!ranks->first) {
		ranks->first = rank;
		ranks->is_recorded = run_has_dispatches(run);
	}
	if (ranks->is_recorded != run_has_dispatches(run))
		return set_error(error,
				 "%s has dispatches and %s is of stat; the two kinds do not add up",
				 (ranks->is_recorded ? ranks->first : rank)->name,
				 (ranks->is_recorded ? rank : ranks->first)->name);
	for_each_item(struct run_gpu, gpu, run->gpus) {
		if (!ranks->is_recorded)
			break;
		add_dispatches(ranks, rank, gpu);
		keep_first_dispatches(gpu);
		note_unattributed(gpu);
	}
	return true;
}

/* Takes the GPUs that each rank may have used, or else @all that it counted. */
static void add_totals(struct ranks *ranks, bool all)
{
	for_each_item(struct rank, rank, ranks->list) {
		for_each_item(const struct run_gpu, gpu, rank->run->gpus) {
			struct job_group *group;

			if (!all && gpu->census.job_use == JOB_USE_NO)
				continue;
			group = group_of(ranks, NULL);
			pool_add(rank_pool(group, rank), gpu, gpu->counts);
			gpu_pool(group, add_use(ranks, rank, gpu));
		}
	}
}

static void finish_gpu(struct ranks *ranks, struct job_group *group, const struct job_part *part,
		       GHashTable *pids)
{
	struct job_gpu *gpu = (struct job_gpu *)part->gpu;
	struct pool *pool = part->pool;
	struct frame *sums;

	if (ranks->is_recorded)
		gpu_mark_overlaps(pool, g_hash_table_lookup(pids, gpu), ranks->frames);
	else
		gpu_pick_periods(gpu, pool, ranks->frames);
	if (pool->scopes->len > 1) {
		sums = pool_add_up(pool);
		g_ptr_array_add(ranks->frames, sums);
		pool_first(pool)->frame = sums;
		g_array_set_size(pool->scopes, 1);
	}
	g_array_append_val(group->whole->scopes, *pool_first(pool));
	group->whole->nr_dispatches += pool->nr_dispatches;
	ranks->shares_gpus |= gpu->is_shared;
}

static int most_time_first(const void *first, const void *second)
{
	const struct job_group *a = *(void *const *)first, *b = *(void *const *)second;

	return (a->ns < b->ns) - (a->ns > b->ns);
}

bool ranks_finish(struct ranks *ranks, GError **error)
{
	g_autoptr(GHashTable) pids = g_hash_table_new_full(NULL, NULL, NULL,
							   (GDestroyNotify)g_hash_table_unref);
	g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);

	if (!ranks->first)
		return set_error(error, "none of the %u ranks has counts to show",
				 ranks->list->len);
	if (!ranks->is_recorded)
		add_totals(ranks, false);
	if (!ranks->gpus->len) {
		add_note(ranks->notes,
			 "no rank used a GPU that it counted, so all of those are shown");
		add_totals(ranks, true);
	}
	for_each_item(const struct rank, rank, ranks->list)
		if (!rank->gpus->len)
			add_note(rank->run->notes, "it has no counts, and is not in the mean");
	for_each_item(struct job_gpu, gpu, ranks->gpus) {
		g_hash_table_add(hosts, (char *)gpu->gpu->run->host ?: "");
		if (ranks->is_recorded)
			g_hash_table_insert(pids, gpu, gpu_pids(gpu));
	}
	ranks->nr_hosts = g_hash_table_size(hosts);
	for_each_item(struct job_group, group, ranks->groups)
		for_each_element(const struct job_part, part, group->gpus)
			finish_gpu(ranks, group, part, pids);
	g_ptr_array_sort(ranks->groups, most_time_first);
	return true;
}
