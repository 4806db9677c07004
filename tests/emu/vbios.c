// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* An ATOM image with the data tables that amdgpu needs, and no command tables. */
#include "blobs.h"
#include "regs.h"

/* Where this image keeps things. */
enum { PCIR = 0xc0, HEADER = 0x100, COMMANDS = 0x200, DATA = 0x300, FIRMWARE = 0x400, GFX = 0x500 };

/* Positions in the list of data tables. */
enum { FIRMWARE_INFO = 4, GFX_INFO = 14 };

#define SECTORS (ROM_SIZE / 512)

static u8 *add_table(u8 *rom, unsigned int index, u16 offset, u8 format, u8 content)
{
	put(rom + DATA + 4 + 2 * index, offset, 2);
	put(rom + offset, 0x48, 2);
	rom[offset + 2] = format;
	rom[offset + 3] = content;
	return rom + offset;
}

static void add_firmware_info(u8 *rom)
{
	u8 *table = add_table(rom, FIRMWARE_INFO, FIRMWARE, 3, 1);

	put(table + 8, 170000, 4);		/* engine clock, in 10 kHz */
	put(table + 12, 160000, 4);		/* memory clock */
	put(table + 24, BIOS_SCRATCH_0, 4);
}

static void add_gfx_info(u8 *rom, const struct topology *shape)
{
	u8 *table = add_table(rom, GFX_INFO, GFX, 2, 4);

	table[6] = shape->ses;
	table[8] = shape->cus;
	table[9] = shape->sas;
	table[10] = 1;				/* render back ends of an SE */
	table[11] = 16;				/* L2 channels, even where there are 32 */
	put(table + 48, 256, 2);		/* registers */
	put(table + 54, 64, 2);			/* wave size */
	put(table + 56, 8, 2);			/* waves of a SIMD */
	put(table + 58, 64, 2);			/* LDS, in KiB */
	table[63] = 32;				/* scratch slots of a CU */
}

void vbios_build(const struct gpu *gpu, u8 *rom)
{
	put(rom, 0xaa55, 2);
	rom[2] = SECTORS;
	put(rom + 0x18, PCIR, 2);
	memcpy(rom + 0x30, " 761295520", 10);
	put(rom + 0x48, HEADER, 2);
	memcpy(rom + 0x80, "EMULATED", 8);	/* part number */

	memcpy(rom + PCIR, "PCIR", 4);
	put(rom + PCIR + 0x0a, 0x18, 2);	/* its length; Linux ignores a ROM with none */
	put(rom + PCIR + 0x10, SECTORS, 2);
	put(rom + PCIR + 0x14, 0x80ff, 2);	/* the last image, and not x86 code */

	memcpy(rom + HEADER + 4, "ATOM", 4);
	put(rom + HEADER + 0x1e, COMMANDS, 2);
	put(rom + HEADER + 0x20, DATA, 2);
	add_firmware_info(rom);
	add_gfx_info(rom, &gpu->topology);
}
