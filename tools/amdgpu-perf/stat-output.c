// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Prints the results of stat as a table, CSV or JSON lines. */
#include <inttypes.h>
#include <math.h>
#include <report/fields.h>
#include <string.h>

#include "stat-output.h"

#define VALUE_WIDTH    16
#define MAX_NAME_WIDTH 48
#define ALL_GPUS       (-1)

/* An item's value, or a panel's cell. */
struct row {
	const char *name;
	const char *unit;
	const char *of;
	int gpu;
	int instance;
	struct value value;
	const struct report_cell *cell;
};

struct printer {
	struct output *output;
	/* The end of the interval in seconds, or negative for the whole run. */
	double time;
	int name_width;
	int unit_width;
};

static char *format_count(uint64_t count, char text[NUMBER_SIZE])
{
	g_snprintf(text, NUMBER_SIZE, "%" PRIu64, count);
	return text;
}

static void print_record(const struct printer *printer, const struct row *row)
{
	const unsigned int extra_number = FIELD_BARE | FIELD_OPTIONAL;
	const struct value *value = &row->value;
	const char *string = row->cell ? row->cell->text : NULL;
	bool scaled = value->is_count && !value->reason && value->coverage < 1;
	struct output *output = printer->output;
	char text[7][NUMBER_SIZE];
	const char *number = value->is_count ? format_count(value->count, text[0]) :
					       format_exact(value->real, text[0]);
	const struct field fields[] = {
		{ "time", printer->time < 0 ? NULL : format_exact(printer->time, text[1]),
		  extra_number },
		{ "name", row->name, 0 },
		{ "value",
		  value->reason ? NULL :
		  string	?:
				  number,
		  string ? 0 : FIELD_BARE },
		{ "unit", row->unit, 0 },
		{ "gpu", row->gpu == ALL_GPUS ? NULL : format_count(row->gpu, text[2]),
		  FIELD_BARE },
		{ "coverage", format_exact(value->coverage, text[3]), FIELD_BARE },
		{ "reason", value->reason, FIELD_OPTIONAL },
		{ "instance", row->instance < 0 ? NULL : format_count(row->instance, text[4]),
		  extra_number },
		{ "unscaled", scaled ? format_count(value->reading.count, text[5]) : NULL,
		  extra_number },
		{ "of", row->of, FIELD_OPTIONAL },
		{ "missed", value->missed, FIELD_OPTIONAL },
		{ "table", row->cell ? format_count(row->cell->table, text[6]) : NULL,
		  extra_number },
		{ "column", row->cell ? row->cell->column : NULL, FIELD_OPTIONAL },
		{},
	};

	if (output->format == FORMAT_JSON) {
		record_print_json(fields, output->file);
		return;
	}
	if (!output->begun)
		record_print_csv_header(fields, output->file);
	output->begun = true;
	record_print_csv(fields, output->file);
}

static void print_table_line(const struct printer *printer, const char *time, const char *gpu,
			     const char *name, const char *value, const char *unit,
			     const char *remark)
{
	g_autofree char *line = g_strdup_printf("%*s%3s  %-*s %*s  %-*s  %s",
						printer->time < 0 ? 0 : 12, time, gpu,
						printer->name_width, name, VALUE_WIDTH, value,
						printer->unit_width, unit, remark);
	g_autofree char *clean = printable(g_strchomp(line));

	fprintf(printer->output->file, "%s\n", clean);
}

static void print_table_row(const struct printer *printer, const struct row *row)
{
	const struct value *value = &row->value;
	g_autoptr(GString) remark = g_string_new(value->reason);
	char time[NUMBER_SIZE] = "", gpu[NUMBER_SIZE], number[NUMBER_SIZE];

	if (!printer->output->begun)
		print_table_line(printer, printer->time < 0 ? "" : "Time  ", "GPU", "Name", "Value",
				 "Unit", "Coverage");
	printer->output->begun = true;
	if (printer->time >= 0)
		g_snprintf(time, sizeof(time), "%.3f  ", printer->time);
	/* Rounded down, so that only an exact value shows 100%. */
	if (!value->reason && value->coverage < 1)
		g_string_printf(remark, "%.1f%%, scaled", floor(value->coverage * 1000) / 10);
	else if (!value->reason)
		g_string_assign(remark, "100%");
	if (row->of)
		g_string_append_printf(remark, "; of %s", row->of);
	if (value->missed)
		g_string_append_printf(remark, "; without %s", value->missed);
	print_table_line(printer, time, row->gpu == ALL_GPUS ? "all" : format_count(row->gpu, gpu),
			 row->name,
			 value->reason	 ? "-" :
			 value->is_count ? format_count(value->count, number) :
					   format_rounded(value->real, number),
			 row->unit, remark->str);
}

static void print_row(const struct printer *printer, const struct row *row)
{
	printer->output->scaled |= !row->value.reason && row->value.coverage < 1;
	if (printer->output->format == FORMAT_TABLE)
		print_table_row(printer, row);
	else
		print_record(printer, row);
}

/* @items are one name on each of the GPUs. */
static void print_name(const struct printer *printer, const struct item *const *items,
		       unsigned int nr_items, enum period period)
{
	struct row row = {
		.name = items[0]->name,
		.unit = items[0]->unit,
		.of = items[0]->of,
		.gpu = ALL_GPUS,
		.instance = items[0]->instance,
	};

	if (printer->output->sum && nr_items > 1 &&
	    items_value(items, nr_items, period, &row.value)) {
		print_row(printer, &row);
		return;
	}
	for (unsigned int i = 0; i < nr_items; i++) {
		row.unit = items[i]->unit;
		row.gpu = items[i]->device->gpu->number;
		row.value = item_value(items[i], period);
		print_row(printer, &row);
	}
}

static void print_items(struct printer *printer, const GPtrArray *all, enum period period)
{
	const struct item *const *items = (const struct item *const *)all->pdata;

	for (unsigned int i = 0; i < all->len; i++) {
		printer->name_width = CLAMP((int)strlen(items[i]->name), printer->name_width,
					    MAX_NAME_WIDTH);
		printer->unit_width = CLAMP((int)strlen(items[i]->unit), printer->unit_width,
					    MAX_NAME_WIDTH);
	}
	for (unsigned int first = 0, end = 1; end <= all->len; end++) {
		if (end < all->len && !strcmp(items[end]->name, items[first]->name) &&
		    !g_strcmp0(items[end]->of, items[first]->of))
			continue;
		print_name(printer, items + first, end - first, period);
		first = end;
	}
}

static void print_cell(const struct report_cell *cell, void *printer)
{
	struct row row = {
		.name = cell->name,
		.unit = cell->unit,
		.gpu = cell->gpu,
		.instance = -1,
		.value = { .reason = cell->reason,
			   .real = cell->value,
			   .coverage = cell->coverage,
			   .missed = cell->missed },
		.cell = cell,
	};

	print_row(printer, &row);
}

static void print_panels(struct printer *printer, const struct device *device, enum period period)
{
	const struct measure *measure = device->measure;
	struct report_request request = { measure->request->panels, device->catalog,
					  measure->norm };
	struct output *output = printer->output;
	struct run *run = run_new(NULL);
	struct report *report;

	device_record(device, period, run_add_gpu(run, device->gpu)->counts);
	report = report_new(&request, run);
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
	run_free(run);
}

/* Whether waves were counted, and none was seen. */
static bool is_idle(const struct device *device, enum period period)
{
	bool counted = false;

	for (unsigned int i = 0; i < device->plan->groups->len; i++) {
		const GPtrArray *counters =
			((struct group *)device->plan->groups->pdata[i])->counters;

		for (unsigned int j = 0; j < counters->len; j++) {
			const struct counter *counter = counters->pdata[j];
			struct reading seen = period == PERIOD_WHOLE ? counter->total :
								       counter->recent;

			if (!g_str_has_prefix(counter->spec.alias ?: "", "SQ_WAVE"))
				continue;
			if (seen.count)
				return false;
			counted |= seen.running;
		}
	}
	return counted && !device->missed[period];
}

/* A job on one GPU of eight would drown in the empty panels of the others. */
static void print_all_panels(struct printer *printer, const struct measure *measure,
			     enum period period)
{
	const struct output *output = printer->output;
	const GPtrArray *devices = measure->devices;
	g_autoptr(GString) idle = g_string_new(NULL);
	bool fold = false;

	for (unsigned int i = 0; output->format == FORMAT_TABLE && output->sum && i < devices->len;
	     i++)
		fold |= !is_idle(devices->pdata[i], period);
	for (unsigned int i = 0; i < devices->len; i++) {
		const struct device *device = devices->pdata[i];

		if (fold && is_idle(device, period))
			g_string_append_printf(idle, "%s%u", idle->len ? ", " : "",
					       device->gpu->number);
		else
			print_panels(printer, device, period);
	}
	if (idle->len)
		fprintf(output->file, "\nNo wave was seen on GPU %s; --per-gpu shows all panels.\n",
			idle->str);
}

void print_results(struct output *output, const struct measure *measure, enum period period)
{
	struct printer printer = { output, -1, strlen("Name"), strlen("Unit") };

	if (period == PERIOD_RECENT) {
		printer.time = measure_duration_ns(measure) / NSEC_PER_USEC / 1e6;
	} else if (output->format == FORMAT_TABLE) {
		if (output->begun)
			fputc('\n', output->file);
		output->begun = false;
	}
	print_items(&printer, measure->items, period);
	if (measure->request->panels->len)
		print_all_panels(&printer, measure, period);
	fflush(output->file);
}

void print_footer(struct output *output, const struct measure *measure)
{
	if (output->format != FORMAT_TABLE)
		return;
	fprintf(output->file, "\n%.6f seconds",
		(double)measure_duration_ns(measure) / NSEC_PER_SEC);
	if (measure->pass_ns->len > 1)
		fprintf(output->file, ", the mean of %u runs", measure->pass_ns->len);
	fputs(output->scaled ? ". A scaled value is an estimate from the time that was counted.\n" :
			       "\n",
	      output->file);
}
