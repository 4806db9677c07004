// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Prometheus text and InfluxDB lines. An event is a total that is never scaled, so
 * it is exact for the time that its coverage gives and cannot fall. A metric is a
 * gauge of the latest interval, and is left out when it has no value.
 */
#include <inttypes.h>
#include <report/fields.h>
#include <string.h>

#include "export-formats.h"

/**
 * struct point - an item's figures as text; one that it lacks is empty
 * @total: an event's count since the start
 * @total_coverage: the share of that time that was counted
 * @recent_coverage: the share of the latest interval that an event was counted
 * @gauge: a metric's value
 * @gauge_coverage: its coverage
 */
struct point {
	char total[NUMBER_SIZE];
	char total_coverage[NUMBER_SIZE];
	char recent_coverage[NUMBER_SIZE];
	char gauge[NUMBER_SIZE];
	char gauge_coverage[NUMBER_SIZE];
};

static struct point point_of(const struct item *item, bool interval_ended)
{
	struct value recent = item_value(item, PERIOD_RECENT);
	struct point point = {};
	struct reading reading;

	if (item->reason)
		return point;
	if (item->formula || recent.is_extreme) {
		if (interval_ended)
			format_exact(recent.coverage, point.gauge_coverage);
		if (interval_ended && !recent.reason)
			format_exact(recent.real, point.gauge);
		return point;
	}
	reading = item_value(item, PERIOD_WHOLE).reading;
	reading.enabled += item->device->late_ns;
	if (reading.running)
		g_snprintf(point.total, NUMBER_SIZE, "%" PRIu64, reading.count);
	format_exact(reading.enabled ? MIN((double)reading.running / reading.enabled, 1) : 0,
		     point.total_coverage);
	format_exact(recent.coverage, point.recent_coverage);
	return point;
}

static void append_escaped(GString *out, const char *text, const char *special)
{
	g_autofree char *clean = printable(text);

	for (const char *c = clean; *c; c++) {
		if (strchr(special, *c))
			g_string_append_c(out, '\\');
		g_string_append_c(out, *c);
	}
}

static void append_label(GString *out, const char *key, const char *text)
{
	if (!text || !*text)
		return;
	g_string_append_printf(out, "%s=\"", key);
	append_escaped(out, text, "\\\"");
	g_string_append(out, "\",");
}

static void append_gpu_labels(GString *out, const struct gpu *gpu, const char *value)
{
	g_string_append_printf(out, "gpu=\"%u\",pci_address=\"%s\",chip=\"%s\"} %s\n", gpu->number,
			       gpu->pci_address, gpu->chip->name, value);
}

static void append_family(GString *out, const char *name, const char *help)
{
	g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
			       g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static bool is_up(const struct device *device)
{
	return !device->open_error && !device->plan->sync_error;
}

static bool misses_a_process(const struct device *device)
{
	return device->missed[PERIOD_RECENT];
}

static const struct gpu_flag {
	const char *name;
	bool (*holds)(const struct device *device);
	const char *help;
} gpu_flags[] = {
	{ "amdgpu_perf_up", is_up, "Whether the GPU gave the latest sample." },
	{ "amdgpu_perf_missing_processes", misses_a_process,
	  "Whether gated events missed a process in the latest interval." },
};

static void append_gpu_flag(GString *out, const struct measure *measure,
			    const struct gpu_flag *flag)
{
	append_family(out, flag->name, flag->help);
	for (unsigned int i = 0; i < measure->devices->len; i++) {
		const struct device *device = measure->devices->pdata[i];

		g_string_append_printf(out, "%s{", flag->name);
		append_gpu_labels(out, device->gpu, flag->holds(device) ? "1" : "0");
	}
}

/* A figure of struct point. In the line protocol its measurement is the item's name and @suffix. */
static const struct family {
	const char *name;
	const char *label;
	const char *suffix;
	size_t offset;
	const char *help;
} families[] = {
	{ "amdgpu_perf_events_total", "event", "", offsetof(struct point, total),
	  "Hardware events counted since the exporter started, never scaled." },
	{ "amdgpu_perf_event_coverage_ratio", "event", "_coverage",
	  offsetof(struct point, total_coverage),
	  "Share of the time since the exporter started that the event was counted." },
	{ "amdgpu_perf_event_recent_coverage_ratio", "event", "_recent_coverage",
	  offsetof(struct point, recent_coverage),
	  "Share of the latest interval that the event was counted." },
	{ "amdgpu_perf_metric", "metric", "", offsetof(struct point, gauge),
	  "A derived metric over the latest interval." },
	{ "amdgpu_perf_metric_coverage_ratio", "metric", "_coverage",
	  offsetof(struct point, gauge_coverage),
	  "Share of the latest interval that the metric's events were counted." },
};

void format_prometheus(const struct measure *measure, bool interval_ended, GString *out)
{
	const GPtrArray *items = measure->items;
	g_autofree struct point *points = g_new(struct point, items->len);

	for (unsigned int i = 0; i < items->len; i++)
		points[i] = point_of(items->pdata[i], interval_ended);
	for (const struct family *f = families; f < families + ARRAY_SIZE(families); f++) {
		size_t start = out->len;

		for (unsigned int i = 0; i < items->len; i++) {
			const char *value = (const char *)&points[i] + f->offset;
			const struct item *item = items->pdata[i];

			if (!*value)
				continue;
			if (out->len == start)
				append_family(out, f->name, f->help);
			g_string_append_printf(out, "%s{", f->name);
			append_label(out, f->label, item->stem);
			append_label(out, "unit", item->unit);
			append_label(out, "of", item->of);
			/* Prometheus keeps the label "instance" for the host. */
			if (item->instance >= 0)
				g_string_append_printf(out, "index=\"%d\",", item->instance);
			append_gpu_labels(out, item->device->gpu, value);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(gpu_flags); i++)
		append_gpu_flag(out, measure, &gpu_flags[i]);
}

/* The line protocol has no sure way to write a backslash. */
static void append_influx_text(GString *out, const char *text, const char *special)
{
	g_autofree char *plain = g_strdelimit(g_strdup(text), "\\", '/');

	append_escaped(out, plain, special);
}

static void append_tag(GString *out, const char *key, const char *text)
{
	if (!text || !*text)
		return;
	g_string_append_printf(out, ",%s=", key);
	append_influx_text(out, text, ", =");
}

/* Sorted, as InfluxDB likes. ClusterCockpit reads hostname, type* and stype*. */
static void append_tags(GString *out, const struct gpu *gpu, const char *of, int instance,
			const char *unit)
{
	g_string_append_printf(out, ",chip=%s,gpu=%u", gpu->chip->name, gpu->number);
	append_tag(out, "hostname", g_get_host_name());
	append_tag(out, "of", of);
	if (instance >= 0)
		g_string_append_printf(out, ",stype=instance,stype-id=%d", instance);
	g_string_append_printf(out, ",type=accelerator,type-id=%s", gpu->pci_address);
	append_tag(out, "unit", unit);
}

/* ClusterCockpit refuses a line with any field but "value", so each figure has its own. */
void format_influx(const struct measure *measure, bool interval_ended, GString *out)
{
	int64_t now_ns = g_get_real_time() * NSEC_PER_USEC;

	for (unsigned int i = 0; i < measure->items->len; i++) {
		const struct item *item = measure->items->pdata[i];
		struct point point = point_of(item, interval_ended);

		for (const struct family *f = families; f < families + ARRAY_SIZE(families); f++) {
			const char *value = (const char *)&point + f->offset;

			if (!*value)
				continue;
			append_influx_text(out, item->stem, ", ");
			g_string_append(out, f->suffix);
			append_tags(out, item->device->gpu, item->of, item->instance,
				    *f->suffix ? NULL : item->unit);
			g_string_append_printf(out, " value=%s%s %" PRId64 "\n", value,
					       value == point.total ? "i" : "", now_ns);
		}
	}
	for (unsigned int i = 0; i < measure->devices->len; i++) {
		const struct device *device = measure->devices->pdata[i];

		for (size_t j = 0; j < ARRAY_SIZE(gpu_flags); j++) {
			g_string_append(out, gpu_flags[j].name);
			append_tags(out, device->gpu, NULL, -1, NULL);
			g_string_append_printf(out, " value=%di %" PRId64 "\n",
					       gpu_flags[j].holds(device), now_ns);
		}
	}
}
