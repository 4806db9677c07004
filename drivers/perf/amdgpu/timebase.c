// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "timebase.h"

#define NS_PER_MS 1000000

/* At most @limit, whatever nonsense the clock reads. */
static __u64 span_ns(const struct timebase *base, __u64 from, __u64 to, __u64 limit)
{
	__u64 ns;

	if (to <= from || !base->khz)
		return 0;
	if (to - from > ~0ULL / NS_PER_MS)
		return limit;
	ns = (to - from) * NS_PER_MS / base->khz;
	return ns < limit ? ns : limit;
}

/* A tenth is far beyond any drift, and far below a mistake about the frequency. */
bool amdgpu_perf_timebase_keeps_pace(__u32 khz, const struct clock_reading *first,
				     const struct clock_reading *second)
{
	__u64 ns = span_ns(&(struct timebase){ .khz = khz }, first->ticks, second->ticks, ~0ULL);

	return ns > (second->before_ns - first->after_ns) / 10 * 9 &&
	       ns < (second->after_ns - first->before_ns) / 10 * 11;
}

void amdgpu_perf_timebase_anchor(struct timebase *base, __u64 first, __u64 last, __u64 before_ns,
				 __u64 after_ns)
{
	__u64 latest = after_ns - span_ns(base, first, last, after_ns - before_ns);
	__u64 expected = base->ns ? base->ns + span_ns(base, base->ticks, first, after_ns) : 0;

	if (expected < before_ns)
		expected = before_ns;
	base->ticks = first;
	base->ns = expected < latest ? expected : latest;
}

__u64 amdgpu_perf_timebase_ns(const struct timebase *base, __u64 ticks, __u64 after_ns)
{
	return base->ns + span_ns(base, base->ticks, ticks, after_ns - base->ns);
}

static void anchor_all(const struct amdgpu_perf_work *work, const __u64 *results,
		       struct timebase *bases, __u64 before_ns, __u64 after_ns)
{
	const __u64 *first[AMDGPU_PERF_MAX_XCCS] = {}, *last[AMDGPU_PERF_MAX_XCCS] = {};

	for (unsigned int i = 0; i < work->nr_ops; i++) {
		unsigned int xcc = work->ops[i].xcc;

		if (work->ops[i].type == AMDGPU_PERF_OP_TIME) {
			last[xcc] = &results[i];
			first[xcc] = first[xcc] ?: last[xcc];
		}
	}
	for (unsigned int xcc = 0; xcc < AMDGPU_PERF_MAX_XCCS; xcc++)
		if (first[xcc])
			amdgpu_perf_timebase_anchor(&bases[xcc], *first[xcc], *last[xcc], before_ns,
						    after_ns);
}

void amdgpu_perf_results_to_words(const struct amdgpu_perf_work *work, const __u64 *results,
				  struct timebase *bases, __u64 before_ns, __u64 after_ns,
				  __u32 *words)
{
	if (bases)
		anchor_all(work, results, bases, before_ns, after_ns);
	for (unsigned int i = 0; i < work->nr_ops; i++) {
		const struct amdgpu_perf_op *op = &work->ops[i];
		__u64 value = results[i];

		if (op->type == AMDGPU_PERF_OP_TIME && bases)
			value = amdgpu_perf_timebase_ns(&bases[op->xcc], value, after_ns);
		else if (op->type == AMDGPU_PERF_OP_TIME)
			value = before_ns + (after_ns - before_ns) * i / work->nr_ops;
		for (unsigned int word = 0; word < amdgpu_perf_op_words(op); word++)
			*words++ = value >> 32 * word;
	}
}
