/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The counters of one emulated GPU. The model needs neither QEMU nor a guest,
 * and shares no table with the driver that it judges.
 *
 * Registers are dword offsets as PM4 has them: absolute, but local to the XCC.
 */
#ifndef EMU_COUNTERS_H
#define EMU_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "../topology.h"

struct counters;
struct load;
struct load_program;

/**
 * struct counter_host - what the model needs from its surroundings
 * @fault: reports something that silicon would not honour
 * @context: for @fault
 * @now: the time in ns, which never runs backwards
 */
struct counter_host {
	void (*fault)(void *context, const char *message);
	void *context;
	uint64_t (*now)(void);
};

/* Returns NULL for an unknown chip. Without @topology, nothing is fused off. */
struct counters *counters_new(const char *chip, const struct topology *topology,
			      const struct counter_host *host);
void counters_free(struct counters *counters);

/* The model owns GRBM_GFX_INDEX and the counters' selects, values and controls. */
bool counters_owns(const struct counters *counters, uint32_t reg);
uint32_t counters_read(struct counters *counters, unsigned int xcc, uint32_t reg);
void counters_write(struct counters *counters, unsigned int xcc, uint32_t reg, uint32_t value);

/* A reset, a suspend or GFXOFF: selects, controls and counts are gone. */
void counters_lose_state(struct counters *counters);
/* From gfx11 nothing counts without a @stable power level, which also holds off GFXOFF. */
void counters_set_power(struct counters *counters, bool stable, bool gfxoff_allowed);
/* The mask of the VMIDs that the scheduler gives to processes. At first it is the upper eight. */
void counters_set_vmids(struct counters *counters, uint32_t vmids);
/* The graphics core has nothing to do. If GFXOFF is allowed, it strikes at once. */
void counters_idle(struct counters *counters);
/* A queue on the XCCs in the mask @xccs begins or ends a wait, at a barrier or for a kernel. */
void counters_set_busy(struct counters *counters, uint32_t xccs, bool busy);

/*
 * Starts the share of @program that falls to the XCCs in the mask @xccs, of
 * which those in @open_xccs have the queue gate open. Returns NULL, with the
 * reason in @program->error, if it names something that the GPU lacks. A program
 * that has been started and not stopped is resumed.
 */
struct load *load_start(struct counters *counters, struct load_program *program, uint32_t xccs,
			uint32_t open_xccs);
/* The time at which it was first started. */
uint64_t load_begin(const struct load *load);
/* The time at which all its events have happened. */
uint64_t load_end(const struct load *load);
/* Nothing happens after @time. If the load is started again, it catches up. */
void load_pause_at(struct load *load, uint64_t time);
/* Frees a load. What was not yet due never happens. */
void load_stop(struct counters *counters, struct load *load);

/* Runs a command of gpu-ctl. If it returns false, @reply says why. */
bool counters_command(struct counters *counters, const char *command, FILE *reply);
/* Injected faults that are for the queues to act out. */
bool counters_hung(const struct counters *counters);
bool counters_ignore_descriptor(const struct counters *counters);
bool counters_ignore_barrier(const struct counters *counters);
bool counters_ignore_lanes(const struct counters *counters);
uint64_t counters_delay_ns(const struct counters *counters);

#endif /* EMU_COUNTERS_H */
