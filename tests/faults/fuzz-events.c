// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The emulator fails the run if one of these events reaches a register that it should not. */
#include <err.h>
#include <stdio.h>

#include "random-events.h"

int main(int argc, char **argv)
{
	struct fuzz_totals totals;

	if (argc != 4)
		errx(2, "usage: test-fuzz-events SEED GPU TRIES");
	totals = fuzz_events(g_rand_new_with_seed(atoi(argv[1])), atoi(argv[2]), atoi(argv[3]),
			     false);
	printf("opened=%u refused=%u\n", totals.opened, totals.refused);
	return 0;
}
