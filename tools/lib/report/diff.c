// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reports on two runs, and pairs their GPUs, groups and values. */
#include <math.h>
#include <string.h>

#include "diff.h"
#include "sheet.h"

const char *const side_names[] = { "before", "after" };

static void free_group(void *data)
{
	struct diff_group *group = data;

	g_array_unref(group->rows);
	g_free(group);
}

/* A run of record also has the GPUs that its command did not use. */
static GPtrArray *used_gpus(const struct run *run)
{
	GPtrArray *gpus = g_ptr_array_new();

	for_each_item(struct run_gpu, gpu, run->gpus)
		if (gpu->counts->nr_rows &&
		    frame_has_dispatches(gpu->counts) == run_has_dispatches(run))
			g_ptr_array_add(gpus, gpu);
	return gpus;
}

/* A job may get other GPUs each time, so numbers decide only if the runs have unequally many. */
static void pair_gpus(struct diff *diff)
{
	g_autoptr(GPtrArray) before = used_gpus(diff->runs[BEFORE]);
	g_autoptr(GPtrArray) after = used_gpus(diff->runs[AFTER]);

	for (unsigned int i = 0, j = 0; i < before->len || j < after->len;) {
		const struct run_gpu *a = i < before->len ? before->pdata[i] : NULL;
		const struct run_gpu *b = j < after->len ? after->pdata[j] : NULL;
		struct diff_pair pair = { { a, b } };

		if (a && b && before->len != after->len && a->number != b->number)
			pair.gpus[a->number < b->number ? AFTER : BEFORE] = NULL;
		i += !!pair.gpus[BEFORE];
		j += !!pair.gpus[AFTER];
		g_array_append_val(diff->pairs, pair);
	}
}

static void note_differences(struct diff *diff)
{
	if (run_has_dispatches(diff->runs[BEFORE]) != run_has_dispatches(diff->runs[AFTER]))
		add_note(
			diff->notes,
			"one run is of dispatches and the other of a whole command, so their durations and rates are over different times");
	for_each_element(const struct diff_pair, pair, diff->pairs) {
		const struct run_gpu *a = pair->gpus[BEFORE], *b = pair->gpus[AFTER];

		if (!a || !b)
			add_note(diff->notes, "GPU %u is only there %s; --gpu picks the GPUs",
				 (a ?: b)->number, side_names[a ? BEFORE : AFTER]);
		else if (run_chip(a) && run_chip(b) && run_chip(a) != run_chip(b))
			add_note(diff->notes, "a %s is compared with a %s", run_chip(a)->name,
				 run_chip(b)->name);
	}
}

struct diff *diff_new(const struct run *before, const struct run *after,
		      const struct diff_options *options)
{
	struct diff *diff = g_new(struct diff, 1);

	*diff = (struct diff){
		.runs = { before, after },
		.options = *options,
		.pairs = g_array_new(false, false, sizeof(struct diff_pair)),
		.groups = g_ptr_array_new_with_free_func(free_group),
		.notes = string_list_new(),
		.failures = string_list_new(),
	};
	pair_gpus(diff);
	note_differences(diff);
	return diff;
}

void diff_free(struct diff *diff)
{
	g_array_unref(diff->pairs);
	g_ptr_array_unref(diff->groups);
	g_ptr_array_unref(diff->notes);
	g_ptr_array_unref(diff->failures);
	g_free(diff);
}

/**
 * struct pairing - a group as its rows are found
 * @group: the group
 * @side: whose cells are being read
 * @places: for the key of each row, its index plus 1
 * @seen: the keys of this side's cells
 * @noises: for each row, the struct noise of each side
 */
struct pairing {
	struct diff_group *group;
	enum side side;
	GHashTable *places;
	GHashTable *seen;
	GArray *noises;
};

static bool has_several_values(const struct sheet *sheet)
{
	unsigned int count = 0;

	for_each_element(const struct panel_column, column, sheet->columns)
		count += column->kind != PANEL_TEXT;
	return count > 1;
}

/* An event or metric is the same in any table. A panel may use one label for several rows. */
static char *key_of(const struct pairing *pairing, const struct sheet *sheet,
		    const struct diff_row *row)
{
	char *key;

	if ((sheet->has_names || row->is_basic) && !row->column)
		return g_strdup(row->label);
	for (unsigned int twin = 0;; twin++) {
		key = g_strdup_printf("%u\n%u\n%s", sheet->id, twin, row->label);
		if (!g_hash_table_contains(pairing->seen, key))
			return key;
		g_free(key);
	}
}

static void take_cell(const struct sheet *sheet, const struct sheet_row *from,
		      const struct panel_column *column, const struct value *value, void *data)
{
	struct pairing *pairing = data;
	GArray *rows = pairing->group->rows;
	unsigned int i = value - sheet_cell(from, 0), place;
	bool has_column = has_several_values(sheet);
	struct diff_row row = {
		.name = from->name,
		.label = has_column ?
				 frame_printf(sheet->frame, "%s, %s", from->label, column->label) :
				 from->label,
		.table = sheet->id,
		.column = has_column ? column->label : NULL,
		.unit = frame_string(sheet->frame, column->unit ?: from->unit),
		.is_basic = sheet->is_first,
	};
	char *key;

	if (value->reason == sheet_empty)
		return;
	key = key_of(pairing, sheet, &row);
	if (g_hash_table_contains(pairing->seen, key)) {
		g_free(key);
		return;
	}
	g_hash_table_add(pairing->seen, key);
	place = GPOINTER_TO_UINT(g_hash_table_lookup(pairing->places, key));
	if (!place) {
		row.values[!pairing->side].reason = "that run has no such value";
		place = g_array_append_val(rows, row)->len;
		g_hash_table_insert(pairing->places, g_strdup(key), GUINT_TO_POINTER(place));
		g_array_set_size(pairing->noises, NR_SIDES * place);
	}
	g_array_index(rows, struct diff_row, place - 1).values[pairing->side] = *value;
	if (from->noises && i < from->noises->len)
		g_array_index(pairing->noises, struct noise,
			      NR_SIDES * (place - 1) + pairing->side) =
			g_array_index(from->noises, struct noise, i);
}

/* What a group of dispatches begins with, for the counts of a whole command. */
static void add_duration(struct report *report, const struct run_gpu *gpu)
{
	g_autoptr(GPtrArray) panels = panel_new_list();
	struct panel_table *table = panel_add_name_table(panels, GROUP_TABLE, NULL);
	struct panel_row *row = panel_add_row(table->rows, "Duration");

	table->dialect = CALC_OMNIPERF;
	row->unit = g_strdup("ns");
	g_ptr_array_add(row->cells, g_strdup(DURATION_FORMULA));
	report_add(report, gpu, panels, NORM_KERNEL);
	((struct sheet *)report->sheets->pdata[0])->is_first = true;
}

/* @dispatches is NULL for the counts of a whole command. */
static void take_side(const struct diff *diff, struct pairing *pairing,
		      struct dispatch_group *dispatches, const GPtrArray *panels)
{
	const struct run_gpu *gpu = pairing->group->pair->gpus[pairing->side];
	struct report *report = report_new(gpu->run, PERIOD_WHOLE, REPORT_WIDE | REPORT_NOISE);

	if (dispatches) {
		report_add_group(report, dispatches, panels, diff->options.norm);
		group_release(dispatches);
	} else {
		add_duration(report, gpu);
		report_add(report, gpu, panels, diff->options.norm);
	}
	g_hash_table_remove_all(pairing->seen);
	report_each_cell(report, take_cell, pairing);
	report_free(report);
}

static void judge(struct diff_row *row, const struct noise *noises)
{
	const struct value *a = &row->values[BEFORE], *b = &row->values[AFTER];
	double step = b->number - a->number, margin;

	row->change = NAN;
	row->noise = NAN;
	if (a->reason || b->reason) {
		row->kind = a->reason && b->reason ? DIFF_ABSENT : DIFF_ONE_SIDED;
	} else if (a->text || b->text) {
		row->kind = g_strcmp0(a->text, b->text) ? DIFF_CHANGED : DIFF_SAME;
		row->change = row->kind == DIFF_SAME ? 0 : NAN;
	} else {
		margin = noise_margin(a->number, noises[BEFORE], b->number, noises[AFTER]);
		row->kind = !step ? DIFF_SAME : fabs(step) <= margin ? DIFF_NOISE : DIFF_CHANGED;
		row->change = step ? 100 * step / fabs(a->number) : 0;
		row->noise = margin ? 100 * margin / fabs(a->number) : 0;
	}
}

/* A word that has changed ranks with the numbers that have doubled. */
static double size_of(const struct diff_row *row)
{
	if (isnan(row->change))
		return row->kind == DIFF_CHANGED ? 100 : 0;
	return fabs(row->change);
}

static int larger_first(double a, double b)
{
	return (a < b) - (a > b);
}

int diff_compare_rows(const struct diff_row *a, const struct diff_row *b)
{
	return (int)a->kind - (int)b->kind ?: larger_first(size_of(a), size_of(b));
}

static int compare_rows(const void *a, const void *b)
{
	return diff_compare_rows(a, b);
}

static bool is_left_out(const struct diff *diff, const struct diff_row *row)
{
	if (row->kind != DIFF_ABSENT || !(row->is_basic || diff->options.is_default))
		return false;
	if (diff->options.limits)
		for_each_element(const struct diff_limit, limit, diff->options.limits)
			if (limit->name && diff_limit_applies(diff, limit, row))
				return false;
	return true;
}

static void judge_group(const struct diff *diff, struct diff_group *group, const GArray *noises)
{
	const char *lacks = frame_printf(group->pair->gpus[group->is_in[AFTER]]->counts,
					 "that run has no such %s",
					 group->pair->gpus[BEFORE] && group->pair->gpus[AFTER] &&
							 group->name ?
						 label_names[diff->options.by] :
						 "GPU");
	struct diff_row *rows = (void *)group->rows->data;
	unsigned int kept = 0;

	for (unsigned int i = 0; i < group->rows->len; i++) {
		struct diff_row *row = &rows[i];

		for (enum side side = 0; side < NR_SIDES; side++)
			if (!group->is_in[side])
				row->values[side].reason = lacks;
		judge(row, &g_array_index(noises, struct noise, NR_SIDES * i));
		if (is_left_out(diff, row))
			continue;
		if (row->is_basic && !strcmp(row->name, "Duration") && row->kind != DIFF_NOISE &&
		    (row->kind == DIFF_CHANGED || !diff_is_on_both_sides(group)))
			group->added_ns = row->values[AFTER].number - row->values[BEFORE].number;
		if (row->kind == DIFF_CHANGED && (!row->is_basic || diff->options.is_default))
			group->largest = fmax(group->largest, size_of(row));
		group->nr_rows[row->kind]++;
		rows[kept++] = *row;
	}
	g_array_set_size(group->rows, kept);
	g_array_sort(group->rows, compare_rows);
}

/* A side whose GPU has dispatches has the group only if it has @dispatches of it. */
static void add_group(struct diff *diff, const struct diff_pair *pair,
		      struct dispatch_group *const *dispatches, const GPtrArray *panels)
{
	g_autoptr(GArray) noises = g_array_new(false, true, sizeof(struct noise));
	g_autoptr(GHashTable) places = string_set_new();
	g_autoptr(GHashTable) seen = string_set_new();
	struct diff_group *group = g_new0(struct diff_group, 1);

	group->pair = pair;
	group->rows = g_array_new(false, false, sizeof(struct diff_row));
	for (enum side side = 0; side < NR_SIDES; side++) {
		group->is_in[side] = dispatches[side] ||
				     (pair->gpus[side] && diff->options.by == BY_NOTHING);
		if (dispatches[side] && diff->options.by != BY_NOTHING)
			group->name = dispatches[side]->name;
		if (group->is_in[side])
			take_side(diff, &(struct pairing){ group, side, places, seen, noises },
				  dispatches[side], panels);
	}
	judge_group(diff, group, noises);
	g_ptr_array_add(diff->groups, group);
}

static struct grouping *split(const struct diff *diff, const struct run_gpu *gpu)
{
	return gpu ? grouping_new(gpu, diff->options.by) : NULL;
}

void diff_add(struct diff *diff, const struct diff_pair *pair, const GPtrArray *panels)
{
	g_autoptr(Grouping) before = split(diff, pair->gpus[BEFORE]);
	g_autoptr(Grouping) after = split(diff, pair->gpus[AFTER]);
	g_autoptr(GHashTable) unpaired = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	const GPtrArray *old = before ? before->groups : none, *new = after ? after->groups : none;

	if (diff->options.by == BY_NOTHING) {
		struct dispatch_group *both[] = { old->len ? old->pdata[0] : NULL,
						  new->len ? new->pdata[0] : NULL };

		add_group(diff, pair, both, panels);
		return;
	}
	for_each_item(struct dispatch_group, group, new)
		g_hash_table_insert(unpaired, (char *)group->name, group);
	for_each_item(struct dispatch_group, group, old) {
		struct dispatch_group *both[] = { group,
						  g_hash_table_lookup(unpaired, group->name) };

		g_hash_table_remove(unpaired, group->name);
		add_group(diff, pair, both, panels);
	}
	for_each_item(struct dispatch_group, group, new)
		if (g_hash_table_remove(unpaired, group->name))
			add_group(diff, pair, (struct dispatch_group *[]){ NULL, group }, panels);
}

/* Someone who names no value wants to know first where the time went. */
static int compare_groups(const void *first, const void *second, void *data)
{
	const struct diff_group *a = *(void *const *)first, *b = *(void *const *)second;
	const struct diff *diff = data;
	int by_time = larger_first(fabs(a->added_ns), fabs(b->added_ns));
	int by_share = larger_first(a->largest, b->largest);

	if (diff_is_on_both_sides(a) != diff_is_on_both_sides(b))
		return diff_is_on_both_sides(a) ? -1 : 1;
	return diff->options.is_default ? (by_time ?: by_share) : (by_share ?: by_time);
}

void diff_finish(struct diff *diff)
{
	g_ptr_array_sort_with_data(diff->groups, compare_groups, diff);
	if (diff->options.limits)
		diff_check_limits(diff);
}
