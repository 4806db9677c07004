// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The results of one period of stat, as a table, CSV or JSON lines. */
#include <math.h>
#include <run/cpu-count.h>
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
	/* What the table calls the GPUs of the sum that is being printed. */
	const char *sum_name;
	/* By number, whether JSON has given the GPU's census. */
	bool has_census[RUN_MAX_GPUS];
};

/* A value that missed a process has less coverage too, but is never scaled for that. */
static bool is_scaled(const struct value *value)
{
	return !value->reason && value->coverage < 1 && !value->missed;
}

/* It goes with the first of a GPU's values for the whole run. */
static char *take_census(struct printer *printer, const struct run_gpu *gpu)
{
	if (!gpu || printer->output->format != FORMAT_JSON || printer->period != PERIOD_WHOLE ||
	    printer->has_census[gpu->number])
		return NULL;
	printer->has_census[gpu->number] = true;
	return run_census_json(gpu);
}

/* @gpu is NULL for all GPUs together. Only a panel's cell has a @table and a @column. */
static void print_record(struct printer *printer, const struct item *item,
			 const struct run_gpu *gpu, const struct value *value, const char *table,
			 const char *column)
{
	const unsigned int extra_number = FIELD_BARE | FIELD_OPTIONAL;
	const char *number = value->is_count ? count_text(value->count) : exact_text(value->number);
	const char *unscaled = value->is_count && is_scaled(value) ?
				       count_text(value->reading.count) :
				       NULL;
	g_autofree char *census = take_census(printer, gpu);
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
		/* CSV has no such column. */
		{ census ? "census" : NULL, census, FIELD_BARE },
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

static void print_item(struct printer *printer, const struct item *item, const struct run_gpu *gpu,
		       const struct value *value)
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
	print_table_line(printer, time, gpu ? count_text(gpu->number) : printer->sum_name,
			 item->name, value->reason ? "-" : number, item->unit, remark->str);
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

static bool is_shown(const struct output *output, const struct run_gpu *gpu)
{
	return !output->only_job || run_job_may_use(gpu);
}

/* Each of the others on any of the GPUs, once, or NULL. A name ends in "(pid N)". */
static char *join_others(const GPtrArray *items, enum period period)
{
	g_autoptr(GHashTable) seen = string_set_new();
	GString *text = g_string_new(NULL);

	for_each_item(const struct item, item, items) {
		const char *others = item->values[period].others;
		g_auto(GStrv) names =
			others ? g_regex_split_simple("(?<=[0-9]\\)), ", others, 0, 0) : NULL;

		for (char **name = names; name && *name; name++)
			if (g_hash_table_add(seen, g_strdup(*name)))
				g_string_append_printf(text, "%s%s", text->len ? ", " : "", *name);
	}
	return g_string_free(text, !text->len);
}

static void print_each(struct printer *printer, const GPtrArray *items)
{
	for_each_item(const struct item, item, items) {
		printer->deviation = deviation_of(&item, 1);
		print_item(printer, item, item->gpu, &item->values[printer->period]);
	}
}

static void print_sum(struct printer *printer, const GPtrArray *items, const char *name)
{
	g_autofree char *others = NULL;
	struct value total;

	if (!printer->output->sum || items->len < 2 ||
	    !eval_total((const struct item *const *)items->pdata, items->len, printer->period,
			&total)) {
		print_each(printer, items);
		return;
	}
	others = join_others(items, printer->period);
	total.others = others;
	printer->sum_name = name;
	printer->deviation = deviation_of((const struct item *const *)items->pdata, items->len);
	print_item(printer, items->pdata[0], NULL, &total);
}

/*
 * @items are one name on each of the GPUs. A queue does not show that kernels were launched:
 * ROCr has its own for loading code and for copies. So a GPU that the command shared stays
 * out of its sum, like one that it did not use.
 */
static void print_name(struct printer *printer, const struct item *const *items,
		       unsigned int nr_items)
{
	g_autoptr(GPtrArray) summed = g_ptr_array_new();
	g_autoptr(GPtrArray) apart = g_ptr_array_new();
	const struct output *output = printer->output;
	bool splits = false;

	for (unsigned int i = 0; output->sum && output->keeps_others_apart && i < nr_items; i++)
		splits |= is_shown(output, items[i]->gpu) &&
			  items[i]->values[printer->period].others;
	for (unsigned int i = 0; i < nr_items; i++) {
		const struct item *item = items[i];
		bool is_own = item->gpu->census.job_use == JOB_USE_YES &&
			      !item->values[printer->period].others;

		if (is_shown(output, item->gpu))
			g_ptr_array_add(splits && !is_own ? apart : summed, (void *)item);
	}
	print_sum(printer, summed, splits || output->only_job ? "job" : "all");
	print_each(printer, apart);
	printer->deviation = NAN;
}

static void make_room(struct printer *printer, const struct item *item)
{
	printer->name_width = CLAMP((int)strlen(item->name), printer->name_width, MAX_NAME_WIDTH);
	printer->unit_width = CLAMP((int)strlen(item->unit), printer->unit_width, MAX_NAME_WIDTH);
}

static void print_cpu_items(struct printer *printer, const struct run *run)
{
	printer->sum_name = "cpu";
	for_each_item(const struct cpu_count, count, run->cpu_counts) {
		const struct item *item = &count->item;

		printer->deviation = deviation_of(&item, 1);
		print_item(printer, item, NULL, &item->values[printer->period]);
	}
	printer->deviation = NAN;
}

void print_cpu_counts(const struct run *run, enum format format, FILE *out)
{
	struct printer printer = { &(struct output){ .file = out, .format = format }, PERIOD_WHOLE,
				   -1, .name_width = strlen("Name"), .unit_width = strlen("Unit") };

	for_each_item(const struct cpu_count, count, run->cpu_counts)
		make_room(&printer, &count->item);
	if (run->cpu_counts->len && format == FORMAT_TABLE)
		fputc('\n', out);
	print_cpu_items(&printer, run);
}

static void print_items(struct printer *printer, const GPtrArray *all)
{
	const struct item *const *items = (const struct item *const *)all->pdata;

	for_each_item(const struct item, item, all)
		make_room(printer, item);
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
	struct printer printer = { output,
				   period,
				   -1,
				   .name_width = strlen("Name"),
				   .unit_width = strlen("Unit"),
				   .deviation = NAN };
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
	for_each_item(const struct cpu_count, count, run->cpu_counts)
		make_room(&printer, &count->item);
	print_items(&printer, run->items);
	print_cpu_items(&printer, run);
	if (!panels->len)
		return;

	/* A job on one GPU of eight would drown in the empty panels of the others. */
	for_each_item(const struct run_gpu, gpu, run->gpus)
		hide_idle |= output->format == FORMAT_TABLE && output->sum &&
			     is_shown(output, gpu) && !is_idle(gpu, period);
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		if (!is_shown(output, gpu))
			continue;
		if (hide_idle && is_idle(gpu, period))
			g_string_append_printf(idle, "%s%u", idle->len ? ", " : "", gpu->number);
		else
			print_panels(&printer, gpu, panels, norm);
	}
	if (idle->len)
		fprintf(output->file, "\nNo wave was seen on GPU %s; --per-gpu shows all panels.\n",
			idle->str);
}
