// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Counters see a whole GPU, so ranks that share one see each other's work. This picks among
 * their periods of counting so that each stretch of the job's work lies in exactly one.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ranks.h"

#define PID_MARK "(pid "

#define LACKS_WORK    "no rank counted this GPU for all the time that ranks shared it"
#define LACKS_TIMES   "ranks used the same GPU, and their files do not say when"
#define HAS_BREAKS    "ranks shared this GPU, and counted it with breaks or in several runs"
#define COUNTED_TWICE "ranks shared this GPU, so kernels that ran together hold each other's counts"

/**
 * struct counted - a period in which a rank counted the GPU
 * @gpu: the rank's
 * @frame: its counts
 * @span: when
 * @first: the first stretch of work that it holds
 * @end: the one after its last
 */
struct counted {
	const struct run_gpu *gpu;
	const struct frame *frame;
	struct run_span span;
	unsigned int first;
	unsigned int end;
};

/**
 * struct marks - what changes in a rank's counts when they become the job's
 * @pids: the set of the job's processes, which are no longer others
 * @has_no_others: the census has no process but those
 * @if_shared: the doubt for a value that named one of them, or NULL
 * @doubt: that for all values, or NULL
 * @coverage: the share of the time of the job's work that they hold
 */
struct marks {
	GHashTable *pids;
	bool has_no_others;
	const char *if_shared;
	const char *doubt;
	double coverage;
};

/* The names in @others end in "(pid N)", but for a last remark. */
static char *without_pids(const char *others, GHashTable *pids)
{
	GString *kept = g_string_new(NULL);

	for (const char *end; *others; others = end + strspn(end, ", ")) {
		const char *mark = strstr(others, PID_MARK);
		long pid = mark ? strtol(mark + strlen(PID_MARK), (char **)&end, 10) : 0;

		if (mark && *end == ')')
			end++;
		else
			end = others + strlen(others), pid = 0;
		if (!g_hash_table_contains(pids, GINT_TO_POINTER(pid)))
			g_string_append_printf(kept, "%s%.*s", kept->len ? ", " : "",
					       (int)(end - others), others);
	}
	return g_string_free(kept, !kept->len);
}

static const struct frame *copy_marked(const struct frame *from, const struct marks *marks,
				       GPtrArray *frames)
{
	struct frame *frame = frame_new_from(from);

	frame->nr_rows = 1;
	frame->sums_dispatches = from->sums_dispatches;
	for_each_item(const struct column, column, from->columns) {
		struct value cell = column_cell(column, 0);
		g_autofree char *others = cell.others && !marks->has_no_others ?
						  without_pids(cell.others, marks->pids) :
						  NULL;

		if (g_strcmp0(others, cell.others))
			cell.doubt = marks->if_shared ?: cell.doubt;
		cell.others = others;
		cell.doubt = marks->doubt ?: cell.doubt;
		cell.coverage *= marks->coverage;
		if (marks->coverage < 1)
			cell.missed = cell.missed ?: "part of the ranks' work";
		cell.reason = cell.reason ?: column->summary.reason;
		column_set_cell(frame_column_like(frame, column), 0, &cell);
	}
	g_ptr_array_add(frames, frame);
	return frame;
}

GHashTable *gpu_pids(const struct job_gpu *gpu)
{
	GHashTable *pids = g_hash_table_new(NULL, NULL);

	for_each_element(const struct gpu_use, use, gpu->uses)
		for_each_item(const char, label, use->gpu->counts->labels[LABEL_PROCESS]->list)
			if (strtol(label, NULL, 10) > 0)
				g_hash_table_add(pids, GINT_TO_POINTER(strtol(label, NULL, 10)));
	return pids;
}

/* Each rank's record holds back only its own kernels. */
void gpu_mark_overlaps(struct pool *pool, GHashTable *pids, GPtrArray *frames)
{
	const struct marks marks = { pids, .if_shared = COUNTED_TWICE, .coverage = 1 };

	for_each_element(struct scope, scope, pool->scopes) {
		bool has_others = false;

		for_each_item(const struct column, column, scope->frame->columns)
			has_others |= !!column->summary.others;
		if (has_others)
			scope->frame = copy_marked(scope->frame, &marks, frames);
	}
}

/* From the first moment that the rank counted to the last, for its own values. */
static struct run_span own_span(const struct run_gpu *gpu)
{
	const GArray *counted = gpu->run->counted;
	const struct run_span *spans = (const void *)counted->data;

	if (!counted->len)
		return (struct run_span){ 0, RUN_NOT_ENDED };
	return (struct run_span){ spans[0].from_ns, spans[counted->len - 1].to_ns };
}

static struct run_span extended_span(const struct run_gpu *gpu)
{
	double ns = frame_time(gpu->extended, FRAME_END, 0);
	struct run_span span = own_span(gpu);

	if (ns > 0 && ns < 0x1p63)
		span.to_ns = MAX(span.to_ns, span.from_ns + (uint64_t)ns);
	return span;
}

static int compare(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static int uses_by_start(const void *a, const void *b)
{
	return compare(own_span(((const struct gpu_use *)a)->gpu).from_ns,
		       own_span(((const struct gpu_use *)b)->gpu).from_ns);
}

static int spans_by_start(const void *a, const void *b)
{
	return compare(((const struct run_span *)a)->from_ns,
		       ((const struct run_span *)b)->from_ns);
}

static struct run_span common_span(struct run_span a, struct run_span b)
{
	return (struct run_span){ MAX(a.from_ns, b.from_ns), MIN(a.to_ns, b.to_ns) };
}

/* What a rank did before or after it counted was not asked for. */
static void add_work(GArray *work, const struct run_gpu *gpu)
{
	struct run_span own = own_span(gpu);
	unsigned int before = work->len;

	if (gpu->census.processes && gpu->census.is_complete) {
		for_each_element(const struct run_process, process, gpu->census.processes) {
			struct run_span span = common_span(process->span, own);

			if (process->is_own && spans_overlap(process->span, own))
				g_array_append_val(work, span);
		}
	}
	if (work->len == before)
		g_array_append_val(work, own);
}

/* The stretches of time in which any of the ranks had queues, in order. */
static GArray *find_work(const struct gpu_use *uses, unsigned int nr_uses)
{
	GArray *work = g_array_new(false, false, sizeof(struct run_span));
	struct run_span *spans;
	unsigned int last = 0;

	for (unsigned int i = 0; i < nr_uses; i++)
		add_work(work, uses[i].gpu);
	g_array_sort(work, spans_by_start);
	spans = (void *)work->data;
	for (unsigned int i = 1; i < work->len; i++) {
		if (spans[i].from_ns <= spans[last].to_ns)
			spans[last].to_ns = MAX(spans[last].to_ns, spans[i].to_ns);
		else
			spans[++last] = spans[i];
	}
	return g_array_set_size(work, last + 1);
}

/* How many stretches end before @ns, or else start no later than it. */
static unsigned int count_before(const GArray *work, uint64_t ns, bool by_end)
{
	unsigned int low = 0, high = work->len;

	while (low < high) {
		unsigned int middle = (low + high) / 2;
		struct run_span span = g_array_index(work, struct run_span, middle);

		if (by_end ? span.to_ns < ns : span.from_ns <= ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void add_period(GArray *periods, const GArray *work, const struct run_gpu *gpu,
		       const struct frame *frame, struct run_span span)
{
	struct counted period = { gpu, frame, span, count_before(work, span.from_ns, true),
				  count_before(work, span.to_ns, false) };

	if (frame->nr_rows)
		g_array_append_val(periods, period);
}

static bool cuts_no_work(const struct counted *period, const GArray *work)
{
	const struct run_span *spans = (const void *)work->data;

	return period->first < period->end &&
	       spans[period->first].from_ns >= period->span.from_ns &&
	       spans[period->end - 1].to_ns <= period->span.to_ns;
}

/* The fewest of @periods, which are in the order of their starts, that hold all work once. */
static bool pick_exactly(const GArray *periods, const GArray *work, GPtrArray *picked)
{
	/* For the first so many stretches, how many periods they take, and the last of those. */
	g_autofree const struct counted **lasts = g_new0(const struct counted *, work->len + 1);
	g_autofree unsigned int *needed = g_new0(unsigned int, work->len + 1);

	for_each_element(const struct counted, period, periods) {
		if (!cuts_no_work(period, work) || (period->first && !lasts[period->first]) ||
		    (lasts[period->end] && needed[period->end] <= needed[period->first] + 1))
			continue;
		lasts[period->end] = period;
		needed[period->end] = needed[period->first] + 1;
	}
	for (const struct counted *period = lasts[work->len]; period; period = lasts[period->first])
		g_ptr_array_add(picked, (void *)period);
	return picked->len;
}

static double length(struct run_span span)
{
	return span.to_ns - span.from_ns;
}

/* The longest period, and more that overlap none. Returns the share of the work's time in them. */
static double pick_most(const GArray *periods, const GArray *work, GPtrArray *picked)
{
	const struct counted *longest = NULL, *last = NULL;
	double held = 0, all = 0;

	for_each_element(const struct counted, period, periods)
		if (!longest || length(period->span) > length(longest->span))
			longest = period;
	for_each_element(const struct counted, period, periods) {
		if (period != longest && (spans_overlap(period->span, longest->span) ||
					  (last && spans_overlap(period->span, last->span))))
			continue;
		g_ptr_array_add(picked, (void *)period);
		last = period;
		for (unsigned int i = period->first; i < period->end; i++)
			held += length(
				common_span(g_array_index(work, struct run_span, i), period->span));
	}
	for_each_element(const struct run_span, span, work)
		all += length(*span);
	return all ? held / all : 1;
}

static GHashTable *own_pids(const struct gpu_use *uses, unsigned int nr_uses)
{
	GHashTable *pids = g_hash_table_new(NULL, NULL);

	for (const struct gpu_use *use = uses; use < uses + nr_uses; use++)
		if (use->gpu->census.processes)
			for_each_element(const struct run_process, process,
					 use->gpu->census.processes)
				if (process->is_own)
					g_hash_table_add(pids, GINT_TO_POINTER(process->pid));
	return pids;
}

/* A value names only the first few of many processes. */
static bool has_no_others(const struct counted *period, GHashTable *pids)
{
	const struct run_census *census = &period->gpu->census;

	if (!census->processes || !census->is_complete || census->job_use != JOB_USE_YES)
		return false;
	for_each_element(const struct run_process, process, census->processes)
		if (!g_hash_table_contains(pids, GINT_TO_POINTER(process->pid)))
			return false;
	return true;
}

/* The periods of @uses overlap, directly or through one another. */
static void pick_among(const struct gpu_use *uses, unsigned int nr_uses, struct pool *pool,
		       GPtrArray *frames)
{
	g_autoptr(GArray) periods = g_array_new(false, false, sizeof(struct counted));
	g_autoptr(GHashTable) pids = own_pids(uses, nr_uses);
	g_autoptr(GArray) work = find_work(uses, nr_uses);
	g_autoptr(GPtrArray) picked = g_ptr_array_new();
	struct marks marks = { pids, .coverage = 1 };

	for (const struct gpu_use *use = uses; use < uses + nr_uses; use++) {
		const struct run_gpu *gpu = use->gpu;

		add_period(periods, work, gpu, gpu->counts, own_span(gpu));
		add_period(periods, work, gpu, gpu->extended, extended_span(gpu));
		if (gpu->run->counted->len != 1)
			marks.doubt = gpu->run->counted->len ? HAS_BREAKS : LACKS_TIMES;
	}
	if (marks.doubt) {
		pick_most(periods, work, picked);
	} else if (!pick_exactly(periods, work, picked)) {
		marks.coverage = pick_most(periods, work, picked);
		marks.doubt = LACKS_WORK;
	}
	for_each_item(const struct counted, period, picked) {
		marks.has_no_others = has_no_others(period, pids);
		pool_add(pool, period->gpu, copy_marked(period->frame, &marks, frames));
	}
}

void gpu_pick_periods(struct job_gpu *gpu, struct pool *pool, GPtrArray *frames)
{
	const struct gpu_use *uses = (const void *)gpu->uses->data;

	g_array_sort(gpu->uses, uses_by_start);
	for (unsigned int first = 0, end; first < gpu->uses->len; first = end) {
		uint64_t until = extended_span(uses[first].gpu).to_ns;

		for (end = first + 1;
		     end < gpu->uses->len && own_span(uses[end].gpu).from_ns <= until; end++)
			until = MAX(until, extended_span(uses[end].gpu).to_ns);
		gpu->is_shared |= end > first + 1;
		if (end > first + 1)
			pick_among(uses + first, end - first, pool, frames);
		else
			pool_add(pool, uses[first].gpu, uses[first].gpu->counts);
	}
}
