// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Checking what an event asks for, alone and with its group. */
#include <linux/bitfield.h>
#include <linux/bitmap.h>
#include <linux/cred.h>
#include <linux/slab.h>

#include "driver.h"

#define CONFIG_REDUCTIONS \
	(AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN | AMDGPU_PERF_CONFIG_POPULATION)
#define CONFIG_ALL                                                                         \
	(AMDGPU_PERF_CONFIG_EVENT | AMDGPU_PERF_CONFIG_ACCUM | AMDGPU_PERF_CONFIG_NOWAIT | \
	 AMDGPU_PERF_CONFIG_YIELD | AMDGPU_PERF_CONFIG_SYNC | CONFIG_REDUCTIONS)
#define CONFIG2_ALL (AMDGPU_PERF_CONFIG2_SES | AMDGPU_PERF_CONFIG2_SAS | AMDGPU_PERF_CONFIG2_XCCS)

#define UNNAMED BIT(15)

/* An id that has no name may be anything: the worst is assumed. */
static u16 catalog_flags(const struct amdgpu_perf_pmu *pmu, unsigned int id)
{
	const struct amdgpu_perf_catalog *catalog = pmu->gpu->catalog;
	const struct amdgpu_perf_block *block = pmu->counters->block;

	if (block->accumulator && id == block->accumulator)
		return AMDGPU_PERF_ACCUMULATOR | AMDGPU_PERF_GATED | AMDGPU_PERF_PER_WAVE;

	for (unsigned int i = 0; i < catalog->nr_aliases; i++)
		if (catalog->aliases[i].id == id && !strcmp(catalog->aliases[i].block, block->name))
			return catalog->aliases[i].flags;
	return UNNAMED | AMDGPU_PERF_GATED | AMDGPU_PERF_PER_WAVE;
}

static int parse_key(struct amdgpu_perf_event *event, u64 config)
{
	const struct amdgpu_perf_block *block = event->pmu->counters->block;

	if (config & ~CONFIG_ALL || hweight64(config & CONFIG_REDUCTIONS) > 1)
		return -EINVAL;
	if (config & AMDGPU_PERF_CONFIG_POPULATION)
		return config & (AMDGPU_PERF_CONFIG_EVENT | AMDGPU_PERF_CONFIG_ACCUM) ? -EINVAL : 0;
	if (config & AMDGPU_PERF_CONFIG_SYNC)
		return -EINVAL;

	event->key.id = FIELD_GET(AMDGPU_PERF_CONFIG_EVENT, config);
	if (event->key.id > block->max_event)
		return -EINVAL;
	event->flags = catalog_flags(event->pmu, event->key.id);

	/* A level goes up and down; only its integral is a count. */
	if (!(config & AMDGPU_PERF_CONFIG_ACCUM))
		return event->flags & AMDGPU_PERF_LEVEL ? -EINVAL : 0;
	if (!block->accumulator || !(event->flags & (AMDGPU_PERF_LEVEL | UNNAMED)))
		return -EINVAL;
	event->key.accumulator = block->accumulator;
	event->flags |= AMDGPU_PERF_PER_WAVE;
	return 0;
}

static bool selects(u64 mask, unsigned int index)
{
	return !mask || mask >> index & 1;
}

/* Returns how many instances @attr selects, and lists them if @sources is given. */
static int select_instances(const struct amdgpu_perf_pmu *pmu, const struct perf_event_attr *attr,
			    struct amdgpu_perf_source *sources)
{
	const struct amdgpu_perf_topology *topology = &pmu->gpu->topology;
	const struct amdgpu_perf_block *block = pmu->counters->block;
	const struct amdgpu_perf_shape *shape = &pmu->counters->shape;
	u64 instances = FIELD_GET(AMDGPU_PERF_CONFIG1_INSTANCES, attr->config1);
	u64 ses = FIELD_GET(AMDGPU_PERF_CONFIG2_SES, attr->config2);
	u64 sas = FIELD_GET(AMDGPU_PERF_CONFIG2_SAS, attr->config2);
	u64 xccs = FIELD_GET(AMDGPU_PERF_CONFIG2_XCCS, attr->config2);
	unsigned int flat;
	int count = 0;

	if (attr->config1 & ~AMDGPU_PERF_CONFIG1_INSTANCES || attr->config2 & ~CONFIG2_ALL)
		return -EINVAL;
	if (instances >> shape->instances || ses >> shape->ses || sas >> shape->sas ||
	    xccs >> shape->xccs)
		return -EINVAL;
	/* A block that serves several engines or arrays cannot tell them apart. */
	if (((ses || sas) && block->scope == AMDGPU_PERF_PER_XCC) ||
	    (sas && shape->sas != topology->sas))
		return -EINVAL;

	for (flat = 0; flat < amdgpu_perf_shape_size(shape); flat++) {
		struct amdgpu_perf_place place = amdgpu_perf_place_of(shape, flat);

		if (!selects(xccs, place.xcc) || !selects(ses, place.se) ||
		    !selects(sas, place.sa) || !selects(instances, place.instance))
			continue;
		/* Leaving out compute units that may be live would give too low a sum. */
		if (topology->xcc_unknown & BIT(place.xcc) && block->unit >= AMDGPU_PERF_UNIT_CU)
			return -EOPNOTSUPP;
		if (!test_bit(flat, pmu->live))
			continue;
		if (sources)
			sources[count].flat = flat;
		count++;
	}
	return count ?: -EINVAL;
}

struct amdgpu_perf_event *amdgpu_perf_event_create(struct perf_event *perf)
{
	struct amdgpu_perf_pmu *pmu = to_amdgpu_perf_pmu(perf->pmu);
	int count = select_instances(pmu, &perf->attr, NULL);
	struct amdgpu_perf_event *event;
	int err;

	if (count < 0)
		return ERR_PTR(count);
	event = kzalloc(struct_size(event, sources, count), GFP_KERNEL_ACCOUNT);
	if (!event)
		return ERR_PTR(-ENOMEM);

	event->perf = perf;
	event->pmu = pmu;
	event->user = current_euid();
	event->waits = !(perf->group_leader->attr.config & AMDGPU_PERF_CONFIG_NOWAIT);
	INIT_LIST_HEAD(&event->node);
	INIT_LIST_HEAD(&event->touched);
	INIT_LIST_HEAD(&event->part_node);
	event->nr_sources = select_instances(pmu, &perf->attr, event->sources);
	err = parse_key(event, perf->attr.config);
	if (err) {
		kfree(event);
		return ERR_PTR(err);
	}
	return event;
}

static int join_group(struct amdgpu_perf_event *event, struct amdgpu_perf_event *leader)
{
	unsigned int nr_slots = event->pmu->counters->block->nr_slots;
	struct amdgpu_perf_event *member = leader, *last = leader;
	struct amdgpu_perf_layout layout = {};
	int level = -1;

	list_for_each_entry(member, &event->pmu->events, node) {
		if (member->group != leader->group)
			continue;
		amdgpu_perf_layout_add(&layout, nr_slots, member->key);
		if (member->key.accumulator)
			level = member->key.id;
		last = member;
	}

	/* As in rocprof, an accumulator event integrates the level event before it. */
	if (event->flags & AMDGPU_PERF_ACCUMULATOR) {
		if (level < 0)
			return -EINVAL;
		event->key = (struct amdgpu_perf_key){ level, event->key.id };
	}
	if (!amdgpu_perf_layout_add(&layout, nr_slots, event->key))
		return -EINVAL;

	event->group = leader->group;
	event->rank = leader->rank;
	list_add(&event->node, &last->node);

	/* A group is read with its leader's times, so all stop running when one must. */
	event->gated |= leader->gated;
	list_for_each_entry(member, &event->pmu->events, node)
		if (member->group == event->group)
			member->gated = event->gated;
	return 0;
}

/* The totals are also read without gpu->mutex. */
static void tally(const struct amdgpu_perf_event *event, int change)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	if (event->flags & AMDGPU_PERF_GATED)
		WRITE_ONCE(gpu->nr_gated, gpu->nr_gated + change);
	WRITE_ONCE(gpu->nr_events, gpu->nr_events + change);
}

static unsigned int rank_of(const struct perf_event_attr *attr)
{
	return attr->pinned ?
		       0 :
		       AMDGPU_PERF_PLAIN_RANK + FIELD_GET(AMDGPU_PERF_CONFIG_YIELD, attr->config);
}

/* Gives the event its place in the queue for the PMU's slots. */
int amdgpu_perf_event_link(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;
	struct perf_event *perf = event->perf;
	int err = 0;

	mutex_lock(&gpu->mutex);
	event->gated = event->flags & AMDGPU_PERF_GATED;
	if (!amdgpu_perf_has_room(gpu)) {
		err = -ENOSPC;
	} else if (perf->group_leader != perf) {
		err = join_group(event, perf->group_leader->pmu_private);
	} else if (event->flags & AMDGPU_PERF_ACCUMULATOR) {
		err = -EINVAL;
	} else {
		event->group = ++gpu->last_group;
		event->rank = rank_of(&perf->attr);
		list_add_tail(&event->node, &event->pmu->events);
	}
	if (!err) {
		event->opener = get_task_pid(current, PIDTYPE_TGID);
		tally(event, 1);
	}
	mutex_unlock(&gpu->mutex);
	return err;
}

void amdgpu_perf_event_unlink(struct amdgpu_perf_event *event)
{
	struct amdgpu_perf_gpu *gpu = event->pmu->gpu;

	mutex_lock(&gpu->mutex);
	list_del_init(&event->node);
	tally(event, -1);
	mutex_unlock(&gpu->mutex);
	put_pid(event->opener);
}
