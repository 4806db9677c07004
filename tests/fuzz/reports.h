/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the targets of the importers share: whatever was read must also be reported on. */
#ifndef FUZZ_REPORTS_H
#define FUZZ_REPORTS_H

#include <catalog/catalog.h>
#include <import/dump.h>
#include <import/request.h>
#include <math.h>
#include <report/diff.h>
#include <report/sheet.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

#define FIXTURES "tests/host/inputs/"

static inline const struct catalog *catalog_for(const struct run_gpu *gpu)
{
	static struct catalog *catalogs[32];
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	struct catalog **catalog = chip ? &catalogs[chip - amdgpu_perf_chips] : NULL;

	if (catalog && !*catalog)
		*catalog = catalog_new(chip);
	return catalog ? *catalog : NULL;
}

/* A cell is a number, a text or a reason, and what is printed is text. */
static inline void check_cell(__maybe_unused const struct sheet *sheet, const struct sheet_row *row,
			      __maybe_unused const struct panel_column *column,
			      const struct value *cell, __maybe_unused void *data)
{
	g_assert(cell->reason || cell->text || isfinite(cell->number));
	g_assert(cell->coverage >= 0 && cell->coverage <= 1);
	g_assert(g_utf8_validate(row->label, -1, NULL) && g_utf8_validate(row->unit, -1, NULL));
	g_assert(!cell->text || g_utf8_validate(cell->text, -1, NULL));
}

static inline void report_as(const struct request *request, const struct run *run,
			     enum report_flags flags, enum label by)
{
	struct report *report = report_new(run, PERIOD_WHOLE, flags);
	FILE *out = fopen("/dev/null", "we");

	for (unsigned int i = 0; i < MIN(run->gpus->len, 2); i++) {
		struct run_gpu *gpu = run->gpus->pdata[i];

		gpu->catalog = catalog_for(gpu);
		if (flags & REPORT_TOTALS && frame_has_dispatches(gpu->counts))
			g_ptr_array_add(report->rankings, ranking_new(gpu, 2));
		if (by == BY_NOTHING)
			report_add(report, gpu, request->panels, NORM_DEFAULT);
		else
			report_add_groups(report, gpu, by, request->panels, NORM_DEFAULT);
		report_add_unattributed(report, gpu, by);
	}
	report_each_cell(report, check_cell, NULL);
	report_print_text(report, out);
	report_print_json(report, -1, out);
	if (flags & REPORT_WIDE)
		report_print_csv(report, out);
	else
		report_print_html(report, out);
	report_free(report);
	fclose(out);
}

static inline void report_on(const struct request *request, const struct run *run)
{
	report_as(request, run, REPORT_TIME_LINES, BY_NOTHING);
}

/* A run does not differ from itself. */
static inline void compare_with_itself(const struct request *request, const struct run *run,
				       enum label by)
{
	g_autoptr(Diff) diff = diff_new(run, run, &(struct diff_options){ .by = by });
	FILE *out = fopen("/dev/null", "we");

	for (unsigned int i = 0; i < MIN(diff->pairs->len, 2); i++)
		diff_add(diff, &g_array_index(diff->pairs, struct diff_pair, i), request->panels);
	diff_finish(diff);
	for_each_item(const struct diff_group, group, diff->groups)
		g_assert(group->nr_rows[DIFF_SAME] + group->nr_rows[DIFF_ABSENT] ==
			 group->rows->len);
	diff_print_text(diff, out);
	diff_print_json(diff, out);
	fclose(out);
}

/* The ranking and the roofline, which take longer than all the rest. */
static inline void report_answers(const struct run *run)
{
	struct request *request = request_new();

	g_assert(request_read(request, "roofline", NULL));
	report_as(request, run, REPORT_TOTALS, BY_NOTHING);
	request_free(request);
}

/* Also by groups and as CSV, and then on a part of its time, which is all that is left of @run. */
static inline void report_all_ways(const struct request *request, struct run *run, size_t choice)
{
	report_on(request, run);
	if (choice % 7 == 0)
		report_answers(run);
	report_as(request, run, choice / 2 % 2 ? REPORT_WIDE : 0, choice / 4 % (NR_LABELS + 1));
	compare_with_itself(request, run, choice % 2 ? LABEL_KERNEL : BY_NOTHING);
	if (eval_cut(run, 1000, INFINITY, NULL))
		report_as(request, run, REPORT_WIDE, BY_NOTHING);
}

static inline const struct request *sample_request(void)
{
	static struct request *request;

	if (!request) {
		request = request_new();
		g_assert(request_read(request, FIXTURES "requests/panel-1.yaml", NULL) &&
			 request_read(request, FIXTURES "requests/likwid.txt", NULL) &&
			 request_parse(request, "metrics",
				       "EVENTSET\nROCM0 L2CacheHit\nROCM1 OccupancyPercent\n"
				       "METRICS\nhits ROCM0\nwaves ROCM1\n",
				       NULL));
	}
	return request;
}

/* The path of a file in memory that holds @data until the next call. */
static inline const char *file_of(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd < 0) {
		fd = memfd_create("input", MFD_CLOEXEC);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	g_assert(!ftruncate(fd, 0) && pwrite(fd, data, size, 0) == (ssize_t)size);
	return path;
}

#endif /* FUZZ_REPORTS_H */
