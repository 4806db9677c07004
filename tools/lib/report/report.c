// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Evaluates panels, and finds what they need counted. */
#include <catalog/formula.h>
#include <math.h>
#include <panel/standard.h>
#include <string.h>
#include <util/text.h>

#include "sheet.h"

static const char *const norm_names[] = {
	[NORM_WAVE] = "wave",
	[NORM_CYCLE] = "cycle",
	[NORM_SECOND] = "second",
	[NORM_KERNEL] = "kernel",
};

/* One of the columns that a formula is shown as. Each list ends with a NULL @reduce. */
struct summary {
	const char *label;
	calc_reducer *reduce;
};

static const struct summary box[] = {
	{ "Min", calc_min }, { "Q1", calc_q1 },	  { "Median", calc_median },
	{ "Q3", calc_q3 },   { "Max", calc_max }, {},
};
static const struct summary spread[] = { { "Avg", calc_mean },
					 { "Min", calc_min },
					 { "Max", calc_max },
					 {} };
static const struct summary single[] = { { NULL, calc_mean }, {} };

bool report_parse_norm(const char *text, enum norm *norm, GError **error)
{
	for (*norm = NORM_WAVE; *norm < ARRAY_SIZE(norm_names); ++*norm)
		if (!g_ascii_strncasecmp(text, "per_", 4) &&
		    !g_ascii_strcasecmp(text + 4, norm_names[*norm]))
			return true;
	g_set_error(error, TEXT_ERROR, 0,
		    "'%s' is none of per_wave, per_cycle, per_second and per_kernel", text);
	return false;
}

static const struct summary *summaries_of(const struct scope *scope,
					  const struct panel_table *table,
					  const struct panel_column *column)
{
	if (column->kind == PANEL_BOX)
		return box;
	return column->kind == PANEL_SUMMARY && scope->is_dump && table->columns->len == 1 ?
		       spread :
		       single;
}

/* "Per kernel" would mislead where the whole run takes the place of one dispatch. */
static char *put_norm(const struct scope *scope, const char *text)
{
	const char *norm = scope->norm == NORM_KERNEL && !scope->is_dump ? "run" :
									   norm_names[scope->norm];
	g_autofree char *per = g_strconcat("per ", norm, NULL);
	g_autofree char *variable = panel_replace(text ?: "", "$normUnit", per);

	return panel_replace(variable, "normUnit", norm);
}

/* How often a template repeats. Fused-off L2 channels leave holes in the numbers. */
static unsigned int find_range(const struct scope *scope, const struct panel_table *table,
			       char **reason)
{
	const struct formula_layout *l2 = g_hash_table_lookup(scope->gpu->layouts,
							      scope_l2_block(scope));
	double range;

	if (l2 && !g_ascii_strcasecmp(table->range, "$total_l2_chan"))
		return MIN(amdgpu_perf_shape_size(&l2->shape), PANEL_MAX_RANGE);
	range = scope_number(scope, table->range, reason);
	if (range >= 0 && range <= PANEL_MAX_RANGE)
		return range;
	*reason = *reason ?: g_strdup_printf("the range is not 0 to %d", PANEL_MAX_RANGE);
	return 0;
}

static void add_instance(GPtrArray *rows, const struct panel_row *template, const char *placeholder,
			 unsigned int instance)
{
	g_autofree char *number = g_strdup_printf("%u", instance);
	g_autofree char *name = panel_replace(template->name, placeholder, number);
	struct panel_row *row = panel_add_row(rows, name);

	row->unit = g_strdup(template->unit);
	row->level = g_strdup(template->level);
	for (unsigned int i = 0; i < template->cells->len; i++)
		g_ptr_array_add(row->cells,
				panel_replace(template->cells->pdata[i], placeholder, number));
}

/* The rows that a table has on this GPU. If there are none, there may be a @reason. */
static GPtrArray *rows_of(const struct scope *scope, const struct panel_table *table, char **reason)
{
	unsigned int range;
	GPtrArray *rows;

	if (table->builtin)
		return builtin_rows(scope, table, reason);
	if (!table->placeholder)
		return g_ptr_array_ref(table->rows);
	rows = panel_new_rows();
	range = find_range(scope, table, reason);
	for (unsigned int instance = 0; instance < range; instance++)
		for (unsigned int i = 0; i < table->rows->len; i++)
			add_instance(rows, table->rows->pdata[i], table->placeholder, instance);
	return rows;
}

static struct scope scope_of(const struct report_request *request, const struct run_gpu *gpu,
			     bool is_dump, const struct panel *panel,
			     const struct panel_table *table)
{
	return (struct scope){
		.gpu = gpu,
		.frame = gpu->counts,
		.is_dump = is_dump,
		.catalog = request->catalog,
		.norm = request->norm ?: panel->norm,
		.labels = table->labels,
	};
}

/* NULL for a cell that has no formula. */
static struct calc *formula_of(const struct panel_table *table, const struct panel_row *row,
			       unsigned int i, GError **error)
{
	if (!row->cells->pdata[i] || row->reason ||
	    g_array_index(table->columns, struct panel_column, i).kind == PANEL_TEXT)
		return NULL;
	return calc_parse(row->cells->pdata[i], table->dialect, error);
}

struct needs {
	GPtrArray *sets;
	GHashTable *seen;
	GString *unknown;
};

/* Sets and unknown names share @seen; the former's keys start with a space. */
static void need_row(struct needs *needs, struct scope *scope, const struct panel_table *table,
		     const struct panel_row *row)
{
	scope->level = row->level;
	for (unsigned int i = 0; i < row->cells->len; i++) {
		g_autoptr(Calc) calc = formula_of(table, row, i, NULL);
		g_autofree char *unknown = NULL;
		g_auto(GStrv) names = calc ? scope_needs(scope, calc, &unknown) : NULL;
		g_autofree char *key = names ? g_strjoinv(" ", names) : NULL;

		if (unknown && g_hash_table_add(needs->seen, g_strdup(unknown)))
			g_string_append_printf(needs->unknown, " %s", unknown);
		if (names && *names && g_hash_table_add(needs->seen, g_strconcat(" ", key, NULL)))
			g_ptr_array_add(needs->sets, g_steal_pointer(&names));
	}
}

GPtrArray *report_needs(const struct report_request *request, const struct run_gpu *gpu,
			GPtrArray *notes)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) unknown = g_string_new(NULL);
	struct needs needs = { g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev), seen,
			       unknown };

	for (unsigned int i = 0; i < request->panels->len; i++) {
		const struct panel *panel = request->panels->pdata[i];

		for (unsigned int j = 0; j < panel->tables->len; j++) {
			const struct panel_table *table = panel->tables->pdata[j];
			struct scope scope = scope_of(request, gpu, false, panel, table);
			g_autofree char *reason = NULL;
			g_autoptr(GPtrArray) rows = rows_of(&scope, table, &reason);

			for (unsigned int k = 0; k < rows->len; k++)
				need_row(&needs, &scope, table, rows->pdata[k]);
			if (table->listing && strcmp(table->listing, "sysinfo.csv"))
				g_ptr_array_add(
					notes,
					g_strdup_printf(
						"%s: table %u lists %s, which only a dump has",
						panel->file, table->id, table->listing));
		}
		if (unknown->len)
			g_ptr_array_add(notes,
					g_strdup_printf("%s: %s has no counter for:%s", panel->file,
							catalog_chip(request->catalog)->name,
							unknown->str));
		g_string_truncate(unknown, 0);
	}
	return needs.sets;
}

static char *why_no_number(const struct outcome *outcome, double number, size_t nr_rows,
			   const struct calc *calc)
{
	if (outcome->reason && isnan(number))
		return g_strdup(outcome->reason);
	for (unsigned int i = 0; nr_rows == 1 && i < calc->steps->len; i++) {
		const struct calc_step *step = &g_array_index(calc->steps, struct calc_step, i);

		if (step->op == CALC_DOWN && step->reduce == calc_deviation)
			return g_strdup("a standard deviation needs two dispatches");
	}
	return g_strdup("undefined: a divisor is 0, or a condition leaves no value");
}

static void add_cells(struct sheet_row *row, const struct scope *scope, const struct calc *calc,
		      enum panel_column_kind kind, const struct summary *summary)
{
	size_t nr_rows = scope->frame->nr_rows;
	struct outcome outcome;

	scope_eval(scope, calc, &outcome);
	for (; summary->reduce; summary++) {
		struct sheet_cell cell = {
			.number = calc_reduce(&outcome.value, nr_rows, summary->reduce) + 0.0,
			.text = g_strdup(outcome.value.text),
		};

		if (kind == PANEL_VALUE && outcome.value.rows && nr_rows > 1)
			cell.reason =
				g_strdup("a value for each dispatch; reduce them, as with AVG()");
		else if (!cell.text && !isfinite(cell.number))
			cell.reason = why_no_number(&outcome, cell.number, nr_rows, calc);
		cell.coverage = cell.reason ? 0 : outcome.coverage;
		cell.missed = cell.reason ? NULL : outcome.missed;
		g_array_append_val(row->cells, cell);
	}
	outcome_clear(&outcome);
}

/* How far along its time line @row ends. Intervals differ in length; dispatches are set evenly. */
static double end_of(const struct scope *scope, size_t row)
{
	const struct column *starts = frame_find(scope->frame, FRAME_START, NULL, NULL);
	const struct column *ends = frame_find(scope->frame, FRAME_END, NULL, NULL);
	size_t nr_rows = scope->frame->nr_rows;
	double origin, length;

	if (scope->is_dump)
		return (row + 1.0) / nr_rows;
	origin = column_get(starts, 0);
	length = column_get(ends, nr_rows - 1) - origin;
	return CLAMP((column_get(ends, row) - origin) / MAX(length, 1), 0, 1);
}

static GArray *find_points(const struct scope *whole, const struct calc *calc)
{
	struct scope scope = *whole;
	struct outcome outcome;
	GArray *points = NULL;
	size_t nr_rows, count;

	scope.frame = scope.is_dump ? scope.gpu->counts : scope.gpu->intervals;
	scope.each_row = true;
	nr_rows = scope.frame->nr_rows;
	if (nr_rows < 2)
		return NULL;
	scope_eval(&scope, calc, &outcome);
	count = outcome.value.rows ? MIN(nr_rows, SHEET_MAX_POINTS) : 0;
	for (size_t i = 0; i < count; i++) {
		size_t first = i * nr_rows / count, end = (i + 1) * nr_rows / count;
		struct calc_value part = { .rows = outcome.value.rows + first };
		double mean = calc_reduce(&part, end - first, calc_mean);
		struct sheet_point point = { isfinite(mean) ? mean : NAN, end_of(&scope, end - 1) };

		points = points ?: g_array_new(false, false, sizeof(point));
		g_array_append_val(points, point);
	}
	outcome_clear(&outcome);
	return points;
}

/* "CPF Util" gives CPF_Util, and "Read (32B)" Read_32B. */
static char *to_name(const char *label)
{
	GString *name = g_string_new(NULL);
	bool gap = false;

	for (; *label; label = g_utf8_next_char(label)) {
		gunichar c = g_utf8_get_char(label);

		if (g_unichar_isalnum(c)) {
			g_string_append(name, gap && name->len ? "_" : "");
			g_string_append_unichar(name, c);
		}
		gap = !g_unichar_isalnum(c);
	}
	return g_string_free(name, false);
}

static struct sheet_row *begin_row(struct sheet *sheet, const struct scope *scope,
				   const struct panel_table *table, const struct panel_row *from)
{
	struct sheet_row *row = sheet_add_row(sheet, from->name);
	const char *description = from->description, *unit = from->unit;
	struct catalog_match match;

	if (table->dialect == CALC_OMNIPERF) {
		g_free(row->name);
		row->name = to_name(from->name);
	} else if (table->dialect == CALC_NAME && scope->catalog &&
		   catalog_lookup(scope->catalog, from->name, &match, NULL)) {
		description = match.entry->description;
		unit = match.entry->unit;
	}
	g_free(row->unit);
	row->unit = put_norm(scope, unit);
	row->description = g_strdup(description);
	row->gloss = from->gloss;
	row->featured = from->featured;
	return row;
}

static void add_row(const struct report *report, struct sheet *sheet, struct scope *scope,
		    const struct panel_table *table, const struct panel_row *from)
{
	struct sheet_row *row = begin_row(sheet, scope, table, from);
	bool measured = false, first = true;

	scope->level = from->level;
	for (unsigned int i = 0; i < table->columns->len; i++) {
		const struct panel_column *column = &g_array_index(table->columns,
								   struct panel_column, i);
		const struct summary *summary = summaries_of(scope, table, column);
		g_autoptr(GError) error = NULL;
		g_autoptr(Calc) calc = formula_of(table, from, i, &error);

		if (column->kind == PANEL_TEXT) {
			sheet_add_text(row, from->cells->pdata[i] ?: "");
		} else if (calc) {
			add_cells(row, scope, calc, column->kind, summary);
			measured |= !sheet_cell(row, row->cells->len - 1)->reason;
			if (first && report->flags & REPORT_TIME_LINES)
				row->points = find_points(scope, calc);
			first = false;
		} else {
			for (; summary->reduce; summary++) {
				struct sheet_cell cell = { .reason =
								   g_strdup(error ? error->message :
									    from->reason ?:
											   "") };

				g_array_append_val(row->cells, cell);
			}
		}
	}
	if (!measured && report->flags & REPORT_ONLY_MEASURED)
		g_ptr_array_set_size(sheet->rows, sheet->rows->len - 1);
}

static void fill(const struct report *report, struct sheet *sheet, struct scope *scope,
		 const struct panel_table *table)
{
	g_autoptr(GPtrArray) rows = rows_of(scope, table, &sheet->note);

	sheet->head->heading = g_strdup(table->heading ?: "Metric");
	for (unsigned int i = 0; i < table->columns->len; i++) {
		const struct panel_column *column = &g_array_index(table->columns,
								   struct panel_column, i);

		for (const struct summary *summary = summaries_of(scope, table, column);
		     summary->reduce; summary++)
			panel_add_column(sheet->head, column->kind, summary->label ?: column->label,
					 column->unit);
	}
	for (unsigned int i = 0; i < rows->len; i++)
		add_row(report, sheet, scope, table, rows->pdata[i]);
}

void report_add_gpu(struct report *report, const struct report_request *request,
		    const struct run_gpu *gpu)
{
	for (unsigned int i = 0; i < request->panels->len; i++) {
		const struct panel *panel = request->panels->pdata[i];

		for (unsigned int j = 0; j < panel->tables->len; j++) {
			const struct panel_table *table = panel->tables->pdata[j];
			struct scope scope = scope_of(request, gpu, report->run->imported, panel,
						      table);
			g_autofree char *title = put_norm(&scope, table->title);
			struct sheet *sheet = sheet_add(report, gpu, table->id, title);

			sheet->panel = j ? NULL : g_strdup(panel->title);
			if (table->listing)
				listing_fill(sheet, table->listing, scope.is_dump);
			else
				fill(report, sheet, &scope, table);
			if (!sheet->rows->len && report->flags & REPORT_ONLY_MEASURED)
				g_ptr_array_set_size(report->sheets, report->sheets->len - 1);
		}
	}
}

struct report *report_new(const struct report_request *request, const struct run *run)
{
	struct report *report = report_begin(run, 0);

	for (unsigned int i = 0; i < run->gpus->len; i++)
		report_add_gpu(report, request, run->gpus->pdata[i]);
	return report;
}
