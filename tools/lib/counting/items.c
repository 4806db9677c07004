// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Turns the names that were asked for into the items and perf events of one GPU. */
#include <string.h>

#include "measure.h"

/* Of unknown names. The search for the nearest ones takes milliseconds. */
#define MAX_SEARCHED 100
#define MAX_UNKNOWN  1000

struct resolver {
	struct device *device;
	const struct catalog *catalog;
	/* What is being resolved, and its place among the asks. */
	const struct ask *ask;
	unsigned int origin;
	/* The set of the plain counts of the current list. */
	struct event_set *list_set;
	GHashTable *names;
	/* For claim_formula_name(). */
	GHashTable *formulas;
	unsigned int nr_unknown;
};

/* @item is the one that shows just this count, or NULL. */
static void add_input(struct device *device, const char *name, const struct spec *spec,
		      struct event_set *set, struct item *item)
{
	bool is_extreme = spec->config & SPEC_EXTREME;
	struct input input = { run_string(device->measure->run, name), *spec, set, item };
	struct spec one = *spec;

	g_array_append_val(device->inputs, input);
	if (item)
		item->is_extreme = is_extreme;
	if (!is_extreme || !device->measure->options->both_periods) {
		event_set_add(set, spec);
		return;
	}
	/* The extremes of the intervals do not add up to that of the run: count each instance. */
	one.config &= ~SPEC_EXTREME;
	for (unsigned int flat = 0; flat < one.pmu->size; flat++) {
		spec_select(&one, flat);
		if (spec_selects(spec, flat))
			event_set_add(set, &one);
	}
}

static void add_counters(struct device *device, const GArray *counters, struct event_set *set,
			 struct item *item)
{
	for_each_element(const struct formula_counter, counter, counters) {
		g_autofree char *name = counter_name(counter);
		struct spec spec = spec_of(device->gpu, counter);

		add_input(device, name, &spec, set, item);
	}
}

/* NULL if the same was asked for before. */
static struct item *new_item(struct resolver *resolver, const char *stem, int instance,
			     const char *of)
{
	g_autofree char *name = instance < 0 ? g_strdup(stem) :
					       g_strdup_printf("%s[%d]", stem, instance);
	struct run *run = resolver->device->measure->run;
	struct item *item;

	if (!g_hash_table_add(resolver->names, g_strconcat(name, "\n", of, NULL)))
		return NULL;
	item = g_new(struct item, 1);
	*item = (struct item){
		.gpu = resolver->device->results,
		.origin = resolver->origin,
		.name = run_string(run, name),
		.stem = run_string(run, stem),
		.instance = instance,
		.unit = "",
		.of = of,
	};
	g_ptr_array_add(item->gpu->items, item);
	return item;
}

/**
 * struct meaning - what a name comes to
 * @stem: the name to show
 * @text: its formula
 * @instance: the instance that it names, or -1
 * @entry: its definition, or NULL
 * @is_count: @text is a single event
 * @of: as in struct item
 */
struct meaning {
	const char *stem;
	const char *text;
	int instance;
	const struct catalog_entry *entry;
	bool is_count;
	const char *of;
};

/* Takes @given. */
static bool add_item(struct resolver *resolver, const struct meaning *meaning, int instance,
		     struct formula *given, struct event_set *set, GError **error)
{
	struct device *device = resolver->device;
	g_autoptr(Formula) formula = given;
	g_autoptr(GArray) counters = run_counters(device->results, formula, error);
	struct item *item = counters ? new_item(resolver, meaning->stem, instance, meaning->of) :
				       NULL;

	if (!item)
		return counters;
	item->unit = meaning->entry ? meaning->entry->unit : "";
	if (!meaning->is_count || counters->len != 1)
		item->formula = g_steal_pointer(&formula);
	add_counters(device, counters, set, item->formula ? NULL : item);
	return true;
}

static bool add_meaning(struct resolver *resolver, const struct meaning *meaning, GError **error)
{
	const struct device *device = resolver->device;
	g_autoptr(Formula) formula = formula_new(resolver->catalog, meaning->text, error);
	struct event_set *set = meaning->is_count ? resolver->list_set : plan_add_set(device->plan);
	const struct amdgpu_perf_block *block;
	const struct pmu *pmu;

	if (!formula || !check_not_attribute(meaning->stem, error))
		return false;
	block = formula_block(formula);
	if (!resolver->ask->per_instance || meaning->instance >= 0 || !block)
		return add_item(resolver, meaning, meaning->instance, g_steal_pointer(&formula),
				set, error);

	/* The built-in metrics never compare an instance with the others. */
	if (formula_mixes_reductions(formula) && !(meaning->entry && meaning->entry->builtin))
		return set_error(
			error,
			"--per-instance would take the reductions in %s over one instance each; name the instance instead, as in TCC_HIT[3]/TCC_HIT_sum",
			meaning->stem);
	pmu = gpu_pmu(device->gpu, block->name);
	for (unsigned int flat = 0; flat < pmu->size; flat++)
		if (pmu->live[flat] && !add_item(resolver, meaning, flat,
						 formula_for_instance(formula, flat), set, error))
			return false;
	return true;
}

/* rocprof's way to integrate a level event is to name an accumulator after it. */
static bool add_accumulator(struct resolver *resolver, const struct catalog_match *match,
			    GError **error)
{
	const char *after = resolver->ask->after;
	const struct catalog_entry *entry = match->entry;
	bool every_cycle = entry->id == entry->block->accumulator;
	g_autofree char *text = NULL;
	struct catalog_match level;

	if (!after || !catalog_lookup(resolver->catalog, after, &level, NULL) ||
	    level.entry->kind != CATALOG_LEVEL)
		return set_error(error, "%s must follow a level event, such as SQ_LEVEL_WAVES",
				 entry->name);
	if (match->instance >= 0)
		return set_error(error, "%s takes no instance: ask for %s[%d]", entry->name,
				 level.entry->name, match->instance);
	text = every_cycle ? g_strdup(after) :
			     g_strdup_printf("accumulate(%s,LOW_RES)", level.entry->name);
	return add_meaning(resolver,
			   &(struct meaning){ entry->name, text, every_cycle ? level.instance : -1,
					      entry, every_cycle, level.entry->name },
			   error);
}

static bool add_match(struct resolver *resolver, const char *text,
		      const struct catalog_match *match, GError **error)
{
	const struct catalog_entry *entry = match->entry;
	const struct catalog_entry *summed = catalog_summed_event(resolver->catalog, entry);
	g_autofree char *typed = g_strstrip(g_strndup(text, strcspn(text, "[")));
	g_autofree char *sum = g_strconcat(entry->name, "_sum", NULL);
	struct meaning meaning = {
		.stem = typed,
		.text = text,
		.instance = match->instance,
		.entry = entry,
		.is_count = entry->kind != CATALOG_METRIC || summed,
	};

	if (entry->kind == CATALOG_ACCUMULATOR)
		return add_accumulator(resolver, match, error);
	/* AMD's letter case is shown, but the user's choice between TCC_EA_ and TCC_EA0_. */
	if (!g_ascii_strcasecmp(typed, entry->name))
		meaning.stem = entry->name;
	else if (!g_ascii_strcasecmp(typed, sum))
		meaning.stem = sum;
	if (resolver->ask->per_instance && (summed || meaning.stem == sum))
		meaning.stem = (summed ?: entry)->name;
	return add_meaning(resolver, &meaning, error);
}

static bool add_formula(struct resolver *resolver, const char *text, GError **error)
{
	g_autofree char *name = claim_formula_name(resolver->catalog, resolver->formulas, text,
						   error);
	struct meaning meaning = { .stem = name, .text = strchr(text, '=') + 1, .instance = -1 };

	if (!name)
		return false;
	if (add_meaning(resolver, &meaning, error))
		return true;
	g_prefix_error(error, "%s: ", name);
	return false;
}

static bool parse_terms(const struct catalog *catalog, char **terms, struct spec *spec,
			GError **error)
{
	const struct amdgpu_perf_block *block = spec->pmu->block;
	const struct catalog_entry *event = NULL;
	unsigned int nr_events = 0;

	for (; *terms; terms++) {
		struct catalog_match match;

		g_strstrip(*terms);
		if (catalog_lookup(catalog, *terms, &match, NULL) && match.instance < 0) {
			event = catalog_summed_event(catalog, match.entry) ?: match.entry;
			if (event->kind == CATALOG_METRIC || event->block != block)
				return set_error(error, "%s is no event of %s", *terms,
						 block->name);
			spec->config |= event->id;
			spec->config |= event->kind == CATALOG_LEVEL ? AMDGPU_PERF_CONFIG_ACCUM : 0;
			nr_events++;
		} else if (!nr_events && g_ascii_isupper(**terms) && !strchr(*terms, '=')) {
			return catalog_lookup(catalog, *terms, &match, error) &&
			       set_error(error, "in perf's spelling, instance 3 is ',inst3'");
		} else if (spec_parse_term(spec, *terms, error)) {
			nr_events += !g_ascii_strncasecmp(*terms, "event=", strlen("event="));
		} else {
			return false;
		}
	}
	if (nr_events != 1)
		return set_error(error, "it takes one event name or event=N");

	event = event ?:
			catalog_event_by_id(catalog, block,
					    spec->config & AMDGPU_PERF_CONFIG_EVENT);
	spec->gated = !event || event->gated;
	if (event && event->kind == CATALOG_ACCUMULATOR)
		return set_error(error, "name the level event, which is integrated by itself");
	if (event && event->kind == CATALOG_LEVEL && !(spec->config & AMDGPU_PERF_CONFIG_ACCUM))
		return set_error(error, "%s is a level event and needs accum", event->name);
	if (spec->config & AMDGPU_PERF_CONFIG_ACCUM && !block->accumulator)
		return set_error(error, "%s has no accumulator", block->name);
	if ((spec->config & SPEC_EXTREME) == SPEC_EXTREME)
		return set_error(error, "it takes max or min, not both");
	return true;
}

/* amdgpu_BLOCK[_GPU]/TERMS/. Fails without an error if it is for another GPU. */
static bool add_perf_event(struct resolver *resolver, const char *text, GError **error)
{
	const struct device *device = resolver->device;
	g_auto(GStrv) parts = g_strsplit(text, "/", -1);
	g_auto(GStrv) words = g_strsplit(parts[0], "_", 3);
	g_autofree char *number = g_strdup_printf("%u", device->gpu->number);
	struct spec spec = { .pmu = gpu_pmu(device->gpu, words[1]) };
	bool per_instance = resolver->ask->per_instance, any = false;
	g_auto(GStrv) terms = NULL;

	if (g_strv_length(parts) != 3 || *parts[2])
		return set_error(error, "perf's spelling is amdgpu_BLOCK/EVENT/, with no modifier");
	if (words[2] && strcmp(words[2], number))
		return false;
	resolver->device->is_named |= !!words[2];
	if (!spec.pmu)
		return set_error(error, "%s has no block %s", device->gpu->chip->name, words[1]);
	terms = g_strsplit(parts[1], ",", -1);
	if (!parse_terms(resolver->catalog, terms, &spec, error))
		return false;

	for (unsigned int flat = 0; flat < spec.pmu->size && (per_instance || !any); flat++) {
		struct spec one = spec;
		struct item *item;

		if (!spec_selects(&spec, flat))
			continue;
		any = true;
		if (per_instance)
			spec_select(&one, flat);
		item = new_item(resolver, text, per_instance ? (int)flat : -1, NULL);
		if (item)
			add_input(resolver->device, item->name, &one, resolver->list_set, item);
	}
	return any || set_error(error, "the instances that it selects are fused off");
}

/* Its formula has this GPU's peaks in it, so it holds neither for an instance nor for a sum. */
static bool add_other_metric(struct resolver *resolver, const struct catalog_entry *metric,
			     GError **error)
{
	const struct meaning meaning = { metric->name, metric->formula, -1, .entry = metric };
	struct formula *formula = formula_new(resolver->catalog, metric->formula, error);
	const GPtrArray *items = resolver->device->results->items;
	unsigned int before = items->len;

	if (!formula ||
	    !add_item(resolver, &meaning, -1, formula, plan_add_set(resolver->device->plan), error))
		return false;
	if (items->len > before)
		((struct item *)items->pdata[before])->is_extreme = true;
	return true;
}

static bool add_name(struct resolver *resolver, const char *text, GError **error)
{
	const struct catalog *catalog = resolver->catalog;
	const struct meaning constant = { .stem = text, .text = text, .instance = -1 };
	const struct measure_options *options = resolver->device->measure->options;
	g_autoptr(GPtrArray) group = NULL;
	struct catalog_entry other = {};
	struct catalog_match match;

	if (is_perf_spelling(text)) {
		bool added = add_perf_event(resolver, text, error);

		g_prefix_error(error, "%s: ", text);
		return added;
	}
	if (strchr(text, '='))
		return add_formula(resolver, text, error);
	if (catalog_lookup(catalog, text, &match, NULL))
		return add_match(resolver, text, &match, error);

	group = catalog_group(catalog, text);
	for_each_item(const struct catalog_entry, entry, group) {
		match = (struct catalog_match){ .entry = entry, .instance = -1 };
		if (!add_match(resolver, entry->name, &match, error))
			return false;
	}
	if (group->len)
		return true;
	if (strpbrk(text, "+*/("))
		return set_error(
			error,
			"'%s' is no name. A formula is written NAME=FORMULA, and perf's spelling is amdgpu_BLOCK/EVENT/",
			text);

	/* LIKWID groups list constants such as SE_NUM among their events. */
	if (g_ascii_isalpha(*text) && !text[strspn(text, IDENTIFIER)] &&
	    add_meaning(resolver, &constant, NULL))
		return true;
	if (options->other_name &&
	    options->other_name(options, resolver->device->results, text, &other, error))
		return other.name ? add_other_metric(resolver, &other, error) : !*error;
	if (resolver->nr_unknown >= MAX_SEARCHED)
		return set_error(error, "\"%s\" names nothing on %s", text,
				 catalog_chip(catalog)->name);
	return catalog_lookup(catalog, text, &match, error);
}

static void resolve_ask(struct resolver *resolver, struct ask *ask)
{
	struct run *run = resolver->device->measure->run;
	g_autoptr(GError) error = NULL;
	struct item *item;

	resolver->ask = ask;
	resolver->device->is_named |= ask->gpu != ANY_GPU;
	if (add_name(resolver, ask->text, &error))
		ask->resolved = true;
	if (!error)
		return;
	resolver->nr_unknown++;
	ask->error = ask->error ?: run_string(run, error->message);
	item = new_item(resolver, ask->text, -1, NULL);
	if (!item)
		return;
	item->reason = run_string(run, g_strdelimit(error->message, "\n", ' '));
	item->values[PERIOD_WHOLE].reason = item->reason;
	item->values[PERIOD_RECENT].reason = item->reason;
}

static void add_needs(struct device *device, const struct measure_options *options)
{
	g_autoptr(GPtrArray) needs = options->needs(device->results, options->data);

	for_each_item(const GArray, counters, needs)
		add_counters(device, counters, plan_add_set(device->plan), NULL);
}

bool device_resolve(struct device *device, GError **error)
{
	g_autoptr(GHashTable) names = string_set_new();
	g_autoptr(GHashTable) formulas = string_map_new();
	struct resolver resolver = { device, device->results->catalog, .names = names,
				     .formulas = formulas };

	for_each_item(struct ask, ask, device->measure->asks) {
		if (!ask->joins)
			resolver.list_set = plan_add_set(device->plan);
		if (ask->gpu == ANY_GPU || ask->gpu == (int)device->gpu->number)
			resolve_ask(&resolver, ask);
		if (resolver.nr_unknown > MAX_UNKNOWN)
			return set_error(error,
					 "%s%smore than %d names are unknown, such as this: %s",
					 ask->where ?: "", ask->where ? ": " : "", MAX_UNKNOWN,
					 ask->error);
		resolver.origin++;
	}
	if (device->measure->options->needs)
		add_needs(device, device->measure->options);
	return true;
}
