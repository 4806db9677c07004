/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The emulated GPU runs no shader, so a compiled kernel counts like a copy kernel and ends at
 * once. One whose arguments start with this structure can also take time, or wait for another.
 */
#ifndef EMU_ORDERS_H
#define EMU_ORDERS_H

#include <stdint.h>

#define ORDERS_MAGIC 0x73726564726f2d6bULL

/**
 * struct kernel_orders - how a kernel behaves
 * @magic: ORDERS_MAGIC
 * @id: tells it from every other that is under way; the packet's index is added to it
 * @duration_ns: its events are spread over this time
 * @sets: if not 0, the address of a 64-bit word to which it writes 1 when it starts
 * @waits_for: if not 0, the address of a 64-bit word; it does not end while that is 0
 */
struct kernel_orders {
	uint64_t magic;
	uint64_t id;
	uint64_t duration_ns;
	uint64_t sets;
	uint64_t waits_for;
};

#endif /* EMU_ORDERS_H */
