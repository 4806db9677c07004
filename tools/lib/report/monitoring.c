// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Prometheus text and InfluxDB lines. An event is a total that is never scaled, so
 * it is exact for the time that its coverage gives and cannot fall. A metric is a
 * gauge of the latest interval, and is left out when it has no value.
 */
#include <inttypes.h>
#include <string.h>

#include "report.h"

/* What is given of each item, and then of each GPU. */
enum figure {
	TOTAL,
	TOTAL_COVERAGE,
	RECENT_COVERAGE,
	GAUGE,
	GAUGE_COVERAGE,
	IS_UP,
	MISSES_PROCESSES,
	NR_FIGURES,
};

/* In the line protocol, an item's measurement is its name and @suffix. */
static const struct family {
	const char *name;
	const char *suffix;
	const char *help;
} families[NR_FIGURES] = {
	[TOTAL] = { "amdgpu_perf_events_total", "",
		    "Hardware events counted since the exporter started, never scaled." },
	[TOTAL_COVERAGE] = { "amdgpu_perf_event_coverage_ratio", "_coverage",
			     "Share of the time since the exporter started that the event was counted." },
	[RECENT_COVERAGE] = { "amdgpu_perf_event_recent_coverage_ratio", "_recent_coverage",
			      "Share of the latest interval that the event was counted." },
	[GAUGE] = { "amdgpu_perf_metric", "", "A derived metric over the latest interval." },
	[GAUGE_COVERAGE] = { "amdgpu_perf_metric_coverage_ratio", "_coverage",
			     "Share of the latest interval that the metric's events were counted." },
	[IS_UP] = { "amdgpu_perf_up", NULL, "Whether the GPU gave the latest sample." },
	[MISSES_PROCESSES] = { "amdgpu_perf_missing_processes", NULL,
			       "Whether gated events missed a process in the latest interval." },
};

/* NULL if the item has no such figure. */
static const char *item_figure(const struct item *item, enum figure figure, bool interval_ended,
			       char text[NUMBER_SIZE])
{
	const struct reading *total = &item->values[PERIOD_WHOLE].reading;
	const struct value *recent = &item->values[PERIOD_RECENT];
	bool is_gauge = item->formula || item->is_extreme;

	if (item->reason || is_gauge != (figure >= GAUGE) || (is_gauge && !interval_ended))
		return NULL;
	switch (figure) {
	case TOTAL:
		return total->running ? format_count(total->count, text) : NULL;
	case TOTAL_COVERAGE:
		return format_exact(total->enabled ?
					    MIN((double)total->running / total->enabled, 1) :
					    0,
				    text);
	case GAUGE:
		return recent->reason ? NULL : format_exact(recent->number, text);
	default:
		return format_exact(recent->coverage, text);
	}
}

static const char *gpu_figure(const struct run_gpu *gpu, enum figure figure)
{
	return (figure == IS_UP ? gpu->is_up : !!gpu->missed[PERIOD_RECENT]) ? "1" : "0";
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

static void append_gpu_labels(GString *out, const struct run_gpu *gpu, const char *value)
{
	append_label(out, "slurm_job", gpu->slurm_jobs);
	g_string_append_printf(out, "gpu=\"%u\",pci_address=\"%s\",chip=\"%s\"} %s\n", gpu->number,
			       run_property(gpu, "pci_address"), run_property(gpu, "gpu_arch"),
			       value);
}

static void append_family(GString *out, enum figure figure)
{
	const char *name = families[figure].name;

	g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, families[figure].help,
			       name, figure == TOTAL ? "counter" : "gauge");
}

void format_prometheus(const struct run *run, bool interval_ended, GString *out)
{
	char text[NUMBER_SIZE];

	for (enum figure figure = 0; figure < IS_UP; figure++) {
		size_t start = out->len;

		for_each_item(const struct item, item, run->items) {
			if (!item_figure(item, figure, interval_ended, text))
				continue;
			if (out->len == start)
				append_family(out, figure);
			g_string_append_printf(out, "%s{", families[figure].name);
			append_label(out, figure >= GAUGE ? "metric" : "event", item->stem);
			append_label(out, "unit", item->unit);
			append_label(out, "of", item->of);
			/* Prometheus keeps the label "instance" for the host. */
			if (item->instance >= 0)
				g_string_append_printf(out, "index=\"%d\",", item->instance);
			append_gpu_labels(out, item->gpu, text);
		}
	}
	for (enum figure figure = IS_UP; figure < NR_FIGURES; figure++) {
		append_family(out, figure);
		for_each_item(const struct run_gpu, gpu, run->gpus) {
			g_string_append_printf(out, "%s{", families[figure].name);
			append_gpu_labels(out, gpu, gpu_figure(gpu, figure));
		}
	}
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

/* cc-metric-collector writes 00000000:C1:00.0, and the metric store compares strings. */
static char *gpu_id(const struct run_gpu *gpu, bool for_clustercockpit)
{
	const char *address = run_property(gpu, "pci_address");
	g_autofree char *upper = g_ascii_strup(address, -1);
	int zeros = 8 - (int)strcspn(address, ":");

	if (!for_clustercockpit)
		return g_strdup(address);
	return g_strdup_printf("%.*s%s", MAX(zeros, 0), "00000000", upper);
}

/* Sorted, as InfluxDB likes. ClusterCockpit reads hostname, type* and stype*. */
static void append_tags(GString *out, const struct run_gpu *gpu, const char *of, int instance,
			const char *unit, bool for_clustercockpit)
{
	const char *name = g_get_host_name();
	g_autofree char *host = g_strndup(name, strcspn(name, for_clustercockpit ? "." : ""));
	g_autofree char *id = gpu_id(gpu, for_clustercockpit);

	g_string_append_printf(out, ",chip=%s,gpu=%u", run_property(gpu, "gpu_arch"), gpu->number);
	append_tag(out, "hostname", host);
	append_tag(out, "of", of);
	append_tag(out, "slurm_job", gpu->slurm_jobs);
	if (instance >= 0)
		g_string_append_printf(out, ",stype=instance,stype-id=%d", instance);
	g_string_append_printf(out, ",type=accelerator,type-id=%s", id);
	append_tag(out, "unit", unit);
}

/* ClusterCockpit refuses a line with any field but "value", so each figure has its own. */
void format_influx(const struct run *run, bool interval_ended, bool for_clustercockpit,
		   GString *out)
{
	int64_t now_ns = g_get_real_time() * NSEC_PER_USEC;
	char text[NUMBER_SIZE];

	for_each_item(const struct item, item, run->items) {
		for (enum figure figure = 0; figure < IS_UP; figure++) {
			const char *suffix = families[figure].suffix;

			if (!item_figure(item, figure, interval_ended, text))
				continue;
			append_influx_text(out, item->stem, ", ");
			g_string_append(out, suffix);
			append_tags(out, item->gpu, item->of, item->instance,
				    *suffix ? NULL : item->unit, for_clustercockpit);
			g_string_append_printf(out, " value=%s%s %" PRId64 "\n", text,
					       figure == TOTAL ? "i" : "", now_ns);
		}
	}
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		for (enum figure figure = IS_UP; figure < NR_FIGURES; figure++) {
			g_string_append(out, families[figure].name);
			append_tags(out, gpu, NULL, -1, NULL, for_clustercockpit);
			g_string_append_printf(out, " value=%si %" PRId64 "\n",
					       gpu_figure(gpu, figure), now_ns);
		}
	}
}
