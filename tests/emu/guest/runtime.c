// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the guest's programs on plain ROCr share. */
#include <err.h>
#include <string.h>
#include <unistd.h>

#include "runtime.h"

#define PACKET_BYTES 64
#define FULL_RING_US 1000

void check_status(hsa_status_t status, const char *call)
{
	const char *reason = "failed";

	if (status == HSA_STATUS_SUCCESS || status == HSA_STATUS_INFO_BREAK)
		return;
	hsa_status_string(status, &reason);
	errx(1, "%.*s: %s", (int)strcspn(call, "("), call, reason);
}

uint32_t agent_number(hsa_agent_t agent, int attribute)
{
	uint32_t value = 0;

	check(hsa_agent_get_info(agent, attribute, &value));
	return value;
}

static hsa_status_t find_region(hsa_region_t region, void *found)
{
	hsa_region_segment_t segment;
	uint32_t flags = 0;

	check(hsa_region_get_info(region, HSA_REGION_INFO_SEGMENT, &segment));
	if (segment == HSA_REGION_SEGMENT_GLOBAL)
		check(hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags));
	if (!(flags & HSA_REGION_GLOBAL_FLAG_KERNARG))
		return HSA_STATUS_SUCCESS;
	*(hsa_region_t *)found = region;
	return HSA_STATUS_INFO_BREAK;
}

void *shared_memory(hsa_agent_t agent, size_t size)
{
	hsa_region_t region = {};
	void *memory;

	check(hsa_agent_iterate_regions(agent, find_region, &region));
	check(hsa_memory_allocate(region, size, &memory));
	return memset(memory, 0, size);
}

void submit(hsa_queue_t *queue, const void *packet)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	char *slot = (char *)queue->base_address + index % queue->size * PACKET_BYTES;
	uint32_t head;

	while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size)
		usleep(FULL_RING_US);
	memcpy(&head, packet, sizeof(head));
	memcpy(slot + sizeof(head), (const char *)packet + sizeof(head),
	       PACKET_BYTES - sizeof(head));
	__atomic_store_n((uint32_t *)slot, head, __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal, index);
}

void wait_for_zero(hsa_signal_t signal)
{
	while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
					 HSA_WAIT_STATE_BLOCKED))
		;
}
