/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef AMDGPU_PERF_SEQUENCE_H
#define AMDGPU_PERF_SEQUENCE_H

#include "counter.h"
#include "slots.h"

/* Whether registers read back as they were written, so that a sample can check them. */
enum amdgpu_perf_check {
	AMDGPU_PERF_CHECK_UNTRIED,
	AMDGPU_PERF_CHECK_ON,
	AMDGPU_PERF_CHECK_OFF,
	/* Some selects of a block do, so the counters of the others are probably not there. */
	AMDGPU_PERF_CHECK_PARTIAL,
};

/**
 * struct amdgpu_perf_instance - the counters of one instance of a block
 * @wanted: mask of the slots to read in the next sample
 * @witness: mask of those whose selects that sample reads back here
 * @mute: mask of those whose selects did not read back when they were last tried
 * @values: their last readings
 */
struct amdgpu_perf_instance {
	__u8 wanted;
	__u8 witness;
	__u8 mute;
	__u64 values[AMDGPU_PERF_MAX_SLOTS];
};

/**
 * struct amdgpu_perf_counters - the counters of one block on one GPU
 * @block: the block
 * @shape: its extent on this GPU
 * @layout: what the hardware was last told to count
 * @next: what the next start will tell it
 * @instances: by flat number
 * @lap_ns: a sample that ends after this time cannot rule out a lap of a 32-bit counter
 * @worst: the worst reading of the last sample
 * @tried: how many slots have had their selects tried
 * @check: what the trials have found
 */
struct amdgpu_perf_counters {
	const struct amdgpu_perf_block *block;
	struct amdgpu_perf_shape shape;
	struct amdgpu_perf_layout layout;
	struct amdgpu_perf_layout next;
	struct amdgpu_perf_instance *instances;
	__u64 lap_ns;
	enum amdgpu_perf_reading worst;
	unsigned int tried;
	enum amdgpu_perf_check check;
};

#define AMDGPU_PERF_PERFMON_RESET  0
#define AMDGPU_PERF_PERFMON_COUNT  1
#define AMDGPU_PERF_PERFMON_STATE  0xf
#define AMDGPU_PERF_PERFMON_SAMPLE 0x400

enum amdgpu_perf_meaning {
	AMDGPU_PERF_MEANS_NOTHING,
	AMDGPU_PERF_MEANS_COMMAND,
	AMDGPU_PERF_MEANS_STATE,
	AMDGPU_PERF_MEANS_STATE_TRIAL,
	AMDGPU_PERF_MEANS_SELECT,
	AMDGPU_PERF_MEANS_SELECT_TRIAL,
	AMDGPU_PERF_MEANS_VALUE,
	AMDGPU_PERF_MEANS_LOW_HALF,
	AMDGPU_PERF_MEANS_HIGH_HALF,
	AMDGPU_PERF_MEANS_SAMPLED,
	AMDGPU_PERF_MEANS_STARTED,
};

/* The event that a select is tried with. A register that is mute would pass for event 0. */
#define AMDGPU_PERF_TRIAL_EVENT 1

/* Where the words that an operation yields belong. */
struct amdgpu_perf_note {
	__u8 meaning;
	__u8 block;
	__u8 slot;
	__u16 flat;
};

/* Register operations for one GPU, and what came of them. */
struct amdgpu_perf_batch {
	const struct amdgpu_perf_chip *chip;
	const struct amdgpu_perf_topology *topology;
	struct amdgpu_perf_counters counters[AMDGPU_PERF_MAX_BLOCKS];
	/* What was last written to CP_PERFMON_CNTL, and whether its sample bit reads back. */
	__u32 command;
	bool sample_bit_stays;
	/* Whether that register has been tried, and what the last trial found. */
	bool control_tried;
	enum amdgpu_perf_check control_check;

	unsigned int nr_ops;
	unsigned int nr_words;
	bool overflow;
	struct amdgpu_perf_op ops[AMDGPU_PERF_MAX_OPS];
	struct amdgpu_perf_note notes[AMDGPU_PERF_MAX_OPS];
	__u32 words[2 * AMDGPU_PERF_MAX_OPS];
};

/**
 * struct amdgpu_perf_outcome - what a batch found
 * @sampled_ns: when the counters were latched, if it was timed
 * @started_ns: when they were started, likewise
 * @running: mask of the XCCs whose counters were found running
 * @stopped: mask of those whose counters were found stopped
 * @foreign: a select or the sample bit is not as it was written
 * @worst: the worst reading of any register
 */
struct amdgpu_perf_outcome {
	__u64 sampled_ns;
	__u64 started_ns;
	__u32 running;
	__u32 stopped;
	bool foreign;
	enum amdgpu_perf_reading worst;
};

/* sequence.c */
void amdgpu_perf_batch_clear(struct amdgpu_perf_batch *batch);
void amdgpu_perf_batch_forget_trials(struct amdgpu_perf_batch *batch, bool passed_too);
bool amdgpu_perf_batch_runs_untried(const struct amdgpu_perf_batch *batch);
void amdgpu_perf_batch_probe(struct amdgpu_perf_batch *batch);
void amdgpu_perf_batch_sample(struct amdgpu_perf_batch *batch, bool verify, bool timed);
void amdgpu_perf_batch_start(struct amdgpu_perf_batch *batch, bool verify);
void amdgpu_perf_batch_stop(struct amdgpu_perf_batch *batch, unsigned int xcc);

/* decode.c */
struct amdgpu_perf_outcome amdgpu_perf_batch_decode(struct amdgpu_perf_batch *batch, __u64 now);
void amdgpu_perf_batch_started(struct amdgpu_perf_batch *batch);

#endif /* AMDGPU_PERF_SEQUENCE_H */
