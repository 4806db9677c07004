/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A worker is a child process that runs one GPU's batches. All that can block,
 * crash or go stale is in it: the route, the power state and the ioctl gate.
 */
#ifndef PERFD_WORKER_H
#define PERFD_WORKER_H

#include "ioctl-gate.h"
#include "route.h"

/* Shared with the worker. A byte on the socket hands it over, either way. */
struct exchange {
	union {
		struct amdgpu_perf_request request;
		char request_bytes[sizeof(struct amdgpu_perf_request) +
				   AMDGPU_PERF_MAX_OPS * sizeof(struct amdgpu_perf_op)];
	};
	union {
		struct amdgpu_perf_reply reply;
		char reply_bytes[sizeof(struct amdgpu_perf_reply) +
				 AMDGPU_PERF_MAX_OPS * sizeof(uint64_t)];
	};
	enum gate_lock lock;
	bool clock_is_wrong;
	/* With an error in the reply: what could not be done. The worker then exits. */
	char failed[64];
};

struct task {
	struct device device;
	const struct route *route;
	bool ioctl_gate;
	struct exchange *exchange;
};

static inline struct amdgpu_perf_work exchange_batch(const struct exchange *exchange)
{
	return (struct amdgpu_perf_work){ exchange->request.ops, exchange->request.nr_ops };
}

/*
 * Returns the pid, or a negative errno. The worker exits when *@socket closes, or on SIGTERM,
 * which the module sends before an unbind. It makes itself known to the module on @bridge.
 */
pid_t worker_start(const struct task *task, int bridge, int *socket);

/* For a child of the daemon: closes every descriptor above @last. */
bool close_above(int last);

#endif /* PERFD_WORKER_H */
