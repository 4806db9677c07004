// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The CSV files of rocprof, Omniperf and rocprofv3. */
#include <amdgpu/chips.h>
#include <math.h>
#include <run/frame.h>
#include <stdlib.h>
#include <string.h>

#include "dump.h"

#define ACCUMULATOR "SQ_ACCUM_PREV_HIRES"

/* The fields that are not just numbers to keep. */
enum role {
	DISPATCH,
	KERNEL,
	GPU,
	START,
	END,
	COUNTER_NAME,
	COUNTER_VALUE,
	NR_ROLES,
};

static const char *const role_keys[NR_ROLES] = {
	"Dispatch_ID", "Kernel_Name",  "GPU_ID",	FRAME_START,
	FRAME_END,     "COUNTER_NAME", "COUNTER_VALUE",
};

/**
 * struct state - what the files of one GPU share
 * @kernels: one more than the index of each kernel's name
 * @rows: one more than the row of each dispatch of the long form
 * @origin: the first timestamp, if @has_origin
 * @has_origin: see there
 * @unjoined: for a level's file, one more than the row of each dispatch id; see join_level()
 * @columns: for each field of the current file, its column or NULL
 * @integrals: likewise, where an accumulator is kept under its level's name
 */
struct state {
	GHashTable *kernels;
	GHashTable *rows;
	uint64_t origin;
	bool has_origin;
	GHashTable *unjoined;
	struct column **columns;
	struct column **integrals;
};

/**
 * struct file - a file being read
 * @dump: its dump
 * @lines: its text
 * @names: of its fields
 * @is_counter: for each field, whether it must hold numbers
 * @field_of: the field of each role, or -1
 * @nr_records: read so far
 */
struct file {
	struct dump *dump;
	struct lines *lines;
	GPtrArray *names;
	bool *is_counter;
	int field_of[NR_ROLES];
	size_t nr_records;
};

static void forget_file(__maybe_unused void *gpu, void *data, __maybe_unused void *unused)
{
	struct state *state = data;

	g_clear_pointer(&state->unjoined, g_hash_table_unref);
	g_clear_pointer(&state->columns, g_free);
	g_clear_pointer(&state->integrals, g_free);
}

static void free_state(void *data)
{
	struct state *state = data;

	g_hash_table_unref(state->kernels);
	g_hash_table_unref(state->rows);
	g_free(state);
}

void dump_init(struct dump *dump, struct run *run, const struct run_filter *filter)
{
	*dump = (struct dump){ .run = run, .filter = filter };
	dump->states = g_hash_table_new_full(NULL, NULL, NULL, free_state);
	run->imported = true;
}

void dump_clear(struct dump *dump)
{
	g_hash_table_unref(dump->states);
}

bool dump_is_counter(const char *name)
{
	size_t length = strcspn(name, "_");

	if (!name[length])
		return false;
	if (!g_ascii_strncasecmp(name, "SQC_", 4))
		return true;
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++)
		for (unsigned int i = 0; i < chip->nr_blocks; i++)
			if (strlen(chip->blocks[i].name) == length &&
			    !g_ascii_strncasecmp(name, chip->blocks[i].name, length))
				return true;
	return false;
}

static enum role role_of(const char *name)
{
	g_autofree char *key = frame_key(name);
	enum role role = 0;

	while (role < NR_ROLES && strcmp(key, role_keys[role]))
		role++;
	return role;
}

static bool is_header(const struct record *record)
{
	for (unsigned int i = 0; record->count > 1 && i < record->count; i++)
		if (role_of(record->fields[i]) <= KERNEL)
			return true;
	return false;
}

static bool read_header(void *data, const struct record *record, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	struct file *file = data;

	if (record->count > FRAME_MAX_COLUMNS)
		return lines_error(file->lines, error, FRAME_LIMITS);
	file->is_counter = g_new0(bool, record->count);
	for (unsigned int i = 0; i < record->count; i++) {
		char *name = g_utf8_make_valid(record->fields[i], -1);
		enum role role = role_of(name);

		/* Passes that were pasted side by side repeat columns. The first one counts. */
		if (!g_hash_table_contains(seen, name))
			g_hash_table_add(seen, name);
		else if (g_ascii_strcasecmp(name, ACCUMULATOR))
			*name = '\0';
		if (role < NR_ROLES && file->field_of[role] < 0)
			file->field_of[role] = i;
		file->is_counter[i] = dump_is_counter(name);
		g_ptr_array_add(file->names, name);
	}
	if ((file->field_of[COUNTER_NAME] < 0) != (file->field_of[COUNTER_VALUE] < 0) ||
	    (file->field_of[COUNTER_NAME] >= 0 && file->field_of[DISPATCH] < 0))
		return lines_error(
			file->lines, error,
			"Counter_Name, Counter_Value and Dispatch_Id must come together");
	file->dump->lacks_ids |= file->field_of[DISPATCH] < 0;
	if (file->dump->level && file->dump->lacks_ids)
		return lines_error(
			file->lines, error,
			"to be joined, both this file and pmc_perf.csv need Dispatch_ID or Index");
	return true;
}

static char *field(const struct file *file, const struct record *record, enum role role)
{
	return file->field_of[role] < 0 ? NULL : record->fields[file->field_of[role]];
}

static bool read_number(const struct file *file, const struct record *record, const char *name,
			char *text, double *value, GError **error)
{
	const char *fault = record_number(record, text, value);
	g_autofree char *valid = fault ? g_utf8_make_valid(text, strnlen(text, 40)) : NULL;

	return !fault || lines_error(file->lines, error, "%s is '%s', %s", name, valid, fault);
}

/* After read_number(). One like 8.1097E+14 has lost its last digits, and is not whole. */
static bool parse_whole(const char *text, uint64_t *value)
{
	size_t digits = strspn(text, G_CSET_DIGITS);
	const char *rest = text + digits;

	*value = g_ascii_strtoull(text, NULL, 10);
	if (*rest == '.')
		rest += 1 + strspn(rest + 1, "0");
	return digits && !*rest && *value != UINT64_MAX;
}

static bool read_id(const struct file *file, const struct record *record, enum role role,
		    uint64_t *id, GError **error)
{
	char *text = field(file, record, role);
	const char *name;
	double value;

	if (!text)
		return true;
	if (role == GPU && !g_ascii_strncasecmp(text, "Agent ", 6))
		text += 6;
	name = file->names->pdata[file->field_of[role]];
	return read_number(file, record, name, text, &value, error) &&
	       ((parse_whole(text, id) && *id <= G_MAXINT) ||
		lines_error(file->lines, error, "%s is '%.40s', not a whole number", name, text));
}

static bool is_wanted(const struct run_filter *filter, const char *kernel, uint64_t dispatch)
{
	if (dispatch < filter->first || (filter->end && dispatch >= filter->end))
		return false;
	for (char **part = filter->kernels; part && *part; part++)
		if (strstr(kernel, *part))
			return true;
	return !filter->kernels;
}

static struct column *column_of(const struct file *file, struct frame *frame, const char *name)
{
	return frame_column(frame, name, file->dump->level, file->dump->pass);
}

static struct state *state_of(const struct file *file, struct run_gpu *gpu)
{
	struct state *state = g_hash_table_lookup(file->dump->states, gpu);

	if (!state) {
		state = g_new0(struct state, 1);
		state->kernels = g_hash_table_new(g_str_hash, g_str_equal);
		state->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
		g_hash_table_insert(file->dump->states, gpu, state);
	}
	if (state->columns)
		return state;

	state->columns = g_new0(struct column *, file->names->len);
	state->integrals = g_new0(struct column *, file->names->len);
	for (unsigned int i = 0; i < file->names->len && !frame_is_too_large(gpu->counts); i++) {
		const char *name = file->names->pdata[i];
		enum role role = role_of(name);

		if (*name && (role == NR_ROLES ||
			      ((role == START || role == END) && file->field_of[role] == (int)i)))
			state->columns[i] = column_of(file, gpu->counts, name);
		if (i && !g_ascii_strcasecmp(name, ACCUMULATOR)) {
			g_autofree char *integral = g_strconcat(file->dump->level ?:
									file->names->pdata[i - 1],
								FRAME_INTEGRAL, NULL);

			state->integrals[i] = column_of(file, gpu->counts, integral);
		}
	}
	return state;
}

/* Timestamps have more digits than a double, so the first is subtracted as an integer. */
static void read_times(const struct file *file, const struct record *record, struct state *state,
		       size_t row)
{
	const char *start_text = field(file, record, START), *end_text = field(file, record, END);
	uint64_t times[2];
	bool valid;

	if (!start_text || !end_text)
		return;
	valid = parse_whole(start_text, times) && parse_whole(end_text, times + 1) &&
		times[0] < times[1];
	if (valid && !state->has_origin) {
		state->origin = times[0];
		state->has_origin = true;
	}
	for (int i = 0; i < 2; i++) {
		struct column *column = state->columns[file->field_of[START + i]];

		if (valid)
			column_set(column, row, (int64_t)(times[i] - state->origin));
		else
			column_explain(
				column,
				"%s:%u: the timestamps are rounded, missing or equal, and give no duration",
				file->lines->path, file->lines->number);
	}
}

/* A column that is no counter's or time's may hold anything, and just has no value then. */
static bool read_numbers(const struct file *file, const struct record *record, struct state *state,
			 size_t row, GError **error)
{
	for (int i = 0; i < (int)record->count; i++) {
		struct column *column = state->columns[i];
		bool is_time = i == file->field_of[START] || i == file->field_of[END];
		g_autoptr(GError) cause = NULL;
		double value;

		if (!column)
			continue;
		if (!read_number(file, record, column->name, record->fields[i], &value, &cause)) {
			if (file->is_counter[i] || is_time) {
				g_propagate_error(error, g_steal_pointer(&cause));
				return false;
			}
			column_explain(column, "%s", cause->message);
		} else if (!is_time) {
			column_set(column, row, value);
			if (state->integrals[i])
				column_set(state->integrals[i], row, value);
		}
	}
	read_times(file, record, state, row);
	return true;
}

static void add_dispatch(struct frame *frame, struct state *state, const char *kernel, uint64_t id)
{
	unsigned int index = GPOINTER_TO_UINT(g_hash_table_lookup(state->kernels, kernel));

	if (!index) {
		g_ptr_array_add(frame->kernels, g_string_chunk_insert(frame->strings, kernel));
		index = frame->kernels->len;
		g_hash_table_insert(state->kernels, frame->kernels->pdata[index - 1],
				    GUINT_TO_POINTER(index));
	}
	column_set(frame->kernel_ids, frame->nr_rows, index - 1);
	column_set(frame->dispatch_ids, frame->nr_rows++, id);
}

/* The long form: a record for each counter, and passes that are joined by dispatch id. */
static bool read_counter(struct file *file, const struct record *record, struct frame *frame,
			 struct state *state, const char *kernel, uint64_t id, GError **error)
{
	g_autofree char *key = g_strdup_printf("%u:%u", file->dump->process, (unsigned int)id);
	g_autofree char *name = g_utf8_make_valid(field(file, record, COUNTER_NAME), -1);
	size_t row = GPOINTER_TO_SIZE(g_hash_table_lookup(state->rows, key));
	struct column *column = column_of(file, frame, name);
	const char *first;
	double value;

	if (!row) {
		add_dispatch(frame, state, kernel, id);
		row = frame->nr_rows;
		g_hash_table_insert(state->rows, g_steal_pointer(&key), GSIZE_TO_POINTER(row));
	}
	first = frame->kernels->pdata[(size_t)column_get(frame->kernel_ids, --row)];
	if (strcmp(first, kernel))
		return lines_error(file->lines, error,
				   "dispatch %u was of another kernel before; read each file alone",
				   (unsigned int)id);
	if (!read_number(file, record, name, field(file, record, COUNTER_VALUE), &value, error))
		return false;
	if (!isnan(column_get(column, row)))
		return lines_error(file->lines, error, "a second %s for dispatch %u", name,
				   (unsigned int)id);
	column_set(column, row, value);
	return read_numbers(file, record, state, row, error);
}

/* An id that several rows have is left without one. */
static GHashTable *index_dispatches(const struct frame *frame)
{
	GHashTable *rows = g_hash_table_new(NULL, NULL);

	for (size_t row = 0; row < frame->nr_rows; row++) {
		void *id = GUINT_TO_POINTER((unsigned int)column_get(frame->dispatch_ids, row));

		g_hash_table_insert(rows, id,
				    g_hash_table_contains(rows, id) ? NULL :
								      GSIZE_TO_POINTER(row + 1));
	}
	return rows;
}

/* A level's file adds columns to the dispatches of the main file, and no rows. */
static bool join_level(const struct file *file, const struct record *record, struct run_gpu *gpu,
		       const char *kernel, unsigned int id, GError **error)
{
	struct state *state = state_of(file, gpu);
	const struct frame *frame = gpu->counts;
	const char *first;
	void *found;
	size_t row;

	if (frame_is_too_large(frame))
		return lines_error(file->lines, error, FRAME_LIMITS);
	state->unjoined = state->unjoined ?: index_dispatches(frame);
	if (!g_hash_table_lookup_extended(state->unjoined, GUINT_TO_POINTER(id), NULL, &found))
		return true;
	if (!found)
		return lines_error(file->lines, error,
				   "dispatch %u stands twice, here or in pmc_perf.csv", id);
	g_hash_table_insert(state->unjoined, GUINT_TO_POINTER(id), NULL);
	row = GPOINTER_TO_SIZE(found) - 1;
	first = frame->kernels->pdata[(size_t)column_get(frame->kernel_ids, row)];
	if (!*first || !*kernel || !strcmp(first, kernel))
		return read_numbers(file, record, state, row, error);

	for (unsigned int i = 0; i < record->count; i++) {
		struct column *column = state->integrals[i] ?: state->columns[i];

		if (column)
			column_explain(column,
				       "%s:%u: dispatch %u is of another kernel in pmc_perf.csv",
				       file->lines->path, file->lines->number, id);
	}
	return true;
}

static bool read_row(void *data, const struct record *record, GError **error)
{
	struct file *file = data;
	g_autofree char *kernel = g_utf8_make_valid(field(file, record, KERNEL) ?: "", -1);
	uint64_t id = file->nr_records++, number = 0;
	struct state *state;
	struct run_gpu *gpu;

	if (!read_id(file, record, DISPATCH, &id, error) ||
	    !read_id(file, record, GPU, &number, error))
		return false;
	if (file->dump->level && file->field_of[COUNTER_NAME] < 0) {
		const GPtrArray *gpus = file->dump->run->gpus;

		for (unsigned int i = 0; i < gpus->len; i++)
			if (((struct run_gpu *)gpus->pdata[i])->number == number)
				return join_level(file, record, gpus->pdata[i], kernel, id, error);
		return true;
	}
	if (!is_wanted(file->dump->filter, kernel, id))
		return true;
	gpu = run_gpu_of(file->dump->run, number);
	if (!gpu)
		return lines_error(file->lines, error, "more than %d GPUs", RUN_MAX_GPUS);
	state = state_of(file, gpu);
	if (frame_is_too_large(gpu->counts))
		return lines_error(file->lines, error, FRAME_LIMITS);
	if (file->field_of[COUNTER_NAME] >= 0)
		return read_counter(file, record, gpu->counts, state, kernel, id, error);

	add_dispatch(gpu->counts, state, kernel, id);
	return read_numbers(file, record, state, gpu->counts->nr_rows - 1, error);
}

bool dump_read_counts(struct dump *dump, struct lines *lines, GError **error)
{
	static const struct table_reader reader = {
		is_header, read_header, read_row,
		"Index, Dispatch_ID or Kernel_Name; this is no dump, and no saved run"
	};
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	struct file file = { .dump = dump, .lines = lines, .names = names };
	bool ok;

	memset(file.field_of, -1, sizeof(file.field_of));
	ok = lines_read_table(lines, &reader, &file, error);
	g_hash_table_foreach(dump->states, forget_file, NULL);
	g_free(file.is_counter);
	return ok;
}
