/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* KFD's view of the GPUs, from sysfs. */
#ifndef KFD_TOPOLOGY_H
#define KFD_TOPOLOGY_H

#include <stdbool.h>
#include <stdint.h>

#include <amdgpu/ops.h>

#define PCI_ADDRESS_SIZE 24

/* The properties of a GPU, or of one partition of it, under KFD's names. */
struct kfd_node {
	unsigned int index;
	char pci_address[PCI_ADDRESS_SIZE];
	uint32_t gpu_id;
	uint32_t drm_render_minor;
	uint32_t gfx_target_version;
	uint32_t fw_version;
	uint32_t num_xcc;
	uint32_t simd_count;
	uint32_t simd_per_cu;
	uint32_t simd_id_base;
	uint32_t array_count;
	uint32_t simd_arrays_per_engine;
	uint32_t max_waves_per_simd;
	uint32_t lds_size_in_kb;
	uint32_t caches_count;
	uint32_t cwsr_size;
	uint32_t ctl_stack_size;
};

static inline unsigned int kfd_node_generation(const struct kfd_node *node)
{
	return node->gfx_target_version / 10000;
}

/* Finds the first GPU node from *@index on, and moves *@index past it. */
bool kfd_next_node(unsigned int *index, struct kfd_node *node);

/* The partitions of one PCI device, in the order of their XCCs. Returns how many. */
unsigned int kfd_nodes_of(const char *pci_address, struct kfd_node nodes[AMDGPU_PERF_MAX_XCCS]);

/* Adds the live compute units of a node to @topology, whose sizes are set. */
void kfd_node_cu_masks(const struct kfd_node *node, unsigned int first_xcc,
		       struct amdgpu_perf_topology *topology);

#endif /* KFD_TOPOLOGY_H */
