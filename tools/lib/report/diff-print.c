// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A comparison as text, and as JSON lines. */
#include <math.h>

#include "diff.h"
#include "sheet.h"

/* Of a group's changes in each table, where the user has named no values. */
#define MAX_DEFAULT_ROWS 6

static const struct run_gpu *gpu_of(const struct diff_group *group)
{
	return group->pair->gpus[AFTER] ?: group->pair->gpus[BEFORE];
}

char *diff_describe_group(const struct diff *diff, const struct diff_group *group)
{
	const struct run_gpu *before = group->pair->gpus[BEFORE], *gpu = gpu_of(group);
	g_autofree char *name = sheet_describe_group(
		&(struct sheet){ .by = diff->options.by, .group = group->name });
	GString *text = g_string_new(frame_has_dispatches(gpu->counts) ? name : "The whole run");

	if (diff->pairs->len > 1)
		g_string_append_printf(text, " on GPU %u", gpu->number);
	if (diff->pairs->len > 1 && before && before->number != gpu->number)
		g_string_append_printf(text, " (before: %u)", before->number);
	return g_string_free(text, false);
}

/* A change is never shown as zero. */
static char *format_percent(const char *sign, double percent)
{
	return g_strdup_printf(percent && percent < 0.1 ? "%s%.1g%%" : "%s%.1f%%", sign, percent);
}

char *diff_format_change(const struct diff_row *row)
{
	if (row->kind == DIFF_SAME)
		return g_strdup("none");
	if (isnan(row->change))
		return g_strdup(row->kind == DIFF_CHANGED ? "changed" : "");
	if (isinf(row->change))
		return g_strdup("from 0");
	return format_percent(row->change > 0 ? "+" : "-", fabs(row->change));
}

static void add_row(struct sheet *sheet, const struct diff_row *row, bool has_noise)
{
	g_autofree char *change = diff_format_change(row);
	g_autofree char *noise = isfinite(row->noise) ? format_percent("", row->noise) : NULL;
	struct sheet_row *to = sheet_add_row(sheet, row->label);

	to->unit = row->unit;
	to->gloss = row->kind == DIFF_NOISE ? "may be noise" : NULL;
	for (enum side side = 0; side < NR_SIDES; side++) {
		struct value value = row->values[side];

		if (value.missed && !value.doubt)
			value.doubt = frame_printf(sheet->frame, "it lacks the work of %s",
						   value.missed);
		sheet_add_cell(sheet, value);
	}
	sheet_add_text(sheet, change);
	if (has_noise)
		sheet_add_text(sheet, noise ?: "");
}

static bool is_news(const struct diff *diff, const struct diff_group *group)
{
	for_each_element(const struct diff_row, row, group->rows)
		if (row->check > CHECK_PASSED ||
		    (!diff->options.is_default && row->kind == DIFF_ABSENT && !row->is_basic))
			return true;
	return group->nr_rows[DIFF_CHANGED] || group->nr_rows[DIFF_ONE_SIDED] ||
	       !diff_is_on_both_sides(group) || diff->options.by == BY_NOTHING;
}

static bool is_shown(const struct diff *diff, const struct diff_group *group,
		     const struct diff_row *row)
{
	const struct diff_row *ahead = (const struct diff_row *)group->rows->data;
	unsigned int nr_larger = 0;

	if (row->is_basic || !diff->options.is_default)
		return true;
	if (!diff_is_on_both_sides(group))
		return false;
	if (row->check > CHECK_PASSED || row->kind != DIFF_CHANGED)
		return row->check > CHECK_PASSED;
	for (; ahead < row && nr_larger < MAX_DEFAULT_ROWS; ahead++)
		nr_larger += ahead->table == row->table;
	return nr_larger < MAX_DEFAULT_ROWS;
}

static void append_counts(GString *text, const unsigned int *counts)
{
	static const char *const words[] = {
		[DIFF_CHANGED] = "changed",	      [DIFF_NOISE] = "within the noise",
		[DIFF_ONE_SIDED] = "in one run only", [DIFF_SAME] = "the same",
		[DIFF_ABSENT] = "in neither run",
	};
	const char *comma = "";

	for (enum diff_kind kind = 0; kind < NR_DIFF_KINDS; kind++) {
		if (counts[kind]) {
			g_string_append_printf(text, "%s%u %s", comma, counts[kind], words[kind]);
			comma = ", ";
		}
	}
}

struct sheet *diff_add_sheet(const struct diff *diff, const struct diff_group *group,
			     struct report *report)
{
	g_autofree char *title = diff_describe_group(diff, group);
	g_autoptr(GString) note = g_string_new(NULL);
	unsigned int left_out[NR_DIFF_KINDS] = {};
	bool has_noise = false;
	struct sheet *sheet;

	if (!is_news(diff, group))
		return NULL;
	sheet = sheet_add(report, gpu_of(group), 0);
	sheet->heading = "Metric";
	sheet->title = frame_printf(sheet->frame, "%s%s", title,
				    !group->is_in[AFTER]  ? ": only before" :
				    !group->is_in[BEFORE] ? ": only after" :
							    "");
	for_each_element(const struct diff_row, row, group->rows)
		has_noise |= is_shown(diff, group, row) && isfinite(row->noise);
	sheet_add_column(sheet, PANEL_VALUE, "Before", NULL);
	sheet_add_column(sheet, PANEL_VALUE, "After", NULL);
	sheet_add_column(sheet, PANEL_VALUE, "Change", NULL);
	if (has_noise)
		sheet_add_column(sheet, PANEL_VALUE, "Noise", NULL);
	for_each_element(const struct diff_row, row, group->rows) {
		if (is_shown(diff, group, row))
			add_row(sheet, row, has_noise);
		else
			left_out[row->kind]++;
	}
	for (enum side side = 0; side < NR_SIDES; side++)
		for_each_item(struct sheet_row, row, sheet->rows)
			if (!group->is_in[side])
				sheet_cell(row, side)->reason = sheet_empty;
	append_counts(note, left_out);
	if (note->len && diff_is_on_both_sides(group))
		sheet->note = frame_printf(sheet->frame, "not shown: %s", note->str);
	return sheet;
}

char *diff_summarize(const struct diff *diff)
{
	unsigned int counts[NR_DIFF_KINDS] = {}, only[NR_SIDES] = {};
	GString *text = g_string_new(NULL);

	for_each_item(const struct diff_group, group, diff->groups) {
		if (!diff_is_on_both_sides(group))
			only[group->is_in[AFTER]]++;
		else
			for (enum diff_kind kind = 0; kind < NR_DIFF_KINDS; kind++)
				counts[kind] += group->nr_rows[kind];
	}
	if (!counts[DIFF_CHANGED] && !counts[DIFF_NOISE] && !counts[DIFF_SAME])
		g_string_append(text, "The runs have no value in common.");
	else if (!counts[DIFF_CHANGED] && !counts[DIFF_ONE_SIDED] && !only[BEFORE] && !only[AFTER])
		g_string_append(text, counts[DIFF_NOISE] ? "No change beyond the noise. Values: " :
							   "No change. Values: ");
	else
		g_string_append(text, "Values: ");
	if (counts[DIFF_CHANGED] || counts[DIFF_NOISE] || counts[DIFF_SAME]) {
		append_counts(text, counts);
		g_string_append_c(text, '.');
	}
	for (enum side side = 0; side < NR_SIDES; side++)
		if (only[side])
			g_string_append_printf(text, " Only %s: %u %s%s.", side_names[side],
					       only[side], label_names[diff->options.by] ?: "GPU",
					       only[side] == 1 ? "" : "s");
	return g_string_free(text, false);
}

void diff_print_text(const struct diff *diff, FILE *out)
{
	struct report *report = report_new(diff->runs[AFTER], PERIOD_WHOLE, 0);
	g_autofree char *summary = diff_summarize(diff);

	for_each_item(const struct diff_group, group, diff->groups) {
		const struct sheet *sheet = diff_add_sheet(diff, group, report);

		if (!sheet)
			continue;
		print_line(out, "%s", sheet->title);
		sheet_print_rows(sheet, out);
		if (sheet->note)
			print_line(out, "  (%s)", sheet->note);
		fputc('\n', out);
	}
	print_line(out, "%s", summary);
	report_free(report);
}

struct entry {
	const struct diff_group *group;
	const struct diff_row *row;
};

static int compare_entries(const void *a, const void *b)
{
	return diff_compare_rows(((const struct entry *)a)->row, ((const struct entry *)b)->row);
}

static char *why_no_change(const struct diff_row *row)
{
	for (enum side side = 0; side < NR_SIDES; side++)
		if (row->values[side].reason)
			return g_strconcat(side_names[side], ": ", row->values[side].reason, NULL);
	if (isfinite(row->change))
		return NULL;
	return g_strdup(isinf(row->change) ? "it has changed from 0" : "it is no number");
}

static struct field value_field(const struct diff_row *row, enum side side, char *buffer)
{
	const struct value *value = &row->values[side];

	return (struct field){ side_names[side],
			       value->reason ? NULL :
			       value->text   ?:
					       format_exact(value->number, buffer),
			       value->text ? 0 : FIELD_BARE };
}

static void print_entry(const struct diff *diff, const struct entry *entry, FILE *out)
{
	static const char *const checks[] = { NULL, "passed", "unknown", "failed" };
	const unsigned int extra_number = FIELD_BARE | FIELD_OPTIONAL;
	const struct diff_group *group = entry->group;
	const struct run_gpu *before = group->pair->gpus[BEFORE], *gpu = gpu_of(group);
	const struct diff_row *row = entry->row;
	g_autofree char *reason = why_no_change(row);
	struct value marks = { .coverage = row->kind != DIFF_ABSENT };
	char buffers[NR_SIDES][NUMBER_SIZE];

	for (enum side side = 0; side < NR_SIDES; side++)
		if (!row->values[side].reason)
			value_depend_on(&marks, &row->values[side]);

	const struct field fields[] = {
		{ "name", row->name, 0 },
		{ label_names[diff->options.by] ?: "", group->name, FIELD_OPTIONAL },
		value_field(row, BEFORE, buffers[BEFORE]),
		value_field(row, AFTER, buffers[AFTER]),
		{ "change", isfinite(row->change) ? exact_text(row->change) : NULL, FIELD_BARE },
		{ "reason", reason, FIELD_OPTIONAL },
		{ "noise", isfinite(row->noise) ? exact_text(row->noise) : NULL, extra_number },
		{ "significant",
		  isnan(row->noise)	    ? NULL :
		  row->kind == DIFF_CHANGED ? "true" :
					      "false",
		  extra_number },
		{ "only", diff_is_on_both_sides(group) ? NULL : side_names[group->is_in[AFTER]],
		  FIELD_OPTIONAL },
		{ "threshold", checks[row->check], FIELD_OPTIONAL },
		{ "unit", row->unit, 0 },
		{ "gpu", count_text(gpu->number), FIELD_BARE },
		{ "gpu_before",
		  before && before->number != gpu->number ? count_text(before->number) : NULL,
		  extra_number },
		{ "coverage", exact_text(marks.coverage), FIELD_BARE },
		{ "missed", marks.missed, FIELD_OPTIONAL },
		{ "doubt", marks.doubt, FIELD_OPTIONAL },
		{ "others", marks.others, FIELD_OPTIONAL },
		{ "table", count_text(row->table), FIELD_BARE },
		{ "column", row->column, FIELD_OPTIONAL },
		{},
	};

	fields_print_json(fields, out);
}

void diff_print_json(const struct diff *diff, FILE *out)
{
	g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));

	for_each_item(const struct diff_group, group, diff->groups)
		for_each_element(const struct diff_row, row, group->rows)
			g_array_append_val(entries, ((struct entry){ group, row }));
	g_array_sort(entries, compare_entries);
	for_each_element(const struct entry, entry, entries)
		print_entry(diff, entry, out);
}
