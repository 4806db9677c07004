/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Memory as the GPU sees it. @root is the entry that points to a process's top
 * page table, or 0 for the kernel's address space. A bad address is a fault.
 */
#ifndef EMU_MEMORY_H
#define EMU_MEMORY_H

#include "gpu.h"

/* The guest's RAM or VRAM. The pointer is good to the end of the page. */
void *memory_physical(struct gpu *gpu, bool system, u64 address);
bool memory_is_mapped(struct gpu *gpu, u64 root, u64 address);
void memory_read(struct gpu *gpu, u64 root, u64 address, void *to, u64 size);
void memory_write(struct gpu *gpu, u64 root, u64 address, const void *from, u64 size);
u64 memory_load(struct gpu *gpu, u64 root, u64 address, unsigned int size);
void memory_store(struct gpu *gpu, u64 root, u64 address, u64 value, unsigned int size);
/* The root that amdgpu has given to @vmid in the graphics core's hub. */
u64 memory_root(struct gpu *gpu, unsigned int xcc, unsigned int vmid);

#endif /* EMU_MEMORY_H */
