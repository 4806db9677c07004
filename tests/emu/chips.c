// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The emulated chips. */
#include "chips.h"

enum {
	HW_MP1 = 1, HW_SMUIO = 4, HW_GC = 11, HW_VCN = 12, HW_MMHUB = 34, HW_ATHUB = 35,
	HW_OSSSYS = 40, HW_HDP = 41, HW_SDMA0 = 42, HW_DF = 46, HW_NBIF = 108, HW_UMC = 150,
	HW_MP0 = 255,
};

#define CLASS_DISPLAY		0x038000
#define CLASS_ACCELERATOR	0x120000

/* The bases are this model's choice. Its four MMHUBs are aliases of one. */
static const struct ip_block gfx942_blocks[] = {
	{ HW_GC, 0x090403, 8, 0x10000, { 0x2000, 0xa000 } },
	{ HW_SDMA0, 0x040402, 16, 0x400, { 0x44000 } },
	{ HW_MMHUB, 0x010800, 4, 0, { 0x34000 } },
	{ HW_NBIF, 0x070900, 4, 0, { 0, 0x14, 0xd20 } },
	{ HW_VCN, 0x040003, 4, 0, { 0x54000 } },
	{ HW_ATHUB, 0x010800, 1, 0, { 0xc20 } },
	{ HW_OSSSYS, 0x040402, 1, 0, { 0x10a0 } },
	{ HW_HDP, 0x040402, 1, 0, { 0xf20 } },
	{ HW_DF, 0x040602, 1, 0, { 0x7000 } },
	{ HW_UMC, 0x0c0000, 1, 0, { 0x14000 } },
	{ HW_MP0, 0x0d0006, 1, 0, { 0x16000 } },
	{ HW_MP1, 0x0d0006, 1, 0, { 0x16000 } },
	{ HW_SMUIO, 0x0d0003, 1, 0, { 0x16800, 0x16a00 } },
	{}
};

const struct chip chips[] = {
	{
		.name = "gfx908",
		.device = 0x738c,
		.class = CLASS_DISPLAY,
		.gc_firmware = "arcturus",
		.sdma_firmware = "arcturus_sdma",
		.shape = { .xccs = 1, .ses = 8, .sas = 1, .cus = 16, .l2_channels = 32 },
		.live_cus = 120,
		.gc_vm = 0x2880,
		.gc_fb = 0x2980,
		.mm_vm = { 0x1aa00, 0x1da00 },
		.mm_fb = 0x1ab00,
		.sdma = { 0x1260, 0x1860, 0x1e000, 0x1e400, 0x1e800, 0x1ec00, 0x1f000, 0x1f400 },
	},
	{
		.name = "gfx90a",
		.device = 0x740f,
		.class = CLASS_DISPLAY,
		.gc_firmware = "aldebaran",
		.sdma_firmware = "aldebaran_sdma",
		.shape = { .xccs = 1, .ses = 8, .sas = 1, .cus = 14, .l2_channels = 32 },
		.live_cus = 104,
		.gc_vm = 0x2880,
		.gc_fb = 0x2980,
		.mm_vm = { 0x1abc0 },
		.mm_fb = 0x1acc0,
		.sdma = { 0x1260, 0x1860, 0x1e000, 0x1e400, 0x1e800 },
	},
	{
		.name = "gfx942",
		.device = 0x74a1,
		.class = CLASS_ACCELERATOR,
		.gc_firmware = "gc_9_4_3",
		.sdma_firmware = "sdma_4_4_2",
		.shape = { .xccs = 8, .ses = 4, .sas = 1, .cus = 10, .l2_channels = 16 },
		.live_cus = 38,
		.gc_vm = 0x2860,
		.gc_fb = 0x295c,
		.mm_vm = { 0x34ba0 },
		.mm_fb = 0x34c9c,
		.sdma = { 0x44000, 0x44400, 0x44800, 0x44c00, 0x45000, 0x45400, 0x45800, 0x45c00,
			  0x46000, 0x46400, 0x46800, 0x46c00, 0x47000, 0x47400, 0x47800, 0x47c00 },
		.ip_blocks = gfx942_blocks,
	},
	{}
};
