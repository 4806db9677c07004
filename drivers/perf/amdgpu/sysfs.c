// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A PMU's files. See Documentation/ABI/testing/sysfs-bus-event_source-devices-amdgpu. */
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/slab.h>

#include "driver.h"

struct alias_attribute {
	struct device_attribute attr;
	const struct amdgpu_perf_alias *alias;
};

struct amdgpu_perf_sysfs {
	const struct attribute_group *groups[5];
	struct attribute_group events;
	struct alias_attribute aliases[];
};

static struct amdgpu_perf_pmu *to_pmu(struct device *dev)
{
	return to_amdgpu_perf_pmu(dev_get_drvdata(dev));
}

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%s\n",
			  (char *)container_of(attr, struct dev_ext_attribute, attr)->var);
}

#define FORMAT(name, bits)                                                                  \
	(&((struct dev_ext_attribute[]){ { __ATTR(name, 0444, format_show, NULL), bits } }) \
		  ->attr.attr)

/*
 * Instances are flags, as perf encodes "inst=0" just like no term at all. Every
 * PMU has all of them, so that one command line parses on any mix of chips.
 */
static struct attribute *format_attrs[] = {
	FORMAT(event, "config:0-15"),
	FORMAT(accum, "config:16"),
	FORMAT(nowait, "config:17"),
	FORMAT(max, "config:18"),
	FORMAT(min, "config:19"),
	FORMAT(population, "config:20"),
	FORMAT(inst_mask, "config1:0-31"),
	FORMAT(inst0, "config1:0"),
	FORMAT(inst1, "config1:1"),
	FORMAT(inst2, "config1:2"),
	FORMAT(inst3, "config1:3"),
	FORMAT(inst4, "config1:4"),
	FORMAT(inst5, "config1:5"),
	FORMAT(inst6, "config1:6"),
	FORMAT(inst7, "config1:7"),
	FORMAT(inst8, "config1:8"),
	FORMAT(inst9, "config1:9"),
	FORMAT(inst10, "config1:10"),
	FORMAT(inst11, "config1:11"),
	FORMAT(inst12, "config1:12"),
	FORMAT(inst13, "config1:13"),
	FORMAT(inst14, "config1:14"),
	FORMAT(inst15, "config1:15"),
	FORMAT(inst16, "config1:16"),
	FORMAT(inst17, "config1:17"),
	FORMAT(inst18, "config1:18"),
	FORMAT(inst19, "config1:19"),
	FORMAT(inst20, "config1:20"),
	FORMAT(inst21, "config1:21"),
	FORMAT(inst22, "config1:22"),
	FORMAT(inst23, "config1:23"),
	FORMAT(inst24, "config1:24"),
	FORMAT(inst25, "config1:25"),
	FORMAT(inst26, "config1:26"),
	FORMAT(inst27, "config1:27"),
	FORMAT(inst28, "config1:28"),
	FORMAT(inst29, "config1:29"),
	FORMAT(inst30, "config1:30"),
	FORMAT(inst31, "config1:31"),
	FORMAT(se_mask, "config2:0-15"),
	FORMAT(se0, "config2:0"),
	FORMAT(se1, "config2:1"),
	FORMAT(se2, "config2:2"),
	FORMAT(se3, "config2:3"),
	FORMAT(se4, "config2:4"),
	FORMAT(se5, "config2:5"),
	FORMAT(se6, "config2:6"),
	FORMAT(se7, "config2:7"),
	FORMAT(sa_mask, "config2:16-31"),
	FORMAT(sa0, "config2:16"),
	FORMAT(sa1, "config2:17"),
	FORMAT(xcc_mask, "config2:32-47"),
	FORMAT(xcc0, "config2:32"),
	FORMAT(xcc1, "config2:33"),
	FORMAT(xcc2, "config2:34"),
	FORMAT(xcc3, "config2:35"),
	FORMAT(xcc4, "config2:36"),
	FORMAT(xcc5, "config2:37"),
	FORMAT(xcc6, "config2:38"),
	FORMAT(xcc7, "config2:39"),
	NULL,
};

static const struct attribute_group format_group = {
	.name = "format",
	.attrs = format_attrs,
};

#define PMU_FILE(name, format, ...)                                                               \
	static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *page) \
	{                                                                                         \
		const struct amdgpu_perf_pmu *pmu = to_pmu(dev);                                  \
		return sysfs_emit(page, format "\n", __VA_ARGS__);                                \
	}                                                                                         \
	static DEVICE_ATTR_RO(name)

static unsigned int size_of(const struct amdgpu_perf_pmu *pmu)
{
	return amdgpu_perf_shape_size(&pmu->counters->shape);
}

PMU_FILE(pci_address, "%s", pmu->gpu->address);
PMU_FILE(slots, "%u", pmu->counters->block->nr_slots);
PMU_FILE(instances, "%u", (unsigned int)bitmap_weight(pmu->live, size_of(pmu)));
PMU_FILE(live, "%*pbl", size_of(pmu), pmu->live);
PMU_FILE(xccs, "%u", pmu->counters->shape.xccs);
PMU_FILE(ses, "%u", pmu->counters->shape.ses);
PMU_FILE(sas, "%u", pmu->counters->shape.sas);
PMU_FILE(bank_instances, "%u", pmu->counters->shape.instances);

static struct attribute *caps_attrs[] = {
	&dev_attr_pci_address.attr, &dev_attr_slots.attr,	   &dev_attr_instances.attr,
	&dev_attr_live.attr,	    &dev_attr_xccs.attr,	   &dev_attr_ses.attr,
	&dev_attr_sas.attr,	    &dev_attr_bank_instances.attr, NULL,
};

static const struct attribute_group caps_group = {
	.name = "caps",
	.attrs = caps_attrs,
};

static const char *state_of(const struct amdgpu_perf_gpu *gpu)
{
	int error = READ_ONCE(gpu->error);

	if (!READ_ONCE(gpu->transport))
		return "offline";
	if (error)
		return error == -EBUSY ? "contested" : "failing";
	return READ_ONCE(gpu->session) ? "counting" : "idle";
}

PMU_FILE(identifier, "%s", pmu->gpu->chip->name);
PMU_FILE(state, "%s", state_of(pmu->gpu));

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%u\n", READ_ONCE(amdgpu_perf_cpu));
}
static DEVICE_ATTR_RO(cpumask);

/* Read, not written, since whoever may count must be able to, even where /sys is read-only. */
static ssize_t sync_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return amdgpu_perf_sync(to_pmu(dev)->gpu) ?: sysfs_emit(page, "1\n");
}
static DEVICE_ATTR_RO(sync);

static struct attribute *top_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_identifier.attr,
	&dev_attr_state.attr,
	&dev_attr_sync.attr,
	NULL,
};

static const struct attribute_group top_group = {
	.attrs = top_attrs,
};

static ssize_t alias_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct amdgpu_perf_alias *alias;

	alias = container_of(attr, struct alias_attribute, attr)->alias;
	return sysfs_emit(page, "event=0x%x%s\n", alias->id,
			  alias->flags & AMDGPU_PERF_LEVEL ? ",accum=1" : "");
}

/* Returns the number of the PMU's aliases, and fills in their files if @sysfs is given. */
static unsigned int list_aliases(const struct amdgpu_perf_pmu *pmu, struct amdgpu_perf_sysfs *sysfs)
{
	const struct amdgpu_perf_catalog *catalog = pmu->gpu->catalog;
	unsigned int count = 0;

	for (unsigned int i = 0; i < catalog->nr_aliases; i++) {
		const struct amdgpu_perf_alias *alias = &catalog->aliases[i];

		if (strcmp(alias->block, pmu->counters->block->name))
			continue;
		if (sysfs) {
			struct alias_attribute *file = &sysfs->aliases[count];

			sysfs_attr_init(&file->attr.attr);
			file->attr.attr.name = alias->name;
			file->attr.attr.mode = 0444;
			file->attr.show = alias_show;
			file->alias = alias;
			sysfs->events.attrs[count] = &file->attr.attr;
		}
		count++;
	}
	return count;
}

int amdgpu_perf_sysfs_create(struct amdgpu_perf_pmu *pmu)
{
	unsigned int count = list_aliases(pmu, NULL);
	struct amdgpu_perf_sysfs *sysfs;

	sysfs = kzalloc(struct_size(sysfs, aliases, count), GFP_KERNEL);
	if (!sysfs)
		return -ENOMEM;
	pmu->sysfs = sysfs;

	sysfs->events.name = "events";
	sysfs->events.attrs = kcalloc(count + 1, sizeof(*sysfs->events.attrs), GFP_KERNEL);
	if (!sysfs->events.attrs)
		return -ENOMEM;
	list_aliases(pmu, sysfs);

	sysfs->groups[0] = &top_group;
	sysfs->groups[1] = &format_group;
	sysfs->groups[2] = &caps_group;
	sysfs->groups[3] = &sysfs->events;
	pmu->pmu.attr_groups = sysfs->groups;
	return 0;
}

void amdgpu_perf_sysfs_destroy(struct amdgpu_perf_pmu *pmu)
{
	if (pmu->sysfs)
		kfree(pmu->sysfs->events.attrs);
	kfree(pmu->sysfs);
	pmu->sysfs = NULL;
}
