// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Turns the names that were asked for into the items and perf events of one GPU. */
#include <errno.h>
#include <run/frame.h>
#include <string.h>

#include "builtin.h"
#include "measure.h"

/* Of unknown names. The search for the nearest ones takes milliseconds. */
#define MAX_SEARCHED 100
#define MAX_UNKNOWN  1000

struct resolver {
	struct device *device;
	/* What is being resolved; NULL for the inputs of panels. */
	const struct ask *ask;
	/* What sets the plain counts of the current list. */
	struct event_set *list_set;
	GHashTable *names;
	/* Each typed formula as printed, by the frame_key() of its name. */
	GHashTable *formulas;
	unsigned int nr_unknown;
};

void item_free(struct item *item)
{
	g_clear_pointer(&item->formula, formula_free);
	g_array_unref(item->inputs);
	g_free(item->reason);
	g_free(item->name);
	g_free(item->stem);
	g_free(item);
}

static void fill_layout(void *data, const struct amdgpu_perf_block *block,
			struct formula_layout *layout)
{
	const struct gpu *gpu = ((const struct item *)data)->device->gpu;
	const struct pmu *pmu = &gpu->pmus[block - gpu->chip->blocks];

	layout->shape = pmu->shape;
	memcpy(layout->live, pmu->live, pmu->size);
}

struct formula_gpu item_formula_gpu(const struct item *item)
{
	return (struct formula_gpu){ .layout = fill_layout, .data = (void *)item };
}

struct spec spec_of(const struct gpu *gpu, const struct formula_counter *counter)
{
	const struct catalog_entry *event = counter->event;
	struct spec spec = {
		.pmu = &gpu->pmus[event->block - gpu->chip->blocks],
		.config = event->id | (counter->accum ? AMDGPU_PERF_CONFIG_ACCUM : 0),
		.gated = event->gated,
	};

	if (event->builtin && counter->accum == (event->kind == CATALOG_LEVEL))
		spec.alias = event->name;
	if (counter->instance >= 0)
		spec_select(&spec, counter->instance);
	else if (counter->reduction == FORMULA_MAX && spec.pmu->nr_live > 1)
		spec.config |= AMDGPU_PERF_CONFIG_MAX;
	else if (counter->reduction == FORMULA_MIN && spec.pmu->nr_live > 1)
		spec.config |= AMDGPU_PERF_CONFIG_MIN;
	return spec;
}

static void add_input(struct item *item, const struct input *input)
{
	struct spec one = input->spec;

	g_array_append_val(item->inputs, *input);
	one.config &= ~(AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN);
	if (one.config == input->spec.config || !item->device->measure->both_periods) {
		event_set_add(item->set, &input->spec);
		return;
	}
	/* The extremes of the intervals do not add up to that of the run: count each instance. */
	for (unsigned int flat = 0; flat < one.pmu->size; flat++) {
		spec_select(&one, flat);
		if (spec_selects(&input->spec, flat))
			event_set_add(item->set, &one);
	}
}

static struct item *item_new(struct resolver *resolver, const char *stem, int instance)
{
	struct item *item = g_new(struct item, 1);

	*item = (struct item){
		.device = resolver->device,
		.ask = resolver->ask,
		.name = instance < 0 ? g_strdup(stem) : g_strdup_printf("%s[%d]", stem, instance),
		.stem = g_strdup(stem),
		.instance = instance,
		.unit = "",
		.description = "",
		.inputs = g_array_new(false, false, sizeof(struct input)),
		.set = resolver->list_set,
	};
	return item;
}

/* Gives @item to the device, or frees it and returns false if it was asked for before. */
static bool keep(struct resolver *resolver, struct item *item)
{
	if (item->ask &&
	    !g_hash_table_add(resolver->names, g_strconcat(item->name, "\n", item->of, NULL))) {
		item_free(item);
		return false;
	}
	g_ptr_array_add(resolver->device->items, item);
	return true;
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

/* Takes @formula. */
static bool add_item(struct resolver *resolver, const struct meaning *meaning, int instance,
		     struct formula *formula, struct event_set *set, GError **error)
{
	struct item *item = item_new(resolver, meaning->stem, instance);
	struct formula_gpu source = item_formula_gpu(item);
	g_autoptr(GArray) counters = formula_counters(formula, &source, error);

	item->formula = formula;
	item->of = meaning->of;
	item->set = set;
	if (!counters) {
		item_free(item);
		return false;
	}
	if (meaning->entry) {
		item->unit = meaning->entry->unit;
		item->description = meaning->entry->description;
	}
	if (meaning->is_count && counters->len == 1)
		g_clear_pointer(&item->formula, formula_free);
	if (!keep(resolver, item))
		return true;
	for (unsigned int i = 0; i < counters->len; i++) {
		struct input input = { .counter = g_array_index(counters, struct formula_counter,
								i) };

		input.spec = spec_of(resolver->device->gpu, &input.counter);
		add_input(item, &input);
	}
	return true;
}

static bool check_not_attribute(const char *name, GError **error)
{
	return !frame_is_attribute(name) ||
	       set_error(
		       error,
		       "in panels and saved runs %s is an attribute of a dispatch: use another name",
		       name);
}

static bool add_meaning(struct resolver *resolver, const struct meaning *meaning, GError **error)
{
	const struct device *device = resolver->device;
	g_autoptr(Formula) formula = formula_new(device->catalog, meaning->text, error);
	struct event_set *set = meaning->is_count || !resolver->ask ? resolver->list_set :
								      plan_add_set(device->plan);
	const struct amdgpu_perf_block *block;
	const struct pmu *pmu;

	if (!formula || !check_not_attribute(meaning->stem, error))
		return false;
	block = formula_block(formula);
	if (!resolver->ask || !resolver->ask->per_instance || meaning->instance >= 0 || !block)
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
	const char *after = resolver->ask ? resolver->ask->after : NULL;
	const struct catalog_entry *entry = match->entry;
	bool every_cycle = entry->id == entry->block->accumulator;
	g_autofree char *text = NULL;
	struct catalog_match level;

	if (!after || !catalog_lookup(resolver->device->catalog, after, &level, NULL) ||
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
	const struct catalog_entry *summed = catalog_summed_event(resolver->device->catalog, entry);
	g_autofree char *typed = g_strstrip(g_strndup(text, strcspn(text, "[")));
	g_autofree char *sum = g_strconcat(entry->name, "_sum", NULL);
	bool per_instance = resolver->ask && resolver->ask->per_instance;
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
	if (per_instance && (summed || meaning.stem == sum))
		meaning.stem = (summed ?: entry)->name;
	return add_meaning(resolver, &meaning, error);
}

/* The definition that a count called @name would be taken for in a saved run, or NULL. */
static const struct catalog_entry *namesake(const struct catalog *catalog, const char *name)
{
	static const char *const suffixes[] = { "_MAX", "_MIN", FRAME_INTEGRAL };
	g_autofree char *key = frame_key(name);
	struct catalog_match match;

	if (catalog_lookup(catalog, name, &match, NULL) ||
	    catalog_lookup(catalog, key, &match, NULL))
		return match.entry;
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (!g_str_has_suffix(key, suffixes[i]))
			continue;
		key[strlen(key) - strlen(suffixes[i])] = '\0';
		if (catalog_lookup(catalog, key, &match, NULL) &&
		    match.entry->kind != CATALOG_METRIC)
			return match.entry;
		break;
	}
	return NULL;
}

char *claim_formula_name(const struct catalog *catalog, GHashTable *taken, const char *text,
			 GError **error)
{
	g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, "=")));
	g_autofree char *key = frame_key(name), *printed = NULL;
	const struct catalog_entry *entry = namesake(catalog, name);
	const char *earlier = g_hash_table_lookup(taken, key);
	g_autoptr(Formula) formula = NULL;

	if (!*name || name[strspn(name, IDENTIFIER)]) {
		set_error(error, "'%s' is no name for a formula: use letters, digits and _", name);
		return NULL;
	}
	if (entry) {
		set_error(error, "%s is defined already: give the formula another name than %s",
			  entry->name, name);
		return NULL;
	}
	if (!check_not_attribute(name, error))
		return NULL;
	formula = formula_new(catalog, strchr(text, '=') + 1, error);
	if (!formula) {
		g_prefix_error(error, "%s: ", name);
		return NULL;
	}
	printed = formula_print(formula);
	if (earlier && strcmp(earlier, printed)) {
		set_error(error,
			  "%s names two formulas; letter case and _sum do not tell names apart",
			  name);
		return NULL;
	}
	g_hash_table_insert(taken, g_steal_pointer(&key), g_steal_pointer(&printed));
	return g_steal_pointer(&name);
}

static bool add_formula(struct resolver *resolver, const char *text, GError **error)
{
	g_autofree char *name = claim_formula_name(resolver->device->catalog, resolver->formulas,
						   text, error);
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
	if (spec->config & AMDGPU_PERF_CONFIG_MAX && spec->config & AMDGPU_PERF_CONFIG_MIN)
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
	struct input input = { .spec.pmu = gpu_pmu(device->gpu, words[1]) };
	bool per_instance = resolver->ask->per_instance, any = false;
	g_auto(GStrv) terms = NULL;

	if (g_strv_length(parts) != 3 || *parts[2])
		return set_error(error, "perf's spelling is amdgpu_BLOCK/EVENT/, with no modifier");
	if (words[2] && strcmp(words[2], number))
		return false;
	resolver->device->is_named |= !!words[2];
	if (!input.spec.pmu)
		return set_error(error, "%s has no block %s", device->gpu->chip->name, words[1]);
	terms = g_strsplit(parts[1], ",", -1);
	if (!parse_terms(device->catalog, terms, &input.spec, error))
		return false;

	for (unsigned int flat = 0; flat < input.spec.pmu->size && (per_instance || !any); flat++) {
		struct input one = input;
		struct item *item;

		if (!spec_selects(&input.spec, flat))
			continue;
		any = true;
		if (per_instance)
			spec_select(&one.spec, flat);
		item = item_new(resolver, text, per_instance ? (int)flat : -1);
		if (keep(resolver, item))
			add_input(item, &one);
	}
	return any || set_error(error, "the instances that it selects are fused off");
}

static bool add_name(struct resolver *resolver, const char *text, GError **error)
{
	const struct catalog *catalog = resolver->device->catalog;
	const struct meaning constant = { .stem = text, .text = text, .instance = -1 };
	g_autoptr(GPtrArray) group = NULL;
	struct catalog_match match;

	if (!g_ascii_strncasecmp(text, "amdgpu_", strlen("amdgpu_"))) {
		bool added = add_perf_event(resolver, text, error);

		g_prefix_error(error, "%s: ", text);
		return added;
	}
	if (strchr(text, '='))
		return add_formula(resolver, text, error);
	if (catalog_lookup(catalog, text, &match, NULL))
		return add_match(resolver, text, &match, error);

	group = catalog_group(catalog, text);
	for (unsigned int i = 0; i < group->len; i++) {
		match = (struct catalog_match){ .entry = group->pdata[i], .instance = -1 };
		if (!add_match(resolver, match.entry->name, &match, error))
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
	if (resolver->nr_unknown >= MAX_SEARCHED)
		return set_error(error, "\"%s\" names nothing on %s", text,
				 catalog_chip(catalog)->name);
	return catalog_lookup(catalog, text, &match, error);
}

static void resolve_ask(struct resolver *resolver, struct ask *ask)
{
	g_autoptr(GError) error = NULL;
	struct item *item;

	resolver->ask = ask;
	resolver->device->is_named |= ask->gpu != REQUEST_ANY_GPU;
	if (add_name(resolver, ask->text, &error))
		ask->resolved = true;
	if (!error)
		return;
	resolver->nr_unknown++;
	if (!ask->error)
		ask->error = g_strdup(error->message);
	item = item_new(resolver, ask->text, -1);
	item->reason = g_strdelimit(g_strdup(error->message), "\n", ' ');
	keep(resolver, item);
}

static void resolve_panels(struct resolver *resolver)
{
	struct device *device = resolver->device;
	struct measure *measure = device->measure;
	struct report_request request = { measure->request->panels, device->catalog,
					  measure->norm };
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	struct run *run = run_new(NULL);
	g_autoptr(GPtrArray) needs = report_needs(&request, run_add_gpu(run, device->gpu), notes);

	for (unsigned int i = 0; i < notes->len; i++)
		measure_note(measure, "%s", (char *)notes->pdata[i]);
	resolver->ask = NULL;
	for (unsigned int i = 0; i < needs->len; i++) {
		resolver->list_set = plan_add_set(device->plan);
		for (char **name = needs->pdata[i]; *name; name++) {
			g_autoptr(GError) error = NULL;

			if (!add_name(resolver, *name, &error) && error)
				measure_note(measure, "a panel's input: %s", error->message);
		}
	}
	run_free(run);
}

bool device_resolve(struct device *device, GError **error)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) formulas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							       g_free);
	struct resolver resolver = { .device = device, .names = names, .formulas = formulas };
	const GPtrArray *asks = device->measure->asks;

	for (unsigned int i = 0; i < asks->len; i++) {
		struct ask *ask = asks->pdata[i];

		if (!i || ask->list != ((struct ask *)asks->pdata[i - 1])->list)
			resolver.list_set = plan_add_set(device->plan);
		if (ask->gpu == REQUEST_ANY_GPU || ask->gpu == (int)device->gpu->number)
			resolve_ask(&resolver, ask);
		if (resolver.nr_unknown > MAX_UNKNOWN)
			return set_error(error,
					 "%s%smore than %d names are unknown, such as this: %s",
					 ask->where ?: "", ask->where ? ": " : "", MAX_UNKNOWN,
					 ask->error);
	}
	if (device->measure->request->panels->len)
		resolve_panels(&resolver);
	return true;
}
