// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* From readings to values: exact, scaled with their coverage, or absent with a reason. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "builtin.h"
#include "measure.h"

static bool lacks_pass(const struct measure *measure, const struct counter *counter)
{
	return measure->replay && counter->group->pass >= measure->pass_ns->len;
}

static const char *why_not_counted(const struct device *device, const struct counter *counter,
				   enum period period)
{
	const struct measure *measure = device->measure;

	if (measure->discarded && counter->group->pass == measure->pass_ns->len)
		return measure->discarded;
	if (lacks_pass(measure, counter))
		return "its pass was not run";
	if (!counter->total.enabled && device->open_error)
		return g_intern_string(device->open_error);
	switch (counter->sync_error) {
	case 0:
		break;
	case ENODEV:
		return "the GPU or amdgpu-perfd is gone";
	case EBUSY:
		return "another profiler has the counters";
	default:
		return "the GPU does not answer";
	}
	if (device->missed[period] && counter->group->gated)
		return "the GPU ran queues that are closed to counting";
	if (!measure->replay && counter->group->turns > 1)
		return "the time was too short for it to get a turn on the counters";
	return "the counters were taken, or the GPU was away or ran only closed queues";
}

struct value counter_value(const struct device *device, const struct counter *counter,
			   enum period period)
{
	struct reading reading = period == PERIOD_WHOLE ? counter->total : counter->recent;
	struct value value = { .is_count = true, .count = reading.count, .reading = reading };
	bool full = reading.running == reading.enabled;

	/* Without a last sample, a count that claims to be whole cannot be. */
	if (!reading.enabled || !reading.running || (full && counter->sync_error) ||
	    lacks_pass(device->measure, counter)) {
		value.reason = why_not_counted(device, counter, period);
		return value;
	}
	/* After a late sample an interval has more than its own time, and is no more exact. */
	value.coverage = (double)MIN(reading.running, reading.enabled) /
			 MAX(reading.running, reading.enabled);
	if (!full)
		value.count = fminl(roundl((long double)reading.count * reading.enabled /
					   reading.running),
				    UINT64_MAX);
	value.real = value.count;
	value.missed = counter->spec.gated ? device->missed[period] : NULL;
	return value;
}

static struct value spec_value(const struct item *item, const struct spec *spec, enum period period,
			       const struct group **group)
{
	const struct counter *counter = event_set_counter(item->set, spec);
	bool largest = spec->config & AMDGPU_PERF_CONFIG_MAX;
	struct value best = {};
	struct spec one = *spec;

	if (counter) {
		*group = counter->group;
		return counter_value(item->device, counter, period);
	}

	/* An extreme whose instances were counted one by one. */
	one.config &= ~(AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN);
	for (unsigned int flat = 0; flat < spec->pmu->size && !best.reason; flat++) {
		struct value value;

		if (!spec_selects(spec, flat))
			continue;
		spec_select(&one, flat);
		counter = event_set_counter(item->set, &one);
		*group = counter->group;
		value = counter_value(item->device, counter, period);
		if (!best.is_count || value.reason || largest == (value.count > best.count))
			best = value;
	}
	return best;
}

uint64_t measure_duration_ns(const struct measure *measure)
{
	uint64_t sum = 0;

	for (unsigned int i = 0; i < measure->pass_ns->len; i++)
		sum += g_array_index(measure->pass_ns, uint64_t, i);
	return sum / MAX(measure->pass_ns->len, 1);
}

/* formula_eval() hands one pointer to both callbacks, and the layout's takes it for an item. */
struct evaluation {
	struct item item;
	enum period period;
};

static bool count_for_formula(void *data, const struct formula_counter *counter, double *count,
			      GError **error __maybe_unused)
{
	const struct evaluation *evaluation = data;
	struct spec spec = spec_of(evaluation->item.device->gpu, counter);
	const struct group *group;

	*count = spec_value(&evaluation->item, &spec, evaluation->period, &group).real;
	return true;
}

static struct value count_value(const struct item *item, enum period period)
{
	const struct spec *spec = &g_array_index(item->inputs, struct input, 0).spec;
	const struct group *group;
	struct value value = spec_value(item, spec, period, &group);

	value.is_extreme = spec->config & (AMDGPU_PERF_CONFIG_MAX | AMDGPU_PERF_CONFIG_MIN);
	return value;
}

/*
 * Folds the inputs of a metric into @value, whose @count says whether any was above 0.
 * Returns the seconds of a rate: the passes that counted it, or between its own two readings.
 */
static double survey_inputs(const struct item *item, enum period period, struct value *value)
{
	const struct measure *measure = item->device->measure;
	double ns = 0;

	for (unsigned int i = 0; i < item->inputs->len; i++) {
		const struct input *input = &g_array_index(item->inputs, struct input, i);
		const struct group *group = NULL;
		struct value part = spec_value(item, &input->spec, period, &group);

		if (part.reason) {
			value->reason = part.reason;
			return 0;
		}
		value->count |= !!part.count;
		value->coverage = MIN(value->coverage, part.coverage);
		value->missed = value->missed ?: part.missed;
		if (period == PERIOD_RECENT)
			ns += part.reading.enabled;
		else
			ns += g_array_index(measure->pass_ns, uint64_t,
					    measure->replay ? group->pass : 0);
	}
	if (item->inputs->len)
		ns /= item->inputs->len;
	else
		ns = period == PERIOD_WHOLE ? measure_duration_ns(measure) : measure->recent_ns;
	return ns / NSEC_PER_SEC;
}

static struct value metric_value(const struct item *const *items, unsigned int nr_items,
				 enum period period)
{
	g_autofree struct evaluation *evaluations = g_new(struct evaluation, nr_items);
	g_autofree struct formula_gpu *sources = g_new(struct formula_gpu, nr_items);
	struct value value = { .coverage = 1 };
	g_autoptr(GError) error = NULL;

	for (unsigned int i = 0; i < nr_items; i++) {
		evaluations[i] = (struct evaluation){ *items[i], period };
		sources[i] = item_formula_gpu(&evaluations[i].item);
		sources[i].count = count_for_formula;
		sources[i].seconds = survey_inputs(items[i], period, &value);
		if (value.reason)
			return (struct value){ .reason = value.reason };
	}
	if (!formula_eval(items[0]->formula, sources, nr_items, &value.real, &error))
		value.reason = value.count || !items[0]->inputs->len ?
				       g_intern_string(error->message) :
				       "none of its events was seen";
	return value;
}

struct value item_value(const struct item *item, enum period period)
{
	if (item->reason)
		return (struct value){ .reason = g_intern_string(item->reason) };
	return item->formula ? metric_value(&item, 1, period) : count_value(item, period);
}

static bool add_counts(const struct item *const *items, unsigned int nr_items, enum period period,
		       struct value *sum)
{
	*sum = (struct value){ .is_count = true, .coverage = 1 };
	for (unsigned int i = 0; i < nr_items; i++) {
		struct value value = count_value(items[i], period);

		if (value.reason || value.is_extreme ||
		    !g_uint64_checked_add(&sum->count, sum->count, value.count))
			return false;
		sum->reading.count += value.reading.count;
		sum->coverage = MIN(sum->coverage, value.coverage);
		sum->missed = sum->missed ?: value.missed;
	}
	sum->real = sum->count;
	return true;
}

bool items_value(const struct item *const *items, unsigned int nr_items, enum period period,
		 struct value *value)
{
	bool is_metric = items[0]->formula;

	for (unsigned int i = 0; i < nr_items; i++) {
		if (items[i]->reason || !!items[i]->formula != is_metric)
			return false;
		if (is_metric && items[i]->device->gpu->chip != items[0]->device->gpu->chip)
			return false;
	}
	if (!is_metric)
		return add_counts(items, nr_items, period, value);
	*value = metric_value(items, nr_items, period);
	/* Without coverage, the reason is that of one GPU, and the others may have a value. */
	return value->coverage > 0;
}

static char *input_name(const struct item *item, const struct formula_counter *counter)
{
	if (!counter->event)
		return g_strdup(item->name);
	if (counter->instance >= 0)
		return g_strdup_printf("%s[%d]", counter->event->name, counter->instance);
	return g_strconcat(counter->event->name,
			   counter->reduction == FORMULA_MAX ? "_max" :
			   counter->reduction == FORMULA_MIN ? "_min" :
							       "",
			   NULL);
}

/* Counts with the same number were taken over the same time. */
static unsigned int group_number(const struct device *device, const struct group *group)
{
	if (device->measure->replay)
		return group->pass;
	return group->pass * AMDGPU_PERF_MAX_BLOCKS + (group->pmu - device->gpu->pmus);
}

static void record(struct frame *frame, GHashTable *done, const char *name, unsigned int group,
		   struct value value)
{
	struct run_count count = { name,	   group,	 value.real,
				   value.coverage, value.reason, value.missed };

	if (g_hash_table_add(done, g_strdup_printf("%u %s", group, name)))
		run_add_count(frame, &count);
}

void device_record(const struct device *device, enum period period, struct frame *frame)
{
	g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const struct measure *measure = device->measure;
	uint64_t end = measure_duration_ns(measure);

	run_begin_period(frame, period == PERIOD_WHOLE ? 0 : end - measure->recent_ns, end);
	for (unsigned int i = 0; i < device->items->len; i++) {
		const struct item *item = device->items->pdata[i];

		for (unsigned int j = 0; j < item->inputs->len; j++) {
			const struct input *input = &g_array_index(item->inputs, struct input, j);
			g_autofree char *name = input_name(item, &input->counter);
			const struct group *group = NULL;
			struct value value = spec_value(item, &input->spec, period, &group);

			record(frame, done, name, group_number(device, group), value);
		}
		if (item->ask && item->formula && !item->of)
			record(frame, done, item->name, 0, item_value(item, period));
	}
}
