/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The packets of a compute queue from gfx9 on: AQL in the ring, PM4 in the buffers that it names. */
#ifndef KFD_PACKETS_H
#define KFD_PACKETS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PM4_PRED_EXEC	    0x23
#define PM4_INDIRECT_BUFFER 0x3f
#define PM4_COPY_DATA	    0x40
#define PM4_EVENT_WRITE	    0x46
#define PM4_ACQUIRE_MEM	    0x58
#define PM4_SET_SH_REG	    0x76
#define PM4_SET_UCONFIG_REG 0x79

/* @dwords counts the header too. */
#define PM4_HEADER(opcode, dwords) (3U << 30 | ((dwords)-2) << 16 | (opcode) << 8)

#define PM4_SH_BASE	 0x2c00
#define PM4_UCONFIG_BASE 0xc000
#define PM4_BUFFER_VALID (1U << 23)

#define COMPUTE_PERFCOUNT_ENABLE 0x2e0b

/* Opens the queue that runs it for counting. */
#define PM4_OPEN_QUEUE_DWORDS 3
static inline void pm4_open_queue(uint32_t *commands)
{
	commands[0] = PM4_HEADER(PM4_SET_SH_REG, PM4_OPEN_QUEUE_DWORDS);
	commands[1] = COMPUTE_PERFCOUNT_ENABLE - PM4_SH_BASE;
	commands[2] = 1;
}

#define AQL_VENDOR	0
#define AQL_INVALID	1
#define AQL_DISPATCH	2
#define AQL_BARRIER_AND 3
#define AQL_BARRIER_OR	5
#define AQL_TYPE_MASK	0xff
#define AQL_BARRIER_BIT (1U << 8)

#define AQL_VENDOR_MASK	   (0xffU << 16)
#define AQL_VENDOR_PM4	   (1U << 16)
#define AQL_VENDOR_BARRIER (2U << 16)
#define AQL_VENDOR_MARKER  (0xfeU << 16)
/* Wait for earlier packets, and fence at system scope before and after. */
#define AQL_ORDERED	   (AQL_BARRIER_BIT | 2U << 9 | 2U << 11)

struct aql_packet {
	uint32_t header;
	uint32_t body[13];
	uint64_t signal;
};

static inline bool aql_is_barrier(uint32_t header)
{
	uint32_t type = header & AQL_TYPE_MASK;

	return type == AQL_BARRIER_AND || type == AQL_BARRIER_OR ||
	       (type == AQL_VENDOR && (header & AQL_VENDOR_MASK) == AQL_VENDOR_BARRIER);
}

/* Waits until @dependency, if there is one, is 0. Then it takes 1 from @signal. It has no fence. */
static inline struct aql_packet aql_barrier(uint32_t flags, uint64_t dependency, uint64_t signal)
{
	return (struct aql_packet){
		.header = AQL_BARRIER_AND | flags,
		.body = { 0, dependency, dependency >> 32 },
		.signal = signal,
	};
}

static inline struct aql_packet aql_run_pm4(const uint32_t *commands, uint32_t dwords)
{
	uint64_t address = (uintptr_t)commands;

	return (struct aql_packet){
		.header = AQL_VENDOR | AQL_VENDOR_PM4 | AQL_ORDERED,
		/* The last is the number of dwords that follow it. */
		.body = { PM4_HEADER(PM4_INDIRECT_BUFFER, 4), address, address >> 32,
			  PM4_BUFFER_VALID | dwords, 10 },
	};
}

/* The header makes a slot valid, so it goes in last. */
static inline void aql_store(struct aql_packet *slot, const struct aql_packet *packet)
{
	memcpy(slot->body, packet->body, sizeof(slot->body));
	slot->signal = packet->signal;
	__atomic_store_n(&slot->header, packet->header, __ATOMIC_RELEASE);
}

#endif /* KFD_PACKETS_H */
