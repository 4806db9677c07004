// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Writes the file of "stat --save"; see Documentation/admin-guide/saved-runs.rst. */
#include <errno.h>
#include <string.h>

#include "saved-run.h"

json_t *valid_string(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : NULL;
}

void write_line(FILE *file, json_t *line)
{
	json_dumpf(line, file, JSON_COMPACT);
	fputc('\n', file);
	json_decref(line);
}

static json_t *pack_layout(const struct formula_layout *layout)
{
	const struct amdgpu_perf_shape *shape = &layout->shape;
	json_t *off = json_array();

	for (unsigned int i = 0; i < amdgpu_perf_shape_size(shape); i++)
		if (!layout->live[i])
			json_array_append_new(off, json_integer(i));
	return json_pack("{sisisisiso}", "xccs", shape->xccs, "ses", shape->ses, "sas", shape->sas,
			 "instances", shape->instances, "fused_off", off);
}

json_t *pack_gpu(const struct run_gpu *gpu)
{
	const struct amdgpu_perf_chip *chip = run_chip(gpu);
	json_t *properties = json_object(), *blocks = json_object();

	for_each_item(const struct run_property, property, gpu->properties)
		json_object_set_new(properties, property->name, json_string(property->text));
	for (unsigned int i = 0; chip && i < chip->nr_blocks; i++) {
		const char *name = chip->blocks[i].name;
		const struct formula_layout *layout = g_hash_table_lookup(gpu->layouts, name);

		if (layout)
			json_object_set_new(blocks, name, pack_layout(layout));
	}
	return json_pack("{ss si soso so*}", "type", "gpu", "gpu", gpu->number, "properties",
			 properties, "blocks", blocks, "census", pack_census(&gpu->census));
}

json_t *pack_header(const struct run *run, const GPtrArray *notes)
{
	json_t *list = json_array();

	for_each_item(const char, note, notes)
		json_array_append_new(list, valid_string(note));
	return json_pack("{ss si ss? ss* ss* ss* so* so}", "format", SAVED_FORMAT, "version",
			 SAVED_VERSION, "command", run->command, "host", run->host, "date",
			 run->date, "boot_id", run->boot_id, "counted", pack_counted(run), "notes",
			 list);
}

json_t *pack_count(const char *name, int group, const struct value *value)
{
	static const struct value unmarked;
	const struct value *marks = value->reason ? &unmarked : value;

	return json_pack("{so si so sf so* so* so* so*}", "name", valid_string(name), "group",
			 group, "value", value->reason ? json_null() : json_real(value->number),
			 "coverage", value->coverage, "reason", valid_string(value->reason),
			 "missed", valid_string(marks->missed), "doubt", valid_string(marks->doubt),
			 "others", valid_string(marks->others));
}

/* Where the lines go: each on its own, or else into the @list of a JSON file. */
struct sink {
	FILE *file;
	json_t *list;
};

static void put_line(const struct sink *sink, json_t *line)
{
	if (sink->list)
		json_array_append_new(sink->list, line);
	else
		write_line(sink->file, line);
}

static void write_periods(const struct sink *sink, const char *type, unsigned int gpu,
			  const struct frame *frame)
{
	for (size_t row = 0; row < frame->nr_rows; row++) {
		json_int_t start = frame_time(frame, FRAME_START, row);
		json_int_t end = frame_time(frame, FRAME_END, row);
		json_t *counts = json_array(), *groups = json_array();

		for_each_item(const struct column, column, frame->columns) {
			const struct value *value = column_value(column, row);

			if (!frame_is_attribute(column->name))
				json_array_append_new(counts, pack_count(column->name,
									 column->group, value));
			else if (column->group != FRAME_NO_GROUP)
				json_array_append_new(groups,
						      json_pack("{si sI}", "group", column->group,
								"duration_ns",
								(json_int_t)value->number - start));
		}
		put_line(sink,
			 json_pack("{ss si sI sI so so}", "type", type, "gpu", gpu, "start_ns",
				   start, "end_ns", end, "counts", counts, "groups", groups));
	}
}

static void write_run(const struct sink *sink, const struct run *run)
{
	put_line(sink, pack_header(run, run->notes));
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		put_line(sink, pack_gpu(gpu));
		if (!sink->list)
			write_periods(sink, "interval", gpu->number, gpu->intervals);
		write_periods(sink, "repeat", gpu->number, gpu->repeats);
		write_periods(sink, "extended", gpu->number, gpu->extended);
		write_periods(sink, "total", gpu->number, gpu->counts);
	}
	for_each_item(const struct cpu_count, count, run->cpu_counts)
		put_line(sink, pack_cpu_count(count));
	put_line(sink, json_pack("{ss}", "type", "end"));
}

void run_save_within(const struct run *run, const char *lines, FILE *file)
{
	const char *rest = strstr(lines, "}\n");
	g_autoptr(json_t) list = json_array();

	write_run(&(struct sink){ .list = list }, run);
	if (rest)
		fprintf(file, "%.*s, ", (int)(rest - lines), lines);
	fputs(rest ? "\"" SAVED_MEMBER "\": " : "{\"" SAVED_MEMBER "\": ", file);
	json_dumpf(list, file, JSON_COMPACT);
	fputs(rest ?: "}\n", file);
}

bool run_save(const struct run *run, const char *path, GError **error)
{
	g_autofree char *inside = g_build_filename(path, SAVED_RUN_FILE, NULL);
	bool failed;
	FILE *file;

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		path = inside;
	file = fopen(path, "we");
	if (!file)
		return text_error(error, path, 0, "%s", g_strerror(errno));

	write_run(&(struct sink){ .file = file }, run);
	failed = ferror(file);
	return !(fclose(file) || failed) || text_error(error, path, 0, "%s", g_strerror(errno));
}
