// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The last column of "report --csv", which says what is wrong with the others. */
#include <math.h>
#include <string.h>

#include "dump.h"

static bool set_mark(struct value *cell, const char *kind, const char *text)
{
	char *end;

	for (int i = 0; i < COLUMN_NR_MARKS; i++) {
		if (!strcmp(kind, column_mark_names[i])) {
			*value_mark(cell, i) = text;
			return true;
		}
	}
	cell->coverage = g_ascii_strtod(text, &end);
	return !strcmp(kind, "coverage") && end > text && !*end && cell->coverage >= 0 &&
	       cell->coverage <= 1;
}

/* A spreadsheet's user may have changed the case of a heading, or deleted its column. */
static struct column *column_of(const struct marked_row *row, const char *name)
{
	unsigned int field = GPOINTER_TO_UINT(g_hash_table_lookup(row->fields, name));

	return field ? row->columns[field - 1] :
		       (struct column *)frame_find(row->frame, name, NULL, NULL);
}

bool dump_read_marks(struct marked_row *row, const char *text)
{
	g_auto(GStrv) marks = g_strsplit(text, "|", -1);

	for (char **mark = marks; *mark; mark++) {
		g_auto(GStrv) parts = g_strsplit(*mark, ":", 3);
		g_auto(GStrv) names = NULL;

		if (g_strv_length(parts) != 3 ||
		    !set_mark(&(struct value){}, g_strstrip(parts[1]), g_strstrip(parts[2])))
			return false;
		names = g_strsplit(g_strstrip(parts[0]), " ", -1);
		for (char **name = names; *name; name++) {
			struct column *column = column_of(row, *name);
			struct value cell;

			row->has_unknown |= !column;
			if (!column)
				continue;
			cell = column_cell(column, row->row);
			set_mark(&cell, parts[1], parts[2]);
			column_set_cell(column, row->row, &cell);
		}
	}
	return true;
}
