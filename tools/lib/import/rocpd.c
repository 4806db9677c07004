// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * rocpd, the SQLite database that rocprofv3 writes since ROCm 7. Its views are read as tables
 * with the columns of rocprofv3's CSV files.
 *
 * A view is a program that the file brings along. So it runs with limits on time and memory,
 * and cannot write to the file.
 */
#include <math.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>
#include <util/array.h>

#include "dump.h"

#define MAX_FILE_GIB	16
#define MAX_MEMORY_MIB	128
/* Of CPU time. With kernel names of 3 KB, which the views sort, a file takes 0.5 s a MiB. */
#define BASE_SECONDS	2
#define SECONDS_PER_MIB 4
/* SQLite's instructions between two looks at the clock. */
#define CHECK_STEPS	1000

#define AGENT(key) "json_extract(extdata, '$." key "') AS " key

/* What to select from each view. A column that the view lacks is left out. */
static const char *const counter_columns[] = {
	"dispatch_id",
	"agent_abs_index AS Agent_Id",
	"guid",
	"pid AS Process_Id",
	"kernel_name",
	"kernel_region AS Region",
	"tid AS Thread_Id",
	"queue_id",
	"counter_name",
	"value AS Counter_Value",
	"start AS Start_Timestamp",
	"[end] AS End_Timestamp",
	"grid_size",
	"workgroup_size",
	"lds_block_size",
	"scratch_size",
	"vgpr_count",
	"accum_vgpr_count",
	"sgpr_count",
	NULL,
};

static const char *const kernel_columns[] = {
	"dispatch_id",
	"agent_abs_index AS Agent_Id",
	"pid AS Process_Id",
	"name AS Kernel_Name",
	"region",
	"tid AS Thread_Id",
	"queue_id",
	"start AS Start_Timestamp",
	"[end] AS End_Timestamp",
	"grid_x * grid_y * grid_z AS Grid_Size",
	"workgroup_x * workgroup_y * workgroup_z AS Workgroup_Size",
	"lds_size AS LDS_Block_Size",
	"scratch_size",
	"vgpr_count",
	"accum_vgpr_count",
	"sgpr_count",
	NULL,
};

static const char *const agent_columns[] = {
	"absolute_index AS Node_Id",
	"name",
	"product_name",
	AGENT("cu_count"),
	AGENT("num_shader_banks"),
	AGENT("num_xcc"),
	AGENT("simd_per_cu"),
	AGENT("max_waves_per_cu"),
	AGENT("wave_front_size"),
	AGENT("max_engine_clk_fcompute"),
	NULL,
};

/* One call of these can take the square of a text's length, and cannot be interrupted. */
static const char *const slow_functions[] = {
	"instr", "replace", "trim", "ltrim", "rtrim", "unhex", "json_patch", "jsonb_patch",
};

/**
 * struct database - an open file
 * @place: what messages name: the file with the current view, and the row. It must be first.
 * @path: of the file
 * @sqlite: the connection
 * @seconds: the CPU time that it may take
 * @deadline: the thread's CPU time when those are over
 * @rows: of the current view
 */
struct database {
	struct lines place;
	const char *path;
	sqlite3 *sqlite;
	unsigned int seconds;
	double deadline;
	sqlite3_stmt *rows;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

bool rocpd_is_database(const char *path)
{
	FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
	char start[sizeof(LINES_SQLITE_MARK)];
	bool found = file && fread(start, sizeof(start), 1, file) &&
		     !memcmp(start, LINES_SQLITE_MARK, sizeof(start));

	if (file)
		fclose(file);
	return found;
}

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static int is_late(void *data)
{
	return cpu_seconds() > ((struct database *)data)->deadline;
}

static void refuse_call(sqlite3_context *context, __maybe_unused int count,
			__maybe_unused sqlite3_value **arguments)
{
	sqlite3_result_error(context, "it uses a text function that rocpd has no need of", -1);
}

static bool fail(const struct database *database, GError **error)
{
	g_autofree char *cause = g_utf8_make_valid(sqlite3_errmsg(database->sqlite), -1);

	switch (sqlite3_errcode(database->sqlite)) {
	case SQLITE_INTERRUPT:
		return text_error(error, database->path, 0,
				  "takes more than the %u s that a database of its size may",
				  database->seconds);
	case SQLITE_NOMEM:
		return text_error(error, database->path, 0, "needs more than %d MiB of memory",
				  MAX_MEMORY_MIB);
	case SQLITE_TOOBIG:
		return text_error(error, database->path, 0, "has a value of more than %d KiB",
				  LINES_MAX_BYTES >> 10);
	default:
		return text_error(error, database->path, 0, "cannot read the database: %.200s",
				  cause);
	}
}

static bool open_database(struct database *database, GError **error)
{
	/* SQLite would take a name that starts with "file:" for a URI. */
	g_autofree char *name = g_strconcat(*database->path == '/' ? "" : "./", database->path,
					    NULL);
	struct stat status = {};

	if (!stat(name, &status) && status.st_size > (gint64)MAX_FILE_GIB << 30)
		return text_error(error, database->path, 0, "larger than the limit of %d GiB",
				  MAX_FILE_GIB);
	database->seconds = BASE_SECONDS + (SECONDS_PER_MIB * status.st_size >> 20);
	database->deadline = cpu_seconds() + database->seconds;

	sqlite3_hard_heap_limit64(MAX_MEMORY_MIB << 20);
	if (sqlite3_open_v2(name, &database->sqlite, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
			    NULL))
		return fail(database, error);
	sqlite3_progress_handler(database->sqlite, CHECK_STEPS, is_late, database);
	sqlite3_limit(database->sqlite, SQLITE_LIMIT_LENGTH, LINES_MAX_BYTES);
	sqlite3_limit(database->sqlite, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 100);
	sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_drop_modules(database->sqlite, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(slow_functions); i++)
		sqlite3_create_function(database->sqlite, slow_functions[i], -1,
					SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, refuse_call, NULL,
					NULL);
	return !sqlite3_exec(database->sqlite, "PRAGMA cell_size_check = ON", NULL, NULL, NULL) ||
	       fail(database, error);
}

/* NULL if it cannot be compiled. */
static sqlite3_stmt *prepare(const struct database *database, const char *columns, const char *from)
{
	g_autofree char *query = g_strdup_printf("SELECT %s FROM %s", columns, from);
	sqlite3_stmt *statement;

	sqlite3_prepare_v2(database->sqlite, query, -1, &statement, NULL);
	return statement;
}

/* Sets the @rows of @database, or leaves them NULL if it has no such @view or no such @columns. */
static bool select_view(struct database *database, const char *view, const char *const *columns,
			bool distinct, GError **error)
{
	g_autofree char *entry = g_strdup_printf("sqlite_master WHERE name = '%s'", view);
	g_autoptr(sqlite3_stmt) exists = prepare(database, "count(*)", entry);
	g_autoptr(GString) list = g_string_new(NULL);

	g_clear_pointer(&database->rows, sqlite3_finalize);
	g_free(database->place.path);
	database->place.path = g_strdup_printf("%s, %s", database->path, view);
	database->place.number = 0;
	if (!exists || sqlite3_step(exists) != SQLITE_ROW)
		return fail(database, error);
	if (!sqlite3_column_int(exists, 0))
		return true;

	for (; *columns; columns++) {
		g_autoptr(sqlite3_stmt) trial = prepare(database, *columns, view);

		if (trial)
			g_string_append_printf(list, "%s%s", list->len ? ", " : "", *columns);
		else if (!g_str_has_prefix(sqlite3_errmsg(database->sqlite), "no such column"))
			return fail(database, error);
		if (is_late(database))
			return text_error(error, database->path, 0, "its views are too large");
	}
	if (!list->len)
		return true;
	database->rows = prepare(database, g_string_prepend(list, distinct ? "DISTINCT " : "")->str,
				 view);
	return database->rows || fail(database, error);
}

/* SQLite's own text of a REAL has only 15 digits, and counts are stored as REALs. */
static char *text_of(sqlite3_stmt *row, int column)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	double value;

	if (sqlite3_column_type(row, column) != SQLITE_FLOAT)
		return g_strdup((const char *)sqlite3_column_text(row, column) ?: "");
	value = sqlite3_column_double(row, column);
	if (value >= 0 && value < 0x1p64 && value == trunc(value))
		return g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)value);
	return g_strdup(g_ascii_dtostr(digits, sizeof(digits), value));
}

/* A table_source for the current view. */
static bool read_view(struct lines *place, const struct table_reader *reader, void *data,
		      GError **error)
{
	struct database *database = (struct database *)place;
	struct record record = { .count = sqlite3_column_count(database->rows), .separator = ',' };
	g_auto(GStrv) fields = g_new0(char *, record.count + 1);
	int status;

	record.fields = fields;
	for (unsigned int i = 0; i < record.count; i++)
		fields[i] = g_strdup(sqlite3_column_name(database->rows, i) ?: "");
	if (!reader->is_header(&record))
		return lines_error(place, error, "lacks the columns that rocpd has");
	if (!reader->header(data, &record, error))
		return false;
	while ((status = sqlite3_step(database->rows)) == SQLITE_ROW) {
		place->number++;
		for (unsigned int i = 0; i < record.count; i++) {
			g_free(fields[i]);
			fields[i] = text_of(database->rows, i);
		}
		if (sqlite3_errcode(database->sqlite) == SQLITE_NOMEM)
			break;
		if (!reader->row(data, &record, error))
			return false;
	}
	return status == SQLITE_DONE || fail(database, error);
}

static bool read_database(struct dump *dump, struct database *database, GError **error)
{
	struct lines *place = &database->place;
	bool has_counters;

	if (!select_view(database, "counters_collection", counter_columns, false, error))
		return false;
	has_counters = database->rows;
	if (has_counters && !dump_read_counts(dump, read_view, place, error))
		return false;

	/* Without a row of counters, it may still hold a trace. */
	if (!place->number) {
		if (!select_view(database, "kernels", kernel_columns, false, error))
			return false;
		if (!database->rows && !has_counters)
			return text_error(
				error, database->path, 0,
				"this database is not rocprofv3's: it has no counters_collection and no kernels");
		if (database->rows && !dump_read_counts(dump, read_view, place, error))
			return false;
	}
	return select_view(database, "rocpd_info_agent", agent_columns, true, error) &&
	       (!database->rows || dump_read_properties(dump, read_view, place, error));
}

bool rocpd_read(struct dump *dump, const char *path, GError **error)
{
	struct database database = { .path = path };
	bool ok = open_database(&database, error) && read_database(dump, &database, error);

	sqlite3_finalize(database.rows);
	sqlite3_close(database.sqlite);
	g_free(database.place.path);
	return ok;
}
