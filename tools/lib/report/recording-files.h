/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The files of a recording that are for other tools. Values are added one by one, and reach the
 * file when it is flushed. To close is to free; it takes NULL, and leaves an error that is set.
 */
#ifndef REPORT_RECORDING_FILES_H
#define REPORT_RECORDING_FILES_H

#include <run/dispatch.h>

/* counter-csv.c: rocprofv3's counter_collection.csv and agent_info.csv. */

struct counter_csv *counter_csv_open(const char *folder, const struct run *run, GError **error);
/* @text as a field of the file. g_free() it. */
char *counter_csv_quote(const char *text);
/* @name is quoted already. */
void counter_csv_add(struct counter_csv *csv, const struct dispatch *dispatch, const char *name,
		     const struct dispatch_count *count);
bool counter_csv_flush(struct counter_csv *csv, GError **error);
bool counter_csv_close(struct counter_csv *csv, GError **error);

/* perf-data.c */

/* @events are their names. */
struct perf_data *perf_data_open(const char *folder, const GPtrArray *events, GError **error);
/* Comes before the values of @dispatch. */
bool perf_data_begin(struct perf_data *perf, const struct dispatch *dispatch, GError **error);
void perf_data_add(struct perf_data *perf, const struct dispatch *dispatch, unsigned int event,
		   uint64_t count);
bool perf_data_flush(struct perf_data *perf, GError **error);
bool perf_data_close(struct perf_data *perf, GError **error);

/* kernel-elf.c */

/**
 * struct kernel_code - where perf finds the name of a kernel
 * @path: of an ELF file, absolute; g_free() it
 * @offset: in that file, of the segment that holds the kernel
 * @size: of that segment
 * @entry: the kernel's place in it
 */
struct kernel_code {
	char *path;
	uint64_t offset;
	uint64_t size;
	uint64_t entry;
};

/* If @kernel has no code object that can be read, this writes one with just its name. */
bool kernel_code_find(struct kernel_code *code, const struct kernel *kernel, const char *folder,
		      GError **error);

#endif /* REPORT_RECORDING_FILES_H */
