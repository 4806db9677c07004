// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs loads as any application runs kernels: by dispatch packets, on queues from ROCr. */
#include <err.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <string.h>
#include <util/util.h>

#include "../topology.h"
#include "target.h"

#define QUEUE_PACKETS 64
#define WAVE_SIZE     64

#define check(call) check_status(call, #call)

/* What the GPU reads: the kernel's code, and its arguments. */
struct kernel {
	uint64_t code[32];
	struct load_program program;
};

static struct {
	const struct target *target;
	hsa_queue_t *queues[MAX_XCCS];
	unsigned int nr_queues;
	hsa_signal_t signal;
	struct kernel *kernel;
} rocr;

static void check_status(hsa_status_t status, const char *call)
{
	const char *reason = "failed";

	if (status == HSA_STATUS_SUCCESS || status == HSA_STATUS_INFO_BREAK)
		return;
	hsa_status_string(status, &reason);
	errx(1, "%.*s: %s", (int)strcspn(call, "("), call, reason);
}

static hsa_status_t allocate_kernel(hsa_region_t region, void *unused __maybe_unused)
{
	size_t size = sizeof(struct kernel) + load_program_size(LOAD_MAX_ITEMS);
	hsa_region_segment_t segment;
	uint32_t flags = 0;

	check(hsa_region_get_info(region, HSA_REGION_INFO_SEGMENT, &segment));
	if (segment == HSA_REGION_SEGMENT_GLOBAL)
		check(hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags));
	if (!rocr.kernel && flags & HSA_REGION_GLOBAL_FLAG_KERNARG)
		check(hsa_memory_allocate(region, size, (void **)&rocr.kernel));
	return HSA_STATUS_SUCCESS;
}

/* KFD gives the partitions of a GPU its PCI address, each with a function of its own. */
static hsa_status_t open_agent(hsa_agent_t agent, void *unused __maybe_unused)
{
	hsa_device_type_t type;
	uint32_t bdf;

	check(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
	if (type != HSA_DEVICE_TYPE_GPU)
		return HSA_STATUS_SUCCESS;
	check(hsa_agent_get_info(agent, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_BDFID, &bdf));
	if (bdf >> 3 != (rocr.target->bus << 5 | rocr.target->slot) || rocr.nr_queues == MAX_XCCS)
		return HSA_STATUS_SUCCESS;
	check(hsa_queue_create(agent, QUEUE_PACKETS, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0,
			       &rocr.queues[rocr.nr_queues++]));
	return hsa_agent_iterate_regions(agent, allocate_kernel, NULL);
}

void rocr_open(const struct target *target)
{
	rocr.target = target;
	check(hsa_init());
	check(hsa_iterate_agents(open_agent, NULL));
	if (!rocr.kernel)
		errx(1, "ROCr does not offer the GPU at %s", target->address);
	check(hsa_signal_create(0, 0, NULL, &rocr.signal));
	rocr.kernel->code[0] = LOAD_MAGIC;
}

static void dispatch(hsa_queue_t *queue)
{
	uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
	hsa_kernel_dispatch_packet_t *packet = queue->base_address;

	packet += index % queue->size;
	*packet = (hsa_kernel_dispatch_packet_t){
		.header = HSA_PACKET_TYPE_INVALID,
		.setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
		.workgroup_size_x = WAVE_SIZE,
		.workgroup_size_y = 1,
		.workgroup_size_z = 1,
		.grid_size_x = WAVE_SIZE,
		.grid_size_y = 1,
		.grid_size_z = 1,
		.kernel_object = (uintptr_t)rocr.kernel->code,
		.kernarg_address = &rocr.kernel->program,
		.completion_signal = rocr.signal,
	};
	__atomic_store_n(&packet->header,
			 HSA_PACKET_TYPE_KERNEL_DISPATCH |
				 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
				 HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
			 __ATOMIC_RELEASE);
	hsa_signal_store_screlease(queue->doorbell_signal, index);
}

void rocr_run(struct load_program *program)
{
	memcpy(&rocr.kernel->program, program, load_program_size(program->nr_items));
	hsa_signal_store_relaxed(rocr.signal, rocr.nr_queues);
	for (unsigned int i = 0; i < rocr.nr_queues; i++)
		dispatch(rocr.queues[i]);
	while (hsa_signal_wait_scacquire(rocr.signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
					 HSA_WAIT_STATE_BLOCKED))
		;
	*program = rocr.kernel->program;
}
