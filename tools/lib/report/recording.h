/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The folder that "record" fills: run.jsonl, perf.data and counter_collection.csv. Each row is
 * written when it comes, so the files can be read even if the tool is killed. A row of a kernel
 * and size that was seen before allocates no memory. Calls must not overlap.
 */
#ifndef REPORT_RECORDING_H
#define REPORT_RECORDING_H

#include <run/dispatch.h>

struct recording;

/*
 * @folder exists. The columns of each GPU's @counts, a frame without rows, name every count
 * and group that its dispatches can have. Its @items are what the user asked for by name; a
 * metric among them needs no column. @run must outlive the recording.
 */
struct recording *recording_open(const char *folder, const struct run *run, GError **error);
/* A name keeps the first value that its row gets in a group. After a failure, only close. */
bool recording_add(struct recording *recording, const struct dispatch *dispatch, GError **error);

/* What a GPU counted of the event @name outside all of its rows. Once for each name. */
void recording_add_unattributed(struct recording *recording, const struct run_gpu *gpu,
				const char *name, struct value value);

/* Writes the totals and the notes that the run has by now, and frees @recording. */
bool recording_close(struct recording *recording, GError **error);

#endif /* REPORT_RECORDING_H */
