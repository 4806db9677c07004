// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The expression language: syntax, values on one GPU and several, and the counters it needs. */
#include <catalog/expr.h>
#include <math.h>
#include <string.h>
#include <util/util.h>

/* Each has 2 XCCs of 4 L2 channels, of which channel 1 is fused off, and 2 engines of 3 CUs. */
static const struct amdgpu_perf_topology topology = {
	.xccs = 2,
	.ses = 2,
	.sas = 1,
	.cus = 3,
	.l2_channels = 4,
	.l2_disabled = 1 << 1,
	.cu_mask = { { { 7 }, { 5 } }, { { 7 }, { 7 } } },
};

static Catalog *mi300;

static void layout(void *data __maybe_unused, const struct amdgpu_perf_block *block,
		   struct formula_layout *out)
{
	struct amdgpu_perf_block small = *block;

	if (small.unit == AMDGPU_PERF_UNIT_L2)
		small.instances = 0;
	formula_layout_of(&small, &topology, out);
}

/* Instance i counts (id + i) times the GPU's factor, except for a few events. */
static bool count(void *data, const struct formula_counter *counter, double *value, GError **error)
{
	struct formula_layout live = {};
	bool first = true;

	if (!strcmp(counter->event->name, "TCC_WRITE"))
		return set_error(error, "not counted");
	layout(NULL, counter->event->block, &live);
	for (int i = 0; i < (int)amdgpu_perf_shape_size(&live.shape); i++) {
		double one = (counter->event->id + i) * GPOINTER_TO_INT(data);

		if (!live.live[i] || (counter->instance >= 0 && counter->instance != i))
			continue;
		if (first || counter->reduction == FORMULA_SUM)
			*value = first ? one : *value + one;
		else
			*value = counter->reduction == FORMULA_MAX ? MAX(*value, one) :
								     MIN(*value, one);
		first = false;
	}
	g_assert_false(first);
	return true;
}

#define GPU(factor)                                       \
	{                                                 \
		layout, count, GINT_TO_POINTER(factor), 2 \
	}

static const struct formula_gpu unequal[] = { GPU(1), GPU(3) };
static const struct formula_gpu equal[] = { GPU(1), GPU(1), GPU(1) };

static double value_of(const char *text, const struct formula_gpu *gpus, unsigned int nr_gpus)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Formula) formula = formula_new(mi300, text, &error);
	double value;

	g_assert_no_error(error);
	return formula_eval(formula, gpus, nr_gpus, &value, NULL) ? value : NAN;
}

static void assert_near(const char *text, double got, double expected)
{
	if (!(fabs(got - expected) <= 1e-12 * fabs(expected)) && !(isnan(got) && isnan(expected)))
		g_test_fail_printf("%s: got %.17g, expected %.17g", text, got, expected);
}

/* TCC_HIT is 17 19 20 21 23 24, TCC_MISS 19 21 22 23 25 26, GRBM_GUI_ACTIVE 2 3. */
static void test_values(void)
{
	static const struct {
		const char *text;
		double one, two;
	} cases[] = {
		{ "10-3-2", 5, 5 },
		{ "2 + 3 * 4 / 8 - -1.5e1", 18.5, 18.5 },
		{ "TCC_HIT", 124, 496 },
		{ "tcc_hit_SUM", 124, 496 },
		{ "sum(TCC_HIT,2)", 124, 496 },
		{ "TCC_HIT[2]", 19, 76 },
		{ "max(TCC_HIT,16)", 24, 72 },
		{ "reduce(TCC_HIT, min)", 17, 17 },
		{ "avr(TCC_HIT,16)", 124. / 6, 496. / 12 },
		{ "TCC_HIT / TCC_MISS", 124. / 136, 124. / 136 },
		{ "L2CacheHit", 100 * 124. / 260, 100 * 124. / 260 },
		{ "reduce(TCC_MISS / TCC_HIT, max)", 19. / 17, 19. / 17 },
		{ "reduce(2 * (TCC_MISS - TCC_HIT), sum)", 24, 96 },
		{ "reduce(TCC_HIT + 1, sum)", 130, 508 },
		{ "reduce(reduce(TCC_HIT, sum, [DIMENSION_XCC]), max)", 44, 132 },
		{ "reduce(reduce(TCC_HIT, avr, [DIMENSION_INSTANCE]), min)", 56. / 3, 56. / 3 },
		{ "select(TCC_HIT, [DIMENSION_XCC=[1], DIMENSION_INSTANCE=[0,3]])", 45, 180 },
		{ "CU_NUM + 100 * SE_NUM + 1000 * XCC_NUM", 2411, 2411 },
		{ "SIMD_NUM * MAX_WAVE_SIZE", 44 * 64, 44 * 64 },
		{ "simd_count / simd_per_cu + array_count / simd_arrays_per_engine", 15, 15 },
		{ "TCC_HIT / duration_time", 62, 248 },
		{ "TCC_HIT / CU_NUM", 124. / 11, 248. / 11 },
		{ "reduce(GRBM_GUI_ACTIVE, max) / duration_time", 1.5, 3 },
		{ "reduce(GRBM_GUI_ACTIVE, max) * CU_NUM", 33, 132 },
		{ "TCC_HIT / reduce(GRBM_GUI_ACTIVE, max) / CU_NUM", 124. / 33, 124. / 33 },
		{ "TCC_HIT / TCC_MISS / max(GRBM_GUI_ACTIVE, 1)", 124. / 136 / 3, 124. / 136 / 6 },
		{ "accumulate(SQ_LEVEL_WAVES, LOW_RES) / SQ_LEVEL_WAVES", 0.25, 0.25 },
		{ "SQ_LEVEL_WAVES*0 + SQ_ACCUM_PREV_HIRES / SQ_LEVEL_WAVES", 1, 1 },
		{ "SQ_LEVEL_WAVES*0 + SQ_ACCUM_PREV / SQ_LEVEL_WAVES", 0.25, 0.25 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_near(cases[i].text, value_of(cases[i].text, unequal, 1), cases[i].one);
		assert_near(cases[i].text, value_of(cases[i].text, unequal, 2), cases[i].two);
	}
}

static void assert_refused(const char *text, const char *reason)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Formula) formula = formula_new(mi300, text, &error);
	double value;

	if (formula)
		formula_eval(formula, unequal, 1, &value, &error);
	if (!error || !strstr(error->message, reason))
		g_test_fail_printf("%.80s: got \"%s\", expected \"%s\"", text,
				   error ? error->message : "a value", reason);
}

static void test_no_value(void)
{
	static const char *const cases[][2] = {
		{ "", "at the end" },
		{ "1 +", "at the end" },
		{ "(1", "expected \")\"" },
		{ "1 2", "expected an operator at character 3" },
		{ "1e999", "expected a number" },
		{ "sqrt(4)", "expected reduce" },
		{ "max(TCC_HIT, TCC_MISS)", "whole number" },
		{ "reduce(TCC_HIT, median)", "sum, avr, min or max" },
		{ "TCC_HIT / (TCC_MISS - TCC_MISS)", "division by zero" },
		{ "0 * (1 / 0)", "division by zero" },
		{ "reduce(1 / (TCC_HIT - 19), sum)", "division by zero" },
		{ "1e300 * 1e300", "too large" },
		{ "0 * TCC_WRITE", "not counted" },
		{ "TCC_HIT[8]", "0-7" },
		{ "TCC_HIT[1]", "fused off" },
		{ "L2CacheHit[1]", "only an event" },
		{ "SQ_ACCUM_PREV_HIRES", "means nothing alone" },
		{ "accumulate(TCC_HIT, HIGH_RES)", "SQ block" },
		{ "reduce(TCC_HIT / TA_TA_BUSY, max)", "do not pair up" },
		{ "select(TCC_HIT, [DIMENSION_XCC=[2]])", "0-1" },
		{ "select(TCC_HIT, [DIMENSION_INSTANCE=[1]])", "no live instance" },
		{ "select(TCC_HIT, [DIMENSION_AID=[0]])", "DIMENSION_AID" },
		{ "select(1, [DIMENSION_XCC=[0]])", "no dimensions" },
	};
	g_autofree char *deep = g_strnfill(1 << 20, '(');
	g_autoptr(GString) wide = g_string_new("1");

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
	assert_refused(deep, "nested more than");
	for (int i = 0; i < EXPR_MAX_NODES; i++)
		g_string_append(wide, "+1");
	assert_refused(wide->str, "terms");
}

static void test_counters(void)
{
	static const struct {
		const char *text;
		unsigned int count;
	} cases[] = {
		{ "L2CacheHit", 2 },
		{ "CU_NUM / duration_time", 0 },
		{ "avr(TCC_HIT,4) + TCC_HIT_sum + max(TCC_HIT,4) + TCC_HIT[0]", 3 },
		{ "reduce(4 * TCC_HIT + TCC_MISS, sum) / (TCC_HIT - TCC_HIT)", 2 },
		{ "reduce(TCC_HIT / TCC_MISS, max)", 12 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		g_autoptr(Formula) formula = formula_new(mi300, cases[i].text, NULL);
		g_autoptr(GArray) counters = formula_counters(formula, unequal, NULL);

		g_assert_cmpuint(counters->len, ==, cases[i].count);
	}
}

static void test_one_instance(void)
{
	g_autoptr(Formula) mixed = formula_new(mi300, "TCC_HIT / CU_NUM", NULL);
	g_autoptr(Formula) formula = formula_new(mi300, "L2CacheHit", NULL);
	g_autoptr(Formula) channel = formula_for_instance(formula, 2);
	double value;

	g_assert_null(formula_block(mixed));
	g_assert_cmpstr(formula_block(formula)->name, ==, "TCC");
	g_assert_true(formula_eval(channel, unequal, 1, &value, NULL));
	assert_near("L2CacheHit on channel 2", value, 100. * 19 / 40);
}

static void test_perf_syntax(void)
{
	static const char *const cases[][2] = {
		{ "-TCC_HIT / (TCC_MISS * 2)",
		  "(0 - amdgpu_tcc@TCC_HIT@) / (amdgpu_tcc@TCC_MISS@ * 2)" },
		{ "max(GRBM_COUNT,1) / duration_time",
		  "amdgpu_grbm@GRBM_COUNT\\,max@ / duration_time / "
		  "source_count(amdgpu_grbm@GRBM_COUNT\\,max@)" },
		{ "GRBM_COUNT * CU_NUM",
		  "amdgpu_grbm@GRBM_COUNT@ * "
		  "(amdgpu_ta@population@ / amdgpu_cpc@population\\,xcc0@)" },
		{ "MAX_WAVE_SIZE", "64 * (duration_time / duration_time)" },
		{ "TCC_HIT[0]", NULL },
		{ "reduce(TCC_HIT / TCC_MISS, max)", NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		g_autoptr(Formula) formula = formula_new(mi300, cases[i][0], NULL);
		g_autofree char *text = formula_print_perf(formula, NULL);

		g_assert_cmpstr(text, ==, cases[i][1]);
	}
}

/* Writes a random expression, fully in parentheses and oddly spaced, and returns its value. */
static double random_expression(GRand *rand, GString *text, unsigned int depth)
{
	static const struct {
		const char *text;
		double value;
	} leaves[] = {
		{ "0", 0 },
		{ "7", 7 },
		{ "0.1", 0.1 },
		{ "2.5e-3", 2.5e-3 },
		{ "TCC_HIT", 124 },
		{ "TCC_HIT [ 3 ]", 20 },
		{ "CU_NUM", 11 },
		{ "min(TCC_MISS,16)", 19 },
		{ "SIMD_NUM", 44 },
		{ "reduce( TCC_MISS,avr )", 136. / 6 },
		{ "duration_time", 2 },
		{ "reduce(reduce(TCC_HIT,max,[DIMENSION_XCC]),sum)", 68 },
		{ "select(TCC_HIT,[DIMENSION_XCC=[0],DIMENSION_INSTANCE=[2,3]])", 39 },
	};
	int choice = g_rand_int_range(rand, 0, ARRAY_SIZE(leaves));
	char symbol = "+-*/~"[choice % 5];
	double left = 0, right;

	if (!depth || !g_rand_int_range(rand, 0, 5)) {
		g_string_append(text, leaves[choice].text);
		return leaves[choice].value;
	}
	g_string_append(text, g_rand_boolean(rand) ? "(" : " (\n");
	if (symbol != '~')
		left = random_expression(rand, text, depth - 1);
	g_string_append_printf(text, "%c%s", symbol == '~' ? '-' : symbol,
			       g_rand_boolean(rand) ? "" : "\t");
	right = random_expression(rand, text, depth - 1);
	g_string_append_c(text, ')');
	if (symbol == '/')
		return right == 0 ? NAN : left / right;
	return symbol == '*' ? left * right : symbol == '+' ? left + right : left - right;
}

static void test_round_trip(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (int i = 0; i < 2000; i++) {
		g_autoptr(GString) text = g_string_new(NULL);
		double expected = random_expression(rand, text, 1 + i % 6);
		g_autoptr(Expr) parsed = expr_parse(text->str, NULL);
		g_autofree char *printed = expr_print(parsed);
		g_autoptr(Expr) again = expr_parse(printed, NULL);
		g_autofree char *reprinted = expr_print(again);
		g_autoptr(Formula) formula = formula_new(mi300, text->str, NULL);
		g_autofree char *bound = formula_print(formula);

		g_assert_cmpstr(printed, ==, reprinted);
		assert_near(text->str, value_of(text->str, unequal, 1), expected);
		assert_near(printed, value_of(printed, unequal, 1), expected);
		assert_near(bound, value_of(bound, unequal, 1), expected);
	}
}

/* Three GPUs that do the same have three times the totals, and the same of all else. */
static void test_equal_gpus(void)
{
	const GPtrArray *entries = catalog_entries(mi300);

	for (unsigned int i = 0; i < entries->len; i++) {
		const struct catalog_entry *entry = entries->pdata[i];
		g_autoptr(Formula) formula = formula_new(mi300, entry->name, NULL);

		if (entry->kind != CATALOG_ACCUMULATOR)
			assert_near(entry->name, value_of(entry->name, equal, 3),
				    value_of(entry->name, equal, 1) *
					    (formula_is_total(formula) ? 3 : 1));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	mi300 = catalog_new(catalog_find_chip("gfx942", NULL));
	g_test_add_func("/formula/values", test_values);
	g_test_add_func("/formula/no-value", test_no_value);
	g_test_add_func("/formula/counters", test_counters);
	g_test_add_func("/formula/one-instance", test_one_instance);
	g_test_add_func("/formula/perf-syntax", test_perf_syntax);
	g_test_add_func("/formula/round-trip", test_round_trip);
	g_test_add_func("/formula/equal-gpus", test_equal_gpus);
	return g_test_run();
}
