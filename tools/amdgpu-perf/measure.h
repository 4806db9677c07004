/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What stat, export and top share: names are asked for, each becomes an item on
 * each GPU, and an item has a value for the whole run and for the latest interval.
 */
#ifndef AMDGPU_PERF_MEASURE_H
#define AMDGPU_PERF_MEASURE_H

#include <catalog/formula.h>
#include <counting/plan.h>
#include <import/request.h>
#include <report/report.h>
#include <util/text.h>

#define IDENTIFIER G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

enum period {
	PERIOD_WHOLE,
	PERIOD_RECENT,
	NR_PERIODS,
};

struct measure_options {
	char **events;
	char **metrics;
	char **inputs;
	char **definitions;
	char **gpus;
	char *chip;
	gboolean per_instance;
};

/* clang-format off */
#define DEFINITIONS_OPTION(to) \
	{ "definitions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(to), \
	  "Add the events and metrics of a ROCm XML or counter YAML file", "FILE" }
#define GPU_OPTION(to) \
	{ "gpu", 'g', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to), \
	  "Only these GPUs: numbers, ranges or PCI addresses", "LIST" }
#define JSON_OPTION(to) \
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &(to), "Print one JSON object a line", NULL }
#define MEASURE_OPTIONS(to) \
	{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).events, \
	  "Events to count, separated by commas", "EVENTS" }, \
	{ "metrics", 'M', 0, G_OPTION_ARG_FILENAME_ARRAY, &(to).metrics, \
	  "Metrics, groups of metrics, or NAME=FORMULA", "METRICS" }, \
	GPU_OPTION((to).gpus), \
	{ "per-instance", 0, 0, G_OPTION_ARG_NONE, &(to).per_instance, \
	  "Give each instance of a block its own value", NULL }, \
	DEFINITIONS_OPTION((to).definitions)
#define INTERVAL_OPTION(to, help) \
	{ "interval", 'I', 0, G_OPTION_ARG_INT, &(to), (help), "MS" }
/* clang-format on */

#define NO_INTERVAL G_MININT

/* Exits unless -I can be honoured. */
void check_interval(int ms);

/**
 * struct ask - a name that the user wants measured
 * @text: an event, a metric, a group, NAME=FORMULA or perf's spelling of an event
 * @after: the name before it, or NULL
 * @where: "FILE:LINE" if it is from a file
 * @gpu: the only GPU that it is for, or REQUEST_ANY_GPU
 * @list: events of one list are counted together if they fit
 * @per_instance: it gives an item for each instance
 * @optional: failing to resolve it is no error
 * @resolved: some GPU has it
 * @error: why the first GPU that lacks it does
 */
struct ask {
	char *text;
	char *after;
	char *where;
	int gpu;
	unsigned int list;
	bool per_instance;
	bool optional;
	bool resolved;
	char *error;
};

/**
 * struct item - one line of results
 * @device: its GPU
 * @ask: where it comes from; NULL if it only feeds a panel
 * @name: as shown, with any [instance]
 * @stem: the same without it
 * @instance: a flat instance, or -1
 * @unit: perhaps empty
 * @description: perhaps empty
 * @of: the level event that it integrates, if it is an accumulator
 * @reason: why this GPU cannot measure it, or NULL
 * @formula: NULL for a plain count, which has one input
 * @inputs: each struct input
 * @set: what sets them
 */
struct item {
	struct device *device;
	const struct ask *ask;
	char *name;
	char *stem;
	int instance;
	const char *unit;
	const char *description;
	const char *of;
	char *reason;
	struct formula *formula;
	GArray *inputs;
	struct event_set *set;
};

/* A perf event that an item needs. @counter.event is NULL for perf's own spelling. */
struct input {
	struct formula_counter counter;
	struct spec spec;
};

/**
 * struct device - one GPU of a measurement
 * @measure: the measurement
 * @gpu: the GPU
 * @catalog: the definitions of its chip
 * @plan: its groups
 * @items: each struct item, which it owns
 * @is_named: something was asked for on this GPU alone
 * @open_error: why the last attempt to open it failed, or NULL
 * @open_is_hopeless: trying again will not help
 * @late_ns: how long after the start it was opened
 * @missed: for each period, the processes that its gated events have missed, or NULL
 */
struct device {
	struct measure *measure;
	struct gpu *gpu;
	struct catalog *catalog;
	struct plan *plan;
	GPtrArray *items;
	bool is_named;
	char *open_error;
	bool open_is_hopeless;
	uint64_t late_ns;
	char *missed[NR_PERIODS];
};

/**
 * struct measure - a measurement
 * @options: from the command line
 * @request: from the -i files
 * @norm: for the panels of @request
 * @replay: plan for one run a pass
 * @both_periods: both the whole run and its intervals will be evaluated
 * @asks: each struct ask
 * @devices: each struct device, by number
 * @items: those of all devices that were asked for, by name and then by GPU
 * @notes: strings that say what the values leave out
 * @nr_told: how many of them have been shown
 * @nr_passes: 1 unless @replay
 * @pass_ns: how long each finished or running pass has counted, as uint64_t
 * @discarded: why the pass after those has no values although it ran, or NULL
 * @started_ns: when the latest pass began, by monotonic_ns()
 * @recent_ns: the length of the latest interval
 */
struct measure {
	const struct measure_options *options;
	struct request *request;
	enum norm norm;
	bool replay;
	bool both_periods;
	GPtrArray *asks;
	GPtrArray *devices;
	GPtrArray *items;
	GPtrArray *notes;
	unsigned int nr_told;
	unsigned int nr_passes;
	GArray *pass_ns;
	const char *discarded;
	uint64_t started_ns;
	uint64_t recent_ns;
};

/* measure.c: choosing GPUs and planning */

/* Takes the names and files of @options. More may be asked before measure_plan(). */
struct measure *measure_new(const struct measure_options *options, GError **error);
void measure_free(struct measure *measure);
struct ask *measure_ask(struct measure *measure, const char *text);
/* Of a list's first name. Commas part names, except inside brackets and perf's slashes. */
size_t name_length(const char *text);
/* As the argument of -e or -M. Returns whether it names anything. */
bool measure_ask_list(struct measure *measure, const char *text);
/* Asks for what top and export show by default. */
void measure_ask_overview(struct measure *measure);

typedef struct measure Measure;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measure, measure_free)

/* Fails if a name of the command line means nothing on any GPU, or nothing can be counted. */
bool measure_plan(struct measure *measure, GError **error);

/* Plans for the GPUs that have appeared since. */
void measure_find_new_gpus(struct measure *measure);

/* Adds to @measure->notes, and returns whether the note is new. */
bool measure_note(struct measure *measure, const char *format, ...) __printf(2, 3);

/* Complains of the notes that have not been shown. */
void measure_tell(struct measure *measure);
/* Keeps the notes of a measurement that never ends from filling the memory. */
void measure_forget_old_notes(struct measure *measure);

struct catalog *catalog_with(const struct amdgpu_perf_chip *chip, char **definitions,
			     GError **error);

/* The GPUs that a --gpu list names, or all; of @chip_name, if given, they are imagined. */
GPtrArray *select_gpus(char **lists, const char *chip_name, GError **error);

/* items.c: from names to perf events */

bool device_resolve(struct device *device, GError **error);
/*
 * Checks NAME=FORMULA and returns NAME. @taken, which frees its keys and values, remembers
 * it, so that no other formula gets a name that a saved run would take for the same.
 */
char *claim_formula_name(const struct catalog *catalog, GHashTable *taken, const char *text,
			 GError **error);
void item_free(struct item *item);
struct formula_gpu item_formula_gpu(const struct item *item);
struct spec spec_of(const struct gpu *gpu, const struct formula_counter *counter);

/* sampling.c: counting */

/* Opens what is not open yet. A GPU that fails gets a note; returns whether any is open. */
bool measure_open(struct measure *measure, unsigned int pass);
void measure_start(struct measure *measure);
void measure_sample(struct measure *measure);
/* Takes the last sample and closes. */
void measure_stop(struct measure *measure);
/* Gives the latest pass of a replay a @reason, which is not copied, in place of its values. */
void measure_discard_pass(struct measure *measure, const char *reason);

/* values.c: results */

/**
 * struct value - an item's result
 * @reason: why there is none, or NULL; an interned string
 * @is_count: it is in @count rather than in @real
 * @is_extreme: that count is of the largest or smallest instance
 * @count: scaled to the whole period
 * @real: a metric's value, or @count
 * @reading: what a count was scaled from
 * @coverage: the least share of the period that an input was counted for
 * @missed: the processes whose work it lacks, or NULL
 */
struct value {
	const char *reason;
	bool is_count;
	bool is_extreme;
	uint64_t count;
	double real;
	struct reading reading;
	double coverage;
	const char *missed;
};

struct value item_value(const struct item *item, enum period period);
/*
 * Of one name on several GPUs together, as perf gives it. Fails if one of them was not
 * counted, or for a metric if they are of different chips.
 */
bool items_value(const struct item *const *items, unsigned int nr_items, enum period period,
		 struct value *value);
struct value counter_value(const struct device *device, const struct counter *counter,
			   enum period period);

/* The mean length of the passes. */
uint64_t measure_duration_ns(const struct measure *measure);

/* Adds the period to a frame of the device's struct run_gpu. */
void device_record(const struct device *device, enum period period, struct frame *frame);

/* scaling.c: how good the scaled values are */

/* Notes that --replay would do better, if the turns were too few or the load uneven. */
void measure_judge_scaling(struct measure *measure);

#endif /* AMDGPU_PERF_MEASURE_H */
