// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf list: the events and metrics of the GPUs present, or of any chip. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "other-names.h"

#define TEXT_WIDTH 80
#define INDENT	   "        "

struct list_options {
	char *chip;
	char **gpus;
	char **definitions;
	gboolean events;
	gboolean metrics;
	gboolean groups;
	gboolean chips;
	gboolean names;
	gboolean json;
	char **patterns;
};

struct listing {
	const struct list_options *options;
	const struct gpu *gpu;
	const struct catalog *catalog;
};

static bool text_matches(const char *text, const char *pattern)
{
	return strpbrk(pattern, "*?") ? !fnmatch(pattern, text, FNM_CASEFOLD) :
					!!strcasestr(text, pattern);
}

static bool matches(const struct listing *listing, const struct catalog_entry *entry)
{
	const struct list_options *options = listing->options;
	bool is_metric = entry->kind == CATALOG_METRIC;

	if (options->events != options->metrics && is_metric != !!options->metrics)
		return false;
	for (char **pattern = options->patterns; *pattern; pattern++) {
		struct catalog_match match;

		if (text_matches(entry->name, *pattern) ||
		    text_matches(entry->description, *pattern) ||
		    (catalog_lookup(listing->catalog, *pattern, &match, NULL) &&
		     match.entry == entry))
			return true;
		for (const char *const *group = entry->groups; *group; group++)
			if (!g_ascii_strcasecmp(*group, *pattern))
				return true;
	}
	return !options->patterns[0];
}

/* What to give perf stat, or NULL if it cannot count or compute this. */
static char *perf_spelling(const struct listing *listing, const struct catalog_entry *entry)
{
	const struct catalog_entry *event = catalog_summed_event(listing->catalog, entry) ?: entry;
	struct formula_counter counter = { event, event->kind == CATALOG_LEVEL, -1, FORMULA_SUM };
	g_autoptr(Formula) formula = NULL;
	g_autofree char *expression = NULL;

	if (event->kind == CATALOG_ACCUMULATOR)
		return NULL;
	if (event->kind != CATALOG_METRIC) {
		struct spec spec = spec_of(listing->gpu, &counter);
		g_autofree char *text = spec_spell(&spec, listing->options->gpus);

		return g_strconcat("-e ", text, NULL);
	}
	formula = entry->builtin ? formula_new(listing->catalog, entry->name, NULL) : NULL;
	expression = formula ? formula_print_perf(formula, NULL) : NULL;
	return expression ? g_strconcat("-M ", entry->name, NULL) : NULL;
}

static const char *kind_of(const struct catalog_entry *entry)
{
	static const char *const kinds[] = {
		[CATALOG_EVENT] = "event",
		[CATALOG_LEVEL] = "level",
		[CATALOG_ACCUMULATOR] = "accumulator",
		[CATALOG_METRIC] = "metric",
	};

	return kinds[entry->kind];
}

static void print_json(const struct listing *listing, const struct catalog_entry *entry)
{
	const struct pmu *pmu = entry->block ? gpu_pmu(listing->gpu, entry->block->name) : NULL;
	g_autofree char *groups = g_strjoinv(",", (char **)entry->groups);
	g_autofree char *perf = perf_spelling(listing, entry);
	const unsigned int extra = FIELD_BARE | FIELD_OPTIONAL;
	const struct field fields[] = {
		{ "name", entry->name, 0 },
		{ "kind", kind_of(entry), 0 },
		{ "chip", listing->gpu->chip->name, 0 },
		{ "unit", entry->unit, 0 },
		{ "description", entry->description, 0 },
		{ "block", pmu ? entry->block->name : NULL, FIELD_OPTIONAL },
		{ "id", pmu ? count_text(entry->id) : NULL, extra },
		{ "instances", pmu ? count_text(pmu->nr_live) : NULL, extra },
		{ "gated",
		  !pmu	       ? NULL :
		  entry->gated ? "true" :
				 "false",
		  extra },
		{ "formula", pmu ? NULL : entry->formula, FIELD_OPTIONAL },
		{ "groups", pmu ? NULL : groups, FIELD_OPTIONAL },
		{ "perf", perf, 0 },
		{},
	};

	fields_print_json(fields, stdout);
}

static void print_paragraph(const char *text)
{
	g_autofree char *clean = printable(text);
	g_auto(GStrv) words = g_strsplit(clean, " ", -1);
	int column = 0;

	for (char **word = words; *word; word++) {
		if (!**word)
			continue;
		if (column && column + strlen(*word) >= TEXT_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("%s%s", column ? " " : INDENT, *word);
	}
	if (column)
		putchar('\n');
}

static void print_text(const struct listing *listing, const struct catalog_entry *entry)
{
	g_autofree char *perf = perf_spelling(listing, entry);
	g_autoptr(GString) line = g_string_new(NULL);

	g_string_printf(line, "  %-36s [%s", entry->name, kind_of(entry));
	if (entry->kind == CATALOG_METRIC) {
		if (*entry->unit)
			g_string_append_printf(line, ", %s", entry->unit);
		for (const char *const *group = entry->groups; *group; group++)
			g_string_append_printf(line, "%s%s",
					       group == entry->groups ? "; in " : ", ", *group);
	} else {
		unsigned int live = gpu_pmu(listing->gpu, entry->block->name)->nr_live;

		g_string_append_printf(line, ", %s %u, %u instance%s%s", entry->block->name,
				       entry->id, live, live == 1 ? "" : "s",
				       entry->gated ? ", gated" : "");
	}
	print_line(stdout, "%s]", line->str);
	print_paragraph(entry->description);
	if (entry->formula) {
		g_string_printf(line, "= %s", entry->formula);
		print_paragraph(line->str);
	}
	if (perf)
		printf(INDENT "perf stat -a %s%s\n", perf,
		       g_str_has_prefix(perf, "-M") ? "  # a perf with our JSON files" : "");
}

static int by_name(const void *a, const void *b)
{
	return g_ascii_strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_groups(const struct listing *listing, const GPtrArray *entries)
{
	g_autoptr(GPtrArray) groups = g_ptr_array_new();

	for_each_item(const struct catalog_entry, entry, entries)
		for (const char *const *group = entry->groups; *group; group++)
			if (!g_ptr_array_find_with_equal_func(groups, *group, g_str_equal, NULL))
				g_ptr_array_add(groups, (char *)*group);
	g_ptr_array_sort(groups, by_name);
	for_each_item(const char, group, groups) {
		g_autoptr(GPtrArray) members = catalog_group(listing->catalog, group);
		g_autofree char *name = printable(group);
		g_autoptr(GString) names = g_string_new(NULL);

		for_each_item(const struct catalog_entry, member, members)
			g_string_append_printf(names, "%s%s", names->len ? " " : "", member->name);
		if (listing->options->json) {
			const struct field fields[] = {
				{ "name", name, 0 },
				{ "kind", "group", 0 },
				{ "chip", listing->gpu->chip->name, 0 },
				{ "metrics", g_strdelimit(names->str, " ", ','), 0 },
				{},
			};

			fields_print_json(fields, stdout);
		} else if (listing->options->names) {
			puts(name);
		} else {
			printf("  %s\n", name);
			print_paragraph(names->str);
		}
	}
}

static bool are_alike(const struct gpu *a, const struct gpu *b)
{
	for (unsigned int i = 0; a->chip == b->chip && i < a->chip->nr_blocks; i++)
		if (a->pmus[i].nr_live != b->pmus[i].nr_live)
			return false;
	return a->chip == b->chip;
}

static void print_title(const struct gpu *gpu, const GPtrArray *gpus)
{
	const char *before = " on GPU ";

	printf("%s (%s)", gpu->chip->name, gpu->chip->products);
	for (unsigned int i = 0; gpu->pci_address && i < gpus->len; i++) {
		if (are_alike(gpu, gpus->pdata[i])) {
			printf("%s%u", before, ((struct gpu *)gpus->pdata[i])->number);
			before = ", ";
		}
	}
	puts(gpu->pci_address ? ":" : ", with nothing fused off:");
}

/* Events come first, then metrics. Returns whether anything matched. */
static bool list_gpu(const struct listing *listing, const GPtrArray *gpus)
{
	const GPtrArray *all = catalog_entries(listing->catalog);
	const struct list_options *options = listing->options;
	g_autoptr(GPtrArray) entries = g_ptr_array_new();
	struct run *run = run_new(NULL);
	g_autoptr(GArray) others = list_other_names(run, listing->gpu, listing->catalog);

	for (int metrics = 0; metrics <= 1; metrics++) {
		for_each_item(struct catalog_entry, entry, all)
			if ((entry->kind == CATALOG_METRIC) == metrics && matches(listing, entry))
				g_ptr_array_add(entries, entry);
	}
	for_each_element(struct catalog_entry, entry, others)
		if (matches(listing, entry))
			g_ptr_array_add(entries, entry);
	if (entries->len && !options->json && !options->names)
		print_title(listing->gpu, gpus);
	if (options->groups)
		print_groups(listing, entries);
	for (unsigned int i = 0; !options->groups && i < entries->len; i++) {
		if (options->json)
			print_json(listing, entries->pdata[i]);
		else if (options->names)
			puts(((struct catalog_entry *)entries->pdata[i])->name);
		else
			print_text(listing, entries->pdata[i]);
	}
	run_free(run);
	return entries->len;
}

static char *model_names(const struct amdgpu_perf_chip *chip)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < ARRAY_SIZE(chip->models); i++)
		for (const char *const *name = chip->models[i].names; name && *name; name++)
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", *name);
	return g_string_free(text, false);
}

static void list_chips(const struct list_options *options)
{
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		g_autofree char *models = model_names(chip);
		const struct field fields[] = {
			{ "name", chip->name, 0 },
			{ "kind", "chip", 0 },
			{ "description", chip->products, 0 },
			{ "products", models, 0 },
			{},
		};

		if (options->json) {
			fields_print_json(fields, stdout);
		} else if (options->names) {
			puts(chip->name);
		} else {
			printf("%-9s%s\n", chip->name, chip->products);
			print_paragraph(models);
		}
	}
}

static int list_gpus(const struct list_options *options, const GPtrArray *gpus)
{
	g_autoptr(GError) error = NULL;
	bool found = false;

	for (unsigned int i = 0; i < gpus->len; i++) {
		struct listing listing = { .options = options, .gpu = gpus->pdata[i] };
		g_autoptr(GPtrArray) notes = string_list_new();
		g_autoptr(Catalog) catalog = NULL;
		struct catalog_match match;
		unsigned int first = 0;

		while (!are_alike(gpus->pdata[first], listing.gpu))
			first++;
		if (first < i && !options->gpus)
			continue;
		g_clear_error(&error);
		catalog = catalog_load(listing.gpu->chip, options->definitions, notes, &error);
		if (!catalog)
			return fail(error);
		show_notes(notes);
		listing.catalog = catalog;
		found |= list_gpu(&listing, gpus);
		/* Its error has the nearest names, and the chips that have this one. */
		if (!found && options->patterns[0])
			catalog_lookup(catalog, options->patterns[0], &match, &error);
	}
	if (!found)
		complain("nothing matches%s%s", error ? ": " : "", error ? error->message : "");
	return found ? EXIT_SUCCESS : EXIT_FAILURE;
}

int cmd_list(int argc, char **argv)
{
	struct list_options to = {};
	const GOptionEntry entries[] = {
		{ "chip", 0, 0, G_OPTION_ARG_FILENAME, &to.chip,
		  "List for this chip, which needs no GPU", "CHIP" },
		GPU_OPTION(to.gpus),
		DEFINITIONS_OPTION(to.definitions),
		{ "events", 0, 0, G_OPTION_ARG_NONE, &to.events, "Only events", NULL },
		{ "metrics", 0, 0, G_OPTION_ARG_NONE, &to.metrics, "Only metrics", NULL },
		{ "groups", 0, 0, G_OPTION_ARG_NONE, &to.groups, "The groups of metrics", NULL },
		{ "chips", 0, 0, G_OPTION_ARG_NONE, &to.chips, "The chips", NULL },
		{ "names", 0, 0, G_OPTION_ARG_NONE, &to.names, "Print only names", NULL },
		JSON_OPTION(to.json),
		{},
	};
	g_autoptr(GPtrArray) gpus = NULL;
	g_autoptr(GError) error = NULL;

	to.patterns = parse_options(argc, argv, entries, "[PATTERN...]", false);
	if (to.chips) {
		list_chips(&to);
		return EXIT_SUCCESS;
	}
	gpus = gpus_select(to.gpus, to.chip, &error);
	return gpus ? list_gpus(&to, gpus) : fail(error);
}
