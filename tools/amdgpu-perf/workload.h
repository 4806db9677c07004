/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The command that is measured, and waiting for it, for a signal or for the time. */
#ifndef AMDGPU_PERF_WORKLOAD_H
#define AMDGPU_PERF_WORKLOAD_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_DEADLINE UINT64_MAX

/**
 * struct workload - a command, or none
 * @argv: the command; with none, argv[0] is NULL and a signal ends the wait
 * @pid: while it runs
 * @go: the socket on which it waits to start
 * @status: its last wait status
 * @signal: the last signal that asked us to end, or 0
 * @input_offset: where each run starts to read standard input, or -1
 * @awaited: the signals that are blocked, to be waited for
 * @original_mask: the signal mask that the command gets
 * @earlier: the pids of children that a shell had when it replaced itself with us, or NULL
 */
struct workload {
	char **argv;
	pid_t pid;
	int go;
	int status;
	int signal;
	off_t input_offset;
	sigset_t awaited;
	sigset_t original_mask;
	GHashTable *earlier;
};

void workload_init(struct workload *workload, char **argv);
/* From here on, all the command's processes stay our descendants. Also sets @earlier. */
void workload_adopt_orphans(struct workload *workload);

/* Has ROCr load one of our libraries in the command, and preloads it unless its path forbids. */
bool workload_load_library(const char *name);

/* Gives every run the same standard input, or adds to @notes that it cannot. */
void workload_keep_input(struct workload *workload, GPtrArray *notes);

/* Forks before counters are opened, so that the command inherits none and is soon started. */
bool workload_prepare(struct workload *workload, GError **error);
/* On failure, @status is a shell's 126 or 127. */
bool workload_start(struct workload *workload, GError **error);
void workload_cancel(struct workload *workload);

/* Passes signals on until the command ends (true) or monotonic_ns() reaches @deadline (false). */
bool workload_wait(struct workload *workload, uint64_t deadline);

/* A replay relies on every run doing the same. Says how the latest did not, or is NULL. */
const char *workload_why_not_again(const struct workload *workload, int first_status);

/* The first multiple of @interval after @start that is still to come. */
uint64_t next_deadline(uint64_t start, uint64_t interval);

/* Returns the command's exit status, or dies of the signal that killed it. */
int workload_exit(const struct workload *workload);

/* One of our libraries beside this program, or its bare name for the dynamic linker to find. */
char *library_path(const char *name);
/* Asks the module. The status of an idle daemon still names the probes as the gate. */
bool probes_have_stopped(void);
/* Whether standard input is a pipe that is empty and has no writer, as cron's is. */
bool input_has_ended(void);

#endif /* AMDGPU_PERF_WORKLOAD_H */
