// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The instance selectors of an event, and how perf spells it. */
#include <inttypes.h>
#include <string.h>

#include "plan.h"

#define BANK_MASK 0xffff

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

static uint64_t bank_mask(const struct spec *spec, unsigned int shift)
{
	return spec->config2 >> shift & BANK_MASK;
}

static bool in_mask(uint64_t mask, unsigned int index)
{
	return !mask || mask >> index & 1;
}

bool spec_selects(const struct spec *spec, unsigned int flat)
{
	struct amdgpu_perf_place place = amdgpu_perf_place_of(&spec->pmu->shape, flat);

	return spec->pmu->live[flat] && in_mask(spec->config1, place.instance) &&
	       in_mask(bank_mask(spec, AMDGPU_PERF_CONFIG2_SE_SHIFT), place.se) &&
	       in_mask(bank_mask(spec, AMDGPU_PERF_CONFIG2_SA_SHIFT), place.sa) &&
	       in_mask(bank_mask(spec, AMDGPU_PERF_CONFIG2_XCC_SHIFT), place.xcc);
}

static void spell_mask(const char *name, uint64_t mask, GString *out)
{
	if (mask & (mask - 1))
		g_string_append_printf(out, ",%s_mask=0x%" PRIx64, name, mask);
	else if (mask)
		g_string_append_printf(out, ",%s%d", name, __builtin_ctzll(mask));
}

void spec_spell(const struct spec *spec, bool numbered, GString *out)
{
	const char *pmu = spec->pmu->name;

	g_string_append_len(out, pmu, numbered ? -1 : strrchr(pmu, '_') - pmu);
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
	g_string_append_c(out, '/');
}
