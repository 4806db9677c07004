/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A metric that has more events than fit the counters, so that no one dispatch has them all. */
#ifndef EVAL_MEANS_H
#define EVAL_MEANS_H

#include "eval.h"

#define MEANS_ONLY \
	"its events were counted in different dispatches, whose counts differ; record --replay completes it"

/*
 * As eval_formula(), for a formula that reduces nothing. If its events took turns, each
 * dispatch gets the value for the mean counts of its kernel and launch size, with less coverage.
 * @has_spread is cleared if counts behind such a mean differ: then only the rows' mean is of use.
 */
struct series eval_with_means(const struct scope *scope, const struct calc *calc, bool *has_spread);

#endif /* EVAL_MEANS_H */
