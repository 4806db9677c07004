// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* amdgpu-perf list: the chips. */
#include <amdgpu/chips.h>
#include <stdio.h>

#include "builtin.h"

int cmd_list(int argc, char **argv)
{
	const GOptionEntry options[] = { G_OPTION_ENTRY_NULL };

	parse_options(argc, argv, options, NULL, FALSE);
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++)
		printf("%-9s%s\n", chip->name, chip->products);
	return 0;
}
