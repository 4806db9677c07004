// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* LIKWID's performance groups. */
#include <catalog/expr.h>
#include <panel/panel.h>
#include <string.h>
#include <util/array.h>

#include "readers.h"

#define LIKWID_TABLE 21

enum section {
	NO_SECTION,
	EVENTSET,
	METRICS,
};

/**
 * struct group - a group being read
 * @request: where it goes
 * @path: its file
 * @line: the current line
 * @table: its metrics
 * @foreign: for each label of an event that no GPU block counts, why not
 * @first_foreign: the first of those events, as a note
 * @error: for the cause of a failure
 */
struct group {
	struct request *request;
	const char *path;
	unsigned int line;
	struct panel_table *table;
	GHashTable *foreign;
	const char *first_foreign;
	GError **error;
};

static bool has_prefix(const char *text, const char *prefix)
{
	return !g_ascii_strncasecmp(text, prefix, strlen(prefix));
}

static char *why_foreign(const char *label, const char *event)
{
	if (has_prefix(event, "RSMI_"))
		return g_strdup_printf("%s is a ROCm SMI sensor, not a hardware counter", event);
	if (has_prefix(event, "ROCP_") || has_prefix(label, "ROCM"))
		return NULL;
	return g_strdup_printf("%s on %s is an event of %s, not of an AMD GPU", event, label,
			       has_prefix(label, "GPU") ? "an NVIDIA GPU" : "a CPU");
}

static bool read_event(struct group *group, const char *text)
{
	g_auto(GStrv) words = split_words(text, " ");
	g_autofree char *label = NULL;
	const char *name;
	char *reason;

	if (g_strv_length(words) != 2)
		return text_error(group->error, group->path, group->line,
				  "expected 'COUNTER EVENT', not '%.60s'", text);
	label = g_ascii_strup(words[0], -1);
	if (g_hash_table_contains(group->table->labels, label) ||
	    g_hash_table_contains(group->foreign, label))
		return text_error(group->error, group->path, group->line, "%s is used twice",
				  words[0]);

	reason = why_foreign(words[0], words[1]);
	if (reason) {
		GPtrArray *notes = group->request->notes;

		request_note(group->request, group->path, group->line, "%s", reason);
		group->first_foreign = group->first_foreign ?: notes->pdata[notes->len - 1];
		g_hash_table_insert(group->foreign, g_steal_pointer(&label), reason);
		return true;
	}
	name = words[1] + (has_prefix(words[1], "ROCP_") ? strlen("ROCP_") : 0);
	g_hash_table_insert(group->table->labels, g_steal_pointer(&label), g_strdup(name));
	return formula_is_constant(name) ||
	       request_add_name(group->request, group->path, group->line, name, group->error);
}

/* Groups that were copied from rocprof's formulas have max(COUNTER,16). */
static void note_instance_count(struct group *group, const struct calc *calc)
{
	const struct calc_step *steps = (const struct calc_step *)calc->steps->data;

	for (unsigned int i = 2; i < calc->steps->len; i++) {
		if (steps[i].op == CALC_ACROSS && steps[i].nr_arguments == 2 &&
		    steps[i - 2].op == CALC_OPERAND && steps[i - 1].op == CALC_NUMBER &&
		    steps[i - 1].number > 1) {
			request_note(
				group->request, group->path, group->line,
				"as in LIKWID, %g beside %s is a number to compute with, not a count of instances as in rocprof",
				steps[i - 1].number,
				(char *)calc->names->pdata[steps[i - 2].operand]);
			return;
		}
	}
}

static bool check_formula(struct group *group, struct panel_row *row, const char *formula)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Calc) calc = calc_parse(formula, CALC_LIKWID, &cause);

	if (!calc)
		return text_error(group->error, group->path, group->line, "%s", cause->message);
	for (unsigned int i = 0; i < calc->names->len; i++) {
		g_autofree char *label = g_ascii_strup(calc->names->pdata[i], -1);
		const char *reason = g_hash_table_lookup(group->foreign, label);

		if (!reason && !g_hash_table_contains(group->table->labels, label))
			return text_error(group->error, group->path, group->line,
					  "%s is no counter of the EVENTSET above",
					  (char *)calc->names->pdata[i]);
		row->reason = row->reason ?: g_strdup(reason);
	}
	note_instance_count(group, calc);
	return true;
}

static bool read_metric(struct group *group, const char *text)
{
	g_auto(GStrv) words = split_words(text, " ");
	unsigned int count = g_strv_length(words);
	g_autofree char *name = NULL;
	struct panel_row *row;
	char *formula, *unit;

	if (count < 2)
		return text_error(group->error, group->path, group->line,
				  "expected 'NAME FORMULA', not '%.60s'", text);
	/* LIKWID would take the B of "A / B" for the whole formula. */
	if (strchr("+-*/(,", words[count - 2][strlen(words[count - 2]) - 1]))
		return text_error(group->error, group->path, group->line,
				  "write the formula without spaces: only the last word counts");
	if (group->table->rows->len == PANEL_MAX_CELLS)
		return text_error(group->error, group->path, group->line, "more than %d metrics",
				  PANEL_MAX_CELLS);

	formula = g_steal_pointer(&words[count - 1]);
	name = g_strjoinv(" ", words);
	unit = g_str_has_suffix(name, "]") ? strrchr(name + 1, '[') : NULL;
	if (unit)
		*unit++ = '\0';
	row = panel_add_row(group->table->rows, g_strchomp(name));
	row->unit = unit ? g_strndup(unit, strlen(unit) - 1) : NULL;
	g_ptr_array_add(row->cells, formula);
	return check_formula(group, row, formula);
}

/* The metrics of a group for another device may use names that only LIKWID knows. */
static bool check_events(struct group *group, unsigned int nr_names_before)
{
	if (group->request->names->len > nr_names_before)
		return true;
	if (!group->first_foreign)
		return text_error(group->error, group->path, group->line,
				  "no EVENTSET has named an event");
	g_set_error(group->error, TEXT_ERROR, 0, "%s; the group has no event that a GPU counts",
		    group->first_foreign);
	return false;
}

bool likwid_read(struct request *request, const char *path, char **lines, GError **error)
{
	g_autoptr(GHashTable) foreign = string_map_new();
	struct group group = { request, path, .foreign = foreign, .error = error };
	struct panel *panel = panel_add(request->panels, NULL, path);
	unsigned int before = request->names->len;
	enum section section = NO_SECTION;
	bool ok = true;

	group.table = panel_add_table(panel, LIKWID_TABLE, NULL, CALC_LIKWID);
	group.table->labels = string_map_new();
	g_hash_table_insert(group.table->labels, g_strdup("TIME"), g_strdup("$time"));
	g_hash_table_insert(foreign, g_strdup("INVERSECLOCK"),
			    g_strdup("inverseClock is the period of the CPU's clock"));
	panel_add_column(group.table, PANEL_SUMMARY, "Value", NULL);

	for (; ok && *lines && g_ascii_strcasecmp(*lines, "LONG"); lines++) {
		group.line++;
		if (!**lines || !g_ascii_strcasecmp(*lines, "REQUIRE_NOHT"))
			continue;
		if (!g_ascii_strcasecmp(*lines, "EVENTSET")) {
			section = EVENTSET;
		} else if (!g_ascii_strcasecmp(*lines, "METRICS")) {
			section = METRICS;
			ok = check_events(&group, before);
		} else if (section == EVENTSET) {
			ok = read_event(&group, *lines);
		} else if (section == METRICS) {
			ok = read_metric(&group, *lines);
		} else if (has_prefix(*lines, "SHORT")) {
			g_free(panel->title);
			panel->title = g_strchug(g_strdup(*lines + strlen("SHORT")));
		} else {
			ok = text_error(error, path, group.line,
					"expected SHORT or EVENTSET, not '%.60s'", *lines);
		}
	}
	request->nr_passes++;
	return ok && check_events(&group, before);
}
