/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the files of this library share. One thread runs server.c, and one for each GPU holds.c. */
#ifndef RECORDER_INTERNAL_H
#define RECORDER_INTERNAL_H

#include <record/protocol.h>
#include <report/recording.h>

#include "recorder.h"

/**
 * struct process - a process of the command that has loaded the library, in one pass
 * @number: its place in the recorder's list, from 1
 * @pid: as we see it
 * @name: its command name
 * @role: its name and the variables that give it a rank or a GPU
 * @arguments: its command line
 * @first: the process that had its place in the first pass of a replay, or NULL
 * @claimed_in: in the first pass only: the latest pass in which another has taken its place
 * @is_attached: the library holds its dispatches
 * @has_complained: the library has sent a note; unless it is attached, it may have given up
 * @is_gone: it has hung up
 */
struct process {
	unsigned int number;
	pid_t pid;
	char name[16];
	char *role;
	char *arguments;
	const struct process *first;
	unsigned int claimed_in;
	bool is_attached;
	bool has_complained;
	bool is_gone;
};

/**
 * struct kernel_name - what the kernels of one symbol have in common
 * @number: from 1
 * @text: demangled
 * @is_wanted: the filter lets it through
 * @nr_rows: its dispatches so far
 * @is_short: the hold has spoilt one of its counts
 * @delays: how many times in a row it has kept another kernel waiting past the limit
 */
struct kernel_name {
	unsigned int number;
	char *text;
	bool is_wanted;
	uint64_t nr_rows;
	int is_short;
	int delays;
};

/* @kernel.id is given at its first row, and @number when it is first described. */
struct known_kernel {
	struct kernel kernel;
	unsigned int number;
	struct kernel_name *name;
};

/**
 * struct recorder - a recording in progress
 * @measure: the GPUs and their plans
 * @options: what to record
 * @server: the socket and its connections
 * @gpus: each struct recorded_gpu that could be opened
 * @pass: the run of the command
 * @started_ns: when the first one began
 * @lock: guards the run's notes, each struct process and kernel_name, and the rest
 * @processes: each struct process, of all passes
 * @kernels: those that were described
 * @nr_kernel_ids: how many of them have rows
 * @replay: the rows of the first pass, or NULL if there is only one
 * @folder_fd: holds the lock of the folder, or is -1
 * @recording: the files, while they are open
 * @error: why they take no more rows, or NULL
 * @progress: counts of the rows
 * @first_mark: the reason of the first row that was marked
 */
struct recorder {
	struct measure *measure;
	const struct recorder_options *options;
	struct server *server;
	GPtrArray *gpus;
	unsigned int pass;
	uint64_t started_ns;

	GMutex lock;
	GPtrArray *processes;
	struct kernels *kernels;
	unsigned int nr_kernel_ids;
	struct replay *replay;
	int folder_fd;
	struct recording *recording;
	GError *error;
	struct recorder_progress progress;
	char *first_mark;
};

/* Only the GPU's own thread uses these while the command runs. @uncounted is room for a row. */
struct recorded_gpu {
	struct recorder *recorder;
	struct device *device;
	struct sets *sets;
	struct turns *turns;
	struct neighbours *neighbours;
	struct holds *holds;
	GArray *uncounted;
	uint64_t nr_rows;
};

/* A dispatch as the library has told of it. */
struct launch {
	const struct process *process;
	struct known_kernel *kernel;
	struct record_arrived arrived;
	struct record_done done;
};

#define recorder_note(recorder, ...)                                    \
	do {                                                            \
		g_mutex_lock(&(recorder)->lock);                        \
		add_note((recorder)->measure->run->notes, __VA_ARGS__); \
		g_mutex_unlock(&(recorder)->lock);                      \
	} while (0)

/* server.c */
struct server *server_new(struct recorder *recorder, GError **error);
const char *server_name(const struct server *server);
void server_start(struct server *server);
void server_stop(struct server *server);
void server_free(struct server *server);
/* Never waits: a process that does not read its socket is taken for gone. */
bool send_message(int fd, const void *message, size_t size);

/* processes.c; the caller has the lock, except for the first */
bool process_may_connect(pid_t pid, uid_t uid);
struct process *process_add(struct recorder *recorder, pid_t pid);
void process_free(void *process);
/* Whether the library holds the dispatches of @pid, or soon will. */
bool process_is_ours(const struct recorder *recorder, pid_t pid);

/* kernels.c; the caller has the lock, except for saving */
struct kernels *kernels_new(void);
void kernels_free(struct kernels *kernels);
/* Copies @size bytes from @fd into @folder. Returns a number for the image, or 0. */
unsigned int kernels_save_image(struct kernels *kernels, const char *folder, int fd,
				uint64_t offset, uint64_t size, GError **error);
struct known_kernel *kernels_describe(struct kernels *kernels, const struct record_kernel *message,
				      const struct dispatch_filter *filter);
struct known_kernel *kernels_find(const struct kernels *kernels, unsigned int number);
/* Each struct kernel_name. */
const GPtrArray *kernels_names(const struct kernels *kernels);

/* holds.c and links.c */
struct holds *holds_start(struct recorded_gpu *gpu);
/* Takes @fd, whose ATTACH has yet to be answered. */
void holds_adopt(struct holds *holds, int fd, const struct process *process);
/* Those that are connected to the GPU; only for its own thread. */
unsigned int holds_count_processes(const struct holds *holds);
/* Hangs up on every process, and frees @holds. */
void holds_stop(struct holds *holds);

/* neighbours.c */
struct neighbours *neighbours_new(struct recorded_gpu *gpu);
void neighbours_free(struct neighbours *neighbours);
/* Begins a new list, with those that are there now. */
void neighbours_begin(struct neighbours *neighbours);
void neighbours_look(struct neighbours *neighbours);
/* Those that were seen since the beginning, or NULL. */
const char *neighbours_text(struct neighbours *neighbours);

/* turns.c */
struct turns *turns_new(unsigned int nr_sets);
void turns_free(struct turns *turns);
unsigned int turns_choose(struct turns *turns, const struct launch *launch);
/* Ends the turn of @set, which may not have given its counts. */
void turns_settle(struct turns *turns, const struct launch *launch, unsigned int set, bool counted);
/* Whether the kernel has had a turn, and some set has not. */
bool turns_lack_a_set(const struct turns *turns, const struct kernel_name *name);

/* replay.c; the caller has the lock */
struct replay *replay_new(void);
void replay_free(struct replay *replay);
/* Keeps a row of the first pass. */
void replay_keep(struct replay *replay, const struct launch *launch, const struct dispatch *row);
/* The row that the first pass had for the same dispatch, or NULL. */
const struct dispatch *replay_find(struct replay *replay, const struct launch *launch,
				   const struct run_gpu *gpu);
/* Whether the first pass had a row for it, with another region. */
bool replay_region_differs(const struct replay *replay, const struct launch *launch);
/* Notes that the row of @launch has a marked value. Returns whether that is its first. */
bool replay_mark(struct replay *replay, const struct launch *launch);
/* Ends a later pass. Returns how many dispatches only it had, or only the first. */
uint64_t replay_end_pass(struct replay *replay, GPtrArray *gpus, unsigned int pass);

/* rows.c: from a launch and the counters to a row */

/**
 * struct window - the time between the two samples around a dispatch
 * @set: the events that were counted
 * @ns: its length
 * @is_open_to_others: the kernel ran past the limit, so other work was let in
 * @reason: why nothing that was counted in it is of use, or NULL
 * @doubt: what else may have run in it, or NULL
 */
struct window {
	struct set *set;
	uint64_t ns;
	bool is_open_to_others;
	const char *reason;
	const char *doubt;
};

/* The set to count for @launch, or NULL if this pass of a replay has none for the GPU. */
struct set *row_choose_set(struct recorded_gpu *gpu, const struct launch *launch);
/* Adds its own findings to @window. */
void row_write(struct recorded_gpu *gpu, const struct launch *launch, struct window *window);
/* For a dispatch that ran without a window. */
void row_write_uncounted(struct recorded_gpu *gpu, const struct launch *launch, const char *reason);

#endif /* RECORDER_INTERNAL_H */
