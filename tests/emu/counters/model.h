/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The state of the counter model, for its own files. */
#ifndef EMU_COUNTERS_MODEL_H
#define EMU_COUNTERS_MODEL_H

#include <sys/queue.h>
#include <util/util.h>

#include "counters.h"
#include "tables.h"

#define PERFMON_STATE  0x00f
#define PERFMON_SAMPLE 0x400

enum perfmon_state {
	PERFMON_RESET,
	PERFMON_COUNTING,
	PERFMON_STOPPED
};

#define TRACE_LENGTH 4096

struct slot {
	uint32_t select;
	uint64_t count;
	uint64_t latched;
};

/* One copy of a block. @instance is as GRBM_GFX_INDEX has it. */
struct unit {
	uint8_t xcc;
	uint8_t se;
	uint8_t sa;
	uint8_t instance;
	bool live;
	struct slot slots[MAX_SLOTS];
};

/* What gpu-ctl can make go wrong in one block. */
enum flaw {
	FLAW_MISCOUNT,
	FLAW_SILENT,
	FLAW_DEAD,
	FLAW_MIRROR,
	FLAW_GATED,
	FLAW_UNGATED,
	FLAW_FULL,
	FLAW_MUTE,
	FLAW_SHORT,
	FLAW_INFLATE,
	NR_FLAWS
};

struct block {
	const struct block_layout *layout;
	unsigned int nr_slots;
	/* The extent of one XCC's share. */
	unsigned int ses;
	unsigned int sas;
	unsigned int instances;
	/* By flat instance. */
	struct unit *units;
	unsigned int nr_units;
	unsigned int nr_live;
	bool gated[MAX_EVENTS];
	bool level[MAX_EVENTS];
	bool flaws[NR_FLAWS];
	/* Where a flaw of one unit strikes. */
	struct unit *last_live;
};

struct xcc {
	uint32_t index;
	uint32_t controls[NR_CONTROLS];
	/* It was stopped with an SQ event selected, which gfx10 does not survive. */
	bool sq_dead;
	/* The other profiler, and not the guest, last wrote CP_PERFMON_CNTL. */
	bool foreign_state;
	/* The queues that are in the middle of a packet. */
	unsigned int busy_queues;
	uint64_t samples;
	uint64_t resets;
};

enum reg_kind {
	REG_NONE,
	REG_INDEX,
	REG_CONTROL,
	REG_SELECT,
	REG_LOW,
	REG_HIGH
};

/* What an offset means. @id is a control's or a block's. */
struct reg {
	enum reg_kind kind;
	unsigned int id;
	unsigned int slot;
};

struct access {
	uint64_t time;
	uint32_t index;
	uint32_t value;
	uint16_t reg;
	uint8_t xcc;
	bool write;
};

struct counter_stats {
	uint64_t value_reads;
	uint64_t other_reads;
	uint64_t writes;
	uint64_t submissions;
	uint64_t dwords;
	uint64_t other_submissions;
	uint64_t foreign_writes;
	uint64_t foreign_samples;
};

struct counters {
	enum chip_id chip_id;
	const struct counter_chip *chip;
	struct topology topology;
	struct counter_host host;
	struct block blocks[NR_BLOCKS];
	struct xcc xccs[MAX_XCCS];
	/* The events that integrate the previous slot every cycle, and every fourth. */
	int accumulator;
	int slow_accumulator;
	bool stable_power;
	bool gfxoff_allowed;
	/* Mask of the VMIDs that processes run under. */
	uint32_t process_vmids;
	LIST_HEAD(, load) loads;
	/* When loads_settle() last ran. */
	uint64_t settled;

	bool hung;
	bool all_ones;
	bool foreign;
	bool mute_control;
	bool mute_selects;
	bool no_clock;
	bool desktop;
	bool low_vmid;
	bool free_clocks;
	bool ignores_descriptor;
	bool ignores_packet;
	bool ignores_barrier;
	bool ignores_lanes;
	uint64_t delay_ns;

	struct counter_stats stats;
	struct access trace[TRACE_LENGTH];
	uint64_t nr_traced;
};

#define for_each_unit(unit, block) \
	for (struct unit *unit = (block)->units; unit < (block)->units + (block)->nr_units; unit++)

static inline uint32_t event_mask(const struct block_layout *layout, unsigned int slot)
{
	return layout->narrow_slots >> slot & 1 ? 0xff : (1U << layout->event_bits) - 1;
}

/* units.c */
void *counters_alloc(size_t size);
__printf(2, 3) void counters_fault(struct counters *counters, const char *format, ...);

/* registers.c */
struct reg decode_reg(const struct counters *counters, uint32_t offset);
void describe_access(const struct counters *counters, const struct access *access, FILE *out);
void set_perfmon(struct counters *counters, unsigned int xcc, uint32_t value);

/* load.c: makes everything happen that is due. Call it before any change of state. */
void loads_settle(struct counters *counters);

/* report.c */
void report_stats(const struct counters *counters, bool all, FILE *out);
void report_trace(const struct counters *counters, FILE *out);
void report_state(const struct counters *counters, FILE *out);
void report_units(const struct counters *counters, FILE *out);

#endif /* EMU_COUNTERS_MODEL_H */
