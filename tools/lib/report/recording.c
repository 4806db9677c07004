// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Decides which values of a dispatch go to which file, and under what name. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <run/saved-rows.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "recording-files.h"
#include "recording.h"

/* The bits of a row: that it was written, and then one for each struct name and struct place. */
#define ROW_BIT 0

/**
 * struct name - an event or metric of one GPU
 * @bit: a row has it in the CSV file and perf.data
 * @event: its index in perf.data, or -1 for a metric
 * @labels: what the CSV file calls it, quoted
 * @places: a struct place for each group that has it
 */
struct name {
	unsigned int bit;
	int event;
	GPtrArray *labels;
	GArray *places;
};

/* @bit says that a row has a value in this @column of run.jsonl. */
struct place {
	int group;
	unsigned int column;
	unsigned int bit;
};

/**
 * struct recording - the open folder
 * @folder: its path
 * @names: for each GPU's number, the struct name of each name
 * @columns: as saved_rows_open() takes them
 * @events: the names of all GPUs' events
 * @rows: run.jsonl
 * @csv: counter_collection.csv
 * @perf: perf.data
 * @bits_fd: a file with the bits of each row. A repeat must know what its row has already, and
 *	in memory that would grow with the rows.
 * @bits: those of the current row
 * @bits_size: their bytes
 * @has_failed: a row could not be written
 */
struct recording {
	char *folder;
	GHashTable *names[RUN_MAX_GPUS];
	GPtrArray *columns;
	GPtrArray *events;
	struct saved_rows *rows;
	struct counter_csv *csv;
	struct perf_data *perf;
	int bits_fd;
	unsigned char *bits;
	size_t bits_size;
	bool has_failed;
};

static void free_name(void *data)
{
	struct name *name = data;

	g_ptr_array_unref(name->labels);
	g_array_unref(name->places);
	g_free(name);
}

static struct name *add_name(GHashTable *names, const char *text, unsigned int *nr_bits)
{
	struct name *name = g_new(struct name, 1);

	*name = (struct name){ (*nr_bits)++, -1, string_list_new(),
			       g_array_new(false, false, sizeof(struct place)) };
	g_hash_table_insert(names, (char *)text, name);
	return name;
}

/* TCC_HIT_max is a metric too, but one whose only count has the same name. */
static bool is_computed(const struct item *item)
{
	g_autoptr(GArray) counters = item->formula && !item->of ?
					     run_counters(item->gpu, item->formula, NULL) :
					     NULL;

	if (!counters)
		return false;
	for_each_element(const struct formula_counter, counter, counters) {
		g_autofree char *name = counter_name(counter);

		if (!strcmp(name, item->name))
			return false;
	}
	return true;
}

/*
 * A script looks for the name that it asked for, such as TCC_HIT_sum. And in AMD's files the
 * integral of a level event has a name of its own.
 */
static void add_labels(const struct run_gpu *gpu, struct name *name, const char *event)
{
	g_autofree char *key = frame_key(event),
			*integral = g_strconcat(event, FRAME_INTEGRAL, NULL);
	struct catalog_match match;

	if (gpu->catalog && catalog_lookup(gpu->catalog, event, &match, NULL) &&
	    match.entry->kind == CATALOG_LEVEL) {
		g_ptr_array_add(name->labels, counter_csv_quote(integral));
		return;
	}
	for_each_item(const struct item, item, gpu->items) {
		g_autofree char *asked = item->formula ? NULL : frame_key(item->name);

		if (!g_strcmp0(asked, key))
			g_ptr_array_add(name->labels, counter_csv_quote(item->name));
	}
	if (!name->labels->len)
		g_ptr_array_add(name->labels, counter_csv_quote(event));
}

static unsigned int event_index(GPtrArray *events, char *name)
{
	unsigned int index = events->len;

	if (!g_ptr_array_find_with_equal_func(events, name, g_str_equal, &index))
		g_ptr_array_add(events, name);
	return index;
}

static void add_gpu(struct recording *recording, const struct run_gpu *gpu)
{
	GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_name);
	GPtrArray *columns = g_ptr_array_new();
	unsigned int nr_bits = ROW_BIT + 1;

	for_each_item(const struct item, item, gpu->items)
		if (is_computed(item))
			g_ptr_array_add(add_name(names, item->name, &nr_bits)->labels,
					counter_csv_quote(item->name));
	for_each_item(struct column, column, gpu->counts->columns) {
		struct name *name = g_hash_table_lookup(names, column->name);
		struct place place = { .group = column->group, .column = columns->len };

		if (frame_is_attribute(column->name) || (name && name->event < 0))
			continue;
		if (!name) {
			name = add_name(names, column->name, &nr_bits);
			name->event = event_index(recording->events, column->name);
			add_labels(gpu, name, column->name);
		}
		place.bit = nr_bits++;
		g_array_append_val(name->places, place);
		g_ptr_array_add(columns, column);
	}
	recording->names[gpu->number] = names;
	recording->bits_size = MAX(recording->bits_size, howmany(nr_bits, NBBY));
	g_ptr_array_add(recording->columns, columns);
}

static bool folder_error(const struct recording *recording, GError **error)
{
	return text_error(error, recording->folder, 0, "%s", g_strerror(errno));
}

static bool open_bits(struct recording *recording, GError **error)
{
	g_autofree char *path = g_build_filename(recording->folder, ".rows-XXXXXX", NULL);

	recording->bits = g_malloc(recording->bits_size);
	recording->bits_fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
	return (recording->bits_fd >= 0 && !unlink(path)) || folder_error(recording, error);
}

struct recording *recording_open(const char *folder, const struct run *run, GError **error)
{
	struct recording *recording = g_new0(struct recording, 1);

	recording->folder = g_strdup(folder);
	recording->columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	recording->events = g_ptr_array_new();
	for_each_item(const struct run_gpu, gpu, run->gpus)
		add_gpu(recording, gpu);
	if (open_bits(recording, error))
		recording->rows = saved_rows_open(folder, run, recording->columns, error);
	if (recording->rows)
		recording->csv = counter_csv_open(folder, run, error);
	if (recording->csv)
		recording->perf = perf_data_open(folder, recording->events, error);
	if (recording->perf)
		return recording;
	recording->has_failed = true;
	recording_close(recording, NULL);
	return NULL;
}

static const struct place *place_of(const struct name *name, int group)
{
	for_each_element(const struct place, place, name->places)
		if (place->group == group)
			return place;
	return NULL;
}

static bool check_names(GHashTable *names, const struct dispatch *dispatch, GError **error)
{
	for (unsigned int i = 0; i < dispatch->nr_counts; i++) {
		const struct dispatch_count *count = &dispatch->counts[i];
		const struct name *name = g_hash_table_lookup(names, count->name);

		if (!count->is_metric && !(name && place_of(name, count->group)))
			return set_error(error, "GPU %u was not set up to record %s in group %d",
					 dispatch->gpu->number, count->name, count->group);
	}
	return true;
}

static void add_count(struct recording *recording, const struct dispatch *dispatch,
		      const struct name *name, const struct dispatch_count *count)
{
	const struct place *place = count->is_metric ? NULL : place_of(name, count->group);

	if (place && isclr(recording->bits, place->bit)) {
		saved_rows_add(recording->rows, place->column, count);
		if (!count->reason)
			setbit(recording->bits, place->bit);
	}
	/* An accumulator's formula has no name here, since several levels would share it. */
	if (!name || isset(recording->bits, name->bit) ||
	    !dispatch_count_is_sure(dispatch, count) ||
	    (count->is_metric && (name->event >= 0 || !isfinite(count->number))))
		return;
	setbit(recording->bits, name->bit);
	for_each_item(const char, label, name->labels)
		counter_csv_add(recording->csv, dispatch, label, count);
	if (place)
		perf_data_add(recording->perf, dispatch, name->event, count->count);
}

static bool add_row(struct recording *recording, const struct dispatch *dispatch, GError **error)
{
	GHashTable *names = recording->names[dispatch->gpu->number];
	off_t offset = dispatch->serial * recording->bits_size;
	ssize_t size = recording->bits_size;

	memset(recording->bits, 0, size);
	if (dispatch->is_repeat && pread(recording->bits_fd, recording->bits, size, offset) < 0)
		return folder_error(recording, error);
	if (dispatch->is_repeat && isclr(recording->bits, ROW_BIT))
		return set_error(error, "dispatch %" PRIu64 " is repeated, but was never recorded",
				 dispatch->serial);
	if (!check_names(names, dispatch, error) ||
	    !perf_data_begin(recording->perf, dispatch, error))
		return false;

	setbit(recording->bits, ROW_BIT);
	saved_rows_begin(recording->rows, dispatch);
	for (unsigned int i = 0; i < dispatch->nr_counts; i++)
		add_count(recording, dispatch, g_hash_table_lookup(names, dispatch->counts[i].name),
			  &dispatch->counts[i]);
	if (!saved_rows_end(recording->rows, error) || !counter_csv_flush(recording->csv, error) ||
	    !perf_data_flush(recording->perf, error))
		return false;
	/* A short write sets no errno. */
	errno = ENOSPC;
	return pwrite(recording->bits_fd, recording->bits, size, offset) == size ||
	       folder_error(recording, error);
}

bool recording_add(struct recording *recording, const struct dispatch *dispatch, GError **error)
{
	if (recording->has_failed)
		return text_error(error, recording->folder, 0,
				  "an earlier row could not be written");
	recording->has_failed = !add_row(recording, dispatch, error);
	return !recording->has_failed;
}

void recording_add_unattributed(struct recording *recording, const struct run_gpu *gpu,
				const char *name, struct value value)
{
	if (!recording->has_failed)
		saved_rows_add_unattributed(recording->rows, gpu, name, &value);
}

bool recording_close(struct recording *recording, GError **error)
{
	bool ok = !recording->rows ||
		  saved_rows_close(recording->rows, !recording->has_failed, error);

	ok &= counter_csv_close(recording->csv, error);
	ok &= perf_data_close(recording->perf, error);
	if (recording->bits_fd >= 0)
		close(recording->bits_fd);
	for (unsigned int i = 0; i < RUN_MAX_GPUS; i++)
		g_clear_pointer(&recording->names[i], g_hash_table_unref);
	g_ptr_array_unref(recording->columns);
	g_ptr_array_unref(recording->events);
	g_free(recording->bits);
	g_free(recording->folder);
	g_free(recording);
	return ok;
}
