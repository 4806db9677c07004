// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The dispatches that rocprof's and rocprofv3's inputs pick. */
#include <import/request.h>
#include <string.h>
#include <util/array.h>

#define CORPUS "../shared/corpus/rocprof-input/"
#define JOB    "jobs:\n- pmc: [SQ_WAVES]\n  "

static const char *const kernels[][3] = {
	{ "copy", "void ns::copy<float>(float*, int)", "_ZN2ns4copyIfEEvPT_i.kd" },
	{ "multiply", "multiply_kernel(float*)", "_Z15multiply_kernelPf.kd" },
	{ "divide", "divide_kernel(int*)", "_Z13divide_kernelPi.kd" },
	{ "mat", "mat_mult", "mat_mult.kd" },
};

/* "KERNEL ... FIRST:END FIRST-END ... NOTES+FILTER_NOTES", and frees @request. */
static char *describe(struct request *request)
{
	const struct dispatch_filter *filter = &request->filter;
	GString *text = g_string_new(NULL);

	for (unsigned int i = 0; i < G_N_ELEMENTS(kernels); i++)
		if (dispatch_filter_wants(filter, kernels[i][1], kernels[i][2]))
			g_string_append_printf(text, "%s ", kernels[i][0]);
	g_string_append_printf(text, "%d:%d", (int)filter->first, (int)filter->end);
	for_each_element(const struct dispatch_range, range, filter->iterations)
		g_string_append_printf(text, " %d-%d", (int)range->first, (int)range->end);
	g_string_append_printf(text, " %u+%u", request->notes->len, request->filter_notes->len);
	request_free(request);
	return g_string_free(text, false);
}

static void check(const char *input, const char *option, const char *expected)
{
	struct request *request = request_new();
	g_autoptr(GError) error = NULL;
	g_autofree char *got = NULL;

	if (g_str_has_prefix(input, CORPUS))
		request_read(request, input, &error);
	else
		request_parse(request, "in", input, &error);
	if (option)
		dispatch_filter_add_text(&request->filter, option);
	got = describe(request);
	g_assert_cmpstr(error ? error->message : got, ==, expected);
}

static void test_rocprof(void)
{
	check("pmc: A\nkernel:\nrange:", NULL, "copy multiply divide mat 0:-1 0+0");
	check("pmc: A\nkernel: copy, _mult\nrange: 3 : 9", NULL, "copy mat 3:9 0+2");
	check("kernel: copy\npmc: A\nkernel: ns::copy divide\nrange: 3:", NULL,
	      "copy divide 3:-1 0+3");
	check("pmc: A\nkernel: _Z1\nrange: 3", NULL, "3:4 0+2");
	check("pmc: A\nrange: 0:0", NULL, "copy multiply divide mat 0:-1 1+0");
	check("<metric name=A></metric><metric range=\"1:2\" kernel=\"mat,int*\"></metric>", NULL,
	      "divide mat 1:2 0+2");
	check("pmc: A\nrange: 1-2", NULL,
	      "in:2: '1-2' is not a range of dispatches, such as 3, 3: or 3:9");
}

static void test_rocprofv3(void)
{
	check(JOB "kernel_include_regex: _kernel\n  kernel_exclude_regex: ^mul", NULL,
	      "divide 0:-1 0+2");
	check(JOB "kernel_include_regex: float", NULL, "copy multiply 0:-1 0+1");
	check(JOB "kernel_include_regex: ^copy$|float\n  truncate_kernels: true", NULL,
	      "copy 0:-1 1+1");
	check(JOB "kernel_include_regex: ^_Z1\n  mangled_kernels: true", NULL,
	      "multiply divide 0:-1 1+1");
	check(JOB "kernel_iteration_range: '[1, 3, [8-12], 4, 0]'", "mat",
	      "mat 0:-1 0-1 2-4 7-12 0+1");
	check(JOB "kernel_iteration_range: [2, [5-6]]", "mat", "mat 0:-1 1-2 4-6 0+1");
	check(JOB "kernel_iteration_range: 0", "mat", "mat 0:-1 1+0");
	check(JOB "kernel_iteration_range: 1-x", NULL,
	      "in:3: '1-x' is not an iteration, such as 3 or [8-12]");
	check(JOB "kernel_include_regex: [a]", NULL,
	      "in:3: kernel_include_regex must be one regular expression; put it in quotes");
}

static void test_jobs(void)
{
	check(JOB "kernel_include_regex: copy\n- pmc: [B]\n  kernel_include_regex: copy", NULL,
	      "copy 0:-1 0+2");
	check(JOB "kernel_include_regex: copy\n- pmc: [B]\n  kernel_include_regex: div", NULL,
	      "copy divide 0:-1 1+2");
	check(JOB "kernel_iteration_range: 2\n- pmc: [B]", "mat", "mat 0:-1 1+1");
	check(JOB "kernel_include_regex: copy\n- kernel_trace: false", NULL, "copy 0:-1 0+1");
}

static void test_options(void)
{
	g_auto(DispatchFilter) filter = {};

	check("pmc: A\nkernel: _kernel", "float", "multiply 0:-1 0+1");
	check("pmc: A", "_Z13", "divide 0:-1 0+0");
	dispatch_filter_init(&filter);
	g_assert_true(dispatch_filter_set_range(&filter, "2:5", NULL));
	g_assert_false(dispatch_filter_set_range(&filter, "5:5", NULL));
	g_assert_false(dispatch_filter_set_range(&filter, "", NULL));
	g_assert_false(dispatch_filter_set_range(&filter, "-1", NULL));
	g_assert_true(filter.first == 2 && filter.end == 5);
}

static void test_limit(void)
{
	g_autoptr(GString) input = g_string_new(JOB "kernel_iteration_range: 1");

	for (int i = 1; i <= FILTER_MAX_RANGES; i++)
		g_string_append_printf(input, ",%d", 2 * i + 1);
	check(input->str, NULL, "in:3: more than 64 separate ranges of iterations");
}

static void test_corpus(void)
{
	if (!g_file_test(CORPUS, G_FILE_TEST_IS_DIR)) {
		g_test_skip("no " CORPUS);
		return;
	}
	check(CORPUS "pawsey-hip-course.txt", NULL, "mat 0:-1 1+1");
	check(CORPUS "rocprofv3-kernel-filter.yml", NULL, "multiply divide 0:-1 1+7");
	check(CORPUS "rocprofv3-ranges.json", "mat", "mat 0:-1 0-1 2-6 7-14 13+4");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/filter/rocprof", test_rocprof);
	g_test_add_func("/filter/rocprofv3", test_rocprofv3);
	g_test_add_func("/filter/jobs", test_jobs);
	g_test_add_func("/filter/options", test_options);
	g_test_add_func("/filter/limit", test_limit);
	g_test_add_func("/filter/corpus", test_corpus);
	return g_test_run();
}
