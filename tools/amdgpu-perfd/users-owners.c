// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Whether all queues that a look of the census has found on a GPU are one user's. */
#include <users/protocol.h>

#include "client.h"
#include "gpu.h"
#include "users.h"

/* Any process can declare itself a worker, so only root is believed. */
static bool is_of_worker(const struct amdgpu_perf_queue *queue)
{
	const struct client *client = queue->uid ? NULL : client_find(queue->pid);

	return client && client->declared == DECLARED_WORKER;
}

int users_judge(uid_t uid, uint64_t set, uint64_t until_ns, bool is_complete)
{
	bool must_wait = false;

	/* Copy engines count too: some chips' counters see their traffic. */
	for_each_probed_queue(queue) {
		if (queue->uid == uid || queue->flags & AMDGPU_PERF_QUEUE_NONE ||
		    is_of_worker(queue))
			continue;
		/* It can run before the call that creates it returns and tells us its GPU. */
		if (queue->flags & AMDGPU_PERF_QUEUE_COMING)
			must_wait |= queue->begun_ns <= until_ns;
		else if (gpus_with_kfd_id(queue->gpu_id) & set)
			return USERS_OTHER_USER;
	}
	/* Only the probes know who created a queue. */
	for_each_client(client)
		is_complete &= !(client->unlisted & set);
	if (!is_complete)
		return USERS_UNSURE;
	return must_wait ? EAGAIN : 0;
}
