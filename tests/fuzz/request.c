// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What -i reads: rocprof's and rocprofv3's inputs, LIKWID groups and Omniperf panels. */
#include "reports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = text_decode("input", (const char *)data, size, NULL);
	g_autoptr(GError) error = NULL;
	struct request *request = request_new();
	static struct run *dump;

	dump = dump ?: run_read(FIXTURES "dump", NULL, NULL);
	if (text && !request_parse(request, "input", text, &error)) {
		g_assert(g_str_has_prefix(error->message, "input:"));
	} else if (request->panels->len) {
		struct report_request wanted = { .panels = request->panels,
						 .catalog = catalog_for(dump->gpus->pdata[0]) };

		g_ptr_array_unref(report_needs(&wanted, dump->gpus->pdata[0], request->notes));
		report_on(request, dump);
	}
	request_free(request);
	return 0;
}
