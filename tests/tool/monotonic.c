// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Prints CLOCK_MONOTONIC in nanoseconds, which a shell cannot read. */
#include <inttypes.h>
#include <stdio.h>
#include <util/util.h>

int main(void)
{
	printf("%" PRIu64 "\n", monotonic_ns());
	return 0;
}
