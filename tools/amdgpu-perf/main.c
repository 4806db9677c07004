// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf: finds the command and runs it. */
#include <errno.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "builtin.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "list", cmd_list, "List events and metrics" },
	{ "record", cmd_record, "Count each GPU kernel that a command launches" },
	{ "report", cmd_report, "Evaluate panels and metrics on a saved run or a dump" },
	{ "diff", cmd_diff, "Compare two saved runs or dumps" },
	{ "stat", cmd_stat, "Count events, metrics and panels while a command runs" },
	{ "top", cmd_top, "Watch the GPUs in a terminal" },
	{ "export", cmd_export, "Feed Prometheus or InfluxDB" },
	{ "doctor", cmd_doctor, "Find out why GPU events cannot be counted" },
	{ "selftest", cmd_selftest, "Check a GPU's counts against known work" },
};

static const struct command *running;

static void vcomplain(const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);

	for (char *c = text; *c; c++)
		if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
			*c = '?';
	fprintf(stderr, "amdgpu-perf: %s\n", text);
}

void complain(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vcomplain(format, args);
	va_end(args);
}

int fail(const GError *error)
{
	complain("%s", error->message);
	return EXIT_FAILURE;
}

void usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vcomplain(format, args);
	va_end(args);
	fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
	exit(EXIT_USAGE);
}

static bool takes_value(const GOptionEntry *options, const char *word)
{
	for (; options->long_name; options++)
		if (word[1] == '-' ? !strcmp(word + 2, options->long_name) :
				     word[1] == options->short_name)
			return options->arg != G_OPTION_ARG_NONE;
	return false;
}

/* GLib does not take -I100 for -I 100, as perf and getopt do. */
static char **detach_values(char **argv, const GOptionEntry *options, bool stop_at_operand)
{
	GPtrArray *words = g_ptr_array_new();

	g_ptr_array_add(words, *argv++);
	for (; *argv && strcmp(*argv, "--"); argv++) {
		bool is_option = argv[0][0] == '-' && argv[0][1];

		if (!is_option && stop_at_operand)
			break;
		if (!is_option || !takes_value(options, *argv)) {
			g_ptr_array_add(words, *argv);
		} else if (argv[0][1] != '-' && argv[0][2]) {
			g_ptr_array_add(words,
					(char *)g_intern_string((char[]){ '-', argv[0][1], 0 }));
			g_ptr_array_add(words, *argv + 2);
		} else {
			g_ptr_array_add(words, *argv);
			if (argv[1])
				g_ptr_array_add(words, *++argv);
		}
	}
	do
		g_ptr_array_add(words, *argv);
	while (*argv++);
	return (char **)g_ptr_array_free(words, false);
}

char **parse_options(int argc, char **argv, const GOptionEntry *options, const char *operands,
		     gboolean stop_at_operand)
{
	g_autoptr(GOptionContext) context = g_option_context_new(operands);
	g_autoptr(GError) error = NULL;

	argv = detach_values(argv, options, stop_at_operand);
	argc = g_strv_length(argv);
	g_option_context_set_summary(context, running->summary);
	g_option_context_set_strict_posix(context, stop_at_operand);
	g_option_context_add_main_entries(context, options, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error))
		usage_error("%s", error->message);
	argv[argc] = NULL;
	return argv + (argc > 1 && !strcmp(argv[1], "--") ? 2 : 1);
}

static void print_usage(FILE *out)
{
	fputs("Usage: amdgpu-perf [--version] COMMAND [OPTION...]\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\n'amdgpu-perf COMMAND --help' lists a command's options.\n", out);
}

static int run_command(int argc, char **argv)
{
	for (running = commands; running < commands + ARRAY_SIZE(commands); running++) {
		if (!strcmp(argv[0], running->name)) {
			g_autofree char *name = g_strconcat("amdgpu-perf ", running->name, NULL);

			g_set_prgname(name);
			return running->run(argc, argv);
		}
	}
	g_set_prgname("amdgpu-perf");
	usage_error("there is no command '%s'", argv[0]);
}

int main(int argc, char **argv)
{
	int status = EXIT_SUCCESS;

	/* Only the character set: numbers are read and written the same everywhere. */
	setlocale(LC_CTYPE, "");

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version"))
		puts("amdgpu-perf " AMDGPU_PERF_VERSION);
	else if (strcmp(argv[1], "--help") && strcmp(argv[1], "-h") && strcmp(argv[1], "help"))
		status = run_command(argc - 1, argv + 1);
	else if (argc > 2)
		status = run_command(2, (char *[]){ argv[2], "--help", NULL });
	else
		print_usage(stdout);

	if (fflush(stdout) || ferror(stdout)) {
		complain("cannot write to standard output: %s", strerror(errno));
		return status ?: EXIT_FAILURE;
	}
	return status;
}
