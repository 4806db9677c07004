// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* ROCm's expressions: parsing, printing in both syntaxes, and evaluating. */
#include <catalog/expr.h>
#include <math.h>
#include <string.h>
#include <util/text.h>

#include "fuzz.h"

/* Two of everything keeps a formula over all instances quick. */
static void layout(__maybe_unused void *data, const struct amdgpu_perf_block *block,
		   struct formula_layout *out)
{
	static const struct amdgpu_perf_topology topology = {
		.xccs = 2,
		.ses = 2,
		.sas = 1,
		.cus = 2,
		.l2_channels = 2,
		.cu_mask = { { { 3 }, { 1 } }, { { 3 }, { 3 } } },
	};

	formula_layout_of(block, &topology, out);
}

/* @data is what the formula said that it would ask for. */
static bool count(void *data, const struct formula_counter *counter, double *value,
		  __maybe_unused GError **error)
{
	const GArray *announced = data;

	*value = counter->event->id + counter->instance + 1;
	for (unsigned int i = 0; i < announced->len; i++) {
		const struct formula_counter *old = &g_array_index(announced, typeof(*old), i);

		if (old->event == counter->event && old->accum == counter->accum &&
		    old->instance == counter->instance && old->reduction == counter->reduction)
			return true;
	}
	g_assert_not_reached();
}

static void check_printing(const struct expr *parsed)
{
	g_autofree char *printed = expr_print(parsed);
	g_autoptr(Expr) again = expr_parse(printed, NULL);
	g_autofree char *reprinted = NULL;

	g_assert(again);
	reprinted = expr_print(again);
	g_assert_cmpstr(printed, ==, reprinted);
}

static void check_value(const struct formula *formula)
{
	g_autoptr(GArray) counters =
		formula_counters(formula, &(struct formula_gpu){ .layout = layout }, NULL);
	const struct formula_gpu gpus[] = { { layout, count, counters, 1 },
					    { layout, count, counters, 2 } };

	for (unsigned int n = 1; counters && n <= ARRAY_SIZE(gpus); n++) {
		g_autoptr(GError) error = NULL;
		double value;

		g_assert(formula_eval(formula, gpus, n, &value, &error) ? isfinite(value) :
									  !!error);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = g_strndup((const char *)data, size);
	g_autoptr(Formula) formula = NULL;
	g_autoptr(GError) error = NULL;
	static struct catalog *catalog;
	g_autoptr(Expr) parsed = expr_parse(text ?: "", &error);

	catalog = catalog ?: catalog_new(catalog_find_chip("gfx942", NULL));
	if (!parsed) {
		g_assert(g_utf8_validate(error->message, -1, NULL));
		return 0;
	}
	check_printing(parsed);
	/* Without a place for the error, which would take a search of every chip. */
	formula = formula_new(catalog, text, NULL);
	if (formula) {
		g_free(formula_print_perf(formula, NULL));
		check_value(formula);
	}
	return 0;
}
