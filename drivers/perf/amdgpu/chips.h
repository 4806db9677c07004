/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What counters each chip has. chips.c and shape.c use nothing of the kernel's,
 * so that the tools link them too and know a chip without a GPU.
 */
#ifndef AMDGPU_PERF_CHIPS_H
#define AMDGPU_PERF_CHIPS_H

#include "ops.h"

#define AMDGPU_PERF_MAX_BLOCKS 13
#define AMDGPU_PERF_MAX_SLOTS  8
#define AMDGPU_PERF_MAX_SETUP  2
#define AMDGPU_PERF_MAX_CORES  2
#define AMDGPU_PERF_MAX_MODELS 3

/* amdgpu_perf_instance_index() gives less than this, or AMDGPU_PERF_BROADCAST. */
#define AMDGPU_PERF_INDEX_LIMIT 64

/* One hardware counter. Registers are dword offsets; hi is 0 if it has 32 bits. */
struct amdgpu_perf_slot {
	__u16 select;
	__u16 lo;
	__u16 hi;
};

/* With @has_vmids, bit N + 1 of the value lets the waves of VMID N be counted. */
struct amdgpu_perf_setting {
	__u16 reg;
	__u32 value;
	bool has_vmids;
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
 * @wgps_above_spi: where an array has WGPs on both sides of SPI, those on the first; else 0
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
	unsigned int wgps_above_spi;
	unsigned int nr_slots;
	const struct amdgpu_perf_slot *slots;
	unsigned int max_event;
	__u32 select_or;
	unsigned int accumulator;
	struct amdgpu_perf_setting setup[AMDGPU_PERF_MAX_SETUP];
};

/**
 * struct amdgpu_perf_model - the products of a chip that have the same number of XCCs
 * @names: ends with NULL
 * @xccs: that number
 * @memory_channels: of 32 bytes a clock; 0 if they differ or are not known
 */
struct amdgpu_perf_model {
	const char *const *names;
	unsigned int xccs;
	unsigned int memory_channels;
};

/**
 * struct amdgpu_perf_chip - one GPU design
 * @name: LLVM's name, which is the PMUs' identifier
 * @products: what it is sold as, in short
 * @models: every product name that the tools take for it
 * @cores: versions of its graphics core, as major << 16 | minor << 8 | revision
 * @has_generic_ids: the section "gfx9", "gfx10" and so on of ROCm's files has its event ids
 * @xccs: XCCs of the largest part
 * @ses: its shader engines per XCC
 * @sas: its shader arrays per shader engine
 * @cus: its compute units per shader array, before any are fused off
 * @l2_channels: its L2 channels per XCC
 * @simds_per_cu: SIMDs in a compute unit
 * @wave_size: work-items in a wave, by default
 * @waves_per_cu: waves that a compute unit can hold
 * @cus_per_sqc: compute units that share a scalar cache in rocprofiler-compute's panels, or 0
 * @clock_reg: RLC_PERFMON_CLK_CNTL, or 0 where only amdgpu can ungate the clock
 * @stop: the value of CP_PERFMON_CNTL that ends counting
 * @kfd_vmids_only: count only the VMIDs of KFD's processes, which leaves a desktop out
 * @zeroes_counters: a start writes 0 to the 32-bit counters, which a reset can leave full
 * @broadcasts_to_cus: one write sets a select in all compute units
 * @safe_firmware: the first CP firmware with which AMD calls counting safe, or 0 for any
 * @nr_blocks: length of @blocks
 * @blocks: its blocks
 */
struct amdgpu_perf_chip {
	const char *name;
	const char *products;
	struct amdgpu_perf_model models[AMDGPU_PERF_MAX_MODELS];
	__u32 cores[AMDGPU_PERF_MAX_CORES];
	bool has_generic_ids;
	unsigned int xccs;
	unsigned int ses;
	unsigned int sas;
	unsigned int cus;
	unsigned int l2_channels;
	unsigned int simds_per_cu;
	unsigned int wave_size;
	unsigned int waves_per_cu;
	unsigned int cus_per_sqc;
	__u16 clock_reg;
	__u32 stop;
	bool kfd_vmids_only;
	bool zeroes_counters;
	bool broadcasts_to_cus;
	unsigned int safe_firmware;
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
unsigned int amdgpu_perf_instance_index(const struct amdgpu_perf_block *block,
					unsigned int instance);
bool amdgpu_perf_is_live(const struct amdgpu_perf_block *block,
			 const struct amdgpu_perf_topology *topology,
			 const struct amdgpu_perf_place *place);

#endif /* AMDGPU_PERF_CHIPS_H */
