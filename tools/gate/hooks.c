// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * libamdgpu-perf-gate.so: a tool for ROCr that opens each queue for counting as
 * it is created. It prints nothing, and fails no call of the application's.
 */
#include <kfd/declare.h>
#include <rocr/tables.h>

#include "open.h"

/* What was in the tables before us: the runtime's own, or another tool's. */
static struct {
	hsa_create *create;
	hsa_create *intercept_create;
	hsa_acquire *acquire;
	hsa_create_many *create_many;
} below;

/* The runtime takes one notifier, so a tool that comes after us gets its calls from ours. */
static struct {
	hsa_notifier *notifier;
	void *data;
} above;

/* Another tool may turn one call into another, and the queue then passes us twice. */
static __thread const struct hsa_queue *just_opened;

/*
 * The runtime makes its cooperative queue within the first call that asks for it. A tool that
 * wraps that queue expects it empty, so it is opened only once the call has returned.
 */
static __thread unsigned int cooperative_calls;

static void open_once(hsa_handle agent, const struct hsa_queue *queue, bool shared)
{
	if (queue != just_opened)
		open_queue(agent, queue, shared);
	just_opened = queue;
}

static int open_created(int status, hsa_handle agent, uint32_t type, struct hsa_queue **queue)
{
	cooperative_calls -= type == HSA_QUEUE_COOPERATIVE;
	if (!status && !cooperative_calls)
		open_once(agent, *queue, type == HSA_QUEUE_COOPERATIVE);
	return status;
}

#define DEFINE_CREATE_HOOK(name)                                                                 \
	static int hook_##name(hsa_handle agent, uint32_t slots, uint32_t type, void *callback,  \
			       void *data, uint32_t private_size, uint32_t group_size,           \
			       struct hsa_queue **queue)                                         \
	{                                                                                        \
		just_opened = NULL;                                                              \
		cooperative_calls += type == HSA_QUEUE_COOPERATIVE;                              \
		return open_created(below.name(agent, slots, type, callback, data, private_size, \
					       group_size, queue),                               \
				    agent, type, queue);                                         \
	}

DEFINE_CREATE_HOOK(create)
DEFINE_CREATE_HOOK(intercept_create)

static int hook_acquire(hsa_handle agent, uint32_t type, uint32_t priority, void *callback,
			void *data, uint64_t flags, struct hsa_queue **queue)
{
	int status = below.acquire(agent, type, priority, callback, data, flags, queue);

	if (!status)
		open_queue(agent, *queue, true);
	return status;
}

static int hook_create_many(hsa_handle agent, struct hsa_queue_descriptor *descriptors,
			    uint32_t count)
{
	uint32_t known = hsa_clear_descriptors(descriptors, count);
	int status = below.create_many(agent, descriptors, count);

	for (uint32_t i = 0; i < known; i++) {
		if (descriptors[i].engine == HSA_ENGINE_COMPUTE)
			open_queue(agent, descriptors[i].queue, true);
	}
	if (!status && known < count)
		declare_queues(DECLARED_CLOSED);
	return status;
}

/* The runtime's own queues, for copies, fills and cooperative launches. */
static void notify(const struct hsa_queue *queue, hsa_handle agent, void *data)
{
	(void)data;
	if (!cooperative_calls)
		open_queue(agent, queue, false);
	if (above.notifier)
		above.notifier(queue, agent, above.data);
}

static int hook_register(hsa_notifier *notifier, void *data)
{
	if (above.notifier)
		return HSA_ERROR;
	above.data = data;
	above.notifier = notifier;
	return HSA_SUCCESS;
}

__attribute__((visibility("default"))) bool OnLoad(struct hsa_api *api, uint64_t version,
						   uint64_t nr_failed, const char *const *failed)
{
	hsa_register *register_notifier;
	struct hsa_table *amd;
	void **core;

	(void)version, (void)nr_failed, (void)failed;
	/* Staying silent leaves the queues closed, and the census then says so. */
	if (!hsa_is_understood(api))
		return true;
	core = api->core->entries;
	amd = api->amd;
	if (core[HSA_QUEUE_CREATE] == hook_create)
		return true;

	open_init(&(struct runtime){
		.iterate_agents = core[HSA_ITERATE_AGENTS],
		.agent_info = core[HSA_AGENT_GET_INFO],
		.iterate_pools = amd->entries[HSA_AMD_ITERATE_POOLS],
		.pool_info = amd->entries[HSA_AMD_POOL_GET_INFO],
		.allocate = amd->entries[HSA_AMD_POOL_ALLOCATE],
		.allow_access = *hsa_amd_entry(amd, HSA_AMD_ALLOW_ACCESS),
		.load_write_index = core[HSA_QUEUE_LOAD_WRITE_INDEX],
		.cas_write_index = core[HSA_QUEUE_CAS_WRITE_INDEX],
		.signal_store = core[HSA_SIGNAL_STORE],
	});
	below.create = hsa_hook(&core[HSA_QUEUE_CREATE], hook_create);
	below.intercept_create = hsa_hook(hsa_amd_entry(amd, HSA_AMD_QUEUE_INTERCEPT_CREATE),
					  hook_intercept_create);
	below.acquire = hsa_hook(hsa_amd_entry(amd, HSA_AMD_COUNTED_QUEUE_ACQUIRE), hook_acquire);
	below.create_many = hsa_hook(hsa_amd_entry(amd, HSA_AMD_QUEUE_CREATE), hook_create_many);

	above.notifier = NULL;
	register_notifier = *hsa_amd_entry(amd, HSA_AMD_RUNTIME_QUEUE_REGISTER);
	if (register_notifier(notify, NULL))
		declare_queues(DECLARED_PARTLY_OPEN);
	else
		hsa_hook(hsa_amd_entry(amd, HSA_AMD_RUNTIME_QUEUE_REGISTER), hook_register);
	declare_queues(DECLARED_OPEN);
	return true;
}
