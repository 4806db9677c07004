// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Checks the changes of a comparison against limits. What cannot be checked does not pass. */
#include <math.h>
#include <string.h>

#include "diff.h"
#include "sheet.h"

bool diff_limit_parse(char *text, struct diff_limit *limit, GError **error)
{
	char *equals = strrchr(text, '='), *number = g_strstrip(equals ? equals + 1 : text), *end;
	const char *digits = number + (*number == '+' || *number == '-');
	double percent = g_ascii_strtod(digits, &end);

	if (!strchr(G_CSET_DIGITS ".", *digits) || end == digits || !isfinite(percent) ||
	    (*end && strcmp(end, "%")) || equals == text)
		return set_error(error, "'%s' is not [NAME=][+|-]PERCENT, such as Duration=+5",
				 text);
	if (equals)
		*equals = '\0';
	*limit = (struct diff_limit){
		.name = equals ? g_strstrip(text) : NULL,
		.rise = *number == '-' ? INFINITY : percent,
		.fall = *number == '+' ? INFINITY : percent,
	};
	return true;
}

bool diff_limit_applies(const struct diff *diff, const struct diff_limit *limit,
			const struct diff_row *row)
{
	if (limit->name)
		return !g_ascii_strcasecmp(limit->name, row->name) ||
		       !g_ascii_strcasecmp(limit->name, row->label);
	return diff->options.is_default ? row->kind != DIFF_ABSENT : !row->is_basic;
}

/* Why a value cannot be relied on, or NULL. An estimate from part of the run can. */
static char *flaw_of(const struct value *value)
{
	if (value->missed && !value->reason)
		return g_strconcat("it lacks the work of ", value->missed, NULL);
	return sheet_format_mark(value);
}

static void check_row(struct diff *diff, const struct diff_group *group, struct diff_row *row,
		      const struct diff_limit *limit)
{
	g_autofree char *before = flaw_of(&row->values[BEFORE]);
	g_autofree char *after = flaw_of(&row->values[AFTER]);
	g_autofree char *where = diff_describe_group(diff, group);
	g_autofree char *change = diff_format_change(row);
	enum diff_check check = CHECK_PASSED;

	if (before || after) {
		check = CHECK_UNKNOWN;
		g_ptr_array_add(diff->failures,
				g_strdup_printf("%s: %s cannot be checked: %s: %s", where,
						row->label, side_names[before ? BEFORE : AFTER],
						before ?: after));
	} else if (!(row->change <= limit->rise && -row->change <= limit->fall)) {
		check = CHECK_FAILED;
		g_ptr_array_add(diff->failures,
				g_strdup_printf("%s: %s is past the threshold of %g%%: %s%s", where,
						row->label, fmin(limit->rise, limit->fall), change,
						row->kind == DIFF_NOISE ? ", which may be noise" :
									  ""));
	}
	row->check = MAX(row->check, check);
	diff->check = MAX(diff->check, check);
}

void diff_check_limits(struct diff *diff)
{
	for_each_element(const struct diff_limit, limit, diff->options.limits) {
		bool is_used = false;

		for_each_item(struct diff_group, group, diff->groups) {
			for_each_element(struct diff_row, row, group->rows) {
				if (diff_limit_applies(diff, limit, row)) {
					check_row(diff, group, row, limit);
					is_used = true;
				}
			}
		}
		if (is_used)
			continue;
		diff->check = MAX(diff->check, CHECK_UNKNOWN);
		g_ptr_array_add(
			diff->failures,
			g_strdup_printf(
				"%s cannot be checked: no such value was compared; name it with -e, -M or -i",
				limit->name ?: "the threshold"));
	}
}
