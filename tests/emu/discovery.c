// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The IP discovery table, from which amdgpu learns a chip's blocks and their registers. */
#include "blobs.h"

/* Where this table keeps things. */
enum {
	GC_TABLE = 0x40,
	HARVEST_TABLE = 0x100,
	IP_TABLE = 0x200,
	DIE = IP_TABLE + 80
};

/* Positions in the list of tables. */
enum {
	IP_DISCOVERY,
	GC_INFO,
	HARVEST_INFO
};

#define GC_HEADER_SIZE 12
/* The base of the segments that hold nothing that is modelled. */
#define FAR_SEGMENT    0x4000000

/* clang-format off */

size_t geometry_build(const struct chip *chip, u8 *at)
{
	const struct topology *shape = &chip->shape;
	const u32 geometry[] = {
		shape->ses, shape->cus, shape->sas,
		1,		/* render back ends of an SE */
		MIN(shape->l2_channels, REPORTED_L2_CHANNELS),
		256,		/* registers */
		32, 32, 1792,	/* geometry shader: threads, table depth, primitive buffer */
		2048, 1,	/* parameter cache, double off-chip LDS */
		64, 8,		/* wave size, waves of a SIMD */
		32, 64,		/* scratch slots of a CU, LDS in KiB */
		1, 1,		/* scan converters, packers */
		shape->cus, 32,	/* vector caches of an array, their KiB */
		16, 2,		/* memory interfaces, CUs that share a scalar cache */
		64, 16, 4096,	/* KiB of the instruction, scalar and L2 caches */
	};

	memcpy(at, geometry, sizeof(geometry));
	return sizeof(geometry);
}

static size_t rdna_geometry_build(const struct chip *chip, u8 *at)
{
	const struct topology *shape = &chip->shape;
	const u32 geometry[] = {
		shape->ses,
		shape->cus / 2, 0,	/* WGPs on the two sides of an array */
		4,			/* render back ends of an SE */
		shape->l2_channels,
		1024,			/* registers */
		32, 32, 1792,		/* geometry shader: threads, table depth, primitives */
		1024, 1,		/* parameter cache, double off-chip LDS */
		32, 16,			/* wave size, waves of a SIMD */
		32, 64,			/* scratch slots of a CU, LDS in KiB */
		shape->sas, shape->sas,	/* scan converters and arrays of an SE */
		2, 4,			/* packers, L2 arbiters */
		shape->cus, 16,		/* vector caches of an array, memory interfaces */
		shape->ses * shape->sas * shape->cus,
		2, 32,			/* vector caches of a WGP, their KiB */
		1, 32, 16,		/* scalar caches of a WGP, instruction and data KiB */
		4, 32,			/* L1 channels of an array, their KiB */
		4096,			/* KiB of L2 */
	};

	memcpy(at, geometry, sizeof(geometry));
	return sizeof(geometry);
}

/* clang-format on */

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
	put(table + 4, 3, 2); /* version */
	put(table + 6, end - table, 2);
	put(table + 12, 1, 2); /* dies */
	put(table + 16, DIE, 2);
	list_table(binary, IP_DISCOVERY, IP_TABLE, end - table);
	return end - binary;
}

static void add_gc_table(u8 *binary, const struct chip *chip)
{
	bool rdna = chip->generation->number >= 10;
	u8 *table = binary + GC_TABLE;
	size_t size = GC_HEADER_SIZE;

	size += (rdna ? rdna_geometry_build : geometry_build)(chip, table + size);
	memcpy(table, "GC", 2);
	put(table + 4, rdna ? 1 : 2, 2); /* version 1.2 or 2.1 */
	put(table + 6, rdna ? 2 : 1, 2);
	put(table + 8, size, 4);
	list_table(binary, GC_INFO, GC_TABLE, size);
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
