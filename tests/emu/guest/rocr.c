// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs loads as any application runs kernels: by dispatch packets, on queues from ROCr. */
#include <err.h>
#include <string.h>
#include <util/util.h>

#include "../topology.h"
#include "runtime.h"
#include "target.h"

#define QUEUE_PACKETS 64
#define WAVE_SIZE     64

/* What the GPU reads: the kernel's code, and its arguments. */
struct kernel {
	uint64_t code[32];
	struct load_program program;
};

static struct {
	const struct target *target;
	hsa_queue_t *queues[MAX_XCCS];
	unsigned int nr_queues;
	hsa_agent_t agent;
	hsa_signal_t signal;
	struct kernel *kernel;
} rocr;

/* KFD gives the partitions of a GPU its PCI address, each with a function of its own. */
static hsa_status_t open_agent(hsa_agent_t agent, void *unused __maybe_unused)
{
	const struct target *target = rocr.target;

	if (agent_number(agent, HSA_AGENT_INFO_DEVICE) != HSA_DEVICE_TYPE_GPU ||
	    agent_number(agent, HSA_AMD_AGENT_INFO_BDFID) >> 3 !=
		    (target->bus << 5 | target->slot) ||
	    rocr.nr_queues == MAX_XCCS)
		return HSA_STATUS_SUCCESS;
	rocr.agent = agent;
	return hsa_queue_create(agent, QUEUE_PACKETS, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0,
				&rocr.queues[rocr.nr_queues++]);
}

void rocr_open(const struct target *target)
{
	rocr.target = target;
	check(hsa_init());
	check(hsa_iterate_agents(open_agent, NULL));
	if (!rocr.nr_queues)
		errx(1, "ROCr does not offer the GPU at %s", target->address);
	rocr.kernel = shared_memory(rocr.agent,
				    sizeof(struct kernel) + load_program_size(LOAD_MAX_ITEMS));
	check(hsa_signal_create(0, 0, NULL, &rocr.signal));
	rocr.kernel->code[0] = LOAD_MAGIC;
}

/* Of one partition, if no shader engine is fused off. */
static unsigned int sq_instances(void)
{
	if (counter_chips[rocr.target->chip].blocks[BLOCK_SQ]->banking == BANK_WGP)
		return agent_number(rocr.agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT) / 2;
	return agent_number(rocr.agent, HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES);
}

/*
 * A profiler may compare SQ_WAVES with the grid. The two agree unless the waves are too many
 * for a grid, or the partitions get unequal shares.
 */
static uint32_t grid_of(const struct load_program *program)
{
	int event = event_by_name(rocr.target->chip, "SQ_WAVES");
	uint64_t waves = 0;

	for (unsigned int i = 0; i < program->nr_items; i++) {
		const struct load_item *item = &program->items[i];

		if (item->block != BLOCK_SQ || item->event != event)
			continue;
		waves += item->instance == LOAD_EACH ? item->count * sq_instances() :
						       item->count / rocr.nr_queues;
	}
	return waves <= UINT32_MAX / WAVE_SIZE ? waves * WAVE_SIZE : WAVE_SIZE;
}

void rocr_run(struct load_program *program)
{
	hsa_kernel_dispatch_packet_t packet = {
		.header = HSA_PACKET_TYPE_KERNEL_DISPATCH | SYSTEM_FENCES,
		.setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
		.workgroup_size_x = WAVE_SIZE,
		.workgroup_size_y = 1,
		.workgroup_size_z = 1,
		.grid_size_x = grid_of(program),
		.grid_size_y = 1,
		.grid_size_z = 1,
		.kernel_object = (uintptr_t)rocr.kernel->code,
		.kernarg_address = &rocr.kernel->program,
		.completion_signal = rocr.signal,
	};

	memcpy(&rocr.kernel->program, program, load_program_size(program->nr_items));
	hsa_signal_store_relaxed(rocr.signal, rocr.nr_queues);
	for (unsigned int i = 0; i < rocr.nr_queues; i++)
		submit(rocr.queues[i], &packet);
	wait_for_zero(rocr.signal);
	*program = rocr.kernel->program;
}
