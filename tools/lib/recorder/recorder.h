/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A recorder counts around each dispatch that the library in an application holds for it,
 * and writes the rows to a folder. It works in threads of its own:
 *
 *	recorder = recorder_new(measure, &options, &error);
 *	recorder_open(recorder);
 *	recorder_start(recorder, 0, &error);
 *	... run the command, with recorder_socket() in its RECORD_SOCKET ...
 *	recorder_stop(recorder);
 *	recorder_close(recorder, true, &error);
 */
#ifndef RECORDER_RECORDER_H
#define RECORDER_RECORDER_H

#include <counting/measure.h>
#include <import/filter.h>

struct recorder;

/**
 * struct recorder_options - what to record
 * @folder: for the files; it is made if need be
 * @filter: the dispatches to count
 * @hold_limit_ns: how long one kernel may keep the others of its GPU waiting
 */
struct recorder_options {
	const char *folder;
	const struct dispatch_filter *filter;
	uint64_t hold_limit_ns;
};

/**
 * struct recorder_progress - how far it has come
 * @dispatches: the rows of the run
 * @kernels: the distinct names among them
 * @in_pass: the dispatches counted in the latest pass
 * @marked: the rows with a value that is doubtful or absent
 */
struct recorder_progress {
	uint64_t dispatches;
	unsigned int kernels;
	uint64_t in_pass;
	uint64_t marked;
};

/* @measure is planned with by_dispatch. It and @options must outlive the recorder. */
struct recorder *recorder_new(struct measure *measure, const struct recorder_options *options,
			      GError **error);
const char *recorder_socket(const struct recorder *recorder);

/* Opens the counters. A GPU that fails gets a note; returns whether any is open. */
bool recorder_open(struct recorder *recorder);

/* One run of the command. Only a replay has a @pass other than 0, which begins the files. */
bool recorder_start(struct recorder *recorder, unsigned int pass, GError **error);
void recorder_stop(struct recorder *recorder);

struct recorder_progress recorder_progress(struct recorder *recorder);
/* While it runs, this guards the run's notes. */
GMutex *recorder_lock(struct recorder *recorder);

/* Completes the files, and the notes if the command @has_run. Fails if a row was not written. */
bool recorder_close(struct recorder *recorder, bool has_run, GError **error);
void recorder_free(struct recorder *recorder);

#endif /* RECORDER_RECORDER_H */
