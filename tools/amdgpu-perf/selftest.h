/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the parts of amdgpu-perf selftest share: the report, and the assumptions that it settles. */
#ifndef AMDGPU_PERF_SELFTEST_H
#define AMDGPU_PERF_SELFTEST_H

#include <counting/gpu.h>
#include <util/util.h>

/* Also the exit status of the process that tests one GPU. */
enum outcome {
	OUTCOME_PASSED,
	OUTCOME_FAILED,
	OUTCOME_SKIPPED,
	NR_OUTCOMES
};

enum assumption {
	ASSUME_LOAD_RUNS,
	ASSUME_ONE_PROFILER,
	ASSUME_ACCESS,
	ASSUME_ANSWERS,
	ASSUME_NO_HANG,
	ASSUME_STATE_KEPT,
	ASSUME_DEBUGFS,
	ASSUME_GPU_CLOCK,
	ASSUME_CONTROL_READS,
	ASSUME_SELECTS_READ,
	ASSUME_BLOCKS_COUNT,
	ASSUME_UNITS_COUNT,
	ASSUME_NO_MIRROR,
	ASSUME_EXACT,
	ASSUME_AGREEMENT,
	ASSUME_OWN_INDEX,
	ASSUME_HIGH_HALF,
	ASSUME_ONE_LATCH,
	ASSUME_ALL_BITS,
	ASSUME_NARROW_EMPTY,
	ASSUME_PROBES_OPEN,
	ASSUME_PACKET_OPENS,
	ASSUME_LIBRARY_LOADS,
	ASSUME_UNGATED,
	ASSUME_GATED,
	ASSUME_JOB_VMIDS,
	ASSUME_IDLE,
	ASSUME_DESKTOP_WAVES,
	ASSUME_DESKTOP_L2,
	ASSUME_BARRIER_HOLDS,
	ASSUME_DISPATCH_WAVES,
	ASSUME_HOLD_UNSEEN,
	NR_ASSUMPTIONS
};

enum verdict {
	VERDICT_FAILS,
	/* It is false, and the product copes with that. */
	VERDICT_HARMLESS,
	VERDICT_HOLDS,
	VERDICT_UNKNOWN,
	/* It is about something that this GPU does not have or use. */
	VERDICT_MOOT,
	NR_VERDICTS
};

/* For each assumption, the mask of the verdicts that it has had on one GPU. */
struct results {
	unsigned char verdicts[NR_ASSUMPTIONS];
};

/* builtin-selftest.c. No name of a host, a user or a process may go into the report. */
void selftest_print(const char *format, ...) __printf(1, 2);
void selftest_say(const char *mark, const char *format, ...) __printf(2, 3);
/* Adds a line of figures to the file only. */
void selftest_record(const char *format, ...) __printf(1, 2);

/* selftest-assumptions.c */
void findings_begin(struct results *results);
/* @block may be NULL. Findings that differ only in @block share a line. */
void settle(enum assumption assumption, enum verdict verdict, const char *block, const char *format,
	    ...) __printf(4, 5);
void settle_plainly(enum assumption assumption, enum verdict verdict, const char *block);
bool has_verdict(enum assumption assumption, enum verdict verdict);
bool has_failure(void);
/* Prints those made since the last call. */
void findings_print(void);
/* The same, after leaving each assumption that has none as unknown for this @reason. */
void findings_end(const char *reason);
/* @results has an element for each struct gpu of @gpus. */
void results_print(const GPtrArray *gpus, const struct results *results);

/* selftest-checks.c. It makes KFD queues, which last as long as the process. */
enum outcome selftest_gpu(const struct gpu *gpu, struct results *results);

#endif /* AMDGPU_PERF_SELFTEST_H */
