/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The way to a GPU's registers. A build of the driver has one kind of transport. */
#ifndef AMDGPU_PERF_TRANSPORT_H
#define AMDGPU_PERF_TRANSPORT_H

#include "ops.h"

struct amdgpu_perf_gpu;
struct amdgpu_perf_transport;
struct pci_dev;

/* How long a transport may take to answer, and to answer first when it must set the GPU up. */
#define AMDGPU_PERF_TIMEOUT	  (5 * HZ)
#define AMDGPU_PERF_SETUP_TIMEOUT (20 * HZ)

/**
 * struct amdgpu_perf_transport_ops - what a transport does; only a GPU's worker calls these
 * @hold: Makes the GPU ready to count, or sees that it still is. With @gated, an event needs
 *	the applications' queues open. The work may be put off until the next @run.
 * @run: Runs a batch, and stores the words that it yields. It must fail if the GPU has not
 *	been ready all the time since @hold. After any failure comes @hold or @release.
 * @release: Runs a last batch, which yields nothing, and lets the GPU go even if that fails.
 * @census: Optional. Gives the totals as of the last @run. Returns whether no process had a
 *	compute queue then, so that no other profiler can be at work.
 *
 * They sleep, but not without limit. Errors reach the user: -EBUSY stands for another profiler,
 * -ETIMEDOUT for no answer, -ENODEV for a GPU that is gone, and -EIO for anything else.
 */
struct amdgpu_perf_transport_ops {
	int (*hold)(struct amdgpu_perf_transport *transport, bool gated);
	int (*run)(struct amdgpu_perf_transport *transport, const struct amdgpu_perf_work *work,
		   u32 *words);
	int (*release)(struct amdgpu_perf_transport *transport,
		       const struct amdgpu_perf_work *last);
	bool (*census)(struct amdgpu_perf_transport *transport, struct amdgpu_perf_census *totals);
};

struct amdgpu_perf_transport {
	const struct amdgpu_perf_transport_ops *ops;
};

/* Without a census a queue may have been closed at any time, so its work may be missing. */
static inline bool amdgpu_perf_take_census(struct amdgpu_perf_transport *transport, u64 now,
					   struct amdgpu_perf_census *totals)
{
	if (transport->ops->census)
		return transport->ops->census(transport, totals);
	*totals = (struct amdgpu_perf_census){ .closed_ns = now };
	return false;
}

/* What the driver offers a transport. */
struct amdgpu_perf_gpu *amdgpu_perf_gpu_attach(struct pci_dev *pdev, const char *chip,
					       const struct amdgpu_perf_topology *topology,
					       struct amdgpu_perf_transport *transport);
void amdgpu_perf_gpu_detach(struct amdgpu_perf_gpu *gpu);
unsigned int amdgpu_perf_gpu_number(const struct amdgpu_perf_gpu *gpu);

/* What each kind of transport defines. The last gives the log its words for an error. */
int amdgpu_perf_transport_init(void);
void amdgpu_perf_transport_exit(void);
const char *amdgpu_perf_transport_explain(int error);

#endif /* AMDGPU_PERF_TRANSPORT_H */
