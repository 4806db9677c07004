// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Telling a counter's progress from a wrap, a torn read and a fault. */
#include "counter.h"

#define FASTEST_CLOCK_GHZ 3
#define WAVES_PER_WGP	  64
#define SIMDS_PER_WGP	  4

/* The fastest counter is 8 us from a carry here. */
#define ABOUT_TO_CARRY 0xff000000

/* Brings *@value, the last reading, up to date. Differences of it are right modulo 2^64. */
enum amdgpu_perf_reading amdgpu_perf_counter_update64(__u64 *value, __u64 reading)
{
	__u64 last = *value;

	if (reading == ~0ULL)
		return AMDGPU_PERF_READING_NONSENSE;

	if (reading < last && (__s64)(reading - last) < 0) {
		/*
		 * Should the halves not be latched together, a carry between
		 * the two reads puts one reading 2^32 ahead, with a low half
		 * close to its top. The counter then catches up with it.
		 */
		if (last >> 32 && last >> 32 == reading >> 32 && (__u32)last >= ABOUT_TO_CARRY)
			return AMDGPU_PERF_READING_GOOD;
		return AMDGPU_PERF_READING_CLEARED;
	}
	*value = reading;
	return AMDGPU_PERF_READING_GOOD;
}

/*
 * The 32-bit counters have been seen to stick at their highest value, and are
 * not known never to wrap. A @late reading leaves time for a whole lap, which
 * would end anywhere: only a step of under 1/256 of the range is then believed.
 */
enum amdgpu_perf_reading amdgpu_perf_counter_update32(__u64 *value, __u32 reading, bool late)
{
	__u64 last = *value;

	*value = reading;
	if (reading == ~0U || reading < last || (late && (reading - last) >> 24))
		return AMDGPU_PERF_READING_FULL;
	return reading >> 31 ? AMDGPU_PERF_READING_HALF_FULL : AMDGPU_PERF_READING_GOOD;
}

/* The shortest time in which a 32-bit counter can go from empty to full. */
__u64 amdgpu_perf_counter_fill_ns(bool per_wave)
{
	return per_wave ? (1ULL << 32) / WAVES_PER_WGP / FASTEST_CLOCK_GHZ :
			  (1ULL << 32) / SIMDS_PER_WGP / FASTEST_CLOCK_GHZ;
}
