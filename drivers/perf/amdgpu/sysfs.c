// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A PMU's files. See Documentation/ABI/testing/sysfs-bus-event_source-devices-amdgpu. */
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/slab.h>

#include "driver.h"

#define MAX_CLIENTS 32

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

/* A term of an event: the bits @mask of the attribute's field @field. */
struct format_attribute {
	struct device_attribute attr;
	const char *field;
	u64 mask;
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct format_attribute *format = container_of(attr, struct format_attribute, attr);
	DECLARE_BITMAP(bits, 64);

	bitmap_from_u64(bits, format->mask);
	return sysfs_emit(page, "%s:%*pbl\n", format->field, 64, bits);
}

#define FORMAT(name, field, mask)                                                                  \
	(&((struct format_attribute[]){ { __ATTR(name, 0444, format_show, NULL), #field, mask } }) \
		  ->attr.attr)

/* A flag for bit @n of the mask that starts at @shift. */
#define FLAG(name, n, field, shift) FORMAT(name##n, field, BIT_ULL((shift) + (n)))

#define INST(n) FLAG(inst, n, config1, 0)
#define SE(n)	FLAG(se, n, config2, AMDGPU_PERF_CONFIG2_SE_SHIFT)
#define SA(n)	FLAG(sa, n, config2, AMDGPU_PERF_CONFIG2_SA_SHIFT)
#define XCC(n)	FLAG(xcc, n, config2, AMDGPU_PERF_CONFIG2_XCC_SHIFT)

/*
 * Instances are flags, as perf encodes "inst=0" just like no term at all. Every
 * PMU has all of them, so that one command line parses on any mix of chips.
 */
static struct attribute *format_attrs[] = {
	FORMAT(event, config, AMDGPU_PERF_CONFIG_EVENT),
	FORMAT(accum, config, AMDGPU_PERF_CONFIG_ACCUM),
	FORMAT(nowait, config, AMDGPU_PERF_CONFIG_NOWAIT),
	FORMAT(max, config, AMDGPU_PERF_CONFIG_MAX),
	FORMAT(min, config, AMDGPU_PERF_CONFIG_MIN),
	FORMAT(population, config, AMDGPU_PERF_CONFIG_POPULATION),
	FORMAT(yield, config, AMDGPU_PERF_CONFIG_YIELD),
	FORMAT(inst_mask, config1, AMDGPU_PERF_CONFIG1_INSTANCES),
	INST(0),
	INST(1),
	INST(2),
	INST(3),
	INST(4),
	INST(5),
	INST(6),
	INST(7),
	INST(8),
	INST(9),
	INST(10),
	INST(11),
	INST(12),
	INST(13),
	INST(14),
	INST(15),
	INST(16),
	INST(17),
	INST(18),
	INST(19),
	INST(20),
	INST(21),
	INST(22),
	INST(23),
	INST(24),
	INST(25),
	INST(26),
	INST(27),
	INST(28),
	INST(29),
	INST(30),
	INST(31),
	FORMAT(se_mask, config2, AMDGPU_PERF_CONFIG2_SES),
	SE(0),
	SE(1),
	SE(2),
	SE(3),
	SE(4),
	SE(5),
	SE(6),
	SE(7),
	FORMAT(sa_mask, config2, AMDGPU_PERF_CONFIG2_SAS),
	SA(0),
	SA(1),
	FORMAT(xcc_mask, config2, AMDGPU_PERF_CONFIG2_XCCS),
	XCC(0),
	XCC(1),
	XCC(2),
	XCC(3),
	XCC(4),
	XCC(5),
	XCC(6),
	XCC(7),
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

static const char *const check_names[] = {
	[AMDGPU_PERF_CHECK_UNTRIED] = "untried",
	[AMDGPU_PERF_CHECK_ON] = "on",
	[AMDGPU_PERF_CHECK_OFF] = "off",
	[AMDGPU_PERF_CHECK_PARTIAL] = "partial",
};

PMU_FILE(control_check, "%s", check_names[READ_ONCE(pmu->gpu->control_check)]);
PMU_FILE(select_check, "%s", check_names[READ_ONCE(pmu->select_check)]);

static ssize_t take_over_store(struct device *dev, struct device_attribute *attr, const char *text,
			       size_t size)
{
	bool wanted;

	if (kstrtobool(text, &wanted) || !wanted)
		return -EINVAL;
	return amdgpu_perf_session_take_over(to_pmu(dev)->gpu) ?: (ssize_t)size;
}
static DEVICE_ATTR_WO(take_over);

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%u\n", READ_ONCE(amdgpu_perf_cpu));
}
static DEVICE_ATTR_RO(cpumask);

/* The processes whose events may take counters from an event that does not yield. */
static ssize_t clients_show(struct device *dev, struct device_attribute *attr, char *page)
{
	struct amdgpu_perf_gpu *gpu = to_pmu(dev)->gpu;
	pid_t clients[MAX_CLIENTS];
	unsigned int count = amdgpu_perf_list_clients(gpu, clients, ARRAY_SIZE(clients));
	ssize_t length = 0;

	for (unsigned int i = 0; i < count; i++)
		length += sysfs_emit_at(page, length, "%s%d", i ? " " : "", clients[i]);
	return length + sysfs_emit_at(page, length, "\n");
}
static DEVICE_ATTR_RO(clients);

static struct attribute *top_attrs[] = {
	&dev_attr_control_check.attr, &dev_attr_cpumask.attr,
	&dev_attr_identifier.attr,    &dev_attr_select_check.attr,
	&dev_attr_state.attr,	      &dev_attr_take_over.attr,
	&dev_attr_clients.attr,	      NULL,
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
