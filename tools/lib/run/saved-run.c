// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The file of "stat --save"; see Documentation/admin-guide/saved-runs.rst. */
#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <util/lines.h>

#include "run.h"

#define FORMAT	"amdgpu-perf-run"
#define VERSION 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static json_t *valid_string(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	return json_string(valid);
}

static void write_line(FILE *file, json_t *line)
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

static json_t *pack_gpu(const struct run_gpu *gpu)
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
	return json_pack("{ss si so so}", "type", "gpu", "gpu", gpu->number, "properties",
			 properties, "blocks", blocks);
}

static json_t *pack_count(const struct column *column, const struct value *value)
{
	return json_pack("{so si so sf ss* ss*}", "name", valid_string(column->name), "group",
			 column->group, "value",
			 value->reason ? json_null() : json_real(value->number), "coverage",
			 value->coverage, "reason", value->reason, "missed",
			 value->reason ? NULL : value->missed);
}

static void write_periods(FILE *file, const char *type, unsigned int gpu, const struct frame *frame)
{
	for (size_t row = 0; row < frame->nr_rows; row++) {
		json_int_t start = frame_time(frame, FRAME_START, row);
		json_int_t end = frame_time(frame, FRAME_END, row);
		json_t *counts = json_array(), *groups = json_array();

		for_each_item(const struct column, column, frame->columns) {
			const struct value *value = column_value(column, row);

			if (!frame_is_attribute(column->name))
				json_array_append_new(counts, pack_count(column, value));
			else if (column->group != FRAME_NO_GROUP)
				json_array_append_new(groups,
						      json_pack("{si sI}", "group", column->group,
								"duration_ns",
								(json_int_t)value->number - start));
		}
		write_line(file,
			   json_pack("{ss si sI sI so so}", "type", type, "gpu", gpu, "start_ns",
				     start, "end_ns", end, "counts", counts, "groups", groups));
	}
}

bool run_save(const struct run *run, const char *path, GError **error)
{
	g_autofree char *inside = g_build_filename(path, "run.jsonl", NULL);
	json_t *notes;
	bool failed;
	FILE *file;

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		path = inside;
	file = fopen(path, "we");
	if (!file)
		return text_error(error, path, 0, "%s", g_strerror(errno));

	notes = json_array();
	for_each_item(const char, note, run->notes)
		json_array_append_new(notes, valid_string(note));
	write_line(file, json_pack("{ss si ss? so}", "format", FORMAT, "version", VERSION,
				   "command", run->command, "notes", notes));
	for_each_item(const struct run_gpu, gpu, run->gpus) {
		write_line(file, pack_gpu(gpu));
		write_periods(file, "interval", gpu->number, gpu->intervals);
		write_periods(file, "total", gpu->number, gpu->counts);
	}
	write_line(file, json_pack("{ss}", "type", "end"));
	failed = ferror(file);
	return !(fclose(file) || failed) || text_error(error, path, 0, "%s", g_strerror(errno));
}

struct reader {
	struct run *run;
	struct lines *lines;
	GError **error;
};

static bool unpack(struct reader *reader, json_t *json, const char *format, ...)
{
	json_error_t cause;
	va_list args;
	int status;

	va_start(args, format);
	status = json_vunpack_ex(json, &cause, 0, format, args);
	va_end(args);
	return !status || lines_error(reader->lines, reader->error, "%s", cause.text);
}

static bool check(struct reader *reader, const char *name, double value, double least, double most)
{
	return (value >= least && value <= most) ||
	       lines_error(reader->lines, reader->error, "%s is %g, not %.0f to %.0f", name, value,
			   least, most);
}

static bool read_header(struct reader *reader, json_t *line)
{
	const char *command = json_string_value(json_object_get(line, "command"));
	json_int_t version;
	json_t *note;
	size_t i;

	if (g_strcmp0(json_string_value(json_object_get(line, "format")), FORMAT))
		return lines_error(reader->lines, reader->error,
				   "not a run that 'amdgpu-perf stat --save' wrote");
	if (!unpack(reader, line, "{sI}", "version", &version))
		return false;
	if (version != VERSION)
		return lines_error(reader->lines, reader->error,
				   "a saved run of version %lld; this amdgpu-perf reads version %d",
				   version, VERSION);
	reader->run->command = run_string(reader->run, command);
	json_array_foreach(json_object_get(line, "notes"), i, note)
		if (json_is_string(note))
			g_ptr_array_add(reader->run->notes, g_strdup(json_string_value(note)));
	return true;
}

static bool read_layout(struct reader *reader, json_t *json, struct formula_layout *layout)
{
	json_int_t xccs, ses, sas, instances;
	json_t *off, *flat;
	size_t size, i;

	if (!unpack(reader, json, "{sI sI sI sI so}", "xccs", &xccs, "ses", &ses, "sas", &sas,
		    "instances", &instances, "fused_off", &off) ||
	    !check(reader, "xccs", xccs, 1, AMDGPU_PERF_MAX_XCCS) ||
	    !check(reader, "ses", ses, 1, AMDGPU_PERF_MAX_SES) ||
	    !check(reader, "sas", sas, 1, AMDGPU_PERF_MAX_SAS) ||
	    !check(reader, "instances", instances, 1, AMDGPU_PERF_MAX_INSTANCES))
		return false;
	layout->shape = (struct amdgpu_perf_shape){ xccs, ses, sas, instances };
	size = amdgpu_perf_shape_size(&layout->shape);
	memset(layout->live, true, size);
	json_array_foreach(off, i, flat) {
		if (!check(reader, "fused_off", json_integer_value(flat), 0, size - 1))
			return false;
		layout->live[json_integer_value(flat)] = false;
	}
	return true;
}

static bool read_gpu(struct reader *reader, struct run_gpu *gpu, json_t *line)
{
	const struct amdgpu_perf_chip *chip;
	json_t *properties, *blocks, *value;
	const char *name, *text;

	if (!unpack(reader, line, "{so so}", "properties", &properties, "blocks", &blocks) ||
	    !check(reader, "the number of properties", json_object_size(properties), 1,
		   RUN_MAX_PROPERTIES))
		return false;
	json_object_foreach(properties, name, value) {
		if (!unpack(reader, value, "s", &text))
			return false;
		run_set_property(gpu, name, text);
	}
	chip = run_chip(gpu);
	for (unsigned int i = 0; chip && i < chip->nr_blocks; i++) {
		struct formula_layout *layout;

		/* The writer may have known fewer blocks. */
		value = json_object_get(blocks, chip->blocks[i].name);
		if (!value)
			continue;
		layout = g_new0(struct formula_layout, 1);
		g_hash_table_insert(gpu->layouts, (char *)chip->blocks[i].name, layout);
		if (!read_layout(reader, value, layout))
			return false;
	}
	return true;
}

static bool check_size(struct reader *reader, const struct frame *frame)
{
	return !frame_is_too_large(frame) ||
	       lines_error(reader->lines, reader->error, FRAME_LIMITS);
}

static bool read_count(struct reader *reader, struct frame *frame, json_t *json)
{
	struct value value = {};
	const char *name;
	json_t *number;
	int group = 0;

	if (!unpack(reader, json, "{ss s?i so sF s?s}", "name", &name, "group", &group, "value",
		    &number, "coverage", &value.coverage, "missed", &value.missed) ||
	    !check(reader, "coverage", value.coverage, 0, 1) ||
	    !(json_is_null(number) ? unpack(reader, json, "{ss}", "reason", &value.reason) :
				     unpack(reader, number, "F", &value.number)))
		return false;
	if (frame_is_attribute(name))
		return lines_error(reader->lines, reader->error, "%s is no counter", name);
	frame_add_value(frame, name, group, value);
	return check_size(reader, frame);
}

static bool read_group(struct reader *reader, struct frame *frame, json_t *json)
{
	json_int_t ns;
	int group;

	if (!unpack(reader, json, "{si sI}", "group", &group, "duration_ns", &ns) ||
	    !check(reader, "group", group, 0, G_MAXINT) ||
	    !check(reader, "duration_ns", ns, 0, (double)G_MAXINT64))
		return false;
	frame_add_duration(frame, group, ns);
	return check_size(reader, frame);
}

static bool read_period(struct reader *reader, struct frame *frame, json_t *line)
{
	json_int_t start, end;
	json_t *counts, *json;
	size_t i;

	if (!unpack(reader, line, "{sI sI so}", "start_ns", &start, "end_ns", &end, "counts",
		    &counts) ||
	    !check(reader, "start_ns", start, 0, end))
		return false;
	frame_add_period(frame, start, end);
	json_array_foreach(counts, i, json)
		if (!read_count(reader, frame, json))
			return false;
	json_array_foreach(json_object_get(line, "groups"), i, json)
		if (!read_group(reader, frame, json))
			return false;
	return true;
}

static bool read_record(struct reader *reader, const char *type, json_t *line)
{
	bool is_gpu = !strcmp(type, "gpu"), is_total = !strcmp(type, "total");
	struct run_gpu *gpu;
	json_int_t number;

	if (!is_gpu && !is_total && strcmp(type, "interval"))
		return true;
	if (!unpack(reader, line, "{sI}", "gpu", &number) ||
	    !check(reader, "gpu", number, 0, RUN_MAX_GPUS - 1))
		return false;
	gpu = run_gpu_of(reader->run, number);
	if (is_gpu ? gpu->properties->len : is_total && gpu->counts->nr_rows)
		return lines_error(reader->lines, reader->error, "a second '%s' line for GPU %u",
				   type, gpu->number);
	if (is_gpu)
		return read_gpu(reader, gpu, line);
	if (!gpu->properties->len)
		return lines_error(reader->lines, reader->error, "no 'gpu' line before this one");
	return read_period(reader, is_total ? gpu->counts : gpu->intervals, line);
}

static bool check_end(struct reader *reader)
{
	for_each_item(const struct run_gpu, gpu, reader->run->gpus)
		if (!gpu->counts->nr_rows)
			return lines_error(reader->lines, reader->error,
					   "GPU %u has no total: the run did not finish",
					   gpu->number);
	if (lines_next_content(reader->lines, reader->error))
		return lines_error(reader->lines, reader->error, "text after the end of the run");
	return !*reader->error;
}

bool saved_run_read(struct run *run, struct lines *lines, GError **error)
{
	struct reader reader = { run, lines, error };

	for (bool first = true; lines_next_content(lines, error); first = false) {
		json_error_t cause;
		g_autoptr(json_t) line = json_loads(lines->text->str, 0, &cause);
		const char *type;

		if (!line)
			return lines_error(
				lines, error,
				"expected one JSON object a line, as 'stat --save' writes: %s",
				cause.text);
		if (first) {
			if (!read_header(&reader, line))
				return false;
		} else if (!unpack(&reader, line, "{ss}", "type", &type)) {
			return false;
		} else if (!strcmp(type, "end")) {
			return check_end(&reader);
		} else if (!read_record(&reader, type, line)) {
			return false;
		}
	}
	return !*error && lines_error(lines, error, "the file is cut short: it has no 'end' line");
}
