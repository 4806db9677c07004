/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One emulated GPU. Each runs in a process of its own, with one thread. */
#ifndef EMU_GPU_H
#define EMU_GPU_H

#include <glib.h>
#include <util/util.h>
#include "chips.h"

#define MAX_GPUS	8
/* Eight of them must fit below 4 GiB. */
#define VRAM_SIZE	(64U << 20)
/* Where VRAM lies in the address space of VMID 0. */
#define VRAM_BASE	0x8000000000ULL
#define GPU_PAGE_SIZE	4096
#define ROM_SIZE	4096
#define NR_REGS		0x80000
#define MAX_RAM_REGIONS	8

#define BIT(n)			(1ULL << (n))
/* The @width bits of @value from bit @low up. */
#define FIELD(value, low, width) ((u32)((value) >> (low) & (BIT(width) - 1)))

struct ram_region {
	u64 address;
	u64 size;
	u8 *host;
};

/**
 * struct gpu - the state of the device
 * @number: its position on the command line, and so in PCI order
 * @chip: its design
 * @topology: its units
 * @partition_xccs: XCCs in each compute partition
 * @tracing: log every register access and packet
 * @faulted: something was asked of it that silicon would not honour
 * @qtest: the socket that delivers interrupts
 * @config: PCI configuration space
 * @rom: the VBIOS
 * @vram: its memory
 * @ram: the guest's memory
 * @regs: the registers that are plain storage
 * @fixed: which of them ignore writes
 * @queues: every struct queue that is mapped
 * @timers: every struct timer that is pending, the earliest first
 * @counters: the counter model, which belongs to counter-hook.c
 * @mailbox_frame: the digits that mailbox.c has been given
 */
struct gpu {
	unsigned int number;
	const struct chip *chip;
	struct topology topology;
	unsigned int partition_xccs;
	bool tracing;
	bool faulted;
	int qtest;
	u8 config[256];
	u8 rom[ROM_SIZE];
	u8 *vram;
	struct ram_region ram[MAX_RAM_REGIONS];
	u32 regs[NR_REGS];
	bool fixed[NR_REGS];
	GList *queues;
	GList *timers;
	struct counters *counters;
	u32 mailbox_frame;
};

static inline u64 pair(const u32 *low_then_high)
{
	return low_then_high[0] | (u64)low_then_high[1] << 32;
}

/* gpu.c */
void gpu_power_on(struct gpu *gpu);
void gpu_say(const struct gpu *gpu, const char *format, ...) __printf(2, 3);
/* Prints "emu-gpuN: FAULT: ..." and makes emu-gpu fail when QEMU has ended. */
void gpu_fault(struct gpu *gpu, const char *format, ...) __printf(2, 3);
/* The GPU's 100 MHz clock. */
u64 gpu_clock(void);

#define gpu_trace(gpu, ...) ((gpu)->tracing ? gpu_say(gpu, __VA_ARGS__) : (void)0)

/* options.c: "CHIP[:OPTION]...". Exits with a message if it is wrong. */
void gpu_configure(struct gpu *gpu, const char *description);

/* proxy.c: serves QEMU on @socket, and the timers, until QEMU ends. */
void proxy_serve(struct gpu *gpu, int socket);

/* pci.c */
void pci_power_on(struct gpu *gpu);
u32 pci_config_read(struct gpu *gpu, u32 offset, u32 size);
void pci_config_write(struct gpu *gpu, u32 offset, u32 value, u32 size);
u64 pci_bar_read(struct gpu *gpu, u64 address, u32 size);
void pci_bar_write(struct gpu *gpu, u64 address, u64 value, u32 size);
void pci_send_msi(struct gpu *gpu);

/* mailbox.c: sees each one-byte read of configuration space. */
void mailbox_config_read(struct gpu *gpu, u32 offset);

/* irq.c: puts a vector in the IH ring, given its dwords 0, 3 and 4, and interrupts. */
void irq_raise(struct gpu *gpu, u32 source, u32 origin, u32 data);

#endif /* EMU_GPU_H */
