// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Keeps, saves and reads the counts of CPU events. */
#include "cpu-count.h"

#include "saved-run.h"

#define MAX_CPU_COUNTS 256

struct cpu_count *run_add_cpu_count(struct run *run, const char *name, const char *unit)
{
	struct cpu_count *count = g_new0(struct cpu_count, 1);

	count->item.name = run_string(run, name);
	count->item.stem = count->item.name;
	count->item.unit = run_string(run, unit);
	count->item.instance = -1;
	count->item.values[PERIOD_WHOLE].reason = "it was not counted";
	count->intervals = g_array_new(false, false, sizeof(struct value));
	g_ptr_array_add(run->cpu_counts, count);
	return count;
}

void cpu_count_free(void *data)
{
	struct cpu_count *count = data;

	g_clear_pointer(&count->item.repeats, g_array_unref);
	g_array_unref(count->intervals);
	g_free(count);
}

static json_t *pack_value(const struct value *value)
{
	return json_pack("{so sf ss*}", "value",
			 value->reason ? json_null() : json_real(value->number), "coverage",
			 value->coverage, "reason", value->reason);
}

json_t *pack_cpu_count(const struct cpu_count *count)
{
	json_t *intervals = json_array(), *repeats = json_array();
	const struct item *item = &count->item;

	for_each_element(const struct value, value, count->intervals)
		json_array_append_new(intervals, pack_value(value));
	if (item->repeats)
		for_each_element(const double, number, item->repeats)
			json_array_append_new(repeats, json_real(*number) ?: json_null());
	return json_pack("{ss,ss,ss,so,so,so}", "type", "cpu", "name", item->name, "unit",
			 item->unit, "total", pack_value(&item->values[PERIOD_WHOLE]), "intervals",
			 intervals, "repeats", repeats);
}

bool saved_read_cpu_count(struct saved_reader *reader, json_t *line)
{
	const char *name, *unit;
	struct value value = {};
	json_t *total, *number;

	if (!saved_unpack(reader, line, "{ss ss so}", "name", &name, "unit", &unit, "total",
			  &total) ||
	    !saved_unpack(reader, total, "{so sF}", "value", &number, "coverage",
			  &value.coverage) ||
	    !saved_check(reader, "coverage", value.coverage, 0, 1) ||
	    !saved_check(reader, "the number of CPU events", reader->run->cpu_counts->len + 1, 1,
			 MAX_CPU_COUNTS) ||
	    !(json_is_null(number) ? saved_unpack(reader, total, "{ss}", "reason", &value.reason) :
				     saved_unpack(reader, number, "F", &value.number)))
		return false;
	value.reason = run_string(reader->run, value.reason);
	run_add_cpu_count(reader->run, name, unit)->item.values[PERIOD_WHOLE] = value;
	return true;
}
