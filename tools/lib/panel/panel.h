/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tables of formulas, whatever kind of file they came from. */
#ifndef PANEL_PANEL_H
#define PANEL_PANEL_H

#include "calc.h"

#define PANEL_MAX_COLUMNS	 256
#define PANEL_MAX_CELLS		 100000
/* How often a template row may repeat, and how large a panel's templates may be in all. */
#define PANEL_MAX_RANGE		 1024
#define PANEL_MAX_TEMPLATE_CELLS 256
#define PANEL_MAX_TEMPLATE_BYTES 65536

/* What Omniperf's $denom divides by. */
enum norm {
	/* Per wave for Omniperf 1.0's panels, per kernel for later ones. */
	NORM_DEFAULT,
	NORM_WAVE,
	NORM_CYCLE,
	NORM_SECOND,
	NORM_KERNEL,
};

/* Such as "wave", for all but the default. */
extern const char *const norm_names[];
/* Reads per_wave, per_cycle, per_second or per_kernel. */
bool norm_parse(const char *text, enum norm *norm, GError **error);

enum panel_column_kind {
	PANEL_TEXT,
	/* A formula that gives one number. */
	PANEL_VALUE,
	/* One that gives a number for each dispatch, shown as five quantiles. */
	PANEL_BOX,
	/* Likewise, shown as mean, least and most, or as the one value of a run. */
	PANEL_SUMMARY,
};

/* @unit overrides the row's, unless it is NULL. */
struct panel_column {
	enum panel_column_kind kind;
	char *label;
	const char *unit;
};

/**
 * struct panel_row - a row; all but @name and @cells may be NULL
 * @name: its label
 * @unit: of its values
 * @description: what it means
 * @gloss: the same in a few words, to stand beside the value
 * @featured: it is among the first to get one of the page's large time lines
 * @level: the level event that SQ_ACCUM_PREV_HIRES integrates
 * @reason: why it can have no value
 * @words: what its numbers 0 and 1 stand for
 * @cells: for each column a formula or a text; NULL for an empty cell
 */
struct panel_row {
	char *name;
	char *unit;
	char *description;
	const char *gloss;
	bool featured;
	char *level;
	char *reason;
	const char *const *words;
	GPtrArray *cells;
};

/**
 * struct builtin_row - a row of a built-in panel; left out on a GPU that cannot fill it
 * @name: a metric of the catalog, unless the row has a @peak
 * @gloss: what it means, in a few words
 * @featured: as in struct panel_row
 * @spare: it costs a counter that others need, so it only fills an empty panel
 * @whole_run: it says nothing new about dispatches, which have no idle time
 * @of: the row is this metric, in percent of @peak
 * @peak: a formula over the GPU's properties
 */
struct builtin_row {
	const char *name;
	const char *gloss;
	bool featured;
	bool spare;
	bool whole_run;
	const char *of;
	const char *peak;
};

/* The rows of some built-in tables are worked out for each GPU. */
enum table_source {
	TABLE_GIVEN,
	TABLE_ROOFLINE,
	/* The metrics that the rules for verdicts read, and those shown beside a verdict. */
	TABLE_VERDICTS,
	/* Those of eval/derived.h that the rows name. */
	TABLE_DERIVED,
};

/**
 * struct panel_table - a table; the pointers from @labels on may be NULL
 * @id: its number
 * @title: perhaps empty
 * @heading: of the rows' names
 * @dialect: of its formulas
 * @columns: each struct panel_column
 * @rows: each struct panel_row
 * @source: of its rows
 * @labels: the names that a LIKWID formula's operands, in upper case, stand for
 * @placeholder: the rows are repeated with 0, 1, ... in place of this text
 * @range: how often: a formula
 * @builtin: the rows are those of these that the GPU can fill
 * @group: and then the other metrics of this group of the catalog
 * @listing: the rows are those of this file of Omniperf's
 */
struct panel_table {
	unsigned int id;
	char *title;
	char *heading;
	enum calc_dialect dialect;
	GArray *columns;
	GPtrArray *rows;
	enum table_source source;
	GHashTable *labels;
	char *placeholder;
	char *range;
	const struct builtin_row *builtin;
	const char *group;
	char *listing;
};

/**
 * struct panel - tables under one title
 * @title: perhaps empty
 * @file: what messages call it
 * @norm: its dialect's default
 * @tables: each struct panel_table
 */
struct panel {
	char *title;
	char *file;
	enum norm norm;
	GPtrArray *tables;
};

/* Each adds the new thing to its first argument, which owns it. */
struct panel *panel_add(GPtrArray *panels, const char *title, const char *file);
struct panel_table *panel_add_table(struct panel *panel, unsigned int id, const char *title,
				    enum calc_dialect dialect);
void panel_add_column(struct panel_table *table, enum panel_column_kind kind, const char *label,
		      const char *unit);
struct panel_row *panel_add_row(GPtrArray *rows, const char *name);
/* A row of a table of CALC_NAME. */
struct panel_row *panel_add_name(GPtrArray *rows, const char *name);
/* A new panel's only table, for the rows of panel_add_name(). */
struct panel_table *panel_add_name_table(GPtrArray *panels, unsigned int id, const char *title);

GPtrArray *panel_new_list(void);
GPtrArray *panel_new_rows(void);

/* Adds the built-in panels that @name stands for, if there are any. */
bool builtin_add(GPtrArray *panels, const char *name);

/* A copy of @text, which may be NULL, with every @from replaced. */
char *panel_replace(const char *text, const char *from, const char *to);

#endif /* PANEL_PANEL_H */
