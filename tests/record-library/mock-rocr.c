// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Positions and packets are spelled out here, apart from the library's own constants. */
#include <stdio.h>
#include <string.h>

#include "mock.h"

#define INVALID		       1
#define LOAD_DELTA(executable) ((executable)->base - 0x1000)

GMutex mock_lock;
GCond mock_changed;
struct mock_rocr mock_rocr;

static struct mock_queue *cooperative;
static __thread struct mock_queue *ringing;
static __thread unsigned int nr_writes;

/* Its clock is an hour ahead. */
uint64_t mock_ticks(void)
{
	return (g_get_monotonic_time() + 3600LL * G_USEC_PER_SEC) * 1000 / NS_PER_TICK;
}

static int system_info(int attribute, uint64_t *value)
{
	*value = attribute == 2 ? mock_ticks() : 1000000000 / NS_PER_TICK;
	return 0;
}

static int agent_info(hsa_handle agent, int attribute, void *value)
{
	if (!attribute)
		g_strlcpy(value, "gfx90a", 64);
	else
		*(uint32_t *)value = attribute == 17	 ? agent != CPU :
				     attribute == 0xa006 ? agent << 8 :
							   7;
	return 0;
}

/* Returns whether it has ended. A kernel takes two turns, so that other queues get in between. */
static bool run_packet(struct mock_queue *queue, const struct packet *packet, bool *has_moved)
{
	const struct signal *dependency = (void *)packet->words[0];
	uint64_t ticks = 1;

	if ((packet->header & 0xff) == 3 && dependency && dependency->value)
		return false;
	if ((packet->header & 0xff) == 2) {
		if (queue->is_running && packet->awaited && packet->awaited->value)
			return false;
		*has_moved = true;
		mock_rocr.work += packet->grid[0];
		queue->is_running = !queue->is_running;
		if (queue->is_running)
			return false;
		g_assert_cmpuint(packet->serial, ==, queue->nr_kernels);
		queue->nr_kernels++;
		queue->last_header = packet->header;
		ticks = packet->grid[0];
	}
	if (packet->signal && queue->is_profiling) {
		packet->signal->end = mock_ticks();
		packet->signal->start = packet->signal->end - ticks;
	}
	if (packet->signal)
		packet->signal->value--;
	queue->nr_packets++;
	*has_moved = true;
	return true;
}

static struct packet *slot(struct mock_queue *queue, uint64_t index)
{
	return (struct packet *)queue->public.ring + index % queue->public.slots;
}

static bool is_ready(struct mock_queue *queue, uint64_t index)
{
	return index < __atomic_load_n(&queue->written, __ATOMIC_ACQUIRE) &&
	       index < queue->read + queue->public.slots &&
	       (__atomic_load_n(&slot(queue, index)->header, __ATOMIC_ACQUIRE) & 0xff) != INVALID;
}

static void consume(struct mock_queue *queue, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++)
		slot(queue, queue->read + i)->header = INVALID;
	__atomic_store_n(&queue->read, queue->read + count, __ATOMIC_RELEASE);
}

static void *run_gpu(void *unused)
{
	g_mutex_lock(&mock_lock);
	for (;;) {
		bool has_moved = false;

		for (unsigned int i = 0; i < mock_rocr.queues->len; i++) {
			struct mock_queue *queue = mock_rocr.queues->pdata[i];
			struct packet *first = g_queue_peek_head(&queue->rewritten);

			if (first && run_packet(queue, first, &has_moved))
				g_free(g_queue_pop_head(&queue->rewritten));
			if (!queue->is_intercepted && is_ready(queue, queue->read) &&
			    run_packet(queue, slot(queue, queue->read), &has_moved))
				consume(queue, 1);
		}
		if (has_moved)
			g_cond_broadcast(&mock_changed);
		else
			g_cond_wait(&mock_changed, &mock_lock);
	}
	return unused;
}

static bool has_overflowed(struct mock_queue *queue)
{
	bool is_full;

	g_mutex_lock(&mock_lock);
	is_full = queue->rewritten.length > queue->public.slots;
	g_mutex_unlock(&mock_lock);
	return is_full;
}

static void write_packets(const void *packets, uint64_t count)
{
	/* In either case, some version of ROCr would lose the order of the packets. */
	g_assert_cmpuint(nr_writes++, ==, 0);
	g_assert_false(has_overflowed(ringing));

	g_mutex_lock(&mock_lock);
	for (uint64_t i = 0; i < count; i++) {
		struct packet *copy = g_new(struct packet, 1);

		*copy = ((const struct packet *)packets)[i];
		g_queue_push_tail(&ringing->rewritten, copy);
	}
	ringing->wants_retry |= ringing->rewritten.length > ringing->public.slots;
	g_cond_broadcast(&mock_changed);
	g_mutex_unlock(&mock_lock);
}

static void ring_doorbell(struct mock_queue *queue)
{
	g_autofree struct packet *batch = g_new(struct packet, queue->public.slots);
	uint64_t end;

	g_mutex_lock(&queue->lock);
	ringing = queue;
	end = __atomic_load_n(&queue->written, __ATOMIC_ACQUIRE);
	for (bool stops = has_overflowed(queue); !stops && queue->read < end;) {
		uint64_t count = 0;

		for (;
		     (!count || mock_rocr.version.batches) && is_ready(queue, queue->read + count);
		     count++)
			batch[count] = *slot(queue, queue->read + count);
		if (!count)
			break;
		nr_writes = 0;
		queue->handler(batch, count, queue->read, queue->data, write_packets);
		CHANGE(consume(queue, count));
		stops = mock_rocr.version.major > 1 && has_overflowed(queue);
	}
	g_mutex_unlock(&queue->lock);
}

static struct mock_queue *take_retry(void)
{
	for (unsigned int i = 0; i < mock_rocr.queues->len; i++) {
		struct mock_queue *queue = mock_rocr.queues->pdata[i];

		if (queue->wants_retry && !queue->rewritten.length) {
			queue->wants_retry = false;
			queue->is_retrying = true;
			return queue;
		}
	}
	return NULL;
}

/* ROCr's own thread takes up a queue again once its real ring has room. */
static void *run_retries(void *unused)
{
	for (struct mock_queue *queue;;) {
		WAIT_UNTIL((queue = take_retry()));
		ring_doorbell(queue);
		CHANGE(queue->is_retrying = false);
	}
	return unused;
}

struct mock_queue *mock_plain_queue(uint32_t slots)
{
	struct mock_queue *queue = g_new0(struct mock_queue, 1);

	queue->public = (struct hsa_queue){ 0, 1, g_new(struct packet, slots),
					    (uintptr_t)&queue->doorbell, slots };
	queue->doorbell.doorbell_of = queue;
	queue->priority = 1;
	for (uint32_t i = 0; i < slots; i++)
		slot(queue, i)->header = INVALID;
	CHANGE(g_ptr_array_add(mock_rocr.queues, queue));
	return queue;
}

static int create(hsa_handle agent, uint32_t slots, uint32_t type, void *callback, void *data,
		  uint32_t private_size, uint32_t group_size, struct mock_queue **queue)
{
	(void)callback, (void)data, (void)private_size, (void)group_size;
	if (!slots)
		return HSA_ERROR;
	if (type == 2 && !cooperative) {
		cooperative = mock_plain_queue(slots);
		mock_rocr.notifier(&cooperative->public, agent, NULL);
	}
	*queue = type == 2 ? cooperative : mock_plain_queue(slots);
	return 0;
}

static int create_intercepted(hsa_handle agent, uint32_t slots, uint32_t type, void *callback,
			      void *data, uint32_t private_size, uint32_t group_size,
			      struct mock_queue **queue)
{
	g_assert_cmpuint(type, !=, 2);
	if (mock_rocr.refuses_intercept ||
	    create(agent, slots, type, callback, data, private_size, group_size, queue))
		return HSA_ERROR;
	CHANGE((*queue)->is_intercepted = true);
	return 0;
}

/* Each descriptor is 12 words. */
static int create_many(hsa_handle agent, uint64_t (*descriptors)[12], uint32_t count)
{
	for (uint32_t i = 0; agent && i < count; i++)
		descriptors[i][4] = (uintptr_t)mock_plain_queue((uint32_t)descriptors[i][1] / 64);
	return 0;
}

static int refuse(void)
{
	return HSA_ERROR;
}

static int destroy(struct mock_queue *queue)
{
	CHANGE(g_assert_true(g_ptr_array_remove(mock_rocr.queues, queue)));
	WAIT_UNTIL(!queue->is_retrying);
	g_free(queue->public.ring);
	memset(queue, 0xff, sizeof(*queue));
	return 0;
}

static int register_handler(struct mock_queue *queue, hsa_interceptor *handler, void *data)
{
	queue->handler = handler;
	queue->data = data;
	return 0;
}

static int register_notifier(hsa_notifier *notifier)
{
	mock_rocr.notifier = notifier;
	return 0;
}

static int set_profiling(struct mock_queue *queue, int enable)
{
	queue->is_profiling = enable;
	return 0;
}

static int set_priority(struct mock_queue *queue, uint32_t priority)
{
	queue->priority = priority;
	return 0;
}

static int set_cu_mask(struct mock_queue *queue, uint32_t bits, const uint32_t *mask)
{
	g_assert_cmpuint(bits, ==, 32);
	queue->cu_mask = *mask;
	return 0;
}

static uint64_t load_read_index(struct mock_queue *queue)
{
	return __atomic_load_n(&queue->read, __ATOMIC_ACQUIRE);
}

static uint64_t load_write_index(struct mock_queue *queue)
{
	return __atomic_load_n(&queue->written, __ATOMIC_ACQUIRE);
}

static void store_write_index(struct mock_queue *queue, uint64_t value)
{
	__atomic_store_n(&queue->written, value, __ATOMIC_RELEASE);
}

static uint64_t swap_write_index(struct mock_queue *queue, uint64_t expected, uint64_t value)
{
	return __sync_val_compare_and_swap(&queue->written, expected, value);
}

static uint64_t add_write_index(struct mock_queue *queue, uint64_t value)
{
	return __sync_fetch_and_add(&queue->written, value);
}

static int signal_create(int64_t value, uint32_t nr_consumers, const hsa_handle *consumers,
			 struct signal **signal)
{
	*signal = g_new0(struct signal, 1);
	(*signal)->value = value;
	(*signal)->interrupts = !nr_consumers || *consumers == CPU;
	CHANGE(mock_rocr.signals_created++);
	return 0;
}

static int signal_destroy(struct signal *signal)
{
	g_free(signal);
	CHANGE(mock_rocr.signals_destroyed++);
	return 0;
}

static int64_t signal_load(struct signal *signal)
{
	int64_t value;

	g_mutex_lock(&mock_lock);
	value = signal->value;
	g_mutex_unlock(&mock_lock);
	return value;
}

static void signal_store(struct signal *signal, int64_t value)
{
	if (signal->doorbell_of && signal->doorbell_of->is_intercepted)
		ring_doorbell(signal->doorbell_of);
	else
		CHANGE(signal->value = value);
}

static void signal_subtract(struct signal *signal, int64_t value)
{
	CHANGE(signal->value -= value);
}

static bool any_differs(uint32_t count, struct signal **signals, const int64_t *values)
{
	for (uint32_t i = 0; i < count && !mock_rocr.loses_interrupts; i++) {
		if (signals[i]->value != values[i])
			return true;
	}
	return false;
}

/* It has no timeout, so that a lost wake-up hangs the test. */
static uint32_t wait_any(uint32_t count, struct signal **signals, const int *conditions,
			 const int64_t *values, uint64_t timeout, int state)
{
	/* Otherwise ROCr would spin. */
	g_assert_true(timeout && !state);
	for (uint32_t i = 0; i < count; i++)
		g_assert_true(signals[i]->interrupts && conditions[i] == 1);
	WAIT_UNTIL(any_differs(count, signals, values));
	return 0;
}

static int dispatch_time(hsa_handle agent, struct signal *signal, uint64_t *times)
{
	times[0] = signal->start;
	times[1] = signal->end;
	return agent == GPU ? 0 : HSA_ERROR;
}

static int load(struct executable *executable)
{
	g_ptr_array_add(mock_rocr.executables, executable);
	return 0;
}

/* It stands for the kernel that uploads the code. */
static int freeze(void)
{
	for (int i = 0; i < 2; i++) {
		CHANGE(mock_rocr.work++);
		g_usleep(20000);
	}
	return 0;
}

static int unload(struct executable *executable)
{
	g_assert_true(g_ptr_array_remove(mock_rocr.executables, executable));
	return 0;
}

static int find_executable(uint64_t address, struct executable **found)
{
	for (unsigned int i = 0; i < mock_rocr.executables->len; i++) {
		*found = mock_rocr.executables->pdata[i];
		if (address - (*found)->base < (*found)->nr_kernels * KERNEL_STRIDE)
			return 0;
	}
	return HSA_ERROR;
}

/* The handle of a symbol is its address. */
static int visit_symbols(struct executable *executable, hsa_member_visitor *visitor, void *data)
{
	for (unsigned int i = 0; i < executable->nr_kernels; i++) {
		mock_rocr.symbols_listed++;
		visitor((uintptr_t)executable, executable->base + i * KERNEL_STRIDE, data);
	}
	return 0;
}

static int symbol_info(hsa_handle symbol, int attribute, void *value)
{
	struct executable *executable = NULL;
	char name[64];
	uint32_t length;

	g_assert_cmpint(find_executable(symbol, &executable), ==, 0);
	length = sprintf(name, "%s%d.kd", executable->prefix,
			 (int)(symbol - executable->base) / KERNEL_STRIDE);
	if (attribute == 22)
		*(uint64_t *)value = symbol;
	else if (attribute == 2)
		memcpy(value, name, length);
	else
		*(uint32_t *)value = attribute == 1 ? length : 1;
	return 0;
}

/* The code of each kernel follows its descriptor, whose first word is its address. */
static int host_address(uint64_t address, const void **host)
{
	static uint64_t descriptor[8] = { [2] = 64 };

	descriptor[0] = address;
	*host = descriptor;
	return 0;
}

static int visit_code(hsa_handle executable, hsa_member_visitor *visitor, void *data)
{
	return visitor(executable, executable, data);
}

static int code_info(struct executable *code, int attribute, void *value)
{
	const char *uri = code->uri ?: "memory://1#offset=0x10&size=5";

	if (attribute == 5)
		*(const char **)value = code->image;
	else if (attribute == 6)
		*(uint64_t *)value = strlen(code->image);
	else if (attribute == 8 || attribute == 9)
		*(uint64_t *)value = attribute == 8 ? LOAD_DELTA(code) : code->base;
	else if (attribute == 10)
		*(uint64_t *)value = code->nr_kernels * KERNEL_STRIDE;
	else if (attribute == 11)
		*(uint32_t *)value = strlen(uri);
	else
		memcpy(value, uri, strlen(uri));
	return 0;
}

static int get_extension(uint16_t extension, uint16_t major, size_t size, void *table)
{
	void *functions[] = { host_address, NULL, find_executable, visit_code, code_info };

	g_assert_true(extension == 0x201 && major == 1 && size == sizeof(functions));
	memcpy(table, functions, size);
	return 0;
}

static struct hsa_table *new_table(unsigned int major, unsigned int entries)
{
	struct hsa_table *table = g_malloc0(16 + 8 * entries);

	table->version = (struct hsa_table_version){ .major = major, .size = 16 + 8 * entries };
	return table;
}

static void **amd_place(unsigned int index)
{
	return &mock_rocr.amd
			->entries[index > 16 && mock_rocr.version.entries < 55 ? index - 2 : index];
}

void *mock_amd_entry(unsigned int index)
{
	return *amd_place(index);
}

static void fill_core(void **core)
{
	core[2] = system_info;
	core[6] = agent_info;
	core[7] = create;
	core[9] = destroy;
	core[11] = load_read_index;
	core[13] = load_write_index;
	for (int i = 15; i <= 24; i++)
		core[i] = i <= 16 ? (void *)store_write_index :
			  i <= 20 ? (void *)swap_write_index :
				    (void *)add_write_index;
	core[37] = signal_create;
	core[38] = signal_destroy;
	core[40] = signal_load;
	core[42] = signal_store;
	core[68] = signal_subtract;
	core[84] = unload;
	core[85] = load;
	core[86] = freeze;
	core[93] = symbol_info;
	core[94] = visit_symbols;
	core[98] = get_extension;
	core[120] = load;
}

static void fill_amd(void)
{
	*amd_place(2) = set_profiling;
	*amd_place(4) = dispatch_time;
	*amd_place(9) = wait_any;
	*amd_place(10) = set_cu_mask;
	*amd_place(37) = create_intercepted;
	*amd_place(38) = register_handler;
	*amd_place(39) = set_priority;
	*amd_place(41) = register_notifier;
	if (mock_rocr.version.entries > 86) {
		*amd_place(76) = refuse;
		*amd_place(77) = refuse;
		*amd_place(86) = create_many;
	}
}

void mock_rocr_start(const struct version *version)
{
	struct hsa_api api = { { .major = 3, .size = sizeof(api) },
			       new_table(1, 125),
			       new_table(version->major, version->entries) };

	CHANGE(mock_rocr.version = *version);
	mock_rocr.core = api.core->entries;
	mock_rocr.amd = api.amd;
	mock_rocr.executables = g_ptr_array_new();
	fill_core(mock_rocr.core);
	fill_amd();
	if (!mock_rocr.queues) {
		mock_rocr.queues = g_ptr_array_new();
		g_thread_new("gpu", run_gpu, NULL);
		g_thread_new("retries", run_retries, NULL);
	}
	g_assert_true(OnLoad(&api, 3, 0, NULL));
}
