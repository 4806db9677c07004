/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The rules of events/rules.xml, which the generator compiles in. */
#ifndef CATALOG_RULES_H
#define CATALOG_RULES_H

#include <stdbool.h>

#define RULE_MAX_TESTS 4

/* A verdict is from the first kind that has a rule that fires. */
enum rule_kind {
	/* Of several, the one wins whose first test is furthest past its threshold. */
	RULE_SATURATION,
	/* The first wins. */
	RULE_LAUNCH,
	/* Like those two, but they hold only if no unit can be saturated. */
	RULE_OCCUPANCY,
	RULE_STALL,
	/* No verdict: each is shown beside it. */
	RULE_FINDING,
	NR_RULE_KINDS,
};

/* The value of @name must reach @threshold if @is_above, and else stay below it. */
struct rule_test {
	const char *name;
	double threshold;
	bool is_above;
};

/**
 * struct rule - it fires if all its tests hold
 * @name: for JSON
 * @title: a few words
 * @kind: see there
 * @is_essential: a chip that cannot check it gets no verdict that needs it ruled out
 * @tests: up to the first without a name
 * @sentence: each {NAME} in it stands for that value and its unit
 * @advice: what to try
 */
struct rule {
	const char *name;
	const char *title;
	enum rule_kind kind;
	bool is_essential;
	struct rule_test tests[RULE_MAX_TESTS + 1];
	const char *sentence;
	const char *advice;
};

/**
 * struct rule_figure - a value that rules can read, besides the metrics
 * @name: what they call it
 * @unit: perhaps empty
 * @formula: in the language of panels; NULL if the evaluator supplies the value
 */
struct rule_figure {
	const char *name;
	const char *unit;
	const char *formula;
};

/* Those that the evaluator supplies. */
enum given_figure {
	/* In the order of enum memory_level. */
	FIGURE_HBM_SHARE,
	FIGURE_L2_SHARE,
	FIGURE_L1_SHARE,
	FIGURE_MEAN_DURATION,
	/* Calls no longer than this take half of the time. */
	FIGURE_TYPICAL_DURATION,
	FIGURE_WAVE_SLOTS,
	/* From here on, attributes of the kernel's longest dispatch. */
	FIGURE_GRID,
	FIGURE_WORKGROUP,
	FIGURE_LDS,
	FIGURE_SCRATCH,
	FIGURE_VGPRS,
	FIGURE_ACCUM_VGPRS,
	NR_GIVEN_FIGURES,
};

/* Both end with an entry that has no name. The figures start with the given ones. */
extern const struct rule catalog_rules[];
extern const struct rule_figure catalog_figures[];

#endif /* CATALOG_RULES_H */
