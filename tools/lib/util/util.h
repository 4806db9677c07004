/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The kernel's small conveniences, for the programs in user space. */
#ifndef UTIL_UTIL_H
#define UTIL_UTIL_H

#include <stdint.h>
#include <time.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

#ifndef __printf
#define __printf(string, first) __attribute__((format(printf, string, first)))
#endif

#ifndef __maybe_unused
#define __maybe_unused __attribute__((unused))
#endif

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC  1000000000ULL

static inline uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif /* UTIL_UTIL_H */
