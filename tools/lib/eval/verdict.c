// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Applies the rules to the figures of a kernel. */
#include "verdict.h"

#include "bind.h"
#include "figures.h"

/* What a rule came to. It is unchecked if it has a @lacking figure, and no test failed. */
struct outcome {
	const struct rule *rule;
	bool has_failed;
	const struct figure *lacking;
	GPtrArray *to_count;
	double margin;
};

#define has_fired(outcome) (!(outcome)->has_failed && !(outcome)->lacking)

/* The odd ones are names. */
static char **split_sentence(const struct rule *rule)
{
	return g_strsplit_set(rule->sentence, "{}", -1);
}

/* Those of its tests, and then those of its sentence. */
static GPtrArray *names_of(const struct rule *rule)
{
	g_auto(GStrv) parts = split_sentence(rule);
	GPtrArray *names = string_list_new();

	for (const struct rule_test *test = rule->tests; test->name; test++)
		add_note(names, "%s", test->name);
	for (unsigned int i = 1; parts[i - 1] && parts[i]; i += 2)
		add_note(names, "%s", parts[i]);
	return names;
}

static struct outcome apply(const struct rule *rule, struct figures *figures)
{
	struct outcome outcome = { rule, .to_count = string_list_new() };
	g_autoptr(GPtrArray) names = NULL;

	for (const struct rule_test *test = rule->tests; test->name; test++) {
		const struct figure *figure = figures_get(figures, test->name);

		if (!figure->reason && (figure->number >= test->threshold) != test->is_above) {
			outcome.has_failed = true;
			return outcome;
		}
		if (test == rule->tests)
			outcome.margin = fabs(figure->number - test->threshold);
	}
	names = names_of(rule);
	for_each_item(const char, name, names) {
		const struct figure *figure = figures_get(figures, name);

		if (figure->is_absent || (figure->reason && !outcome.lacking))
			outcome.lacking = figure;
		if (figure->to_count)
			add_note(outcome.to_count, "%s", figure->to_count);
	}
	return outcome;
}

static void clear_outcome(void *data)
{
	g_ptr_array_unref(((struct outcome *)data)->to_count);
}

static void append_figure(GString *text, const struct figure *figure)
{
	const char *unit = strcmp(figure->unit, "ratio") ? figure->unit : "";
	double number = figure->number;

	g_string_append_printf(text, "%.*f%s%s", fabs(number) < 10 && fmod(number, 1), number,
			       *unit && *unit != '%' ? " " : "", unit);
}

static struct finding finding_of(const struct rule *rule, struct figures *figures)
{
	struct finding finding = { rule->name, rule->title, .advice = rule->advice,
				   .evidence = g_array_new(false, false, sizeof(struct evidence)) };
	g_autoptr(GString) sentence = g_string_new(NULL);
	g_auto(GStrv) parts = split_sentence(rule);

	for (unsigned int i = 0; parts[i]; i++)
		if (i % 2)
			append_figure(sentence, figures_get(figures, parts[i]));
		else
			g_string_append(sentence, parts[i]);
	finding.sentence = frame_string(figures->scope.frame, sentence->str);
	for (const struct rule_test *test = rule->tests; test->name; test++) {
		const struct figure *figure = figures_get(figures, test->name);
		struct evidence evidence = { test->name,       figure->unit,	figure->number,
					     figure->coverage, test->threshold, test->is_above };

		g_array_append_val(finding.evidence, evidence);
	}
	return finding;
}

static const char *join(const struct frame *frame, const char *separator, const GPtrArray *names)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for_each_item(const char, name, names)
		g_string_append_printf(text, "%s%s", text->len ? separator : "", name);
	return text->len ? frame_string(frame, text->str) : NULL;
}

static bool is_unchecked(const struct outcome *outcome)
{
	return !outcome->has_failed && outcome->lacking &&
	       (!outcome->lacking->is_absent || outcome->rule->is_essential);
}

static const struct outcome *winner_of(const GArray *outcomes, enum rule_kind kind)
{
	bool do_compete = kind == RULE_SATURATION || kind == RULE_OCCUPANCY;
	const struct outcome *best = NULL;

	for_each_element(const struct outcome, outcome, outcomes)
		if (outcome->rule->kind == kind && has_fired(outcome) &&
		    (!best || (do_compete && outcome->margin > best->margin)))
			best = outcome;
	return best;
}

static const struct outcome *first_unchecked(const GArray *outcomes, enum rule_kind kind)
{
	for_each_element(const struct outcome, outcome, outcomes)
		if (outcome->rule->kind == kind && is_unchecked(outcome))
			return outcome;
	return NULL;
}

static const struct outcome *find_limit(const GArray *outcomes)
{
	const struct outcome *limit = NULL;

	for (enum rule_kind kind = 0; !limit && kind < RULE_FINDING; kind++) {
		if (kind == RULE_OCCUPANCY && first_unchecked(outcomes, RULE_SATURATION))
			break;
		limit = winner_of(outcomes, kind);
	}
	return limit;
}

static struct finding no_verdict(const GArray *outcomes, const struct frame *frame,
				 const struct roofline *roofline)
{
	struct finding finding = { VERDICT_UNKNOWN, "no verdict",
				   .evidence = g_array_new(false, false, sizeof(struct evidence)) };
	const struct outcome *cause = first_unchecked(outcomes, RULE_SATURATION) ?:
					      first_unchecked(outcomes, RULE_STALL);
	g_autoptr(GPtrArray) to_count = string_list_new();
	g_autofree char *roof = NULL;

	for_each_element(const struct outcome, outcome, outcomes)
		if (outcome->rule->kind != RULE_FINDING && is_unchecked(outcome))
			for_each_item(const char, name, outcome->to_count)
				add_note(to_count, "%s", name);
	if (roofline->roof.text && roofline->pct_of_roof.reason && !roofline->roof.doubt &&
	    !roofline->roof.others && !roofline->roof.missed && roofline->roof.coverage == 1)
		roof = g_strdup_printf(" By its counts it is under the %s roof.",
				       roofline->roof.text);
	if (!cause) {
		finding.sentence = "No verdict: this chip has too few counters.";
	} else if (cause->lacking->to_count) {
		finding.sentence = frame_printf(frame, "No verdict: %s was not counted.",
						cause->lacking->to_count);
		finding.advice = frame_printf(
			frame,
			"Count %s. 'amdgpu-perf record' does so if you name no events, or add -i verdicts.",
			join(frame, ", ", to_count));
	} else {
		finding.sentence = frame_printf(frame, "No verdict: %s.%s", cause->lacking->reason,
						roof ?: "");
		finding.advice = cause->lacking->remedy;
	}
	return finding;
}

static void add_unchecked(struct verdict *verdict, const struct outcome *outcome,
			  const struct frame *frame)
{
	struct unchecked unchecked = { outcome->rule->name, outcome->rule->title,
				       outcome->lacking->reason,
				       join(frame, ",", outcome->to_count) };

	g_array_append_val(verdict->unchecked, unchecked);
}

static void clear_finding(void *data)
{
	g_array_unref(((struct finding *)data)->evidence);
}

void verdict_find(struct dispatch_group *kernel, const struct roofs *roofs,
		  const struct roofline *roofline, struct verdict *verdict)
{
	g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(struct outcome));
	const struct outcome *limit;
	struct figures figures;

	g_array_set_clear_func(outcomes, clear_outcome);
	figures_init(&figures, kernel, roofs, roofline);
	for (const struct rule *rule = catalog_rules; rule->name; rule++) {
		struct outcome outcome = apply(rule, &figures);

		g_array_append_val(outcomes, outcome);
	}
	limit = find_limit(outcomes);
	verdict->limit = limit ? finding_of(limit->rule, &figures) :
				 no_verdict(outcomes, figures.scope.frame, roofline);
	verdict->findings = g_array_new(false, false, sizeof(struct finding));
	g_array_set_clear_func(verdict->findings, clear_finding);
	verdict->unchecked = g_array_new(false, false, sizeof(struct unchecked));
	for_each_element(const struct outcome, outcome, outcomes) {
		enum rule_kind kind = outcome->rule->kind;

		if (kind == RULE_FINDING && has_fired(outcome)) {
			struct finding finding = finding_of(outcome->rule, &figures);

			g_array_append_val(verdict->findings, finding);
		}
		/* Those of a later kind would not have changed the verdict. */
		if (is_unchecked(outcome) &&
		    (!limit || kind == RULE_FINDING || kind <= limit->rule->kind))
			add_unchecked(verdict, outcome, figures.scope.frame);
	}
	figures_clear(&figures);
}

void verdict_clear(struct verdict *verdict)
{
	clear_finding(&verdict->limit);
	g_array_unref(verdict->findings);
	g_array_unref(verdict->unchecked);
}

GPtrArray *verdict_metrics(const struct run_gpu *gpu)
{
	GPtrArray *metrics = string_list_new();
	struct roofs roofs;

	roofs_find(gpu, &roofs);
	for (const struct rule *rule = catalog_rules; rule->name; rule++) {
		g_autoptr(GPtrArray) names = names_of(rule);

		for_each_item(const char, name, names)
			figure_collect(gpu, &roofs, name, metrics);
	}
	return metrics;
}

static bool needs_counts(const struct run_gpu *gpu, const char *name)
{
	g_autoptr(Formula) formula = formula_new(gpu->catalog, name, NULL);
	g_autoptr(GArray) counters = formula ? run_counters(gpu, formula, NULL) : NULL;

	return counters && counters->len;
}

GPtrArray *verdict_rows(const struct run_gpu *gpu, const char **reason)
{
	static const char *const shown[] = { "HBM_Read_Bytes", "HBM_Write_Bytes", "L2CacheHit",
					     "L1CacheHit" };
	g_autoptr(GPtrArray) metrics = verdict_metrics(gpu);
	GPtrArray *rows = panel_new_rows();

	for (size_t i = 0; i < ARRAY_SIZE(shown); i++)
		add_note(metrics, "%s", shown[i]);
	if (!gpu->catalog)
		*reason = "the metrics depend on the chip; name it with --chip";
	for_each_item(const char, name, metrics)
		if (chip_has(gpu, name) && needs_counts(gpu, name))
			panel_add_name(rows, name);
	return rows;
}
