// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <kfd/declare.h>
#include <kfd/packets.h>

#include "open.h"

#define MAX_AGENTS    256
#define COMMANDS_SIZE 4096

static struct runtime hsa;

/* The commands that open a queue, where one agent can read them. No lock: fork() may come. */
static struct buffer {
	hsa_handle agent;
	uint32_t *commands;
} buffers[MAX_AGENTS];

void open_init(const struct runtime *runtime)
{
	hsa = *runtime;
	memset(buffers, 0, sizeof(buffers));
}

static bool is_device(hsa_handle agent, uint32_t wanted)
{
	uint32_t device;

	return !hsa.agent_info(agent, HSA_AGENT_DEVICE, &device) && device == wanted;
}

static int try_pool(hsa_handle pool, void *memory)
{
	uint32_t segment, flags;

	if (hsa.pool_info(pool, HSA_POOL_SEGMENT, &segment) || segment != HSA_SEGMENT_GLOBAL ||
	    hsa.pool_info(pool, HSA_POOL_FLAGS, &flags) || !(flags & HSA_POOL_KERNARG))
		return HSA_SUCCESS;
	/* Where the runtime refuses the flag, all its memory is executable. */
	if (hsa.allocate(pool, COMMANDS_SIZE, HSA_ALLOCATE_EXECUTABLE, memory) &&
	    hsa.allocate(pool, COMMANDS_SIZE, 0, memory))
		return HSA_SUCCESS;
	return HSA_BREAK;
}

static int try_agent(hsa_handle agent, void *memory)
{
	if (!is_device(agent, HSA_DEVICE_CPU))
		return HSA_SUCCESS;
	return hsa.iterate_pools(agent, try_pool, memory);
}

static uint32_t *make_commands(hsa_handle agent)
{
	char name[HSA_AGENT_NAME_SIZE] = "";
	void *memory = NULL;

	/* Before gfx9, the packet is unknown and would stop the queue. */
	hsa.agent_info(agent, HSA_AGENT_NAME, name);
	if (strncmp(name, "gfx9", 4) && strncmp(name, "gfx1", 4))
		return NULL;
	if (hsa.iterate_agents(try_agent, &memory) != HSA_BREAK ||
	    hsa.allow_access(1, &agent, NULL, memory))
		return NULL;
	pm4_open_queue(memory);
	return memory;
}

/* Threads that race for an agent's first queue each make a page, and one is kept. */
static const uint32_t *commands_for(hsa_handle agent)
{
	for (struct buffer *buffer = buffers; buffer < buffers + MAX_AGENTS; buffer++) {
		hsa_handle owner = 0;
		uint32_t *commands;

		if (!__atomic_compare_exchange_n(&buffer->agent, &owner, agent, false,
						 __ATOMIC_RELAXED, __ATOMIC_RELAXED) &&
		    owner != agent)
			continue;
		commands = __atomic_load_n(&buffer->commands, __ATOMIC_ACQUIRE);
		if (!commands) {
			commands = make_commands(agent);
			__atomic_store_n(&buffer->commands, commands, __ATOMIC_RELEASE);
		}
		return commands;
	}
	return NULL;
}

void open_queue(hsa_handle agent, const struct hsa_queue *queue, bool shared)
{
	const uint32_t *commands;
	struct aql_packet packet;
	uint64_t index;

	if (!queue || !is_device(agent, HSA_DEVICE_GPU))
		return;
	index = hsa.load_write_index(queue);
	if (shared && index)
		return;

	/* Another tool may have put a few packets on a new queue, but nobody adds more yet. */
	commands = commands_for(agent);
	if (!commands || index >= queue->slots) {
		declare_queues(DECLARED_CLOSED);
		return;
	}
	if (hsa.cas_write_index(queue, index, index + 1) != index)
		return;

	packet = aql_run_pm4(commands, PM4_OPEN_QUEUE_DWORDS);
	aql_store((struct aql_packet *)queue->ring + index, &packet);
	hsa.signal_store(queue->doorbell, index);
}
