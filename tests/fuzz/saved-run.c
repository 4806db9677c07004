// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The files of "stat --save" and "record". */
#include "reports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Lines) lines = lines_open(file_of(data, size), &error);
	struct run *run = run_new(NULL);

	if (lines && saved_run_read(run, lines, &(struct run_filter){}, &error)) {
		for_each_item(struct run_gpu, gpu, run->gpus)
			if (frame_has_dispatches(gpu->counts))
				frame_join_groups(gpu->counts);
		report_all_ways(sample_request(), run, size);
	} else {
		g_assert(error);
	}
	run_free(run);
	return 0;
}
