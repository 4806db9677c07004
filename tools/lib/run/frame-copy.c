// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Columns and frames that are made from the cells of others. */
#include <math.h>
#include <string.h>

#include "frame.h"

struct column *frame_column_like(struct frame *frame, const struct column *from)
{
	struct column *column = frame_column(frame, from->name, from->level, from->group);

	column->is_count |= from->is_count;
	return column;
}

bool column_copy_cell(struct column *to, size_t to_row, const struct column *from, size_t row)
{
	struct value cell = column_cell(from, row);

	if (isnan(cell.number) && !cell.reason)
		return false;
	column_set_cell(to, to_row, &cell);
	return true;
}

static bool has_marks(const struct column *column)
{
	for (int i = 0; i < COLUMN_NR_MARKS; i++)
		if (column->marks[i])
			return true;
	return column->coverages;
}

struct frame *frame_subset(const struct frame *from, const GArray *rows)
{
	const size_t *picked = (const size_t *)rows->data;
	g_autofree double *numbers = g_new(double, rows->len);
	struct frame *frame = frame_new_from(from);

	frame->nr_rows = rows->len;
	for (size_t row = 0; row < rows->len; row++) {
		column_set(frame->dispatch_ids, row, column_get(from->dispatch_ids, picked[row]));
		for (int label = 0; label < NR_LABELS; label++)
			frame_set_label(frame, label, row, frame_label(from, label, picked[row]));
	}
	for_each_item(const struct column, whole, from->columns) {
		struct column *column = frame_column_like(frame, whole);

		/* The rows lie far apart. A loop that only reads can wait for several at once. */
		for (size_t row = 0; row < rows->len; row++)
			numbers[row] = column_get(whole, picked[row]);
		for (size_t row = 0; row < rows->len; row++)
			column_set(column, row, numbers[row]);
		for (size_t row = 0; has_marks(whole) && row < rows->len; row++)
			column_copy_cell(column, row, whole, picked[row]);
		/* A dump's column has one reason for all its gaps. */
		if (column->nr_values < rows->len && !whole->marks[COLUMN_REASON])
			column->summary.reason = whole->summary.reason;
	}
	return frame;
}

/* Each row takes the first number that @parts have for it, or else the first reason. */
static void join(struct column *joined, const GPtrArray *parts)
{
	for (size_t row = 0; row < joined->frame->nr_rows; row++) {
		const struct column *best = NULL;

		for_each_item(const struct column, part, parts) {
			if (!isnan(column_get(part, row))) {
				best = part;
				break;
			}
			if (!best && part->marks[COLUMN_REASON] && column_cell(part, row).reason)
				best = part;
		}
		if (best)
			column_copy_cell(joined, row, best, row);
	}
}

static int compare_groups(const void *first, const void *second)
{
	int a = (*(struct column *const *)first)->group;
	int b = (*(struct column *const *)second)->group;

	return (a > b) - (a < b);
}

void frame_join_groups(struct frame *frame)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							      NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (unsigned int i = 0, end = frame->columns->len; i < end; i++) {
		struct column *first = frame->columns->pdata[i], *joined;
		g_autoptr(GPtrArray) parts = g_ptr_array_new();
		g_autoptr(GString) groups = g_string_new(NULL);
		int group;

		if (frame_is_attribute(first->name) || !g_hash_table_add(seen, first->name))
			continue;
		for (struct column *twin = first; twin; twin = twin->twin)
			if (!strcmp(twin->name, first->name))
				g_ptr_array_add(parts, twin);
		if (parts->len < 2)
			continue;
		g_ptr_array_sort(parts, compare_groups);
		for_each_item(const struct column, part, parts)
			g_string_append_printf(groups, "%d ", part->group);
		group = GPOINTER_TO_INT(g_hash_table_lookup(numbers, groups->str)) ?:
				FRAME_NO_GROUP - 1 - (int)g_hash_table_size(numbers);
		g_hash_table_insert(numbers, g_strdup(groups->str), GINT_TO_POINTER(group));
		joined = frame_column(frame, first->name, NULL, group);
		joined->is_count = first->is_count;
		join(joined, parts);
	}
}
