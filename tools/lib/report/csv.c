// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A report as one wide table, laid out like rocprof's results.csv. */
#include <math.h>
#include <string.h>
#include <util/demangle.h>

#include "sheet.h"

/* rocprof's columns between the process and the counters. */
static const char *const launch_columns[] = {
	"tid",	      "grd",  "wgr",	   "lds", "scr", "arch_vgpr",
	"accum_vgpr", "sgpr", "wave_size", "sig", "obj",
};

/* What a column of the table shows for one GPU or group: @each row's cell, or one @value. */
struct source {
	const struct column *each;
	const struct value *value;
	const char *const *words;
	const struct sheet *sheet;
};

/* One GPU or group, whose sheets begin with @first, if it has any. @sources follow the headings. */
struct block {
	const struct run_gpu *gpu;
	const struct sheet *first;
	GArray *sources;
};

/**
 * struct table - the table being written
 * @headings: of its counters and metrics
 * @places: for each, one more than its index
 * @blocks: each struct block
 * @has_regions: a dispatch has one
 * @kernels: the demangled name of each kernel label met so far
 * @fields: each struct field of the current line
 * @texts: holds their strings
 * @output: where it goes
 */
struct table {
	GPtrArray *headings;
	GHashTable *places;
	GArray *blocks;
	bool has_regions;
	GHashTable *kernels;
	GArray *fields;
	GStringChunk *texts;
	struct output output;
};

static unsigned int nr_value_columns(const struct sheet *sheet)
{
	unsigned int count = 0;

	for_each_element(const struct panel_column, column, sheet->columns)
		count += column->kind != PANEL_TEXT;
	return count;
}

/* One word, so that the column of marks can name it. A dump calls a level's integral X_ACCUM. */
static char *heading_of(const struct sheet *sheet, const struct sheet_row *row,
			const struct panel_column *column)
{
	const struct catalog *catalog = sheet->gpu->catalog;
	GString *heading = g_string_new(row->name);
	struct catalog_match match;

	if (nr_value_columns(sheet) > 1)
		g_string_append_printf(heading, "_%s", column->label);
	if (sheet->has_names && catalog && catalog_lookup(catalog, heading->str, &match, NULL) &&
	    match.entry->kind == CATALOG_LEVEL && !match.accumulated && match.instance < 0)
		g_string_printf(heading, "%s" FRAME_INTEGRAL, match.entry->name);
	if (!heading->len || strchr("=+-@", *heading->str))
		g_string_prepend_c(heading, '_');
	return g_strdelimit(g_string_free(heading, false), " \t\r\n:|", '_');
}

static struct source *source_of(struct table *table, struct block *block, const char *heading)
{
	if (!g_hash_table_contains(table->places, heading)) {
		g_ptr_array_add(table->headings, g_strdup(heading));
		g_hash_table_insert(table->places, table->headings->pdata[table->headings->len - 1],
				    GUINT_TO_POINTER(table->headings->len));
	}
	g_array_set_size(block->sources, table->headings->len);
	return &g_array_index(block->sources, struct source,
			      GPOINTER_TO_UINT(g_hash_table_lookup(table->places, heading)) - 1);
}

static struct block *add_block(struct table *table, const struct run_gpu *gpu)
{
	struct block block = { gpu, NULL, g_array_new(false, true, sizeof(struct source)) };

	g_array_append_val(table->blocks, block);
	table->has_regions |= gpu->counts->labels[LABEL_REGION]->list->len;
	return &g_array_index(table->blocks, struct block, table->blocks->len - 1);
}

/* A name of the catalog is given once. Other rows whose label is taken get their table's number. */
static void add_source(struct table *table, struct block *block, const struct sheet *sheet,
		       const struct sheet_row *row, unsigned int i)
{
	g_autofree char *heading = heading_of(sheet, row, sheet_column(sheet, i));

	for (;;) {
		struct source *source = frame_is_attribute(heading) ?
						NULL :
						source_of(table, block, heading);
		g_autofree char *taken = g_steal_pointer(&heading);

		if (source && !source->sheet) {
			*source = (struct source){ i < row->each->len ? row->each->pdata[i] : NULL,
						   sheet_cell(row, i), row->words, sheet };
			return;
		}
		if (source && source->sheet->has_names && sheet->has_names)
			return;
		heading = g_strdup_printf("%s_%u", taken, sheet->id);
	}
}

static void add_sheet(struct table *table, struct block *block, const struct sheet *sheet)
{
	block->first = block->first ?: sheet;
	for_each_item(const struct sheet_row, row, sheet->rows)
		for (unsigned int i = 0; i < row->cells->len; i++)
			if (sheet_column(sheet, i)->kind != PANEL_TEXT &&
			    sheet_cell(row, i)->reason != sheet_empty)
				add_source(table, block, sheet, row, i);
}

static void add_field(struct table *table, const char *key, const char *text, unsigned int flags)
{
	struct field field = { key, text ? g_string_chunk_insert(table->texts, text) : NULL,
			       flags };

	g_array_append_val(table->fields, field);
}

static void add_number(struct table *table, const char *key, double number)
{
	add_field(table, key, isfinite(number) ? exact_text(number) : NULL, FIELD_BARE);
}

/* The names of the cells of a line that have one mark, such as "doubt: why". */
struct mark {
	char *text;
	GString *names;
};

static void add_mark(GArray *marks, const char *heading, const char *kind, const char *text)
{
	struct mark new = {};

	if (!text)
		return;
	new.text = g_strdelimit(g_strconcat(kind, ": ", text, NULL), "|\r\n", ' ');
	for_each_element(struct mark, mark, marks) {
		if (!strcmp(mark->text, new.text)) {
			g_string_append_printf(mark->names, " %s", heading);
			g_free(new.text);
			return;
		}
	}
	new.names = g_string_new(heading);
	g_array_append_val(marks, new);
}

static void add_values(struct table *table, const struct block *block, size_t row, GArray *marks)
{
	for (unsigned int i = 0; i < table->headings->len; i++) {
		const struct source *source = &g_array_index(block->sources, struct source, i);
		const char *heading = table->headings->pdata[i];
		struct value cell = { .number = NAN, .coverage = 1 };

		if (source->each)
			cell = column_cell(source->each, row);
		else if (source->value)
			cell = *source->value;
		if (source->each && source->words && !isnan(cell.number))
			cell.text = source->words[cell.number != 0];
		if (cell.text)
			add_field(table, heading, cell.text, 0);
		else
			add_number(table, heading, cell.reason ? NAN : cell.number);
		for (int kind = 0; kind < COLUMN_NR_MARKS; kind++)
			add_mark(marks, heading, column_mark_names[kind], *value_mark(&cell, kind));
		if (!cell.reason && cell.coverage < 1)
			add_mark(marks, heading, "coverage", exact_text(cell.coverage));
	}
}

/* The last column is "NAME...: KIND: TEXT | ..."; import/marks.c reads it. */
static void end_line(struct table *table, const GArray *marks)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for_each_element(struct mark, mark, marks) {
		g_string_append_printf(text, "%s%s: %s", text->len ? " | " : "", mark->names->str,
				       mark->text);
		g_string_free(mark->names, true);
		g_free(mark->text);
	}
	add_field(table, "marks", text->str, 0);
	fields_print((struct field *)table->fields->data, &table->output);
	g_array_set_size(table->fields, 0);
	g_string_chunk_clear(table->texts);
}

static void add_attribute(struct table *table, const char *key, const struct frame *frame,
			  size_t row)
{
	const struct column *column = frame_find(frame, key, NULL, NULL);

	add_number(table, key, column ? column_get(column, row) : NAN);
}

/* A double cannot hold all the digits of a dump's timestamps. */
static void add_time(struct table *table, const char *key, const struct run_gpu *gpu, size_t row)
{
	double ns = frame_time(gpu->counts, key, row);

	add_field(table, key, fabs(ns) < 0x1p63 ? count_text(gpu->origin_ns + llround(ns)) : NULL,
		  FIELD_BARE);
}

static const char *kernel_of(struct table *table, const struct frame *frame, size_t row)
{
	char *label = (char *)frame_label(frame, LABEL_KERNEL, row);

	if (!g_hash_table_contains(table->kernels, label))
		g_hash_table_insert(table->kernels, label, demangle_kernel(label));
	return g_hash_table_lookup(table->kernels, label);
}

static void print_dispatch(struct table *table, const struct block *block, size_t row)
{
	g_autoptr(GArray) marks = g_array_new(false, false, sizeof(struct mark));
	const struct run_gpu *gpu = block->gpu;
	const struct frame *frame = gpu->counts;
	const char *process = frame_label(frame, LABEL_PROCESS, row);

	add_number(table, "Index", column_get(frame->dispatch_ids, row));
	add_field(table, "KernelName", kernel_of(table, frame, row), 0);
	add_number(table, "gpu-id", gpu->number);
	add_attribute(table, "queue-id", frame, row);
	add_attribute(table, "queue-index", frame, row);
	add_number(table, "pid", sheet_pid_of(process));
	for (size_t i = 0; i < ARRAY_SIZE(launch_columns); i++)
		add_attribute(table, launch_columns[i], frame, row);
	add_values(table, block, row, marks);
	add_attribute(table, "DispatchNs", frame, row);
	add_time(table, "BeginNs", gpu, row);
	add_time(table, "EndNs", gpu, row);
	add_attribute(table, "CompleteNs", frame, row);
	if (table->has_regions)
		add_field(table, "region", frame_label(frame, LABEL_REGION, row), 0);
	end_line(table, marks);
}

/* Takes the GPUs' rows in turn, by their ids. */
static void print_dispatches(struct table *table)
{
	const struct block *blocks = (struct block *)table->blocks->data;
	g_autofree size_t *rows = g_new0(size_t, table->blocks->len);

	for (;;) {
		double least = INFINITY;
		int next = -1;

		for (unsigned int i = 0; i < table->blocks->len; i++) {
			double id = column_get(blocks[i].gpu->counts->dispatch_ids, rows[i]);

			if (id < least) {
				least = id;
				next = i;
			}
		}
		if (next < 0)
			return;
		print_dispatch(table, &blocks[next], rows[next]++);
	}
}

/* The line of a group, or of a whole GPU. */
static void print_block(struct table *table, const struct block *block, unsigned int index)
{
	g_autoptr(GArray) marks = g_array_new(false, false, sizeof(struct mark));
	const struct sheet *sheet = block->first;

	add_number(table, "Index", index);
	if (sheet && sheet->by != BY_NOTHING)
		add_field(table, sheet->by == LABEL_KERNEL ? "KernelName" : label_names[sheet->by],
			  sheet->group, 0);
	add_number(table, "gpu-id", block->gpu->number);
	add_values(table, block, 0, marks);
	if (!sheet || !sheet->group) {
		add_time(table, "BeginNs", block->gpu, 0);
		add_time(table, "EndNs", block->gpu, 0);
	}
	end_line(table, marks);
}

void report_print_csv(const struct report *report, FILE *out)
{
	g_autoptr(GHashTable) kernels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));
	g_autoptr(GArray) fields = g_array_new(true, false, sizeof(struct field));
	g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
	g_autoptr(GPtrArray) headings = string_list_new();
	struct table table = { headings, places, blocks, false,
			       kernels,	 fields, texts,	 { .file = out, .format = FORMAT_CSV } };
	bool are_groups = false;

	for_each_item(const struct sheet, sheet, report->sheets)
		are_groups |= sheet->is_first;
	for_each_item(const struct run_gpu, gpu, report->run->gpus) {
		struct block *block = are_groups ? NULL : add_block(&table, gpu);

		for_each_item(const struct sheet, sheet, report->sheets) {
			if (sheet->gpu != gpu)
				continue;
			if (sheet->is_first || !block)
				block = add_block(&table, gpu);
			add_sheet(&table, block, sheet);
		}
	}
	for_each_element(struct block, block, blocks)
		g_array_set_size(block->sources, headings->len);
	if (run_has_dispatches(report->run) && !are_groups)
		print_dispatches(&table);
	else
		for (unsigned int i = 0; i < blocks->len; i++)
			print_block(&table, &g_array_index(blocks, struct block, i), i);
	for_each_element(struct block, block, blocks)
		g_array_unref(block->sources);
}
