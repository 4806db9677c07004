// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Verdicts and findings as JSON lines, with the fields that every line of a report has. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "sheet.h"

#define VERDICTS_TABLE 7

static json_t *number_or_null(const struct value *value)
{
	return value->reason ? json_null() : sheet_json_number(value->number);
}

static json_t *new_line(const struct ranking *ranking, const struct ranked_kernel *kernel,
			const char *name, const struct finding *finding)
{
	bool is_unknown = !strcmp(finding->rule, VERDICT_UNKNOWN);
	json_t *evidence = json_array();
	double coverage = !is_unknown;

	for_each_element(const struct evidence, test, finding->evidence) {
		json_array_append_new(evidence,
				      json_pack("{ss so ss so}", "name", test->name, "value",
						sheet_json_number(test->number), "unit", test->unit,
						test->is_above ? "above" : "below",
						sheet_json_number(test->threshold)));
		coverage = MIN(coverage, test->coverage);
	}
	return json_pack("{ss,ss?,ss*,ss,si,so,si,ss,ss,ss,ss,ss,ss*,so}", "name", name, "value",
			 is_unknown ? NULL : finding->rule, "reason",
			 is_unknown ? finding->sentence : NULL, "unit", "", "gpu",
			 ranking->gpu->number, "coverage", sheet_json_number(coverage), "table",
			 VERDICTS_TABLE, "column", "Total", "row", name, "kernel", kernel->name,
			 "title", finding->title, "sentence", finding->sentence, "advice",
			 finding->advice, "evidence", evidence);
}

static void put_line(json_t *line, FILE *out)
{
	json_dumpf(line, out, 0);
	fputc('\n', out);
	json_decref(line);
}

static void print_kernel(const struct ranking *ranking, unsigned int rank, FILE *out)
{
	const struct ranked_kernel *kernel = ranking->kernels->pdata[rank - 1];
	json_t *line = new_line(ranking, kernel, "Verdict", &kernel->verdict.limit);
	json_t *unchecked = json_array();

	for_each_element(const struct unchecked, rule, kernel->verdict.unchecked)
		json_array_append_new(unchecked,
				      json_pack("{ss ss ss*}", "rule", rule->rule, "reason",
						rule->reason, "count", rule->to_count));
	json_object_set_new(line, "unchecked", unchecked);
	json_object_set_new(line, "rank", json_integer(rank));
	json_object_set_new(line, "calls", json_integer(kernel->calls));
	json_object_set_new(line, "duration", number_or_null(&kernel->time));
	json_object_set_new(line, "share", number_or_null(&kernel->share));
	put_line(line, out);
	for_each_element(const struct finding, finding, kernel->verdict.findings)
		put_line(new_line(ranking, kernel, "Finding", finding), out);
}

void ranking_print_json(const struct ranking *ranking, FILE *out)
{
	for (unsigned int i = 0; i < ranking->kernels->len; i++)
		if (((const struct ranked_kernel *)ranking->kernels->pdata[i])->is_judged)
			print_kernel(ranking, i + 1, out);
}
