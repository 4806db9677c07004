/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A run is the only kind of result: whatever is counted, read from a saved file or
 * imported from another profiler becomes one, and every output is drawn from one.
 */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include <catalog/formula.h>
#include <stdio.h>

#include "census.h"
#include "frame.h"

#define RUN_MAX_GPUS	   256
#define RUN_MAX_PROPERTIES 1024

/*
 * Each column of a workload's roofline.csv is a property with this ending, as in the panels of
 * rocprofiler-compute. One more property names the file and its row.
 */
#define RUN_MEASURED_PEAK "_empirical_peak"
#define RUN_MEASURED_IN	  "empirical_peaks_from"

#define IDENTIFIER G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

#define SAVE_ADVICE \
	"report reads the FILE of 'stat --save FILE', or of 'stat -g job --json -o FILE'"

struct lines;

/* A run that is being counted has values for both. */
enum period {
	PERIOD_WHOLE,
	PERIOD_RECENT,
	NR_PERIODS,
};

/* A column of Omniperf's sysinfo.csv, which a panel reads as $name. */
struct run_property {
	const char *name;
	const char *text;
};

/**
 * struct item - an event or metric that the user asked to have counted on one GPU
 * @gpu: that GPU
 * @origin: the place of its name among all that were asked for
 * @name: as shown, with any [instance]
 * @stem: the same without it
 * @instance: a flat instance, or -1
 * @unit: perhaps empty
 * @of: the level event that it integrates, if it is an accumulator
 * @reason: why this GPU cannot measure it, or NULL
 * @formula: NULL for a plain count
 * @is_extreme: it cannot be added up over GPUs, like the count of the largest instance
 * @repeats: with stat -r, its value in each run as a double, or NaN; otherwise NULL
 * @values: for each period; counting gives a count's, and eval_items() a formula's
 */
struct item {
	struct run_gpu *gpu;
	unsigned int origin;
	const char *name;
	const char *stem;
	int instance;
	const char *unit;
	const char *of;
	const char *reason;
	struct formula *formula;
	bool is_extreme;
	GArray *repeats;
	struct value values[NR_PERIODS];
};

/**
 * struct run_gpu - what one GPU measured
 * @run: its run
 * @number: the GPU's number, or its id in a dump
 * @properties: each struct run_property; "gpu_arch" is the chip, if that is known
 * @catalog: the definitions of that chip, or NULL
 * @layouts: the struct formula_layout of each block's name; empty for a dump
 * @guesses: those that run_layout() has worked out instead
 * @origin_ns: in a dump, the timestamp that the times in @counts are counted from
 * @counts: one row for the whole run, or a row for each dispatch
 * @intervals: a row for each interval
 * @repeats: a row for each run of stat -r, of which @counts is the mean
 * @extended: one row like @counts, but until the ranks that shared the GPU had ended; or no row
 * @unattributed: with dispatches, one period with the counts of work outside them; or no row
 * @asked: the names that "record" was given, each a struct run_property; the text is its formula
 *	if it is no plain count, or else NULL
 * @census: who had queues on it; the property "pci_address" says which GPU of the host it is
 * @recent: one row for the latest interval; this and the rest only while counting
 * @items: each struct item, which it owns
 * @missed: for each period, the processes that its gated events have missed, or NULL
 * @slurm_jobs: if asked for, the ids of those on it in the latest interval, with commas; or NULL
 * @is_up: it gave the latest sample
 */
struct run_gpu {
	struct run *run;
	unsigned int number;
	GPtrArray *properties;
	const struct catalog *catalog;
	GHashTable *layouts;
	GPtrArray *guesses;
	uint64_t origin_ns;
	struct frame *counts;
	struct frame *intervals;
	struct frame *repeats;
	struct frame *extended;
	struct frame *unattributed;
	GPtrArray *asked;
	struct run_census census;
	struct frame *recent;
	GPtrArray *items;
	char *missed[NR_PERIODS];
	char *slurm_jobs;
	bool is_up;
};

#define run_frame(gpu, period) (*((period) == PERIOD_WHOLE ? &(gpu)->counts : &(gpu)->recent))

/**
 * struct run - measurements
 * @command: what was measured, or NULL
 * @host: the name of the machine, or NULL
 * @date: when it began, in ISO 8601 or as a dump has it; or NULL
 * @boot_id: the kernel's, or NULL; pids and times of two runs compare only if it is the same
 * @counted: each struct run_span in which counting was enabled, in order; empty if not known
 * @imported: it is from another tool's files, which name some counts differently
 * @is_cut_short: its file ends before its last dispatch
 * @origin_ns: in a dump, the earliest timestamp, even of a dispatch that was not read
 * @gpus: each struct run_gpu, by number
 * @items: those of all GPUs, by name and then by GPU
 * @cpu_counts: each struct cpu_count
 * @notes: strings that say what the values leave out; saved, and shown by report
 * @catalogs: the struct catalog of each chip, which it owns
 * @strings: holds the first four, and the strings of properties and items
 */
struct run {
	const char *command;
	const char *host;
	const char *date;
	const char *boot_id;
	GArray *counted;
	bool imported;
	bool is_cut_short;
	uint64_t origin_ns;
	GPtrArray *gpus;
	GPtrArray *items;
	GPtrArray *cpu_counts;
	GPtrArray *notes;
	GHashTable *catalogs;
	GStringChunk *strings;
};

struct run *run_new(const char *command);
void run_free(struct run *run);
bool run_has_dispatches(const struct run *run);
#define run_string(run, text) keep_text((run)->strings, text)

bool run_save(const struct run *run, const char *path, GError **error);
/*
 * Writes @lines, the JSON that stat has for the whole run, with the saved run as a member of the
 * first object. saved_run_read() takes that too.
 */
void run_save_within(const struct run *run, const char *lines, FILE *file);
/* The GPU's census as a JSON object that also says where and when, or NULL. g_free() it. */
char *run_census_json(const struct run_gpu *gpu);

/**
 * struct run_filter - the dispatches of a dump to read
 * @kernels: those whose name holds one of these strings; NULL for all
 * @first: those from this id
 * @end: up to this one, which is left out; 0 for no limit
 * @is_rank: the run is one of a job, and so may have no counts
 */
struct run_filter {
	char **kernels;
	uint64_t first;
	uint64_t end;
	bool is_rank;
};

/* @kernel is demangled; the filter's strings may be whole symbols too. */
bool run_filter_takes(const struct run_filter *filter, const char *kernel, uint64_t id);

/* Only a run of "record" has dispatches for @filter to pick from. */
bool saved_run_read(struct run *run, struct lines *lines, const struct run_filter *filter,
		    GError **error);

/* Reads a saved run, a dump's CSV file, or a folder that holds either. */
struct run *run_read(const char *path, const struct run_filter *filter, GError **error);

/* The GPU with this number, which is added if need be; NULL if there are too many. */
struct run_gpu *run_gpu_of(struct run *run, unsigned int number);

/* Whether the command used @gpu; if no GPU is known to be one of those, whether it may have. */
bool run_job_may_use(const struct run_gpu *gpu);

/* Properties are found by the names of any version of Omniperf, or of rocprofv3. */
void run_set_property(struct run_gpu *gpu, const char *name, const char *text);
const char *run_property(const struct run_gpu *gpu, const char *name);
/* Whether @name is one of the sizes and clocks that formulas use. */
bool run_property_is_number(const char *name);
/* NaN if it is missing or no number. */
double run_number(const struct run_gpu *gpu, const char *name);
/* The formula that a recorded run has saved under @name, or NULL. */
const char *run_formula(const struct run_gpu *gpu, const char *name);
/* NULL if it is not known, or is one that has no tables. */
const struct amdgpu_perf_chip *run_chip(const struct run_gpu *gpu);

/* Gives @gpu the catalog of its chip, if that is known. The rest is as in catalog_load(). */
bool run_load_catalog(struct run_gpu *gpu, char **files, GPtrArray *notes, GError **error);

/* Whether the instances of the GPU's blocks are known; a dump's follow from its properties. */
bool run_has_layouts(const struct run_gpu *gpu);

/* Where they are not known, this is the layout of the largest part, or of a @smaller one. */
const struct formula_layout *run_layout(const struct run_gpu *gpu,
					const struct amdgpu_perf_block *block, bool smaller);
/* formula_counters() for this GPU. */
GArray *run_counters(const struct run_gpu *gpu, const struct formula *formula, GError **error);

/* names.c */

/* Such as amdgpu_tcc/TCC_HIT/. */
bool is_perf_spelling(const char *name);
/* The names in the argument of -e or -M. Each of perf's braces gives an empty one. */
char **split_names(const char *text);
/* What a run calls the count: TCC_HIT, TCC_HIT[3], TCC_HIT_max and so on. */
char *counter_name(const struct formula_counter *counter);
bool check_not_attribute(const char *name, GError **error);
/*
 * Checks NAME=FORMULA and returns NAME. @taken, a string_map_new(), remembers it, so
 * that no other formula gets a name that a saved run would take for the same.
 */
char *claim_formula_name(const struct catalog *catalog, GHashTable *taken, const char *text,
			 GError **error);

#endif /* RUN_RUN_H */
