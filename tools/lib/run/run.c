// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs, and what is known of their GPUs. */
#include <math.h>
#include <string.h>
#include <util/demangle.h>

#include "cpu-count.h"

/* Each list is one property: rocprofiler-compute's name, then Omniperf 1's and rocprofv3's. */
static const char *const synonyms[][4] = {
	{ "gpu_arch", "gpu_soc" },
	{ "cu_per_gpu", "numCU", "Cu_Count" },
	{ "se_per_gpu", "numSE", "Num_Shader_Banks" },
	{ "simd_per_cu", "numSIMD" },
	{ "sqc_per_gpu", "numSQC" },
	{ "pipes_per_gpu", "numPipes" },
	{ "total_l2_chan", "L2Banks", "totalL2Banks" },
	{ "lds_banks_per_cu", "LDSBanks" },
	{ "max_waves_per_cu", "maxWavesPerCU" },
	{ "wave_size", "waveSize", "Wave_Front_Size" },
	{ "max_sclk", "sclk", "Max_Engine_Clk_Fcompute" },
	{ "max_mclk", "mclk" },
	{ "hbm_bw", "hbmBW" },
	{ "num_hbm_channels", "num_memory_channels" },
	{ "num_xcd", "Num_Xcc" },
};

static void free_item(void *data)
{
	struct item *item = data;

	formula_free(item->formula);
	g_clear_pointer(&item->repeats, g_array_unref);
	g_free(item);
}

static void free_gpu(void *data)
{
	struct run_gpu *gpu = data;

	g_ptr_array_unref(gpu->properties);
	g_hash_table_unref(gpu->layouts);
	frame_free(gpu->counts);
	frame_free(gpu->intervals);
	frame_free(gpu->repeats);
	frame_free(gpu->extended);
	frame_free(gpu->unattributed);
	g_ptr_array_unref(gpu->asked);
	g_clear_pointer(&gpu->census.processes, g_array_unref);
	frame_free(gpu->recent);
	g_ptr_array_unref(gpu->guesses);
	g_ptr_array_unref(gpu->items);
	g_free(gpu->missed[PERIOD_WHOLE]);
	g_free(gpu->missed[PERIOD_RECENT]);
	g_free(gpu->slurm_jobs);
	g_free(gpu);
}

struct run *run_new(const char *command)
{
	struct run *run = g_new0(struct run, 1);

	run->strings = g_string_chunk_new(1024);
	run->command = run_string(run, command);
	run->counted = g_array_new(false, false, sizeof(struct run_span));
	run->gpus = g_ptr_array_new_with_free_func(free_gpu);
	run->items = g_ptr_array_new();
	run->cpu_counts = g_ptr_array_new_with_free_func(cpu_count_free);
	run->notes = string_list_new();
	run->catalogs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)catalog_free);
	return run;
}

void run_free(struct run *run)
{
	g_string_chunk_free(run->strings);
	g_array_unref(run->counted);
	g_ptr_array_unref(run->gpus);
	g_ptr_array_unref(run->items);
	g_ptr_array_unref(run->cpu_counts);
	g_ptr_array_unref(run->notes);
	g_hash_table_unref(run->catalogs);
	g_free(run);
}

bool run_has_dispatches(const struct run *run)
{
	for_each_item(const struct run_gpu, gpu, run->gpus)
		if (frame_has_dispatches(gpu->counts))
			return true;
	return false;
}

struct run_gpu *run_gpu_of(struct run *run, unsigned int number)
{
	struct run_gpu *gpu;
	unsigned int i;

	for (i = 0; i < run->gpus->len; i++) {
		gpu = run->gpus->pdata[i];
		if (gpu->number == number)
			return gpu;
		if (gpu->number > number)
			break;
	}
	if (run->gpus->len == RUN_MAX_GPUS)
		return NULL;
	gpu = g_new0(struct run_gpu, 1);
	gpu->run = run;
	gpu->number = number;
	gpu->properties = g_ptr_array_new_with_free_func(g_free);
	gpu->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	gpu->counts = frame_new();
	gpu->intervals = frame_new();
	gpu->repeats = frame_new();
	gpu->extended = frame_new();
	gpu->unattributed = frame_new();
	gpu->asked = g_ptr_array_new_with_free_func(g_free);
	gpu->recent = frame_new();
	gpu->items = g_ptr_array_new_with_free_func(free_item);
	gpu->guesses = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_set_size(gpu->guesses, 2 * AMDGPU_PERF_MAX_BLOCKS);
	g_ptr_array_insert(run->gpus, i, gpu);
	return gpu;
}

bool run_job_may_use(const struct run_gpu *gpu)
{
	if (gpu->census.job_use != JOB_USE_UNKNOWN)
		return gpu->census.job_use == JOB_USE_YES;
	for_each_item(const struct run_gpu, other, gpu->run->gpus)
		if (other->census.job_use == JOB_USE_YES)
			return false;
	return true;
}

bool run_filter_takes(const struct run_filter *filter, const char *kernel, uint64_t id)
{
	if (id < filter->first || (filter->end && id >= filter->end))
		return false;
	for (char **part = filter->kernels; part && *part; part++) {
		g_autofree char *demangled = demangle_kernel(*part);

		if (strstr(kernel, *part) || (*demangled && strstr(kernel, demangled)))
			return true;
	}
	return !filter->kernels;
}

static const char *first_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		for (const char *const *synonym = synonyms[i]; *synonym; synonym++)
			if (!g_ascii_strcasecmp(name, *synonym))
				return synonyms[i][0];
	return name;
}

bool run_property_is_number(const char *name)
{
	name = first_name(name);
	for (size_t i = 1; i < ARRAY_SIZE(synonyms); i++)
		if (!strcmp(name, synonyms[i][0]))
			return true;
	return !g_ascii_strcasecmp(name, "cur_sclk") || !g_ascii_strcasecmp(name, "cur_mclk");
}

static struct run_property *find_property(const struct run_gpu *gpu, const char *name)
{
	name = first_name(name);
	for_each_item(struct run_property, property, gpu->properties)
		if (!g_ascii_strcasecmp(property->name, name))
			return property;
	return NULL;
}

void run_set_property(struct run_gpu *gpu, const char *name, const char *text)
{
	struct run_property *property = find_property(gpu, name);

	if (!property) {
		property = g_new0(struct run_property, 1);
		property->name = run_string(gpu->run, first_name(name));
		g_ptr_array_add(gpu->properties, property);
	}
	property->text = run_string(gpu->run, text);
}

const char *run_property(const struct run_gpu *gpu, const char *name)
{
	const struct run_property *property = find_property(gpu, name);

	return property && *property->text ? property->text : NULL;
}

double run_number(const struct run_gpu *gpu, const char *name)
{
	const char *text = run_property(gpu, name);
	double number;
	char *end;

	if (!text)
		return NAN;
	number = g_ascii_strtod(text, &end);
	return *end || !isfinite(number) ? NAN : number;
}

const char *run_formula(const struct run_gpu *gpu, const char *name)
{
	for_each_item(const struct run_property, asked, gpu->asked)
		if (!strcmp(asked->name, name))
			return asked->text;
	return NULL;
}

const struct amdgpu_perf_chip *run_chip(const struct run_gpu *gpu)
{
	const char *name = run_property(gpu, "gpu_arch");

	return name ? catalog_find_chip(name, NULL) : NULL;
}

bool run_load_catalog(struct run_gpu *gpu, char **files, GPtrArray *notes, GError **error)
{
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	GHashTable *catalogs = gpu->run->catalogs;

	if (chip && !g_hash_table_lookup(catalogs, chip))
		g_hash_table_insert(catalogs, (void *)chip,
				    catalog_load(chip, files, notes, error));
	gpu->catalog = g_hash_table_lookup(catalogs, chip);
	return gpu->catalog || !chip;
}

/* A dump says how many units there are, but not which; sums and means need no more. */
static bool spread_units(const struct amdgpu_perf_chip *chip, double xccs, double ses, double cus,
			 struct amdgpu_perf_topology *topology)
{
	unsigned int arrays;

	if (!(xccs >= 1 && xccs <= chip->xccs && ses >= xccs && ses <= xccs * chip->ses &&
	      cus >= ses * chip->sas && cus <= ses * chip->sas * chip->cus) ||
	    fmod(xccs, 1) || fmod(ses, xccs) || fmod(cus, 1))
		return false;
	amdgpu_perf_full_topology(chip, topology);
	memset(topology->cu_mask, 0, sizeof(topology->cu_mask));
	topology->xccs = xccs;
	topology->ses = ses / xccs;
	arrays = ses * chip->sas;
	for (unsigned int cu = 0; cu < cus; cu++) {
		unsigned int se = cu % arrays / chip->sas;

		topology->cu_mask[se / topology->ses][se % topology->ses][cu % chip->sas] |=
			1U << cu / arrays;
	}
	return true;
}

static bool find_topology(const struct run_gpu *gpu, struct amdgpu_perf_topology *topology)
{
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	double channels = run_number(gpu, "total_l2_chan");

	if (!chip ||
	    !spread_units(chip, chip->xccs == 1 ? 1 : run_number(gpu, "num_xcd"),
			  run_number(gpu, "se_per_gpu"), run_number(gpu, "cu_per_gpu"), topology))
		return false;
	channels /= topology->xccs;
	if (channels >= 1 && channels <= chip->l2_channels)
		topology->l2_channels = channels;
	return true;
}

bool run_has_layouts(const struct run_gpu *gpu)
{
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	struct amdgpu_perf_topology topology;

	return (chip && g_hash_table_size(gpu->layouts) == chip->nr_blocks) ||
	       find_topology(gpu, &topology);
}

const struct formula_layout *run_layout(const struct run_gpu *gpu,
					const struct amdgpu_perf_block *block, bool smaller)
{
	const struct amdgpu_perf_chip *chip = catalog_chip(gpu->catalog);
	void **guess = &gpu->guesses->pdata[2 * (block - chip->blocks) + smaller];
	const struct formula_layout *known = *guess ?:
						      g_hash_table_lookup(gpu->layouts, block->name);
	struct amdgpu_perf_topology topology;

	if (known)
		return known;
	if (!find_topology(gpu, &topology)) {
		unsigned int xccs = MAX(chip->xccs - smaller, 1);
		unsigned int ses = xccs * MAX(chip->ses - smaller, 1);

		spread_units(chip, xccs, ses, ses * chip->sas * (chip->cus - smaller), &topology);
	}
	*guess = g_new0(struct formula_layout, 1);
	formula_layout_of(block, &topology, *guess);
	return *guess;
}

static void give_layout(void *gpu, const struct amdgpu_perf_block *block,
			struct formula_layout *layout)
{
	*layout = *run_layout(gpu, block, false);
}

GArray *run_counters(const struct run_gpu *gpu, const struct formula *formula, GError **error)
{
	struct formula_gpu source = { .layout = give_layout, .data = (void *)gpu };

	return formula_counters(formula, &source, error);
}
