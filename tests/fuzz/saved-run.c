// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The files of "stat --save" and "record". */
#include <report/job.h>

#include "reports.h"

/* Two ranks that share their GPUs: the same run, and one that differs in its date and start. */
static void report_as_job(const uint8_t *data, size_t size)
{
	g_autoptr(Ranks) ranks = ranks_new(size % 2 ? LABEL_KERNEL : BY_NOTHING);
	g_autoptr(GPtrArray) panels = panel_new_list();
	struct output output = { .format = FORMAT_JSON };
	g_autoptr(JobReport) report = NULL;

	for (unsigned int i = 0; i < 2; i++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(Lines) lines = lines_open(file_of(data, size), &error);
		struct run *run = run_new(NULL);

		g_assert(saved_run_read(run, lines, &(struct run_filter){}, &error));
		run->date = i ? "first" : "second";
		if (i && run->counted->len)
			g_array_index(run->counted, struct run_span, 0).from_ns /= 2;
		if (!run_has_dispatches(run))
			ranks->by = BY_NOTHING;
		for_each_item(struct run_gpu, gpu, run->gpus)
			gpu->catalog = catalog_for(gpu);
		g_assert(ranks_add(ranks, run->date, run, NULL));
	}
	if (!ranks_finish(ranks, NULL))
		return;
	report = job_report_new(ranks);
	builtin_add(panels, "l2");
	g_assert(job_report_add(report, ranks->first->run->gpus->pdata[0], panels, true, NULL));
	output.file = fopen("/dev/null", "we");
	job_print_text(report, 2, output.file);
	job_print_records(report, &output);
	fclose(output.file);
}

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
		report_as_job(data, size);
	} else {
		g_assert(error);
	}
	run_free(run);
	return 0;
}
