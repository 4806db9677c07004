// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* test-sync GPU: waits for a new sample, and fails if the GPU gives none. */
#include "events.h"

int main(int argc, char **argv)
{
	return argc != 2 || pmu_sync(atoi(argv[1]));
}
