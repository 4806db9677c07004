/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The generator checks events/ and writes all that is made from it. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include <catalog/definitions.h>
#include <catalog/expr.h>
#include <stdio.h>
#include <util/text.h>

#define SPDX_TAG \
	"SPDX-"  \
	"License-Identifier: GPL-2.0-only OR MIT"
#define GENERATED "Generated from amdgpu-perf's event definitions; do not edit."
/* The group of the metrics that have none: the sums and means of single events. */
#define UNGROUPED "Reductions"

/* Prints "FILE:LINE: cause", once however many chips have it, and makes the run fail. */
__printf(3, 4) void mistake(const char *file, unsigned int line, const char *format, ...);
void report(const GError *error);

/* A struct catalog for each chip. */
GPtrArray *resolve(const struct definitions *all);
void check(const struct catalog *catalog);

/* Whether the formula of @entry is just another's name, and its own clashes in case. */
bool is_clashing_synonym(const struct catalog *catalog, const struct catalog_entry *entry);
/* The event that @entry is an alias of in sysfs, which may be itself; or NULL. */
const struct catalog_entry *aliased_event(const struct catalog *catalog,
					  const struct catalog_entry *entry);
/* The MetricExpr of @entry. NULL for an event, and with the reason if perf has no such metric. */
char *perf_expression(const struct catalog *catalog, const struct catalog_entry *entry,
		      GError **error);
/* A C string literal, or NULL. */
void print_string(FILE *out, const char *text);

void write_builtin(FILE *out, const GPtrArray *catalogs);
void write_driver(FILE *out, const GPtrArray *catalogs);
void write_libpfm4(FILE *out, const GPtrArray *catalogs);
void write_reference(FILE *out, const GPtrArray *catalogs);
void write_rules(FILE *out, const GPtrArray *catalogs, const char *folder);
void write_perf_json(const char *folder, const GPtrArray *catalogs);

#endif /* GENERATOR_H */
