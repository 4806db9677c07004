// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Checks rules.xml, and writes it as C. */
#include <catalog/rules.h>
#include <math.h>
#include <panel/calc.h>
#include <stdlib.h>
#include <string.h>

#include "generator.h"

#define REQUIRED G_MARKUP_COLLECT_STRING
#define OPTIONAL (G_MARKUP_COLLECT_STRING | G_MARKUP_COLLECT_OPTIONAL)
#define END	 G_MARKUP_COLLECT_INVALID

static const char *const kinds[NR_RULE_KINDS] = {
	[RULE_SATURATION] = "saturation", [RULE_LAUNCH] = "launch",
	[RULE_OCCUPANCY] = "occupancy",	  [RULE_STALL] = "stall",
	[RULE_FINDING] = "finding",
};

static const struct rule_figure given[NR_GIVEN_FIGURES] = {
	[FIGURE_HBM_SHARE] = { "HBM_Pct_of_Roof", .unit = "%" },
	[FIGURE_L2_SHARE] = { "L2_Pct_of_Roof", .unit = "%" },
	[FIGURE_L1_SHARE] = { "L1_Pct_of_Roof", .unit = "%" },
	[FIGURE_MEAN_DURATION] = { "Mean_Duration", .unit = "us" },
	[FIGURE_TYPICAL_DURATION] = { "Typical_Duration", .unit = "us" },
	[FIGURE_WAVE_SLOTS] = { "Wave_Slots", .unit = "waves/CU" },
	[FIGURE_GRID] = { "Grid_Size", .unit = "work-items" },
	[FIGURE_WORKGROUP] = { "Workgroup_Size", .unit = "work-items" },
	[FIGURE_LDS] = { "LDS_Per_Workgroup", .unit = "bytes" },
	[FIGURE_SCRATCH] = { "Scratch_Per_Workitem", .unit = "bytes" },
	[FIGURE_VGPRS] = { "Arch_VGPR", .unit = "" },
	[FIGURE_ACCUM_VGPRS] = { "Accum_VGPR", .unit = "" },
};

/* @text is that of the open element. Strings are interned. */
struct reader {
	const GPtrArray *catalogs;
	GArray *figures;
	GArray *rules;
	struct rule_figure figure;
	struct rule rule;
	GString *text;
};

static bool is_known(const struct reader *reader, const char *name)
{
	for_each_element(const struct rule_figure, figure, reader->figures)
		if (!strcmp(figure->name, name))
			return true;
	for_each_item(const struct catalog, catalog, reader->catalogs)
		if (catalog_get(catalog, name))
			return true;
	return false;
}

static bool check_name(const struct reader *reader, const char *name, GError **error)
{
	return is_known(reader, name) ||
	       set_error(error, "%s is no metric, and no figure defined before", name);
}

static bool begin_figure(struct reader *reader, const char **keys, const char **values,
			 GError **error)
{
	const char *name, *unit;

	if (!g_markup_collect_attributes("figure", keys, values, error, REQUIRED, "name", &name,
					 OPTIONAL, "unit", &unit, END))
		return false;
	reader->figure = (struct rule_figure){ g_intern_string(name),
					       .unit = g_intern_string(unit ?: "") };
	return !is_known(reader, name) || set_error(error, "%s is already defined", name);
}

static bool begin_rule(struct reader *reader, const char **keys, const char **values,
		       GError **error)
{
	const char *name, *kind, *title;
	struct rule *rule = &reader->rule;
	gboolean is_essential;

	if (!g_markup_collect_attributes("rule", keys, values, error, REQUIRED, "name", &name,
					 REQUIRED, "kind", &kind, REQUIRED, "title", &title,
					 G_MARKUP_COLLECT_BOOLEAN | G_MARKUP_COLLECT_OPTIONAL,
					 "essential", &is_essential, END))
		return false;
	*rule = (struct rule){ g_intern_string(name), g_intern_string(title),
			       .is_essential = is_essential };
	while (rule->kind < NR_RULE_KINDS && strcmp(kinds[rule->kind], kind))
		rule->kind++;
	for_each_element(const struct rule, other, reader->rules)
		if (other->name == rule->name)
			return set_error(error, "%s is already defined", name);
	return rule->kind < NR_RULE_KINDS || set_error(error, "there is no kind %s", kind);
}

static bool add_test(struct reader *reader, const char **keys, const char **values, GError **error)
{
	struct rule_test *test = reader->rule.tests;
	const char *name, *above, *below;
	char *end;

	if (!g_markup_collect_attributes("if", keys, values, error, REQUIRED, "name", &name,
					 OPTIONAL, "above", &above, OPTIONAL, "below", &below, END))
		return false;
	while (test->name)
		test++;
	if (test == reader->rule.tests + RULE_MAX_TESTS)
		return set_error(error, "more than %d tests", RULE_MAX_TESTS);
	if (!above == !below)
		return set_error(error, "a test needs either above or below");
	*test = (struct rule_test){ g_intern_string(name), g_ascii_strtod(above ?: below, &end),
				    above };
	if (*end || end == (above ?: below) || !isfinite(test->threshold))
		return set_error(error, "the threshold is not a number");
	return check_name(reader, name, error);
}

static void begin(GMarkupParseContext *context, const char *element, const char **keys,
		  const char **values, void *data, GError **error)
{
	static const char *const places[] = { "/rules",	  "rules/figure", "rules/rule", "rule/if",
					      "rule/say", "rule/try",	  NULL };
	const GSList *parent = g_markup_parse_context_get_element_stack(context)->next;
	g_autofree char *place = g_strconcat(parent ? parent->data : "", "/", element, NULL);
	struct reader *reader = data;

	g_string_truncate(reader->text, 0);
	if (!g_strv_contains(places, place))
		set_error(error, "<%s> does not belong here", element);
	else if (!strcmp(element, "figure"))
		begin_figure(reader, keys, values, error);
	else if (!strcmp(element, "rule"))
		begin_rule(reader, keys, values, error);
	else if (!strcmp(element, "if"))
		add_test(reader, keys, values, error);
}

/* A run of white space is one space. */
static void add_text(GMarkupParseContext *context __maybe_unused, const char *text, gsize length,
		     void *data, GError **error __maybe_unused)
{
	GString *all = ((struct reader *)data)->text;

	for (gsize i = 0; i < length; i++)
		if (!g_ascii_isspace(text[i]))
			g_string_append_c(all, text[i]);
		else if (all->len && all->str[all->len - 1] != ' ')
			g_string_append_c(all, ' ');
}

static bool end_figure(struct reader *reader, const char *formula, GError **error)
{
	g_autoptr(Calc) calc = calc_parse(formula, CALC_OMNIPERF, error);

	if (!calc)
		return false;
	for_each_item(const char, name, calc->names)
		if (*name != '$' && !check_name(reader, name, error))
			return false;
	reader->figure.formula = formula;
	g_array_append_val(reader->figures, reader->figure);
	return true;
}

static bool end_rule(struct reader *reader, GError **error)
{
	const struct rule *rule = &reader->rule;
	g_auto(GStrv) parts = g_strsplit_set(rule->sentence ?: "", "{}", -1);

	if (!rule->tests->name || !rule->sentence || !rule->advice)
		return set_error(error, "%s needs <if>, <say> and <try>", rule->name);
	if (g_strv_length(parts) % 2 == 0)
		return set_error(error, "%s has a brace without its partner", rule->name);
	for (unsigned int i = 1; parts[i - 1] && parts[i]; i += 2)
		if (!check_name(reader, parts[i], error))
			return false;
	g_array_append_val(reader->rules, *rule);
	return true;
}

static void end(GMarkupParseContext *context __maybe_unused, const char *element, void *data,
		GError **error)
{
	struct reader *reader = data;
	const char *text = g_intern_string(g_strchomp(reader->text->str));

	if (!strcmp(element, "figure"))
		end_figure(reader, text, error);
	else if (!strcmp(element, "say"))
		reader->rule.sentence = text;
	else if (!strcmp(element, "try"))
		reader->rule.advice = text;
	else if (!strcmp(element, "rule"))
		end_rule(reader, error);
}

static void print_field(FILE *out, const char *text)
{
	print_string(out, text);
	fputs(", ", out);
}

static void print_rule(FILE *out, const struct rule *rule)
{
	fputs("\t{ ", out);
	print_field(out, rule->name);
	print_field(out, rule->title);
	fprintf(out, "%d, %d, { ", rule->kind, rule->is_essential);
	for (const struct rule_test *test = rule->tests; test->name; test++)
		fprintf(out, "{ \"%s\", %.15g, %d }, ", test->name, test->threshold,
			test->is_above);
	fputs("}, ", out);
	print_field(out, rule->sentence);
	print_field(out, rule->advice);
	fputs("},\n", out);
}

static void print_tables(FILE *out, const struct reader *reader)
{
	fprintf(out, "// %s\n/* %s */\n#include <catalog/rules.h>\n#include <stddef.h>\n\n",
		SPDX_TAG, GENERATED);
	fputs("const struct rule_figure catalog_figures[] = {\n", out);
	for_each_element(const struct rule_figure, figure, reader->figures) {
		fputs("\t{ ", out);
		print_field(out, figure->name);
		print_field(out, figure->unit);
		print_field(out, figure->formula);
		fputs("},\n", out);
	}
	fputs("\t{}\n};\n\nconst struct rule catalog_rules[] = {\n", out);
	for_each_element(const struct rule, rule, reader->rules)
		print_rule(out, rule);
	fputs("\t{}\n};\n", out);
}

void write_rules(FILE *out, const GPtrArray *catalogs, const char *folder)
{
	static const GMarkupParser parser = { begin, end, .text = add_text };
	g_autoptr(GArray) figures = g_array_new(false, false, sizeof(struct rule_figure));
	g_autoptr(GArray) rules = g_array_new(false, false, sizeof(struct rule));
	g_autofree char *path = g_build_filename(folder, "rules.xml", NULL);
	g_autoptr(GString) element_text = g_string_new(NULL);
	struct reader reader = { catalogs, figures, rules, .text = element_text };
	g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader,
									    NULL);
	g_autoptr(GError) error = NULL;
	g_autofree char *text = text_read_file(path, TEXT_MAX_BYTES, &error);
	int line;

	g_array_append_vals(figures, given, ARRAY_SIZE(given));
	if (!text) {
		report(error);
	} else if (g_markup_parse_context_parse(context, text, -1, &error) &&
		   g_markup_parse_context_end_parse(context, &error)) {
		print_tables(out, &reader);
	} else {
		g_markup_parse_context_get_position(context, &line, NULL);
		mistake(path, line, "%s", error->message);
	}
}
