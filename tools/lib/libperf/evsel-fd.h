/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Our one addition to libperf, whose read of a group returns only the leader's count. */
#ifndef LIBPERF_EVSEL_FD_H
#define LIBPERF_EVSEL_FD_H

struct perf_evsel;

/* The file of an event that is open on one CPU, or -1. */
int evsel_fd(struct perf_evsel *evsel);

#endif /* LIBPERF_EVSEL_FD_H */
