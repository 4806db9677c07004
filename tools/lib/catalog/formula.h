/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An expression bound to one chip's events: what it needs counted, and its value.
 *
 * An event outside any reduce() is the sum of its instances. On several GPUs,
 * each reduction and constant is taken on each GPU and averaged, which makes a
 * ratio a ratio of sums. A total (bytes, bytes a second) is then multiplied by
 * the number of GPUs, and a lone maximum or minimum is that of all the GPUs.
 */
#ifndef CATALOG_FORMULA_H
#define CATALOG_FORMULA_H

#include "catalog.h"

struct formula;

/*
 * @text is an expression in either of ROCm's dialects, so also any name that
 * catalog_lookup() takes, or a constant such as CU_NUM. @catalog must outlive it.
 */
struct formula *formula_new(const struct catalog *catalog, const char *text, GError **error);
void formula_free(struct formula *formula);

typedef struct formula Formula;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

enum formula_reduction {
	FORMULA_SUM,
	FORMULA_MAX,
	FORMULA_MIN,
	/* Never in a struct formula_counter: the sum is asked for instead. */
	FORMULA_AVR,
};

/**
 * struct formula_counter - one perf event on one GPU
 * @event: a CATALOG_EVENT or CATALOG_LEVEL
 * @accum: it needs the accum flag
 * @instance: a live flat instance, or -1 for all
 * @reduction: of all instances; FORMULA_SUM with a single one
 */
struct formula_counter {
	const struct catalog_entry *event;
	bool accum;
	int instance;
	enum formula_reduction reduction;
};

bool formula_same_counter(const struct formula_counter *a, const struct formula_counter *b);
/* The larger, the smaller, or else the sum. */
double formula_merge(enum formula_reduction reduction, double a, double b);

#define FORMULA_MAX_INSTANCES                                               \
	(AMDGPU_PERF_MAX_XCCS * AMDGPU_PERF_MAX_SES * AMDGPU_PERF_MAX_SAS * \
	 AMDGPU_PERF_MAX_INSTANCES)

/* The instances of one block, as its PMU's caps directory gives them. */
struct formula_layout {
	struct amdgpu_perf_shape shape;
	bool live[FORMULA_MAX_INSTANCES];
};

void formula_layout_of(const struct amdgpu_perf_block *block,
		       const struct amdgpu_perf_topology *topology, struct formula_layout *layout);

/**
 * struct formula_gpu - where the counts of one GPU come from
 * @layout: fills in a zeroed layout; NULL for the chip's largest part. CU_NUM,
 *	SE_NUM and XCC_NUM are the live instances of TA, SPI and GRBM.
 * @count: gives a count, already scaled, or fails with the reason
 * @data: for both
 * @seconds: duration_time; 0 if it is not known
 */
struct formula_gpu {
	void (*layout)(void *data, const struct amdgpu_perf_block *block,
		       struct formula_layout *layout);
	bool (*count)(void *data, const struct formula_counter *counter, double *count,
		      GError **error);
	void *data;
	double seconds;
};

/*
 * The distinct struct formula_counter that formula_eval() will ask @gpu for; only
 * its @layout is used. For TCC_HIT[40] it fails with the valid range.
 */
GArray *formula_counters(const struct formula *formula, const struct formula_gpu *gpu,
			 GError **error);

/* Over GPUs of the formula's chip. With no value, @error has the reason. */
bool formula_eval(const struct formula *formula, const struct formula_gpu *gpus,
		  unsigned int nr_gpus, double *value, GError **error);

/* The block whose instances the formula has a value for, or NULL if it mixes blocks. */
const struct amdgpu_perf_block *formula_block(const struct formula *formula);
/*
 * Whether it has both a bare event and a reduction, or reductions of two kinds. In
 * formula_for_instance() that difference is lost.
 */
bool formula_mixes_reductions(const struct formula *formula);
/* A copy that sees only one flat instance of formula_block(). */
struct formula *formula_for_instance(const struct formula *formula, unsigned int instance);

/* Whether the values of single GPUs add up, also those of different chips. */
bool formula_is_total(const struct formula *formula);

/* Whether its values for single dispatches add up. A maximum or minimum is taken to do so. */
bool formula_is_additive(const struct formula *formula);
bool formula_uses_duration(const struct formula *formula);

/* With its metrics written out. Chips whose formulas print alike can be evaluated together. */
char *formula_print(const struct formula *formula);
/* As a MetricExpr of perf, or NULL with the reason why perf cannot compute it. */
char *formula_print_perf(const struct formula *formula, GError **error);

#endif /* CATALOG_FORMULA_H */
