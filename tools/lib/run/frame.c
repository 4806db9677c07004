// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <math.h>
#include <string.h>

#include "frame.h"

#define CHUNK_ROWS 128

/*
 * Most counts are small, and doubles would take four times the room of their
 * text. So a chunk is as wide as its values need: 1, 2 or 4 bytes for integers,
 * or 8 for doubles. All ones, which is a NaN, means no value.
 */
struct chunk {
	size_t width;
	unsigned char bytes[];
};

/* Each list is one column, as rocprof, Omniperf 2 and rocprofv3 call it. */
static const char *const attributes[][5] = {
	{ FRAME_START, "BeginNs" },
	{ FRAME_END, "EndNs" },
	{ "Dispatch_ID", "Index" },
	{ "Kernel_Name", "KernelName" },
	{ "GPU_ID", "gpu-id", "Agent_Id" },
	{ "Grid_Size", "grd" },
	{ "Workgroup_Size", "wgr" },
	{ "LDS_Per_Workgroup", "lds", "LDS_Block_Size" },
	{ "Scratch_Per_Workitem", "scr", "Scratch_Size" },
	{ "Arch_VGPR", "vgpr", "VGPR_Count" },
	{ "Accum_VGPR", "Accum_VGPR_Count" },
	{ "SGPR", "SGPR_Count" },
	{ "Wave_Size" },
	{ "Queue_ID", "queue-id" },
	{ "Thread_ID", "tid" },
};

static const char *attribute_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(attributes); i++)
		for (const char *const *spelling = attributes[i]; *spelling; spelling++)
			if (!g_ascii_strcasecmp(name, *spelling))
				return attributes[i][0];
	return NULL;
}

bool frame_is_attribute(const char *name)
{
	return attribute_of(name);
}

char *frame_key(const char *name)
{
	const char *attribute = attribute_of(name);
	char *key;

	if (attribute)
		return g_strdup(attribute);
	key = g_ascii_strup(name, -1);
	if (g_str_has_suffix(key, "_SUM"))
		key[strlen(key) - strlen("_SUM")] = '\0';
	if (g_str_has_prefix(key, "TCC_EA0_")) {
		char *port = key + strlen("TCC_EA");

		memmove(port, port + 1, strlen(port));
	}
	return key;
}

static struct column *column_new(const struct frame *frame)
{
	struct column *column = g_new0(struct column, 1);

	column->frame = frame;
	column->summary.coverage = 1;
	column->chunks = g_ptr_array_new_with_free_func(g_free);
	return column;
}

static void column_free(void *data)
{
	struct column *column = data;

	if (!column)
		return;
	for (int i = 0; i < COLUMN_NR_MARKS; i++)
		column_free(column->marks[i]);
	column_free(column->coverages);
	g_ptr_array_unref(column->chunks);
	g_free(column->name);
	g_free(column->level);
	g_clear_pointer(&column->values, g_array_unref);
	g_free(column);
}

static double chunk_get(const struct chunk *chunk, size_t i)
{
	const void *place = chunk->bytes + i * chunk->width;
	uint32_t value;

	switch (chunk->width) {
	case sizeof(uint8_t):
		value = *(const uint8_t *)place;
		break;
	case sizeof(uint16_t):
		value = *(const uint16_t *)place;
		break;
	case sizeof(uint32_t):
		value = *(const uint32_t *)place;
		break;
	default:
		return *(const double *)place;
	}
	return value == (1ULL << 8 * chunk->width) - 1 ? NAN : (double)value;
}

static void chunk_set(struct chunk *chunk, size_t i, double value)
{
	void *place = chunk->bytes + i * chunk->width;

	if (isnan(value))
		memset(place, 0xff, chunk->width);
	else if (chunk->width == sizeof(uint8_t))
		*(uint8_t *)place = value;
	else if (chunk->width == sizeof(uint16_t))
		*(uint16_t *)place = value;
	else if (chunk->width == sizeof(uint32_t))
		*(uint32_t *)place = value;
	else
		*(double *)place = value;
}

static size_t width_of(double value)
{
	if (value < 0 || value >= UINT32_MAX || value != (uint32_t)value)
		return sizeof(double);
	return value < UINT8_MAX ? 1 : value < UINT16_MAX ? 2 : 4;
}

void column_set(struct column *column, size_t row, double value)
{
	size_t index = row / CHUNK_ROWS;
	struct chunk *chunk;
	size_t width;

	if (isnan(value))
		return;
	if (index >= column->chunks->len)
		g_ptr_array_set_size(column->chunks, index + 1);
	chunk = column->chunks->pdata[index];
	width = width_of(value);
	if (!chunk || chunk->width < width) {
		struct chunk *wider = g_malloc(sizeof(*wider) + CHUNK_ROWS * width);

		wider->width = width;
		memset(wider->bytes, 0xff, CHUNK_ROWS * width);
		for (size_t i = 0; chunk && i < CHUNK_ROWS; i++)
			chunk_set(wider, i, chunk_get(chunk, i));
		g_free(chunk);
		chunk = wider;
		column->chunks->pdata[index] = chunk;
	}
	if (isnan(chunk_get(chunk, row % CHUNK_ROWS)))
		column->nr_values++;
	chunk_set(chunk, row % CHUNK_ROWS, value);
}

double column_get(const struct column *column, size_t row)
{
	size_t index = row / CHUNK_ROWS;

	if (index >= column->chunks->len || !column->chunks->pdata[index])
		return NAN;
	return chunk_get(column->chunks->pdata[index], row % CHUNK_ROWS);
}

static void column_clear(struct column *column, size_t row)
{
	if (!column || isnan(column_get(column, row)))
		return;
	chunk_set(column->chunks->pdata[row / CHUNK_ROWS], row % CHUNK_ROWS, NAN);
	column->nr_values--;
}

static struct names *names_new(void)
{
	struct names names = { g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal) };

	return g_memdup2(&names, sizeof(names));
}

static void names_free(struct names *names)
{
	g_ptr_array_unref(names->list);
	g_hash_table_unref(names->numbers);
	g_free(names);
}

/* Gives @row of @ids the index of @text among @names, and returns the text as it is kept. */
static const char *set_name(struct column *ids, size_t row, struct names *names, const char *text)
{
	unsigned int number = GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, text));

	if (!number) {
		text = frame_string(ids->frame, text);
		number = GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, text));
	}
	if (!number) {
		g_ptr_array_add(names->list, (char *)text);
		number = names->list->len;
		g_hash_table_insert(names->numbers, (char *)text, GUINT_TO_POINTER(number));
	}
	column_set(ids, row, number - 1);
	return names->list->pdata[number - 1];
}

static const char *get_name(const struct column *ids, size_t row, const struct names *names)
{
	double index = ids ? column_get(ids, row) : NAN;

	return isnan(index) ? NULL : names->list->pdata[(size_t)index];
}

const char *const column_mark_names[] = { "reason", "missed", "doubt", "others" };

const char **value_mark(struct value *value, enum column_mark kind)
{
	const char **marks[COLUMN_NR_MARKS] = { &value->reason, &value->missed, &value->doubt,
						&value->others };

	return marks[kind];
}

void column_set_cell(struct column *column, size_t row, const struct value *value)
{
	struct value kept = *value;

	for (int i = 0; i < COLUMN_NR_MARKS; i++) {
		const char **text = value_mark(&kept, i);

		column_clear(column->marks[i], row);
		if (!*text)
			continue;
		column->marks[i] = column->marks[i] ?: column_new(column->frame);
		*text = set_name(column->marks[i], row, column->frame->marks, *text);
	}
	column_clear(column->coverages, row);
	column_clear(column, row);
	if (kept.reason) {
		column->summary.reason = column->summary.reason ?: kept.reason;
		return;
	}
	if (kept.coverage != 1) {
		column->coverages = column->coverages ?: column_new(column->frame);
		column_set(column->coverages, row, kept.coverage);
	}
	column_set(column, row, kept.number);
	value_depend_on(&column->summary, &kept);
}

struct value column_cell(const struct column *column, size_t row)
{
	struct value value = { .number = column_get(column, row), .coverage = 1 };

	for (int i = 0; i < COLUMN_NR_MARKS; i++)
		*value_mark(&value, i) = get_name(column->marks[i], row, column->frame->marks);
	if (column->coverages && !isnan(column_get(column->coverages, row)))
		value.coverage = column_get(column->coverages, row);
	return value;
}

void frame_set_label(struct frame *frame, enum label label, size_t row, const char *text)
{
	if (text)
		set_name(frame->label_ids[label], row, frame->labels[label], text);
}

const char *frame_label(const struct frame *frame, enum label label, size_t row)
{
	return get_name(frame->label_ids[label], row, frame->labels[label]);
}

size_t frame_nr_labels(const struct frame *frame, enum label label)
{
	return frame->labels[label]->list->len;
}

size_t frame_add_dispatch(struct frame *frame, const char *kernel, uint64_t id)
{
	frame_set_label(frame, LABEL_KERNEL, frame->nr_rows, kernel);
	column_set(frame->dispatch_ids, frame->nr_rows, id);
	return frame->nr_rows++;
}

static struct frame *new_frame(GStringChunk *strings, unsigned int *nr_sharers)
{
	struct frame *frame = g_new0(struct frame, 1);

	frame->columns = g_ptr_array_new_with_free_func(column_free);
	frame->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	frame->dispatch_ids = column_new(frame);
	for (int i = 0; i < NR_LABELS; i++) {
		frame->label_ids[i] = column_new(frame);
		frame->labels[i] = names_new();
	}
	frame->marks = names_new();
	frame->strings = strings;
	frame->nr_sharers = nr_sharers;
	++*nr_sharers;
	return frame;
}

struct frame *frame_new(void)
{
	return new_frame(g_string_chunk_new(4096), g_new0(unsigned int, 1));
}

struct frame *frame_new_from(const struct frame *from)
{
	struct frame *frame = new_frame(from->strings, from->nr_sharers);

	frame->sums_dispatches = frame_has_dispatches(from);
	return frame;
}

void frame_free(struct frame *frame)
{
	g_ptr_array_unref(frame->columns);
	g_hash_table_unref(frame->by_key);
	column_free(frame->dispatch_ids);
	for (int i = 0; i < NR_LABELS; i++) {
		column_free(frame->label_ids[i]);
		names_free(frame->labels[i]);
	}
	names_free(frame->marks);
	if (!--*frame->nr_sharers) {
		g_string_chunk_free(frame->strings);
		g_free(frame->nr_sharers);
	}
	g_free(frame);
}

void frame_replace(struct frame **place, struct frame *frame)
{
	frame_free(*place);
	*place = frame;
}

bool frame_is_too_large(const struct frame *frame)
{
	return frame->columns->len > FRAME_MAX_COLUMNS || frame->most_twins > FRAME_MAX_TWINS ||
	       (uint64_t)frame->columns->len * frame->nr_rows > FRAME_MAX_CELLS;
}

bool frame_has_dispatches(const struct frame *frame)
{
	return frame->labels[LABEL_KERNEL]->list->len;
}

const char *frame_printf(const struct frame *frame, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	return frame_string(frame, text);
}

struct column *frame_column(struct frame *frame, const char *name, const char *level, int group)
{
	g_autofree char *key = frame_key(name);
	struct column *column = g_hash_table_lookup(frame->by_key, key);
	struct column *last = NULL;
	unsigned int twins = 1;

	for (; column; last = column, column = column->twin, twins++)
		if (column->group == group && !strcmp(column->name, name) &&
		    !g_strcmp0(column->level, level))
			return column;

	frame->most_twins = MAX(frame->most_twins, twins);
	column = column_new(frame);
	column->name = g_strdup(name);
	column->level = g_strdup(level);
	column->group = group;
	g_ptr_array_add(frame->columns, column);
	if (last)
		last->twin = column;
	else
		g_hash_table_insert(frame->by_key, g_steal_pointer(&key), column);
	return column;
}

static bool is_camel_case(const char *name)
{
	for (; *name; name++)
		if (g_ascii_islower(name[0]) && g_ascii_isupper(name[1]))
			return true;
	return false;
}

const struct column *frame_find(const struct frame *frame, const char *name, const char *level,
				const struct column *after)
{
	g_autofree char *key = frame_key(name);
	const struct column *column = after ? after->twin : g_hash_table_lookup(frame->by_key, key);

	for (; column; column = column->twin) {
		/* LDSBankConflict and LdsBankConflict are different metrics. */
		if (is_camel_case(name) && is_camel_case(column->name) &&
		    strcmp(name, column->name) && !frame_is_attribute(name))
			continue;
		if (!g_strcmp0(column->level, level) || g_str_has_suffix(key, FRAME_INTEGRAL))
			return column;
	}
	return NULL;
}

struct value frame_add_value(struct frame *frame, const char *name, int group, struct value value)
{
	struct column *column = frame_column(frame, name, NULL, group);
	size_t row = frame->nr_rows - 1;

	if (column->values && column->values->len > row)
		return *column_value(column, row);
	for (int i = 0; i < COLUMN_NR_MARKS; i++)
		*value_mark(&value, i) = frame_string(frame, *value_mark(&value, i));
	column_set_cell(column, row, &value);
	if (frame->keeps_values) {
		column->values = column->values ?: g_array_new(false, true, sizeof(value));
		g_array_insert_val(column->values, row, value);
	}
	return value;
}

static void add_time(struct frame *frame, const char *name, int group, double ns)
{
	frame_add_value(frame, name, group, (struct value){ .number = ns, .coverage = 1 });
}

void frame_add_period(struct frame *frame, uint64_t start_ns, uint64_t end_ns)
{
	frame->nr_rows++;
	add_time(frame, FRAME_START, FRAME_NO_GROUP, start_ns);
	add_time(frame, FRAME_END, FRAME_NO_GROUP, end_ns);
}

void frame_add_duration(struct frame *frame, int group, uint64_t ns)
{
	add_time(frame, FRAME_END, group, frame_time(frame, FRAME_START, frame->nr_rows - 1) + ns);
}

void frame_append(struct frame *frame, const struct frame *from)
{
	frame->keeps_values = true;
	frame->nr_rows++;
	for_each_item(const struct column, column, from->columns)
		frame_add_value(frame, column->name, column->group, *column_value(column, 0));
}

double frame_time(const struct frame *frame, const char *name, size_t row)
{
	const struct column *column = frame_find(frame, name, NULL, NULL);

	return column ? column_get(column, row) : NAN;
}
