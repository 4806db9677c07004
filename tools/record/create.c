// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Giving the application intercept queues, in each of the ways that it can ask for a queue. */
#include <stdlib.h>

#include <rocr/tables.h>

#include "agent.h"
#include "runtime.h"
#include "tool.h"

/* What ROCr gives a counted queue, and how many it makes for each priority. */
#define COUNTED_SLOTS  16384
#define COUNTED_QUEUES 4

/* What was in the tables before us: the runtime's own, or another tool's. */
static struct {
	hsa_create *create;
	hsa_create *intercept_create;
	int (*intercept_register)(struct hsa_queue *queue, hsa_interceptor *handler, void *data);
	hsa_acquire *acquire;
	int (*release)(struct hsa_queue *queue);
	hsa_create_many *create_many;
	int (*destroy)(struct hsa_queue *queue);
	int (*set_profiling)(struct hsa_queue *queue, int enable);
	int (*set_priority)(struct hsa_queue *queue, uint32_t priority);
	int (*set_cu_mask)(struct hsa_queue *queue, uint32_t bits, const uint32_t *mask);
} below;

/* The runtime reports its cooperative queue as one of its own, but may destroy it at once. */
static __thread unsigned int cooperative_calls;

/* Another tool may turn one call into another, and the queue then passes us twice. */
static __thread bool is_wrapping;

static struct agent *get_agent(hsa_handle handle)
{
	return rocr.is_active && !is_wrapping ? agent_get(handle) : NULL;
}

static void leave_plain(struct agent *agent, const struct hsa_queue *hsa, uint32_t type)
{
	if (type == HSA_QUEUE_COOPERATIVE)
		tool_note("cooperative launches get no rows");
	else
		tool_note("ROCr did not let a queue be intercepted; its dispatches get no rows");
	plain_queue_add(agent, hsa);
}

static int destroy_ours(struct queue *queue)
{
	struct hsa_queue *hsa = queue->hsa;
	int status;

	queue_drain(queue);
	queue_close(queue);
	status = below.destroy(hsa);
	queue_destroyed(queue);
	return status;
}

/*
 * Makes an intercept queue as @wanted, or returns NULL. A cooperative one cannot be made:
 * ROCr shares that queue, and an intercept queue would take it for its own.
 */
static struct queue *create_ours(struct agent *agent, const struct hsa_queue_descriptor *wanted,
				 uint32_t slots, uint32_t group_size)
{
	struct hsa_queue *hsa;
	struct queue *queue;
	int status;

	if (wanted->type == HSA_QUEUE_COOPERATIVE)
		return NULL;
	is_wrapping = true;
	status = below.intercept_create(agent->handle, slots, wanted->type, wanted->callback,
					wanted->data, wanted->private_size, group_size, &hsa);
	is_wrapping = false;
	if (status)
		return NULL;
	queue = queue_new(agent, hsa);
	if (!queue) {
		below.destroy(hsa);
		return NULL;
	}
	if (wanted->cu_mask_bits)
		status = below.set_cu_mask(hsa, wanted->cu_mask_bits, wanted->cu_mask);
	if ((status && status != HSA_CU_MASK_REDUCED) ||
	    (wanted->priority != HSA_PRIORITY_NORMAL &&
	     below.set_priority(hsa, wanted->priority)) ||
	    below.intercept_register(hsa, packets_rewrite, queue)) {
		destroy_ours(queue);
		return NULL;
	}
	below.set_profiling(hsa, true);
	ranges_check_runtimes();
	return queue;
}

static int create(hsa_create *original, hsa_handle handle, uint32_t slots, uint32_t type,
		  void *callback, void *data, uint32_t private_size, uint32_t group_size,
		  struct hsa_queue **hsa)
{
	struct hsa_queue_descriptor wanted = {
		.type = type,
		.priority = HSA_PRIORITY_NORMAL,
		.callback = callback,
		.data = data,
		.private_size = private_size,
	};
	struct agent *agent = hsa ? get_agent(handle) : NULL;
	struct queue *queue = agent ? create_ours(agent, &wanted, slots, group_size) : NULL;
	int status;

	if (queue) {
		*hsa = queue->hsa;
		return HSA_SUCCESS;
	}
	cooperative_calls += type == HSA_QUEUE_COOPERATIVE;
	status = original(handle, slots, type, callback, data, private_size, group_size, hsa);
	cooperative_calls -= type == HSA_QUEUE_COOPERATIVE;
	if (agent && !status)
		leave_plain(agent, *hsa, type);
	return status;
}

#define DEFINE_CREATE_HOOK(name)                                                                \
	static int hook_##name(hsa_handle agent, uint32_t slots, uint32_t type, void *callback, \
			       void *data, uint32_t private_size, uint32_t group_size,          \
			       struct hsa_queue **queue)                                        \
	{                                                                                       \
		return create(below.name, agent, slots, type, callback, data, private_size,     \
			      group_size, queue);                                               \
	}

DEFINE_CREATE_HOOK(create)
DEFINE_CREATE_HOOK(intercept_create)

static int hook_destroy(struct hsa_queue *hsa)
{
	struct queue *queue = queue_find(hsa);

	if (queue)
		return destroy_ours(queue);
	plain_queue_remove(hsa);
	return below.destroy(hsa);
}

/* ROCr checks the descriptors and makes plain queues, which we then replace. */
static int hook_create_many(hsa_handle handle, struct hsa_queue_descriptor *descriptors,
			    uint32_t count)
{
	uint32_t known = hsa_clear_descriptors(descriptors, count);
	struct agent *agent = get_agent(handle);
	bool is_cooperative = false;
	int status;

	for (uint32_t i = 0; i < known; i++)
		is_cooperative |= descriptors[i].engine == HSA_ENGINE_COMPUTE &&
				  descriptors[i].type == HSA_QUEUE_COOPERATIVE;
	cooperative_calls += is_cooperative;
	status = below.create_many(handle, descriptors, count);
	cooperative_calls -= is_cooperative;

	for (struct hsa_queue_descriptor *made = descriptors; agent && made < descriptors + known;
	     made++) {
		struct queue *queue;

		if (made->engine != HSA_ENGINE_COMPUTE || !made->queue)
			continue;
		queue = create_ours(agent, made, made->queue->slots, UINT32_MAX);
		if (queue) {
			below.destroy(made->queue);
			made->queue = queue->hsa;
		} else {
			leave_plain(agent, made->queue, made->type);
		}
	}
	if (agent && !status && known < count)
		tool_note("a queue was made in a way that is too new; its dispatches get no rows");
	return status;
}

/* Once there are enough counted queues of a priority, the one with the fewest users is shared. */
static struct queue *share_counted(struct agent *agent, uint32_t priority)
{
	int limit = atoi(getenv("GPU_MAX_HW_QUEUES") ?: ""), count = 0;
	struct queue *best = NULL;

	pthread_mutex_lock(&agent->lock);
	for (unsigned int i = 0; i < agent->nr_queues; i++) {
		struct queue *queue = agent->queues[i];

		if (!queue->users || queue->priority != priority)
			continue;
		count++;
		if (!best || queue->users < best->users)
			best = queue;
	}
	if (count < (limit > 0 ? limit : COUNTED_QUEUES))
		best = NULL;
	else
		best->users++;
	pthread_mutex_unlock(&agent->lock);
	return best;
}

/* ROCr's own counted queues take no handler. */
static int hook_acquire(hsa_handle handle, uint32_t type, uint32_t priority, void *callback,
			void *data, uint64_t flags, struct hsa_queue **hsa)
{
	struct hsa_queue_descriptor wanted = { .type = type,
					       .priority = priority,
					       .callback = callback,
					       .data = data };
	struct agent *agent = hsa ? get_agent(handle) : NULL;
	bool is_usual = agent && type == HSA_QUEUE_MULTI && !flags;
	struct queue *queue = is_usual ? share_counted(agent, priority) : NULL;
	int status;

	if (is_usual && !queue) {
		queue = create_ours(agent, &wanted, COUNTED_SLOTS, 0);
		if (queue) {
			pthread_mutex_lock(&agent->lock);
			queue->priority = priority;
			queue->users = 1;
			pthread_mutex_unlock(&agent->lock);
		}
	}
	if (queue) {
		*hsa = queue->hsa;
		return HSA_SUCCESS;
	}
	status = below.acquire(handle, type, priority, callback, data, flags, hsa);
	if (agent && !status)
		leave_plain(agent, *hsa, type);
	return status;
}

static int hook_release(struct hsa_queue *hsa)
{
	struct queue *queue = queue_find(hsa);
	unsigned int users = 0;

	if (queue) {
		pthread_mutex_lock(&queue->agent->lock);
		users = queue->users;
		queue->users -= !!users;
		pthread_mutex_unlock(&queue->agent->lock);
	}
	if (users)
		return users == 1 ? destroy_ours(queue) : HSA_SUCCESS;
	plain_queue_remove(hsa);
	return below.release(hsa);
}

/* The runtime's own queues, for copies and fills. They last as long as it does. */
static void notify(const struct hsa_queue *hsa, hsa_handle handle, void *data)
{
	struct agent *agent = rocr.is_active && !cooperative_calls ? agent_get(handle) : NULL;

	(void)data;
	if (agent)
		plain_queue_add(agent, hsa);
}

void hook_queues(void **core, struct hsa_table *amd)
{
	hsa_register *register_notifier = *hsa_amd_entry(amd, HSA_AMD_RUNTIME_QUEUE_REGISTER);

	below.intercept_register = *hsa_amd_entry(amd, HSA_AMD_QUEUE_INTERCEPT_REGISTER);
	below.set_profiling = amd->entries[HSA_AMD_SET_PROFILING];
	below.set_priority = *hsa_amd_entry(amd, HSA_AMD_QUEUE_SET_PRIORITY);
	below.set_cu_mask = amd->entries[HSA_AMD_QUEUE_SET_CU_MASK];

	below.create = hsa_hook(&core[HSA_QUEUE_CREATE], hook_create);
	below.intercept_create = hsa_hook(hsa_amd_entry(amd, HSA_AMD_QUEUE_INTERCEPT_CREATE),
					  hook_intercept_create);
	below.acquire = hsa_hook(hsa_amd_entry(amd, HSA_AMD_COUNTED_QUEUE_ACQUIRE), hook_acquire);
	below.release = hsa_hook(hsa_amd_entry(amd, HSA_AMD_COUNTED_QUEUE_RELEASE), hook_release);
	below.create_many = hsa_hook(hsa_amd_entry(amd, HSA_AMD_QUEUE_CREATE), hook_create_many);
	below.destroy = hsa_hook(&core[HSA_QUEUE_DESTROY], hook_destroy);
	if (register_notifier(notify, NULL))
		tool_note(
			"another tool watches ROCr's own queues; their copies may be counted in a row without a mark");
}
