// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <run/run.h>
#include <string.h>
#include <sys/stat.h>
#include <util/lines.h>

#include "rank-files.h"

#define MAX_NAMED 3

enum kind {
	KIND_OTHER,
	KIND_DUMP,
	KIND_RUN,
	/* Probably that of a rank that died. Reading it gives the cause. */
	KIND_BROKEN,
};

bool is_stat_table(const char *line)
{
	return g_regex_match_simple(
		"^ *((Time +)?GPU +Name +Value +Unit|GPU \\d+ \\(gfx\\w+\\), [0-9.]+ s$|time,name,value,unit,)",
		line, G_REGEX_RAW, 0);
}

static bool is_of_stat(const char *line)
{
	if (line[strspn(line, " \t")] != '{')
		return is_stat_table(line);
	/* A job's report may have been written to the folder of its ranks. */
	return strstr(line, "\"amdgpu-perf-run\"") ||
	       (strstr(line, "\"coverage\"") && !strstr(line, "\"scope\""));
}

static bool is_open_as(const struct stat *file, int fd)
{
	struct stat open;

	return !fstat(fd, &open) && open.st_dev == file->st_dev && open.st_ino == file->st_ino;
}

static bool has_file(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static enum kind kind_of(const char *path, int output)
{
	bool is_json = g_str_has_suffix(path, ".json") || g_str_has_suffix(path, ".jsonl");
	g_autoptr(GError) error = NULL;
	g_autoptr(Lines) lines = NULL;
	struct stat file;

	if (stat(path, &file))
		return is_json ? KIND_BROKEN : KIND_OTHER;
	if (S_ISDIR(file.st_mode))
		return has_file(path, "run.jsonl") ? KIND_RUN : KIND_OTHER;
	if (!S_ISREG(file.st_mode) || is_open_as(&file, output))
		return KIND_OTHER;
	if (strstr(strrchr(path, '/'), ".csv") || g_str_has_suffix(path, ".db"))
		return KIND_DUMP;
	lines = lines_open(path, &error);
	if (!lines || !lines_next_content(lines, &error))
		return is_json ? KIND_BROKEN : KIND_OTHER;
	if (is_of_stat(lines->text->str))
		return KIND_RUN;
	return is_json && lines->unended ? KIND_BROKEN : KIND_OTHER;
}

static int by_numbers(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_entries(const char *path, GError **error)
{
	g_autoptr(GPtrArray) entries = string_list_new();
	g_autoptr(GDir) folder = g_dir_open(path, 0, error);
	const char *name;

	while (folder && (name = g_dir_read_name(folder))) {
		if (entries->len == MAX_RANKS) {
			text_error(error, path, 0, "more than %d files", MAX_RANKS);
			return NULL;
		}
		if (*name != '.')
			g_ptr_array_add(entries, g_build_filename(path, name, NULL));
	}
	g_ptr_array_sort(entries, by_numbers);
	return folder ? g_steal_pointer(&entries) : NULL;
}

static void note_left_out(GPtrArray *notes, const char *folder, const GPtrArray *paths)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (unsigned int i = 0; i < MIN(paths->len, MAX_NAMED); i++)
		g_string_append_printf(names, "%s%s", i ? ", " : "",
				       strrchr(paths->pdata[i], '/') + 1);
	if (paths->len > MAX_NAMED)
		g_string_append_printf(names, " and %u more", paths->len - MAX_NAMED);
	if (paths->len)
		add_note(notes, "%s: no run of stat or record, and so left out: %s", folder,
			 names->str);
}

bool find_rank_files(const char *path, int output, GPtrArray *paths, GPtrArray *notes,
		     GError **error)
{
	g_autoptr(GPtrArray) left_out = g_ptr_array_new();
	g_autoptr(GPtrArray) runs = g_ptr_array_new();
	unsigned int counts[KIND_BROKEN + 1] = {};
	g_autoptr(GPtrArray) entries = NULL;

	if (g_file_test(path, G_FILE_TEST_IS_DIR) && !has_file(path, "run.jsonl") &&
	    !has_file(path, "pmc_perf.csv")) {
		entries = list_entries(path, error);
		if (!entries)
			return false;
		for_each_item(char, entry, entries) {
			enum kind kind = kind_of(entry, output);

			counts[kind]++;
			g_ptr_array_add(kind >= KIND_RUN ? runs : left_out, entry);
		}
	}
	/* One run beside a dump does not hide it. */
	if (counts[KIND_RUN] <= !!counts[KIND_DUMP]) {
		g_ptr_array_add(paths, g_strdup(path));
		return true;
	}
	for_each_item(const char, run, runs)
		g_ptr_array_add(paths, g_strdup(run));
	note_left_out(notes, path, left_out);
	return paths->len <= MAX_RANKS || set_error(error, "more than %d runs", MAX_RANKS);
}
