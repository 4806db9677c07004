// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Built with libperf, as it needs the library's internal headers. */
#include <internal/evsel.h>
#include <internal/xyarray.h>

#include "evsel-fd.h"

int evsel_fd(struct perf_evsel *evsel)
{
	const int *fd = evsel->fd ? xyarray__entry(evsel->fd, 0, 0) : NULL;

	return fd ? *fd : -1;
}
