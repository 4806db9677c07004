// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * libamdgpu-perf-record.so: the part of "amdgpu-perf record" that is in the application. It
 * holds each dispatch on the GPU while the tool samples the counters before and after it.
 */
#include <stdlib.h>

#include <rocr/tables.h>

#include "agent.h"
#include "kernels.h"
#include "ranges.h"
#include "runtime.h"
#include "tool.h"

/* What ROCr gives a counted queue, and how many it makes for each priority. */
#define COUNTED_SLOTS  16384
#define COUNTED_QUEUES 4

struct runtime rocr;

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
	void (*store_index[2])(const struct hsa_queue *queue, uint64_t value);
	uint64_t (*cas_index[4])(const struct hsa_queue *queue, uint64_t expected, uint64_t value);
	uint64_t (*add_index[4])(const struct hsa_queue *queue, uint64_t value);
	int (*load)(hsa_handle executable, hsa_handle agent, hsa_handle code, const char *options);
	int (*load_for_agent)(hsa_handle executable, hsa_handle agent, hsa_handle reader,
			      const char *options, hsa_handle *code);
	int (*freeze)(hsa_handle executable, const char *options);
	int (*destroy_executable)(hsa_handle executable);
} below;

/* From OnLoad() until OnUnload(), and not in a child of fork(). */
static bool is_active;

/* The runtime reports its cooperative queue as one of its own, but may destroy it at once. */
static __thread unsigned int cooperative_calls;

/* Another tool may turn one call into another, and the queue then passes us twice. */
static __thread bool is_wrapping;

static struct agent *get_agent(hsa_handle handle)
{
	return is_active && !is_wrapping ? agent_get(handle) : NULL;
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
	struct agent *agent = is_active && !cooperative_calls ? agent_get(handle) : NULL;

	(void)data;
	if (agent)
		plain_queue_add(agent, hsa);
}

enum index_change {
	INDEX_STORE,
	INDEX_CAS,
	INDEX_ADD,
};

/* The thread that takes a slot of the ring is the one that launches its packet. */
static uint64_t take_slots(enum index_change change, int order, const struct hsa_queue *hsa,
			   uint64_t expected, uint64_t value)
{
	struct queue *queue = queue_find(hsa);
	struct origin origin;
	uint64_t first, end;
	size_t size = 0;

	if (queue) {
		size = ranges_describe(&origin);
		pthread_mutex_lock(&queue->agent->lock);
	}
	if (change == INDEX_STORE) {
		first = queue ? rocr.load_write_index(hsa) : 0;
		end = value;
		below.store_index[order](hsa, value);
	} else if (change == INDEX_CAS) {
		first = below.cas_index[order](hsa, expected, value);
		end = first == expected ? value : first;
	} else {
		first = below.add_index[order](hsa, value);
		end = first + value;
	}
	if (queue) {
		packets_launched(queue, first, end, &origin, size);
		pthread_mutex_unlock(&queue->agent->lock);
	}
	return first;
}

#define DEFINE_STORE_HOOK(order)                                                      \
	static void hook_store_##order(const struct hsa_queue *queue, uint64_t value) \
	{                                                                             \
		take_slots(INDEX_STORE, order, queue, 0, value);                      \
	}

#define DEFINE_CAS_HOOK(order)                                                             \
	static uint64_t hook_cas_##order(const struct hsa_queue *queue, uint64_t expected, \
					 uint64_t value)                                   \
	{                                                                                  \
		return take_slots(INDEX_CAS, order, queue, expected, value);               \
	}

#define DEFINE_ADD_HOOK(order)                                                          \
	static uint64_t hook_add_##order(const struct hsa_queue *queue, uint64_t value) \
	{                                                                               \
		return take_slots(INDEX_ADD, order, queue, 0, value);                   \
	}

DEFINE_STORE_HOOK(0)
DEFINE_STORE_HOOK(1)
DEFINE_CAS_HOOK(0)
DEFINE_CAS_HOOK(1)
DEFINE_CAS_HOOK(2)
DEFINE_CAS_HOOK(3)
DEFINE_ADD_HOOK(0)
DEFINE_ADD_HOOK(1)
DEFINE_ADD_HOOK(2)
DEFINE_ADD_HOOK(3)

/* By the time the executable is frozen, the application may have freed the image. */
static int loaded(int status, hsa_handle executable)
{
	if (!status && is_active)
		kernels_loaded(executable);
	return status;
}

static int hook_load(hsa_handle executable, hsa_handle agent, hsa_handle code, const char *options)
{
	return loaded(below.load(executable, agent, code, options), executable);
}

static int hook_load_for_agent(hsa_handle executable, hsa_handle agent, hsa_handle reader,
			       const char *options, hsa_handle *code)
{
	return loaded(below.load_for_agent(executable, agent, reader, options, code), executable);
}

static int hook_freeze(hsa_handle executable, const char *options)
{
	int status;

	upload_begin();
	status = below.freeze(executable, options);
	upload_end();
	return status;
}

static int hook_destroy_executable(hsa_handle executable)
{
	kernels_forget(executable);
	return below.destroy_executable(executable);
}

static bool find_functions(struct hsa_api *api)
{
	int (*get_extension)(uint16_t extension, uint16_t major, size_t size, void *table);
	void **core = api->core->entries, **amd = api->amd->entries;

	rocr = (struct runtime){
		.system_info = core[HSA_SYSTEM_GET_INFO],
		.agent_info = core[HSA_AGENT_GET_INFO],
		.load_read_index = core[HSA_QUEUE_LOAD_READ_INDEX],
		.load_write_index = core[HSA_QUEUE_LOAD_WRITE_INDEX],
		.signal_create = core[HSA_SIGNAL_CREATE],
		.signal_destroy = core[HSA_SIGNAL_DESTROY],
		.signal_load = core[HSA_SIGNAL_LOAD],
		.signal_store = core[HSA_SIGNAL_STORE],
		.signal_subtract = core[HSA_SIGNAL_SUBTRACT],
		.wait_any = amd[HSA_AMD_SIGNAL_WAIT_ANY],
		.dispatch_time = amd[HSA_AMD_DISPATCH_TIME],
		.iterate_symbols = core[HSA_ITERATE_SYMBOLS],
		.symbol_info = core[HSA_SYMBOL_GET_INFO],
		.mishandles_full_ring = api->amd->version.major < 2,
	};
	get_extension = core[HSA_GET_EXTENSION];
	return hsa_amd_entry(api->amd, HSA_AMD_QUEUE_INTERCEPT_CREATE) &&
	       hsa_amd_entry(api->amd, HSA_AMD_QUEUE_INTERCEPT_REGISTER) &&
	       hsa_amd_entry(api->amd, HSA_AMD_QUEUE_SET_PRIORITY) &&
	       !rocr.system_info(HSA_SYSTEM_FREQUENCY, &rocr.frequency) && rocr.frequency &&
	       !get_extension(HSA_EXTENSION_LOADER, 1, sizeof(rocr.loader), &rocr.loader) &&
	       rocr.loader.code_info;
}

static void install_hooks(void **core, struct hsa_table *amd)
{
	static void *const stores[] = { hook_store_0, hook_store_1 };
	static void *const swaps[] = { hook_cas_0, hook_cas_1, hook_cas_2, hook_cas_3 };
	static void *const adds[] = { hook_add_0, hook_add_1, hook_add_2, hook_add_3 };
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
	for (int i = 0; i < 2; i++)
		below.store_index[i] = hsa_hook(&core[HSA_QUEUE_STORE_WRITE_INDEX + i], stores[i]);
	for (int i = 0; i < 4; i++) {
		below.cas_index[i] = hsa_hook(&core[HSA_QUEUE_CAS_WRITE_INDEX + i], swaps[i]);
		below.add_index[i] = hsa_hook(&core[HSA_QUEUE_ADD_WRITE_INDEX + i], adds[i]);
	}
	below.load = hsa_hook(&core[HSA_EXECUTABLE_LOAD], hook_load);
	below.load_for_agent = hsa_hook(&core[HSA_EXECUTABLE_LOAD_FOR_AGENT], hook_load_for_agent);
	below.freeze = hsa_hook(&core[HSA_EXECUTABLE_FREEZE], hook_freeze);
	below.destroy_executable = hsa_hook(&core[HSA_EXECUTABLE_DESTROY], hook_destroy_executable);
	if (register_notifier(notify, NULL))
		tool_note(
			"another tool watches ROCr's own queues; their copies may be counted in a row without a mark");
}

static void after_fork(void)
{
	is_active = false;
	agents_after_fork();
	kernels_after_fork();
	tool_after_fork();
}

static void watch_process(void)
{
	pthread_atfork(NULL, NULL, after_fork);
	/* The threads go on to the end: the application's destructors may still wait for the GPU. */
	atexit(agents_flush);
}

EXPORT bool OnLoad(struct hsa_api *api, uint64_t version, uint64_t nr_failed,
		   const char *const *failed)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	(void)version, (void)nr_failed, (void)failed;
	if (is_active || !*(secure_getenv(RECORD_SOCKET) ?: ""))
		return true;
	pthread_once(&once, watch_process);
	if (!tool_connect())
		return true;
	if (!hsa_is_understood(api) || !find_functions(api)) {
		tool_note(
			"this version of ROCr is unknown and was left alone; no dispatch is counted");
		return true;
	}
	is_active = true;
	install_hooks(api->core->entries, api->amd);
	return true;
}

/* The connection to the tool stays, so that the process keeps its number if ROCr starts again. */
EXPORT void OnUnload(void)
{
	if (!is_active)
		return;
	is_active = false;
	agents_stop();
	kernels_forget_all();
}
