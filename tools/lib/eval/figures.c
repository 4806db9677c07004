// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "figures.h"

#include <run/estimate.h>

#include "bind.h"

/* How far the time that a set's calls suggest may be from the real time of all calls. */
#define MAX_SAMPLING_ERROR 0.2

#define REPLAY "Record it with --replay, which gives every call every count."
#define ALONE  "Record it again while nothing else uses the GPU."

static double cell(const struct frame *frame, const char *name, size_t row)
{
	const struct column *column = frame_find(frame, name, NULL, NULL);

	return column ? column_get(column, row) : NAN;
}

/*
 * Every call has a time, though only some have each count. So the estimate that gives the
 * counts can be tried on the time: if it is far off there, the counted calls are not typical.
 */
bool kernel_is_uneven(struct dispatch_group *kernel)
{
	const struct frame *frame = group_frame(kernel);
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	const struct column *grids = frame_find(frame, "Grid_Size", NULL, NULL);
	const struct column *workgroups = frame_find(frame, "Workgroup_Size", NULL, NULL);
	g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);

	for_each_item(const struct column, column, frame->columns) {
		g_autoptr(Estimate) estimate = NULL;

		/* Columns that were counted together lack the same rows. */
		if (!column->nr_values || column->nr_values == frame->nr_rows ||
		    frame_is_attribute(column->name) ||
		    !g_hash_table_add(tried,
				      GUINT_TO_POINTER(column->group + (column->nr_values << 12))))
			continue;
		if (!start || !end)
			return true;
		estimate = estimate_new(1);
		for (size_t row = 0; row < frame->nr_rows; row++) {
			struct launch_size *size = estimate_size(estimate, 0, size_at(grids, row),
								 size_at(workgroups, row));
			struct value time = { column_get(end, row) - column_get(start, row),
					      .coverage = 1 };

			estimate_add_dispatch(size);
			if (!isnan(column_get(column, row)) && !isnan(time.number))
				estimate_add_value(size, 0, &time);
		}
		if (!(fabs(estimate_total(estimate, 0).number - kernel->ns) <=
		      MAX_SAMPLING_ERROR * kernel->ns))
			return true;
	}
	return false;
}

static struct figure trust(const struct figures *figures, struct value value, const char *unit)
{
	struct figure figure = { value.number, unit, value.coverage, .reason = value.reason };
	const struct frame *frame = figures->scope.frame;

	if (value.reason)
		return figure;
	if (value.others) {
		figure.reason = frame_printf(frame, "its counts may hold the work of %s",
					     value.others);
		figure.remedy = ALONE;
	} else if (value.missed) {
		figure.reason = frame_printf(frame, "its counts lack the work of %s", value.missed);
		figure.remedy = "Run 'amdgpu-perf doctor' to see why queues are not counted.";
	} else if (value.doubt) {
		figure.reason = frame_printf(frame, "its counts are in doubt: %s", value.doubt);
	} else if (value.coverage < 1 && figures->is_uneven) {
		figure.reason = "its " CALLS_DIFFER;
		figure.remedy = REPLAY;
	}
	return figure;
}

static struct figure of_metric(const struct figures *figures, const char *name)
{
	const struct run_gpu *gpu = figures->scope.gpu;
	struct catalog_match match;
	struct figure figure;
	struct value value;

	if (*name == '$')
		return trust(figures, eval_single(&figures->scope, name), "");
	if (!gpu->catalog)
		return (struct figure){ .reason = "the chip is not known",
					.remedy = "Name it with --chip." };
	if (!catalog_lookup(gpu->catalog, name, &match, NULL))
		return (struct figure){
			.is_absent = true,
			.reason = frame_printf(figures->scope.frame, "%s has no counters for %s",
					       catalog_chip(gpu->catalog)->name, name)
		};
	value = eval_single(&figures->scope, name);
	figure = trust(figures, value, match.entry->unit);
	if (value.reason && !was_counted(&figures->scope, name)) {
		figure.to_count = match.entry->name;
	} else if (!g_strcmp0(value.reason, ESTIMATE_TOO_SELDOM)) {
		figure.reason = "it ran too seldom for every set of events to get a turn";
		figure.remedy = REPLAY;
	}
	return figure;
}

static struct figure of_formula(struct figures *figures, const struct rule_figure *from)
{
	g_autoptr(Calc) calc = calc_parse(from->formula, CALC_OMNIPERF, NULL);
	g_autofree struct series *operands = g_new0(struct series, calc->names->len);
	const struct figure *lacking = NULL;
	struct series result = SERIES_INIT;

	for (unsigned int i = 0; i < calc->names->len; i++) {
		const struct figure *operand = figures_get(figures, calc->names->pdata[i]);

		if (operand->is_absent || (operand->reason && !lacking))
			lacking = operand;
		operands[i].value.number = operand->number;
		result.value.coverage = MIN(result.value.coverage, operand->coverage);
	}
	if (lacking)
		return *lacking;
	calc_eval(&figures->scope, calc, operands, &result);
	return (struct figure){ result.value.number, from->unit, result.value.coverage,
				.reason = isfinite(result.value.number) ? NULL : "a divisor is 0" };
}

static const struct rule_figure *find_figure(const char *name)
{
	for (const struct rule_figure *figure = catalog_figures; figure->name; figure++)
		if (!strcmp(figure->name, name))
			return figure;
	return NULL;
}

static const struct figure *keep(struct figures *figures, const char *name, struct figure figure)
{
	struct figure *copy = g_memdup2(&figure, sizeof(figure));

	g_hash_table_insert(figures->known, g_strdup(name), copy);
	return copy;
}

const struct figure *figures_get(struct figures *figures, const char *name)
{
	const struct figure *known = g_hash_table_lookup(figures->known, name);
	const struct rule_figure *from = known ? NULL : find_figure(name);

	return known ?:
		       keep(figures, name,
			    from ? of_formula(figures, from) : of_metric(figures, name));
}

static void give(struct figures *figures, enum given_figure which, struct value value)
{
	const struct rule_figure *given = &catalog_figures[which];

	keep(figures, given->name, trust(figures, value, given->unit));
}

static void give_attributes(struct figures *figures, const struct frame *frame)
{
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	double most = 0;
	size_t longest = 0;

	for (size_t row = 0; start && end && row < frame->nr_rows; row++) {
		if (column_get(end, row) - column_get(start, row) > most) {
			most = column_get(end, row) - column_get(start, row);
			longest = row;
		}
	}
	for (enum given_figure i = FIGURE_GRID; i < NR_GIVEN_FIGURES; i++) {
		const char *name = catalog_figures[i].name;
		struct value value = { cell(frame, name, longest), .coverage = 1 };

		/* Older dumps have one column for both kinds of register. */
		if (isnan(value.number) && i == FIGURE_ACCUM_VGPRS)
			value.number = 0;
		if (isnan(value.number))
			value.reason = frame_printf(frame, "its %s is not known", name);
		give(figures, i, value);
	}
}

static int shortest_first(const void *first, const void *second)
{
	const double *a = first, *b = second;

	return (*a > *b) - (*a < *b);
}

/* A few long calls among many short ones can take most of the time, which the mean hides. */
static double typical_ns(const struct frame *frame)
{
	const struct column *start = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *end = frame_find(frame, FRAME_END, NULL, NULL);
	g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
	double left = 0;

	for (size_t row = 0; start && end && row < frame->nr_rows; row++) {
		double ns = column_get(end, row) - column_get(start, row);

		if (ns > 0) {
			g_array_append_val(times, ns);
			left += ns / 2;
		}
	}
	g_array_sort(times, shortest_first);
	for_each_element(const double, ns, times) {
		left -= *ns;
		if (left <= 0)
			return *ns;
	}
	return 0;
}

void figures_init(struct figures *figures, struct dispatch_group *kernel, const struct roofs *roofs,
		  const struct roofline *roofline)
{
	const struct run_gpu *gpu = kernel->grouping->gpu;
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	struct value time = kernel_time(kernel);

	*figures = (struct figures){ { gpu, group_totals(kernel), .norm = NORM_KERNEL },
				     string_map_new(),
				     kernel_is_uneven(kernel) };
	for (enum memory_level i = LEVEL_HBM; i <= LEVEL_L1; i++) {
		const struct figure *bytes = figures_get(figures, roofs->memory[i].work);
		const char *name = catalog_figures[FIGURE_HBM_SHARE + i].name;

		if (bytes->reason)
			keep(figures, name, *bytes);
		else if (!roofs->memory[i].exists)
			keep(figures, name,
			     (struct figure){ .reason = "its peak is not known",
					      .is_absent = true });
		else
			give(figures, FIGURE_HBM_SHARE + i,
			     time.reason ? time : roofline->levels[i].pct_of_roof);
	}
	time.number /= 1000.0 * kernel->rows->len;
	/* Other processes' work lengthens a call, but makes none short. */
	time.others = NULL;
	give(figures, FIGURE_MEAN_DURATION, time);
	time.number = typical_ns(group_frame(kernel)) / 1000;
	give(figures, FIGURE_TYPICAL_DURATION, time);
	give(figures, FIGURE_WAVE_SLOTS,
	     (struct value){ chip ? chip->waves_per_cu : 0, .coverage = 1,
			     .reason = chip ? NULL : "the chip is not known" });
	give_attributes(figures, group_frame(kernel));
}

void figures_clear(struct figures *figures)
{
	g_hash_table_unref(figures->known);
}

struct value kernel_time(struct dispatch_group *kernel)
{
	struct value time = group_duration(kernel);

	if (time.reason || !(time.number > 0))
		return (struct value){ .number = NAN, .reason = "its timestamps give no duration" };
	return time;
}

void figure_collect(const struct run_gpu *gpu, const struct roofs *roofs, const char *name,
		    GPtrArray *metrics)
{
	const struct rule_figure *figure = find_figure(name);
	g_autoptr(Calc) calc = NULL;

	if (!figure) {
		if (chip_has(gpu, name))
			add_note(metrics, "%s", name);
	} else if (figure->formula) {
		calc = calc_parse(figure->formula, CALC_OMNIPERF, NULL);
		for_each_item(const char, operand, calc->names)
			figure_collect(gpu, roofs, operand, metrics);
	} else if (figure - catalog_figures <= FIGURE_L1_SHARE) {
		figure_collect(gpu, roofs, roofs->memory[figure - catalog_figures].work, metrics);
	}
}
