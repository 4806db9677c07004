// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * fake-record FOLDER: fills FOLDER as "record" would, from these lines of standard input:
 *
 *	gpu NUMBER [EVENT:GROUP | NAME | NAME=FORMULA]...
 *	kernel NAME [CODE_OBJECT ENTRY]
 *	row [KEY=VALUE | EVENT:GROUP=COUNT[?DOUBT] | EVENT:GROUP=!REASON | METRIC:=NUMBER]...
 *	unattributed EVENT COUNT
 *	note TEXT
 *	kill
 *
 * A row keeps the keys of the one before, but for repeat=SERIAL, region and others.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "made-up-run.h"

static struct run *run;
static struct recording *recording;
static struct kernel kernels[16];
static unsigned int nr_kernels;
static struct dispatch row = { .kernel = kernels,
			       .pid = 100,
			       .tid = 100,
			       .command = "app",
			       .queue = 1,
			       .grid = { 64, 1, 1 },
			       .workgroup = { 64, 1, 1 },
			       .lds = 1024,
			       .scratch = 16 };
static GError *error;

static void check(bool ok)
{
	if (ok)
		return;
	fprintf(stderr, "%s\n", error->message);
	if (recording)
		recording_close(recording, NULL);
	exit(EXIT_FAILURE);
}

/* Ends @text at @mark, and returns what follows that or NULL. */
static char *cut(char *text, char mark)
{
	char *rest = strchr(text, mark);

	if (rest)
		*rest++ = '\0';
	return rest;
}

static void add_gpu(char **words)
{
	struct run_gpu *gpu = add_mi210(run, atoi(*words));

	while (*++words) {
		char *formula = cut(*words, '='), *group = cut(*words, ':');

		if (group)
			frame_column(gpu->counts, *words, NULL, atoi(group));
		else
			ask_for(gpu, *words, formula);
	}
	row.gpu = row.gpu ?: gpu;
}

static void set_key(const char *key, const char *value, uint64_t *ns)
{
	if (!strcmp(key, "gpu"))
		row.gpu = run_gpu_of(run, atoi(value));
	else if (!strcmp(key, "kernel"))
		row.kernel = &kernels[atoi(value) - 1];
	else if (!strcmp(key, "grid"))
		row.grid[0] = atoi(value);
	else if (!strcmp(key, "pid"))
		row.pid = row.tid = atoi(value);
	else if (!strcmp(key, "tid"))
		row.tid = atoi(value);
	else if (!strcmp(key, "command"))
		row.command = value;
	else if (!strcmp(key, "region"))
		row.region = value;
	else if (!strcmp(key, "others"))
		row.others = value;
	else if (!strcmp(key, "ns"))
		*ns = atoi(value);
	else if (!strcmp(key, "repeat"))
		row.serial = atoi(value);
	else
		g_error("no key %s", key);
}

static void add_row(char **words)
{
	g_autofree struct dispatch_count *counts = g_new(struct dispatch_count,
							 g_strv_length(words));
	static uint64_t nr_rows, ns = 1000;

	row.serial = row.nr_counts = 0;
	row.region = row.others = NULL;
	for (row.counts = counts; *words; words++) {
		char *value = cut(*words, '='), *group = cut(*words, ':');

		if (!group) {
			set_key(*words, value, &ns);
			continue;
		}
		counts[row.nr_counts++] = (struct dispatch_count){
			.name = *words,
			.group = atoi(group),
			.is_metric = !*group,
			.count = strtoull(value, NULL, 10),
			.number = atof(value),
			.reason = cut(value, '!'),
			.doubt = cut(value, '?'),
		};
	}
	row.is_repeat = row.serial;
	row.serial = row.serial ?: ++nr_rows;
	row.index = row.serial - 1;
	row.start_ns = ns ? row.serial * NSEC_PER_MSEC : 0;
	row.end_ns = row.start_ns + ns;
	check(recording_add(recording, &row, &error));
}

static void obey(const char *folder, const char *command, char **words)
{
	if (!strcmp(command, "gpu")) {
		add_gpu(words);
		return;
	}
	recording = recording ?: recording_open(folder, run, &error);
	check(recording);
	if (!strcmp(command, "kernel")) {
		kernels[nr_kernels] = (struct kernel){ nr_kernels + 1,
						       words[0],
						       words[1],
						       words[1] ? strtoull(words[2], NULL, 16) : 0,
						       600,
						       12,
						       4,
						       32,
						       64 };
		nr_kernels++;
	} else if (!strcmp(command, "row")) {
		add_row(words);
	} else if (!strcmp(command, "unattributed")) {
		recording_add_unattributed(recording, row.gpu, words[0],
					   (struct value){ .number = atof(words[1]),
							   .coverage = 1 });
	} else if (!strcmp(command, "note")) {
		add_note(run->notes, "%s", words[0]);
	} else {
		g_assert_cmpstr(command, ==, "kill");
		raise(SIGKILL);
	}
}

int main(int argc, char **argv)
{
	char *line = NULL, **words;
	size_t size;

	g_assert_cmpint(argc, ==, 2);
	run = run_new("./app");
	while (getline(&line, &size, stdin) > 0) {
		check(g_shell_parse_argv(line, NULL, &words, &error));
		obey(argv[1], words[0], words + 1);
	}
	check(recording_close(g_steal_pointer(&recording), &error));
	return EXIT_SUCCESS;
}
