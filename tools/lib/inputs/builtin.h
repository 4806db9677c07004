/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The built-in panels. */
#ifndef INPUTS_BUILTIN_H
#define INPUTS_BUILTIN_H

#include "panel.h"
#include "scope.h"

/* Adds the built-in panels that @name stands for, if there are any. */
bool builtin_add(GPtrArray *panels, const char *name);

/* The rows that a built-in table has on this GPU. If there are none, there is a @reason. */
GPtrArray *builtin_rows(const struct scope *scope, const struct panel_table *table, char **reason);

#endif /* INPUTS_BUILTIN_H */
