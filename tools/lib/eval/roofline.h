/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The peaks of a GPU, and where some work stands under them. */
#ifndef EVAL_ROOFLINE_H
#define EVAL_ROOFLINE_H

#include "eval.h"

/* From memory towards the compute unit. */
enum memory_level {
	LEVEL_HBM,
	LEVEL_L2,
	LEVEL_L1,
	LEVEL_LDS,
	NR_LEVELS,
};

enum pipe {
	PIPE_VECTOR_FP16,
	PIPE_VECTOR_FP32,
	PIPE_VECTOR_FP64,
	PIPE_MATRIX_FP6_FP4,
	PIPE_MATRIX_FP8,
	PIPE_MATRIX_FP16,
	PIPE_MATRIX_BF16,
	PIPE_MATRIX_FP32,
	PIPE_MATRIX_FP64,
	NR_PIPES,
};

#define ROOF_FROM_OPTION "--set"

/**
 * struct roof - a peak; its strings live as long as the run
 * @name: such as "HBM" or "Vector_FP32"
 * @label: such as "HBM" or "vector FP32"
 * @work: the metric that it bounds, in bytes or FLOP
 * @exists: the chip has this unit, and counts its work
 * @peak: in GB/s or GFLOP/s; NaN if it is not known
 * @source: where @peak is from, in words; or why it is not known
 * @needs_packing: it was measured with packed instructions, which count as half. A kernel
 *	that reaches it therefore stands at half its height.
 */
struct roof {
	const char *name;
	const char *label;
	const char *work;
	bool exists;
	double peak;
	const char *source;
	bool needs_packing;
};

/**
 * struct roofs - those of one GPU
 * @memory: the slopes
 * @compute: the ceilings
 * @ghz: its clock, or NaN
 * @source: one line on where they are from, or NULL if none is known
 */
struct roofs {
	struct roof memory[NR_LEVELS];
	struct roof compute[NR_PIPES];
	double ghz;
	const char *source;
};

/**
 * struct level_use - traffic to one level from the one above it
 * @bytes: in both directions
 * @bandwidth: the same in GB/s
 * @intensity: FLOP for each byte: this level's point is at (@intensity, roofline.flops)
 * @pct_of_roof: @bandwidth in percent of the level's roof
 * @hit_rate: in percent; HBM and LDS have none
 */
struct level_use {
	struct value bytes;
	struct value bandwidth;
	struct value intensity;
	struct value pct_of_roof;
	struct value hit_rate;
};

/* @flops is in GFLOP/s. */
struct pipe_use {
	struct value flops;
	struct value pct_of_roof;
};

/**
 * struct roofline - some work; a value either has a reason or is finite
 * @flops: GFLOP/s of all precisions. Integer work has 0, and so no point on a plot.
 * @roof: its text is "memory" or "compute": whether HBM's slope or a ceiling is above the work
 * @pct_of_roof: how much of that roof it reaches. Work with few FLOP, or no count of them, is
 *	placed by the time that its vector and matrix instructions take.
 * @read_bytes: the part of HBM's bytes that was read
 * @write_bytes: and the rest
 * @levels: the memory hierarchy
 * @pipes: the arithmetic
 * @main_pipe: the one that is nearest to its roof, or NR_PIPES if none has work
 *
 * Rates are over the time of the dispatches, or the busy time of a whole run.
 */
struct roofline {
	struct value flops;
	struct value roof;
	struct value pct_of_roof;
	struct value read_bytes;
	struct value write_bytes;
	struct level_use levels[NR_LEVELS];
	struct pipe_use pipes[NR_PIPES];
	enum pipe main_pipe;
};

/* roofs.c: from the workload's roofline.csv, else from the chip's data. */
void roofs_find(const struct run_gpu *gpu, struct roofs *roofs);
/* Whether the GPU's chip has an event or metric. */
bool chip_has(const struct run_gpu *gpu, const char *name);

/* @scope has a frame of one row, which the strings of @roofline belong to. */
void roofline_eval(const struct scope *scope, const struct roofs *roofs, struct roofline *roofline);
/* The rows of "-i roofline", with a @note on where the roofs are from. */
GPtrArray *roofline_rows(const struct scope *scope, const char **note);
/* Whether the frame has columns for all of a metric's events, with values or without. */
bool was_counted(const struct scope *scope, const char *metric);
/* The value of a well-formed formula on a frame of one row. It has a reason, or is finite. */
struct value eval_single(const struct scope *scope, const char *formula);

#endif /* EVAL_ROOFLINE_H */
