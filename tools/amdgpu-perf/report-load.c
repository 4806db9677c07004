// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Loads a saved run or a dump as the command line asks. */
#include <import/readers.h>
#include <math.h>
#include <string.h>

#include "report-input.h"

static uint64_t parse_number(const char *option, const char *text)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL))
		usage_error("%s takes whole numbers, not '%s'", option, text);
	return number;
}

static struct run_filter parse_filter(const struct load_options *options)
{
	g_autoptr(GError) error = NULL;
	struct dispatch_filter range;

	if (!dispatch_filter_set_range(&range, options->dispatches ?: "0:", &error))
		usage_error("--dispatch: %s", error->message);
	return (struct run_filter){ options->kernels, range.first,
				    range.end == UINT64_MAX ? 0 : range.end, options->is_rank };
}

static bool pick_gpus(struct run *run, const char *path, const char *list, GError **error)
{
	g_auto(GStrv) words = split_words(list ?: "", ", ");
	g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) present = g_string_new(NULL);
	GPtrArray *gpus = run->gpus;

	if (!*words)
		return true;
	for (char **word = words; *word; word++)
		g_hash_table_add(wanted, GUINT_TO_POINTER(parse_number("--gpu", *word)));
	for (unsigned int i = 0; i < gpus->len;) {
		unsigned int number = ((struct run_gpu *)gpus->pdata[i])->number;

		g_string_append_printf(present, " %u", number);
		if (g_hash_table_contains(wanted, GUINT_TO_POINTER(number)))
			i++;
		else
			g_ptr_array_remove_index(gpus, i);
	}
	return gpus->len == g_hash_table_size(wanted) ||
	       text_error(error, path, 0, "its GPUs are:%s", present->str);
}

static bool set_properties(struct run_gpu *gpu, const char *path,
			   const struct load_options *options, GError **error)
{
	for (char **setting = options->settings; setting && *setting; setting++) {
		g_auto(GStrv) parts = g_strsplit(*setting + (**setting == '$'), "=", 2);

		if (g_strv_length(parts) == 2)
			run_set_property(gpu, parts[0], parts[1]);
		if (g_strv_length(parts) != 2 || !(run_number(gpu, parts[0]) > 0))
			usage_error("--set takes NAME=NUMBER, not '%s'", *setting);
	}
	if (options->chip) {
		const struct amdgpu_perf_chip *chip = catalog_find_product(options->chip, NULL,
									   error);

		if (!chip)
			return false;
		if (run_chip(gpu) && run_chip(gpu) != chip)
			return text_error(error, path, 0, "is of a %s, not a %s",
					  run_chip(gpu)->name, chip->name);
		run_set_property(gpu, "gpu_arch", chip->name);
	}
	return true;
}

/* In nanoseconds. */
struct window {
	double start;
	double end;
};

static double parse_seconds(char *text, double otherwise)
{
	double seconds;
	char *end;

	if (!*g_strstrip(text))
		return otherwise;
	seconds = g_ascii_strtod(text, &end);
	if (*end || !(seconds >= 0) || isinf(seconds))
		usage_error("--time takes seconds since the run began, not '%s'", text);
	return rint(seconds * NSEC_PER_SEC);
}

static struct window parse_window(const char *text)
{
	g_auto(GStrv) ends = g_strsplit(text, ",", -1);
	struct window window;

	if (g_strv_length(ends) != 2)
		usage_error("--time takes START,END in seconds; either may be left out");
	window = (struct window){ parse_seconds(ends[0], -INFINITY),
				  parse_seconds(ends[1], INFINITY) };
	if (window.end <= window.start)
		usage_error("--time %s is empty: the end must come after the start", text);
	return window;
}

static bool prepare(struct run *run, const char *path, const struct load_options *options,
		    GError **error)
{
	if (options->catalogs) {
		g_hash_table_unref(run->catalogs);
		run->catalogs = g_hash_table_ref(options->catalogs);
	}
	if (!pick_gpus(run, path, options->gpus, error))
		return false;
	for_each_item(struct run_gpu, gpu, run->gpus) {
		g_autoptr(GPtrArray) notes = string_list_new();

		if (!set_properties(gpu, path, options, error) ||
		    !run_load_catalog(gpu, options->definitions, notes, error))
			return false;
		show_notes(notes);
		/* What was outside all dispatches cannot be narrowed down. */
		if (options->kernels || options->dispatches)
			frame_replace(&gpu->unattributed, frame_new());
	}
	return true;
}

struct run *input_load(const char *path, const struct load_options *options, GError **error)
{
	struct window window = parse_window(options->time ?: ",");
	struct run_filter filter = parse_filter(options);
	struct run *run = run_read(path, &filter, error);
	bool ok = run && prepare(run, path, options, error);

	if (ok && options->time && !eval_cut(run, window.start, window.end, error)) {
		g_prefix_error(error, "%s: --time: ", path);
		ok = false;
	}
	if (!ok) {
		g_clear_pointer(&run, run_free);
		return NULL;
	}
	if (options->is_rank)
		return run;
	for_each_item(const char, note, run->notes) {
		if (options->is_one_of_several && !g_str_has_prefix(note, path))
			complain("%s: %s", path, note);
		else
			complain("%s", note);
	}
	return run;
}

enum label parse_by(const char *text)
{
	for (enum label by = 0; by <= BY_NOTHING; by++)
		if (!g_strcmp0(text, label_names[by]))
			return by;
	usage_error("--by takes kernel, region or process, not '%s'", text);
}

bool check_by(const struct run *run, const char *path, enum label by, GError **error)
{
	if (by == BY_NOTHING)
		return true;
	if (!run_has_dispatches(run))
		return text_error(
			error, path, 0,
			"has no dispatches to group by %s; 'amdgpu-perf record' counts those",
			label_names[by]);
	for_each_item(const struct run_gpu, gpu, run->gpus)
		if (!run->imported || gpu->counts->labels[by]->list->len)
			return true;
	return text_error(error, path, 0,
			  "this dump does not say which %s a dispatch belongs to: %s",
			  label_names[by],
			  by == LABEL_REGION ? "'amdgpu-perf record' keeps ROCTx ranges" :
					       "it has no column pid or Process_Id");
}
