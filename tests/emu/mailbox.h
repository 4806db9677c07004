/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The back door through which a test talks to an emulated GPU. It must work
 * without amdgpu and under kernel lockdown, which leaves reads of configuration
 * space. So the guest puts a struct mailbox in a page of its memory, and spells
 * that page's frame number in one-byte reads: MAILBOX_DIGITS + each hexadecimal
 * digit, the highest first, and then MAILBOX_RING.
 */
#ifndef EMU_MAILBOX_H
#define EMU_MAILBOX_H

#include <stdint.h>

#define MAILBOX_DIGITS	  0xe0
#define MAILBOX_RING	  0xf0
#define MAILBOX_NR_DIGITS 8
#define MAILBOX_MAGIC	  0x786f626c69616d21ULL
#define MAILBOX_PAGE_SIZE 4096
#define MAILBOX_MAX_PAGES 128
/* A load pauses if it is not asked for again within this time. */
#define MAILBOX_LEASE_NS  200000000

enum mailbox_status {
	MAILBOX_UNANSWERED,
	MAILBOX_DONE,
	MAILBOX_FAILED,
	MAILBOX_AGAIN
};

/**
 * struct mailbox - one request
 * @magic: MAILBOX_MAGIC
 * @status: set by the GPU
 * @is_load: the buffer holds a struct load_program, for a chip that ROCr cannot
 *	drive. Otherwise it holds a command, which the reply replaces.
 * @nr_pages: size of the buffer
 * @frames: where its pages are
 */
struct mailbox {
	uint64_t magic;
	uint32_t status;
	uint32_t is_load;
	uint32_t nr_pages;
	uint32_t frames[MAILBOX_MAX_PAGES];
};

#endif /* EMU_MAILBOX_H */
