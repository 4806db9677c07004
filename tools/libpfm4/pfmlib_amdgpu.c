// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* AMD GPUs, through the PMUs amdgpu_<block>_<gpu> of Linux's amdgpu_perf driver. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pfmlib_priv.h"

#include "pfmlib_perf_event_priv.h"

#include "pfmlib_amdgpu_priv.h"

#include "events/amdgpu_events.h"

#define DEVICES	     "/sys/bus/event_source/devices"
#define PREFIX	     "amdgpu_"
#define MAX_PMUS     (PFM_PMU_AMDGPU_LAST - PFM_PMU_AMDGPU_FIRST + 1)
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

struct amdgpu_pmu {
	pfmlib_pmu_t pmu;
	const struct amdgpu_table *table;
	char name[32];
	/* perf_event_attr.type, or -1 if this is only a table. */
	int type;
};

static struct amdgpu_pmu amdgpu_pmus[MAX_PMUS];

enum modifier_kind {
	/* The number of one bit of the field. */
	POSITION,
	MASK,
	FLAG,
};

/* Each sets a field of config, config1 or config2. Those that name no dimension suit any block. */
static const struct modifier {
	const char *name;
	const char *desc;
	enum modifier_kind kind;
	unsigned int dimension;
	int word;
	int shift;
	int width;
} modifiers[] = {
	{ "inst", "count only this instance of each bank", POSITION, AMDGPU_INST, 1, 0, 32 },
	{ "se", "count only this shader engine", POSITION, AMDGPU_SE, 2, 0, 8 },
	{ "sa", "count only this shader array", POSITION, AMDGPU_SA, 2, 16, 2 },
	{ "xcc", "count only this XCC", POSITION, AMDGPU_XCC, 2, 32, 8 },
	{ "inst_mask", "count these instances of each bank", MASK, AMDGPU_INST, 1, 0, 32 },
	{ "se_mask", "count these shader engines", MASK, AMDGPU_SE, 2, 0, 8 },
	{ "sa_mask", "count these shader arrays", MASK, AMDGPU_SA, 2, 16, 2 },
	{ "xcc_mask", "count these XCCs", MASK, AMDGPU_XCC, 2, 32, 8 },
	{ "max", "give the largest instance, not the sum", FLAG, 0, 0, 18, 1 },
	{ "min", "give the smallest instance, not the sum", FLAG, 0, 0, 19, 1 },
};

static const struct amdgpu_table *table_of(void *this)
{
	return ((struct amdgpu_pmu *)this)->table;
}

/* The nth of the modifiers that the block takes, or NULL. */
static const struct modifier *nth_modifier(void *this, int n)
{
	for (int i = 0; i < COUNT(modifiers); i++)
		if (!(modifiers[i].dimension & ~table_of(this)->dimensions) && !n--)
			return &modifiers[i];
	return NULL;
}

static int pfm_amdgpu_detect(void *this)
{
	return ((struct amdgpu_pmu *)this)->type < 0 ? PFM_ERR_NOTSUPP : PFM_SUCCESS;
}

static int pfm_amdgpu_event_is_valid(void *this, int idx)
{
	return idx >= 0 && idx < table_of(this)->nevents;
}

static int pfm_amdgpu_get_event_next(void *this, int idx)
{
	return pfm_amdgpu_event_is_valid(this, idx + 1) ? idx + 1 : -1;
}

static int pfm_amdgpu_get_event_first(void *this)
{
	return pfm_amdgpu_get_event_next(this, -1);
}

static unsigned int pfm_amdgpu_get_event_nattrs(void *this, int idx)
{
	int n = 0;

	while (nth_modifier(this, n))
		n++;
	return n;
}

static int pfm_amdgpu_get_event_info(void *this, int idx, pfm_event_info_t *info)
{
	const struct amdgpu_event *event = &table_of(this)->events[idx];

	info->name = event->name;
	info->desc = event->desc;
	info->code = event->code;
	info->equiv = NULL;
	info->idx = idx;
	info->pmu = ((pfmlib_pmu_t *)this)->pmu;
	info->is_precise = 0;
	info->nattrs = pfm_amdgpu_get_event_nattrs(this, idx);
	return PFM_SUCCESS;
}

static int pfm_amdgpu_get_event_attr_info(void *this, int idx, int n,
					  pfmlib_event_attr_info_t *info)
{
	const struct modifier *modifier = nth_modifier(this, n);

	*info = (pfmlib_event_attr_info_t){
		.name = modifier->name,
		.desc = modifier->desc,
		.code = modifier - modifiers,
		.idx = modifier - modifiers,
		.type = modifier->kind == FLAG ? PFM_ATTR_MOD_BOOL : PFM_ATTR_MOD_INTEGER,
		.ctrl = PFM_ATTR_CTRL_PMU,
	};
	return PFM_SUCCESS;
}

static int pfm_amdgpu_get_encoding(void *this, pfmlib_event_desc_t *e)
{
	const struct amdgpu_event *event = &table_of(this)->events[e->event];
	int flags = 0;

	e->count = 3;
	e->codes[0] = event->code;
	e->codes[1] = 0;
	e->codes[2] = 0;
	e->fstr[0] = '\0';
	evt_strcat(e->fstr, "%s", event->name);

	for (int i = 0; i < e->nattrs; i++) {
		const struct modifier *modifier;
		uint64_t value = e->attrs[i].ival;

		if (attr(e, i)->ctrl != PFM_ATTR_CTRL_PMU)
			continue;
		modifier = &modifiers[attr(e, i)->idx];
		evt_strcat(e->fstr, ":%s=%" PRIu64, modifier->name, value);
		if (modifier->kind == POSITION)
			value = value < 64 ? 1ULL << value : 0;
		/* To the driver, an empty mask means all. */
		if (value >> modifier->width || (!value && modifier->kind != FLAG))
			return PFM_ERR_ATTR_VAL;
		if (modifier->kind == FLAG && value && flags++)
			return PFM_ERR_FEATCOMB;
		e->codes[modifier->word] |= value << modifier->shift;
	}
	return PFM_SUCCESS;
}

static int pfm_amdgpu_get_perf_encoding(void *this, pfmlib_event_desc_t *e)
{
	struct perf_event_attr *attr = e->os_data;
	int ret = pfm_amdgpu_detect(this) ?: pfm_amdgpu_get_encoding(this, e);

	if (ret != PFM_SUCCESS)
		return ret;
	attr->type = ((struct amdgpu_pmu *)this)->type;
	attr->config = e->codes[0];
	attr->config1 = e->codes[1];
	attr->config2 = e->codes[2];
	return PFM_SUCCESS;
}

/* These PMUs neither sample nor know privilege levels. */
static void pfm_amdgpu_validate_pattrs(void *this, pfmlib_event_desc_t *e)
{
	for (int i = e->npattrs - 1; i >= 0; i--)
		if (e->pattrs[i].ctrl == PFM_ATTR_CTRL_PERF_EVENT &&
		    e->pattrs[i].idx != PERF_ATTR_CPU && e->pattrs[i].idx != PERF_ATTR_PIN)
			pfmlib_compact_pattrs(e, i);
}

/* Codes may repeat: X_sum is another name for X. */
static int pfm_amdgpu_validate_table(void *this, FILE *fp)
{
	const struct amdgpu_table *table = table_of(this);
	int ret = PFM_SUCCESS;

	for (int i = 0; i < table->nevents; i++) {
		const struct amdgpu_event *event = &table->events[i];
		const char *fault = *event->desc ? NULL : "no description";

		for (int j = 0; j < i; j++)
			if (!strcasecmp(table->events[j].name, event->name))
				fault = "duplicate name";
		if (fault) {
			fprintf(fp, "pmu: %s event%d: %s :: %s\n", ((pfmlib_pmu_t *)this)->name, i,
				event->name, fault);
			ret = PFM_ERR_INVAL;
		}
	}
	return ret;
}

/* Takes the nth descriptor, if there is one, and returns the number now taken. */
static int add_pmu(int n, const struct amdgpu_table *table, const char *name, int type)
{
	struct amdgpu_pmu *gpu = amdgpu_pmus + n;
	const pfmlib_pmu_t pmu = {
		.desc = table->desc,
		.name = gpu->name,
		.perf_name = gpu->name,
		.pmu = PFM_PMU_AMDGPU_FIRST + n,
		.pme_count = table->nevents,
		.max_encoding = 3,
		.flags = PFMLIB_PMU_FL_NO_SMPL,
		.num_cntrs = table->counters,
		.type = PFM_PMU_TYPE_UNCORE,
		.pe = table->events,
		.pmu_detect = pfm_amdgpu_detect,
		.get_event_first = pfm_amdgpu_get_event_first,
		.get_event_next = pfm_amdgpu_get_event_next,
		.get_event_info = pfm_amdgpu_get_event_info,
		.get_event_nattrs = pfm_amdgpu_get_event_nattrs,
		.event_is_valid = pfm_amdgpu_event_is_valid,
		.get_event_attr_info = pfm_amdgpu_get_event_attr_info,
		.get_event_encoding[PFM_OS_NONE] = pfm_amdgpu_get_encoding,
		PFMLIB_ENCODE_PERF(pfm_amdgpu_get_perf_encoding),
		PFMLIB_VALID_PERF_PATTRS(pfm_amdgpu_validate_pattrs),
		.validate_table = pfm_amdgpu_validate_table,
	};

	if (n == MAX_PMUS || strlen(name) >= sizeof(gpu->name))
		return n;
	/* It has members that are const. */
	memcpy(&gpu->pmu, &pmu, sizeof(pmu));
	memcpy(gpu->name, name, strlen(name) + 1);
	gpu->table = table;
	gpu->type = type;
	return n + 1;
}

static int read_word(const char *pmu, const char *file, char word[32])
{
	char path[PATH_MAX];
	FILE *fp;
	int ret;

	snprintf(path, sizeof(path), DEVICES "/%s/%s", pmu, file);
	fp = fopen(path, "re");
	if (!fp)
		return 0;
	ret = fscanf(fp, "%31s", word) == 1;
	fclose(fp);
	return ret;
}

/* amdgpu's own PMUs have the same prefix, but no identifier. */
static int add_device(int n, const char *name)
{
	char block[32], chip[32], type[32];

	if (sscanf(name, PREFIX "%31[^_]", block) != 1 || !read_word(name, "identifier", chip) ||
	    !read_word(name, "type", type))
		return n;
	for (int i = 0; i < COUNT(amdgpu_tables); i++)
		if (!strcmp(amdgpu_tables[i].chip, chip) && !strcmp(amdgpu_tables[i].block, block))
			return add_pmu(n, &amdgpu_tables[i], name, atoi(type));
	return n;
}

/* Fills in @pmus, which has room for all our ids, and returns how many there are. */
int pfm_amdgpu_discover(pfmlib_pmu_t **pmus)
{
	struct dirent **devices = NULL;
	int ndevices = scandir(DEVICES, &devices, NULL, versionsort);
	char name[32];
	int n = 0;

	for (int i = 0; i < ndevices; i++) {
		n = add_device(n, devices[i]->d_name);
		free(devices[i]);
	}
	free(devices);

	for (int i = 0; pfm_cfg.inactive && i < COUNT(amdgpu_tables); i++) {
		snprintf(name, sizeof(name), PREFIX "%s_%s", amdgpu_tables[i].chip,
			 amdgpu_tables[i].block);
		n = add_pmu(n, &amdgpu_tables[i], name, -1);
	}
	for (int i = 0; i < n; i++)
		pmus[i] = &amdgpu_pmus[i].pmu;
	return n;
}
