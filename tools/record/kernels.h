/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The kernels of a process, and which of their dispatches the tool wants. */
#ifndef RECORD_KERNELS_H
#define RECORD_KERNELS_H

#include <rocr/hsa.h>

#include "protocol.h"

/* Call it once the runtime has put a code object into @executable. */
void kernels_loaded(hsa_handle executable);

/* Call it before the runtime destroys @executable. */
void kernels_forget(hsa_handle executable);

void kernels_forget_all(void);

/*
 * Numbers a dispatch of the kernel whose descriptor is at @address, and says whether it is to
 * be counted. If so, @arrived gets its index, iteration and kernel.
 */
bool kernels_choose(uint64_t address, const char *chip, struct record_arrived *arrived);

void kernels_after_fork(void);

#endif /* RECORD_KERNELS_H */
