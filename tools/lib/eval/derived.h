/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Rows of the built-in outputs that are no metrics of the catalog, because they take a GPU's
 * peaks or its dispatches. They can be asked for by name all the same.
 */
#ifndef EVAL_DERIVED_H
#define EVAL_DERIVED_H

#include "eval.h"

#define ROW_DISPATCHES "Dispatches"
#define ROW_DURATION   "Duration"

/* Each struct panel_row that @gpu has, with a description, and a formula or a reason. */
GPtrArray *derived_rows(const struct run_gpu *gpu);
/* The one of @rows that has this name in any case, or NULL. */
struct panel_row *derived_find(const GPtrArray *rows, const char *name);
/* The row as a formula in the catalog's language, or NULL if that cannot say it. */
char *derived_plain_formula(const struct run_gpu *gpu, const struct panel_row *row);

/* Adds @name to the table of TABLE_DERIVED in @panels, which is added if need be. */
void derived_pick(GPtrArray *panels, const char *name);
/* The rows that such a table has on @gpu. */
GPtrArray *derived_picked_rows(const struct run_gpu *gpu, const struct panel_table *table);

/* tables.c: a built-in panel's row that has a peak; NULL if that is not known. */
struct panel_row *eval_add_share(GPtrArray *rows, const struct scope *scope,
				 const struct builtin_row *from);

#endif /* EVAL_DERIVED_H */
