// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Judges the counts of a dispatch, marks what may be wrong, and writes its row. */
#include <string.h>
#include <sys/param.h>

#include "sets.h"

/* A count is marked if the hold may have made more than one part in this many of it. */
#define HOLD_PARTS	 10
/* A GPU that counts other waves than expected this often, and never those, has its own ways. */
#define MAX_WAVES_MISSED 16

#define MORE_WAVES  "other work ran beside it: the GPU counted more waves than it has"
#define FEWER_WAVES "the GPU counted fewer waves than it has"
#define UNCHECKED   "its waves were not counted, so other work beside it would not show"
#define LET_IN	    "it ran past --hold-limit, so other work was let in"
#define SHORT	    "the kernel is short beside the time that it was held, in which this count goes on"
#define NO_EMPTY    "no empty window could be counted, so it is not known how much the hold adds"
#define ELSEWHERE   "the run that counted it launched it in another region than the first run did"

#define WAVES_CHECK_IS_OFF \
	WAVES_EVENT        \
	" has matched the size of no dispatch, so it is no longer used to notice other work; please report this"

struct set *row_choose_set(struct recorded_gpu *gpu, const struct launch *launch)
{
	const struct recorder *recorder = gpu->recorder;
	unsigned int set = recorder->replay ? recorder->pass : turns_choose(gpu->turns, launch);

	return set < gpu->sets->list->len ? gpu->sets->list->pdata[set] : NULL;
}

/* A workgroup at the edge of the grid may be smaller than the others, and have fewer waves. */
static void expect_waves(const struct launch *launch, uint64_t *least, uint64_t *most)
{
	const struct record_arrived *sizes = &launch->arrived;
	unsigned int wave_size = launch->kernel->kernel.wave_size;
	uint64_t groups = 1, lanes = 1, items = 1;

	for (unsigned int axis = 0; axis < 3; axis++) {
		groups *= howmany((uint64_t)sizes->grid[axis], sizes->workgroup[axis] ?: 1);
		lanes *= sizes->workgroup[axis];
		items *= sizes->grid[axis];
	}
	*most = groups * howmany(lanes, wave_size ?: 32);
	*least = items == groups * lanes ? groups * howmany(lanes, wave_size ?: 64) :
					   howmany(items, wave_size ?: 64);
}

/*
 * That a GPU counts just these waves is our inference. Until it has held once, a mismatch
 * is only a doubt. From then on, more waves prove that the counts are not the kernel's.
 */
static void check_waves(struct recorded_gpu *gpu, const struct launch *launch,
			struct window *window, bool is_alone)
{
	const struct dispatch_count *waves = set_count(window->set, 0);
	struct sets *sets = gpu->sets;
	uint64_t least, most;

	expect_waves(launch, &least, &most);
	if (waves->reason) {
		window->doubt = UNCHECKED;
	} else if (waves->count >= least && waves->count <= most) {
		sets->waves_matched = true;
		/* Where the size allows several counts, other waves can hide among them. */
		if (waves->count > least && window->is_open_to_others)
			window->doubt = LET_IN;
	} else if (sets->waves_matched && waves->count > most) {
		window->reason = MORE_WAVES;
	} else if (sets->waves_matched || sets->waves_missed < MAX_WAVES_MISSED) {
		window->doubt = waves->count > most ? MORE_WAVES : FEWER_WAVES;
		if (!sets->waves_matched && is_alone && ++sets->waves_missed == MAX_WAVES_MISSED)
			recorder_note(gpu->recorder, "GPU %u: " WAVES_CHECK_IS_OFF,
				      gpu->device->gpu->number);
	} else if (window->is_open_to_others) {
		window->doubt = LET_IN;
	}
}

/* The hold is the window less the kernel, and may be longer than the empty window was. */
static bool is_spoilt_by_hold(const struct launch *launch, const struct window *window,
			      unsigned int i)
{
	const struct set *set = window->set;
	uint64_t kernel_ns = launch->done.end_ns - launch->done.start_ns;
	uint64_t hold_ns = MAX(window->ns - MIN(window->ns, kernel_ns), set->empty_ns);

	return set->empty_ns &&
	       (double)set_event(set, i)->empty * hold_ns / set->empty_ns * HOLD_PARTS >
		       set_count(set, i)->count;
}

/* Without an empty window, these are taken to go on during the hold. */
static bool may_run_free(const struct set *set, unsigned int i)
{
	static const char *const blocks[] = { "GRBM", "CPC", "CPF", NULL };
	const struct spec *spec = &set_event(set, i)->counter->spec;

	return g_strv_contains(blocks, spec->pmu->block->name) ||
	       strstr(set_count(set, i)->name, "_CYCLE");
}

static struct dispatch row_of(const struct recorded_gpu *gpu, const struct launch *launch)
{
	const struct record_arrived *arrived = &launch->arrived;
	uint64_t started_ns = gpu->recorder->started_ns;
	struct dispatch row = {
		.gpu = gpu->device->results,
		.kernel = &launch->kernel->kernel,
		.index = arrived->index,
		.pid = launch->process->pid,
		.tid = arrived->tid,
		.command = launch->process->name,
		.queue = arrived->queue,
		.region = *arrived->region ? arrived->region : NULL,
		.lds = arrived->lds,
		.scratch = arrived->scratch,
	};

	memcpy(row.grid, arrived->grid, sizeof(row.grid));
	memcpy(row.workgroup, arrived->workgroup, sizeof(row.workgroup));
	if (launch->done.start_ns > started_ns && launch->done.end_ns >= launch->done.start_ns) {
		row.start_ns = launch->done.start_ns - started_ns;
		row.end_ns = launch->done.end_ns - started_ns;
	}
	return row;
}

static void count_mark(struct recorder *recorder, const struct launch *launch,
		       const struct dispatch *row)
{
	const char *mark = NULL;

	for (unsigned int i = 0; i < row->nr_counts && !mark; i++)
		if (!row->counts[i].is_metric)
			mark = row->counts[i].reason ?: row->counts[i].doubt;
	if ((!mark && !row->others) || (recorder->replay && !replay_mark(recorder->replay, launch)))
		return;
	if (!recorder->progress.marked++)
		recorder->first_mark = row->others ? g_strconcat("the GPU was shared with ",
								 row->others, NULL) :
						     g_strdup(mark);
}

/* Gives @row its place in the run. False if it has none: the first pass lacked the dispatch. */
static bool place_row(struct recorder *recorder, const struct launch *launch, struct dispatch *row)
{
	struct known_kernel *kernel = launch->kernel;

	if (recorder->pass) {
		const struct dispatch *first = replay_find(recorder->replay, launch, row->gpu);

		if (first)
			*row = *first;
		return first;
	}
	row->serial = ++recorder->progress.dispatches;
	kernel->kernel.id = kernel->kernel.id ?: ++recorder->nr_kernel_ids;
	recorder->progress.kernels += !kernel->name->nr_rows++;
	if (recorder->replay)
		replay_keep(recorder->replay, launch, row);
	return true;
}

static void write_counts(struct recorded_gpu *gpu, const struct launch *launch,
			 const struct dispatch_count *counts, unsigned int nr_counts,
			 const char *others)
{
	struct recorder *recorder = gpu->recorder;
	struct dispatch row = row_of(gpu, launch);

	gpu->nr_rows++;
	g_mutex_lock(&recorder->lock);
	recorder->progress.in_pass++;
	if (place_row(recorder, launch, &row)) {
		row.counts = counts;
		row.nr_counts = nr_counts;
		row.others = others;
		count_mark(recorder, launch, &row);
		if (!recorder->error)
			recording_add(recorder->recording, &row, &recorder->error);
	}
	g_mutex_unlock(&recorder->lock);
}

/* Threads that launch one kernel may do so in another order in each run of a replay. */
static bool is_in_another_region(const struct recorded_gpu *gpu, const struct launch *launch)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gpu->recorder->lock);

	return gpu->recorder->pass && replay_region_differs(gpu->recorder->replay, launch);
}

void row_write(struct recorded_gpu *gpu, const struct launch *launch, struct window *window)
{
	const char *others = neighbours_text(gpu->neighbours);
	bool is_alone = !others && !window->doubt && !window->is_open_to_others;
	struct set *set = window->set;
	bool is_short = false, is_sure;

	if (is_in_another_region(gpu, launch))
		window->doubt = window->doubt ?: ELSEWHERE;
	if (!window->reason)
		check_waves(gpu, launch, window, is_alone);
	is_sure = !window->doubt;
	for (unsigned int i = 0; i < set->events->len; i++) {
		struct dispatch_count *count = set_count(set, i);

		count->reason = window->reason ?: count->reason;
		count->doubt = count->reason ? NULL : window->doubt;
		is_sure &= !count->reason;
		if (!count->reason && !count->doubt && is_spoilt_by_hold(launch, window, i)) {
			count->doubt = SHORT;
			is_short = true;
		}
		if (!count->reason && !count->doubt && !set->empty_ns && may_run_free(set, i))
			count->doubt = NO_EMPTY;
	}
	if (is_short)
		g_atomic_int_set(&launch->kernel->name->is_short, true);
	if (!gpu->recorder->replay)
		turns_settle(gpu->turns, launch, set->number, is_sure);
	set_compute(set, launch->done.start_ns, launch->done.end_ns);
	write_counts(gpu, launch, set_count(set, 0), set->counts->len, others);
}

/* Whichever set it would have had, its events say why they have no value. */
void row_write_uncounted(struct recorded_gpu *gpu, const struct launch *launch, const char *reason)
{
	const struct set *set = row_choose_set(gpu, launch);
	struct dispatch_count *counts;

	if (!set)
		return;
	if (!gpu->recorder->replay)
		turns_settle(gpu->turns, launch, set->number, false);
	/* The set itself may be in use, for the dispatch that this one ran beside. */
	g_array_set_size(gpu->uncounted, set->events->len);
	counts = (struct dispatch_count *)gpu->uncounted->data;
	for (unsigned int i = 0; i < set->events->len; i++)
		counts[i] = (struct dispatch_count){ set_count(set, i)->name,
						     set_count(set, i)->group, .reason = reason };
	write_counts(gpu, launch, counts, set->events->len, NULL);
}
