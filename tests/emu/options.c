// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Turns "CHIP[:OPTION]..." into a chip and a topology. */
#include <err.h>
#include "gpu.h"

static const struct chip *find_chip(const char *name)
{
	g_autoptr(GString) known = g_string_new(NULL);

	for (const struct chip *chip = chips; chip->name; chip++) {
		if (!g_strcmp0(chip->name, name))
			return chip;
		g_string_append_printf(known, " %s", chip->name);
	}
	errx(2, "unknown chip '%s'; there are:%s", name ?: "", known->str);
}

/* Fuses off CUs in the middle of their arrays, and other ones in each XCC. */
static void harvest(struct topology *topology, unsigned int xcc, unsigned int live)
{
	unsigned int arrays = topology->ses * topology->sas;

	for (unsigned int i = 0; i < arrays; i++)
		topology->cu_mask[xcc][i / topology->sas][i % topology->sas] =
			BIT(topology->cus) - 1;
	for (unsigned int i = 0; i < arrays * topology->cus - live; i++) {
		unsigned int array = (i + xcc) % arrays;
		unsigned int cu = 1 + (2 + 5 * i + 3 * xcc) % (topology->cus - 2);

		topology->cu_mask[xcc][array / topology->sas][array % topology->sas] &= ~BIT(cu);
	}
}

void gpu_configure(struct gpu *gpu, const char *description)
{
	g_auto(GStrv) words = g_strsplit(description, ":", -1);

	gpu->chip = find_chip(words[0]);
	gpu->topology = gpu->chip->shape;
	gpu->partition_xccs = gpu->topology.xccs;
	for (unsigned int xcc = 0; xcc < gpu->topology.xccs; xcc++)
		harvest(&gpu->topology, xcc, gpu->chip->live_cus);
	if (words[1])
		errx(2, "%s: unknown option '%s'", words[0], words[1]);
}
