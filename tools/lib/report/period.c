// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The results of one period of stat, as a table, CSV or JSON lines. */
#include <math.h>
#include <string.h>

#include "sheet.h"

#define VALUE_WIDTH    16
#define MAX_NAME_WIDTH 48

struct printer {
	struct output *output;
	enum period period;
	/* The end of the interval in seconds, or negative for the whole run. */
	double time;
	int name_width;
	int unit_width;
	/* Of the value being printed, between repeated runs, in percent; or NaN. */
	double deviation;
};

/* A value that missed a process has less coverage too, but is never scaled for that. */
static bool is_scaled(const struct value *value)
{
	return !value->reason && value->coverage < 1 && !value->missed;
}

/* @gpu is NULL for all GPUs together. Only a panel's cell has a @table and a @column. */
static void print_record(const struct printer *printer, const struct item *item,
			 const struct run_gpu *gpu, const struct value *value, const char *table,
			 const char *column)
{
	const unsigned int extra_number = FIELD_BARE | FIELD_OPTIONAL;
	const char *number = value->is_count ? count_text(value->count) : exact_text(value->number);
	const char *unscaled = value->is_count && is_scaled(value) ?
				       count_text(value->reading.count) :
				       NULL;
	const struct field fields[] = {
		{ "time", printer->time < 0 ? NULL : exact_text(printer->time), extra_number },
		{ "name", item->name, 0 },
		{ "value", value->reason ? NULL : (value->text ?: number),
		  value->text ? 0 : FIELD_BARE },
		{ "unit", item->unit, 0 },
		{ "gpu", gpu ? count_text(gpu->number) : NULL, FIELD_BARE },
		{ "coverage", exact_text(value->coverage), FIELD_BARE },
		{ "reason", value->reason, FIELD_OPTIONAL },
		{ "instance", item->instance < 0 ? NULL : count_text(item->instance),
		  extra_number },
		{ "unscaled", unscaled, extra_number },
		{ "of", item->of, FIELD_OPTIONAL },
		{ "missed", value->missed, FIELD_OPTIONAL },
		{ "table", table, extra_number },
		{ "column", column, FIELD_OPTIONAL },
		{ "doubt", value->doubt, FIELD_OPTIONAL },
		{ "others", value->others, FIELD_OPTIONAL },
		{ "deviation", isfinite(printer->deviation) ? exact_text(printer->deviation) : NULL,
		  extra_number },
		{},
	};

	fields_print(fields, printer->output);
}

static void print_table_line(const struct printer *printer, const char *time, const char *gpu,
			     const char *name, const char *value, const char *unit,
			     const char *remark)
{
	print_line(printer->output->file, "%*s%3s  %-*s %*s  %-*s  %s", printer->time < 0 ? 0 : 12,
		   time, gpu, printer->name_width, name, VALUE_WIDTH, value, printer->unit_width,
		   unit, remark);
}

static void print_item(const struct printer *printer, const struct item *item,
		       const struct run_gpu *gpu, const struct value *value)
{
	const char *number = value->is_count ? count_text(value->count) :
					       rounded_text(value->number);
	g_autoptr(GString) remark = g_string_new(value->reason);
	g_autofree char *mark = value->reason ? NULL : sheet_format_mark(value);
	struct output *output = printer->output;
	char time[NUMBER_SIZE] = "";

	if (output->format != FORMAT_TABLE) {
		print_record(printer, item, gpu, value, NULL, NULL);
		return;
	}
	if (!output->begun)
		print_table_line(printer, printer->time < 0 ? "" : "Time  ", "GPU", "Name", "Value",
				 "Unit", "Coverage");
	output->begun = true;
	output->scaled |= is_scaled(value);
	if (printer->time >= 0)
		g_snprintf(time, sizeof(time), "%.3f  ", printer->time);
	/* Rounded down, so that only an exact value shows 100%. */
	if (!value->reason && value->coverage < 1)
		g_string_printf(remark, "%.1f%%, %s", floor(value->coverage * 1000) / 10,
				is_scaled(value) ? "scaled" : "partial");
	else if (!value->reason)
		g_string_assign(remark, "100%");
	if (!value->reason && isfinite(printer->deviation))
		g_string_append_printf(remark, "; +- %.2f%%", printer->deviation);
	if (item->of)
		g_string_append_printf(remark, "; of %s", item->of);
	if (value->missed)
		g_string_append_printf(remark, "; without %s", value->missed);
	if (mark)
		g_string_append_printf(remark, "; %s", mark);
	print_table_line(printer, time, gpu ? count_text(gpu->number) : "all", item->name,
			 value->reason ? "-" : number, item->unit, remark->str);
}

/* The standard deviation of the sum of @items between repeated runs, in percent of its mean. */
static double deviation_of(const struct item *const *items, unsigned int nr_items)
{
	unsigned int runs = items[0]->repeats ? items[0]->repeats->len : 0;
	g_autofree double *sums = g_new0(double, runs);
	double mean, deviation;

	/* A ratio of several GPUs is no sum. */
	if (runs < 2 ||
	    (nr_items > 1 && items[0]->formula && !formula_is_additive(items[0]->formula)))
		return NAN;
	for (unsigned int run = 0; run < runs; run++) {
		for (unsigned int i = 0; i < nr_items; i++)
			sums[run] += g_array_index(items[i]->repeats, double, run);
		if (isnan(sums[run]))
			return NAN;
	}
	mean = calc_mean(sums, runs);
	deviation = calc_deviation(sums, runs);
	return deviation ? 100 * deviation / fabs(mean) : 0;
}

/* @items are one name on each of the GPUs. */
static void print_name(struct printer *printer, const struct item *const *items,
		       unsigned int nr_items)
{
	struct value total;

	if (printer->output->sum && nr_items > 1 &&
	    eval_total(items, nr_items, printer->period, &total)) {
		printer->deviation = deviation_of(items, nr_items);
		print_item(printer, items[0], NULL, &total);
	} else {
		for (unsigned int i = 0; i < nr_items; i++) {
			printer->deviation = deviation_of(&items[i], 1);
			print_item(printer, items[i], items[i]->gpu,
				   &items[i]->values[printer->period]);
		}
	}
	printer->deviation = NAN;
}

static void print_items(struct printer *printer, const GPtrArray *all)
{
	const struct item *const *items = (const struct item *const *)all->pdata;

	for_each_item(const struct item, item, all) {
		printer->name_width = CLAMP((int)strlen(item->name), printer->name_width,
					    MAX_NAME_WIDTH);
		printer->unit_width = CLAMP((int)strlen(item->unit), printer->unit_width,
					    MAX_NAME_WIDTH);
	}
	for (unsigned int first = 0, end = 1; end <= all->len; end++) {
		if (end < all->len && !strcmp(items[end]->name, items[first]->name) &&
		    !g_strcmp0(items[end]->of, items[first]->of))
			continue;
		print_name(printer, items + first, end - first);
		first = end;
	}
}

static void print_cell(const struct sheet *sheet, const struct sheet_row *row,
		       const struct panel_column *column, const struct value *value, void *printer)
{
	struct item item = { .name = row->name, .instance = -1, .unit = column->unit ?: row->unit };

	print_record(printer, &item, sheet->gpu, value, count_text(sheet->id), column->label);
}

static void print_panels(struct printer *printer, const struct run_gpu *gpu,
			 const GPtrArray *panels, enum norm norm)
{
	struct report *report = report_new(gpu->run, printer->period, 0);
	struct output *output = printer->output;

	report_add(report, gpu, panels, norm);
	if (output->format == FORMAT_JSON) {
		report_print_json(report, printer->time, output->file);
	} else if (output->format == FORMAT_CSV) {
		report_each_cell(report, print_cell, printer);
	} else {
		if (printer->time >= 0)
			fprintf(output->file, "\nAt %.3f seconds:\n", printer->time);
		fputc('\n', output->file);
		report_print_text(report, output->file);
		output->begun = false;
	}
	report_free(report);
}

/* Whether waves were counted, and none was seen. */
static bool is_idle(const struct run_gpu *gpu, enum period period)
{
	bool counted = false;

	for_each_item(const struct column, column, run_frame(gpu, period)->columns) {
		const struct reading *reading = &column_value(column, 0)->reading;

		if (!g_str_has_prefix(column->name, "SQ_WAVE"))
			continue;
		if (reading->count)
			return false;
		counted |= reading->running;
	}
	return counted && !gpu->missed[period];
}

void print_period(struct output *output, const struct run *run, enum period period,
		  const GPtrArray *panels, enum norm norm)
{
	struct printer printer = { output, period, -1, strlen("Name"), strlen("Unit"), NAN };
	const struct run_gpu *first = run->gpus->pdata[0];
	g_autoptr(GString) idle = g_string_new(NULL);
	bool hide_idle = false;

	if (period == PERIOD_RECENT) {
		printer.time = floor(frame_time(first->recent, FRAME_END, 0) / NSEC_PER_USEC) / 1e6;
	} else if (output->format == FORMAT_TABLE) {
		if (output->begun)
			fputc('\n', output->file);
		output->begun = false;
	}
	print_items(&printer, run->items);
	if (!panels->len)
		return;

	/* A job on one GPU of eight would drown in the empty panels of the others. */
	for_each_item(const struct run_gpu, gpu, run->gpus)
		hide_idle |= output->format == FORMAT_TABLE && output->sum && !is_idle(gpu, period);
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		if (hide_idle && is_idle(gpu, period))
			g_string_append_printf(idle, "%s%u", idle->len ? ", " : "", gpu->number);
		else
			print_panels(&printer, gpu, panels, norm);
	}
	if (idle->len)
		fprintf(output->file, "\nNo wave was seen on GPU %s; --per-gpu shows all panels.\n",
			idle->str);
}
