/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The register operations of one request. */
#ifndef PERFD_BATCH_H
#define PERFD_BATCH_H

#include <stdbool.h>
#include <stdint.h>

#include <amdgpu/stock/bridge.h>

/* Whether every operation is on a counter register of a unit that @topology has. */
bool batch_is_allowed(const struct amdgpu_perf_work *batch,
		      const struct amdgpu_perf_topology *topology);

#endif /* PERFD_BATCH_H */
