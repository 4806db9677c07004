// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The properties of a GPU that is present, under Omniperf's names. */
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

/*
 * What all parts of a chip share. A memory channel moves 32 bytes a clock, and
 * two compute units share a scalar cache. 0 is for what parts differ in.
 */
static const struct design {
	const char *chip;
	unsigned int max_waves_per_cu;
	unsigned int simd_per_cu;
	unsigned int wave_size;
	unsigned int lds_banks_per_cu;
	unsigned int num_hbm_channels;
} designs[] = {
	{ .chip = "gfx803", 40, 4, 64, 32, 0 },	  { .chip = "gfx900", 40, 4, 64, 32, 16 },
	{ .chip = "gfx906", 40, 4, 64, 32, 32 },  { .chip = "gfx908", 40, 4, 64, 32, 32 },
	{ .chip = "gfx90a", 32, 4, 64, 32, 32 },  { .chip = "gfx942", 32, 4, 64, 32, 128 },
	{ .chip = "gfx950", 32, 4, 64, 64, 128 }, { .chip = "gfx1030", 32, 2, 32, 32, 0 },
	{ .chip = "gfx1100", 32, 2, 32, 32, 0 },  { .chip = "gfx1201", 32, 2, 32, 32, 0 },
};

static void set_number(struct run_gpu *gpu, const char *name, unsigned int number)
{
	g_autofree char *text = g_strdup_printf("%u", number);

	if (number)
		run_set_property(gpu, name, text);
}

static unsigned int count_live(const struct gpu *gpu, const char *block)
{
	const struct pmu *pmu = gpu_pmu(gpu, block);

	return pmu ? pmu->nr_live : 0;
}

/* Lines such as "1: 1700Mhz *". KFD's figure is no use: without DPM it says 100 MHz. */
static void read_clock(struct run_gpu *to, const struct gpu *gpu, const char *clock)
{
	g_autofree char *path = g_strdup_printf("%s/bus/pci/devices/%s/pp_dpm_%s",
						g_getenv("SYSFS_PATH") ?: "/sys", gpu->pci_address,
						clock);
	g_autofree char *highest = g_strconcat("max_", clock, NULL);
	g_autofree char *current = g_strconcat("cur_", clock, NULL);
	g_autofree char *text = NULL;
	g_auto(GStrv) lines = NULL;
	unsigned int most = 0;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		return;
	lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		const char *colon = strchr(*line, ':');
		unsigned int mhz = colon ? strtoul(colon + 1, NULL, 10) : 0;

		most = MAX(most, mhz);
		if (strchr(*line, '*'))
			set_number(to, current, mhz);
	}
	set_number(to, highest, most);
}

void gpu_read_clocks(const struct gpu *gpu, struct run_gpu *to)
{
	if (gpu->pci_address) {
		read_clock(to, gpu, "sclk");
		read_clock(to, gpu, "mclk");
	}
}

static void set_design(struct run_gpu *to, const struct design *design, unsigned int cus,
		       unsigned int ses)
{
	set_number(to, "simd_per_cu", design->simd_per_cu);
	set_number(to, "pipes_per_gpu", 4);
	set_number(to, "wave_size", design->wave_size);
	set_number(to, "max_waves_per_cu", design->max_waves_per_cu);
	set_number(to, "lds_banks_per_cu", design->lds_banks_per_cu);
	set_number(to, "num_hbm_channels", design->num_hbm_channels);
	if (ses && design->num_hbm_channels >= 32)
		set_number(to, "sqc_per_gpu", (cus + 2 * ses - 1) / (2 * ses) * ses);
}

struct run_gpu *run_add_gpu(struct run *run, const struct gpu *gpu)
{
	struct run_gpu *to = run_gpu_of(run, gpu->number);
	unsigned int cus = count_live(gpu, "TA"), ses = count_live(gpu, "SPI");

	for (unsigned int i = 0; i < gpu->chip->nr_blocks; i++) {
		struct formula_layout *layout = g_new0(struct formula_layout, 1);
		const struct pmu *pmu = &gpu->pmus[i];

		layout->shape = pmu->shape;
		memcpy(layout->live, pmu->live, sizeof(layout->live));
		g_hash_table_insert(to->layouts, (char *)pmu->block->name, layout);
	}

	run_set_property(to, "gpu_arch", gpu->chip->name);
	set_number(to, "cu_per_gpu", cus);
	set_number(to, "se_per_gpu", ses);
	set_number(to, "num_xcd", count_live(gpu, "GRBM"));
	set_number(to, "total_l2_chan", count_live(gpu, "TCC") ?: count_live(gpu, "GL2C"));
	for (size_t i = 0; i < ARRAY_SIZE(designs); i++)
		if (!strcmp(designs[i].chip, gpu->chip->name))
			set_design(to, &designs[i], cus, ses);
	if (gpu->pci_address)
		run_set_property(to, "pci_address", gpu->pci_address);
	gpu_read_clocks(gpu, to);
	return to;
}
