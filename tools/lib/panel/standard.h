/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The built-in panels. */
#ifndef PANEL_STANDARD_H
#define PANEL_STANDARD_H

#include <eval/scope.h>

#include "panel.h"

/* Adds the built-in panels that @name stands for, if there are any. */
bool builtin_add(GPtrArray *panels, const char *name);

/* The rows that a built-in table has on this GPU. If there are none, there is a @reason. */
GPtrArray *builtin_rows(const struct scope *scope, const struct panel_table *table, char **reason);

#endif /* PANEL_STANDARD_H */
