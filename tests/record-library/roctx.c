// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A stand-in for AMD's ROCTx, whose results differ from those of the record library alone. */
#include <string.h>

#include "ranges.h"

static uint64_t stopped;

int roctxRangePushA(const char *name)
{
	return 100 + strlen(name);
}

/* It gives away what was stopped last. */
int roctxRangePop(void)
{
	return stopped;
}

uint64_t roctxRangeStartA(const char *name)
{
	return 200 + strlen(name);
}

void roctxRangeStop(uint64_t id)
{
	stopped = id;
}
