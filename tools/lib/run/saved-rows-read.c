// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reads the lines that only "record" writes, and gives each GPU a row for each dispatch. */
#include <math.h>
#include <string.h>

#include "estimate.h"
#include "saved-run.h"

/* The row of a dispatch that the filter leaves out. */
#define LEFT_OUT SIZE_MAX

enum attribute {
	START,
	END,
	GRID,
	WORKGROUP,
	LDS,
	SCRATCH,
	VGPRS,
	ACCUM_VGPRS,
	SGPRS,
	WAVE_SIZE,
	QUEUE,
	THREAD,
	NR_ATTRIBUTES,
};

static const char *const attribute_names[NR_ATTRIBUTES] = {
	FRAME_START,	  FRAME_END,	       "Grid_Size",
	"Workgroup_Size", "LDS_Per_Workgroup", "Scratch_Per_Workitem",
	"Arch_VGPR",	  "Accum_VGPR",	       "SGPR",
	"Wave_Size",	  "Queue_ID",	       "Thread_ID",
};

/**
 * struct gpu_rows - where the dispatches of one GPU go
 * @columns: each struct column of counts, as the file numbers them
 * @attributes: the other columns
 * @by_serial: the row of each dispatch, or LEFT_OUT
 */
struct gpu_rows {
	GPtrArray *columns;
	struct column *attributes[NR_ATTRIBUTES];
	GHashTable *by_serial;
};

struct saved_kernel {
	const char *name;
	json_int_t vgprs;
	json_int_t accum_vgprs;
	json_int_t sgprs;
	json_int_t wave_size;
};

/* @kernels has the struct saved_kernel of each id. */
struct rows_reader {
	struct gpu_rows gpus[RUN_MAX_GPUS];
	GHashTable *kernels;
	bool has_dispatches;
};

struct rows_reader *rows_reader_new(void)
{
	struct rows_reader *rows = g_new0(struct rows_reader, 1);

	rows->kernels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return rows;
}

void rows_reader_free(struct rows_reader *rows)
{
	for (unsigned int i = 0; i < RUN_MAX_GPUS; i++) {
		g_clear_pointer(&rows->gpus[i].columns, g_ptr_array_unref);
		g_clear_pointer(&rows->gpus[i].by_serial, g_hash_table_unref);
	}
	g_hash_table_unref(rows->kernels);
	g_free(rows);
}

static bool get_list(struct saved_reader *reader, json_t *line, const char *key, json_t **list)
{
	*list = json_object_get(line, key);
	return json_is_array(*list) || saved_error(reader, "'%s' must be a list", key);
}

static bool read_asked(struct saved_reader *reader, struct run_gpu *gpu, json_t *line)
{
	json_t *list, *json;
	size_t i;

	if (!get_list(reader, line, "asked", &list) ||
	    !saved_check(reader, "the number of names", json_array_size(list), 0,
			 FRAME_MAX_COLUMNS))
		return false;
	json_array_foreach(list, i, json) {
		struct run_property asked = {};

		if (!saved_unpack(reader, json, "{ss s?s}", "name", &asked.name, "formula",
				  &asked.text))
			return false;
		asked.name = run_string(reader->run, asked.name);
		asked.text = run_string(reader->run, asked.text);
		g_ptr_array_add(gpu->asked, g_memdup2(&asked, sizeof(asked)));
	}
	return true;
}

bool rows_read_gpu(struct saved_reader *reader, struct run_gpu *gpu, json_t *line)
{
	struct gpu_rows *rows = &reader->rows->gpus[gpu->number];
	json_t *list, *json;
	size_t i;

	rows->columns = g_ptr_array_new();
	rows->by_serial = g_hash_table_new(NULL, NULL);
	for (i = 0; i < NR_ATTRIBUTES; i++)
		rows->attributes[i] = frame_column(gpu->counts, attribute_names[i], NULL,
						   FRAME_NO_GROUP);
	if (!get_list(reader, line, "columns", &list))
		return false;
	json_array_foreach(list, i, json) {
		struct column *column;
		const char *name;
		int group;

		if (!saved_unpack(reader, json, "{ss si}", "name", &name, "group", &group))
			return false;
		if (frame_is_attribute(name))
			return saved_error(reader, "%s is no counter", name);
		column = frame_column(gpu->counts, name, NULL, group);
		column->is_count = true;
		g_ptr_array_add(rows->columns, column);
		if (!saved_check_size(reader, gpu->counts))
			return false;
	}
	return read_asked(reader, gpu, line);
}

static bool check_u32(struct saved_reader *reader, const char *name, json_int_t number)
{
	return saved_check(reader, name, number, 0, UINT32_MAX);
}

static bool read_kernel(struct saved_reader *reader, json_t *line)
{
	struct saved_kernel kernel = {};
	json_int_t id;

	if (!saved_unpack(reader, line, "{sI ss sI sI sI s?I}", "id", &id, "name", &kernel.name,
			  "vgprs", &kernel.vgprs, "accum_vgprs", &kernel.accum_vgprs, "sgprs",
			  &kernel.sgprs, "wave_size", &kernel.wave_size) ||
	    !check_u32(reader, "id", id) || !check_u32(reader, "vgprs", kernel.vgprs) ||
	    !check_u32(reader, "accum_vgprs", kernel.accum_vgprs) ||
	    !check_u32(reader, "sgprs", kernel.sgprs))
		return false;
	kernel.name = run_string(reader->run, kernel.name);
	return g_hash_table_insert(reader->rows->kernels, GUINT_TO_POINTER(id),
				   g_memdup2(&kernel, sizeof(kernel))) ||
	       saved_error(reader, "a second line for kernel %lld", id);
}

static bool read_size(struct saved_reader *reader, json_t *line, const char *key, double *size)
{
	json_int_t x, y, z;

	if (!saved_unpack(reader, line, "{s[III!]}", key, &x, &y, &z) ||
	    !check_u32(reader, key, x) || !check_u32(reader, key, y) || !check_u32(reader, key, z))
		return false;
	*size = (double)x * y * z;
	return saved_check(reader, key, *size, 0, 0x1p63);
}

static bool read_attributes(struct saved_reader *reader, json_t *line,
			    const struct saved_kernel *kernel, double *numbers)
{
	json_int_t lds, scratch, start = 0, end = 0, queue = 0, tid = 0;

	if (!saved_unpack(reader, line, "{sI sI s?I s?I s?I s?I}", "lds", &lds, "scratch", &scratch,
			  "start_ns", &start, "end_ns", &end, "queue", &queue, "tid", &tid) ||
	    !check_u32(reader, "lds", lds) || !check_u32(reader, "scratch", scratch) ||
	    !saved_check(reader, "start_ns", start, 0, end))
		return false;
	numbers[START] = end ? (double)start : NAN;
	numbers[END] = end ? (double)end : NAN;
	numbers[LDS] = lds;
	numbers[SCRATCH] = scratch;
	numbers[VGPRS] = kernel->vgprs ? (double)kernel->vgprs : NAN;
	numbers[ACCUM_VGPRS] = kernel->vgprs ? (double)kernel->accum_vgprs : NAN;
	numbers[SGPRS] = kernel->sgprs ? (double)kernel->sgprs : NAN;
	numbers[WAVE_SIZE] = kernel->wave_size ? (double)kernel->wave_size : NAN;
	numbers[QUEUE] = queue ? (double)queue : NAN;
	numbers[THREAD] = tid ? (double)tid : NAN;
	return read_size(reader, line, "grid", &numbers[GRID]) &&
	       read_size(reader, line, "workgroup", &numbers[WORKGROUP]);
}

static bool add_row(struct saved_reader *reader, struct run_gpu *gpu, json_t *line, size_t *row)
{
	const struct gpu_rows *rows = &reader->rows->gpus[gpu->number];
	const char *command = NULL, *region = NULL;
	const struct saved_kernel *kernel;
	g_autofree char *process = NULL;
	double numbers[NR_ATTRIBUTES];
	json_int_t id, index, pid;

	if (!saved_unpack(reader, line, "{sI sI sI s?s s?s}", "kernel", &id, "index", &index, "pid",
			  &pid, "command", &command, "region", &region) ||
	    !check_u32(reader, "kernel", id) || !saved_check(reader, "index", index, 0, 0x1p53))
		return false;
	kernel = g_hash_table_lookup(reader->rows->kernels, GUINT_TO_POINTER(id));
	if (!kernel)
		return saved_error(reader, "no line for kernel %lld before this one", id);
	if (!read_attributes(reader, line, kernel, numbers))
		return false;
	reader->rows->has_dispatches = true;
	*row = LEFT_OUT;
	if (!run_filter_takes(reader->filter, kernel->name, index))
		return true;

	*row = frame_add_dispatch(gpu->counts, kernel->name, index);
	process = command ? g_strdup_printf("%lld (%s)", pid, command) :
			    g_strdup_printf("%lld", pid);
	frame_set_label(gpu->counts, LABEL_PROCESS, *row, process);
	frame_set_label(gpu->counts, LABEL_REGION, *row, region);
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		column_set(rows->attributes[i], *row, numbers[i]);
	return saved_check_size(reader, gpu->counts);
}

/* [COLUMN, COUNT], [COLUMN, COUNT, DOUBT] or [COLUMN, null, REASON]. */
static bool read_cell(struct saved_reader *reader, const GPtrArray *columns, size_t row,
		      json_t *json, const char *others)
{
	struct value value = { .coverage = 1 };
	const char *remark = NULL;
	json_int_t column;
	json_t *number;
	guint64 count;

	if (!saved_unpack(reader, json, json_array_size(json) > 2 ? "[Ios]" : "[Io]", &column,
			  &number, &remark) ||
	    !saved_check(reader, "a count's column", column, 0, columns->len - 1.0))
		return false;
	if (json_is_null(number) && remark)
		value.reason = remark;
	else if (json_is_number(number) && json_number_value(number) >= 0)
		value.number = json_number_value(number);
	else if (json_is_string(number) && g_ascii_string_to_unsigned(json_string_value(number), 10,
								      0, G_MAXUINT64, &count, NULL))
		value.number = count;
	else
		return saved_error(reader,
				   "a count must be a number from 0, or null with a reason");
	if (!value.reason) {
		value.doubt = remark;
		value.others = others;
	}
	if (row != LEFT_OUT && isnan(column_get(columns->pdata[column], row)))
		column_set_cell(columns->pdata[column], row, &value);
	return true;
}

static bool read_dispatch(struct saved_reader *reader, json_t *line, bool is_repeat)
{
	struct run_gpu *gpu = saved_gpu_of(reader, line, false);
	const struct gpu_rows *rows;
	const char *others = NULL;
	json_t *counts, *json;
	json_int_t serial;
	void *found = NULL;
	size_t row, i;

	if (!gpu || !saved_unpack(reader, line, "{sI s?s}", "serial", &serial, "others", &others) ||
	    !get_list(reader, line, "counts", &counts))
		return false;
	rows = &reader->rows->gpus[gpu->number];
	if (g_hash_table_lookup_extended(rows->by_serial, GSIZE_TO_POINTER(serial), NULL, &found) !=
	    is_repeat)
		return saved_error(reader, "%s 'dispatch' line with serial %lld before this one",
				   is_repeat ? "no" : "another", serial);
	row = GPOINTER_TO_SIZE(found);
	if (!is_repeat && !add_row(reader, gpu, line, &row))
		return false;
	g_hash_table_insert(rows->by_serial, GSIZE_TO_POINTER(serial), GSIZE_TO_POINTER(row));
	json_array_foreach(counts, i, json)
		if (!read_cell(reader, rows->columns, row, json, others))
			return false;
	return true;
}

static bool read_unattributed(struct saved_reader *reader, json_t *line)
{
	struct run_gpu *gpu = saved_gpu_of(reader, line, false);
	json_t *counts, *json;
	size_t i;

	if (!gpu || !get_list(reader, line, "counts", &counts))
		return false;
	gpu->unattributed->keeps_values = true;
	if (!gpu->unattributed->nr_rows)
		frame_add_period(gpu->unattributed, 0, 0);
	json_array_foreach(counts, i, json)
		if (!saved_read_count(reader, gpu->unattributed, json))
			return false;
	return true;
}

static bool read_note(struct saved_reader *reader, json_t *line)
{
	const char *text;

	if (!saved_unpack(reader, line, "{ss}", "text", &text))
		return false;
	g_ptr_array_add(reader->run->notes, g_strdup(text));
	return true;
}

/* The totals are of no use here: the rows have all that they were made from. */
bool rows_read_line(struct saved_reader *reader, const char *type, json_t *line)
{
	if (!strcmp(type, "dispatch") || !strcmp(type, "repeat"))
		return read_dispatch(reader, line, !strcmp(type, "repeat"));
	if (!strcmp(type, "kernel"))
		return read_kernel(reader, line);
	if (!strcmp(type, "unattributed"))
		return read_unattributed(reader, line);
	return strcmp(type, "note") || read_note(reader, line);
}

static void explain_holes(const struct frame *frame)
{
	for_each_item(struct column, column, frame->columns) {
		if (column->nr_values == frame->nr_rows)
			continue;
		if (column->is_count)
			column_explain(column, ESTIMATE_TOO_SELDOM);
		else
			column_explain(column, "record could not learn the dispatch's %s",
				       column->name);
	}
}

static void note_idle_gpu(struct run *run, const struct run_gpu *gpu)
{
	g_autoptr(GString) counts = g_string_new(NULL);

	for_each_item(const struct column, column, gpu->unattributed->columns)
		if (column_get(column, 0) > 0)
			g_string_append_printf(counts, "%s%.0f %s", counts->len ? ", " : "",
					       column_get(column, 0), column->name);
	if (counts->len)
		add_note(run->notes, "GPU %u has no dispatch here, but counted %s outside any",
			 gpu->number, counts->str);
}

/* As in a dump, a GPU is there only if it has a row. */
bool rows_finish(struct saved_reader *reader)
{
	struct run *run = reader->run;
	g_autoptr(GString) notes = g_string_new(NULL);

	for (unsigned int i = 0; i < run->gpus->len;) {
		const struct run_gpu *gpu = run->gpus->pdata[i];

		if (gpu->counts->nr_rows) {
			explain_holes(gpu->counts);
			i++;
		} else {
			note_idle_gpu(run, gpu);
			g_ptr_array_remove_index(run->gpus, i);
		}
	}
	if (reader->rows->has_dispatches || reader->filter->is_rank)
		return true;
	for_each_item(const char, note, run->notes)
		g_string_append_printf(notes, "; %s", note);
	return text_error(reader->error, reader->lines->path, 0, "no dispatch was recorded%s",
			  notes->str);
}
