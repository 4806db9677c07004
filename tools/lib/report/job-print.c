// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A job's values as tables, JSON lines or CSV. */
#include <string.h>

#include "job.h"
#include "sheet.h"

/* Of values, in a table with a line for each rank. */
#define MAX_COLUMNS 4

static const char *const figure_names[] = { "Total", "Least", "Mean", "Most", "Imbalance" };

static const char *plural(unsigned int count)
{
	return count == 1 ? "" : "s";
}

static const struct run_gpu *gpu_of(const struct job_part *part)
{
	return pool_first(part->pool)->gpu;
}

static char *describe_part(const struct job_part *part)
{
	const struct run_gpu *gpu = gpu_of(part);

	if (part->rank)
		return g_strdup(part->rank->name);
	return g_strdup_printf("%s%sGPU %u", gpu->run->host ?: "", gpu->run->host ? " " : "",
			       gpu->number);
}

/* A rank's host and GPUs, or the number of a GPU's ranks. */
static char *describe_place(const struct job_part *part)
{
	const char *host = gpu_of(part)->run->host;
	GString *text;

	if (!part->rank)
		return g_strdup_printf("%u", part->gpu->uses->len);
	text = g_string_new(host);
	g_string_append(text, host ? " GPU" : "GPU");
	for_each_element(const struct scope, scope, part->pool->scopes)
		g_string_append_printf(text, "%c%u", scope == pool_first(part->pool) ? ' ' : ',',
				       scope->gpu->number);
	return g_string_free(text, false);
}

static struct sheet *add_sheet(struct report *sheets, const struct job_group *group,
			       const char *heading)
{
	struct sheet *sheet = sheet_add(sheets, pool_first(group->whole)->gpu, 0);

	sheet->heading = heading;
	return sheet;
}

static void print_figures(struct report *sheets, const struct job_group *group, const GArray *all,
			  FILE *out)
{
	struct sheet *sheet = add_sheet(sheets, group, "Metric");

	for (enum job_figure figure = 0; figure < NR_JOB_FIGURES; figure++)
		sheet_add_column(sheet, PANEL_VALUE, figure_names[figure], NULL);
	sheet_add_column(sheet, PANEL_TEXT, "Most in", NULL);
	for_each_element(const struct job_values, values, all) {
		g_autofree char *most = values->at[JOB_MOST] ? describe_part(values->at[JOB_MOST]) :
							       NULL;

		sheet_add_row(sheet, values->row->label)->unit = values->row->unit;
		for (enum job_figure figure = 0; figure < NR_JOB_FIGURES; figure++) {
			struct value cell = values->figures[figure];

			if (figure == JOB_IMBALANCE)
				cell.text = frame_printf(sheet->frame, "%.1f%%", cell.number);
			sheet_add_cell(sheet, cell);
		}
		sheet_add_text(sheet, most ?: "");
	}
	sheet_print_rows(sheet, out);
}

static void print_parts(struct report *sheets, const struct job_group *group, const GArray *all,
			bool of_ranks, FILE *out)
{
	const struct job_values *rows = (const void *)all->data;
	const GArray *parts = of_ranks ? group->ranks : group->gpus;

	for (unsigned int first = 0; first < all->len; first += MAX_COLUMNS) {
		struct sheet *sheet = add_sheet(sheets, group, of_ranks ? "Rank" : "GPU");
		unsigned int end = MIN(first + MAX_COLUMNS, all->len);

		if (!first)
			sheet_add_column(sheet, PANEL_TEXT, of_ranks ? "On" : "Ranks", NULL);
		for (unsigned int i = first; i < end; i++)
			sheet_add_column(sheet, PANEL_VALUE, rows[i].row->label, NULL);
		for (unsigned int j = 0; j < parts->len; j++) {
			const struct job_part *part = &g_array_index(parts, struct job_part, j);
			g_autofree char *name = describe_part(part);
			g_autofree char *place = describe_place(part);

			sheet_add_row(sheet, name);
			if (!first)
				sheet_add_text(sheet, place);
			for (unsigned int i = first; i < end; i++)
				sheet_add_cell(sheet, (of_ranks ? rows[i].ranks : rows[i].gpus)[j]);
		}
		fputc('\n', out);
		sheet_print_rows(sheet, out);
	}
}

static bool is_one_to_one(const struct job_group *group)
{
	for_each_element(const struct job_part, part, group->ranks)
		if (part->pool->scopes->len != 1)
			return false;
	return group->ranks->len == group->gpus->len;
}

/* Returns whether it has listed the ranks. */
static bool print_group(const struct job_report *report, const struct job_group *group,
			unsigned int most_listed, FILE *out)
{
	const char *kind = label_names[report->ranks->by];
	struct report *sheets = report_new(NULL, PERIOD_WHOLE, 0);
	g_autoptr(GArray) all = job_evaluate(report, group);

	fputc('\n', out);
	if (kind)
		print_line(out, "%c%s %s, in %u rank%s", g_ascii_toupper(*kind), kind + 1,
			   group->name, group->ranks->len, plural(group->ranks->len));
	print_figures(sheets, group, all, out);
	if (group->gpus->len <= most_listed && !is_one_to_one(group))
		print_parts(sheets, group, all, false, out);
	if (group->ranks->len <= most_listed)
		print_parts(sheets, group, all, true, out);
	report_free(sheets);
	return group->ranks->len <= most_listed;
}

void job_print_text(const struct job_report *report, unsigned int most_listed, FILE *out)
{
	const struct ranks *ranks = report->ranks;
	bool has_all = true;

	print_line(out, "Job of %u rank%s on %u GPU%s of %u host%s", ranks->list->len,
		   plural(ranks->list->len), ranks->gpus->len, plural(ranks->gpus->len),
		   ranks->nr_hosts, plural(ranks->nr_hosts));
	if (ranks->shares_gpus)
		fputs("Ranks shared GPUs, so Least, Mean and Most are over the GPUs.\n", out);
	for (unsigned int i = 0; i < ranks->groups->len; i++)
		has_all &= print_group(report, ranks->groups->pdata[i],
				       i < most_listed ? most_listed : 0, out);
	if (!has_all)
		fputs("\n--all lists every rank.\n", out);
}

struct printer {
	const struct ranks *ranks;
	const struct job_group *group;
	const struct job_values *values;
	struct output *output;
};

/* @part is NULL for the job. */
static void print_record(const struct printer *printer, const struct job_part *part,
			 enum job_figure figure, const struct value *value)
{
	const struct job_values *values = printer->values;
	const struct ranks *ranks = printer->ranks;
	const struct run_gpu *gpu = part ? gpu_of(part) : NULL;
	bool is_one_gpu = part && part->pool->scopes->len == 1;
	g_autofree char *at = values->at[figure] ? describe_part(values->at[figure]) : NULL;
	const char *over = ranks->shares_gpus ? "gpus" : "ranks";
	const struct field fields[] = {
		{ "scope",
		  !part	     ? "job" :
		  part->rank ? "rank" :
			       "gpu",
		  0 },
		{ "name", values->row->name, 0 },
		{ "column", figure_names[figure], 0 },
		{ "value", value->reason ? NULL : exact_text(value->number), FIELD_BARE },
		{ "unit", figure == JOB_IMBALANCE ? "%" : values->row->unit, 0 },
		{ "coverage", exact_text(value->coverage), FIELD_BARE },
		{ "rank", part && part->rank ? part->rank->name : NULL, FIELD_OPTIONAL },
		{ "host", gpu ? gpu->run->host : NULL, FIELD_OPTIONAL },
		{ "gpu", is_one_gpu ? count_text(gpu->number) : NULL, FIELD_BARE },
		{ "pci_address", is_one_gpu ? run_property(gpu, "pci_address") : NULL,
		  FIELD_OPTIONAL },
		{ "over", figure == JOB_TOTAL ? NULL : over, FIELD_OPTIONAL },
		{ "at", at, FIELD_OPTIONAL },
		{ "reason", value->reason, FIELD_OPTIONAL },
		{ "missed", value->missed, FIELD_OPTIONAL },
		{ "doubt", value->doubt, FIELD_OPTIONAL },
		{ "others", value->others, FIELD_OPTIONAL },
		{ label_names[ranks->by], printer->group->name, 0 },
		{},
	};

	fields_print(fields, printer->output);
}

static void print_each(const struct printer *printer, const GArray *parts,
		       const struct value *values)
{
	for_each_element(const struct job_part, part, parts)
		print_record(printer, part, JOB_TOTAL, values++);
}

void job_print_records(const struct job_report *report, struct output *output)
{
	for_each_item(const struct job_group, group, report->ranks->groups) {
		g_autoptr(GArray) all = job_evaluate(report, group);

		for_each_element(const struct job_values, values, all) {
			const struct printer printer = { report->ranks, group, values, output };

			for (enum job_figure figure = 0; figure < NR_JOB_FIGURES; figure++)
				print_record(&printer, NULL, figure, &values->figures[figure]);
			print_each(&printer, group->gpus, values->gpus);
			print_each(&printer, group->ranks, values->ranks);
		}
	}
}
