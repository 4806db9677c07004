// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A count that a queue closed to counting has cost running time is never scaled. */
#include <counting/measure.h>
#include <report/report.h>

#define PROCESS "other (pid 7)"

/* Each event of @names has seen 100 in a quarter of the time. */
static struct measure *count(const char *names, const char *missed)
{
	static const struct measure_options options = { .chip = "gfx90a" };
	struct measure *measure = measure_new(&options);
	struct device *device;

	measure_ask_list(measure, names);
	g_assert_true(measure_plan(measure, NULL));
	device = measure->devices->pdata[0];
	device->results->missed[PERIOD_WHOLE] = g_strdup(missed);
	for_each_item(struct group, group, device->plan->groups)
		for_each_item(struct counter, counter, group->counters)
			counter->total = (struct reading){ 100, 4000, 1000 };
	measure_write(measure, PERIOD_WHOLE);
	eval_items(measure->run, PERIOD_WHOLE);
	return measure;
}

static const struct value *value_of(const struct measure *measure, unsigned int index)
{
	return &((struct item *)measure->run->items->pdata[index])->values[PERIOD_WHOLE];
}

static char *table_of(const struct measure *measure)
{
	g_autoptr(GPtrArray) panels = panel_new_list();
	size_t size;
	char *text;
	struct output output = { .file = open_memstream(&text, &size), .format = FORMAT_TABLE };

	print_period(&output, measure->run, PERIOD_WHOLE, panels, NORM_DEFAULT);
	fclose(output.file);
	return text;
}

static void test_partial(void)
{
	g_autoptr(Measure) measure = count("TCC_HIT,x=2*TCC_HIT,GRBM_COUNT", PROCESS);
	g_autofree char *table = table_of(measure);

	g_assert_cmpuint(value_of(measure, 0)->count, ==, 100);
	g_assert_cmpfloat(value_of(measure, 1)->number, ==, 200);
	g_assert_cmpstr(value_of(measure, 1)->missed, ==, PROCESS);
	g_assert_nonnull(g_strrstr(table, "25.0%, partial; without " PROCESS));
	/* No queue can hide the clock. */
	g_assert_cmpuint(value_of(measure, 2)->count, ==, 400);
	g_assert_null(value_of(measure, 2)->missed);
}

static void test_turns(void)
{
	static const char five[] = "TCC_HIT,TCC_MISS,TCC_REQ,TCC_READ,TCC_WRITE";
	g_autoptr(Measure) closed = count(five, PROCESS);
	g_autoptr(Measure) open = count(five, NULL);

	g_assert_cmpstr(value_of(closed, 0)->reason, ==,
			"the GPU ran queues that are closed to counting");
	g_assert_cmpuint(value_of(open, 0)->count, ==, 400);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/missed/partial", test_partial);
	g_test_add_func("/missed/turns", test_turns);
	return g_test_run();
}
