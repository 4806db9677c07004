// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The instance selectors of an event, and how perf spells it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "plan.h"

#define BANK_MASK 0xffff

guint spec_hash(const void *key)
{
	const struct spec *spec = key;
	uint64_t mixed = ((spec->config * 31 + spec->config1) * 31 + spec->config2) * 31;

	return g_direct_hash(spec->pmu) + (mixed ^ mixed >> 29);
}

gboolean spec_equal(const void *first, const void *second)
{
	const struct spec *a = first, *b = second;

	return a->pmu == b->pmu && a->config == b->config && a->config1 == b->config1 &&
	       a->config2 == b->config2;
}

/* A dimension with one member needs no selector, and one that the block lacks allows none. */
static uint64_t selector(unsigned int index, unsigned int extent, unsigned int shift)
{
	return extent > 1 ? 1ULL << index << shift : 0;
}

void spec_select(struct spec *spec, unsigned int flat)
{
	const struct amdgpu_perf_shape *shape = &spec->pmu->shape;
	struct amdgpu_perf_place place = amdgpu_perf_place_of(shape, flat);

	spec->config1 = selector(place.instance, shape->instances, 0);
	spec->config2 = selector(place.se, shape->ses, AMDGPU_PERF_CONFIG2_SE_SHIFT) |
			selector(place.sa, shape->sas, AMDGPU_PERF_CONFIG2_SA_SHIFT) |
			selector(place.xcc, shape->xccs, AMDGPU_PERF_CONFIG2_XCC_SHIFT);
}

struct spec spec_of(const struct gpu *gpu, const struct formula_counter *counter)
{
	const struct catalog_entry *event = counter->event;
	struct spec spec = {
		.pmu = &gpu->pmus[event->block - gpu->chip->blocks],
		.config = event->id | (counter->accum ? AMDGPU_PERF_CONFIG_ACCUM : 0),
		.gated = event->gated,
	};

	if (event->builtin && counter->accum == (event->kind == CATALOG_LEVEL))
		spec.alias = event->name;
	if (counter->instance >= 0)
		spec_select(&spec, counter->instance);
	else if (counter->reduction == FORMULA_MAX && spec.pmu->nr_live > 1)
		spec.config |= AMDGPU_PERF_CONFIG_MAX;
	else if (counter->reduction == FORMULA_MIN && spec.pmu->nr_live > 1)
		spec.config |= AMDGPU_PERF_CONFIG_MIN;
	return spec;
}

static uint64_t bank_mask(const struct spec *spec, unsigned int shift)
{
	return spec->config2 >> shift & BANK_MASK;
}

static bool in_mask(uint64_t mask, unsigned int index)
{
	return !mask || mask >> index & 1;
}

bool spec_selects_xcc(const struct spec *spec, unsigned int xcc)
{
	return in_mask(bank_mask(spec, AMDGPU_PERF_CONFIG2_XCC_SHIFT), xcc);
}

bool spec_selects(const struct spec *spec, unsigned int flat)
{
	struct amdgpu_perf_place place = amdgpu_perf_place_of(&spec->pmu->shape, flat);

	return spec->pmu->live[flat] && in_mask(spec->config1, place.instance) &&
	       in_mask(bank_mask(spec, AMDGPU_PERF_CONFIG2_SE_SHIFT), place.se) &&
	       in_mask(bank_mask(spec, AMDGPU_PERF_CONFIG2_SA_SHIFT), place.sa) &&
	       spec_selects_xcc(spec, place.xcc);
}

static bool parse_selector(struct spec *spec, const char *key, uint64_t value, GError **error)
{
	const struct amdgpu_perf_shape *shape = &spec->pmu->shape;
	const struct {
		const char *name;
		unsigned int extent;
		uint64_t *config;
		unsigned int shift;
	} dimensions[] = {
		{ "inst", shape->instances, &spec->config1, 0 },
		{ "se", shape->ses, &spec->config2, AMDGPU_PERF_CONFIG2_SE_SHIFT },
		{ "sa", shape->sas, &spec->config2, AMDGPU_PERF_CONFIG2_SA_SHIFT },
		{ "xcc", shape->xccs, &spec->config2, AMDGPU_PERF_CONFIG2_XCC_SHIFT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(dimensions); i++) {
		const char *name = dimensions[i].name, *rest;
		unsigned int extent = dimensions[i].extent;
		guint64 index, mask;

		if (!g_str_has_prefix(key, name))
			continue;
		rest = key + strlen(name);
		if (!strcmp(rest, "_mask"))
			mask = value;
		else if (value == 1 && g_ascii_string_to_unsigned(rest, 10, 0, 999, &index, NULL))
			mask = 1ULL << MIN(index, 63);
		else
			break;
		if (mask >> extent)
			return set_error(error, "%s has %s0 to %s%u only", spec->pmu->name, name,
					 name, extent - 1);
		if (extent > 1)
			*dimensions[i].config |= mask << dimensions[i].shift;
		return true;
	}
	return set_error(
		error,
		"'%s' is none of event=N, accum, max, min, instN, seN, saN, xccN and their _mask=N",
		key);
}

bool spec_parse_term(struct spec *spec, const char *term, GError **error)
{
	g_autofree char *key = g_ascii_strdown(term, strcspn(term, "="));
	const char *text = strchr(term, '=');
	uint64_t value = 1;
	char *end;

	if (text) {
		value = strtoull(text + 1, &end, g_ascii_strncasecmp(text, "=0x", 3) ? 10 : 16);
		if (*end || !g_ascii_isdigit(text[1]))
			return set_error(error, "%s takes a number", key);
	}
	if (text && !strcmp(key, "event")) {
		if (value > spec->pmu->block->max_event)
			return set_error(error, "%s has events 0 to %u only", spec->pmu->name,
					 spec->pmu->block->max_event);
		spec->config = (spec->config & ~AMDGPU_PERF_CONFIG_EVENT) | value;
	} else if (!strcmp(key, "accum")) {
		spec->config |= value ? AMDGPU_PERF_CONFIG_ACCUM : 0;
	} else if (!strcmp(key, "max")) {
		spec->config |= value ? AMDGPU_PERF_CONFIG_MAX : 0;
	} else if (!strcmp(key, "min")) {
		spec->config |= value ? AMDGPU_PERF_CONFIG_MIN : 0;
	} else {
		return parse_selector(spec, key, value, error);
	}
	return true;
}

static void spell_mask(const char *name, uint64_t mask, GString *out)
{
	if (mask & (mask - 1))
		g_string_append_printf(out, ",%s_mask=0x%" PRIx64, name, mask);
	else if (mask)
		g_string_append_printf(out, ",%s%d", name, __builtin_ctzll(mask));
}

char *spec_spell(const struct spec *spec, bool numbered)
{
	const char *pmu = spec->pmu->name;
	GString *out = g_string_new_len(pmu, numbered ? -1 : strrchr(pmu, '_') - pmu);

	if (spec->alias)
		g_string_append_printf(out, "/%s", spec->alias);
	else
		g_string_append_printf(out, "/event=0x%llx%s",
				       spec->config & AMDGPU_PERF_CONFIG_EVENT,
				       spec->config & AMDGPU_PERF_CONFIG_ACCUM ? ",accum" : "");
	if (spec->config & AMDGPU_PERF_CONFIG_MAX)
		g_string_append(out, ",max");
	if (spec->config & AMDGPU_PERF_CONFIG_MIN)
		g_string_append(out, ",min");
	spell_mask("xcc", bank_mask(spec, AMDGPU_PERF_CONFIG2_XCC_SHIFT), out);
	spell_mask("se", bank_mask(spec, AMDGPU_PERF_CONFIG2_SE_SHIFT), out);
	spell_mask("sa", bank_mask(spec, AMDGPU_PERF_CONFIG2_SA_SHIFT), out);
	spell_mask("inst", spec->config1, out);
	return g_string_free(g_string_append_c(out, '/'), false);
}
