/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The commands of amdgpu-perf, and what all of them share. */
#ifndef AMDGPU_PERF_BUILTIN_H
#define AMDGPU_PERF_BUILTIN_H

#include <glib.h>
#include <util/util.h>

/* The exit status for a command line that makes no sense, as in perf and git. */
#define EXIT_USAGE 129

/* argv[0] is the command's name. Each returns the exit status. */
int cmd_list(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_diff(int argc, char **argv);
int cmd_stat(int argc, char **argv);
int cmd_top(int argc, char **argv);
int cmd_export(int argc, char **argv);
int cmd_doctor(int argc, char **argv);
int cmd_selftest(int argc, char **argv);

/* Writes "amdgpu-perf: ...\n" to standard error, with control characters made harmless. */
void complain(const char *format, ...) __printf(1, 2);

/* Complains of @error and returns EXIT_FAILURE. */
int fail(const GError *error);

/* Complains, points to --help and exits with EXIT_USAGE. */
G_NORETURN void usage_error(const char *format, ...) __printf(1, 2);

/*
 * Parses and removes @options, and the command's name; exits on --help or a
 * mistake. Returns the operands, which end with NULL. With @stop_at_operand,
 * everything from the first operand on is left alone, as a command to run needs.
 */
char **parse_options(int argc, char **argv, const GOptionEntry *options, const char *operands,
		     gboolean stop_at_operand);

#endif /* AMDGPU_PERF_BUILTIN_H */
