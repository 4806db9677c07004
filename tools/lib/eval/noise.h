/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* How much a result varies by chance, judged by a kernel's dispatches or by repeated runs. */
#ifndef EVAL_NOISE_H
#define EVAL_NOISE_H

#include "eval.h"

/**
 * struct noise - of one result; all zero if it is not known
 * @error: its standard error, as a share of it
 * @freedom: the degrees of freedom behind that
 */
struct noise {
	double error;
	double freedom;
};

/*
 * Of the sum or mean of a formula over the dispatches of @scope, or over the repeated runs
 * of its GPU. Only dispatches of one kernel and launch size are expected to agree.
 */
struct noise eval_noise(const struct scope *scope, const struct calc *calc);

/*
 * Two results differ by more than this only one time in twenty by chance (Welch's test).
 * NaN unless the noise of both is known.
 */
double noise_margin(double first, struct noise of_first, double second, struct noise of_second);

#endif /* EVAL_NOISE_H */
