/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What limits a kernel, and what else is worth changing, by the rules of events/rules.xml. */
#ifndef EVAL_VERDICT_H
#define EVAL_VERDICT_H

#include "groups.h"
#include "roofline.h"

/**
 * struct evidence - one condition of a rule, which held
 * @name: of a metric, or of a figure of the rules
 * @unit: perhaps empty
 * @number: its value
 * @coverage: of that, as in struct value
 * @threshold: what that was compared with
 * @is_above: it had to reach @threshold; else it had to stay below
 */
struct evidence {
	const char *name;
	const char *unit;
	double number;
	double coverage;
	double threshold;
	bool is_above;
};

/**
 * struct finding - a rule that fired
 * @rule: its name, such as "memory-bandwidth"
 * @title: a few words for a table, such as "memory bandwidth"
 * @sentence: what was found, with its figures
 * @advice: what to try, or NULL
 * @evidence: each struct evidence
 */
struct finding {
	const char *rule;
	const char *title;
	const char *sentence;
	const char *advice;
	GArray *evidence;
};

/**
 * struct unchecked - a rule that could not be applied
 * @rule: its name
 * @title: as in struct finding
 * @reason: why not
 * @to_count: the metrics that it lacks, as an argument for -M; NULL if counting would not help
 */
struct unchecked {
	const char *rule;
	const char *title;
	const char *reason;
	const char *to_count;
};

#define VERDICT_UNKNOWN "unknown"

/**
 * struct verdict - of one kernel; its strings live as long as the run
 * @limit: always filled in. Its rule is VERDICT_UNKNOWN if the counts do not allow a verdict;
 *	its sentence then says why, and its advice what to do about that.
 * @findings: each further struct finding
 * @unchecked: each struct unchecked
 */
struct verdict {
	struct finding limit;
	GArray *findings;
	GArray *unchecked;
};

void verdict_find(struct dispatch_group *kernel, const struct roofs *roofs,
		  const struct roofline *roofline, struct verdict *verdict);
void verdict_clear(struct verdict *verdict);

/* A string list of the chip's metrics that the rules read. */
GPtrArray *verdict_metrics(const struct run_gpu *gpu);
/* The rows of "-i verdicts", as in eval_table_rows(). */
GPtrArray *verdict_rows(const struct run_gpu *gpu, const char **reason);

#endif /* EVAL_VERDICT_H */
