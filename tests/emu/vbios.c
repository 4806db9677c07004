// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* An ATOM image with the data tables that amdgpu needs. */
#include "blobs.h"

/* Where this image keeps things. The last two tables are long, and nearly all zeroes. */
enum {
	PCIR = 0xc0,
	HEADER = 0x100,
	COMMANDS = 0x200,
	DATA = 0x300,
	INIT_COMMAND = 0x380,
	FIRMWARE = 0x400,
	GFX = 0x480,
	SMU = 0x500,
	BOARD = 0x580,
	POWER = 0xc00,
};

/* Positions in the list of data tables. */
enum {
	BOARD_INFO = 2,
	FIRMWARE_INFO = 4,
	SMU_INFO = 8,
	GFX_INFO = 14,
	POWER_INFO = 15
};

#define SECTORS		(ROM_SIZE / 512)
#define TABLE_SIZE	0x80
/* The frequency of gpu_clock(), in 10 kHz like all others here. */
#define REFERENCE_CLOCK 10000

static u8 *add_table(u8 *list, unsigned int index, u8 *rom, u16 offset, u8 format, u8 content)
{
	put(list + 4 + 2 * index, offset, 2);
	put(rom + offset, TABLE_SIZE, 2);
	rom[offset + 2] = format;
	rom[offset + 3] = content;
	return rom + offset;
}

/* amdgpu runs this after a reset. It ends at once. */
static void add_init_command(u8 *rom)
{
	add_table(rom + COMMANDS, 0, rom, INIT_COMMAND, 2, 1)[6] = 0x5b;
}

static void add_firmware_info(u8 *rom, const struct generation *generation)
{
	u8 *table = add_table(rom + DATA, FIRMWARE_INFO, rom, FIRMWARE, 3, 1);

	put(table + 8, 170000, 4); /* engine clock */
	put(table + 12, 160000, 4); /* memory clock */
	put(table + 24, generation->bios_scratch, 4);
	put(table + 82, REFERENCE_CLOCK, 2); /* in gfx8's older layout */
}

static void add_gfx_info(u8 *rom, const struct topology *shape)
{
	u8 *table = add_table(rom + DATA, GFX_INFO, rom, GFX, 2, 4);

	table[6] = shape->ses;
	table[8] = shape->cus;
	table[9] = shape->sas;
	table[10] = 1; /* render back ends of an SE */
	table[11] = MIN(shape->l2_channels, REPORTED_L2_CHANNELS);
	put(table + 40, REFERENCE_CLOCK, 4);
	put(table + 48, 256, 2); /* registers */
	put(table + 54, 64, 2); /* wave size */
	put(table + 56, 8, 2); /* waves of a SIMD */
	put(table + 58, 64, 2); /* LDS, in KiB */
	table[63] = 32; /* scratch slots of a CU */
}

static void add_power_tables(u8 *rom, bool baco)
{
	put(add_table(rom + DATA, SMU_INFO, rom, SMU, 3, 1) + 16, REFERENCE_CLOCK, 4);
	add_table(rom + DATA, BOARD_INFO, rom, BOARD, 4, 0);
	/* The board's capabilities. */
	add_table(rom + DATA, POWER_INFO, rom, POWER, 15, 0)[17] = baco ? BIT(3) : 0;
}

void vbios_build(const struct gpu *gpu, u8 *rom)
{
	put(rom, 0xaa55, 2);
	rom[2] = SECTORS;
	put(rom + 0x18, PCIR, 2);
	memcpy(rom + 0x30, " 761295520", 10);
	put(rom + 0x48, HEADER, 2);
	memcpy(rom + 0x80, "EMULATED", 8); /* part number */

	memcpy(rom + PCIR, "PCIR", 4);
	put(rom + PCIR + 0x0a, 0x18, 2); /* its length; Linux ignores a ROM with none */
	put(rom + PCIR + 0x10, SECTORS, 2);
	put(rom + PCIR + 0x14, 0x80ff, 2); /* the last image, and not x86 code */

	memcpy(rom + HEADER + 4, "ATOM", 4);
	put(rom + HEADER + 0x1e, COMMANDS, 2);
	put(rom + HEADER + 0x20, DATA, 2);
	add_init_command(rom);
	add_firmware_info(rom, gpu->chip->generation);
	add_power_tables(rom, gpu->baco);
	add_gfx_info(rom, &gpu->topology);
}
