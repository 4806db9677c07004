/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* perf's software and generic hardware events, counted for a command and its children. */
#ifndef COUNTING_CPU_H
#define COUNTING_CPU_H

#include "measure.h"

/* By perf's name, in lower case, perhaps with ":u". */
bool is_cpu_event(const char *name);

/* Takes the names of such events out of the asks so far. Each gets a count in the run. */
struct cpu_events *cpu_events_take(struct measure *measure);
void cpu_events_free(struct cpu_events *events);

/*
 * For the next pass, in which @pid is about to run the command. With @from_exec, switching on
 * takes effect when it does. An event that cannot be opened gets a reason.
 */
void cpu_events_open(struct cpu_events *events, pid_t pid, bool from_exec);
/* Switching off takes a sample. */
void cpu_events_switch(struct cpu_events *events, bool on);
void cpu_events_sample(struct cpu_events *events);
/* Gives the run's counts their values. That of the whole period is the mean of the passes. */
void cpu_events_write(struct cpu_events *events, enum period period);
/* These go with measure_keep_run() and the saving of an interval, after the writing. */
void cpu_events_keep_run(struct cpu_events *events);
void cpu_events_keep_interval(struct cpu_events *events);

#endif /* COUNTING_CPU_H */
