// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds the column that a name stands for. */
#include <run/estimate.h>

#include "bind.h"

static bool is_level(const struct scope *scope, const char *name)
{
	struct catalog_match match;

	return scope->gpu->catalog && catalog_lookup(scope->gpu->catalog, name, &match, NULL) &&
	       match.entry->kind == CATALOG_LEVEL && !match.accumulated;
}

/* X for X_ACCUM, if X is a level event; otherwise NULL. */
static char *level_of(const struct scope *scope, const char *name)
{
	g_autofree char *level = NULL;

	if (!g_str_has_suffix(name, FRAME_INTEGRAL))
		return NULL;
	level = g_strndup(name, strlen(name) - strlen(FRAME_INTEGRAL));
	return is_level(scope, level) ? g_steal_pointer(&level) : NULL;
}

/* We keep a level's integral under the level's name. In a dump that column means nothing. */
static char *column_name(const struct scope *scope, const char *name)
{
	if (!scope->gpu->run->imported)
		return level_of(scope, name) ?: g_strdup(name);
	return g_strconcat(name, is_level(scope, name) ? FRAME_INTEGRAL : "", NULL);
}

/* The file that a row's columns are read from: its level's, if the dump has such a file. */
static const char *file_of(const struct scope *scope)
{
	g_autofree char *integral = g_strconcat(scope->level, FRAME_INTEGRAL, NULL);
	const struct column *column = integral ? frame_find(scope->frame, integral, NULL, NULL) :
						 NULL;

	return column ? column->level : NULL;
}

static int votes_for(GHashTable *votes, const struct column *column)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(votes, GINT_TO_POINTER(column->group)));
}

void add_vote(GHashTable *votes, const struct column *column)
{
	g_hash_table_insert(votes, GINT_TO_POINTER(column->group),
			    GINT_TO_POINTER(votes_for(votes, column) + 1));
}

GHashTable *count_votes(const struct scope *scope, const GPtrArray *names)
{
	GHashTable *votes = g_hash_table_new(NULL, NULL);
	const char *file = file_of(scope);

	for_each_item(const char, name, names) {
		g_autofree char *wanted = column_name(scope, name);
		const struct column *column = NULL;

		/* The times of a period follow the counts, and have no say. */
		if (!frame_has_dispatches(scope->frame) && frame_is_attribute(wanted))
			continue;
		while ((column = frame_find(scope->frame, wanted, file, column)))
			add_vote(votes, column);
	}
	return votes;
}

/* Equal votes go the same way for every name, so that a formula stays within one group. */
static bool is_better(const struct scope *scope, GHashTable *votes, const char *name,
		      const struct column *column, const struct column *best)
{
	/* We use the catalog's spelling, and a user may define both X and X_sum. */
	if (!scope->gpu->run->imported && !strcmp(column->name, name) != !strcmp(best->name, name))
		return !strcmp(column->name, name);
	if (!column->nr_values != !best->nr_values)
		return column->nr_values;
	if (votes_for(votes, column) != votes_for(votes, best))
		return votes_for(votes, column) > votes_for(votes, best);
	if ((column->summary.coverage == 1) != (best->summary.coverage == 1))
		return column->summary.coverage == 1;
	if (column->group != best->group)
		return column->group < best->group;
	/* A dump may have X and X_sum from different runs of the application. */
	return !g_ascii_strcasecmp(column->name, name) && g_ascii_strcasecmp(best->name, name);
}

const struct column *find_column(const struct scope *scope, const char *name, GHashTable *votes)
{
	g_autofree char *wanted = column_name(scope, name);
	const struct column *column = NULL, *best = NULL;
	const char *file = file_of(scope);

	while ((column = frame_find(scope->frame, wanted, file, column)))
		if (!best || is_better(scope, votes, wanted, column, best))
			best = column;
	return best;
}

const char *why_empty(const struct scope *scope, const struct column *column)
{
	const struct frame *frame = column->frame;

	if (column->summary.reason && strcmp(column->summary.reason, ESTIMATE_TOO_SELDOM))
		return column->summary.reason;
	if (scope->gpu->run->imported || !frame_has_dispatches(frame) ||
	    frame_is_attribute(column->name))
		return column->summary.reason ?:
						frame_printf(frame, "%s has no value", column->name);
	if (!column->nr_values)
		return ESTIMATE_TOO_SELDOM;
	return frame_printf(frame,
			    "%s was counted in other dispatches than the rest of the formula",
			    column->name);
}

const char *why_missing(const struct scope *scope, const char *name)
{
	g_autofree char *wanted = column_name(scope, name);
	g_autofree char *key = frame_key(name);
	const struct frame *frame = scope->frame;

	if (!frame_has_dispatches(frame) && !frame->sums_dispatches && frame_is_attribute(name))
		return frame_printf(frame,
				    "%s belongs to a dispatch, which a GPU's counters do not see",
				    name);
	if (!strcmp(key, "SQ_ACCUM_PREV_HIRES"))
		return frame_printf(frame, "%s means nothing in a row without a coll_level", name);
	if (!scope->gpu->run->imported)
		return frame_printf(frame, "the run did not count %s", wanted);
	if (g_str_has_suffix(wanted, FRAME_INTEGRAL))
		return frame_printf(frame, "the dump has no SQ_ACCUM_PREV_HIRES of %.*s",
				    (int)(strlen(wanted) - strlen(FRAME_INTEGRAL)), wanted);
	if (file_of(scope))
		return frame_printf(frame, "%s.csv has no column %s", file_of(scope), name);
	return frame_printf(frame, "the dump has no column %s", name);
}
