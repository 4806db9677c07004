// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reads a saved run; see Documentation/admin-guide/saved-runs.rst. */
#include <string.h>

#include "saved-run.h"

bool saved_unpack(struct saved_reader *reader, json_t *json, const char *format, ...)
{
	json_error_t cause;
	va_list args;
	int status;

	va_start(args, format);
	status = json_vunpack_ex(json, &cause, 0, format, args);
	va_end(args);
	return !status || saved_error(reader, "%s", cause.text);
}

bool saved_check(struct saved_reader *reader, const char *name, double value, double least,
		 double most)
{
	return (value >= least && value <= most) ||
	       saved_error(reader, "%s is %g, not %.0f to %.0f", name, value, least, most);
}

static const char *optional_text(struct run *run, json_t *line, const char *key)
{
	return run_string(run, json_string_value(json_object_get(line, key)));
}

static bool read_header(struct saved_reader *reader, json_t *line)
{
	json_int_t version;
	json_t *note;
	size_t i;

	if (g_strcmp0(json_string_value(json_object_get(line, "format")), SAVED_FORMAT))
		return saved_error(reader, "not a run that 'amdgpu-perf stat --save' wrote");
	if (!saved_unpack(reader, line, "{sI}", "version", &version))
		return false;
	if (version != SAVED_VERSION)
		return saved_error(reader,
				   "a saved run of version %lld; this amdgpu-perf reads version %d",
				   version, SAVED_VERSION);
	reader->run->command = optional_text(reader->run, line, "command");
	reader->run->host = optional_text(reader->run, line, "host");
	reader->run->date = optional_text(reader->run, line, "date");
	reader->run->boot_id = optional_text(reader->run, line, "boot_id");
	if (!saved_read_counted(reader, json_object_get(line, "counted")))
		return false;
	/* Its notes have lines of their own. Those here are for readers of its totals. */
	if (json_is_true(json_object_get(line, "recorded"))) {
		reader->rows = rows_reader_new();
		return true;
	}
	json_array_foreach(json_object_get(line, "notes"), i, note)
		if (json_is_string(note))
			g_ptr_array_add(reader->run->notes, g_strdup(json_string_value(note)));
	return true;
}

static bool read_layout(struct saved_reader *reader, json_t *json, struct formula_layout *layout)
{
	json_int_t xccs, ses, sas, instances;
	json_t *off, *flat;
	size_t size, i;

	if (!saved_unpack(reader, json, "{sI sI sI sI so}", "xccs", &xccs, "ses", &ses, "sas", &sas,
			  "instances", &instances, "fused_off", &off) ||
	    !saved_check(reader, "xccs", xccs, 1, AMDGPU_PERF_MAX_XCCS) ||
	    !saved_check(reader, "ses", ses, 1, AMDGPU_PERF_MAX_SES) ||
	    !saved_check(reader, "sas", sas, 1, AMDGPU_PERF_MAX_SAS) ||
	    !saved_check(reader, "instances", instances, 1, AMDGPU_PERF_MAX_INSTANCES))
		return false;
	layout->shape = (struct amdgpu_perf_shape){ xccs, ses, sas, instances };
	size = amdgpu_perf_shape_size(&layout->shape);
	memset(layout->live, true, size);
	json_array_foreach(off, i, flat) {
		if (!saved_check(reader, "fused_off", json_integer_value(flat), 0, size - 1))
			return false;
		layout->live[json_integer_value(flat)] = false;
	}
	return true;
}

static bool read_gpu(struct saved_reader *reader, struct run_gpu *gpu, json_t *line)
{
	const struct amdgpu_perf_chip *chip;
	json_t *properties, *blocks, *value;
	const char *name, *text;

	if (!saved_unpack(reader, line, "{so so}", "properties", &properties, "blocks", &blocks) ||
	    !saved_check(reader, "the number of properties", json_object_size(properties), 1,
			 RUN_MAX_PROPERTIES))
		return false;
	json_object_foreach(properties, name, value) {
		if (!saved_unpack(reader, value, "s", &text))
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
	return saved_read_census(reader, &gpu->census, json_object_get(line, "census"));
}

bool saved_check_size(struct saved_reader *reader, const struct frame *frame)
{
	return !frame_is_too_large(frame) || saved_error(reader, FRAME_LIMITS);
}

bool saved_read_count(struct saved_reader *reader, struct frame *frame, json_t *json)
{
	struct value value = {};
	const char *name;
	json_t *number;
	int group = 0;

	if (!saved_unpack(reader, json, "{ss s?i so sF s?s s?s s?s}", "name", &name, "group",
			  &group, "value", &number, "coverage", &value.coverage, "missed",
			  &value.missed, "doubt", &value.doubt, "others", &value.others) ||
	    !saved_check(reader, "coverage", value.coverage, 0, 1) ||
	    !(json_is_null(number) ? saved_unpack(reader, json, "{ss}", "reason", &value.reason) :
				     saved_unpack(reader, number, "F", &value.number)))
		return false;
	if (frame_is_attribute(name))
		return saved_error(reader, "%s is no counter", name);
	frame_add_value(frame, name, group, value);
	return saved_check_size(reader, frame);
}

static bool read_group(struct saved_reader *reader, struct frame *frame, json_t *json)
{
	json_int_t ns;
	int group;

	if (!saved_unpack(reader, json, "{si sI}", "group", &group, "duration_ns", &ns) ||
	    !saved_check(reader, "group", group, 0, G_MAXINT) ||
	    !saved_check(reader, "duration_ns", ns, 0, (double)G_MAXINT64))
		return false;
	frame_add_duration(frame, group, ns);
	return saved_check_size(reader, frame);
}

static bool read_period(struct saved_reader *reader, struct frame *frame, json_t *line)
{
	json_int_t start, end;
	json_t *counts, *json;
	size_t i;

	if (!saved_unpack(reader, line, "{sI sI so}", "start_ns", &start, "end_ns", &end, "counts",
			  &counts) ||
	    !saved_check(reader, "start_ns", start, 0, end))
		return false;
	frame_add_period(frame, start, end);
	json_array_foreach(counts, i, json)
		if (!saved_read_count(reader, frame, json))
			return false;
	json_array_foreach(json_object_get(line, "groups"), i, json)
		if (!read_group(reader, frame, json))
			return false;
	return true;
}

struct run_gpu *saved_gpu_of(struct saved_reader *reader, json_t *line, bool is_new)
{
	struct run_gpu *gpu;
	json_int_t number;

	if (!saved_unpack(reader, line, "{sI}", "gpu", &number) ||
	    !saved_check(reader, "gpu", number, 0, RUN_MAX_GPUS - 1))
		return NULL;
	gpu = run_gpu_of(reader->run, number);
	if (is_new && gpu->properties->len)
		saved_error(reader, "a second 'gpu' line for GPU %u", gpu->number);
	else if (!is_new && !gpu->properties->len)
		saved_error(reader, "no 'gpu' line before this one");
	else
		return gpu;
	return NULL;
}

static bool read_record(struct saved_reader *reader, const char *type, json_t *line)
{
	bool is_total = !strcmp(type, "total"), is_repeat = !strcmp(type, "repeat");
	struct run_gpu *gpu;

	if (!strcmp(type, "gpu")) {
		gpu = saved_gpu_of(reader, line, true);
		return gpu && read_gpu(reader, gpu, line) &&
		       (!reader->rows || rows_read_gpu(reader, gpu, line));
	}
	if (reader->rows)
		return rows_read_line(reader, type, line);
	if (!strcmp(type, "extended")) {
		gpu = saved_gpu_of(reader, line, false);
		if (gpu && gpu->extended->nr_rows)
			return saved_error(reader, "a second 'extended' line for GPU %u",
					   gpu->number);
		return gpu && read_period(reader, gpu->extended, line);
	}
	if (!strcmp(type, "cpu"))
		return saved_read_cpu_count(reader, line);
	if (!is_total && !is_repeat && strcmp(type, "interval"))
		return true;
	gpu = saved_gpu_of(reader, line, false);
	if (gpu && is_total && gpu->counts->nr_rows)
		return saved_error(reader, "a second 'total' line for GPU %u", gpu->number);
	if (gpu && is_repeat)
		return read_period(reader, gpu->repeats, line);
	return gpu && read_period(reader, is_total ? gpu->counts : gpu->intervals, line);
}

static bool check_totals(struct saved_reader *reader)
{
	for_each_item(const struct run_gpu, gpu, reader->run->gpus)
		if (!reader->rows && !gpu->counts->nr_rows)
			return saved_error(reader, "GPU %u has no total: the run did not finish",
					   gpu->number);
	return true;
}

static bool check_end(struct saved_reader *reader)
{
	if (!check_totals(reader))
		return false;
	if (lines_next_content(reader->lines, reader->error))
		return saved_error(reader, "text after the end of the run");
	return !*reader->error;
}

static bool read_list(struct saved_reader *reader, json_t *list)
{
	const char *type;

	if (!read_header(reader, json_array_get(list, 0)))
		return false;
	for (size_t i = 1; i < json_array_size(list); i++) {
		if (!saved_unpack(reader, json_array_get(list, i), "{ss}", "type", &type))
			return false;
		if (!strcmp(type, "end"))
			return check_totals(reader);
		if (!read_record(reader, type, json_array_get(list, i)))
			return false;
	}
	return saved_error(reader, "'" SAVED_MEMBER "' has no end");
}

/* The values themselves are not enough: a metric's lacks the counts that it is made from. */
static bool read_stat_json(struct saved_reader *reader)
{
	struct lines *lines = reader->lines;

	do {
		g_autoptr(json_t) line = NULL;
		json_error_t cause;

		if (!strstr(lines->text->str, "\"" SAVED_MEMBER "\""))
			continue;
		line = json_loads(lines->text->str, 0, &cause);
		if (!line)
			return saved_error(reader, "%s", cause.text);
		if (json_object_get(line, SAVED_MEMBER))
			return read_list(reader, json_object_get(line, SAVED_MEMBER));
	} while (lines_next_content(lines, reader->error));
	return !*reader->error && text_error(reader->error, lines->path, 0,
					     "this JSON has values but no counts; " SAVE_ADVICE);
}

static bool is_stat_json(json_t *line)
{
	return json_object_get(line, SAVED_MEMBER) ||
	       (json_object_get(line, "name") && json_object_get(line, "coverage"));
}

static bool read_lines(struct saved_reader *reader)
{
	struct lines *lines = reader->lines;

	for (bool first = true; lines_next_content(lines, reader->error); first = false) {
		json_error_t cause;
		g_autoptr(json_t) line = json_loads(lines->text->str, 0, &cause);
		const char *type;

		if (!line && reader->rows && lines->unended)
			break;
		if (!line)
			return saved_error(
				reader,
				"expected one JSON object a line, as 'stat --save' writes: %s",
				cause.text);
		if (first && is_stat_json(line))
			return read_stat_json(reader);
		if (first) {
			if (!read_header(reader, line))
				return false;
		} else if (!saved_unpack(reader, line, "{ss}", "type", &type)) {
			return false;
		} else if (!strcmp(type, "end")) {
			return check_end(reader);
		} else if (!read_record(reader, type, line)) {
			return false;
		}
	}
	if (*reader->error)
		return false;
	if (!reader->rows)
		return saved_error(reader, "the file is cut short: it has no 'end' line");
	reader->run->is_cut_short = true;
	add_note(
		reader->run->notes,
		"%s: the file is cut short, or record is still running; later dispatches and passes are missing",
		lines->path);
	return true;
}

bool saved_run_read(struct run *run, struct lines *lines, const struct run_filter *filter,
		    GError **error)
{
	struct saved_reader reader = { run, lines, filter, error, NULL };
	bool ok = read_lines(&reader) && (!reader.rows || rows_finish(&reader));

	g_clear_pointer(&reader.rows, rows_reader_free);
	return ok;
}
