// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The chips, with their blocks and counter registers. This is the only list of
 * chips in the module and the tools. Offsets are those of amdgpu's register
 * headers; control values are those that AMD's aqlprofile writes, or Mesa on gfx8.
 */
#include "chips.h"

#define SQG_PERFCOUNTER_CTRL  0xd9d8
#define SQG_PERFCOUNTER_CTRL2 0xd9da
#define SQ_PERFCOUNTER_CTRL   0xd9e0
#define SQ_PERFCOUNTER_MASK   0xd9e1
#define SQ_PERFCOUNTER_CTRL2  0xd9e2

#ifdef __KERNEL__
#include <linux/kernel.h>
#else
#include <stddef.h>
#include <util/util.h>
#endif

/* clang-format off */

/* Select, low half, high half. SPI has its halves the other way round. */
static const struct amdgpu_perf_slot gfx8_grbm[] = {
	{ 0xd840, 0xd040, 0xd041 },
	{ 0xd841, 0xd043, 0xd044 },
};

static const struct amdgpu_perf_slot gfx8_cpc[] = {
	{ 0xd809, 0xd006, 0xd007 },
	{ 0xd803, 0xd004, 0xd005 },
};

static const struct amdgpu_perf_slot gfx8_cpf[] = {
	{ 0xd807, 0xd00a, 0xd00b },
	{ 0xd805, 0xd008, 0xd009 },
};

static const struct amdgpu_perf_slot gfx8_spi[] = {
	{ 0xd980, 0xd181, 0xd180 },
	{ 0xd981, 0xd183, 0xd182 },
	{ 0xd982, 0xd185, 0xd184 },
	{ 0xd983, 0xd187, 0xd186 },
	{ 0xd988, 0xd189, 0xd188 },
	{ 0xd989, 0xd18b, 0xd18a },
};

static const struct amdgpu_perf_slot gfx8_sq[] = {
	{ 0xd9c0, 0xd1c0, 0xd1c1 },
	{ 0xd9c1, 0xd1c2, 0xd1c3 },
	{ 0xd9c2, 0xd1c4, 0xd1c5 },
	{ 0xd9c3, 0xd1c6, 0xd1c7 },
	{ 0xd9c4, 0xd1c8, 0xd1c9 },
	{ 0xd9c5, 0xd1ca, 0xd1cb },
	{ 0xd9c6, 0xd1cc, 0xd1cd },
	{ 0xd9c7, 0xd1ce, 0xd1cf },
};

static const struct amdgpu_perf_slot gfx8_ta[] = {
	{ 0xdac0, 0xd2c0, 0xd2c1 },
	{ 0xdac2, 0xd2c2, 0xd2c3 },
};

static const struct amdgpu_perf_slot gfx8_td[] = {
	{ 0xdb00, 0xd300, 0xd301 },
	{ 0xdb02, 0xd302, 0xd303 },
};

static const struct amdgpu_perf_slot gfx8_tcp[] = {
	{ 0xdb40, 0xd340, 0xd341 },
	{ 0xdb42, 0xd342, 0xd343 },
	{ 0xdb44, 0xd344, 0xd345 },
	{ 0xdb45, 0xd346, 0xd347 },
};

static const struct amdgpu_perf_slot gfx8_tcc[] = {
	{ 0xdb80, 0xd380, 0xd381 },
	{ 0xdb82, 0xd382, 0xd383 },
	{ 0xdb84, 0xd384, 0xd385 },
	{ 0xdb85, 0xd386, 0xd387 },
};

static const struct amdgpu_perf_slot gfx8_tca[] = {
	{ 0xdb90, 0xd390, 0xd391 },
	{ 0xdb92, 0xd392, 0xd393 },
	{ 0xdb94, 0xd394, 0xd395 },
	{ 0xdb95, 0xd396, 0xd397 },
};

static const struct amdgpu_perf_slot gfx10_gl1a[] = {
	{ 0xddc0, 0xd5c0, 0xd5c1 },
	{ 0xddc2, 0xd5c2, 0xd5c3 },
	{ 0xddc3, 0xd5c4, 0xd5c5 },
	{ 0xddc4, 0xd5c6, 0xd5c7 },
};

static const struct amdgpu_perf_slot gfx10_gl1c[] = {
	{ 0xdba0, 0xd3a0, 0xd3a1 },
	{ 0xdba2, 0xd3a2, 0xd3a3 },
	{ 0xdba3, 0xd3a4, 0xd3a5 },
	{ 0xdba4, 0xd3a6, 0xd3a7 },
};

static const struct amdgpu_perf_slot gfx11_sq[] = {
	{ 0xd9c0, 0xd1c0, 0 },
	{ 0xd9c2, 0xd1c2, 0 },
	{ 0xd9c4, 0xd1c4, 0 },
	{ 0xd9c6, 0xd1c6, 0 },
	{ 0xd9c8, 0xd1c8, 0 },
	{ 0xd9ca, 0xd1ca, 0 },
	{ 0xd9cc, 0xd1cc, 0 },
	{ 0xd9ce, 0xd1ce, 0 },
};

static const struct amdgpu_perf_slot gfx11_sqg[] = {
	{ 0xd9d0, 0xd1e4, 0xd1e5 },
	{ 0xd9d1, 0xd1e6, 0xd1e7 },
	{ 0xd9d2, 0xd1e8, 0xd1e9 },
	{ 0xd9d3, 0xd1ea, 0xd1eb },
	{ 0xd9d4, 0xd1ec, 0xd1ed },
	{ 0xd9d5, 0xd1ee, 0xd1ef },
	{ 0xd9d6, 0xd1f0, 0xd1f1 },
	{ 0xd9d7, 0xd1f2, 0xd1f3 },
};

static const struct amdgpu_perf_slot gfx12_spi[] = {
	{ 0xd980, 0xd181, 0xd180 },
	{ 0xd981, 0xd183, 0xd182 },
	{ 0xd982, 0xd185, 0xd184 },
	{ 0xd983, 0xd187, 0xd186 },
	{ 0xd984, 0xd189, 0xd188 },
	{ 0xd985, 0xd18b, 0xd18a },
};

static const struct amdgpu_perf_slot gfx12_gl1a[] = {
	{ 0xddc0, 0xd5c0, 0xd5c1 },
	{ 0xddc2, 0xd5c2, 0xd5c3 },
	{ 0xddc4, 0xd5c4, 0xd5c5 },
	{ 0xddc6, 0xd5c6, 0xd5c7 },
};

static const struct amdgpu_perf_slot gfx12_gl1c[] = {
	{ 0xdba0, 0xd3a0, 0xd3a1 },
	{ 0xdba2, 0xd3a2, 0xd3a3 },
	{ 0xdba4, 0xd3a4, 0xd3a5 },
	{ 0xdba6, 0xd3a6, 0xd3a7 },
};

static const struct amdgpu_perf_slot gfx12_gl2a[] = {
	{ 0xdb90, 0xd390, 0xd391 },
	{ 0xdb92, 0xd392, 0xd393 },
	{ 0xdb94, 0xd394, 0xd395 },
	{ 0xdb96, 0xd396, 0xd397 },
};

static const struct amdgpu_perf_slot gfx12_gl2c[] = {
	{ 0xdb80, 0xd380, 0xd381 },
	{ 0xdb82, 0xd382, 0xd383 },
	{ 0xdb84, 0xd384, 0xd385 },
	{ 0xdb86, 0xd386, 0xd387 },
};

#define BLOCK(label, registers, max) \
	.name = (label), .slots = (registers), .max_event = (max), \
	.nr_slots = sizeof(registers) / sizeof(struct amdgpu_perf_slot)

#define PER_XCC(n)	.scope = AMDGPU_PERF_PER_XCC, .instances = (n)
#define L2(n)		PER_XCC(n), .unit = AMDGPU_PERF_UNIT_L2
#define PER_SE		.scope = AMDGPU_PERF_PER_SE, .instances = 1
#define PER_SA(n)	.scope = AMDGPU_PERF_PER_SA, .instances = (n)
#define PER_CU		.scope = AMDGPU_PERF_PER_SE, .unit = AMDGPU_PERF_UNIT_CU
#define PER_WGP		.scope = AMDGPU_PERF_PER_SA, .unit = AMDGPU_PERF_UNIT_WGP
#define PER_WGP_CU	.scope = AMDGPU_PERF_PER_SA, .unit = AMDGPU_PERF_UNIT_WGP_CU

/* The cache and texture blocks count only the shader stages that SQ enables. */
#define STAGES(mask)	.setup[0] = { SQ_PERFCOUNTER_CTRL, (mask), false }
#define ALL_CUS		.setup[1] = { SQ_PERFCOUNTER_MASK, 0xffffffff, false }
#define ALL_VMIDS(reg)	.setup[1] = { (reg), 0x1ffff, true }

#define GFX8_STAGES	STAGES(0x7f)
#define GFX9_STAGES	STAGES(0xffff007f)
#define GFX11_STAGES	.setup[0] = { SQ_PERFCOUNTER_CTRL, 0x55, false }, \
			ALL_VMIDS(SQ_PERFCOUNTER_CTRL2)

#define GFX8_SQ		.select_or = 0x0f0ff000, STAGES(0x7f), ALL_CUS
#define GFX9_SQ		.select_or = 0x0f0ff000, STAGES(0xffff0057), ALL_CUS
#define GFX10_SQ	.select_or = 0x0000f000, STAGES(0x57)
#define GFX11_SQ	GFX11_STAGES
#define GFX11_SQG	.setup[0] = { SQG_PERFCOUNTER_CTRL, 0x55, false }, \
			ALL_VMIDS(SQG_PERFCOUNTER_CTRL2)

static const struct amdgpu_perf_block gfx803_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 33), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 23), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 18), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 196), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 272), PER_SE, GFX8_SQ, .accumulator = 1 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX8_STAGES },
	{ BLOCK("TD", gfx8_td, 54), PER_CU, GFX8_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 179), PER_CU, GFX8_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 191), L2(0), GFX8_STAGES },
	{ BLOCK("TCA", gfx8_tca, 34), PER_XCC(2), GFX8_STAGES },
};

static const struct amdgpu_perf_block gfx900_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 34), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 31), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 195), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 363), PER_SE, GFX9_SQ, .accumulator = 1 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX9_STAGES },
	{ BLOCK("TD", gfx8_td, 56), PER_CU, GFX9_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 166), PER_CU, GFX9_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 255), L2(16), GFX9_STAGES },
	{ BLOCK("TCA", gfx8_tca, 34), PER_XCC(2), GFX9_STAGES },
};

static const struct amdgpu_perf_block gfx906_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 34), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 31), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 195), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 363), PER_SE, GFX9_SQ, .accumulator = 1 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX9_STAGES },
	{ BLOCK("TD", gfx8_td, 56), PER_CU, GFX9_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 166), PER_CU, GFX9_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 268), L2(16), GFX9_STAGES },
	{ BLOCK("TCA", gfx8_tca, 34), PER_XCC(2), GFX9_STAGES },
};

static const struct amdgpu_perf_block gfx908_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 34), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 31), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 195), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 337), PER_SE, GFX9_SQ, .accumulator = 158 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX9_STAGES },
	{ BLOCK("TD", gfx8_td, 56), PER_CU, GFX9_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 87), PER_CU, GFX9_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 319), L2(32), GFX9_STAGES },
	{ BLOCK("TCA", gfx8_tca, 58), PER_XCC(2), GFX9_STAGES },
};

static const struct amdgpu_perf_block gfx90a_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 34), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 31), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 195), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 337), PER_SE, GFX9_SQ, .accumulator = 185 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX9_STAGES },
	{ BLOCK("TD", gfx8_td, 56), PER_CU, GFX9_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 87), PER_CU, GFX9_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 295), L2(32), GFX9_STAGES },
	{ BLOCK("TCA", gfx8_tca, 58), PER_XCC(2), GFX9_STAGES },
};

static const struct amdgpu_perf_block gfx942_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 34), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 31), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 195), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 373), PER_SE, GFX9_SQ, .accumulator = 184 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX9_STAGES },
	{ BLOCK("TD", gfx8_td, 56), PER_CU, GFX9_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 84), PER_CU, GFX9_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 199), L2(16), GFX9_STAGES },
	{ BLOCK("TCA", gfx8_tca, 34), PER_XCC(2), GFX9_STAGES },
};

static const struct amdgpu_perf_block gfx950_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 71), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 31), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 225), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 373), PER_SE, GFX9_SQ, .accumulator = 200 },
	{ BLOCK("TA", gfx8_ta, 118), PER_CU, GFX9_STAGES },
	{ BLOCK("TD", gfx8_td, 56), PER_CU, GFX9_STAGES },
	{ BLOCK("TCP", gfx8_tcp, 85), PER_CU, GFX9_STAGES },
	{ BLOCK("TCC", gfx8_tcc, 199), L2(16), GFX9_STAGES },
	{ BLOCK("TCA", gfx8_tca, 34), PER_XCC(2), GFX9_STAGES },
};

static const struct amdgpu_perf_block gfx1010_blocks[] = {
	{ BLOCK("GRBM", gfx8_grbm, 46), PER_XCC(1) },
	{ BLOCK("CPC", gfx8_cpc, 46), PER_XCC(1) },
	{ BLOCK("CPF", gfx8_cpf, 39), PER_XCC(1) },
	{ BLOCK("SPI", gfx8_spi, 328), PER_SE },
	{ BLOCK("SQ", gfx8_sq, 418), PER_SE, GFX10_SQ, .accumulator = 1 },
	{ BLOCK("TA", gfx8_ta, 225), PER_WGP_CU, GFX8_STAGES, .wgps_above_spi = 3 },
	{ BLOCK("TD", gfx8_td, 60), PER_WGP_CU, GFX8_STAGES, .wgps_above_spi = 3 },
	{ BLOCK("TCP", gfx8_tcp, 76), PER_WGP_CU, GFX8_STAGES, .wgps_above_spi = 3 },
	{ BLOCK("GL1A", gfx10_gl1a, 35), PER_SA(1), GFX8_STAGES },
	{ BLOCK("GL1C", gfx10_gl1c, 63), PER_SA(4), GFX8_STAGES },
	{ BLOCK("GL2A", gfx8_tca, 90), PER_XCC(4), GFX8_STAGES },
	{ BLOCK("GL2C", gfx8_tcc, 234), L2(16), GFX8_STAGES },
};

/* The chips of each later generation differ only in the size of their L2. */
#define GFX103_BLOCKS(gl2a, gl2c) ((const struct amdgpu_perf_block[]){			\
	{ BLOCK("GRBM", gfx8_grbm, 40), PER_XCC(1) },					\
	{ BLOCK("CPC", gfx8_cpc, 34), PER_XCC(1) },					\
	{ BLOCK("CPF", gfx8_cpf, 32), PER_XCC(1) },					\
	{ BLOCK("SPI", gfx8_spi, 342), PER_SE },					\
	{ BLOCK("SQ", gfx8_sq, 418), PER_SE, GFX10_SQ, .accumulator = 1 },		\
	{ BLOCK("TA", gfx8_ta, 235), PER_WGP_CU, GFX8_STAGES },				\
	{ BLOCK("TD", gfx8_td, 60), PER_WGP_CU, GFX8_STAGES },				\
	{ BLOCK("TCP", gfx8_tcp, 76), PER_WGP_CU, GFX8_STAGES },			\
	{ BLOCK("GL1A", gfx10_gl1a, 24), PER_SA(1), GFX8_STAGES },			\
	{ BLOCK("GL1C", gfx10_gl1c, 83), PER_SA(4), GFX8_STAGES },			\
	{ BLOCK("GL2A", gfx8_tca, 91), PER_XCC(gl2a), GFX8_STAGES },			\
	{ BLOCK("GL2C", gfx8_tcc, 254), L2(gl2c), GFX8_STAGES },			\
})

#define GFX110_BLOCKS(gl2a, gl2c) ((const struct amdgpu_perf_block[]){			\
	{ BLOCK("GRBM", gfx8_grbm, 37), PER_XCC(1) },					\
	{ BLOCK("CPC", gfx8_cpc, 55), PER_XCC(1) },					\
	{ BLOCK("CPF", gfx8_cpf, 43), PER_XCC(1) },					\
	{ BLOCK("SPI", gfx8_spi, 283), PER_SE },					\
	{ BLOCK("SQ", gfx11_sq, 473), PER_WGP, GFX11_SQ, .accumulator = 1 },		\
	{ BLOCK("SQG", gfx11_sqg, 33), PER_SE, GFX11_SQG },				\
	{ BLOCK("TA", gfx8_ta, 235), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("TD", gfx8_td, 192), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("TCP", gfx8_tcp, 61), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("GL1A", gfx10_gl1a, 24), PER_SA(1), GFX11_STAGES },			\
	{ BLOCK("GL1C", gfx10_gl1c, 84), PER_SA(4), GFX11_STAGES },			\
	{ BLOCK("GL2A", gfx8_tca, 108), PER_XCC(gl2a), GFX11_STAGES },			\
	{ BLOCK("GL2C", gfx8_tcc, 259), L2(gl2c), GFX11_STAGES },			\
})

#define GFX115_BLOCKS(gl2a, gl2c) ((const struct amdgpu_perf_block[]){			\
	{ BLOCK("GRBM", gfx8_grbm, 49), PER_XCC(1) },					\
	{ BLOCK("CPC", gfx8_cpc, 55), PER_XCC(1) },					\
	{ BLOCK("CPF", gfx8_cpf, 43), PER_XCC(1) },					\
	{ BLOCK("SPI", gfx8_spi, 283), PER_SE },					\
	{ BLOCK("SQ", gfx11_sq, 473), PER_WGP, GFX11_SQ, .accumulator = 1 },		\
	{ BLOCK("SQG", gfx11_sqg, 36), PER_SE, GFX11_SQG },				\
	{ BLOCK("TA", gfx8_ta, 235), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("TD", gfx8_td, 207), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("TCP", gfx8_tcp, 78), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("GL1A", gfx10_gl1a, 24), PER_SA(1), GFX11_STAGES },			\
	{ BLOCK("GL1C", gfx10_gl1c, 84), PER_SA(4), GFX11_STAGES },			\
	{ BLOCK("GL2A", gfx8_tca, 108), PER_XCC(gl2a), GFX11_STAGES },			\
	{ BLOCK("GL2C", gfx8_tcc, 270), L2(gl2c), GFX11_STAGES },			\
})

#define GFX120_BLOCKS(gl2a, gl2c) ((const struct amdgpu_perf_block[]){			\
	{ BLOCK("GRBM", gfx8_grbm, 51), PER_XCC(1) },					\
	{ BLOCK("CPC", gfx8_cpc, 55), PER_XCC(1) },					\
	{ BLOCK("CPF", gfx8_cpf, 43), PER_XCC(1) },					\
	{ BLOCK("SPI", gfx12_spi, 318), PER_SE },					\
	{ BLOCK("SQ", gfx11_sq, 473), PER_WGP, GFX11_SQ, .accumulator = 1 },		\
	{ BLOCK("SQG", gfx11_sqg, 45), PER_SE, GFX11_SQG },				\
	{ BLOCK("TA", gfx8_ta, 254), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("TD", gfx8_td, 271), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("TCP", gfx8_tcp, 99), PER_WGP_CU, GFX11_STAGES },			\
	{ BLOCK("GL1A", gfx12_gl1a, 21), PER_SA(1), GFX11_STAGES },			\
	{ BLOCK("GL1C", gfx12_gl1c, 121), PER_SA(4), GFX11_STAGES },			\
	{ BLOCK("GL2A", gfx12_gl2a, 114), PER_XCC(gl2a), GFX11_STAGES },		\
	{ BLOCK("GL2C", gfx12_gl2c, 249), L2(gl2c), GFX11_STAGES },			\
})

#define CHIP(id, sold_as)	.name = #id, .products = (sold_as)
#define GC(major, minor, rev)	((major) << 16 | (minor) << 8 | (rev))
#define MODEL(nr_xccs, channels, ...) \
	{ (const char *const[]){ __VA_ARGS__, NULL }, (nr_xccs), (channels) }
#define BLOCKS(table) \
	.blocks = (table), .nr_blocks = sizeof(table) / sizeof(struct amdgpu_perf_block)
#define SIZE(x, se, sa, cu, l2) \
	.xccs = (x), .ses = (se), .sas = (sa), .cus = (cu), .l2_channels = (l2)

#define GFX8_CONTROL	.clock_reg = 0xdcbf, .stop = 0x402
#define GFX9_CONTROL	.clock_reg = 0xdcbf, .stop = 2
/* Stopping with an SQ event selected can kill those counters until reboot: reset instead. */
#define GFX10_CONTROL	.clock_reg = 0xdce4, .stop = 0
#define GFX11_CONTROL	.stop = 2, .kfd_vmids_only = true, .zeroes_counters = true
#define GFX12_CONTROL	.stop = 0x402, .broadcasts_to_cus = true

#define GCN_CU(waves)	.simds_per_cu = 4, .wave_size = 64, .waves_per_cu = (waves)
#define RDNA_CU(waves)	.simds_per_cu = 2, .wave_size = 32, .waves_per_cu = (waves)

/* What the chips of a family share. */
#define CDNA3 \
	BLOCKS(gfx942_blocks), SIZE(8, 4, 1, 10, 16), GFX9_CONTROL, GCN_CU(32), .cus_per_sqc = 2, \
	.safe_firmware = 186
#define RDNA(se, cu, l2)	.has_generic_ids = true, SIZE(1, se, 2, cu, l2), RDNA_CU(32)

/* The blocks of RDNA chips take the numbers of GL2As and GL2Cs. */
const struct amdgpu_perf_chip amdgpu_perf_chips[] = {
	{ CHIP(gfx803, "Fiji, Polaris"),
	  BLOCKS(gfx803_blocks), SIZE(1, 4, 1, 16, 16), GFX8_CONTROL, GCN_CU(40),
	  .has_generic_ids = true,
	  .models = { MODEL(1, 0, "Fiji", "Polaris", "MI6", "MI8", "R9 Fury", "R9 Fury X",
			    "R9 Nano", "RX 460", "RX 470", "RX 480", "RX 550", "RX 560", "RX 570",
			    "RX 580", "RX 590") } },
	{ CHIP(gfx900, "MI25, Vega 56 and 64"), .cores = { GC(9, 0, 1) },
	  BLOCKS(gfx900_blocks), SIZE(1, 4, 1, 16, 16), GFX9_CONTROL, GCN_CU(40),
	  .has_generic_ids = true,
	  .models = { MODEL(1, 16, "MI25", "RX Vega 56", "RX Vega 64") } },
	{ CHIP(gfx906, "MI50, MI60, Radeon VII"), .cores = { GC(9, 4, 0) },
	  BLOCKS(gfx906_blocks), SIZE(1, 4, 1, 16, 16), GFX9_CONTROL, GCN_CU(40), .cus_per_sqc = 2,
	  .models = { MODEL(1, 32, "MI50", "MI60", "Radeon VII") } },
	{ CHIP(gfx908, "MI100"), .cores = { GC(9, 4, 1) },
	  BLOCKS(gfx908_blocks), SIZE(1, 8, 1, 16, 32), GFX9_CONTROL, GCN_CU(40), .cus_per_sqc = 2,
	  .models = { MODEL(1, 32, "MI100", "Arcturus") } },
	{ CHIP(gfx90a, "MI200"), .cores = { GC(9, 4, 2) },
	  BLOCKS(gfx90a_blocks), SIZE(1, 8, 1, 14, 32), GFX9_CONTROL, GCN_CU(32), .cus_per_sqc = 2,
	  .models = { MODEL(1, 32, "MI200", "MI210", "MI250", "MI250X", "Aldebaran") } },
	/* Only older KFDs give these two names, to the first revision of GC 9.4.3. */
	{ CHIP(gfx940, "early MI300A"), CDNA3,
	  .models = { MODEL(6, 128, "MI300A A0") } },
	{ CHIP(gfx941, "early MI300X"), CDNA3,
	  .models = { MODEL(8, 128, "MI300X A0") } },
	{ CHIP(gfx942, "MI300"), .cores = { GC(9, 4, 3), GC(9, 4, 4) }, CDNA3,
	  .models = { MODEL(8, 128, "MI300", "MI300X", "MI300X A1", "MI325X"),
		      MODEL(6, 128, "MI300A", "MI300A A1"),
		      MODEL(4, 128, "MI308X") } },
	{ CHIP(gfx950, "MI350"), .cores = { GC(9, 5, 0) },
	  BLOCKS(gfx950_blocks), SIZE(8, 4, 1, 9, 16), GFX9_CONTROL, GCN_CU(32), .cus_per_sqc = 2,
	  .models = { MODEL(8, 128, "MI350", "MI350X", "MI355", "MI355X"),
		      MODEL(4, 0, "MI350P") } },
	{ CHIP(gfx1010, "Radeon RX 5600 and 5700"), .cores = { GC(10, 1, 10) },
	  BLOCKS(gfx1010_blocks), SIZE(1, 2, 2, 10, 16), GFX10_CONTROL, RDNA_CU(40),
	  .models = { MODEL(1, 0, "Navi 10", "RX 5600", "RX 5600 XT", "RX 5600M", "RX 5700",
			    "RX 5700 XT", "RX 5700M", "PRO W5700") } },
	{ CHIP(gfx1030, "Radeon RX 6800 and 6900"), .cores = { GC(10, 3, 0) },
	  BLOCKS(GFX103_BLOCKS(4, 16)), RDNA(4, 10, 16), GFX10_CONTROL,
	  .models = { MODEL(1, 0, "Navi 21", "Sienna Cichlid", "RX 6800", "RX 6800 XT", "RX 6900",
			    "RX 6900 XT", "RX 6950", "RX 6950 XT", "PRO W6800", "PRO V620") } },
	{ CHIP(gfx1031, "Radeon RX 6700"), .cores = { GC(10, 3, 2) },
	  BLOCKS(GFX103_BLOCKS(2, 12)), RDNA(2, 10, 12), GFX10_CONTROL,
	  .models = { MODEL(1, 0, "Navi 22", "Navy Flounder", "RX 6700", "RX 6700 XT", "RX 6700M",
			    "RX 6750", "RX 6750 XT", "RX 6750 GRE", "RX 6800M", "RX 6850M XT") } },
	{ CHIP(gfx1032, "Radeon RX 6600"), .cores = { GC(10, 3, 4) },
	  BLOCKS(GFX103_BLOCKS(2, 8)), RDNA(2, 8, 8), GFX10_CONTROL,
	  .models = { MODEL(1, 0, "Navi 23", "Dimgrey Cavefish", "RX 6600", "RX 6600 XT",
			    "RX 6600M", "RX 6600S", "RX 6650", "RX 6650 XT", "RX 6650M", "RX 6700S",
			    "RX 6800S", "PRO W6600") } },
	{ CHIP(gfx1100, "Radeon RX 7900"), .cores = { GC(11, 0, 0) },
	  BLOCKS(GFX110_BLOCKS(4, 24)), RDNA(6, 8, 24), GFX11_CONTROL,
	  .models = { MODEL(1, 0, "Navi 31", "RX 7900", "RX 7900 XT", "RX 7900 XTX", "RX 7900 GRE",
			    "RX 7900M", "PRO W7800", "PRO W7900") } },
	{ CHIP(gfx1101, "Radeon RX 7700 and 7800"), .cores = { GC(11, 0, 3) },
	  BLOCKS(GFX110_BLOCKS(2, 16)), RDNA(3, 10, 16), GFX11_CONTROL,
	  .models = { MODEL(1, 0, "Navi 32", "RX 7700", "RX 7700 XT", "RX 7800", "RX 7800 XT",
			    "RX 7800M", "PRO W7700", "PRO V710") } },
	{ CHIP(gfx1102, "Radeon RX 7600"), .cores = { GC(11, 0, 2) },
	  BLOCKS(GFX110_BLOCKS(2, 8)), RDNA(2, 8, 8), GFX11_CONTROL,
	  .models = { MODEL(1, 0, "Navi 33", "RX 7600", "RX 7600 XT", "RX 7600M", "RX 7600M XT",
			    "RX 7600S", "RX 7700S", "PRO W7500", "PRO W7600") } },
	{ CHIP(gfx1103, "Radeon 740M to 780M"), .cores = { GC(11, 0, 1), GC(11, 0, 4) },
	  BLOCKS(GFX110_BLOCKS(4, 4)), RDNA(1, 6, 4), GFX11_CONTROL,
	  .models = { MODEL(1, 0, "Phoenix", "Hawk Point", "Radeon 740M", "Radeon 760M",
			    "Radeon 780M", "Ryzen 7640U", "Ryzen 7840U", "Ryzen 7840HS",
			    "Ryzen 7940HS", "Ryzen 8840U", "Ryzen 8845HS", "Ryzen 8945HS",
			    "Ryzen 8600G", "Ryzen 8700G") } },
	{ CHIP(gfx1150, "Radeon 880M and 890M"), .cores = { GC(11, 5, 0) },
	  BLOCKS(GFX115_BLOCKS(4, 4)), RDNA(1, 8, 4), GFX11_CONTROL,
	  .models = { MODEL(1, 0, "Strix Point", "Radeon 880M", "Radeon 890M", "Ryzen AI 9 365",
			    "Ryzen AI 9 HX 370", "Ryzen AI 9 HX 375") } },
	{ CHIP(gfx1151, "Ryzen AI Max"), .cores = { GC(11, 5, 1) },
	  BLOCKS(GFX115_BLOCKS(4, 8)), RDNA(2, 10, 8), GFX11_CONTROL,
	  .models = { MODEL(1, 0, "Strix Halo", "Radeon 8040S", "Radeon 8050S", "Radeon 8060S",
			    "Ryzen AI Max", "Ryzen AI Max 380", "Ryzen AI Max 385",
			    "Ryzen AI Max 390", "Ryzen AI Max+ 395") } },
	{ CHIP(gfx1200, "Radeon RX 9060"), .cores = { GC(12, 0, 0) },
	  BLOCKS(GFX120_BLOCKS(4, 16)), RDNA(2, 8, 16), GFX12_CONTROL,
	  .models = { MODEL(1, 0, "Navi 44", "RX 9060", "RX 9060 XT") } },
	{ CHIP(gfx1201, "Radeon RX 9070"), .cores = { GC(12, 0, 1) },
	  BLOCKS(GFX120_BLOCKS(4, 32)), RDNA(4, 8, 32), GFX12_CONTROL,
	  .models = { MODEL(1, 0, "Navi 48", "RX 9070", "RX 9070 XT", "RX 9070 GRE",
			    "AI PRO R9700") } },
	{ }
};

/* clang-format on */
