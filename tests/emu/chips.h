/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What differs between the emulated chips. Registers are absolute dword offsets. */
#ifndef EMU_CHIPS_H
#define EMU_CHIPS_H

#include <stdbool.h>
#include <stdint.h>
#include "topology.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define MAX_SDMAS	16
#define MAX_MMHUBS	2

/**
 * struct ip_block - a row of the IP discovery table
 * @hw_id: amdgpu's number for the kind of block; 0 ends a list
 * @version: major << 16 | minor << 8 | revision
 * @instances: how many there are
 * @stride: the distance between their registers
 * @segments: the first one's register bases
 */
struct ip_block {
	u32 hw_id;
	u32 version;
	u32 instances;
	u32 stride;
	u32 segments[6];
};

/**
 * struct chip - one GPU design
 * @name: LLVM's name
 * @device: PCI device id
 * @class: PCI class
 * @gc_firmware: the stem of the graphics core's firmware files
 * @sdma_firmware: the stem of SDMA's
 * @shape: its units, with no masks
 * @live_cus: compute units that an XCC has left by default
 * @gc_vm: VM_CONTEXT0_CNTL in the graphics core's hub
 * @gc_fb: MC_VM_FB_LOCATION_BASE there
 * @mm_vm: VM_CONTEXT0_CNTL in each MMHUB
 * @mm_fb: MC_VM_FB_LOCATION_BASE in the first
 * @sdma: the register base of each SDMA engine
 * @ip_blocks: its IP discovery table, if amdgpu needs one
 */
struct chip {
	const char *name;
	u16 device;
	u32 class;
	const char *gc_firmware;
	const char *sdma_firmware;
	struct topology shape;
	unsigned int live_cus;
	u32 gc_vm;
	u32 gc_fb;
	u32 mm_vm[MAX_MMHUBS];
	u32 mm_fb;
	u32 sdma[MAX_SDMAS];
	const struct ip_block *ip_blocks;
};

/* Ends with an entry that has no name. */
extern const struct chip chips[];

#endif /* EMU_CHIPS_H */
