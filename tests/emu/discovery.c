// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The IP discovery table, from which amdgpu learns a chip's blocks and their registers. */
#include "blobs.h"

/* Where this table keeps things. */
enum { GC_TABLE = 0x40, HARVEST_TABLE = 0x100, IP_TABLE = 0x200, DIE = IP_TABLE + 80 };

/* Positions in the list of tables. */
enum { IP_DISCOVERY, GC_INFO, HARVEST_INFO };

#define GC_TABLE_SIZE	0x50
/* The base of the segments that hold nothing that is modelled. */
#define FAR_SEGMENT	0x4000000

void geometry_build(const struct chip *chip, u8 *at)
{
	const u32 geometry[] = {
		chip->shape.ses, chip->shape.cus, chip->shape.sas,
		1,		/* render back ends of an SE */
		16,		/* L2 channels, even where there are 32 */
		256,		/* registers */
		32, 32, 1792,	/* geometry shader: threads, table depth, primitive buffer */
		2048, 1,	/* parameter cache, double off-chip LDS */
		64, 8,		/* wave size, waves of a SIMD */
		32, 64,		/* scratch slots of a CU, LDS in KiB */
		1, 1,		/* scan converters, packers */
	};

	memcpy(at, geometry, sizeof(geometry));
}

static u16 checksum(const u8 *from, const u8 *end)
{
	u16 sum = 0;

	while (from < end)
		sum += *from++;
	return sum;
}

static void list_table(u8 *binary, unsigned int index, u16 offset, u16 size)
{
	u8 *entry = binary + 12 + 8 * index;

	put(entry, offset, 2);
	put(entry + 2, checksum(binary + offset, binary + offset + size), 2);
}

/* Writes a struct ip_v3, and returns its end. */
static u8 *add_instance(u8 *at, const struct ip_block *block, unsigned int instance)
{
	put(at, block->hw_id, 2);
	at[2] = instance;
	at[3] = ARRAY_SIZE(block->segments);
	put(at + 4, GUINT32_TO_BE(block->version) >> 8, 3);
	at += 8;
	for (unsigned int i = 0; i < ARRAY_SIZE(block->segments); i++, at += 4) {
		u32 base = block->segments[i];

		put(at, i && !base ? FAR_SEGMENT : base + instance * block->stride, 4);
	}
	return at;
}

static u16 add_ip_table(u8 *binary, const struct ip_block *blocks)
{
	u8 *table = binary + IP_TABLE, *end = binary + DIE + 4;
	unsigned int count = 0;

	for (const struct ip_block *block = blocks; block->hw_id; block++)
		for (unsigned int i = 0; i < block->instances; i++, count++)
			end = add_instance(end, block, i);
	put(binary + DIE + 2, count, 2);

	memcpy(table, "IPDS", 4);
	put(table + 4, 3, 2);			/* version */
	put(table + 6, end - table, 2);
	put(table + 12, 1, 2);			/* dies */
	put(table + 16, DIE, 2);
	list_table(binary, IP_DISCOVERY, IP_TABLE, end - table);
	return end - binary;
}

static void add_gc_table(u8 *binary, const struct chip *chip)
{
	u8 *table = binary + GC_TABLE;

	memcpy(table, "GC", 2);
	put(table + 4, 2, 2);			/* version */
	put(table + 8, GC_TABLE_SIZE, 4);
	geometry_build(chip, table + 12);
	list_table(binary, GC_INFO, GC_TABLE, GC_TABLE_SIZE);
}

void discovery_build(const struct gpu *gpu, u8 *binary)
{
	u16 size = add_ip_table(binary, gpu->chip->ip_blocks);

	add_gc_table(binary, gpu->chip);
	memcpy(binary + HARVEST_TABLE, "HARV", 4);
	list_table(binary, HARVEST_INFO, HARVEST_TABLE, IP_TABLE - HARVEST_TABLE);

	put(binary, 0x28211407, 4);
	put(binary + 10, size, 2);
	put(binary + 8, checksum(binary + 10, binary + size), 2);
}
