/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The ROCTx ranges that are open. */
#ifndef RECORD_RANGES_H
#define RECORD_RANGES_H

#include <stddef.h>
#include <stdint.h>

#include "protocol.h"

/* Who launches a packet, and where. */
struct origin {
	uint32_t tid;
	char region[RECORD_MAX_REGION];
};

/* Describes the calling thread. Returns the size of @origin up to the end of its text. */
size_t ranges_describe(struct origin *origin);

/* Finds out whether the runtimes that are loaded launch kernels from threads of their own. */
void ranges_check_runtimes(void);

int roctxRangePushA(const char *name);
int roctxRangePop(void);
uint64_t roctxRangeStartA(const char *name);
void roctxRangeStop(uint64_t id);

#endif /* RECORD_RANGES_H */
