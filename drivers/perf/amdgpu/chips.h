/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What counters each chip has. chips.c and shape.c use nothing of the kernel's,
 * so that the tools link them too and know a chip without a GPU.
 */
#ifndef AMDGPU_PERF_CHIPS_H
#define AMDGPU_PERF_CHIPS_H

#include <linux/amdgpu_perf.h>
#ifndef __KERNEL__
#include <stdbool.h>
#endif

#define AMDGPU_PERF_MAX_BLOCKS 13
#define AMDGPU_PERF_MAX_SLOTS  8
#define AMDGPU_PERF_MAX_SETUP  2

/* One hardware counter. Registers are dword offsets; hi is 0 if it has 32 bits. */
struct amdgpu_perf_slot {
	__u16 select;
	__u16 lo;
	__u16 hi;
};

struct amdgpu_perf_setting {
	__u16 reg;
	__u32 value;
};

/* What holds one bank of a block's instances. */
enum amdgpu_perf_scope {
	AMDGPU_PERF_PER_XCC,
	AMDGPU_PERF_PER_SE,
	AMDGPU_PERF_PER_SA,
};

/* What an instance of a bank is. */
enum amdgpu_perf_unit {
	AMDGPU_PERF_UNIT_FIXED,
	AMDGPU_PERF_UNIT_L2,
	AMDGPU_PERF_UNIT_CU,
	/* A compute unit, addressed as wgp << 2 | cu. */
	AMDGPU_PERF_UNIT_WGP_CU,
	/* A pair of compute units, addressed as wgp << 2. */
	AMDGPU_PERF_UNIT_WGP,
};

/**
 * struct amdgpu_perf_block - a kind of hardware unit with counters
 * @name: AMD's name, in upper case
 * @scope: what holds one bank
 * @unit: what an instance is
 * @instances: per bank, for FIXED and L2 units; 0 takes the GPU's own figure
 * @nr_slots: hardware counters per instance
 * @slots: their registers
 * @max_event: the highest event id that a source gives and every slot accepts
 * @select_or: bits that each select needs beside the event id
 * @accumulator: the event that integrates the previous slot, or 0
 * @setup: control registers that the block needs; blocks' values are ORed
 */
struct amdgpu_perf_block {
	const char *name;
	enum amdgpu_perf_scope scope;
	enum amdgpu_perf_unit unit;
	unsigned int instances;
	unsigned int nr_slots;
	const struct amdgpu_perf_slot *slots;
	unsigned int max_event;
	__u32 select_or;
	unsigned int accumulator;
	struct amdgpu_perf_setting setup[AMDGPU_PERF_MAX_SETUP];
};

/**
 * struct amdgpu_perf_chip - one GPU design
 * @name: LLVM's name, which is the PMUs' identifier
 * @products: what it is sold as
 * @xccs: XCCs of the largest part
 * @ses: its shader engines per XCC
 * @sas: its shader arrays per shader engine
 * @cus: its compute units per shader array, before any are fused off
 * @l2_channels: its L2 channels per XCC
 * @clock_reg: RLC_PERFMON_CLK_CNTL, or 0 where only amdgpu can ungate the clock
 * @stop: the value of CP_PERFMON_CNTL that ends counting
 * @nr_blocks: length of @blocks
 * @blocks: its blocks
 */
struct amdgpu_perf_chip {
	const char *name;
	const char *products;
	unsigned int xccs;
	unsigned int ses;
	unsigned int sas;
	unsigned int cus;
	unsigned int l2_channels;
	__u16 clock_reg;
	__u32 stop;
	unsigned int nr_blocks;
	const struct amdgpu_perf_block *blocks;
};

/* Ends with an entry that has no name. */
extern const struct amdgpu_perf_chip amdgpu_perf_chips[];

/*
 * The extent of a block on one GPU, with 1 for a dimension that it lacks.
 * Instances are numbered flat, harvested ones included, in this order.
 */
struct amdgpu_perf_shape {
	unsigned int xccs;
	unsigned int ses;
	unsigned int sas;
	unsigned int instances;
};

struct amdgpu_perf_place {
	unsigned int xcc;
	unsigned int se;
	unsigned int sa;
	unsigned int instance;
};

void amdgpu_perf_full_topology(const struct amdgpu_perf_chip *chip,
			       struct amdgpu_perf_topology *topology);
struct amdgpu_perf_shape amdgpu_perf_shape_of(const struct amdgpu_perf_block *block,
					      const struct amdgpu_perf_topology *topology);
unsigned int amdgpu_perf_shape_size(const struct amdgpu_perf_shape *shape);
struct amdgpu_perf_place amdgpu_perf_place_of(const struct amdgpu_perf_shape *shape,
					      unsigned int flat);
bool amdgpu_perf_is_live(const struct amdgpu_perf_block *block,
			 const struct amdgpu_perf_topology *topology,
			 const struct amdgpu_perf_place *place);

#endif /* AMDGPU_PERF_CHIPS_H */
