/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A libperf client of GPU 0's PMUs, with a load to count, for the guest's tests in C. */
#ifndef TESTS_GUEST_CLIENT_H
#define TESTS_GUEST_CLIENT_H

#include <glib.h>
#include <linux/perf_event.h>
#include <perf/evsel.h>
#include <stdint.h>

#include <linux/amdgpu_perf.h>

char *client_read_file(const char *block, const char *file);
struct perf_event_attr client_attr(const char *block, uint64_t config);
int client_try_open(struct perf_event_attr attr, struct perf_evsel *leader, int pid,
		    struct perf_evsel **evsel);
struct perf_evsel *client_open(struct perf_event_attr attr, struct perf_evsel *leader);
void client_close(struct perf_evsel *evsel);
int client_fd(struct perf_evsel *evsel);
struct perf_counts_values client_read(struct perf_evsel *evsel);
void client_sync(void);
void client_load(const char *format, ...) G_GNUC_PRINTF(1, 2);
uint64_t client_statistic(const char *name);

typedef struct perf_evsel evsel_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(evsel_t, client_close)

#endif /* TESTS_GUEST_CLIENT_H */
