// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Cuts a run to a window of time. */
#include "bind.h"

/**
 * struct cut - the rows of a run, as they are compared with a window
 * @start: of the window, in nanoseconds since the run began
 * @end: likewise
 * @first: the earliest start of a row
 * @last: the latest end
 * @first_kept: the same for the rows in the window
 * @last_kept: likewise
 * @nr_timeless: the rows that have no times
 */
struct cut {
	double start;
	double end;
	double first;
	double last;
	double first_kept;
	double last_kept;
	size_t nr_timeless;
};

static GArray *rows_inside(struct cut *cut, const struct run_gpu *gpu, const struct frame *frame)
{
	const struct column *starts = frame_find(frame, FRAME_START, NULL, NULL);
	const struct column *ends = frame_find(frame, FRAME_END, NULL, NULL);
	double offset = (int64_t)(gpu->origin_ns - gpu->run->origin_ns);
	GArray *rows = g_array_new(false, false, sizeof(size_t));

	for (size_t row = 0; row < frame->nr_rows; row++) {
		double start = starts ? column_get(starts, row) + offset : NAN;
		double end = ends ? column_get(ends, row) + offset : NAN;

		cut->nr_timeless += isnan(end - start);
		cut->first = fmin(cut->first, start);
		cut->last = fmax(cut->last, end);
		if (!(start >= cut->start && end <= cut->end))
			continue;
		cut->first_kept = fmin(cut->first_kept, start);
		cut->last_kept = fmax(cut->last_kept, end);
		g_array_append_val(rows, row);
	}
	return rows;
}

/* Returns whether anything is left. */
static bool cut_gpu(struct cut *cut, struct run_gpu *gpu, bool has_dispatches)
{
	struct frame **frame = has_dispatches ? &gpu->counts : &gpu->intervals;
	g_autoptr(GArray) rows = NULL;

	if (has_dispatches && !frame_has_dispatches(*frame))
		return false;
	rows = rows_inside(cut, gpu, *frame);
	if (!rows->len)
		return false;
	frame_replace(frame, frame_subset(*frame, rows));
	frame_replace(&gpu->unattributed, frame_new());
	if (!has_dispatches) {
		struct adder *adder = adder_new(gpu);

		frame_replace(&gpu->counts, adder_sum(adder, gpu->intervals));
		adder_free(adder);
	}
	return true;
}

bool eval_cut(struct run *run, double start_ns, double end_ns, GError **error)
{
	struct cut cut = { start_ns, end_ns, NAN, NAN, NAN, NAN, 0 };
	bool has_dispatches = run_has_dispatches(run);
	const char *row = has_dispatches ? "dispatch" : "interval";

	for (unsigned int i = run->gpus->len; i--;)
		if (!cut_gpu(&cut, run->gpus->pdata[i], has_dispatches))
			g_ptr_array_remove_index(run->gpus, i);
	if (isnan(cut.last - cut.first))
		return set_error(error, has_dispatches ?
						"its dispatches have no timestamps" :
						"it has only totals; stat -I saves intervals too");
	if (!run->gpus->len)
		return set_error(error, "no %s lies wholly in that time; they span %.6f to %.6f s",
				 row, cut.first / 1e9, cut.last / 1e9);
	add_note(run->notes, "cut to each %s that lies wholly in that time: %.6f to %.6f s", row,
		 cut.first_kept / 1e9, cut.last_kept / 1e9);
	if (run->cpu_counts->len)
		add_note(run->notes, "the CPU events are of the whole run, and are left out");
	g_ptr_array_set_size(run->cpu_counts, 0);
	if (cut.nr_timeless)
		add_note(run->notes, "dispatches that have no timestamps are left out: %zu",
			 cut.nr_timeless);
	return true;
}
