/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef TESTS_FAULTS_RANDOM_EVENTS_H
#define TESTS_FAULTS_RANDOM_EVENTS_H

#include <glib.h>
#include <stdbool.h>

struct fuzz_totals {
	unsigned int opened;
	unsigned int refused;
};

/*
 * Opens, uses and closes events with random attributes on @gpu's PMUs, and aborts
 * on an answer that the ABI rules out. Only a @faulty GPU may refuse a valid event.
 */
struct fuzz_totals fuzz_events(GRand *rand, unsigned int gpu, unsigned int tries, bool faulty);

#endif /* TESTS_FAULTS_RANDOM_EVENTS_H */
