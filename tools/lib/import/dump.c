// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tables of counts that rocprof, Omniperf and rocprofv3 write. */
#include <catalog/catalog.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <util/array.h>
#include <util/demangle.h>

#include "dump.h"
#include "passes.h"

/* Where passes were joined, the repeats of a column are numbered. */
#define ACCUMULATOR "^SQ_ACCUM_PREV_HIRES([_.](\\d+|x|y))?$"

/* The fields that are not just numbers to keep. Those from START on are kept too. */
enum role {
	DISPATCH,
	KERNEL,
	GPU,
	COUNTER_NAME,
	COUNTER_VALUE,
	REGION,
	MARKS,
	START,
	END,
	GUID,
	PROCESS,
	NR_ROLES,
};

static const char *const role_keys[NR_ROLES] = {
	"Dispatch_ID", "Kernel_Name", "GPU_ID",	 "COUNTER_NAME", "COUNTER_VALUE", "REGION",
	"MARKS",       FRAME_START,   FRAME_END, "GUID",	 "PROCESS_ID",
};

/**
 * struct part - the rows that a file has for one GPU, process and pass
 * @passes: of that GPU
 * @frame: from passes_begin_part(); for a level's file, the GPU's own
 * @rows: as from passes_index(); for a level's file, of the dispatches that are not yet joined
 * @columns: for each field of the file, its column or NULL
 * @integrals: likewise, where an accumulator is kept under its level's name
 * @next: the next pass in the same file, if only the timestamps tell them apart
 */
struct part {
	struct passes *passes;
	struct frame *frame;
	GHashTable *rows;
	struct column **columns;
	struct column **integrals;
	struct part *next;
};

/**
 * struct file - a file being read
 * @dump: its dump
 * @lines: its text
 * @names: of its fields
 * @fields: for each name, one more than its index
 * @is_count: for each, whether it is an event or a metric
 * @field_of: the field of each role, or -1
 * @nr_records: read so far
 * @parts: each struct part
 * @first_parts: the first of each GPU and process
 * @stamps: the current record's start and end, in whole nanoseconds
 * @times: the rest of them, and then all since the GPU's origin; or NaN
 * @nr_accumulators: among the fields
 * @has_stray: one of those follows no level event
 * @has_rounded: a note says that it has rounded counts
 */
struct file {
	struct dump *dump;
	struct lines *lines;
	GPtrArray *names;
	GHashTable *fields;
	bool *is_count;
	int field_of[NR_ROLES];
	size_t nr_records;
	GPtrArray *parts;
	GHashTable *first_parts;
	uint64_t stamps[2];
	double times[2];
	unsigned int nr_accumulators;
	bool has_stray;
	bool has_rounded;
};

void dump_init(struct dump *dump, struct run *run, const struct run_filter *filter)
{
	*dump = (struct dump){ .run = run, .filter = filter };
	dump->passes = g_hash_table_new_full(NULL, NULL, NULL, passes_free);
	dump->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	run->imported = true;
}

void dump_clear(struct dump *dump)
{
	g_hash_table_unref(dump->passes);
	g_hash_table_unref(dump->kernels);
}

/* Whether @name starts as a block's events do, or is a metric of any chip. */
static bool is_counter(const char *name)
{
	size_t length = strcspn(name, "_");

	if (!g_ascii_strncasecmp(name, "SQC_", 4))
		return true;
	for (const struct amdgpu_perf_chip *chip = amdgpu_perf_chips; chip->name; chip++)
		for (unsigned int i = 0; name[length] && i < chip->nr_blocks; i++)
			if (strlen(chip->blocks[i].name) == length &&
			    !g_ascii_strncasecmp(name, chip->blocks[i].name, length))
				return true;
	return catalog_is_builtin(name);
}

static enum role role_of(const char *name)
{
	g_autofree char *key = frame_key(name);
	enum role role = 0;

	if (!strcmp(key, "PID"))
		return PROCESS;
	while (role < NR_ROLES && strcmp(key, role_keys[role]))
		role++;
	return role;
}

static bool is_accumulator(const char *name)
{
	return strcasestr(name, "ACCUM_PREV") &&
	       g_regex_match_simple(ACCUMULATOR, name, G_REGEX_CASELESS, 0);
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
	struct file *file = data;

	if (record->count > FRAME_MAX_COLUMNS)
		return lines_error(file->lines, error, FRAME_LIMITS);
	file->is_count = g_new(bool, record->count);
	for (unsigned int i = 0; i < record->count; i++) {
		char *name = g_utf8_make_valid(record->fields[i], -1);
		enum role role = role_of(name);

		/* Passes that were pasted side by side repeat columns. The first one counts. */
		if (!g_hash_table_contains(file->fields, name))
			g_hash_table_insert(file->fields, name, GUINT_TO_POINTER(i + 1));
		else if (!is_accumulator(name))
			*name = '\0';
		if (role < NR_ROLES && file->field_of[role] < 0)
			file->field_of[role] = i;
		file->is_count[i] = is_counter(name);
		g_ptr_array_add(file->names, name);
		if (is_accumulator(name)) {
			file->nr_accumulators++;
			file->has_stray |= !i || !strcasestr(record->fields[i - 1], "LEVEL");
		}
	}
	if (file->has_stray && file->nr_accumulators > 1)
		dump_note(file->dump, file->lines,
			  "not every %s follows its level, so none is used", "SQ_ACCUM_PREV_HIRES");
	if ((file->field_of[COUNTER_NAME] < 0) != (file->field_of[COUNTER_VALUE] < 0) ||
	    (file->field_of[COUNTER_NAME] >= 0 && file->field_of[DISPATCH] < 0))
		return lines_error(
			file->lines, error,
			"Counter_Name, Counter_Value and Dispatch_Id must come together");
	if (file->field_of[COUNTER_NAME] >= 0)
		file->dump->level = NULL;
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

/*
 * Whether a number like 8.1097E+14 has lost its last digits. Python writes large numbers with a
 * small "e", and then leaves out only zeros.
 */
static bool is_rounded(const char *text)
{
	const char *exponent = strpbrk(text, "eE"), *point = exponent ? strchr(text, '.') : NULL;
	long decimals = point ? exponent - point - 1 : 0;

	return exponent && strtol(exponent + 1, NULL, 10) > decimals &&
	       (*exponent == 'E' || decimals < 11);
}

static bool read_count(struct file *file, const struct record *record, const char *name, char *text,
		       double *value, GError **error)
{
	if (!read_number(file, record, name, text, value, error))
		return false;
	if (*value >= 10 && !file->has_rounded && is_rounded(text)) {
		dump_note(
			file->dump, file->lines,
			"%s is '%.40s': this file's counts were rounded, as by a spreadsheet; the profiler's own file has all digits",
			name, text);
		file->has_rounded = true;
	}
	return true;
}

static bool read_id(const struct file *file, const struct record *record, enum role role,
		    unsigned int *id, GError **error)
{
	char *text = field(file, record, role);
	const char *name;
	double value;

	if (!text)
		return true;
	if (role == GPU && !g_ascii_strncasecmp(text, "Agent ", strlen("Agent "))) {
		text += strlen("Agent ");
	} else if (role == GPU && !g_ascii_strncasecmp(text, "GPU ", strlen("GPU "))) {
		text += strlen("GPU ");
		file->dump->counts_only_gpus = true;
	}
	name = file->names->pdata[file->field_of[role]];
	if (!read_number(file, record, name, text, &value, error))
		return false;
	if (!(value >= 0 && value <= G_MAXINT) || value != trunc(value) || is_rounded(text))
		return lines_error(file->lines, error, "%s is '%.40s', not a whole number", name,
				   text);
	*id = value;
	return true;
}

/* Timestamps that are the mean of several passes have a fraction. */
static bool read_times(struct file *file, const struct record *record, GError **error)
{
	struct run *run = file->dump->run;
	uint64_t whole[2] = {};
	double fraction[2] = {};
	bool valid = file->field_of[START] >= 0 && file->field_of[END] >= 0;

	for (int i = 0; i < 2; i++) {
		char *text = field(file, record, START + i), *rest;
		double value;

		if (!text)
			continue;
		whole[i] = g_ascii_strtoull(text, &rest, 10);
		if (g_ascii_isdigit(*text) && !*rest && whole[i] < UINT64_MAX)
			continue;
		if (!read_number(file, record, file->names->pdata[file->field_of[START + i]], text,
				 &value, error))
			return false;
		valid = valid && value >= 0 && value < 0x1p64 && !is_rounded(text);
		if (valid && strpbrk(text, "eE")) {
			whole[i] = value;
			fraction[i] = value - whole[i];
		} else if (*rest == '.') {
			fraction[i] = g_ascii_strtod(rest, NULL);
		}
	}
	valid = valid &&
		(whole[0] < whole[1] || (whole[0] == whole[1] && fraction[0] < fraction[1]));
	for (int i = 0; i < 2; i++) {
		file->stamps[i] = whole[i];
		file->times[i] = valid ? fraction[i] : NAN;
	}
	if (valid && !file->dump->level && (!file->dump->has_origin || whole[0] < run->origin_ns)) {
		run->origin_ns = whole[0];
		file->dump->has_origin = true;
	}
	return true;
}

/* Timestamps have more digits than a double, so the GPU's first one is subtracted as an integer. */
static void subtract_origin(struct file *file, struct passes *passes)
{
	if (!isnan(file->times[0]) && !passes->has_origin) {
		passes->gpu->origin_ns = file->stamps[0];
		passes->has_origin = true;
	}
	for (int i = 0; i < 2; i++)
		file->times[i] += (int64_t)(file->stamps[i] - passes->gpu->origin_ns);
}

/* The filter may have the name as the dump spells it, or demangled. */
static bool is_wanted(struct dump *dump, const char *kernel, unsigned int id)
{
	struct run_filter by_name = { .kernels = dump->filter->kernels };
	struct run_filter by_id = { .first = dump->filter->first, .end = dump->filter->end };

	if (by_name.kernels && !g_hash_table_contains(dump->kernels, kernel)) {
		g_autofree char *demangled = demangle_kernel(kernel);

		g_hash_table_insert(dump->kernels, g_strdup(kernel),
				    GINT_TO_POINTER(run_filter_takes(&by_name, kernel, id) ||
						    run_filter_takes(&by_name, demangled, id)));
	}
	return run_filter_takes(&by_id, kernel, id) &&
	       (!by_name.kernels || g_hash_table_lookup(dump->kernels, kernel));
}

static struct column *column_of(const struct file *file, struct frame *frame, const char *name,
				bool is_count)
{
	struct column *column = frame_column(frame, name, file->dump->level, 0);

	column->is_count = is_count;
	return column;
}

static void add_columns(const struct file *file, struct part *part)
{
	part->columns = g_new0(struct column *, file->names->len);
	part->integrals = g_new0(struct column *, file->names->len);
	for (int i = 0; i < (int)file->names->len && !frame_is_too_large(part->frame); i++) {
		const char *name = file->names->pdata[i];
		enum role role = role_of(name);

		if (*name && (role == NR_ROLES || (role >= START && file->field_of[role] == i)))
			part->columns[i] = column_of(file, part->frame, name, file->is_count[i]);
		/* It integrates the level before it, or else the one that the file is named after. */
		if (is_accumulator(name) && (!file->has_stray || file->nr_accumulators == 1)) {
			g_autofree char *named = dump_level_of(file->lines->path);
			const char *level = file->dump->level	    ?:
						    file->has_stray ? named :
								      file->names->pdata[i - 1];
			g_autofree char *integral = g_strconcat(level, FRAME_INTEGRAL, NULL);

			if (level)
				part->integrals[i] = column_of(file, part->frame, integral, true);
		}
	}
}

static struct part *add_part(struct file *file, struct passes *passes, GError **error)
{
	struct frame *frame = file->dump->level ? passes->gpu->counts : passes_begin_part(passes);
	struct part *part;

	if (!frame) {
		lines_error(file->lines, error, "more than %d passes and processes on one GPU",
			    PASSES_MAX_PARTS);
		return NULL;
	}
	part = g_new0(struct part, 1);
	part->passes = passes;
	part->frame = frame;
	part->rows = passes_index(frame, 0, frame->nr_rows);
	add_columns(file, part);
	g_ptr_array_add(file->parts, part);
	return part;
}

static void free_part(void *data)
{
	struct part *part = data;

	if (part->frame != part->passes->gpu->counts)
		frame_free(part->frame);
	g_hash_table_unref(part->rows);
	g_free(part->columns);
	g_free(part->integrals);
	g_free(part);
}

/* Whether @part has dispatch @id with another start than the current record. */
static bool is_other_pass(const struct file *file, const struct part *part, unsigned int id)
{
	size_t row = GPOINTER_TO_SIZE(g_hash_table_lookup(part->rows, GUINT_TO_POINTER(id)));
	const struct column *start = isnan(file->times[0]) ? NULL :
							     part->columns[file->field_of[START]];

	return row && start && islessgreater(column_get(start, row - 1), file->times[0]);
}

/* Only the long form, with a record for each counter, has several parts for one GPU. */
static struct part *part_of(struct file *file, const struct record *record, struct passes *passes,
			    unsigned int id, GError **error)
{
	bool is_long = file->field_of[COUNTER_NAME] >= 0;
	const char *process = field(file, record, GUID) ?: field(file, record, PROCESS);
	char key[80];
	struct part *part;

	g_snprintf(key, sizeof(key), "%u %s", passes->gpu->number, is_long ? process ?: "" : "");
	part = g_hash_table_lookup(file->first_parts, key);
	if (!part) {
		part = add_part(file, passes, error);
		g_hash_table_insert(file->first_parts, g_strdup(key), part);
	}
	while (is_long && part && is_other_pass(file, part, id))
		part = part->next = part->next ?: add_part(file, passes, error);
	return part;
}

static bool read_marks(const struct file *file, const struct record *record,
		       const struct part *part, size_t row, GError **error)
{
	struct marked_row marked = { part->frame, row, file->fields, part->columns, false };

	if (!dump_read_marks(&marked, field(file, record, MARKS) ?: ""))
		return lines_error(
			file->lines, error,
			"marks is not 'NAME: KIND: TEXT | ...', as report --csv writes it");
	if (marked.has_unknown)
		add_note(
			file->dump->run->notes,
			"%s: its marks name a column that it lacks; if that was renamed, its values have lost their marks",
			file->lines->path);
	return true;
}

/* A column that is no counter's or time's may hold anything, and just has no value then. */
static bool read_numbers(struct file *file, const struct record *record, struct part *part,
			 size_t row, GError **error)
{
	for (int i = 0; i < (int)record->count; i++) {
		struct column *column = part->columns[i];
		double value = NAN;

		if (!column)
			continue;
		if (i == file->field_of[START] || i == file->field_of[END]) {
			value = file->times[i == file->field_of[END]];
			if (isnan(value))
				column_explain(
					column,
					"%s:%u: the timestamps are rounded, missing or equal, and give no duration",
					file->lines->path, file->lines->number);
		} else if (column->is_count) {
			if (!read_count(file, record, column->name, record->fields[i], &value,
					error))
				return false;
		} else {
			const char *fault = record_number(record, record->fields[i], &value);

			if (fault) {
				column_explain(column, "%s:%u: %s is '%.40s', %s",
					       file->lines->path, file->lines->number, column->name,
					       record->fields[i], fault);
				continue;
			}
		}
		column_set(column, row, value);
		if (part->integrals[i])
			column_set(part->integrals[i], row, value);
	}
	return read_marks(file, record, part, row, error);
}

static void add_dispatch(const struct file *file, const struct record *record, struct frame *frame,
			 const char *kernel, unsigned int id)
{
	const char *region = field(file, record, REGION), *process = field(file, record, PROCESS);
	size_t row = frame_add_dispatch(frame, kernel, id);

	frame_set_label(frame, LABEL_REGION, row, region && *region ? region : NULL);
	frame_set_label(frame, LABEL_PROCESS, row, process && *process ? process : NULL);
}

static bool read_counter(struct file *file, const struct record *record, struct part *part,
			 const char *kernel, unsigned int id, GError **error)
{
	g_autofree char *name = g_utf8_make_valid(field(file, record, COUNTER_NAME), -1);
	size_t row = GPOINTER_TO_SIZE(g_hash_table_lookup(part->rows, GUINT_TO_POINTER(id)));
	struct column *column = frame_column(part->frame, name, NULL, 0);
	double value;

	if (!row) {
		add_dispatch(file, record, part->frame, kernel, id);
		row = part->frame->nr_rows;
		g_hash_table_insert(part->rows, GUINT_TO_POINTER(id), GSIZE_TO_POINTER(row));
		if (!read_numbers(file, record, part, row - 1, error))
			return false;
	}
	if (strcmp(frame_label(part->frame, LABEL_KERNEL, --row), kernel))
		return lines_error(file->lines, error,
				   "dispatch %u was of another kernel before; read each file alone",
				   id);
	if (!read_count(file, record, name, field(file, record, COUNTER_VALUE), &value, error))
		return false;
	if (!isnan(column_get(column, row)))
		return lines_error(file->lines, error, "a second %s for dispatch %u", name, id);
	column->is_count = true;
	column_set(column, row, value);
	return true;
}

/* A level's file adds columns to the dispatches of the main file, and no rows. */
static bool join_level(struct file *file, const struct record *record, struct part *part,
		       const char *kernel, unsigned int id, GError **error)
{
	const char *first;
	void *found;

	if (!g_hash_table_lookup_extended(part->rows, GUINT_TO_POINTER(id), NULL, &found))
		return true;
	if (!found)
		return lines_error(file->lines, error,
				   "dispatch %u stands twice, here or in pmc_perf.csv", id);
	g_hash_table_insert(part->rows, GUINT_TO_POINTER(id), NULL);
	first = frame_label(part->frame, LABEL_KERNEL, GPOINTER_TO_SIZE(found) - 1);
	if (!*first || !*kernel || !strcmp(first, kernel))
		return read_numbers(file, record, part, GPOINTER_TO_SIZE(found) - 1, error);

	for (unsigned int i = 0; i < record->count; i++) {
		struct column *column = part->integrals[i] ?: part->columns[i];

		if (column)
			column_explain(column,
				       "%s:%u: dispatch %u is of another kernel in pmc_perf.csv",
				       file->lines->path, file->lines->number, id);
	}
	return true;
}

/* A cut in the end timestamp would have put that before the start. */
static bool may_be_cut(const struct file *file, const struct record *record)
{
	const GString *line = file->lines->text;

	return file->lines->unended && !strchr("\" ", line->str[line->len - 1]) &&
	       (file->field_of[END] != (int)record->count - 1 || isnan(file->times[1]));
}

static bool read_row(void *data, const struct record *record, GError **error)
{
	struct file *file = data;
	struct dump *dump = file->dump;
	g_autofree char *kernel = g_utf8_make_valid(field(file, record, KERNEL) ?: "", -1);
	unsigned int id = file->nr_records++, number = 0;
	struct passes *passes;
	struct part *part;

	if (!read_id(file, record, DISPATCH, &id, error) ||
	    !read_id(file, record, GPU, &number, error))
		return false;
	passes = g_hash_table_lookup(dump->passes, GUINT_TO_POINTER(number));
	if (dump->level ? !passes : !is_wanted(dump, kernel, id)) {
		g_autoptr(GError) ignored = NULL;

		/* The run began at the same time, whichever dispatches are wanted. */
		read_times(file, record, &ignored);
		return true;
	}
	if (!passes) {
		struct run_gpu *gpu = run_gpu_of(dump->run, number);

		if (!gpu)
			return lines_error(file->lines, error, "more than %d GPUs", RUN_MAX_GPUS);
		passes = passes_new(gpu);
		g_hash_table_insert(dump->passes, GUINT_TO_POINTER(number), passes);
	}
	if (!read_times(file, record, error))
		return false;
	subtract_origin(file, passes);
	if (may_be_cut(file, record))
		dump_note(dump, file->lines,
			  "the last line has no end; if the file was cut short, '%.40s' is wrong",
			  record->fields[record->count - 1]);
	part = part_of(file, record, passes, id, error);
	if (!part)
		return false;
	if (frame_is_too_large(part->frame))
		return lines_error(file->lines, error, FRAME_LIMITS);
	if (dump->level)
		return join_level(file, record, part, kernel, id, error);
	if (file->field_of[COUNTER_NAME] >= 0)
		return read_counter(file, record, part, kernel, id, error);
	add_dispatch(file, record, part->frame, kernel, id);
	return read_numbers(file, record, part, part->frame->nr_rows - 1, error);
}

bool dump_read_counts(struct dump *dump, table_source *source, struct lines *lines, GError **error)
{
	static const struct table_reader reader = {
		is_header, read_header, read_row,
		"Index, Dispatch_ID or Kernel_Name; this is no dump, and no saved run"
	};
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_part);
	g_autoptr(GHashTable) first_parts = string_set_new();
	g_autoptr(GPtrArray) names = string_list_new();
	g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
	struct file file = {
		dump, lines, names, fields, .parts = parts, .first_parts = first_parts
	};
	bool ok;

	memset(file.field_of, -1, sizeof(file.field_of));
	ok = source(lines, &reader, &file, error);
	g_free(file.is_count);
	for_each_item(struct part, part, parts)
		if (ok && !dump->level)
			ok = passes_end_part(part->passes, part->frame, lines->path,
					     dump->run->notes, error);
	return ok;
}
