// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Gives each chip its own section, the global one, and the portable metrics that fit it. */
#include <string.h>

#include "generator.h"

struct resolver {
	const struct definitions *all;
	const GPtrArray *portable;
	struct catalog *catalog;
	/* Names of portable metrics that were tried on this chip, and those being tried. */
	GHashTable *tried;
	GHashTable *trying;
	/* Portable definitions that some chip took, and the names that some chip has. */
	GHashTable *used;
	GHashTable *known;
};

static void complete(struct definition *definition, const struct definition *from)
{
	for (unsigned int i = ATTRIBUTE_DESCR; from && i < ATTRIBUTES; i++)
		definition->attributes[i] = definition->attributes[i] ?: from->attributes[i];
}

/* The X of reduce(X, ...), or NULL. */
static const char *reduced_name(const struct expr *expr)
{
	return expr->type == EXPR_REDUCE && !expr->dimensions ? expr->left->name : NULL;
}

static void describe_reduction(const struct resolver *resolver, struct definition *definition)
{
	static const char *const endings[] = {
		[FORMULA_SUM] = "Summed over",
		[FORMULA_MAX] = "Largest of",
		[FORMULA_MIN] = "Smallest of",
		[FORMULA_AVR] = "Averaged over",
	};
	g_autoptr(Expr) expr = expr_parse(definition->attributes[ATTRIBUTE_EXPR], NULL);
	const char *name = reduced_name(expr);
	const struct catalog_entry *event = name ? catalog_get(resolver->catalog, name) : NULL;
	g_autofree char *text = NULL;

	if (!event || !event->block)
		return;
	text = g_strdup_printf("%s %s all instances.", event->description,
			       endings[expr->reduction]);
	definition->attributes[ATTRIBUTE_DESCR] = g_intern_string(text);
}

static void define(const struct resolver *resolver, struct definition definition)
{
	const char *name = definition.attributes[ATTRIBUTE_NAME];
	const struct definition *meaning = definitions_find(resolver->all, SECTION_GLOSSARY, name);
	g_autoptr(GError) error = NULL;

	complete(&definition, meaning);
	if (meaning && meaning->attributes[ATTRIBUTE_LIKE])
		complete(&definition, definitions_find(resolver->all, SECTION_GLOSSARY,
						       meaning->attributes[ATTRIBUTE_LIKE]));
	if (definition.attributes[ATTRIBUTE_EXPR]) {
		complete(&definition, definitions_find(resolver->all, SECTION_PORTABLE, name));
		if (!definition.attributes[ATTRIBUTE_DESCR])
			describe_reduction(resolver, &definition);
	}
	if (!catalog_define(resolver->catalog, &definition, true, &error))
		report(error);
	g_hash_table_add(resolver->known, (char *)name);
}

static bool has(const struct resolver *resolver, const char *name);

/* The first name in @expr that @test rejects. */
static const char *missing(const struct resolver *resolver, const struct expr *expr, bool exact,
			   bool (*test)(const struct resolver *resolver, const char *name))
{
	g_autofree char *other = NULL;
	g_autofree char *name = NULL;

	if (!expr)
		return NULL;
	if (!expr->name)
		return missing(resolver, expr->left, exact, test) ?:
			       missing(resolver, expr->right, exact, test);
	name = g_strndup(expr->name, strcspn(expr->name, "["));
	other = exact ? NULL : catalog_other_port(name);
	if (formula_is_constant(name) || test(resolver, name) || (other && test(resolver, other)))
		return NULL;
	return expr->name;
}

/* A circle fits, so that it is reported as one. */
static bool has(const struct resolver *resolver, const char *name)
{
	if (catalog_get(resolver->catalog, name) || g_hash_table_contains(resolver->trying, name))
		return true;
	if (!g_hash_table_add(resolver->tried, g_strdup(name)))
		return false;
	g_hash_table_add(resolver->trying, (char *)name);
	for_each_item(const struct definition, definition, resolver->portable) {
		g_autoptr(Expr) expr = NULL;

		if (strcmp(definition->attributes[ATTRIBUTE_NAME], name))
			continue;
		expr = expr_parse(definition->attributes[ATTRIBUTE_EXPR] ?: "0", NULL);
		if (missing(resolver, expr, reduced_name(expr), has))
			continue;
		g_hash_table_add(resolver->used, (void *)definition);
		define(resolver, *definition);
		break;
	}
	g_hash_table_remove(resolver->trying, name);
	return catalog_get(resolver->catalog, name);
}

/* Events first, since metrics borrow their descriptions. */
static void define_section(const struct resolver *resolver, const char *name)
{
	const GPtrArray *section = definitions_section(resolver->all, name);

	for (int metrics = 0; section && metrics < 2; metrics++)
		for_each_item(const struct definition, definition, section)
			if (!!definition->attributes[ATTRIBUTE_EXPR] == metrics &&
			    !catalog_get(resolver->catalog, definition->attributes[ATTRIBUTE_NAME]))
				define(resolver, *definition);
}

static bool is_known(const struct resolver *resolver, const char *name)
{
	return g_hash_table_contains(resolver->known, name);
}

static void report_unused(const struct resolver *resolver)
{
	const GPtrArray *glossary = definitions_section(resolver->all, SECTION_GLOSSARY);

	for_each_item(const struct definition, definition, resolver->portable) {
		const char *const *attributes = definition->attributes;
		g_autoptr(Expr) expr = expr_parse(attributes[ATTRIBUTE_EXPR] ?: "0", NULL);
		const char *unknown = missing(resolver, expr, false, is_known);

		if (!g_hash_table_contains(resolver->used, definition))
			mistake(definition->file, definition->line, "%s: no chip %s%s",
				attributes[ATTRIBUTE_NAME],
				unknown ? "has an event or metric " : "takes this formula",
				unknown ?: "");
	}
	if (!glossary)
		return;
	for_each_item(const struct definition, definition, glossary) {
		const char *like = definition->attributes[ATTRIBUTE_LIKE];

		if (like && !definitions_find(resolver->all, SECTION_GLOSSARY, like))
			mistake(definition->file, definition->line, "the glossary has no %s", like);
	}
}

GPtrArray *resolve(const struct definitions *all)
{
	GPtrArray *catalogs = g_ptr_array_new_with_free_func((GDestroyNotify)catalog_free);
	g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) trying = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	struct resolver resolver = {
		.all = all,
		.portable = definitions_section(all, SECTION_PORTABLE) ?: none,
		.tried = tried,
		.trying = trying,
		.used = used,
		.known = known,
	};

	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++) {
		resolver.catalog = catalog_new_empty(chip);
		g_ptr_array_add(catalogs, resolver.catalog);
		g_hash_table_remove_all(tried);
		define_section(&resolver, chip->name);
		define_section(&resolver, SECTION_GLOBAL);
		for_each_item(const struct definition, definition, resolver.portable)
			has(&resolver, definition->attributes[ATTRIBUTE_NAME]);
	}
	report_unused(&resolver);
	return catalogs;
}
