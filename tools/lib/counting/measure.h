/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A measurement counts on several GPUs at once, and writes a run. Names are asked for,
 * and each becomes an item of the run on each GPU.
 */
#ifndef COUNTING_MEASURE_H
#define COUNTING_MEASURE_H

#include "plan.h"

#define ANY_GPU (-1)

/* Every chip has it. */
#define WAVES_EVENT "SQ_WAVES"

/**
 * struct measure_options - how to count; all may be NULL or false
 * @gpus: lists for gpus_select()
 * @chip: plan for imagined GPUs of this chip
 * @input_gpus: the unsigned ints of the inputs' "gpu:" lines, which give way to those two
 * @definitions: users' files of events and metrics
 * @per_instance: give an item for each instance
 * @replay: plan for one run of the command for each pass; several have WAVES_EVENT in common
 * @by_dispatch: plan for a pass at each dispatch, with WAVES_EVENT in all of them
 * @gives_way: count only with what the users of the GPUs leave free
 * @both_periods: extremes are needed for both the whole run and its intervals
 * @has_command: a command is run, so @gpus may be "job"
 * @slurm_job: the processes of this Slurm job stand for the command's, unless it is 0
 * @slurm_jobs: find the Slurm jobs on each GPU in each interval
 * @needs: more to count on a GPU, without items: sets, each a GArray of struct formula_counter
 * @advise: text to add to the note about an errno from opening a GPU, or NULL
 * @other_name: whether it knows a name that the catalog lacks; or NULL. It then sets an error,
 *	or the name, unit and formula of a metric of that GPU alone, or adds to what @needs gives.
 * @data: for @needs and @other_name
 */
struct measure_options {
	char **gpus;
	char *chip;
	const GArray *input_gpus;
	char **definitions;
	gboolean per_instance;
	gboolean replay;
	bool by_dispatch;
	bool gives_way;
	bool both_periods;
	bool has_command;
	int slurm_job;
	gboolean slurm_jobs;
	GPtrArray *(*needs)(const struct run_gpu *gpu, void *data);
	char *(*advise)(int error, int gpu);
	bool (*other_name)(const struct measure_options *options, const struct run_gpu *gpu,
			   const char *name, struct catalog_entry *metric, GError **error);
	void *data;
};

/**
 * struct ask - a name that the user wants measured; it owns no string
 * @text: an event, a metric, a group, NAME=FORMULA or perf's spelling of an event
 * @after: the name before it, or NULL
 * @where: "FILE:LINE" if it is from a file
 * @gpu: the only GPU that it is for, or ANY_GPU
 * @joins: it is in one list with the name before; a list's events count together if they fit
 * @per_instance: it gives an item for each instance
 * @optional: failing to resolve it is no error
 * @resolved: some GPU has it
 * @error: why the first GPU that lacks it does
 */
struct ask {
	const char *text;
	const char *after;
	const char *where;
	int gpu;
	bool joins;
	bool per_instance;
	bool optional;
	bool resolved;
	const char *error;
};

/* A count of the run: its @name there, its perf event, and the @item that shows it, if any. */
struct input {
	const char *name;
	struct spec spec;
	const struct event_set *set;
	struct item *item;
};

/**
 * struct device - one GPU of a measurement
 * @measure: the measurement
 * @gpu: the GPU
 * @results: its part of the run
 * @plan: its groups
 * @inputs: each struct input
 * @presence: who has been on it
 * @is_named: something was asked for on this GPU alone
 * @open_error: why the last attempt to open it failed, or NULL
 * @open_is_hopeless: trying again will not help
 * @is_refused: that was for lack of permission
 * @rivals: the other processes that were last seen counting on it, or NULL
 * @late_ns: how long after the start it was opened
 */
struct device {
	struct measure *measure;
	struct gpu *gpu;
	struct run_gpu *results;
	struct plan *plan;
	GArray *inputs;
	struct presence *presence;
	bool is_named;
	char *open_error;
	bool open_is_hopeless;
	bool is_refused;
	char *rivals;
	uint64_t late_ns;
};

/**
 * struct measure - a measurement
 * @options: how to count
 * @run: what it has counted, and its notes
 * @nr_told: for the caller: how many of those notes the user has seen
 * @asks: each struct ask
 * @devices: each struct device
 * @job: the command's processes, or NULL without one
 * @nr_passes: 1 unless it is a replay
 * @pass_ns: how long each finished or running pass has counted, as uint64_t
 * @discarded: why the pass after those has no values although it ran, or NULL
 * @started_ns: when the latest pass began, by monotonic_ns(), plus the length of its pauses
 * @paused: nothing is being counted, and the pass's time stands still
 * @repeats: the runs that measure_keep_run() has kept, or NULL
 * @switched_ns: when the latest sample, or else the end of the latest pause, was asked for
 * @recent_ns: the length of the latest interval
 */
struct measure {
	const struct measure_options *options;
	struct run *run;
	unsigned int nr_told;
	GPtrArray *asks;
	GPtrArray *devices;
	struct job *job;
	unsigned int nr_passes;
	GArray *pass_ns;
	const char *discarded;
	uint64_t started_ns;
	bool paused;
	struct repeats *repeats;
	uint64_t switched_ns;
	uint64_t recent_ns;
};

/* measure.c: choosing GPUs and planning */

/* @options must outlive it. They may change, and names be asked for, until measure_plan(). */
struct measure *measure_new(const struct measure_options *options);
void measure_free(struct measure *measure);
struct ask *measure_ask(struct measure *measure, const char *text);
/* As the argument of -e or -M. Returns whether it names anything. */
bool measure_ask_list(struct measure *measure, const char *text);

typedef struct measure Measure;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measure, measure_free)

/* Fails if a name of the command line means nothing on any GPU, or nothing can be counted. */
bool measure_plan(struct measure *measure, GError **error);
/* The part of that which may be repeated: plans for the GPUs that have none yet. */
bool measure_add_gpus(struct measure *measure, GError **error);

/* Takes the device at @index, and its GPU and items, out of the measurement. */
void measure_remove_device(struct measure *measure, unsigned int index);

/* job.c: whose work it is */

/*
 * @pid is our child, and is about to run the command. The caller adopts its orphans. @earlier is
 * the set of the children that it had before, or NULL, and must last while it counts.
 */
void measure_follow_command(struct measure *measure, pid_t pid, GHashTable *earlier);
/* Call it after the last pass. With "-g job" it keeps only the command's GPUs, if any. */
void measure_finish_job(struct measure *measure);

/* items.c: from names to items and perf events */
bool device_resolve(struct device *device, GError **error);

/* sampling.c: counting */

/* Opens what is not open yet. A GPU that fails gets a note; returns whether any is open. */
bool measure_open(struct measure *measure, int pass);
void measure_start(struct measure *measure);
/* In place of measure_start(): nothing counts until measure_resume(). */
void measure_start_paused(struct measure *measure);
/* Both return when the GPUs have caught up. Pausing takes a sample. */
void measure_pause(struct measure *measure);
void measure_resume(struct measure *measure);
void measure_sample(struct measure *measure);
/* Takes the last sample and closes. */
void measure_stop(struct measure *measure);
/* Gives the latest pass of a replay a @reason, which is not copied, in place of its values. */
void measure_discard_pass(struct measure *measure, const char *reason);

/*
 * extension.c: after a sample of the only pass, which has had no pause, calls @wait and pauses.
 * The counts until then become each shared GPU's @extended. The others stay as they were.
 */
void measure_extend(struct measure *measure, void (*wait)(void *data), void *data);

/* repeats.c: counting the same command again */

/* Keeps the values of a run whose passes are all done and written, and is ready for another. */
void measure_keep_run(struct measure *measure);
/* Ends that: the readings become the mean of the runs that were kept. */
void measure_take_mean(struct measure *measure);

/* values.c: results */

/* What the errno of a plan_sync() means for a count. */
const char *sync_error_text(int error);

struct value counter_value(const struct device *device, const struct counter *counter,
			   enum period period);
/* The mean length of the passes. */
uint64_t measure_duration_ns(const struct measure *measure);
/* Replaces the run's frames of that period with the counts up to the latest sample. */
void measure_write(struct measure *measure, enum period period);

/* replay.c: marks @value if the run of the command for @pass did other work than the first. */
void check_same_work(const struct device *device, unsigned int pass, struct value *value);

/* scaling.c */

/* Brings @device->rivals up to date, unless there is none now. */
void device_find_rivals(struct device *device);
/* Names them in a note, as the cause of lost time. Returns whether there are any. */
bool device_note_rivals(const struct device *device);
/* Once the whole period is written, notes why values are scaled, and if that is too much. */
void measure_judge_scaling(struct measure *measure);

#endif /* COUNTING_MEASURE_H */
