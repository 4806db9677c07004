// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The emulated GPU's barrier-value packets and timestamps, in the cases that HIP leaves out. */
#include <glib.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <util/util.h>

#define QUEUE_PACKETS 64
/* Long enough for the GPU to look at a waiting packet several times. */
#define PAUSE_US      30000
/* ROCr matches the GPU's clock to the host's by readings that a busy host can delay. */
#define SLACK_US      200000

#define check(call) g_assert_cmpint(call, ==, HSA_STATUS_SUCCESS)

static hsa_agent_t cpu, gpu;
static hsa_queue_t *queue;

static const struct wait {
	hsa_signal_condition_t condition;
	hsa_signal_value_t value;
	hsa_signal_value_t mask;
	/* A value of the signal that holds the queue, and one that lets it go on. */
	hsa_signal_value_t holds;
	hsa_signal_value_t releases;
} waits[] = {
	{ HSA_SIGNAL_CONDITION_EQ, 5, -1, 4, 5 },
	{ HSA_SIGNAL_CONDITION_EQ, 5, -1, 5 + (1LL << 32), 5 },
	{ HSA_SIGNAL_CONDITION_EQ, 0x50, 0xf0, 0x60, 0x15f },
	{ HSA_SIGNAL_CONDITION_NE, 5, -1, 5, 4 },
	{ HSA_SIGNAL_CONDITION_NE, 0, 0xf0, 0x10f, 0x10 },
	{ HSA_SIGNAL_CONDITION_LT, 5, -1, 5, 4 },
	{ HSA_SIGNAL_CONDITION_LT, 5, -1, 6, -1 },
	{ HSA_SIGNAL_CONDITION_GTE, 5, -1, 4, 5 },
	{ HSA_SIGNAL_CONDITION_GTE, 5, -1, -1, 6 },
};

static hsa_signal_t new_signal(hsa_signal_value_t value)
{
	hsa_signal_t signal;

	check(hsa_signal_create(value, 0, NULL, &signal));
	return signal;
}

/* In the units of the timestamps that ROCr gives. */
static uint64_t now(void)
{
	uint64_t time;

	check(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &time));
	return time;
}

/* Asserts that @done waits, until @signal gets @value. */
static void release(hsa_signal_t signal, hsa_signal_value_t value, hsa_signal_t done)
{
	g_usleep(PAUSE_US);
	g_assert_cmpint(hsa_signal_load_scacquire(done), ==, 1);
	hsa_signal_store_screlease(signal, value);
	while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
					 HSA_WAIT_STATE_BLOCKED))
		;
}

/* Returns the packet's completion signal. */
static hsa_signal_t run_barrier(const struct wait *wait)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	hsa_amd_barrier_value_packet_t *packet = queue->base_address;
	hsa_signal_t signal = new_signal(wait->holds), done = new_signal(1);

	packet[index % queue->size] = (hsa_amd_barrier_value_packet_t){
		.header.header = HSA_PACKET_TYPE_VENDOR_SPECIFIC,
		.header.AmdFormat = HSA_AMD_PACKET_TYPE_BARRIER_VALUE,
		.signal = signal,
		.value = wait->value,
		.mask = wait->mask,
		.cond = wait->condition,
		.completion_signal = done,
	};
	hsa_signal_store_screlease(queue->doorbell_signal, index);
	release(signal, wait->releases, done);
	return done;
}

static void test_barrier_conditions(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(waits); i++)
		run_barrier(&waits[i]);
}

/* ROCr gives nonsense for a signal that has no timestamps, so this reads amd_signal_t. */
static const uint64_t *raw_timestamps(hsa_signal_t signal)
{
	return (const uint64_t *)signal.handle + 4;
}

static void test_packet_timestamps(void)
{
	const uint64_t ticks_per_us = 100, *stamps = raw_timestamps(run_barrier(waits));

	g_assert_cmpuint(stamps[0] | stamps[1], ==, 0);
	check(hsa_amd_profiling_set_profiler_enabled(queue, true));
	stamps = raw_timestamps(run_barrier(waits));
	g_assert_cmpuint(stamps[0], >, 0);
	g_assert_cmpuint(stamps[1], >, stamps[0] + PAUSE_US / 2 * ticks_per_us);
}

static hsa_status_t find_pool(hsa_amd_memory_pool_t pool, void *found)
{
	hsa_amd_segment_t segment;

	check(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment));
	*(hsa_amd_memory_pool_t *)found = pool;
	return segment == HSA_AMD_SEGMENT_GLOBAL ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static void *allocate(hsa_agent_t owner, size_t size)
{
	hsa_amd_memory_pool_t pool;
	void *memory;

	g_assert_cmpint(hsa_amd_agent_iterate_memory_pools(owner, find_pool, &pool), ==,
			HSA_STATUS_INFO_BREAK);
	check(hsa_amd_memory_pool_allocate(pool, size, 0, &memory));
	check(hsa_amd_agents_allow_access(1, &gpu, NULL, memory));
	return memory;
}

static void test_copy_timestamps(void)
{
	const size_t size = 1 << 20;
	hsa_signal_t ready = new_signal(1), done = new_signal(1);
	hsa_amd_profiling_async_copy_time_t time;
	uint64_t before = now();

	check(hsa_amd_profiling_async_copy_enable(true));
	check(hsa_amd_memory_async_copy(allocate(gpu, size), gpu, allocate(cpu, size), cpu, size, 1,
					&ready, done));
	g_usleep(SLACK_US);
	release(ready, 0, done);
	g_usleep(SLACK_US);
	check(hsa_amd_profiling_get_async_copy_time(done, &time));
	g_assert_cmpuint(time.start, >, before);
	g_assert_cmpuint(time.end, >, time.start);
	g_assert_cmpuint(time.end, <, now());
}

static hsa_status_t find_agents(hsa_agent_t agent, void *unused __maybe_unused)
{
	hsa_device_type_t type;

	check(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	*(type == HSA_DEVICE_TYPE_GPU ? &gpu : &cpu) = agent;
	return HSA_STATUS_SUCCESS;
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	check(hsa_init());
	check(hsa_iterate_agents(find_agents, NULL));
	check(hsa_queue_create(gpu, QUEUE_PACKETS, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0,
			       &queue));
	g_test_add_func("/packets/barrier-conditions", test_barrier_conditions);
	g_test_add_func("/packets/packet-timestamps", test_packet_timestamps);
	g_test_add_func("/packets/copy-timestamps", test_copy_timestamps);
	return g_test_run();
}
