// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which groups get a block's slots.
 *
 * perf's own rotation is not used. It moves on by one group a tick, so twelve
 * events on four counters would come round only every twelve ticks, and each
 * PMU has its own timer, while every change of selects resets the whole GPU.
 * Here all groups that ran make way at once, in all blocks together.
 *
 * Every restart costs all running events a little time. So groups that yield
 * to an enabled event cause none: they count if their selects are in place.
 */
#include "driver.h"

/* Pinned groups, and then those of each value of the yield term. */
#define NR_RANKS (2 + (AMDGPU_PERF_CONFIG_YIELD >> AMDGPU_PERF_CONFIG_YIELD_SHIFT))

/* The member after @event in its group, or NULL. */
static struct amdgpu_perf_event *next_member(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_event *next = list_next_entry(event, node);

	return !list_is_last(&event->node, &event->pmu->events) && next->group == event->group ?
		       next :
		       NULL;
}

/* Schedules the enabled events of @first's group, all or none. */
static bool schedule_group(struct amdgpu_perf_event *first)
{
	struct amdgpu_perf_counters *counters = first->pmu->counters;
	struct amdgpu_perf_layout layout = counters->next;
	struct amdgpu_perf_event *member;
	bool fits = true;

	for (member = first; member; member = next_member(member))
		if (member->role.on)
			fits &= amdgpu_perf_layout_add(&layout, counters->block->nr_slots,
						       member->key);
	for (member = first; member; member = next_member(member))
		member->role.scheduled = fits && member->role.on;

	if (fits)
		counters->next = layout;
	return fits;
}

/* Returns whether all groups of that rank fit. */
static bool schedule_groups(struct amdgpu_perf_pmu *pmu, unsigned int rank)
{
	struct amdgpu_perf_event *event;
	bool fit = true;
	u64 group = 0;

	list_for_each_entry(event, &pmu->events, node) {
		if (event->group != group && event->rank == rank)
			fit &= schedule_group(event);
		group = event->group;
	}
	return fit;
}

/* The last rank that yields to no enabled event of the GPU. Pinning makes nobody yield. */
unsigned int amdgpu_perf_leading_rank(struct amdgpu_perf_gpu *gpu)
{
	unsigned int rank = NR_RANKS - 1;
	struct amdgpu_perf_event *event;
	struct amdgpu_perf_pmu *pmu;

	for (pmu = gpu->pmus; pmu < gpu->pmus_end; pmu++)
		list_for_each_entry(event, &pmu->events, node)
			if (event->role.on)
				rank = min_t(unsigned int, rank, event->rank);
	return max_t(unsigned int, rank, AMDGPU_PERF_PLAIN_RANK);
}

/*
 * Decides which events run, and the layout for a restart. Returns whether the
 * running layout lacks one of them whose rank is @leading or before.
 */
bool amdgpu_perf_schedule(struct amdgpu_perf_pmu *pmu, unsigned int leading)
{
	struct amdgpu_perf_counters *counters = pmu->counters;
	unsigned int nr_slots = counters->block->nr_slots;
	struct amdgpu_perf_event *event;
	bool missing = false;

	counters->next.used = 0;
	pmu->multiplexed = false;
	for (unsigned int rank = 0; rank <= leading; rank++)
		pmu->multiplexed |= !schedule_groups(pmu, rank);

	/* perf opens all its events and then enables one after the other. */
	list_for_each_entry(event, &pmu->events, node)
		if (!event->role.epoch && event->rank <= leading)
			amdgpu_perf_layout_add(&counters->next, nr_slots, event->key);
	for (unsigned int rank = leading + 1; rank < NR_RANKS; rank++)
		schedule_groups(pmu, rank);

	list_for_each_entry(event, &pmu->events, node) {
		/* Free slots go to disabled events, so that enabling those disturbs nobody. */
		if (!event->role.on)
			amdgpu_perf_layout_add(&counters->next, nr_slots, event->key);
		else if (event->role.scheduled && event->rank <= leading)
			missing |= amdgpu_perf_layout_find(&counters->layout, event->key) < 0;
	}
	return missing;
}

/* Where there is no restart, a group after the @leading rank runs if it has its slots already. */
void amdgpu_perf_schedule_in_place(struct amdgpu_perf_pmu *pmu, unsigned int leading)
{
	struct amdgpu_perf_event *event, *member;
	bool in_place = false;
	u64 group = 0;

	list_for_each_entry(event, &pmu->events, node) {
		if (event->rank <= leading)
			continue;
		if (event->group != group) {
			group = event->group;
			in_place = true;
			for (member = event; member; member = next_member(member))
				in_place &= !member->role.on ||
					    amdgpu_perf_layout_find(&pmu->counters->layout,
								    member->key) >= 0;
		}
		event->role.scheduled = in_place && event->role.on;
	}
}

/* Sends the groups that have had their turn to the back of the queue. */
void amdgpu_perf_rotate(struct amdgpu_perf_pmu *pmu)
{
	struct amdgpu_perf_event *event, *next, *member;
	bool ran = false;
	u64 group = 0;
	LIST_HEAD(back);

	list_for_each_entry_safe(event, next, &pmu->events, node) {
		if (event->group != group) {
			group = event->group;
			ran = false;
			for (member = event; member; member = next_member(member))
				ran |= member->role.scheduled;
		}
		if (ran)
			list_move_tail(&event->node, &back);
	}
	list_splice_tail(&back, &pmu->events);
}
