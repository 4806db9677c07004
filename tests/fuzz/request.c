// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What -i reads: rocprof's and rocprofv3's inputs, LIKWID groups and Omniperf panels. */
#include "reports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = text_decode("input", (const char *)data, size, NULL);
	g_autoptr(GError) error = NULL;
	struct request *request = request_new();

	if (text && !request_parse(request, "input", text, &error)) {
		g_assert(g_str_has_prefix(error->message, "input:"));
	} else if (request->panels->len) {
		struct run *dump = run_read(FIXTURES "dump", NULL, NULL);
		struct run_gpu *gpu = dump->gpus->pdata[0];

		gpu->catalog = catalog_for(gpu);
		g_ptr_array_unref(eval_needs(request->panels, NORM_DEFAULT, gpu));
		report_on(request, dump);
		run_free(dump);
	}
	dispatch_filter_wants(&request->filter, "void a::copy<int>(int*)", "_ZN1a4copyIiEEvPT_.kd");
	g_assert(error || request->filter.iterations->len <= FILTER_MAX_RANGES);
	request_free(request);
	return 0;
}
