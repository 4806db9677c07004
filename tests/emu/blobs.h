/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Stand-ins for the VBIOS, the IP discovery table and the firmware: tables, and no code. */
#ifndef EMU_BLOBS_H
#define EMU_BLOBS_H

#include "gpu.h"

/* Before gfx10 the firmware's tables never give more, even where there are 32. */
#define REPORTED_L2_CHANNELS 16U

static inline void put(u8 *at, u64 value, unsigned int size)
{
	memcpy(at, &value, size);
}

/* These write into memory that is zeroed. */
void vbios_build(const struct gpu *gpu, u8 *rom);
void discovery_build(const struct gpu *gpu, u8 *table);
/* The shader geometry before gfx10, as gpu_info firmware and the discovery table lay it out. */
size_t geometry_build(const struct chip *chip, u8 *at);

void firmware_write(const struct chip *chip, const char *directory);

#endif /* EMU_BLOBS_H */
