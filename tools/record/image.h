/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The ELF image of a code object, which must outlive the application's own copy. */
#ifndef RECORD_IMAGE_H
#define RECORD_IMAGE_H

#include <rocr/hsa.h>

struct image {
	char *bytes;
	size_t size;
	/* Where @bytes are in a mapped file, the start of that mapping. */
	char *mapping;
};

/* Call it while the runtime is loading @code. If it fails, @image is empty. */
void image_keep(struct image *image, hsa_handle code);

/* Gives it to the tool, and drops it. Returns the tool's id for it, or 0. */
uint32_t image_send(struct image *image);

void image_drop(struct image *image);

#endif /* RECORD_IMAGE_H */
