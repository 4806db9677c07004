/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The GPU kernel of selftest. Each wave loads 8 bytes in each lane and stores them back,
 * at a place in a buffer that a hash of its workgroup's number picks. So every L2 channel
 * of every XCC gets work, and no two get quite the same. The buffer is passed in place of
 * the kernel's arguments. A workgroup has at most KERNEL_MOST_LANES.
 */
#ifndef AMDGPU_PERF_SELFTEST_KERNEL_H
#define AMDGPU_PERF_SELFTEST_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

#define KERNEL_LANES	   64
#define KERNEL_MOST_LANES  256
/* The hash has 18 bits. */
#define KERNEL_BUFFER_SIZE (((1 << 18) + KERNEL_MOST_LANES) * 8)

/* It must be aligned to 256 bytes. */
struct kernel {
	/* The kernel descriptor of LLVM's AMDGPU back end. */
	struct {
		uint32_t segment_sizes[4];
		int64_t code_offset;
		uint32_t unused[6];
		uint32_t rsrc1;
		uint32_t rsrc2;
		uint32_t properties[2];
	} descriptor;
	uint32_t padding[48];
	/* Most of it is there for the instruction prefetch. */
	uint32_t code[512];
};

/* Returns false for a generation, the 9 of gfx9, whose instructions are not known. */
bool kernel_build(struct kernel *kernel, unsigned int generation);

#endif /* AMDGPU_PERF_SELFTEST_KERNEL_H */
