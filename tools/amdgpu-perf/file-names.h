/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Names of output files that differ from rank to rank. */
#ifndef AMDGPU_PERF_FILE_NAMES_H
#define AMDGPU_PERF_FILE_NAMES_H

#include <stdbool.h>

/*
 * Replaces %p, %h, %q{VAR} and %% in *@name, which is the argument of @option and may be NULL.
 * Returns whether it had any of the first three. Exits if a variable has no value.
 */
bool expand_file_name(const char *option, char **name);

#endif /* AMDGPU_PERF_FILE_NAMES_H */
