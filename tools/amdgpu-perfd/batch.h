/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The register operations of one request. */
#ifndef PERFD_BATCH_H
#define PERFD_BATCH_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/amdgpu_perf.h>

struct batch {
	const struct amdgpu_perf_op *ops;
	unsigned int nr_ops;
};

/* Whether every operation is on a counter register of a unit that @topology has. */
bool batch_is_allowed(const struct batch *batch, const struct amdgpu_perf_topology *topology);

unsigned int op_words(const struct amdgpu_perf_op *op);
unsigned int batch_words(const struct batch *batch);

bool op_has_register(const struct amdgpu_perf_op *op);

/* The value of GRBM_GFX_INDEX that selects the operation's bank. */
#define BANK_ALL 0xe0000000U
uint32_t op_bank(const struct amdgpu_perf_op *op);

#endif /* PERFD_BATCH_H */
