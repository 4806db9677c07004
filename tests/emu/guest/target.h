/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The emulated GPUs as the guest sees them. These functions exit when they fail. */
#ifndef EMU_GUEST_TARGET_H
#define EMU_GUEST_TARGET_H

#include "../counters/program.h"
#include "../mailbox.h"

#define MAX_TARGETS 8

struct target {
	/* Such as 0000:00:02.0. */
	char address[16];
	unsigned int bus;
	unsigned int slot;
	enum chip_id chip;
};

/* Fills in every GPU, in PCI order, and returns their number. */
unsigned int find_targets(struct target targets[MAX_TARGETS]);
/* Decodes the argument of --gpu. */
unsigned int target_number(const char *text, unsigned int nr_targets);
/* Hands @buffer to the GPU's mailbox, which may change it. */
enum mailbox_status target_call(const struct target *target, bool is_load, void *buffer,
				size_t size);

/* rocr.c: gives each partition a queue, and then runs programs on all of them. */
void rocr_open(const struct target *target);
void rocr_run(struct load_program *program);

/* replay.c: appends the first dispatch of the rocprof dump in @directory. */
void load_add_replay(struct load_program *program, enum chip_id chip, const char *directory);

#endif /* EMU_GUEST_TARGET_H */
