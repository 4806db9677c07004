// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The roofline, as formulas with a GPU's peaks written into them. Work divided by its peak is
 * the least time that it can take. The longer of memory's and arithmetic's says which roof is
 * above the work, and its share of the real time is the share of that roof.
 */
#include "roofline.h"

#include "bind.h"

static const char *const roof_words[] = { "memory", "compute" };
static const char
	*const hit_rates[NR_LEVELS] = { [LEVEL_L2] = "L2CacheHit", [LEVEL_L1] = "L1CacheHit" };

#define NO_COUNTERS "this chip has no counters for it"

/* Integer work has some FLOP too: a division, for one, is made of floating-point instructions. */
#define HAS_FEW_FLOP "20 * FLOP_Total < Peak_Vector_FP32 * CU_NUM * ValuCycles"

/* A formula, or else why there is none. Both belong to the GPU's frame. */
struct term {
	const char *formula;
	const char *reason;
};

#define term_printf(gpu, ...) ((struct term){ .formula = frame_printf((gpu)->counts, __VA_ARGS__) })

/* In nanoseconds, as peaks are in 10^9 a second. A whole run's idle time is left out. */
static const char *time_of(const struct run_gpu *gpu)
{
	return frame_has_dispatches(gpu->counts) ? "($time * 1e9)" : "($time * 1e7 * GPUBusy)";
}

static struct term metric(const struct run_gpu *gpu, const char *name)
{
	if (!gpu->catalog)
		return (struct term){ .reason = "it depends on the chip; name that with --chip" };
	return name && chip_has(gpu, name) ? (struct term){ .formula = name } :
					     (struct term){ .reason = NO_COUNTERS };
}

static struct term divide(const struct run_gpu *gpu, struct term a, struct term b)
{
	if (a.reason || b.reason)
		return a.reason ? a : b;
	return term_printf(gpu, "%s / %s", a.formula, b.formula);
}

static struct term rate(const struct run_gpu *gpu, struct term work)
{
	return divide(gpu, work, (struct term){ .formula = time_of(gpu) });
}

static struct term percent(const struct run_gpu *gpu, struct term least_time)
{
	return least_time.reason ?
		       least_time :
		       term_printf(gpu, "100 * %s / %s", least_time.formula, time_of(gpu));
}

static struct term least_time(const struct run_gpu *gpu, const struct roof *roof)
{
	struct term work = metric(gpu, roof->exists ? roof->work : NULL);

	if (work.reason)
		return work;
	if (isnan(roof->peak))
		return (struct term){ .reason = roof->source };
	return term_printf(gpu, "%s / %.17g", work.formula, roof->peak);
}

/* The precisions from @first up to @end share one unit, so their times add up. */
static struct term unit_time(const struct run_gpu *gpu, const struct roofs *roofs, enum pipe first,
			     enum pipe end)
{
	g_autoptr(GString) sum = g_string_new("0");

	for (enum pipe i = first; i < end; i++) {
		struct term time = least_time(gpu, &roofs->compute[i]);

		if (roofs->compute[i].exists && time.reason)
			return time;
		if (time.formula)
			g_string_append_printf(sum, " + %s", time.formula);
	}
	return term_printf(gpu, "%s", sum->str);
}

static bool has_column(const struct scope *scope, const char *name)
{
	return frame_find(scope->frame, name, NULL, NULL);
}

bool was_counted(const struct scope *scope, const char *metric)
{
	const struct catalog *catalog = scope->gpu->catalog;
	g_autoptr(Formula) formula = catalog ? formula_new(catalog, metric, NULL) : NULL;
	g_autoptr(GArray) counters = formula ? run_counters(scope->gpu, formula, NULL) : NULL;

	if (!counters || has_column(scope, metric))
		return counters;
	for_each_element(const struct formula_counter, counter, counters) {
		g_autofree char *name = counter_name(counter);
		g_autofree char *first = g_strconcat(counter->event->name, "[0]", NULL);

		/* As in bind.c, the sum of the XCCs' clocks stands in for their maximum. */
		if (!has_column(scope, name) && !has_column(scope, first) &&
		    !(!strcmp(counter->event->block->name, "GRBM") &&
		      has_column(scope, counter->event->name)))
			return false;
	}
	return true;
}

/* Before anything is counted, all that the chip has is wanted. */
static bool is_counted(const struct scope *scope, const char *metric)
{
	return scope->frame->nr_rows ? was_counted(scope, metric) : chip_has(scope->gpu, metric);
}

/* The time of vector and matrix instructions of every kind, as far as they were counted. */
static struct term instruction_time(const struct scope *scope, const struct roofs *roofs)
{
	if (isnan(roofs->ghz) || !is_counted(scope, "ValuCycles"))
		return (struct term){ .reason = isnan(roofs->ghz) ? NO_COUNTERS :
								    "ValuCycles was not counted" };
	return term_printf(scope->gpu, "max(ValuCycles, %s) / %.17g",
			   is_counted(scope, "MfmaCycles") ? "MfmaCycles" : "0", roofs->ghz);
}

static struct term compute_time(const struct scope *scope, const struct roofs *roofs)
{
	const struct run_gpu *gpu = scope->gpu;
	struct term vector = unit_time(gpu, roofs, 0, PIPE_MATRIX_FP6_FP4);
	struct term matrix = unit_time(gpu, roofs, PIPE_MATRIX_FP6_FP4, NR_PIPES);
	struct term other = instruction_time(scope, roofs), flop;

	if (!chip_has(gpu, "FLOP_Total") || (!is_counted(scope, "FLOP_Total") && other.formula))
		return other;
	if (vector.reason || matrix.reason)
		return vector.reason ? vector : matrix;
	flop = term_printf(gpu, "max(%s, %s)", vector.formula, matrix.formula);
	if (other.formula && roofs->compute[PIPE_VECTOR_FP32].exists)
		flop = term_printf(gpu, "(%s if " HAS_FEW_FLOP " else %s)", other.formula,
				   flop.formula);
	return term_printf(gpu, "(%s if FLOP_Total > 0 else %s)", flop.formula,
			   other.formula ?: "0");
}

/* Which roof it is, as an index of roof_words, and the share of it. */
static void place(const struct scope *scope, const struct roofs *roofs, struct term *which,
		  struct term *share)
{
	const struct run_gpu *gpu = scope->gpu;
	struct term memory = least_time(gpu, &roofs->memory[LEVEL_HBM]);
	struct term compute = compute_time(scope, roofs);

	if (memory.reason || compute.reason) {
		*which = memory.reason ? memory : compute;
		*share = *which;
		return;
	}
	*which = term_printf(gpu, "%s > %s", compute.formula, memory.formula);
	*share = percent(gpu, term_printf(gpu, "max(%s, %s)", compute.formula, memory.formula));
}

struct value eval_single(const struct scope *scope, const char *formula)
{
	g_autoptr(Calc) calc = calc_parse(formula, CALC_OMNIPERF, NULL);

	return eval_value(scope, calc);
}

static struct value value_of(const struct scope *scope, struct term term)
{
	return term.reason ? (struct value){ .reason = term.reason } :
			     eval_single(scope, term.formula);
}

static struct term work_of(const struct run_gpu *gpu, const struct roof *roof)
{
	return metric(gpu, roof->exists ? roof->work : NULL);
}

void roofline_eval(const struct scope *scope, const struct roofs *roofs, struct roofline *roofline)
{
	const struct run_gpu *gpu = scope->gpu;
	struct term flop = metric(gpu, "FLOP_Total"), which, share;
	double highest = 0;

	place(scope, roofs, &which, &share);
	roofline->flops = value_of(scope, rate(gpu, flop));
	roofline->roof = value_of(scope, which);
	if (!roofline->roof.reason)
		roofline->roof.text = roof_words[roofline->roof.number != 0];
	roofline->pct_of_roof = value_of(scope, share);
	roofline->read_bytes = value_of(scope, metric(gpu, "HBM_Read_Bytes"));
	roofline->write_bytes = value_of(scope, metric(gpu, "HBM_Write_Bytes"));
	for (enum memory_level i = 0; i < NR_LEVELS; i++) {
		struct term bytes = work_of(gpu, &roofs->memory[i]);

		roofline->levels[i] = (struct level_use){
			.bytes = value_of(scope, bytes),
			.bandwidth = value_of(scope, rate(gpu, bytes)),
			.intensity = value_of(scope, divide(gpu, flop, bytes)),
			.pct_of_roof = value_of(scope,
						percent(gpu, least_time(gpu, &roofs->memory[i]))),
			.hit_rate = value_of(scope, metric(gpu, hit_rates[i])),
		};
	}
	roofline->main_pipe = NR_PIPES;
	for (enum pipe i = 0; i < NR_PIPES; i++) {
		struct pipe_use *use = &roofline->pipes[i];

		use->flops = value_of(scope, rate(gpu, work_of(gpu, &roofs->compute[i])));
		use->pct_of_roof = value_of(scope,
					    percent(gpu, least_time(gpu, &roofs->compute[i])));
		if (use->pct_of_roof.number > highest) {
			highest = use->pct_of_roof.number;
			roofline->main_pipe = i;
		}
	}
}

static struct panel_row *add_row(GPtrArray *rows, const char *name, const char *unit,
				 struct term term, const char *gloss)
{
	struct panel_row *row = panel_add_row(rows, name);

	row->unit = g_strdup(unit);
	row->gloss = gloss;
	row->reason = g_strdup(term.reason);
	g_ptr_array_add(row->cells, g_strdup(term.formula));
	return row;
}

static void add_share(GPtrArray *rows, const struct run_gpu *gpu, const struct roof *roof,
		      const char *unit)
{
	g_autofree char *name = g_strconcat(roof->name, "_Pct_of_Roof", NULL);
	const char *gloss = frame_printf(gpu->counts, "of %.0f %s%s", roof->peak, unit,
					 roof->needs_packing ? "; 50 at most" : "");

	add_row(rows, name, "%", percent(gpu, least_time(gpu, roof)),
		isnan(roof->peak) ? NULL : gloss);
}

/* For a whole run, the same for each busy second follows. */
static void add_rates(GPtrArray *rows, const struct run_gpu *gpu, const char *name,
		      const char *busy_name, const char *unit, const char *gloss)
{
	bool is_whole = !frame_has_dispatches(gpu->counts);

	add_row(rows, name, unit, metric(gpu, name), is_whole ? "idle time included" : gloss);
	if (is_whole)
		add_row(rows, busy_name, unit, metric(gpu, busy_name), "while the GPU had work");
}

static void add_level(GPtrArray *rows, const struct run_gpu *gpu, const struct roof *roof)
{
	g_autofree char *name = g_strconcat(roof->name, "_Intensity", NULL);

	if (chip_has(gpu, "FLOP_Total"))
		add_row(rows, name, "FLOP/byte",
			divide(gpu, metric(gpu, "FLOP_Total"), work_of(gpu, roof)), NULL);
	add_share(rows, gpu, roof, "GB/s");
}

static void add_pipe(GPtrArray *rows, const struct run_gpu *gpu, const struct roof *roof)
{
	g_autofree char *name = g_strconcat("FLOPS_", roof->name, NULL);

	add_row(rows, name, "GFLOP/s", rate(gpu, work_of(gpu, roof)),
		frame_has_dispatches(gpu->counts) ? NULL : "while the GPU had work");
	add_share(rows, gpu, roof, "GFLOP/s");
}

/* The table's note has the details, but a row also reaches JSON and CSV. */
static void add_origin(GPtrArray *rows, const struct run_gpu *gpu, const struct roofs *roofs)
{
	const char *origin = run_property(gpu, RUN_MEASURED_IN) ? "roofline.csv" : "chip";

	if (roofs->source && strstr(roofs->source, ROOF_FROM_OPTION))
		origin = ROOF_FROM_OPTION;
	if (roofs->source)
		add_row(rows, "Roofs_From", "", term_printf(gpu, "'%s'", origin), NULL);
}

GPtrArray *roofline_rows(const struct scope *scope, const char **note)
{
	const struct run_gpu *gpu = scope->gpu;
	GPtrArray *rows = panel_new_rows();
	struct term which, share;
	struct roofs roofs;

	roofs_find(gpu, &roofs);
	place(scope, &roofs, &which, &share);
	add_row(rows, "ArithmeticIntensity", "FLOP/byte", metric(gpu, "ArithmeticIntensity"),
		"at HBM");
	add_rates(rows, gpu, "FLOPS_Total", "FLOPS_Busy_Total", "GFLOP/s", "packed counts half");
	add_row(rows, "Roof", "", which, "the one above it")->words = roof_words;
	add_row(rows, "Pct_of_Roof", "%", share, "of that roof");
	add_rates(rows, gpu, "HBM_Bandwidth", "HBM_Busy_Bandwidth", "GB/s", "reads and writes");
	add_share(rows, gpu, &roofs.memory[LEVEL_HBM], "GB/s");
	for (enum memory_level i = LEVEL_L2; i < NR_LEVELS; i++)
		if (roofs.memory[i].exists)
			add_level(rows, gpu, &roofs.memory[i]);
	for (enum pipe i = 0; i < NR_PIPES; i++)
		if (roofs.compute[i].exists)
			add_pipe(rows, gpu, &roofs.compute[i]);
	add_origin(rows, gpu, &roofs);
	if (roofs.source)
		*note = frame_printf(gpu->counts, "roofs: %s", roofs.source);
	return rows;
}
