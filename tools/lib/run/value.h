/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Every count, metric and table cell is one of these: exact, marked, or absent with a reason. */
#ifndef RUN_VALUE_H
#define RUN_VALUE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The start of a reason after which the rest of the run is not known, and is not estimated. */
#define VALUE_ENDED "counting ended early: "

/* As the kernel gives it: @count was seen in @running of @enabled nanoseconds. */
struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

/**
 * struct value - a result; its strings belong to the frame that it is from
 * @number: the value, unless there is a @text or a @reason
 * @text: the value of a cell that holds a string, or NULL
 * @reason: why there is no value, or NULL
 * @coverage: the share of the period that was counted, 0 to 1; the least of a formula's counts
 * @missed: the processes whose work it lacks, or NULL
 * @doubt: why it may hold more than its own work, or NULL
 * @others: the processes outside the command that had queues on the GPU, or NULL
 * @is_count: it was just counted, and so has the next two
 * @count: @number with all of its 64 bits
 * @reading: what it was made from
 */
struct value {
	double number;
	const char *text;
	const char *reason;
	double coverage;
	const char *missed;
	const char *doubt;
	const char *others;
	bool is_count;
	uint64_t count;
	struct reading reading;
};

static inline bool value_has_ended(const struct value *value)
{
	return value->reason && !strncmp(value->reason, VALUE_ENDED, strlen(VALUE_ENDED));
}

/* A result is no more complete than any of its inputs. */
static inline void value_depend_on(struct value *value, const struct value *input)
{
	if (input->coverage < value->coverage)
		value->coverage = input->coverage;
	value->missed = value->missed ?: input->missed;
	value->doubt = value->doubt ?: input->doubt;
	value->others = value->others ?: input->others;
}

#endif /* RUN_VALUE_H */
