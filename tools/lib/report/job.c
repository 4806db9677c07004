// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Computes the values of a job. */
#include <math.h>
#include <string.h>

#include "job.h"
#include "sheet.h"

#define DISPATCHES "Dispatches"

static void clear_row(void *data)
{
	g_clear_pointer(&((struct job_row *)data)->calc, calc_free);
}

struct job_report *job_report_new(const struct ranks *ranks)
{
	const struct job_row basics[] = { { DISPATCHES, DISPATCHES, .unit = "" },
					  { "Duration", "Duration", .unit = "ns" } };
	struct job_report report = { ranks, g_array_new(false, false, sizeof(struct job_row)),
				     g_hash_table_new(g_str_hash, g_str_equal),
				     report_new(NULL, PERIOD_WHOLE, 0) };

	g_array_set_clear_func(report.rows, clear_row);
	for (size_t i = !ranks->is_recorded; i < ARRAY_SIZE(basics); i++)
		g_array_append_val(report.rows, basics[i]);
	return g_memdup2(&report, sizeof(report));
}

void job_report_free(struct job_report *report)
{
	g_array_unref(report->rows);
	g_hash_table_unref(report->labels);
	report_free(report->scratch);
	g_free(report);
}

static void add_table(struct job_report *report, const struct run_gpu *gpu,
		      const struct panel_table *table, bool is_optional)
{
	struct sheet *sheet = sheet_add(report->scratch, gpu, table->id);
	const struct scope scope = { gpu, gpu->counts, .norm = NORM_KERNEL };
	g_autoptr(GPtrArray) rows = eval_table_rows(&scope, table, &sheet->note);

	for_each_item(const struct panel_row, from, rows) {
		const struct sheet_row *shown = sheet_begin_row(sheet, &scope, table, from);

		for (unsigned int i = 0; i < table->columns->len; i++) {
			const char *column =
				g_array_index(table->columns, struct panel_column, i).label;
			struct job_row row = { shown->name, shown->label, shown->unit,
					       eval_cell_formula(table, from, i, NULL),
					       is_optional };

			if (table->columns->len > 1) {
				row.label = frame_printf(gpu->counts, "%s[%s]", column, row.label);
				row.name = row.label;
			}
			if (row.calc && g_hash_table_add(report->labels, (char *)row.label))
				g_array_append_val(report->rows, row);
			else
				clear_row(&row);
		}
	}
}

bool job_report_add(struct job_report *report, const struct run_gpu *gpu, const GPtrArray *panels,
		    bool is_optional, GError **error)
{
	for_each_item(const struct panel, panel, panels) {
		for_each_item(const struct panel_table, table, panel->tables) {
			if (table->dialect != CALC_NAME && !table->builtin)
				return set_error(
					error,
					"%s: its formulas are for one GPU; for a job, name events and metrics with -e and -M, or give one rank's run",
					panel->file ?: panel->title);
			add_table(report, gpu, table, is_optional);
		}
	}
	return true;
}

static struct value value_of(const struct job_row *row, struct pool *pool)
{
	if (row->calc)
		return pool_value(pool, row->calc);
	if (strcmp(row->name, DISPATCHES))
		return pool_duration(pool);
	return (struct value){ .number = pool->nr_dispatches, .coverage = 1 };
}

static void find_spread(struct job_values *values, const GArray *parts, const struct value *each)
{
	struct value *figures = values->figures, marks = { .coverage = 1 };
	unsigned int least = 0, most = 0;
	double mean = 0;

	for (unsigned int i = 0; i < parts->len; i++) {
		marks.reason = marks.reason ?: each[i].reason;
		value_depend_on(&marks, &each[i]);
		least = each[i].number < each[least].number ? i : least;
		most = each[i].number > each[most].number ? i : most;
		mean += each[i].number;
	}
	mean /= parts->len;
	for (enum job_figure figure = JOB_LEAST; figure < NR_JOB_FIGURES; figure++)
		figures[figure] = marks.reason ? (struct value){ .reason = marks.reason } : marks;
	if (marks.reason)
		return;
	figures[JOB_LEAST].number = each[least].number;
	figures[JOB_MOST].number = each[most].number;
	figures[JOB_MEAN].number = least == most ? each[most].number : mean;
	if (least == most)
		return;
	values->at[JOB_LEAST] = &g_array_index(parts, struct job_part, least);
	values->at[JOB_MOST] = &g_array_index(parts, struct job_part, most);
	if (mean > 0)
		figures[JOB_IMBALANCE].number = 100 * (each[most].number - mean) / mean;
	else
		figures[JOB_IMBALANCE] = (struct value){ .reason = "the mean is not above 0" };
}

/* Most GPUs have one rank, and then the same counts. @known has the value of each such frame. */
static struct value *values_of(const struct job_row *row, const GArray *parts, GHashTable *known)
{
	struct value *values = g_new(struct value, parts->len), *value = values;

	for_each_element(const struct job_part, part, parts) {
		void *frame = part->pool->scopes->len == 1 ? (void *)pool_first(part->pool)->frame :
							     NULL;
		const struct value *same = g_hash_table_lookup(known, frame);

		*value = same ? *same : value_of(row, part->pool);
		if (frame)
			g_hash_table_insert(known, frame, value);
		value++;
	}
	return values;
}

static void clear_values(void *data)
{
	struct job_values *values = data;

	g_free(values->ranks);
	g_free(values->gpus);
}

static bool is_shown(const struct job_values *values, const struct job_group *group)
{
	for (unsigned int i = 0; i < group->ranks->len; i++)
		if (!values->ranks[i].reason)
			return true;
	return !values->row->is_optional;
}

GArray *job_evaluate(const struct job_report *report, const struct job_group *group)
{
	GArray *all = g_array_new(false, false, sizeof(struct job_values));

	g_array_set_clear_func(all, clear_values);
	for_each_element(const struct job_row, row, report->rows) {
		g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
		struct job_values values = { row, .ranks = values_of(row, group->ranks, known) };

		if (!is_shown(&values, group)) {
			clear_values(&values);
			continue;
		}
		values.gpus = values_of(row, group->gpus, known);
		values.figures[JOB_TOTAL] = value_of(row, group->whole);
		/* A rank's own values hold the work of those that it shared a GPU with. */
		if (report->ranks->shares_gpus)
			find_spread(&values, group->gpus, values.gpus);
		else
			find_spread(&values, group->ranks, values.ranks);
		g_array_append_val(all, values);
	}
	return all;
}
