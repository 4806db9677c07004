/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What amdgpu and KFD say of one PCI device. */
#ifndef PERFD_DEVICE_H
#define PERFD_DEVICE_H

#include <sys/types.h>

#include <amdgpu/stock/bridge.h>
#include <kfd/topology.h>

/**
 * struct device - a GPU that amdgpu has bound
 * @address: its PCI address
 * @binding: changes each time that amdgpu binds it
 * @card: the minor of its primary DRM node
 * @render: that of its render node
 * @generation: 9 for gfx9, and so on
 * @clock_khz: the rate of its timestamps
 * @has_kfd: whether KFD drives it
 * @announce: what the module is told
 */
struct device {
	char address[PCI_ADDRESS_SIZE];
	ino_t binding;
	unsigned int card;
	unsigned int render;
	unsigned int generation;
	uint32_t clock_khz;
	bool has_kfd;
	struct amdgpu_perf_announce announce;
};

/* Whether its generation is in a mask of those whose queues the module's probes open. */
static inline bool device_is_probed(const struct device *device, uint32_t generations)
{
	return device->generation < 32 && generations >> device->generation & 1;
}

/* Fills in the first four fields, from sysfs. False unless amdgpu has finished binding. */
bool device_find(struct device *device, const char *address);

/* Fills in the rest. Returns 0 or a negative errno. */
int device_probe(struct device *device);

/* Returns a descriptor or a negative errno. */
int device_open_render(const struct device *device);

/* Where each XCC's registers are for the host, as dwords to add to PM4's offsets. */
unsigned int device_xcc_offsets(const struct device *device, int32_t offsets[AMDGPU_PERF_MAX_XCCS]);

#endif /* PERFD_DEVICE_H */
