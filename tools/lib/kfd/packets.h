/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The packets of a compute queue from gfx9 on: AQL in the ring, PM4 in the buffers that it names. */
#ifndef KFD_PACKETS_H
#define KFD_PACKETS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include <amdgpu/pm4.h>

#define PM4_INDIRECT_BUFFER 0x3f
#define PM4_BUFFER_VALID    (1U << 23)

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

/* The same for commands that use the counters, with aqlprofile's cache policy. */
static inline struct aql_packet aql_run_batch(unsigned int generation, const uint32_t *commands,
					      uint32_t dwords)
{
	return aql_run_pm4(commands, dwords | (generation < 12 ? 1U : 3U) << 28);
}

/* The header makes a slot valid, so it goes in last. */
static inline void aql_store(struct aql_packet *slot, const struct aql_packet *packet)
{
	memcpy(slot->body, packet->body, sizeof(slot->body));
	slot->signal = packet->signal;
	__atomic_store_n(&slot->header, packet->header, __ATOMIC_RELEASE);
}

#endif /* KFD_PACKETS_H */
