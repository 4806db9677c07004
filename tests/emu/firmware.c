// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Firmware files that are headers and zeroes. Nothing ever loads them into the device. */
#include <err.h>
#include "blobs.h"

#define HEADER_SIZE	256
#define FILE_SIZE	512

static void write_file(const char *directory, const char *stem, const char *suffix, u16 major,
		       const struct chip *geometry)
{
	g_autofree char *path = g_strdup_printf("%s/%s%s.bin", directory, stem, suffix);
	g_autoptr(GError) error = NULL;
	u8 file[FILE_SIZE] = {};

	put(file, FILE_SIZE, 4);
	put(file + 4, HEADER_SIZE, 4);
	put(file + 8, major, 2);		/* version of the header */
	put(file + 16, 100, 4);			/* version of the microcode */
	put(file + 20, FILE_SIZE - HEADER_SIZE, 4);
	put(file + 24, HEADER_SIZE, 4);
	put(file + 32, geometry ? 1 : 50, 4);	/* version of its features */
	if (geometry)
		geometry_build(geometry, file + HEADER_SIZE);
	if (!g_file_set_contents_full(path, (char *)file, sizeof(file), G_FILE_SET_CONTENTS_NONE,
				      0644, &error))
		errx(1, "%s", error->message);
}

void firmware_write(const struct chip *chip, const char *directory)
{
	if (g_mkdir_with_parents(directory, 0755))
		err(1, "%s", directory);
	write_file(directory, chip->gc_firmware, "_rlc", 2, NULL);
	write_file(directory, chip->gc_firmware, "_mec", 1, NULL);
	write_file(directory, chip->gc_firmware, "_mec2", 1, NULL);
	write_file(directory, chip->gc_firmware, "_gpu_info", 1, chip);
	write_file(directory, chip->sdma_firmware, "", 1, NULL);
}
