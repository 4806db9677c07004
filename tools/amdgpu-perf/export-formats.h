/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The latest sample of a measurement, as monitoring systems take it. */
#ifndef AMDGPU_PERF_EXPORT_FORMATS_H
#define AMDGPU_PERF_EXPORT_FORMATS_H

#include "measure.h"

/* Without @interval_ended there are no gauges yet. */
void format_prometheus(const struct measure *measure, bool interval_ended, GString *out);
void format_influx(const struct measure *measure, bool interval_ended, GString *out);

#endif /* AMDGPU_PERF_EXPORT_FORMATS_H */
