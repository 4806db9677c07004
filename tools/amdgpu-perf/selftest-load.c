// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>

#include <kfd/declare.h>
#include <util/util.h>

#include "selftest-kernel.h"
#include "selftest-load.h"

#define TIMEOUT_NS (10 * NSEC_PER_SEC)
#define HOLD_NS	   (50 * NSEC_PER_MSEC)

#define DISPATCH_ONE_DIMENSION (1U << 16)

struct load_memory {
	struct kernel kernel;
	struct kfd_signal release;
	uint32_t commands[PM4_OPEN_QUEUE_DWORDS];
};

_Static_assert(offsetof(struct load_memory, release) % 64 == 0, "amd_signal_t");

static int add_queue(struct load *load, unsigned int i, const struct kfd_node *node)
{
	int err = kfd_queue_create(&load->queues[i], node);

	if (err)
		return err;
	load->memory[i] = kfd_queue_alloc(&load->queues[i], sizeof(*load->memory[i]));
	if (!load->memory[i])
		return -errno;
	load->buffers[i] = kfd_queue_alloc_vram(&load->queues[i], KERNEL_BUFFER_SIZE);
	if (!load->buffers[i])
		return -errno;
	return kernel_build(&load->memory[i]->kernel, kfd_node_generation(node)) ? 0 : -EOPNOTSUPP;
}

int load_create(struct load *load, const char *pci_address, bool declare)
{
	struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS];
	int err;

	load->nr_queues = kfd_nodes_of(pci_address, nodes);
	if (!load->nr_queues || kfd_node_generation(nodes) < KFD_QUEUE_GENERATION)
		return -EOPNOTSUPP;
	err = kfd_fd();
	if (err < 0)
		return err;
	if (declare)
		declare_queues(DECLARED_OPEN);

	err = 0;
	for (unsigned int i = 0; i < load->nr_queues && !err; i++)
		err = add_queue(load, i, &nodes[i]);
	return err;
}

static int run_packet(struct kfd_queue *queue, struct aql_packet packet)
{
	kfd_queue_submit(queue, &packet, 1);
	return kfd_queue_wait(queue, monotonic_ns() + TIMEOUT_NS);
}

int load_set_gate(struct load *load, bool open)
{
	int err = 0;

	for (unsigned int i = 0; i < load->nr_queues && !err; i++) {
		uint32_t *commands = load->memory[i]->commands;

		pm4_open_queue(commands);
		commands[PM4_OPEN_QUEUE_DWORDS - 1] = open;
		err = run_packet(&load->queues[i], aql_run_pm4(commands, PM4_OPEN_QUEUE_DWORDS));
	}
	return err;
}

static struct aql_packet dispatch(const struct load *load, unsigned int i, uint32_t workgroups,
				  uint32_t size)
{
	uint64_t kernel = (uintptr_t)&load->memory[i]->kernel, arguments = load->buffers[i];

	return (struct aql_packet){
		.header = AQL_DISPATCH | AQL_ORDERED | DISPATCH_ONE_DIMENSION,
		/* The workgroup's size, the grid's, and no private or group memory come first. */
		.body = { size | 1 << 16, 1, workgroups * size, 1, 1, 0, 0, kernel, kernel >> 32,
			  arguments, arguments >> 32 },
	};
}

int load_run(struct load *load, uint32_t waves)
{
	int err = 0;

	for (unsigned int i = 0; i < load->nr_queues && !err; i++)
		err = run_packet(&load->queues[i], dispatch(load, i, waves, KERNEL_LANES));
	return err;
}

void load_hold(struct load *load, uint32_t workgroups)
{
	for (unsigned int i = 0; i < load->nr_queues; i++) {
		struct kfd_signal *release = &load->memory[i]->release;
		uint64_t address = (uintptr_t)release;
		const struct aql_packet packets[] = {
			{ .header = AQL_BARRIER_AND | AQL_ORDERED,
			  .body = { 0, address, address >> 32 } },
			dispatch(load, i, workgroups, HELD_GROUP_SIZE),
		};

		*release = (struct kfd_signal){ .kind = SIGNAL_KIND_USER, .value = 1 };
		kfd_queue_submit(&load->queues[i], packets, ARRAY_SIZE(packets));
	}
}

bool load_is_held(struct load *load)
{
	uint64_t deadline = monotonic_ns() + HOLD_NS;

	for (unsigned int i = 0; i < load->nr_queues; i++)
		if (!kfd_queue_wait(&load->queues[i], deadline))
			return false;
	return true;
}

int load_release(struct load *load)
{
	int err = 0;

	for (unsigned int i = 0; i < load->nr_queues; i++)
		__atomic_store_n(&load->memory[i]->release.value, 0, __ATOMIC_RELEASE);
	for (unsigned int i = 0; i < load->nr_queues && !err; i++)
		err = kfd_queue_wait(&load->queues[i], monotonic_ns() + TIMEOUT_NS);
	return err;
}
