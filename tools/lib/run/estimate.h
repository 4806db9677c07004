/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Totals over dispatches of which only some were counted. It keeps sums for each kernel and
 * launch size, and allocates only when it meets a new one.
 */
#ifndef RUN_ESTIMATE_H
#define RUN_ESTIMATE_H

#include <glib.h>

#include "value.h"

#define ESTIMATE_TOO_SELDOM \
	"the kernel ran too seldom for this count to get a turn; record --replay completes it"

struct estimate;
struct launch_size;

/* The caller numbers its columns from 0. */
struct estimate *estimate_new(unsigned int nr_columns);
void estimate_free(struct estimate *estimate);

typedef struct estimate Estimate;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Estimate, estimate_free)

/* Finds or adds a launch size. Sizes are work-items over all axes, or 0 if they are not known. */
struct launch_size *estimate_size(struct estimate *estimate, unsigned int kernel, uint64_t grid,
				  uint64_t workgroup);
/* Every dispatch is added once, whether or not it has counts. */
void estimate_add_dispatch(struct launch_size *size);
/* What one of those dispatches has in a column. The strings must outlive the totals. */
void estimate_add_value(struct launch_size *size, unsigned int column, const struct value *value);

/*
 * The sum over all dispatches, with the marks of its parts. Its coverage is the share of them
 * that was counted, and if that is all, it is exact and has @is_count if its parts have.
 *
 * Otherwise each launch size has the mean of its counted dispatches. A size without any has
 * its kernel's count for each work-item, and a kernel without any has that of the others.
 * With no count at all, the reason is the first that was added, or ESTIMATE_TOO_SELDOM.
 * A reason that starts with VALUE_ENDED leaves no total either.
 */
struct value estimate_total(const struct estimate *estimate, unsigned int column);

#endif /* RUN_ESTIMATE_H */
