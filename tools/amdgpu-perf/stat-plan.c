// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* stat --dry-run: the groups that would be opened, and the same as a perf command. */
#include <string.h>

#include "options.h"

/* A chip with no number stands for all the GPUs of a machine, as a PMU's stem does. */
static bool is_numbered(const struct measure *measure)
{
	return !measure->options->chip || measure->options->gpus ||
	       ((struct device *)measure->devices->pdata[0])->is_named;
}

static char *spell_group(const struct measure *measure, const struct group *group)
{
	GString *text = g_string_new(NULL);

	for_each_item(const struct counter, counter, group->counters) {
		g_autofree char *event = spec_spell(&counter->spec, is_numbered(measure));

		g_string_append_printf(text, "%s%s", text->len ? "," : "", event);
	}
	if (group->counters->len > 1)
		g_string_append_c(g_string_prepend_c(text, '{'), '}');
	return g_string_free(text, false);
}

static unsigned int pass_of(const struct measure *measure, const struct group *group)
{
	return measure->options->replay ? group->pass : 0;
}

static void append_words(GString *line, const char *option, char **words)
{
	g_autofree char *quoted = shell_words(words);

	g_string_append_printf(line, " %s %s", option, quoted);
}

static char *perf_command(const struct measure *measure, unsigned int pass, char **command,
			  const char *perf_options)
{
	GString *line = g_string_new("perf stat -a");

	g_string_append(line, perf_options);
	for_each_item(const struct device, device, measure->devices) {
		for_each_item(const struct group, group, device->plan->groups) {
			g_autofree char *events = spell_group(measure, group);

			if (pass_of(measure, group) == pass)
				append_words(line, "-e", (char *[]){ events, NULL });
		}
	}
	if (command[0])
		append_words(line, "--", command);
	return g_string_free(line, false);
}

static void print_group_records(struct output *output, const struct measure *measure,
				const struct group *group, unsigned int number)
{
	for_each_item(const struct counter, counter, group->counters) {
		const struct spec *spec = &counter->spec;
		g_autofree char *event = spec_spell(&counter->spec, is_numbered(measure));
		const struct field fields[] = {
			{ "name", spec->alias ?: event, 0 },
			{ "event", event, 0 },
			{ "block", group->pmu->block->name, 0 },
			{ "id", count_text(spec->config & AMDGPU_PERF_CONFIG_EVENT), FIELD_BARE },
			{ "gpu", count_text(group->pmu->gpu->number), FIELD_BARE },
			{ "group", count_text(number), FIELD_BARE },
			{ "pass", count_text(pass_of(measure, group) + 1), FIELD_BARE },
			{},
		};

		fields_print(fields, output);
	}
}

/* Each event once, with how many instances of it are opened on their own. */
static void print_group_line(FILE *out, const struct measure *measure, const struct group *group)
{
	fprintf(out, "  %-5s %u of %u counters, ", group->pmu->block->name, group->slots,
		group->pmu->block->nr_slots);
	if (measure->options->replay)
		fprintf(out, "in run %2u:", group->pass + 1);
	else
		fprintf(out, "%3u%% of the time:", 100 / group->turns);

	for_each_element(const unsigned int, id, group->ids) {
		const char *alias = NULL;
		unsigned int opened = 0;

		for_each_item(const struct counter, counter, group->counters) {
			if (spec_id(&counter->spec) == *id) {
				alias = alias ?: counter->spec.alias;
				opened++;
			}
		}
		if (alias)
			fprintf(out, " %s", alias);
		else
			fprintf(out, " event=0x%llx", *id & AMDGPU_PERF_CONFIG_EVENT);
		if (opened > 1)
			fprintf(out, " (%u events)", opened);
	}
	fputc('\n', out);
}

static void print_device(FILE *out, const struct device *device)
{
	const GPtrArray *groups = device->plan->groups;

	if (is_numbered(device->measure))
		fprintf(out, "GPU %u, ", device->gpu->number);
	fprintf(out, "%s: %u group%s\n", device->gpu->chip->name, groups->len,
		groups->len == 1 ? "" : "s");
	for_each_item(const struct group, group, groups)
		print_group_line(out, device->measure, group);
	for_each_item(const struct item, item, device->results->items) {
		g_autofree char *text = item->formula ? formula_print(item->formula) : NULL;

		if (text && item->instance <= 0)
			fprintf(out, "  %s = %s\n", item->name, text);
	}
	fputc('\n', out);
}

void print_plan(struct output *output, const struct measure *measure, char **command,
		const char *perf_options)
{
	unsigned int number = 0;

	for_each_item(const struct device, device, measure->devices) {
		if (output->format == FORMAT_TABLE)
			print_device(output->file, device);
		else
			for_each_item(const struct group, group, device->plan->groups)
				print_group_records(output, measure, group, ++number);
	}
	for (unsigned int pass = 0; pass < measure->nr_passes; pass++) {
		g_autofree char *line = perf_command(measure, pass, command, perf_options);
		const struct field fields[] = {
			{ "name", "perf stat", 0 },
			{ "command", line, 0 },
			{ "pass", count_text(pass + 1), FIELD_BARE },
			{},
		};

		if (output->format == FORMAT_TABLE)
			fprintf(output->file, "%s\n", line);
		else if (output->format == FORMAT_JSON)
			fields_print(fields, output);
	}
}
