// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The gate library on a stand-in for each shape of ROCr's tables. Positions and
 * packets are spelled out here, apart from the library's own constants.
 */
#include <glib.h>

#include <kfd/declare.h>
#include <rocr/hsa.h>

#define CPU   1
#define MI200 2
#define FIJI  3
#define SLOTS 64

struct layout {
	const char *name;
	unsigned int entries;
	unsigned int shift;
};

struct queue {
	struct hsa_queue public;
	uint64_t written;
	unsigned int doorbells;
	uint32_t ring[SLOTS][16];
};

static struct {
	struct hsa_table *core, *amd;
	struct queue queues[16], *shared;
	unsigned int nr_queues, allocations, notified;
	uint32_t memory[1024];
	hsa_notifier *notifier;
	unsigned int declared;
	bool out_of_memory, is_cooperative_call;
} rocr;

void declare_queues(enum declaration declaration)
{
	rocr.declared |= 1 << declaration;
}

static int visit_agents(hsa_visitor *visitor, void *data)
{
	return visitor(MI200, data) ?: visitor(CPU, data);
}

static int agent_info(hsa_handle agent, int attribute, void *value)
{
	if (attribute == 17)
		*(uint32_t *)value = agent != CPU;
	else
		g_strlcpy(value, agent == FIJI ? "gfx803" : "gfx90a", 64);
	return 0;
}

static int visit_pools(hsa_handle agent, hsa_visitor *visitor, void *data)
{
	g_assert_cmpuint(agent, ==, CPU);
	return visitor(4, data) ?: visitor(3, data);
}

/* A pool's handle is its flags. */
static int pool_info(hsa_handle pool, int attribute, void *value)
{
	*(uint32_t *)value = attribute ? pool : 0;
	return 0;
}

static int allocate(hsa_handle pool, size_t size, uint32_t flags, void **memory)
{
	g_assert_true(pool == 3 && size <= sizeof(rocr.memory));
	if (flags || rocr.out_of_memory)
		return HSA_ERROR;
	rocr.allocations++;
	*memory = rocr.memory;
	return 0;
}

static int allow_access(uint32_t count, const hsa_handle *agents)
{
	return count == 1 && *agents == MI200 ? 0 : HSA_ERROR;
}

static uint64_t load_index(struct queue *queue)
{
	return queue->written;
}

static uint64_t swap_index(struct queue *queue, uint64_t expected, uint64_t value)
{
	return __sync_val_compare_and_swap(&queue->written, expected, value);
}

static void ring_doorbell(hsa_handle signal, int64_t value)
{
	g_assert_cmpint(value, ==, rocr.queues[signal].written - 1);
	rocr.queues[signal].doorbells++;
}

static struct hsa_queue *new_queue(void)
{
	struct queue *queue = &rocr.queues[rocr.nr_queues];

	queue->public = (struct hsa_queue){ 0, 1, queue->ring, rocr.nr_queues++, SLOTS };
	return &queue->public;
}

static int create(hsa_handle agent, uint32_t slots, uint32_t type, void *callback, void *data,
		  uint32_t private_size, uint32_t group_size, struct hsa_queue **queue)
{
	g_assert_true(agent && !callback && !data && private_size == 5 && group_size == 6);
	if (!slots)
		return HSA_ERROR;
	if (type == 2 && !rocr.shared) {
		rocr.shared = (struct queue *)new_queue();
		if (rocr.is_cooperative_call)
			rocr.notifier(&rocr.shared->public, agent, NULL);
		/* A tool that wraps the queue now would wait for ever for its first packet. */
		g_assert_cmpuint(rocr.shared->written, ==, 0);
	}
	*queue = type == 2 ? &rocr.shared->public : new_queue();
	return 0;
}

static int acquire(hsa_handle agent, uint32_t type, uint32_t priority, void *callback, void *data,
		   uint64_t flags, struct hsa_queue **queue)
{
	return create(agent, SLOTS, 2 + type + priority + flags, callback, data, 5, 6, queue);
}

/* It fails the last descriptor. */
static int create_many(hsa_handle agent, uint64_t (*descriptors)[12], uint32_t count)
{
	for (uint32_t i = 0; agent && i < count - 1; i++)
		descriptors[i][4] = (uintptr_t)new_queue();
	return HSA_ERROR;
}

static int register_notifier(hsa_notifier *notifier)
{
	if (rocr.notifier)
		return HSA_ERROR;
	rocr.notifier = notifier;
	return 0;
}

static void other_notifier(const struct hsa_queue *queue, hsa_handle agent, void *data)
{
	rocr.notified += queue && agent == MI200 && data == &rocr;
}

static struct hsa_table *new_table(unsigned int entries)
{
	struct hsa_table *table = g_malloc0(16 + 8 * entries);

	table->version = (struct hsa_table_version){ .major = 1, .size = 16 + 8 * entries };
	return table;
}

static void start_runtime(const struct layout *layout)
{
	void **core, **amd;

	g_free(rocr.core);
	g_free(rocr.amd);
	memset(&rocr, 0, sizeof(rocr));
	rocr.core = new_table(125);
	rocr.amd = new_table(layout->entries);
	core = rocr.core->entries;
	amd = rocr.amd->entries;
	core[5] = visit_agents;
	core[6] = agent_info;
	core[7] = create;
	core[13] = load_index;
	core[17] = swap_index;
	core[42] = ring_doorbell;
	amd[11] = pool_info;
	amd[12] = visit_pools;
	amd[13] = allocate;
	amd[17 + layout->shift] = allow_access;
	amd[35 + layout->shift] = create;
	amd[39 + layout->shift] = register_notifier;
	if (layout->entries > 76)
		amd[76] = acquire;
	if (layout->entries > 86)
		amd[86] = create_many;
}

static void load_gate(void)
{
	struct hsa_api api = { { .major = 3, .size = sizeof(api) }, rocr.core, rocr.amd };

	g_assert_true(OnLoad(&api, 3, 0, NULL));
}

static struct queue *call_create(void *entry, hsa_handle agent, uint32_t type)
{
	struct hsa_queue *queue;

	g_assert_cmpint(((hsa_create *)entry)(agent, SLOTS, type, NULL, NULL, 5, 6, &queue), ==, 0);
	return (struct queue *)queue;
}

static void assert_opened_once(const void *public)
{
	uint64_t address = (uintptr_t)rocr.memory;
	const uint32_t packet[16] = { 0x11500, 0xc0023f00, address, address >> 32, 0x800003, 10 };
	const uint32_t commands[] = { 0xc0017600, 0x20b, 1 };
	const struct queue *queue = public;

	g_assert_cmpuint(queue->written, ==, 1);
	g_assert_cmpuint(queue->doorbells, ==, 1);
	g_assert_cmpmem(queue->ring, sizeof(packet), packet, sizeof(packet));
	g_assert_cmpmem(rocr.memory, sizeof(commands), commands, sizeof(commands));
}

static void check_newer_calls(unsigned int entries)
{
	uint64_t descriptors[3][12] = { { 1 }, { 1 | 1ULL << 32 }, { 1, [4] = 0xbad } };
	struct hsa_queue *queue;

	for (int i = 0; entries > 76 && i < 2; i++) {
		((hsa_acquire *)rocr.amd->entries[76])(MI200, 0, 0, NULL, NULL, 0, &queue);
		assert_opened_once(queue);
	}
	if (entries > 86) {
		g_assert_cmpint(((hsa_create_many *)rocr.amd->entries[86])(MI200,
									   (void *)descriptors, 3),
				==, HSA_ERROR);
		assert_opened_once((void *)descriptors[0][4]);
		/* The second is for a DMA engine. */
		g_assert_cmpuint(((struct queue *)descriptors[1][4])->written, ==, 0);
	}
}

static void test_layout(const void *data)
{
	const struct layout *layout = data;
	struct hsa_queue *own = NULL;
	hsa_register *enrol;

	start_runtime(layout);
	load_gate();
	assert_opened_once(call_create(rocr.core->entries[7], MI200, 0));
	assert_opened_once(call_create(rocr.amd->entries[35 + layout->shift], MI200, 0));
	rocr.is_cooperative_call = true;
	for (int i = 0; i < 2; i++)
		assert_opened_once(call_create(rocr.core->entries[7], MI200, 2));
	rocr.is_cooperative_call = false;
	g_assert_cmpuint(call_create(rocr.core->entries[7], CPU, 0)->written, ==, 0);
	g_assert_cmpint(((hsa_create *)rocr.core->entries[7])(MI200, 0, 0, NULL, NULL, 5, 6, NULL),
			==, HSA_ERROR);
	rocr.shared = NULL;
	check_newer_calls(layout->entries);

	/* A later tool still gets the notifier, and a third is refused as ROCr would. */
	enrol = rocr.amd->entries[39 + layout->shift];
	g_assert_cmpint(enrol(other_notifier, &rocr), ==, 0);
	g_assert_cmpint(enrol(other_notifier, NULL), ==, HSA_ERROR);
	own = new_queue();
	rocr.notifier(own, MI200, NULL);
	assert_opened_once(own);
	g_assert_cmpuint(rocr.notified, ==, 1);

	g_assert_cmpuint(rocr.allocations, ==, 1);
	g_assert_cmphex(rocr.declared, ==, 1 << DECLARED_OPEN);
}

static const struct layout layouts[] = {
	{ "/gate/rocm-5.2", 48, 0 },	    { "/gate/before-insertion", 51, 0 },
	{ "/gate/after-insertion", 55, 2 }, { "/gate/counted-queues", 78, 2 },
	{ "/gate/descriptors", 94, 2 },
};

static int create_intercepted(hsa_handle agent, uint32_t slots, uint32_t type, void *callback,
			      void *data, uint32_t private_size, uint32_t group_size,
			      struct hsa_queue **queue)
{
	return ((hsa_create *)rocr.amd->entries[35])(agent, slots, type, callback, data,
						     private_size, group_size, queue);
}

static void test_after_another_tool(void)
{
	start_runtime(layouts);
	rocr.core->entries[7] = create_intercepted;
	rocr.notifier = other_notifier;
	load_gate();
	assert_opened_once(call_create(rocr.core->entries[7], MI200, 0));
	g_assert_true(rocr.declared & 1 << DECLARED_PARTLY_OPEN);
}

static void test_failures_are_declared(void)
{
	for (hsa_handle agent = MI200; agent <= FIJI; agent++) {
		start_runtime(layouts);
		load_gate();
		rocr.out_of_memory = agent == MI200;
		g_assert_cmpuint(call_create(rocr.core->entries[7], agent, 0)->written, ==, 0);
		g_assert_true(rocr.declared & 1 << DECLARED_CLOSED);
	}
}

static void test_unknown_tables_are_left_alone(void)
{
	for (unsigned int entries = 53; entries <= 55; entries += 2) {
		start_runtime(&(struct layout){ NULL, entries, 2 });
		rocr.amd->version.major = entries == 55 ? 3 : 1;
		load_gate();
		g_assert_true(rocr.core->entries[7] == create && !rocr.notifier && !rocr.declared);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
		g_test_add_data_func(layouts[i].name, &layouts[i], test_layout);
	g_test_add_func("/gate/after-another-tool", test_after_another_tool);
	g_test_add_func("/gate/failures-are-declared", test_failures_are_declared);
	g_test_add_func("/gate/unknown-tables-are-left-alone", test_unknown_tables_are_left_alone);
	return g_test_run();
}
