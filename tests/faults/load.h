/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Loads that need no queue, so that they go on happening through a hang, a reset or an unbind. */
#ifndef TESTS_FAULTS_LOAD_H
#define TESTS_FAULTS_LOAD_H

/* Makes @items, each BLOCK:ID[@I]=COUNT and the last NULL, happen at once. Exits if it cannot. */
void load_now(unsigned int gpu, char *const *items);

#endif /* TESTS_FAULTS_LOAD_H */
