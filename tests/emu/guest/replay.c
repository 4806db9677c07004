// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Turns the first dispatch of a rocprof dump into a load. */
#include <csv.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "target.h"

#define MAX_COLUMNS	16384
#define MAX_NAME	64
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct dump {
	struct load_program *program;
	enum chip_id chip;
	char path[4096];
	/* The event that the file's accumulator integrates, or NULL in pmc_perf.csv. */
	const char *level;
	char *header[MAX_COLUMNS];
	unsigned int nr_columns;
	unsigned int column;
	unsigned int row;
};

/* What is TCC_EA_X in one chip's list or dump is TCC_EA0_X in another's. */
static int find_event(enum chip_id chip, const char *name)
{
	int event = event_by_name(chip, name);
	char other[MAX_NAME + 1] = "";

	if (!strncmp(name, "TCC_EA_", 7))
		snprintf(other, sizeof(other), "TCC_EA0%s", name + 6);
	else if (!strncmp(name, "TCC_EA0_", 8))
		snprintf(other, sizeof(other), "TCC_EA%s", name + 7);
	return event != NO_EVENT ? event : event_by_name(chip, other);
}

/* Returns false if a column is not X, X_sum or X[i] for an event X of the chip. */
static bool decode_column(const struct dump *dump, const char *column, struct load_item *item)
{
	char name[MAX_NAME];
	size_t length = strcspn(column, "[");
	int event;

	item->instance = column[length] ? atoi(column + length + 1) : LOAD_SHARED;
	if (length > 4 && !strcmp(column + length - 4, "_sum"))
		length -= 4;
	snprintf(name, sizeof(name), "%.*s", (int)length, column);

	if (dump->level && !strcmp(name, "SQ_ACCUM_PREV_HIRES"))
		snprintf(name, sizeof(name), "%s", dump->level);
	else if (dump->level || event_is_level(name) || !strncmp(name, "SQ_ACCUM_PREV", 13))
		return false;
	event = find_event(dump->chip, name);
	item->block = block_of_event(name);
	item->event = event;
	return event != NO_EVENT;
}

static bool same_event(const struct load_item *a, const struct load_item *b)
{
	return a->block == b->block && a->event == b->event;
}

static void add_value(struct dump *dump, const char *column, const char *text)
{
	struct load_program *program = dump->program;
	struct load_item item;
	long double count;
	char *end;

	if (!*text || !decode_column(dump, column, &item))
		return;
	count = strtold(text, &end);
	if (*end || !(count >= 0 && count <= UINT64_MAX))
		errx(1, "%s:2: %s is '%s', which is not a count", dump->path, column, text);
	item.count = count;
	/* An event may have two names. */
	for (unsigned int i = 0; i < program->nr_items; i++)
		if (program->items[i].instance == item.instance &&
		    same_event(&program->items[i], &item))
			return;
	if (program->nr_items == LOAD_MAX_ITEMS)
		errx(1, "%s: more than %d counts", dump->path, LOAD_MAX_ITEMS);
	program->items[program->nr_items++] = item;
}

static void end_field(void *text, size_t length, void *data)
{
	struct dump *dump = data;

	if (!dump->row) {
		if (dump->nr_columns == MAX_COLUMNS)
			errx(1, "%s:1: more than %d columns", dump->path, MAX_COLUMNS);
		dump->header[dump->nr_columns] = strndup(text, length);
		if (!dump->header[dump->nr_columns++])
			err(1, "%s", dump->path);
	} else if (dump->row == 1 && dump->column++ < dump->nr_columns) {
		add_value(dump, dump->header[dump->column - 1], text);
	}
}

static void end_row(int terminator __attribute__((unused)), void *data)
{
	struct dump *dump = data;

	if (dump->row++ == 1 && dump->column != dump->nr_columns)
		errx(1, "%s:2: %u fields under %u headings", dump->path, dump->column,
		     dump->nr_columns);
}

static void read_file(struct dump *dump)
{
	FILE *file = fopen(dump->path, "r");
	struct csv_parser parser;
	char buffer[4096];
	size_t size;

	if (!file || csv_init(&parser, CSV_APPEND_NULL))
		err(1, "%s", dump->path);
	dump->row = 0;
	dump->column = 0;
	if (fread(buffer, 1, 3, file) != 3 || memcmp(buffer, BYTE_ORDER_MARK, 3))
		rewind(file);
	while (dump->row < 2 && (size = fread(buffer, 1, sizeof(buffer), file)))
		if (csv_parse(&parser, buffer, size, end_field, end_row, dump) != size)
			errx(1, "%s: %s", dump->path, csv_strerror(csv_error(&parser)));
	csv_fini(&parser, end_field, end_row, dump);
	if (dump->row < 2)
		errx(1, "%s: there is no dispatch", dump->path);
	while (dump->nr_columns)
		free(dump->header[--dump->nr_columns]);
	csv_free(&parser);
	fclose(file);
}

/*
 * X_sum and X[i] come from different runs, and differ a little. The sum wins:
 * the last instances make up the difference, and the others keep their counts.
 */
static void reconcile(struct load_program *program, struct load_item *sum)
{
	struct load_item *last = NULL;

	for (struct load_item *item = program->items; item < program->items + program->nr_items;
	     item++) {
		if (item->instance < 0 || !same_event(item, sum))
			continue;
		item->count = MIN(item->count, sum->count);
		sum->count -= item->count;
		last = item;
	}
	if (last) {
		last->count += sum->count;
		sum->count = 0;
	}
}

void load_add_replay(struct load_program *program, enum chip_id chip, const char *directory)
{
	static struct dump dump;

	dump.program = program;
	dump.chip = chip;
	dump.level = NULL;
	snprintf(dump.path, sizeof(dump.path), "%s/pmc_perf.csv", directory);
	read_file(&dump);
	if (!program->nr_items)
		errx(1, "%s: no column is an event of %s", dump.path, counter_chips[chip].name);
	for (unsigned int i = 0; i < program->nr_items; i++)
		if (program->items[i].instance == LOAD_SHARED)
			reconcile(program, &program->items[i]);

	for (unsigned int i = 0; i < nr_named_events; i++) {
		dump.level = named_events[i].name;
		if (!event_is_level(dump.level))
			continue;
		snprintf(dump.path, sizeof(dump.path), "%s/%s.csv", directory, dump.level);
		if (!access(dump.path, F_OK))
			read_file(&dump);
	}
}
