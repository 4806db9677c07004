// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The assumptions of Documentation/admin-guide/assumptions.rst, and what was found of each. */
#include <string.h>

#include <util/array.h>

#include "selftest.h"

/* clang-format off */

static const struct {
	const char *name;
	const char *claim;
	/* Why no run can settle it. */
	const char *beyond_reach;
} assumptions[NR_ASSUMPTIONS] = {
	[ASSUME_LOAD_RUNS] = { "load-runs", "a queue that is made without ROCr runs our waves", NULL },
	[ASSUME_ONE_PROFILER] = { "one-profiler", "no other profiler has the counters", NULL },
	[ASSUME_ACCESS] = { "access", "the daemon can reach the counter registers", NULL },
	[ASSUME_ANSWERS] = { "answers", "the GPU answers the daemon within 4 s", NULL },
	[ASSUME_NO_HANG] = { "no-hang", "counting does not hang or reset the GPU", NULL },
	[ASSUME_STATE_KEPT] = { "state-kept", "counters run on through samples and idle time", NULL },
	[ASSUME_DEBUGFS] = { "debugfs", "counters work through debugfs as from a queue", NULL },
	[ASSUME_GPU_CLOCK] = { "gpu-clock", "a queue can read the GPU's clock", NULL },
	[ASSUME_CONTROL_READS] = { "control-reads", "CP_PERFMON_CNTL reads back as written", NULL },
	[ASSUME_SELECTS_READ] = { "selects-read", "the selects read back as written", NULL },
	[ASSUME_BLOCKS_COUNT] = { "blocks-count", "every block counts", NULL },
	[ASSUME_UNITS_COUNT] = { "units-count", "every instance that is taken for live counts", NULL },
	[ASSUME_NO_MIRROR] = { "no-mirror", "no instance answers with another's count", NULL },
	[ASSUME_EXACT] = { "exact", "known work gives its known count", NULL },
	[ASSUME_AGREEMENT] = { "agreement", "related events agree with each other", NULL },
	[ASSUME_OWN_INDEX] = { "own-index", "amdgpu does not move GRBM_GFX_INDEX in a sample",
		"amdgpu cannot be made to do so at the right moment" },
	[ASSUME_HIGH_HALF] = { "high-half", "the high half of a counter is read right", NULL },
	[ASSUME_ONE_LATCH] = { "one-latch", "a sample latches both halves at once",
		"a sample cannot be aimed at a carry" },
	[ASSUME_ALL_BITS] = { "all-bits", "a 64-bit counter has all its bits",
		"filling one takes months" },
	[ASSUME_NARROW_EMPTY] = { "narrow-empty", "a start empties the 32-bit counters", NULL },
	[ASSUME_PROBES_OPEN] = { "probes-open", "the probes open a new queue for counting", NULL },
	[ASSUME_PACKET_OPENS] = { "packet-opens", "the library's packet opens a queue", NULL },
	[ASSUME_LIBRARY_LOADS] = { "library-loads", "the installed ROCr takes the gate library",
		"this test does not use ROCr" },
	[ASSUME_UNGATED] = { "ungated", "events not marked as gated count closed queues", NULL },
	[ASSUME_GATED] = { "gated", "events marked as gated leave closed queues out", NULL },
	[ASSUME_JOB_VMIDS] = { "job-vmids", "SQ's mask of VMIDs lets KFD's jobs through", NULL },
	[ASSUME_IDLE] = { "idle", "no other process computes during the test", NULL },
	[ASSUME_DESKTOP_WAVES] = { "desktop-waves", "SQ leaves out a desktop's waves", NULL },
	[ASSUME_DESKTOP_L2] = { "desktop-l2", "the L2 leaves out a desktop's accesses", NULL },
	[ASSUME_BARRIER_HOLDS] = { "barrier-holds", "a barrier packet holds a dispatch", NULL },
	[ASSUME_DISPATCH_WAVES] = { "dispatch-waves", "SQ_WAVES equals a dispatch's waves", NULL },
	[ASSUME_HOLD_UNSEEN] = { "hold-unseen", "no cycles are counted while it is held", NULL },
};

/* clang-format on */

static const char *const marks[NR_VERDICTS] = {
	[VERDICT_FAILS] = "FAIL",      [VERDICT_HARMLESS] = "no", [VERDICT_HOLDS] = "ok",
	[VERDICT_UNKNOWN] = "unknown", [VERDICT_MOOT] = "n/a",
};

struct finding {
	enum assumption assumption;
	enum verdict verdict;
	GString *blocks;
	char *reason;
};

static struct results *current;
static GArray *pending;

void findings_begin(struct results *results)
{
	current = results;
	pending = g_array_new(false, false, sizeof(struct finding));
}

static void add_finding(enum assumption assumption, enum verdict verdict, const char *block,
			const char *reason)
{
	struct finding new = { .assumption = assumption, .verdict = verdict };

	current->verdicts[assumption] |= 1 << verdict;
	for_each_element(struct finding, old, pending) {
		if (block && old->assumption == assumption && old->verdict == verdict &&
		    !strcmp(old->reason, reason)) {
			g_string_append_printf(old->blocks, ", %s", block);
			return;
		}
	}
	new.blocks = g_string_new(block);
	new.reason = g_strdup(reason);
	g_array_append_val(pending, new);
}

void settle(enum assumption assumption, enum verdict verdict, const char *block, const char *format,
	    ...)
{
	g_autofree char *reason = NULL;
	va_list args;

	va_start(args, format);
	reason = g_strdup_vprintf(format, args);
	va_end(args);
	add_finding(assumption, verdict, block, reason);
}

void settle_plainly(enum assumption assumption, enum verdict verdict, const char *block)
{
	add_finding(assumption, verdict, block, "");
}

bool has_verdict(enum assumption assumption, enum verdict verdict)
{
	return current->verdicts[assumption] >> verdict & 1;
}

bool has_failure(void)
{
	for (enum assumption assumption = 0; assumption < NR_ASSUMPTIONS; assumption++)
		if (has_verdict(assumption, VERDICT_FAILS))
			return true;
	return false;
}

static int in_table_order(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return (int)a->assumption - (int)b->assumption ?: (int)a->verdict - (int)b->verdict;
}

void findings_print(void)
{
	g_array_sort(pending, in_table_order);
	for_each_element(struct finding, finding, pending) {
		selftest_say(marks[finding->verdict], "%s%s%s%s%s",
			     assumptions[finding->assumption].name,
			     finding->blocks->len ? ": " : "", finding->blocks->str,
			     *finding->reason ? ": " : "", finding->reason);
		g_string_free(finding->blocks, true);
		g_free(finding->reason);
	}
	g_array_set_size(pending, 0);
}

void findings_end(const char *reason)
{
	g_autoptr(GString) rest = g_string_new(NULL);

	for (enum assumption assumption = 0; assumption < NR_ASSUMPTIONS; assumption++) {
		if (assumptions[assumption].beyond_reach)
			add_finding(assumption, VERDICT_UNKNOWN, NULL,
				    assumptions[assumption].beyond_reach);
		else if (!current->verdicts[assumption])
			g_string_append_printf(rest, "%s%s", rest->len ? ", " : "",
					       assumptions[assumption].name);
	}
	findings_print();
	if (rest->len)
		selftest_say(marks[VERDICT_UNKNOWN], "%s: %s", rest->str, reason);
}

/* The verdicts are in the order of their weight. */
static const char *mark_of(unsigned int verdicts)
{
	enum verdict weightiest = verdicts ? __builtin_ctz(verdicts) : VERDICT_UNKNOWN;

	if (weightiest == VERDICT_HOLDS && verdicts >> VERDICT_UNKNOWN & 1)
		return "partly";
	return marks[weightiest];
}

void results_print(const GPtrArray *gpus, const struct results *results)
{
	selftest_print("\n%-15s", "Assumption");
	for_each_item(const struct gpu, gpu, gpus)
		selftest_print("GPU %-4u", gpu->number);
	selftest_print(" Meaning\n");
	for (enum assumption assumption = 0; assumption < NR_ASSUMPTIONS; assumption++) {
		selftest_print("%-15s", assumptions[assumption].name);
		for (unsigned int i = 0; i < gpus->len; i++)
			selftest_print("%-8s", mark_of(results[i].verdicts[assumption]));
		selftest_print(" %s\n", assumptions[assumption].claim);
	}
}
