// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu's module parameters, which hold for every GPU of the machine. */
#include <err.h>
#include "regs.h"

#define RESET_MODE2 3

static bool works_with(const struct chip *chip, u32 mask)
{
	for (unsigned int i = 0; i < MAX_BLOCK_MASKS; i++)
		if (chip->block_masks[i] == mask)
			return true;
	return false;
}

static u32 common_block_mask(const struct gpu *gpus, unsigned int nr_gpus)
{
	const struct chip *first = gpus->chip, *misfit = NULL;

	for (unsigned int i = 0; i < MAX_BLOCK_MASKS && first->block_masks[i]; i++) {
		unsigned int n = 0;

		while (n < nr_gpus && works_with(gpus[n].chip, first->block_masks[i]))
			n++;
		if (n == nr_gpus)
			return first->block_masks[i];
		misfit = gpus[n].chip;
	}
	errx(2, "%s cannot be in this machine: no value of amdgpu's ip_block_mask suits every GPU",
	     misfit ? misfit->name : first->name);
}

/*
 * Clearing the GART table takes seconds at its default size. amdgpu reserves
 * 12 MiB of it for each of up to eight SDMA engines.
 */
static unsigned int gart_mib(const struct gpu *gpus, unsigned int nr_gpus)
{
	unsigned int engines = 0;

	for (unsigned int i = 0; i < nr_gpus; i++)
		while (engines < 8 && gpus[i].chip->sdma[engines])
			engines++;
	return 32 + 12 * engines;
}

static void append_partition_mode(GString *text, const struct gpu *gpus, unsigned int nr_gpus)
{
	const struct gpu *first = NULL;

	for (const struct gpu *gpu = gpus; gpu < gpus + nr_gpus; gpu++) {
		if (gpu->topology.xccs == 1)
			continue;
		first = first ?: gpu;
		if (partition_mode(gpu) != partition_mode(first))
			errx(2, "amdgpu starts all GPUs in one partition mode");
	}
	if (first && partition_mode(first))
		g_string_append_printf(text, " user_partt_mode=%u", partition_mode(first));
}

char *amdgpu_parameters(const struct gpu *gpus, unsigned int nr_gpus)
{
	u32 mask = common_block_mask(gpus, nr_gpus);
	GString *text = g_string_new(NULL);

	/* No display, and few compute rings of the kernel's own, which only cost time. */
	g_string_printf(text, "ip_block_mask=%#x gartsize=%u dc=0 num_kcq=1", mask,
			gart_mib(gpus, nr_gpus));
	/* SDMA writes page tables at once. Each entry that the CPU wrote would be a round trip. */
	g_string_append(text, " vm_update_mode=0");
	/* Without an SMU this reset fails cleanly, where the default would oops. */
	if (mask == BLOCKS_WITHOUT_SMU)
		g_string_append_printf(text, " reset_method=%d", RESET_MODE2);
	append_partition_mode(text, gpus, nr_gpus);
	return g_string_free(text, false);
}
