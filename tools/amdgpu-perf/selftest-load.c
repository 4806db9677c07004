// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>

#include <kfd/declare.h>
#include <util/util.h>

#include "selftest-load.h"

#define TIMEOUT_NS (10 * NSEC_PER_SEC)
#define WAVE_SIZE  64

#define S_ENDPGM_GFX9  0xbf810000
#define S_ENDPGM_GFX11 0xbfb00000

/* Of COMPUTE_PGM_RSRC1 and 2. The register counts, all 0, ask for the smallest allocation. */
#define RSRC1_KEEP_DENORMALS (3U << 18)
#define RSRC1_WGP_MODE	     (1U << 29)
#define RSRC1_MEM_ORDERED    (1U << 30)
#define RSRC2_WORKGROUP_ID_X (1U << 7)

#define DISPATCH_ONE_DIMENSION (1U << 16)

struct load_memory {
	/* The kernel descriptor of LLVM's AMDGPU back end. With no properties, waves have 64 lanes. */
	struct {
		uint32_t segment_sizes[4];
		int64_t code_offset;
		uint32_t unused[6];
		uint32_t rsrc1;
		uint32_t rsrc2;
		uint32_t properties[2];
	} kernel;
	uint32_t commands[48];
	/* Aligned to 256 bytes, and filled to the page's end for the instruction prefetch. */
	uint32_t code[960];
};

_Static_assert(offsetof(struct load_memory, code) == 256, "kernel code is misaligned");

static void assemble(struct load_memory *memory, unsigned int generation)
{
	memory->kernel.code_offset = offsetof(struct load_memory, code);
	memory->kernel.rsrc1 = RSRC1_KEEP_DENORMALS |
			       (generation >= 10 ? RSRC1_WGP_MODE | RSRC1_MEM_ORDERED : 0);
	memory->kernel.rsrc2 = RSRC2_WORKGROUP_ID_X;
	for (size_t i = 0; i < ARRAY_SIZE(memory->code); i++)
		memory->code[i] = generation >= 11 ? S_ENDPGM_GFX11 : S_ENDPGM_GFX9;
	pm4_open_queue(memory->commands);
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

	for (unsigned int i = 0; i < load->nr_queues; i++) {
		err = kfd_queue_create(&load->queues[i], &nodes[i]);
		if (err)
			return err;
		load->memory[i] = kfd_queue_alloc(&load->queues[i], sizeof(*load->memory[i]));
		if (!load->memory[i])
			return -errno;
		assemble(load->memory[i], kfd_node_generation(&nodes[i]));
	}
	return 0;
}

static int run_packet(struct kfd_queue *queue, struct aql_packet packet)
{
	kfd_queue_submit(queue, &packet, 1);
	return kfd_queue_wait(queue, monotonic_ns() + TIMEOUT_NS);
}

int load_open(struct load *load)
{
	int err = 0;

	for (unsigned int i = 0; i < load->nr_queues && !err; i++)
		err = run_packet(&load->queues[i],
				 aql_run_pm4(load->memory[i]->commands, PM4_OPEN_QUEUE_DWORDS));
	return err;
}

/* Each workgroup is one wave. */
static struct aql_packet dispatch(const struct load_memory *memory, uint32_t waves)
{
	uint64_t kernel = (uintptr_t)&memory->kernel;

	return (struct aql_packet){
		.header = AQL_DISPATCH | AQL_ORDERED | DISPATCH_ONE_DIMENSION,
		/* The workgroup's size, the grid's, no private or group memory, the kernel. */
		.body = { WAVE_SIZE | 1 << 16, 1, waves * WAVE_SIZE, 1, 1, 0, 0, kernel,
			  kernel >> 32 },
	};
}

int load_run(struct load *load, uint32_t waves)
{
	int err = 0;

	for (unsigned int i = 0; i < load->nr_queues && !err; i++)
		err = run_packet(&load->queues[i], dispatch(load->memory[i], waves));
	return err;
}
