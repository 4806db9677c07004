// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Finds the peaks of a GPU. Those of each chip are in events/metrics-roofline.xml. */
#include "bind.h"
#include "roofline.h"

/* @work is the metric that the roof bounds, and @column its name in roofline.csv. */
struct roof_kind {
	const char *name;
	const char *label;
	const char *work;
	const char *column;
};

static const struct roof_kind levels[NR_LEVELS] = {
	[LEVEL_HBM] = { "HBM", "HBM", "HBM_Bytes", "HBMBw" },
	[LEVEL_L2] = { "L2", "L2", "L1_L2_Bytes", "L2Bw" },
	[LEVEL_L1] = { "L1", "L1", "L1_Bytes", "L1Bw" },
	[LEVEL_LDS] = { "LDS", "LDS", "LDS_Bytes", "LDSBw" },
};

static const struct roof_kind pipes[NR_PIPES] = {
	[PIPE_VECTOR_FP16] = { "Vector_FP16", "vector FP16", "ValuFlopsF16", "FP16Flops" },
	[PIPE_VECTOR_FP32] = { "Vector_FP32", "vector FP32", "ValuFlopsF32", "FP32Flops" },
	[PIPE_VECTOR_FP64] = { "Vector_FP64", "vector FP64", "ValuFlopsF64", "FP64Flops" },
	[PIPE_MATRIX_FP6_FP4] = { "Matrix_FP6_FP4", "matrix FP6 and FP4", "FLOP_FP6_FP4",
				  "MFMAF4Flops" },
	[PIPE_MATRIX_FP8] = { "Matrix_FP8", "matrix FP8", "FLOP_FP8", "MFMAF8Flops" },
	[PIPE_MATRIX_FP16] = { "Matrix_FP16", "matrix FP16", "MfmaFlopsF16", "MFMAF16Flops" },
	[PIPE_MATRIX_BF16] = { "Matrix_BF16", "matrix BF16", "MfmaFlopsBF16", "MFMABF16Flops" },
	[PIPE_MATRIX_FP32] = { "Matrix_FP32", "matrix FP32", "MfmaFlopsF32", "MFMAF32Flops" },
	[PIPE_MATRIX_FP64] = { "Matrix_FP64", "matrix FP64", "MfmaFlopsF64", "MFMAF64Flops" },
};

#define OWN_CLOCKS   "the chip's peaks at this GPU's highest clocks"
#define USUAL_CLOCKS "the chip's peaks at its usual clocks, as this GPU's are not known"

/* A measured roof this far above all that can be counted took packed instructions. */
#define PACKED_RATIO 1.25

bool chip_has(const struct run_gpu *gpu, const char *name)
{
	struct catalog_match match;

	return gpu->catalog && catalog_lookup(gpu->catalog, name, &match, NULL);
}

/* A metric that is just a number, or NaN. */
static double chip_number(const struct run_gpu *gpu, const char *name)
{
	g_autoptr(Formula) formula = gpu->catalog ? formula_new(gpu->catalog, name, NULL) : NULL;
	g_autoptr(GArray) counters = formula ? run_counters(gpu, formula, NULL) : NULL;
	double number;

	if (!counters || counters->len ||
	    !formula_eval(formula, &(struct formula_gpu){}, 1, &number, NULL))
		return NAN;
	return number;
}

static double positive(double number)
{
	return number > 0 && isfinite(number) ? number : NAN;
}

static void set_peak(const struct run_gpu *gpu, struct roof *roof, double peak, const char *source,
		     const char *setting)
{
	roof->peak = positive(peak);
	roof->source = source;
	if (isnan(roof->peak))
		roof->source = frame_printf(gpu->counts,
					    "the peak of %s is not known; report takes --set %s=N",
					    roof->label, setting);
}

static void find_hbm(const struct run_gpu *gpu, struct roof *roof)
{
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	double peak = scope_number(&(struct scope){ .gpu = gpu, .frame = gpu->counts },
				   "$hbmBandwidth")
			      .number;
	double xccs = chip && chip->xccs == 1 ? 1 : run_number(gpu, "num_xcd");
	double mhz = positive(run_number(gpu, "max_mclk"));
	const char *source = OWN_CLOCKS;

	if (!(peak > 0))
		peak = run_number(gpu, "hbm_bw");
	if (peak > 0 && isnan(mhz))
		source = ROOF_FROM_OPTION;
	if (!(peak > 0) && isnan(mhz)) {
		mhz = chip_number(gpu, "Usual_Memory_Clock");
		source = USUAL_CLOCKS;
	}
	for (size_t i = 0; chip && !(peak > 0) && i < ARRAY_SIZE(chip->models); i++)
		if (chip->models[i].xccs == xccs)
			peak = mhz / 1000 * 32 * chip->models[i].memory_channels;
	set_peak(gpu, roof, peak, source, "hbm_bw");
}

/* A peak that is so much for each clock cycle and each of the GPU's @units. */
static void find_per_cycle(const struct run_gpu *gpu, const struct roofs *roofs, struct roof *roof,
			   const char *units)
{
	g_autofree char *metric = g_strconcat("Peak_", roof->name, NULL);
	double each = chip_number(gpu, metric), count = run_number(gpu, units);
	const struct amdgpu_perf_chip *chip = run_chip(gpu);

	/* rocprofv3 does not write the channels down. */
	if (isnan(count) && !strcmp(units, "total_l2_chan") && chip && chip->l2_channels)
		count = chip->l2_channels * (chip->xccs == 1 ? 1 : run_number(gpu, "num_xcd"));
	roof->exists &= !isnan(each);
	set_peak(gpu, roof, each * count * roofs->ghz,
		 run_number(gpu, "max_sclk") > 0 ? OWN_CLOCKS : USUAL_CLOCKS,
		 isnan(roofs->ghz) ? "max_sclk" : units);
}

static void take_measured(const struct run_gpu *gpu, struct roof *roof, const char *column,
			  bool can_pack)
{
	g_autofree char *property = g_strconcat(column, RUN_MEASURED_PEAK, NULL);
	double peak = positive(run_number(gpu, property));

	if (isnan(peak))
		return;
	roof->needs_packing = can_pack && peak > PACKED_RATIO * roof->peak;
	roof->peak = peak;
	roof->source = run_property(gpu, RUN_MEASURED_IN) ?: ROOF_FROM_OPTION;
}

static void begin(const struct run_gpu *gpu, struct roof *roof, const struct roof_kind *kind)
{
	*roof = (struct roof){ .name = kind->name,
			       .label = kind->label,
			       .work = kind->work,
			       .exists = chip_has(gpu, kind->work) };
}

/* HBM's source, and then each other one with the roofs that it gave. */
static const char *describe_sources(const struct run_gpu *gpu, const struct roofs *roofs)
{
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	g_autoptr(GString) text = g_string_new(NULL);

	for (unsigned int i = 0; i < NR_LEVELS + NR_PIPES; i++) {
		const struct roof *roof = i < NR_LEVELS ? &roofs->memory[i] :
							  &roofs->compute[i - NR_LEVELS];

		if (roof->exists && !isnan(roof->peak))
			g_ptr_array_add(known, (void *)roof);
	}
	while (known->len) {
		const char *source = ((const struct roof *)known->pdata[0])->source;
		const char *lead = text->len ? "; for " : NULL;

		for (unsigned int i = 0; i < known->len;) {
			const struct roof *roof = known->pdata[i];

			if (strcmp(roof->source, source)) {
				i++;
				continue;
			}
			if (lead) {
				g_string_append_printf(text, "%s%s", lead, roof->label);
				lead = ", ";
			}
			g_ptr_array_remove_index(known, i);
		}
		g_string_append_printf(text, "%s%s", lead ? ": " : "", source);
	}
	return text->len ? frame_string(gpu->counts, text->str) : NULL;
}

void roofs_find(const struct run_gpu *gpu, struct roofs *roofs)
{
	double mhz = positive(run_number(gpu, "max_sclk"));

	roofs->ghz = (isnan(mhz) ? chip_number(gpu, "Usual_Clock") : mhz) / 1000;
	for (enum memory_level i = 0; i < NR_LEVELS; i++) {
		struct roof *roof = &roofs->memory[i];

		begin(gpu, roof, &levels[i]);
		if (i == LEVEL_HBM)
			find_hbm(gpu, roof);
		else
			find_per_cycle(gpu, roofs, roof,
				       i == LEVEL_L2 ? "total_l2_chan" : "cu_per_gpu");
		take_measured(gpu, roof, levels[i].column, false);
	}
	for (enum pipe i = 0; i < NR_PIPES; i++) {
		struct roof *roof = &roofs->compute[i];

		begin(gpu, roof, &pipes[i]);
		find_per_cycle(gpu, roofs, roof, "cu_per_gpu");
		take_measured(gpu, roof, pipes[i].column, i < PIPE_VECTOR_FP64);
	}
	roofs->source = describe_sources(gpu, roofs);
}
